"""The solver is asked only what an expression needs, and that never changes a result."""

import random
import zlib

import pytest

from cardsim.games.bridge.solver import processes
from cardsim.jit.answers import forget_answers
from tests.support import QUICK_TO_SOLVE, run_one

PREDEAL = QUICK_TO_SOLVE["predeal"]


def run(**keys):
    return run_one(game="bridge", predeal=PREDEAL, trials=40, **keys)


@pytest.mark.parametrize(
    ("expression", "thresholds"),
    [
        ("tricks(south, notrump) >= 9", (9,)),
        ("tricks(south, 3NT) - 6 < 3", (9,)),
        ("13 - tricks(south, x3N) > 4 ? 100 : -50", (9,)),
        ("tricks(south, notrump) == 7", (7, 8)),
        ("(hcp(west) > 30 ? 13 : min(tricks(south, notrump), 11)) >= 5", (5,)),
        ("tricks(south, notrump)", tuple(range(1, 14))),
    ],
)
def test_only_the_thresholds_that_matter_are_settled(solves, expression, thresholds):
    run(average=expression)
    assert [solve.thresholds for solve in solves] == [(thresholds,)] * 40


def test_a_branch_that_a_deal_does_not_take_is_not_solved(solves):
    chosen = "spades(north) > 8 ? tricks(north, spades) : tricks(north, hearts)"
    results = run(average={"tricks": chosen, "long": "spades(north) > 8"})
    in_spades = sum(solve.strain == 0 for solve in solves)
    assert (len(solves), in_spades) == (40, round(40 * results.averages["mean"][1]))
    assert 0 < in_spades < 40


def test_a_measure_is_solved_only_where_it_counts(solves):
    results = run(average={"some": {"of": "tricks(north, spades)", "where": "spades(north) > 8"}})
    assert 0 < len(solves) == results.averages["matches"][0] < 40


def test_one_strain_can_spare_the_next(solves):
    results = run(average={"either": "tricks(north, spades) >= 10 or tricks(north, hearts) >= 1",
                           "first": "tricks(north, spades) >= 10"})  # fmt: skip
    assert 0 < sum(solve.strain == 1 for solve in solves) == round(40 * (1 - results.averages["mean"][1])) < 40


def random_expression(chance, depth):
    if not depth:
        tricks = f"tricks({chance.choice(['north', 'east'])}, {chance.choice(['spades', 'hearts', 'notrump'])})"
        return chance.choice([tricks, tricks, tricks, "spades(north)", str(chance.randrange(14))])
    a, b, c = (random_expression(chance, chance.randrange(depth)) for _ in range(3))
    n = chance.randrange(-3, 14)
    forms = [f"{a} >= {n}", f"{a} == {n}", f"{n} - {a}", f"3 * {a} + {n}", f"-2 * {a}", f"{a} + {b}", f"{a} < {b}"]
    forms += [f"{a} > 6 ? {b} : {c}", f"{a} ? {b} : {c}", f"{a} > 4 and {b} < 9", f"{a} or {b} > 7", f"not {a}"]
    forms += [f"min({a}, {b}) > {n}", f"max({a}, {b})", f"{a} % 3", f"abs({a} - 6) <= 2", f"score(nv, 3NT, {a}) > 0"]
    return f"({chance.choice(forms)})"


@pytest.mark.parametrize("seed", range(25))
def test_random_questions_equal_those_answered_from_full_counts(monkeypatch, solves, seed):
    def least_that_settles(holdings, strain, questions):
        for one in questions:
            truth = zlib.crc32(repr((holdings, strain, one.declarer)).encode()) % 14
            for threshold in one.open_thresholds:
                one.narrow(threshold, is_reached=truth >= threshold)

    monkeypatch.setattr(processes, "settle", least_that_settles)
    chance = random.Random(seed)
    condition, plain, filtered, where = (random_expression(chance, 3) for _ in range(4))
    average = {"plain": plain, "filtered": {"of": filtered, "where": where}}
    keys = {"game": "bridge", "trials": 200, "condition": f"{condition} or spades(south) > 2"}
    asked = run_one(**keys, average=average)
    forget_answers()
    every = [f"tricks({seat}, {strain})" for seat in ("north", "east") for strain in ("spades", "hearts", "notrump")]
    counted = run_one(**keys, average=average | {text: text for text in every})
    assert asked.scenarios["matches"].equals(counted.scenarios["matches"])
    assert asked.averages.astype(str).equals(counted.averages.head(2).astype(str))
