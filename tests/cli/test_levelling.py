"""`cardsim dealer --level` and `--write-leveled`, and the other flags that come from Dealer3."""

import collections
import random
import re
import statistics
import subprocess

import pytest

from cardsim.errors import InputError, RunError
from cardsim.games.bridge.script.hand_types import read_hand_types
from cardsim.games.bridge.script.levelled_copy import BEGIN, END, LevelledCopy
from cardsim.games.bridge.script.statements import read_script
from cardsim.model.tally import Tally
from cardsim.runs.solving_time import SolvingTime
from cardsim.text.located import Source, Text
from tests.oracles.debian import PROGRAM as DEBIAN
from tests.support import assert_near, dealer

TYPES = """
HandType_low = spades(south) <= 3
HandType_mid = spades(south) == 5
HandType_high = spades(south) >= 7
HandType_high_Share = 2
"""
PLACEHOLDER = f"{BEGIN}\nnoLeveling = 1\nlevelTheDeal = noLeveling\n{END}\n"
LENGTHS = "action printoneline(spades(south))\n"
SHARES = 'action average "low" HandType_low, average "mid" HandType_mid, average "high" HandType_high\n'


def types_printed(script, *flags):
    lines = dealer(script + LENGTHS, "--level", "-v", *flags).splitlines()
    return [
        {5: "mid"}.get(n, "low" if n <= 3 else "high" if n >= 7 else None)
        for n in (int(one.split()[-1]) for one in lines)
    ]


def test_level_prints_exact_proportions_interleaved_and_the_same_on_any_workers():
    printed = types_printed(TYPES, "-s1", "-p", 40, "-R1")
    for start in range(0, 40, 4):
        assert sorted(printed[start : start + 4]) == ["high", "high", "low", "mid"]
    assert printed == types_printed(TYPES, "-s1", "-p", 40, "-R3") != types_printed(TYPES, "-s2", "-p", 40)


@pytest.mark.parametrize(
    ("shares", "boards", "counts"),
    [
        ("", 7, {"low": 2, "mid": 2, "high": 3}),
        ("", 1, {"high": 1}),
        ("HandType_low_Share = 0\n", 3, {"mid": 1, "high": 2}),
        ("HandType_low_Share = 1.5\n", 9, {"low": 3, "mid": 2, "high": 4}),
    ],
)
def test_odd_boards_go_to_the_largest_remainders(shares, boards, counts):
    assert collections.Counter(types_printed(TYPES + shares, "-s1", "-p", boards)) == counts


def test_level_draws_a_rare_type_directly_and_measures_the_mix():
    script = "HandType_a = hcp(north) == 37 HandType_b = hcp(north) == 1 action average hcp(north)"
    assert dealer(script, "--level", "-v", "-p", 100) == "19\n"


@pytest.mark.parametrize("flags", [["--level"], ["--write-leveled", "-"]])
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("hcp(north) > 3", "no hand types"),
        (TYPES + "HandType_x = hcp(south) > 34 and spades(south) == 3", "'HandType_low' and 'HandType_x' overlap"),
        (TYPES + "condition hearts(south) > 6", "script:4.*the group 'high' cannot occur"),
        (TYPES + "HandType_lo_Share = 2", "'HandType_lo', which is not defined.*HandType_low"),
        (TYPES + "HandType_low_Share = hcp(north)", "must be a plain number"),
        ("HandType_a = rnd(2)", "has a 'rnd'"),
        ("HandType_a(seat) = hcp(seat)", "has parameters"),
        ("HandType_a = 1 HandType_a_Share = 0", "share of 0"),
    ],
)
def test_mistakes_in_hand_types(script, message, flags):
    with pytest.raises(InputError, match=message):
        dealer(script, *flags)


def test_types_may_overlap_outside_the_condition():
    script = (
        "HandType_a = spades(south) > 6 HandType_b = hcp(south) > 15 condition hcp(south) < 16 or spades(south) < 7"
    )
    assert len(types_printed(script + "\n", "-p", 4)) == 4


def test_a_type_that_is_left_short_is_an_error():
    with pytest.raises(RunError, match=r"'HandType_low' has only \d+ of its 250 deals"):
        dealer(TYPES, "--level", "-p", 1000, "-g", 100)


@pytest.mark.parametrize(
    "script",
    [
        TYPES + "((hearts(south) > 3 or hcp(south) > 12)) // bare\n" + SHARES,
        "condition hearts(south) > 1\n" + TYPES + SHARES,
        TYPES + SHARES,
        TYPES + PLACEHOLDER + "ok = hcp(south) > 9 and levelTheDeal\ncondition ok\n" + SHARES,
        "roll = (rnd(5000) % 5000 + 5000) % 5000\n" + TYPES + PLACEHOLDER + "hcp(south) > 9\n" + SHARES,
    ],
)
@pytest.mark.parametrize("program", ["cardsim", "debian"])
def test_the_written_script_deals_the_proportions(script, program):
    written = dealer(script, "--write-leveled", "-", "-s1")
    flags = ["-s", "1", "-p", "2000", "-g", "10000000"]
    if program == "cardsim":
        printed = dealer(written, "--strict", *flags)
    elif DEBIAN:
        printed = subprocess.run([DEBIAN, *flags], input=written, text=True, capture_output=True, check=True).stdout
    else:
        pytest.skip("Debian's dealer is not installed")
    for name, share in (("low", 0.25), ("mid", 0.25), ("high", 0.5)):
        assert_near(float(re.search(f"{name}: (.*)", printed)[1]), share, 2000)
    with pytest.raises(InputError, match="already levelled"):
        dealer(written, "--write-leveled", "-")


