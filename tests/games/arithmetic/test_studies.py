import collections
import itertools
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardsim
from cardsim import InputError, Puzzle, Rules
from cardsim.games.arithmetic import tables
from cardsim.games.arithmetic.functions import ArithmeticFunctions
from cardsim.games.arithmetic.hands import BOUND, DistinctHands
from cardsim.query.functions import WHOLE_DEAL
from tests.games.arithmetic.test_solver import RULES
from tests.oracles.arithmetic import reachable
from tests.support import assert_near, cli, planned, run_one

WORDS = (
    "solvable",
    "solutions",
    "nearest",
    "miss",
    "reachable",
    "bounded",
    "total",
    "card(1)",
    "count(2)",
    "needs(add)",
)


@settings(max_examples=25)
@given(RULES, st.integers(1, 4))
def test_each_word_agrees_with_a_plain_search_and_with_the_solver(rules, cards):
    keys = {"operations": rules.operations, "intermediates": rules.intermediates, "use": rules.use, "cards": cards}
    keys |= {"values": [0, 1, 2, 3, 8, 12], "copies": 2, "target": "-5-30", "average": {word: word for word in WORDS}}
    for deal in run_one(game="arithmetic", **keys, trials=6, keep=6).deals("it").to_dict("records"):
        hand, target = list(map(int, deal["cards"].split())), deal["target"]
        made = reachable(hand, rules, BOUND)
        nearest = min(sorted(made), key=lambda number: abs(number - target), default=None)
        expected = {
            "solvable": target in made,
            "nearest": nearest or 0,
            "miss": -1 if nearest is None else abs(nearest - target),
            "reachable": len(made & set(range(-5, 31))),
            "total": sum(hand),
            "card(1)": min(hand),
            "count(2)": hand.count(2),
            "needs(add)": target in made and target not in reachable(hand, rules.without("add"), BOUND),
        }
        assert {word: deal[word] for word in expected} == expected
        solutions = len(Puzzle(hand, target, rules).solutions())
        assert deal["solutions"] <= solutions if deal["bounded"] else deal["solutions"] == solutions


@pytest.mark.parametrize("preset", ["krypto", "countdown"])
def test_larger_hands_have_the_solvers_number_of_solutions(preset):
    for seed in range(3):
        puzzle = Puzzle.random(rules=preset, seed=seed)
        keys = {"preset": preset, "operands": puzzle.operands, "target": puzzle.target}
        assert run_one(game="arithmetic", **keys, trials=1, average="solutions").averages["mean"][0] == len(
            puzzle.solutions()
        )


def test_letting_go_of_the_parts_lists_changes_no_answer(monkeypatch):
    arguments = (DistinctHands(5, (1, 2, 3, 5, 8, 13), None, range(1, 50)), Rules(), True)
    roomy = tables.solver(*arguments)(0, arguments[0].size)
    monkeypatch.setattr(tables, "_ROOM", 50_000)
    tight = tables.solver(*arguments)(0, arguments[0].size)
    monkeypatch.setattr(tables, "_ROOM", 5000)
    cut = tables.solver(*arguments)(0, arguments[0].size)
    assert (tight == roomy).all() and not roomy[:, -1].any()
    assert ((cut == roomy).all(axis=1) | (cut[:, -1] == 1)).all() and cut[:, -1].any()
    # Even the answers that were cut short do not depend on which hands the solver had before.
    solve = tables.solver(*arguments)
    assert all((solve(row, row + 1) == cut[row]).all() for row in reversed(range(len(cut))))


@pytest.mark.parametrize(
    ("keys", "deals"),
    [
        ({"values": {1: 3, "2-3": 1, 7: 2}}, list(itertools.permutations([1, 1, 1, 2, 3, 7, 7], 3))),
        ({"values": "1, 4-5", "copies": "unlimited"}, list(itertools.product([1, 4, 5], repeat=3))),
        (
            {"values": "1-3", "copies": 1, "target": "5-6"},
            [(*c, t) for c in itertools.permutations([1, 2, 3], 2) for t in (5, 6)],
        ),
        ({"values": "1-3", "copies": 2, "operands": "1 3"}, [(1, 3, target) for target in (1, 2, 2, 3)]),
        ({"values": "1-2", "distinct": "yes"}, [(*c, t) for c in ((1, 1), (1, 2), (2, 2)) for t in (1, 2)]),
    ],
)
def test_hands_and_targets_are_dealt_as_from_the_deck(keys, deals):
    expected = collections.Counter((10 * min(a, b) + max(a, b), target) for a, b, target in deals)
    keys = {"game": "arithmetic", "cards": 2, "frequency": {"deal": ["10 * card(1) + card(2)", "target"]}, **keys}
    exact, sampled = (
        run_one(**keys, method=method, trials=200_000).frequencies.query("count > 0") for method in ("exact", "sample")
    )
    assert {(row.value, row.value2): Fraction(row.exact) * len(deals) for row in exact.itertuples()} == expected
    for row in sampled.itertuples():
        assert_near(row.share, expected[row.value, row.value2] / len(deals), 200_000)


