"""Counts that others derived: 4nums.com for the 24 game, and OEIS A140606. `make test-slow` adds the long ones."""

import itertools
import os
from fractions import Fraction

import pytest

from cardsim import Rules
from cardsim.games.arithmetic.rules.ruleset import PRESETS
from cardsim.games.arithmetic.solver.formulas import Formula
from cardsim.games.arithmetic.solver.search import SolutionSearch
from tests.support import run_one

slow = pytest.mark.skipif(not os.environ.get("SLOW"), reason="slow: make test-slow runs it")
EACH_ONCE = {"distinct": True, "copies": "unlimited"}


@pytest.mark.parametrize(
    ("keys", "word", "count", "of"),
    [
        (EACH_ONCE, "solvable", 6653, 7150),
        ({}, "solvable", 786677, 822510),
        ({"copies": "unlimited"}, "solvable", 94857, 100000),
        ({"intermediates": "integers"}, "solvable", 86841, 91390),
        ({"preset": "twenty_four", "distinct": True}, "solvable", 1362, 1820),
        ({"preset": "twenty_four", "distinct": True}, "needs(fraction)", 16, 1820),
        ({"preset": "twenty_four", "distinct": True, "values": "1-10"}, "solvable", 566, 715),
        ({"preset": "countdown", "distinct": True}, "solvable", 10_871_986, 11_918_700),
        pytest.param({"preset": "countdown", "distinct": True}, "reachable == 900", 1226, 13_243, marks=slow),
        pytest.param({"preset": "krypto", **EACH_ONCE}, "not solvable", 61_910, 2_968_875, marks=slow),
    ],
)
def test_the_share_of_deals(keys, word, count, of):
    (row,) = run_one(game="arithmetic", method="exact", **keys, average=word).averages.itertuples()
    assert (row.exact, row.matches % of) == (str(Fraction(count, of)), 0)


@pytest.mark.parametrize("cards", [[1, 3, 4, 6], [3, 3, 8, 8]])
def test_two_hands_that_need_a_fraction(cards):
    results = run_one(game="arithmetic", method="exact", operands=cards, target=24, average="needs(fraction)")
    assert results.averages["exact"][0] == "1"


@pytest.mark.parametrize(("cards", "count"), [(1, 1), (2, 6), (3, 68), (4, 1170), (5, 27142)])
def test_the_different_expressions_on_unrelated_operands(cards, count):
    hand = (7919, 65_537, 104_729, 15_485_863, 179_424_673)[:cards]
    formulas = {frozenset([card]): [Formula.of_number(card, 1)] for card in hand}
    for part in (frozenset(part) for size in range(2, cards + 1) for part in itertools.combinations(hand, size)):
        pairs = (itertools.product(own, formulas[part - side]) for side, own in formulas.items() if side < part)
        steps = (
            Formula.of_step(name, *pair, (1, 1)) for pair in itertools.chain(*pairs) for name in Rules().operations
        )
        formulas[part] = list({formula.hash: formula for formula in steps}.values())
    assert len(formulas[frozenset(hand)]) == count
    if cards < 4:  # the solver finds each of them, under its value
        search = SolutionSearch(Rules())
        assert sum(len(search._ways_to_make(hand, value)) for value in search._values_of(hand)) == count


def test_kryptos_deck():
    pack = PRESETS["krypto"].deck.pack
    assert [pack.count(value) for value in (1, 6, 7, 10, 11, 17, 18, 25)] == [3, 3, 4, 4, 2, 2, 1, 1]
    assert len(pack) == 56
