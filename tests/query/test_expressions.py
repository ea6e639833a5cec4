import collections
import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.study.reading import read_study
from tests.oracles import expressions
from tests.support import planned

DEALS = 1100
FUNCTIONS = ["hcp(north)", "hcp(south)", "spades(east)", "clubs(west)", "hascard(north, AS)"]
EDGES = [0, 1, -1, 2, 7, 255, 1000, 32767, 32768, -32768, -32769, 65536, 2**31 - 1, -(2**31), 123456789]

leaves = st.sampled_from(FUNCTIONS) | st.sampled_from(FUNCTIONS) | st.sampled_from(EDGES) | st.integers(-3, 14)
trees = st.recursive(
    leaves,
    lambda tree: (
        st.tuples(st.sampled_from([sign for sign in expressions.LEVELS if sign != "?"]), tree, tree)
        | st.tuples(st.sampled_from("+-*/%"), tree, tree)
        | st.tuples(st.sampled_from(["not", "-"]), tree)
        | st.tuples(st.just("?"), tree, tree, tree)
        | st.tuples(st.sampled_from(["min", "max", "between"]), tree, tree, tree).map(list)
        | st.tuples(st.just("abs"), tree).map(list)
    ),
    max_leaves=14,
)


def deal(**keys):
    """Deals with their measures. The machine is given one key, so they are the same deals for any question."""
    plan = planned(game="bridge", keep=1, **keys).plan
    outcome = deal_chunk(Chunk(plan.program, "a key", 0, DEALS, None, DEALS))
    places = {column.name: 17 + plan.keeping.values.index(column.stored) for column in plan.keeping.columns}
    return outcome, {row[0]: {label: row[place] for label, place in places.items()} for row in outcome.kept.tolist()}


@functools.cache
def function_values():
    return deal(average={text: text for text in FUNCTIONS})[1]


def value_of(text):
    return deal(average={"value": text})[1][0]["value"]


def evaluator(tree):
    """The plain interpreter, asked once for each different set of the values that the tree uses."""
    used = [name for name in FUNCTIONS if name in expressions.write(tree)]
    evaluate = functools.cache(lambda *values: expressions.evaluate(tree, dict(zip(used, values, strict=True))))
    return lambda functions: evaluate(*map(functions.get, used))


@settings(max_examples=600)
@given(st.lists(trees, max_size=3), trees)
def test_random_expressions_agree_with_the_plain_interpreter(parts, measure):
    condition = functools.reduce(lambda a, b: ("and", a, b), parts, 1)
    evaluate_condition, evaluate_measure = evaluator(condition), evaluator(measure)
    expected, faulty = {}, None
    for number, functions in function_values().items():
        try:
            if evaluate_condition(functions):
                expected[number] = evaluate_measure(functions)
        except ZeroDivisionError:
            faulty = number
            break
    text = expressions.write(measure)
    try:
        outcome, rows = deal(condition=expressions.write(condition), average={"value": text}, frequency={"bins": text})
    except InputError as error:
        assert "always divides by zero" in str(error)
        assert not expected
        return
    assert {number: row["value"] for number, row in rows.items()} == expected
    assert (bool(outcome.fault), outcome.tally.deals) == (faulty is not None, DEALS if faulty is None else faulty)

    values = list(expected.values())
    (counts,), (moments,) = outcome.tally.counts.values(), outcome.tally.moments.values()
    assert counts == collections.Counter((value,) for value in values)
    sums = values and [(len(values), sum(values), sum(value**2 for value in values), min(values), max(values))]
    assert list(moments.values()) == sums


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("not 0 == 5", 0),
        ("!3 + 1", 1),
        ("3 > 2 > 1", 0),
        ("-7 / 2", -3),
        ("-7 % 3", -1),
        ("2 * 3 / 4", 1),
        ("1 == 2 < 3", 1),
        ("1 || 0 && 0", 1),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("0010", 10),
        ("2147483647 + 1", -(2**31)),
        ("4294967297", 1),
        ("1 + /* two */ 2 // three\n + 4 # five", 7),
        ("0 and 1 / 0", 0),
        ("(hcp(north) * 0 - 2147483647 - hascard(north, AS) - not hascard(north, AS)) / -1", -(2**31)),
    ],
)
def test_the_rules_are_those_of_c(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        ("    condition: + hcp(north) > 9", 4),
        ("    condition: |\n      + hcp(north) > 9", 5),
        ("    condition: hcp(north) > 9\n      + and hcp(south) > 9", 5),
        ("+    condition: hcp(north) > 9", 4),
        ("+    condition: hcp(north) > 9\n    trials: 10", 4),
        ("    condition: hcp(north) > 9\n+      and hcp(south) > 9", 5),
        ("    +    condition: hcp(north) > 9", 4),
    ],
)
def test_a_plus_that_is_pasted_from_a_diff_is_named(write, lines, line):
    with pytest.raises(InputError, match=rf"study.yaml:{line}: .*; leave out the leading '\+', .* from a diff"):
        read_study(write(f"scenarios:\n  - name: pasted\n    game: bridge\n{lines}\n"))


def test_a_plus_within_a_line_is_not_blamed_on_a_diff():
    with pytest.raises(InputError, match=r"but found '\+'\n"):
        planned(game="bridge", condition="hcp(north) + + 1")


def test_five_thousand_terms_are_ordinary():
    outcome, _ = deal(condition=" or ".join(f"hcp(north) * 1000 + hcp(south) == {n + 10000}" for n in range(5000)))
    assert outcome.tally.matches == sum(10 <= row["hcp(north)"] <= 14 for row in function_values().values())


def test_definitions_are_shared_and_not_expanded():
    doubling = {"d0": "hcp(north)"} | {f"d{n + 1}": f"d{n} + d{n}" for n in range(2000)}
    assert len(planned(game="bridge", define=doubling, condition="d2000").plan.program.instructions) < 2100
    _, rows = deal(define=doubling, average={"value": "d20"})
    assert rows[5]["value"] == function_values()[5]["hcp(north)"] << 20


def test_the_fingerprint_follows_meaning_and_not_spelling():
    def fingerprint(**keys):
        return planned(game="bridge", **keys).plan.fingerprint

    plain = fingerprint(condition="hcp(north)>9&&1", average={"a": "hcp(east)", "b": "hcp(west)"})
    assert plain == fingerprint(
        define={"good": "(hcp( north ) > 9)", "unused": "1"}, condition="good and 1",
        average={"x": "hcp(west)", "y": "hcp(east)"}, name="other", keep=5, trials=7,
    )  # fmt: skip
    assert plain != fingerprint(condition="hcp(north)>8&&1", average={"a": "hcp(east)", "b": "hcp(west)"})
    assert plain != fingerprint(condition="hcp(north)>9&&1", average={"a": "hcp(east)"})
