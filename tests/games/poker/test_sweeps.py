import math
from fractions import Fraction

import pytest

import cardsim
from cardsim import InputError
from cardsim.games.poker.sweeps import all_flops
from cardsim.study.plain_entries import from_plain
from tests.support import planned, run_one


def swept(**keys):
    return {"seed": 1, "scenarios": [{"name": "it", "game": "poker", "method": "exact", **keys}]}


def test_starting_hands_weighed_together_are_a_random_hand():
    results = cardsim.run(swept(players=["${own}", "KK"], board="2c7d9hTs", sweep={"own": "starting_hands"}))
    rows = results.equity.query("player == 1")
    assert (len(rows), rows["weight"].sum(), rows["own"].tolist()[:3]) == (169, 1326, ["AA", "AKs", "AKo"])
    mean = sum(Fraction(row.exact) * row.matches for row in rows.itertuples()) / int(rows["matches"].sum())
    assert (
        str(mean)
        == run_one(game="poker", players=["random", "KK"], board="2c7d9hTs", method="exact").equity["exact"][0]
    )


@pytest.mark.parametrize(
    ("first", "note"), [("AA", "leaves out [flop=AsAhAd], since no hand of the range 'AA' is left"), ("AsAh,AsKs", "")]
)
def test_all_flops_weighed_together_are_the_equity_before_the_flop(caplog, first, note):
    keys = {
        "players": [first, "KQs,77"],
        "variant": "short_deck",
        "dead": [rank + suit for rank in "689" for suit in "shdc"],
    }
    rows = cardsim.run(swept(**keys, board="${flop}", sweep={"flop": "all_flops"})).equity.query("player == 1")
    assert note in caplog.text
    weights = (rows["weight"] * rows["matches"]).tolist()
    mean = sum(Fraction(exact) * weight for exact, weight in zip(rows["exact"], weights, strict=True)) / sum(weights)
    assert str(mean) == run_one(game="poker", **keys, method="exact").equity["exact"][0]


@pytest.mark.parametrize(
    ("keys", "flops", "weight"),
    [
        ({"players": ["random", "QQ+"]}, 1755, math.comb(52, 3)),
        ({"players": ["AA", "*!RRR"], "variant": "omaha_five"}, 1755, math.comb(52, 3)),
        ({"players": ["AsKs", "QQ+"]}, 4494, math.comb(50, 3)),
    ],
)
def test_flops_are_told_apart_as_far_as_the_hands_tell_suits_apart(keys, flops, weight):
    listed = all_flops(from_plain(keys).fields(), None)
    assert (len(listed), sum(listed.values())) == (flops, weight)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"sweep": {"own": "starting_hand"}}, "did you mean 'starting_hands'"),
        ({"sweep": {"own": "starting_hands", "weight": [1]}}, "cannot be called 'weight'"),
        ({"sweep": {"own": "starting_hands"}, "variant": "omaha"}, "Omaha deals 4"),
    ],
)
def test_mistakes(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", players=["${own}", "random"], **keys)
