import collections
import functools
import random
from decimal import Decimal
from fractions import Fraction

import pytest

from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.games.bridge.functions.rich_shapes import read_rich_shapes
from cardsim.model.estimates import overall_sample
from cardsim.text.located import Source, Text
from tests.oracles import expressions
from tests.support import planned, run_one

DEALS = 150
FUNCTIONS = ["hcp(north)", "hcp(south)", "spades(east)", "hascard(north, AS)"]
DECIMALS = list(map(Decimal, ["0.5", "2.0", "0.1", "2.8", "-1.25", "0.0", "100.0", "0.001", "0.000001", "3.333"]))
EDGES = [2**15 - 1, 2**15, 2**31 - 1, 2**31, 2**32, 2**47, 2**53, 10**18, 2**62 - 1]


def tallied(condition, measure):
    """From each match's number to its value; the histogram; the average's sample; and the deal that had a fault."""
    keys = {"condition": condition, "average": {"value": measure}, "frequency": {"bins": measure}}
    plan = planned(game="bridge", keep=1, **keys).plan
    outcome = deal_chunk(Chunk(plan.program, "a key", 0, DEALS, None, DEALS))
    (average,), (frequency,) = plan.averages, plan.frequencies
    values = {row[0]: row[17] * average.unit for row in outcome.kept.tolist()}
    counts = {key * frequency.axes[0].unit: count for (key,), count in outcome.tally.counts[frequency.table].items()}
    return values, counts, overall_sample(average, outcome.tally), outcome.tally.deals if outcome.fault else None


@functools.cache
def function_values():
    columns = {text: tallied("1", text)[0] for text in FUNCTIONS}
    return [{text: values[deal] for text, values in columns.items()} for deal in range(DEALS)]


def check_against_the_interpreter(condition, measure):
    @functools.cache
    def span(text):
        return planned(game="bridge", condition="0", trials=1, average=text).plan.averages[0].span

    def varies(divisor):
        return len(set(span(expressions.write(divisor)))) > 1

    values, counts, sample, fault = tallied(expressions.write(condition), expressions.write(measure))
    expected, faulty = {}, None
    for number, functions in enumerate(function_values()):
        try:
            if expressions.evaluate(condition, functions, varies):
                expected[number] = expressions.evaluate(measure, functions, varies)
        except ZeroDivisionError:
            faulty = number
            break
    assert (values, fault) == (expected, faulty), (expressions.write(condition), expressions.write(measure))
    assert counts == collections.Counter(expected.values())
    units = [value * sample.unit for value in expected.values()]
    sums = (len(units), sum(units), sum(one * one for one in units), min(units, default=0), max(units, default=0))
    assert sample.moments == sums


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        large = [Decimal(rng.choice(EDGES[:6])) / rng.choice([1, 10, 1000])]
        return rng.choice(rng.choices([FUNCTIONS, DECIMALS, range(-3, 14), large], [10, 6, 2, 1])[0])
    a, b, c = (random_tree(rng, depth - 1) for _ in range(3))
    arithmetic, any_sign = rng.choice("++--**//%"), rng.choice([sign for sign in expressions.LEVELS if sign != "?"])
    forms = [(arithmetic, a, b), (any_sign, a, b), (rng.choice(["-", "not"]), a), ("?", a, b, c)]
    forms += [["abs", a], [rng.choice(["min", "max", "between"]), a, b, c]]
    return rng.choices(forms, [10, 3, 1, 1, 1, 2])[0]


