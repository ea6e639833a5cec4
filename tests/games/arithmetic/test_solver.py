import ast
import itertools
import random
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardsim
from cardsim import InputError, Puzzle, Rules, all_combinations, all_permutations
from cardsim.games.arithmetic.rules.ruleset import INTERMEDIATES, OPERATIONS, USES
from cardsim.games.arithmetic.solver.search import SolutionSearch
from tests.oracles.arithmetic import reachable, solvable_hand

RULES = st.builds(
    Rules, st.sets(st.sampled_from(OPERATIONS), min_size=1), st.sampled_from(INTERMEDIATES), st.sampled_from(USES)
)
EVERYTHING = Rules(OPERATIONS)


@settings(max_examples=60)
@given(st.lists(st.integers(0, 12), min_size=1, max_size=4), RULES)
def test_it_agrees_with_a_plain_search_and_its_solutions_pass_the_checker(cards, rules):
    expected = reachable(cards, rules)
    assert Puzzle(cards, 0, rules).targets() == sorted(expected)
    for target in {-8, -1, 0, 1, 2, 3, 4, 8, 9, 24, *sorted(n for n in expected if abs(n) < 10**9)[::25]}:
        puzzle = Puzzle(cards, target, rules)
        solutions = puzzle.solutions()
        assert bool(solutions) == (target in expected)
        assert [text for text in solutions if not puzzle.check(text)] == []


@pytest.mark.parametrize(
    ("cards", "target", "rules", "solutions"),
    [
        ([1, 3, 4, 6], 24, "twenty_four", ["6 / (1 - 3 / 4)"]),
        ([3, 3, 8, 8], 24, "twenty_four", ["8 / (3 - 8 / 3)"]),
        ([3, 3, 8, 8], 24, Rules(intermediates="integers"), []),
        ([1, 2, 3, 4], 24, "twenty_four", ["1 * 2 * 3 * 4", "4 * (1 + 2 + 3)", "(1 + 3) * (2 + 4)"]),
        ([3, 5, 5, 8], 24, Rules(["add", "subtract", "multiply"], use="some"), ["3 * 8", "(3 + 5) * (8 - 5)"]),
        ([1, 9], 19, EVERYTHING, ["19"]),
        ([3, 8], 2, EVERYTHING, ["root(3, 8)"]),
        ([2, 2, 3], 256, Rules(["power"]), ["2 ^ 2 ^ 3"]),
        ([2, 2, 3], 64, Rules(["power"]), ["(2 ^ 2) ^ 3", "(2 ^ 3) ^ 2"]),
    ],
)
def test_known_hands(cards, target, rules, solutions):
    assert Puzzle(cards, target, rules).solutions() == solutions


def worked_out(text, letters):
    """A formula of + - * /, with each number replaced by its letter's value."""
    steps = {
        ast.Add: Fraction.__add__,
        ast.Sub: Fraction.__sub__,
        ast.Mult: Fraction.__mul__,
        ast.Div: Fraction.__truediv__,
    }

    def value(node):
        return (
            letters[node.value]
            if isinstance(node, ast.Constant)
            else steps[type(node.op)](value(node.left), value(node.right))
        )

    return value(ast.parse(text, mode="eval").body)


def test_no_two_solutions_are_one_formula_and_no_bracket_is_needless():
    letters = {
        number: Fraction(prime, 1009) for number, prime in {2: 7919, 3: 104_729, 7: 65_537, 9: 15_485_863}.items()
    }
    solutions = Puzzle([2, 3, 3, 7, 9], 6).solutions()
    assert len({worked_out(text, letters) for text in solutions}) == len(solutions) > 50
    for text in solutions:
        opened = []
        for bracket in re.finditer(r"[()]", text):
            if bracket[0] == "(":
                opened.append(bracket.start())
            else:
                start, end = opened.pop(), bracket.start()
                assert worked_out(text[:start] + text[start + 1 : end] + text[end + 1 :], letters) != worked_out(
                    text, letters
                )


