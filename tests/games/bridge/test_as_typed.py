"""Scripts, expressions, predeals and files of deals as people, Windows and forums write them."""

import re

import pytest

from cardsim import InputError
from cardsim.games.bridge.boards import layouts
from cardsim.games.bridge.deal_files import read_deals
from cardsim.games.bridge.script.statements import read_script
from cardsim.text.located import Source, Text, read_file
from tests.support import dealer, planned

SCRIPT = """\
# Opposite a weak hand
generate 1000000
produce 20
seed 1000
predeal south SAKT, HQ2, D
pointcount 5 3 2 1
flat = shape(north, any 4333 + any 4432 - 4xxx) or shape{north, 5M(332):d>=c}
condition flat and hcp(north) >= 12 and hcp(east) <= 15 - 1 and hcp(west) != 3
  and (hascard(north, AH) or hascard(east, TH)) and cccc(north) * 2 < 4000
action printoneline, average "Süd's points" hcp(south), frequency "fit" (spades(north) - 3, -1, 2)
"""
SAVED = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: re.sub('"(.*?)"', "“\\1”", text).encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "Ctrl-Z": lambda text: f"{text}\x1a",
    "tabs": lambda text: re.sub(" (?!points)", "\t", text),
    "non-breaking spaces": lambda text: re.sub(" (?!points)", "\xa0", text),
    "dashes": lambda text: text.replace("-", "\u2013"),
    "minus signs": lambda text: text.replace("-", "\u2212"),
}
TYPED = [
    *(('"fit"', form) for form in ("“fit”", "”fit”", "„fit“", "«fit»", '"fit”', '“fit"')),
    (">=", "≥"),
    ("<=", "≤"),
    ("!=", "≠"),
    ("*", "\xd7"),
    ("hcp(north)", "h\u200bcp(north)"),
    *(("AH", form) for form in ("Ah", "ah", "A♥", "A♡", "A♥\ufe0f", "♥A")),
    *(("TH", form) for form in ("10h", "10H", "10♥", "♥10", "Th")),
    *(
        ("SAKT, HQ2, D", form)
        for form in ("♠AK10, ♥Q2", "♠AK10♥Q2", "♠ A K 10  ♥ Q 2  ♦ \u2014", "♠\ufe0fAKT ♥\ufe0fQ2", "sak10 hQ2")
    ),
    *(("1000000", form) for form in ("1e6", "1E6", "1e+6", "1_000_000", "1,000,000", "1M", "1.0M", "1000k")),
    ("1000000", "1\u202f000\u202f000"),
    *(("4000", form) for form in ("4e3", "4_000", "4,000", "4k")),
    ("seed 1000", "seed 1,000"),
    ("5 3 2 1", "5, 3, 2, 1"),
]  # fmt: skip


def meaning(write, content):
    """All that a script's output and its scenario's key follow from."""
    path = write(content, "l'été 1.dlr")
    script, scenario = read_script(read_file(path), {}), planned(game="bridge", file=path)
    return scenario.key(1), scenario.limits, vars(scenario.plan.program), script.seed, script.actions.at_end


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_script_however_it_is_saved(write, save):
    assert meaning(write, save(SCRIPT)) == meaning(write, SCRIPT)


@pytest.mark.parametrize(("usual", "form"), TYPED)
def test_a_script_however_it_is_typed(write, usual, form):
    assert usual in SCRIPT
    assert meaning(write, SCRIPT.replace(usual, form)) == meaning(write, SCRIPT)


def test_a_script_from_a_forum_prints_the_same():
    pasted = SCRIPT
    for usual, form in dict(TYPED).items():
        pasted = pasted.replace(usual, form)
    assert dealer(pasted.replace("-", "\u2013").encode("utf-16"), "-v") == dealer(SCRIPT, "-v")


@pytest.mark.parametrize("label", ["a \u2013 b ≥ 3♠\ufe0f", "the “big” club", "1\xa0NT for $1 # /*", "\uff21\u200b"])
def test_strings_keep_their_own_characters(label):
    script = f'title "{label}" produce 1 action printes("{label}", \\n), average "{label}" 3 \u2212 1'
    assert dealer(script).startswith(f"{label}\n{label}: 2\n\n{label}\n")