def test_a_result_that_the_bound_could_have_changed_says_so():
    plain, powers = (
        run_one(game="arithmetic", operations=operations, trials=1000, average="bounded")
        for operations in ("+ - * /", "add, power")
    )
    assert plain.scenarios["message"].isna().all() and plain.averages["mean"][0] == 0
    assert "are left out" in powers.scenarios["message"][0] and powers.averages["mean"][0] > 0.5


def test_a_count_of_solutions_may_be_cut_where_the_targets_are_not(monkeypatch):
    monkeypatch.setattr(tables, "_ROOM", 50_000)
    keys = {"operands": [2, 2, 2, 3, 3, 3, 5], "target": 24, "average": {"a": "bounded", "b": "solutions_bounded"}}
    assert run_one(game="arithmetic", **keys, trials=1).averages["mean"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"cards": 8}, "at most 7"),
        ({"cards": 7, "values": "1-25", "average": "solvable"}, "too many to solve"),
        ({"values": "1-4", "copies": 1}, "a deal takes 5 cards, and the deck has 4"),
        ({"values": [1, 2, 2]}, "the value 2 is listed twice"),
        ({"operations": ["add", "substract"]}, "did you mean 'subtract'"),
        ({"preset": "crypto"}, "did you mean 'krypto'"),
        ({"target": "many"}, "the target must be a whole number"),
        ({"cards": 3, "operands": [1, 2]}, "'cards' says 3"),
        ({"average": "card(5)"}, "at most 4"),
        ({"average": "needs(fractions)"}, "did you mean 'fraction'"),
    ],
)
def test_mistakes(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="arithmetic", **keys)


def test_a_function_that_looks_at_more_than_the_hand_and_the_target_is_not_enumerated(monkeypatch):
    usual = ArithmeticFunctions.functions

    def with_first_card(self):
        functions = usual(self)
        return functions | {"first": functions["total"]._replace(usage="first", looks_at=[WHOLE_DEAL])}

    monkeypatch.setattr(ArithmeticFunctions, "functions", with_first_card)
    assert planned(game="arithmetic", method="auto", average="total").method == "exact"
    assert planned(game="arithmetic", method="auto", average="first").method == "sample"
    with pytest.raises(InputError, match="no exact answer here: a function looks at the whole deal"):
        planned(game="arithmetic", method="exact", average="first")


def test_the_solve_command():
    assert cli("solve", 1, 3, 4, 6, "--target", 24).stdout == "6 / (1 - 3 / 4) = 24\n1 solution\n"
    assert (
        cli("solve", 1, 1, 1, 1, "--preset", "twenty_four").stdout == "No solution.\nNearest miss: 1 + 1 + 1 + 1 = 4\n"
    )
    assert cli("solve", 2, 3, "--targets", "--allow", "concatenate", "--bar", "-").stdout == "5 6 23 32\n4 targets\n"
    wrong = cli("solve", 1, 3, 4, 6, "--target", 24, "--check", "4*6")
    assert (wrong.returncode, wrong.stdout) == (1, "Wrong: it leaves out the 1 and the 3.\n")
    puzzle = cardsim.Puzzle.random(4, seed=1)
    drawn = cli("solve", "--random", 4, "--seed", 1, input="").stdout.splitlines()
    assert drawn[:3] == [
        f"Cards: {' '.join(map(str, puzzle.operands))}",
        f"Target: {puzzle.target}",
        f"{puzzle.solutions()[0]} = {puzzle.target}",
    ]
    bad = cli("solve", 1, "x", "--target", 2)
    assert (bad.returncode, "not 'x'" in bad.stderr) == (2, True)


@pytest.mark.parametrize(("reply", "answered"), [(b"y\n", True), (b"n\n", False)])
def test_on_a_terminal_a_random_hand_waits_for_a_confirmation(reply, answered):
    os = pytest.importorskip("posix", reason="other platform: it needs POSIX")
    keyboard, terminal = os.openpty()
    os.write(keyboard, reply)
    done = cli("solve", "--random", 4, "--seed", 1, stdin=terminal)
    for end in (keyboard, terminal):
        os.close(end)
    assert ("Show the answer?" in done.stderr, "solutions" in done.stdout) == (True, answered)
