"""A study as Windows, forums and word processors leave it is the same study."""

import codecs
import re
import unicodedata

import pytest

from cardsim import InputError
from cardsim.study.plain_entries import to_plain
from cardsim.study.reading import read_study, read_study_or_script, restore_study
from cardsim.study.yaml_entries import read_yaml
from cardsim.text.entry import read_seconds, whole_number
from cardsim.text.located import Source, Text, decode

STUDY = """\
seed: 7  # it's fixed
defaults: {trials: 1000000, method: sample}
scenarios:
  - name: café
    game: poker
    players: [AsAh, 'TT-88,AKs', "random"]
    board: Kc 7d 2h
  - name: course
    game: poker
    hands: |
      As Ah Kc Qd 6c ?0 ?1
      2c 3d Kc Qd 6c ?0 ?1
  - name: sums
    game: arithmetic
    values: 1-6
    operations:
      - add
      - multiply
    average: {'easy, or not': solvable}
"""
HANDS = "As Ah Kc Qd 6c ?0 ?1\n2c 3d Kc Qd 6c ?0 ?1\n"


def indented(blank, width=1):
    return re.sub(f"(?m)^(?: {{{width}}})+", lambda indent: blank * (len(indent[0]) // width), STUDY)


def smart(text):
    return re.sub('"(.*?)"', "\u201c\\1\u201d", re.sub("'(.*?)'", "\u2018\\1\u2019", text))


SAVED = {
    **{name: STUDY.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le")},
    "Windows-1252 and CRLF": smart(STUDY).replace("\n", "\r\n").encode("cp1252"),
    "CR": STUDY.replace("\n", "\r"),
    "two marks": codecs.BOM_UTF8 + STUDY.encode("utf-8-sig"),
    "Ctrl-Z": STUDY + "\x1a",
    "tabs for two spaces": indented("\t", 2),
    "tabs for four spaces": indented("\t", 4),
    "tabs after colons and dashes": STUDY.replace(": ", ":\t").replace("  - ", "  -\t"),
    "non-breaking indentation": indented("\xa0"),
    "every space non-breaking": STUDY.replace(" ", "\xa0").replace(",\xa0or\xa0", ", or "),
    "blanks at the ends of lines": STUDY.replace("\n", "\xa0\n"),
    "zero-width characters": "".join(f"\u200b{line}\u200b\n" for line in STUDY.splitlines()).replace("AK", "A\u200bK"),
    "smart quotes": smart(STUDY),
    "unmatched smart quotes": STUDY.replace("'TT", "\u2019TT").replace('"random"', '\u201erandom"'),
    **{f"dashes {dash!a}": STUDY.replace("-", dash) for dash in "\u2013\u2014\u2212\u2011"},
    "bullets": STUDY.replace("- ", "\u2022 "),
    "full-width colons": STUDY.replace("game: ", "game\uff1a"),
    "a code fence": f"```yaml\n{STUDY}```\n",
    **{number: STUDY.replace("1000000", number) for number in ("1,000,000", "1_000_000", "1e6", "1M", "1 000 000")},
}  # fmt: skip


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_saved_study_is_the_clean_one(write, saved):
    study, clean = read_study_or_script(write(saved, "saved.txt")), read_study(write(STUDY))
    assert (study.seed, study.identity) == (7, clean.identity)
    assert restore_study(study.source, study.files).identity == clean.identity
    assert [one.plan.summary for one in study.scenarios] == [one.plan.summary for one in clean.scenarios]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a: Zo\xeb\u2019s\xa0hand \u2013 \u201cbig\u201d", "Zo\xeb\u2019s\xa0hand \u2013 \u201cbig\u201d"),
        ("a: 'x, \u2018y\u2019,\xa0z'", "x, \u2018y\u2019,\xa0z"),
        ("a: x, \u201cy\u201d", "x, \u201cy\u201d"),
        ("a: \u201cx\u201d or \u201cy\u201d", "\u201cx\u201d or \u201cy\u201d"),
        ("a: \u201990s", "\u201990s"),
        ("a: \u2013 x", "\u2013 x"),
        ("a: \u2018it\u2019s\u2019", "it\u2019s"),
        ("a: \u540d\u524d\uff1a\u2660\ufe0f", "\u540d\u524d\uff1a\u2660\ufe0f"),
        ("a: |\n  \u2013 \u201cx\u201d\n  {y: 1,000}", "\u2013 \u201cx\u201d\n{y: 1,000}"),
        ("a: 1,000", "1,000"),
        ("a: [100,200,300]", ["100", "200", "300"]),
        ("a: [1,000, 20,000]", ["1,000", "20,000"]),
        ("a: {b: 2,500,c: 1}", {"b": "2,500", "c": "1"}),
        ("a: {25: 2,100: 1}", {"25": "2", "100": "1"}),
    ],
)
def test_values_keep_their_characters(written, meant):
    assert to_plain(read_yaml(Text.of(Source(written, "study")))) == {"a": meant}


BRIDGE = "scenarios:\n- game: bridge\n"


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (BRIDGE + "  average:\n\tx: 1", "4: what this line belongs to depends on how wide a tab is"),
        (BRIDGE + "  sweep: {n: [1,000,10,000]}", "3: inside [ ] the commas of '1,000,10,000' may part values or"),
        (BRIDGE + "  sweep: {n: [1,500, 2,500]}", "3: inside [ ] the commas of '1,500'"),
        (BRIDGE + "  trials: 10.000", "3: the point in '10.000' may mark decimals or thousands"),
        (BRIDGE + "  precision: 0,5%", "write decimals with a point"),
        (BRIDGE + "  time: 1,5h", "write decimals with a point"),
        (BRIDGE + "  trials:5\n  keep: 1", "a colon needs a space after it"),
        (BRIDGE + "  tri\u200bals: 5", "unknown key 'tri\\u200bals'; did you mean 'trials'?"),
        (BRIDGE + '  file: "C:\\Users\\x.dlr"', "a backslash starts an escape"),
        (BRIDGE + '  file: "scripts\\new.dlr"', "a backslash starts an escape"),
        (b"PK\x03\x04\x14\0", "a Word or Excel document"),
        (b"{\\rtf1\\ansi", "rich text"),
        (b"%PDF-1.7", "a PDF document"),
        (b"\x89PNG\0\0\0\x01\x02\x03\x04", "not a text file"),
        (BRIDGE.encode("utf-16")[:-1], "UTF-16 text, but is damaged or cut short"),
    ],
)
def test_what_is_ambiguous_or_no_text_is_named(write, study, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read_study(write(study))


def test_every_byte_of_windows_1252_is_read():
    assert decode(b"\x80\x81\x93\x9d") == "\u20ac\x81\u201c\x9d"


@pytest.mark.parametrize(
    "written",
    [
        *("1e7", "1E+07", "10_000_000", "10,000,000", "10.000.000", "10'000'000", "10\u202f000\u202f000", "10000000.0"),
        *("10M", "10m", "10 million", "0.01G", "10000k", "10^7", "10**7", "1 x 10^7", "\uff11\uff10\uff2d", "+1e7"),
    ],
)
def test_numbers(written):
    assert whole_number(Text.of(Source(written, "flag")), "it") == 10**7


@pytest.mark.parametrize(
    "written", ["5400s", "90 min", "90\xa0minutes", "1.5h", "1H30M", "1 hour 30 mins", "1:30:00", "0-01:30:00"]
)
def test_times(written):
    assert read_seconds(Text.of(Source(written, "flag"))) == 5400


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
@pytest.mark.parametrize("path", ["mes données/été 1.txt", ".\\mes données\\été 1.txt", "mes\xa0données/été 1.txt"])
def test_paths(tmp_path, write, stored, typed, path):
    folder = tmp_path / unicodedata.normalize(stored, "études/mes données")
    folder.mkdir(parents=True)
    (folder / unicodedata.normalize(stored, "été 1.txt")).write_text(HANDS)
    study = f"scenarios:\n- game: poker\n  file: {unicodedata.normalize(typed, path)}"
    (folder.parent / "study.yaml").write_text(study, encoding="utf-8")
    found = read_study(tmp_path / unicodedata.normalize(typed, "études\\study.yaml"))
    assert list(found.files.values()) == [HANDS]