def test_what_dealer_reads_in_another_way_keeps_that_meaning(caplog):
    assert dealer("produce 1 action printes(1,000)", "-v") == "10"
    assert "Generated 100 hands\nProduced 0 hands" in dealer("generate 100 000")
    assert "a blank ends the number for 'generate'" in caplog.text
    assert dealer("hat = 1 predeal north SA hat produce 1 action average hat", "-v") == "1\n"


@pytest.mark.parametrize(
    ("usual", "form"),
    [
        ({"condition": "hascard(north, TS) - 1 >= 0"}, {"condition": "hascard(north,\xa010♠) \u2013 1 ≥ 0"}),
        ({"average": "cccc(north) / 1000"}, {"average": "cccc(north) ÷ 1,000"}),
        ({"predeal": "south SAKT, HQ2"}, {"predeal": "south\xa0♠AK10 ♥Q2"}),
        ({"pointcount": "4 3 -1"}, {"pointcount": "4\xa03 \u22121"}),
    ],
)
def test_a_studys_expressions_and_predeals(usual, form):
    assert planned(game="bridge", **form).key(1) == planned(game="bridge", **usual).key(1)


HANDS = ["2.T98.K752.KJT84", "5.J7642.986.9763", "AQ8.AQ5.QJT.AQ52", "KJT97643.K3.A43."]
DEAL = "N:" + " ".join(HANDS)
LINE = "n {} e {} s {} w {} ".format(*HANDS)
FILES = {"PBN": f'% PBN 2.1\n[Event "Süd"]\n[Deal "{DEAL}-"]\n\n[Deal "{DEAL}"]\n', "lines": f"{LINE}\n{LINE[:-1]}-\n"}


def deals_in(content):
    return read_deals(Text.of(Source(content, "deals"))).holdings


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_deals_however_they_are_saved(write, content, save):
    assert read_deals(read_file(write(save(content), "donnes d'été.pbn"))).holdings == 2 * deals_in(DEAL)


@pytest.mark.parametrize(
    "content",
    [
        f'[Deal"{DEAL}"]',
        f'[ Board "1" ][\nDeal\n"{DEAL}"\n]',
        f'[Event "notes"]\n[Deal ""]\n\n[Deal "?"]\n\n[Deal "{DEAL}"]',
        f'[ScoreTable "Names\\20L"]\n"a {{ b"\n\n[Deal "{DEAL}"]\n{{ a comment }}',
        f'[Event "C:\\"]\n[Deal "{DEAL}"]',
        f'[Event "a"]\n\n% [Deal "N:"]\n[Deal "{DEAL.replace("T", "10")}"]',
        LINE.replace(" e", "\ne").replace(" s", "\ns").replace(" w", "\nw") + "\n12\n",
        f"{LINE}\n\nA title\nGenerated 1 hands\nProduced 1 hands\n",
    ],
)
def test_what_the_formats_allow(content):
    assert deals_in(content) == deals_in(DEAL)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f'[Deal "{DEAL}"]\n{{ open\n\n[Deal "{DEAL}"]', "deals:2: this comment is never closed"),
        (f'[Deal "N:{HANDS[0]} - {HANDS[2]} -"]', "no deal here gives three whole hands"),
        (f"{LINE}\n{LINE[:30]}\nGenerated 2 hands", "deals:2: 'n 2.T98"),
    ],
)
def test_no_deal_is_lost_in_silence(content, words):
    with pytest.raises(InputError, match=re.escape(words)):
        deals_in(content)


@pytest.mark.parametrize("event", ["a\tb\nc", "\\" * 300, 'x"' * 300, "é" * 238])
def test_a_written_tag_is_a_pbn_string_on_a_line_that_fits(event):
    line = "".join(layouts.pbn(event, "????.??.??")[:3])
    assert re.fullmatch(r'\[Event "(?:[^"\\\t\n]|\\["\\])+"\]\n', line)
    assert len(line) < 255