def test_the_written_file_has_its_includes_and_its_mix_written_out(tmp_path):
    (tmp_path / "types.dlr").write_text(TYPES + "condition hearts(south) > $0")
    (source := tmp_path / "main.dlr").write_text('# {{level-mix:high}}; {{level-mix}}\ninclude "types.dlr"\n')
    dealer("", source, "--param", "0=2", "--write-leveled", tmp_path / "out.dlr")
    written = (tmp_path / "out.dlr").read_text()
    assert written.startswith("# 50%; low 25%, mid 25%, high 50%\n")
    assert written.endswith(f"{END}\n\ncondition (hearts(south) > 2) and levelTheDeal\n")
    assert "include" not in written
    with pytest.raises(InputError, match="the script itself"):
        dealer("", source, "--param", "0=2", "--write-leveled", source)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (TYPES + "# {{level-mix:hihg}}", "names no hand type.*high"),
        (TYPES + "roll = rnd(1000)", "levelling uses the name 'roll'"),
        (TYPES + "levelTheDeal = 1", "levelling defines 'levelTheDeal'"),
        (PLACEHOLDER + TYPES, "must be defined above"),
        (TYPES + BEGIN, "once after it"),
        (TYPES + f"{BEGIN}\nproduce 3\n{END}", "'produce' would be replaced"),
        ("HandType_a = spades(south) == 12 HandType_b = spades(south) < 12", "cannot do closely enough"),
    ],
)
def test_scripts_that_cannot_be_written(script, message):
    with pytest.raises(InputError, match=message):
        dealer(script, "--write-leveled", "-")


def test_any_script_gives_a_copy_that_reads_or_a_message():
    chance, written = random.Random(1), 0
    lines = [*TYPES.splitlines(), *PLACEHOLDER.splitlines(), "(hcp(north) > 3)", "condition (1) or (levelTheDeal)"]
    extras = ["roll = (rnd(99) % 99 + 99) % 99", "# {{level-mix}}", "x = noLeveling", "keepTheDeal = 1", "(", "action"]
    for _ in range(1500):
        script = [line for line in lines if chance.random() < 0.85]
        for line in chance.sample(extras + lines, chance.randrange(3)):
            script.insert(chance.randrange(len(script) + 1), line)
        try:
            read = read_script(Text.of(Source("\n".join(script), "script")), {})
            types = read_hand_types(read)
            text = LevelledCopy(read, types).text({one.name: Tally(100, 5 + len(one.name)) for one in types}, 1)
        except InputError:
            continue
        assert "level_" in "".join(read_script(Text.of(Source(text, "copy")), {}).questions().definitions_in_use())
        written += 1
    assert written > 100


@pytest.mark.parametrize("name", ["all", "ew", "pbn", "compact", "oneline"])
def test_format_replaces_the_printing_of_deals_and_leaves_the_averages(name):
    wanted = dealer(f"action print{name}, average hcp(north)", "-vs1")
    assert dealer('action printes("x"), average hcp(north)', "-vs1", "-f", name.upper()) == wanted
    assert dealer("action average hcp(north)", "-vs1", "--format", f"print{name}") == wanted


def test_the_dealer_and_the_vulnerability_replace_those_of_the_script():
    printed = dealer("dealer east vulnerable all action printpbn", "-p3", "-d", "n", "--vulnerable", "none")
    assert printed.count('[Dealer "N"]\n[Vulnerable "None"]') == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-d", "x"], "-d: 'x' is not one of N, E, S, W"),
        (["--exact", "--errors"], "--exact cannot be used with --errors"),
        (["--level", "-2"], "--level cannot be used with -2"),
        (["--write-leveled", "-", "-N", "SA"], "--write-leveled cannot be used with -N"),
    ],
)
def test_mistakes_in_flags(flags, message):
    with pytest.raises(InputError, match=message):
        dealer(TYPES, *flags)


def test_errors_gives_the_standard_error_of_each_average():
    *values, last = dealer(
        'action printoneline(hcp(north)), average "p" hcp(north)', "-vs1", "-p5000", "--errors"
    ).splitlines()
    values = [line.split()[-1] for line in values]
    mean, stderr = map(float, last.removeprefix("p: ").split(" +/- "))
    assert mean == pytest.approx(statistics.mean(map(int, values)), rel=1e-5)
    assert stderr == pytest.approx(statistics.stdev(map(int, values)) / 5000**0.5, rel=5e-3)


@pytest.mark.parametrize(("seconds", "reports"), [(50, []), (200, [pytest.approx(194)])])
def test_solving_is_reported_once_if_it_takes_over_a_minute(seconds, reports):
    reported, now = [], [0]
    solving = SolvingTime(reported.append, lambda: now[0])
    for now[0] in range(100 + seconds):  # the first 100 seconds go to compiling
        solving.watch(max(0, now[0] - 100) / seconds)
    assert reported == reports