def test_the_nearest_miss():
    assert Puzzle([1, 1, 1, 1], 24).nearest_misses() == [(4, "1 + 1 + 1 + 1")]
    assert [value for value, _ in Puzzle([1, 3, 4, 6], 24, Rules().without("divide")).nearest_misses()] == [23, 25]
    assert Puzzle([2, 3], 1, Rules(["divide"])).nearest_misses() == []


def test_a_result_that_a_bound_could_have_changed_says_so():
    assert Puzzle([25, 50, 75, 100, 3, 6], 952, "countdown").solutions().caveat == ""
    assert "powers of more than 30 digits" in Puzzle([9, 9, 9, 9], 1, EVERYTHING).solutions().caveat
    puzzle = Puzzle(range(1, 11), 100)
    solutions = puzzle.solutions(max_steps=100_000)
    assert solutions.caveat == "the search stopped after 100,000 steps"
    assert solutions and all(map(puzzle.check, solutions))


@pytest.mark.parametrize("rules", [Rules(), Rules(["subtract", "divide"]), Rules(intermediates="positive_integers")])
@pytest.mark.parametrize("cards", [(0, 2, 3, 7, 7), (1, 4, 5, 9, 12)])
def test_one_search_agrees_with_a_plain_one_before_and_after_it_lists_a_part(cards, rules):
    search, expected = SolutionSearch(rules, enough=1), reachable(cards, rules)
    targets = [*range(-30, 300), max(expected)]
    assert [target for target in targets if search.solutions(cards, target)] == [n for n in targets if n in expected]


@pytest.mark.parametrize(("cards", "hands"), [(7, 60), (8, 40), (12, 5)])
def test_one_solution_of_a_large_hand_is_found_in_a_fraction_of_the_steps(cards, hands):
    rng = random.Random(cards)
    for _ in range(hands):
        puzzle = Puzzle(*solvable_hand(rng, cards, 13, range(1000, 10**6)))
        (solution,) = puzzle.solutions(limit=1, max_steps=1_000_000)
        assert puzzle.check(solution)


@pytest.mark.parametrize("rules", [Rules(), EVERYTHING])
def test_a_list_that_is_cut_short_still_has_a_solution(rules):
    puzzle = Puzzle(range(1, 9), 10085, rules)
    solutions = puzzle.solutions(max_steps=100_000)
    assert solutions.out_of_steps and solutions and all(map(puzzle.check, solutions))


def test_a_large_hand_that_needs_a_fraction_and_one_that_has_no_solution():
    cards = [1, 1, 2, 2, 3, 3, 50]
    whole, every = (set(Puzzle(cards, 0, Rules(intermediates=kind)).targets()) for kind in ("integers", "fractions"))
    hard, impossible = min(n for n in every - whole if n > 0), min(set(range(10_000)) - every)
    assert Puzzle(cards, hard).check(*cardsim.solve(cards, hard, limit=1))
    none = cardsim.solve(cards, impossible)
    assert (none, none.caveat) == ([], "")
    misses = Puzzle(cards, impossible).nearest_misses()
    assert [miss.value for miss in misses] == sorted(every & {impossible - 1, impossible + 1})


