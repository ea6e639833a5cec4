"""`pattern`, and the counts of a side."""

import itertools
import math

import pytest

import cardsim
from cardsim import InputError
from tests.support import dealer, planned, run_one


def pattern_of(hand):
    return "".join(map(str, sorted(map(len, hand.split(".")), reverse=True)))


def test_each_pattern_has_its_exact_share():
    found = run_one(game="bridge", method="exact", frequency={"it": "pattern(east)"}).frequencies
    wanted = {}
    for lengths in itertools.product(range(14), repeat=4):
        if sum(lengths) == 13:
            label = "".join(map(str, sorted(lengths, reverse=True)))
            wanted[label] = wanted.get(label, 0) + math.prod(math.comb(13, n) for n in lengths) / math.comb(52, 13)
    assert found["label"].tolist() == sorted(wanted, key=int)
    assert dict(zip(found["label"], found["share"], strict=True)) == pytest.approx(wanted, rel=1e-12)


def test_a_pattern_groups_deals_and_compares_with_its_labels():
    keys = {"condition": 'pattern(north) >= 7222 or pattern(north) == "4441"', "by": {"kind": "pattern(north)"}}
    deals = run_one(game="bridge", **keys, trials=5000, keep=200).deals("it")
    assert deals["kind"].tolist() == list(map(pattern_of, deals["north"]))
    assert {kind for kind in deals["kind"] if int(kind) < 7222} == {"4441"}


def test_a_script_prints_patterns_and_takes_them_as_bounds():
    script = "produce 300 action printoneline(pattern(north)), frequency (pattern(north), 4400, 5332)"
    lines = dealer(script, "-s", 1, "-v").splitlines()
    patterns = [int(pattern_of(line.split()[1])) for line in lines[:300]]
    assert [int(line.split()[-1]) for line in lines[:300]] == patterns
    counts = {str(one): patterns.count(one) for one in (4432, 4441, 5332)}
    ends = {"Low": patterns.count(4333), "High": sum(one > 5332 for one in patterns)}
    assert {name: int(count) for name, count in map(str.split, lines[301:])} == counts | ends
    assert "Produced 2 hands" in dealer("pattern = 4333 condition pattern > 4000 produce 2")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("pattern(north) == 3433", "'3433' is not a label of this hand pattern"),
        ("action frequency (pattern(north), 0, 38)", "has labels from 4333 to 13000"),
        ("pattern(NS) == 4333", "'NS' is not a seat"),
        ("hcp(NE) > 3", "'NE' is not a seat or a side"),
    ],
)
def test_mistakes(script, message):
    with pytest.raises(InputError, match=message):
        cardsim.deals(script)


@pytest.mark.parametrize("keys", [{}, {"pointcount": [4, 2.8, 1.8, 1, 0.4]}])
def test_a_side_has_the_sum_of_its_seats(keys):
    calls = ["hcp(@)", "hcp(@, clubs)", "hearts(@)", "aces(@)", "losers(@)", "ltc(@, spades)", "cccc(@)"]
    calls += ["quality(@, hearts)", "hascard(@, AS)"]
    tests = [
        f"{call.replace('@', side)} == {call.replace('@', first)} + {call.replace('@', second)}"
        for call in calls
        for side, first, second in (("NS", "north", "south"), ("EW", "east", "west"))
    ]
    assert run_one(game="bridge", **keys, condition=" and ".join(tests), trials=2000).scenarios["matches"][0] == 2000


@pytest.mark.parametrize(
    ("short", "written_out"),
    [
        ("hcp(NS) >= 37", "hcp(north) + hcp(south) >= 37"),
        ("spades(EW) == 13", "spades(east) + spades(west) == 13"),
        ("pattern(west) == 7600", "shape(west, any 7600)"),
    ],
)
def test_rare_deals_are_drawn_as_directly_as_when_written_out(short, written_out):
    plans = [planned(game="bridge", condition=test, trials=1e12).plan for test in (short, written_out)]
    assert all(plan.direct_program for plan in plans)
    assert plans[0].approach == plans[1].approach