def test_random_expressions_with_decimals_equal_a_plain_interpreter():
    rng, refusals = random.Random(16), []
    for _ in range(300):
        condition = (rng.choice(["<", "<=", ">", ">=", "!=", "or"]), random_tree(rng, 2), random_tree(rng, 1))
        try:
            check_against_the_interpreter(condition, random_tree(rng, rng.randint(1, 3)))
        except InputError as error:
            refusals.append(str(error))
    assert all("always divides by zero" in one or "too large or too fine" in one for one in refusals), refusals
    assert len(refusals) < 60


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_edge_of_each_width(edge, sign):
    """The numerator is the edge itself when North has the ace, and otherwise next to it or far from it."""
    ace, tenth = "hascard(north, AS)", Decimal("0.1")
    near = ("+", (edge - 1) * tenth, ("*", tenth, ace))
    far = ("?", ace, edge * tenth, ("*", -tenth, "hcp(south)"))
    for tree in (near, far):
        signed = tree if sign > 0 else ("-", tree)
        check_against_the_interpreter(("or", (">", signed, 0), (">", "hcp(north)", 13)), signed)


@pytest.mark.parametrize(
    "text",
    [
        "0.0000000000000000001 * hcp(north)",
        "0.0000000001 * hcp(north) * 0.0000000001",
        "2000000000000000000.0",
        "100000000000000000.0 * hcp(north)",
        "hcp(north) * 1000000000.0 + hcp(south) * 0.000000001",
        "10000000000000.0 * hcp(north) / hcp(south)",
        "1e-999",
    ],
)
def test_a_fraction_that_cannot_be_held_is_refused(text):
    with pytest.raises(InputError, match="too large or too fine to hold"):
        planned(game="bridge", average=text)


def test_andrews_fifths_count_has_the_exact_mean_ten():
    results = run_one(
        game="bridge", method="exact", pointcount=[4, 2.8, 1.8, 1, 0.4], average="hcp(north)", frequency="hcp(north)"
    )
    (row,) = results.averages.itertuples()
    assert (row.exact, row.min, row.max) == ("10", 0, 35.4)
    assert list(results.frequencies["value"][:4]) == [0, 0.2, 0.4, 0.6]
    assert results.frequencies["exact"].map(Fraction).sum() == 1


def test_the_test_of_a_shape_does_not_wrap_a_fraction():
    def shapes(test):
        return read_rich_shapes(Text.of(Source(f"xxxx:{test}", "file")))

    assert shapes("c*1.0000000001>d*1.0") == shapes("c>=d,c>0")
    assert shapes("c*1000000.0/(d+1)>2000000") == shapes("c>2*d+2")


def test_only_a_constant_divisor_gives_an_exact_answer():
    averages = {"third": "hcp(north) / 3.0", "whole": "hcp(north) / 37", "ratio": "hcp(north) / (spades(north) + 0.5)"}
    table = run_one(game="bridge", method="exact", average=averages).averages.set_index("measure")
    assert table.loc["third", "exact"] == "10/3"
    assert table.loc["whole", "mean"] < 1e-11
    assert table["exact"].isna().tolist() == [False, False, True]
    rounded = run_one(game="bridge", method="exact", condition="1.0 / (1 + aces(north)) > 0.3", average="aces(north)")
    assert rounded.scenarios["exact"].isna().all()
    assert rounded.averages["exact"].isna().all()


def test_columns_are_floats_only_where_a_measure_has_fractions():
    def types(measure):
        results = run_one(game="bridge", trials=500, keep=3, average={"a": measure}, frequency={"f": [measure, "1"]})
        columns = results.averages["min"], results.frequencies["value"], results.frequencies["value2"]
        return [str(column.dtype) for column in (*columns, results.deals("it")["a"])]

    assert types("hcp(north)") == ["int64"] * 4
    assert types("hcp(north) * 1.0") == ["float64", "float64", "int64", "float64"]


def test_a_function_that_needs_a_whole_number_refuses_a_fraction():
    with pytest.raises(InputError, match=r"'imps' takes a whole number, and '0.5 . hcp.north.' is a fraction"):
        planned(game="bridge", average="imps(0.5 * hcp(north))")
    assert run_one(game="bridge", trials=9, average="imps(0.5 * 840)").averages["mean"][0] == 9