def test_a_limit_keeps_the_simplest_or_ends_a_large_search():
    every, few = (cardsim.solve([2, 3, 3, 7, 9], 6, limit=limit) for limit in (None, 3))
    assert (few, few.left_out, few.caveat) == (every[:3], len(every) - 3, "")
    large = cardsim.solve(range(1, 9), 24, limit=30)
    assert (len(set(large)), large.caveat, large.out_of_steps) == (30, "the search ended at the limit", False)
    for bad in ({"limit": 0}, {"max_steps": 0}, {"max_steps": 10**10}):
        with pytest.raises(InputError, match="must be a whole number from 1"):
            cardsim.solve([1, 2], 3, **bad)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("9 + 9 + 3 + 3", "uses the 3 twice, and the cards have it only once"),
        ("9 + 9 + 3", "leaves out the 1"),
        ("9 + 9 + 3 + 7", "7 is not one of the cards"),
        ("(1 + 3) / (9 - 9)", "'(1 + 3) / (9 - 9)' divides by zero"),
        ("9 * 3 - 9 - 1", "multiplication is not allowed"),
        ("19 + 9 - 3", "19 is not one of the cards"),
        ("9 + 9 + 3 + 1", "it makes 22, not 24"),
        ("9 + 9 + 1 / 3", "it makes 55/3, not 24"),
        ("-1 + 3 + 9 + 9", "a minus must stand between two numbers"),
        ("(1 + 3 + 9 + 9", "it ends where ')' should come"),
        ("__import__('os')", "where a card should come"),
        ("", "there is no answer"),
        ("(" * 400 + "1" + ")" * 400, "too many steps and brackets"),
        ("9" * 5000, "may have 1,000 characters"),
    ],
)
def test_a_wrong_answer_gets_its_reason(answer, reason):
    verdict = Puzzle([1, 3, 9, 9], 24, Rules().without("multiply")).check(answer)
    assert not verdict
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("answer", "rules", "reason"),
    [
        ("9**9**9**9", Rules(), "a power is not allowed"),
        ("9**9**9**9", EVERYTHING, "'9**9**9' has more than 30 digits"),
        ("root(9, 9) + 9 + 9", EVERYTHING, "does not come out as a fraction"),
        ("999 + 99", EVERYTHING, "the cards cannot make 999, 99"),
        ("9 / (9 + 9) * 9", Rules(intermediates="integers"), "makes 1/2, and each step must make a whole number"),
        ("9 - 9 + 9 / 9", Rules(intermediates="positive_integers"), "'9 - 9' makes 0"),
    ],
)
def test_each_rule_is_held(answer, rules, reason):
    assert reason in Puzzle([9] * 4, 1, rules).check(answer).reason


@pytest.mark.parametrize("answer", ["3x8÷(2\u22121)", "[2 - 1] * 3 * 8 = 24", "24 = 8(3)(2-1)", "8*3:1**2", "3√8 * 12"])
def test_answers_as_people_type_them(answer):
    assert Puzzle([1, 2, 3, 8], 24, EVERYTHING).check(answer)


@settings(max_examples=200)
@given(st.text("0123+-*/^(),rot√ x=.", max_size=14))
def test_any_text_gets_a_verdict(answer):
    assert Puzzle([0, 1, 2, 3], 6, EVERYTHING).check(answer).reason


@given(st.lists(st.integers(1, 3), max_size=5), st.integers(0, 6))
def test_selections_and_arrangements_are_those_of_itertools_without_repeats(hand, size):
    assert sorted(all_permutations(hand, size)) == sorted(set(itertools.permutations(hand, size)))
    assert sorted(map(sorted, all_combinations(hand, size))) == sorted(
        map(list, set(itertools.combinations(sorted(hand), size)))
    )


@given(st.lists(st.integers(1, 3), max_size=4), st.integers(0, 4))
def test_with_replacement_is_as_from_a_hand_with_enough_of_each_card(hand, size):
    for draw in (all_combinations, all_permutations):
        assert sorted(draw(hand, size, replacement=True)) == sorted(draw(hand * size, size))
        sizes = range(1, len(hand) + 1)
        assert list(draw(hand, replacement=True)) == [one for n in sizes for one in draw(hand, n, replacement=True)]


def test_a_random_puzzle_comes_from_its_deck():
    puzzle = Puzzle.random(rules="countdown", seed=1)
    assert puzzle == Puzzle.random(rules="countdown", seed=1) != Puzzle.random(rules="countdown", seed=2)
    assert (len(puzzle.operands), 100 <= puzzle.target <= 999, len(Puzzle.random(5).operands)) == (6, True, 5)


@pytest.mark.parametrize("arguments", [([], 1), ([1.5], 1), ([-1], 1), ([1], "two"), ([1], 1, "crypto"), ([1] * 51, 1)])
def test_a_bad_puzzle_is_an_input_error(arguments):
    with pytest.raises(InputError):
        Puzzle(*arguments)
