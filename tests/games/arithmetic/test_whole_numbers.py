"""The solver's quick loops for `+ - * /` on whole numbers, against its general loops and a plain search."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardsim import Rules
from cardsim.games.arithmetic import tables
from cardsim.games.arithmetic.hands import BOUND, NO_NUMBER, DistinctHands, can_use_quick_loops
from cardsim.games.arithmetic.rules.ruleset import USES
from tests.oracles.arithmetic import reachable

COUNTDOWN = Rules.preset("countdown")
OPERATIONS = st.sets(st.sampled_from(["add", "subtract", "multiply", "divide", "concatenate"]), min_size=1)
RULES = st.builds(Rules, OPERATIONS, st.sampled_from(["integers", "positive_integers"]), st.sampled_from(USES))
VALUES = st.sets(st.integers(0, 13) | st.sampled_from([25, 64, 100, 1024, 1025, 29_999]), min_size=1, max_size=4)
STARTS = st.sampled_from([-3000, -40, 0, 1, 24, 100, 1000, 26_000])
SPANS = st.builds(lambda start, size: range(start, start + size), STARTS, st.sampled_from([1, 13, 960, 961, 3500]))


def solved(hands, rules):
    return tables.solver(hands, rules, False)(0, hands.size)


@settings(max_examples=150)
@given(st.integers(1, 6), VALUES, RULES, SPANS | st.none())
@example(6, {1, 3, 50, 75}, COUNTDOWN, range(100, 1000))
@example(5, {0, 2, 7, 29_999}, Rules(intermediates="integers"), range(-500, 500))
def test_the_quick_loops_agree_with_the_general_ones(cards, values, rules, targets):
    hands = DistinctHands(cards, tuple(sorted(values)), None, targets or tuple(sorted(values)))
    assert can_use_quick_loops(rules, counted=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "can_use_quick_loops", lambda *_, **__: False)
        expected = solved(hands, rules)
    assert (solved(hands, rules) == expected).all()


@pytest.mark.parametrize(
    ("cards", "rules", "targets"),
    [
        ((2, 3, 7, 50, 75), COUNTDOWN, range(100, 1000)),
        ((1, 1, 2, 2, 3), COUNTDOWN, range(100, 1000)),
        ((0, 4, 6, 9, 25), Rules(intermediates="integers"), range(-1500, 300)),
        ((8, 12, 29_999, 30_000), Rules(intermediates="integers"), range(2400, 2600)),
    ],
)
def test_the_nearest_numbers_are_those_of_a_plain_search(cards, rules, targets):
    values = tuple(sorted(set(cards)))
    (row,) = solved(DistinctHands(len(cards), values, tuple(map(cards.count, values)), targets), rules).tolist()
    made = sorted(reachable(cards, rules, BOUND)) or [NO_NUMBER]
    assert row[:-2] == [min(made, key=lambda number: abs(number - target)) for target in targets]
    assert row[-2] == len(set(made) & set(targets))


def test_a_row_does_not_depend_on_the_rows_before_it_even_where_room_runs_out(monkeypatch):
    hands = DistinctHands(5, (1, 2, 3, 5, 8, 50), None, range(100, 1000))
    roomy = solved(hands, COUNTDOWN)
    monkeypatch.setattr(tables, "_ROOM", 12_000)
    assert (solved(hands, COUNTDOWN) == roomy).all() and not roomy[:, -1].any()
    monkeypatch.setattr(tables, "_ROOM", 3000)
    cut, solve = solved(hands, COUNTDOWN), tables.solver(hands, COUNTDOWN, False)
    assert ((cut == roomy).all(axis=1) | (cut[:, -1] == 1)).all() and 0 < cut[:, -1].mean() < 1
    assert all((solve(row, row + 1) == cut[row]).all() for row in reversed(range(len(cut))))
