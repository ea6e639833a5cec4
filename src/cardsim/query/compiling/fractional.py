"""Exact arithmetic on fractions, carried out on integers.

A fraction is an integer for each deal times one `unit`, which is known when the scenario is planned. So `0.5 * x` costs
nothing: it is x with the unit 1/2. To add two fractions, both are first brought to the greatest unit that divides
theirs. Nothing here wraps: a result that 64 bits cannot hold raises `OverflowError`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.query.compiling.graph import MAX_EXACT, Graph, Value

MAX_DIGITS = 18
"""A fraction's size, and the denominator of its unit, may each be up to 10 to this power."""
QUOTIENT_UNIT = Fraction(1, 10**6)
"""A quotient whose divisor varies is rounded to a multiple of this."""

ONE = Fraction(1)


class Scaled(NamedTuple):
    """A fraction for each deal: `value * unit`. The unit is positive."""

    value: Value
    unit: Fraction

    @property
    def constant(self) -> Fraction | None:
        """The fraction, if it is the same in every deal."""
        return None if self.value.constant is None else self.value.constant * self.unit


def common_divisor(numbers: Iterable[Fraction | int]) -> Fraction:
    """The greatest fraction of which all the numbers are whole multiples. It is 1 if they are all 0.

    >>> common_divisor([Fraction("2.8"), 1, 0])
    Fraction(1, 5)
    """
    numbers = list(numbers)
    numerator = math.gcd(*(number.numerator for number in numbers))
    return Fraction(numerator, math.lcm(*(number.denominator for number in numbers))) or ONE


def constant(graph: Graph, number: Fraction) -> Scaled:
    """The same fraction in every deal."""
    return checked(Scaled(graph.constant((number > 0) - (number < 0)), abs(number) or ONE))


def checked(number: Scaled) -> Scaled:
    """Return a fraction, or raise `OverflowError` if it is too large or too fine."""
    if max(max(-number.value.low, number.value.high) * number.unit, number.unit.denominator) > 10**MAX_DIGITS:
        raise OverflowError
    return number


def in_unit(graph: Graph, number: Scaled, unit: Fraction) -> Value:
    """A fraction as a whole number of units. The unit must divide it."""
    if number.constant is None:
        return graph.exact.scale(number.value, int(number.unit / unit))
    if abs(units := int(number.constant / unit)) > MAX_EXACT:
        raise OverflowError
    return graph.constant(units)


def common_unit(numbers: Iterable[Scaled]) -> Fraction:
    """The greatest unit in which all the fractions are whole."""
    return common_divisor(one.unit if one.constant is None else one.constant for one in numbers)


def combine(graph: Graph, operation: Callable[..., Value], operands: Sequence[Scaled]) -> Scaled:
    """Apply a method of `Graph` whose result has the unit of its operands, such as `add` or `minimum`."""
    unit = common_unit(operands)
    return checked(Scaled(operation(graph.exact, *(in_unit(graph, one, unit) for one in operands)), unit))


def multiply(graph: Graph, a: Scaled, b: Scaled) -> Scaled:
    """`a * b`."""
    a, b = (one if one.constant is None else constant(graph, one.constant) for one in (a, b))
    product = Scaled(graph.exact.multiply(a.value, b.value), a.unit * b.unit)
    return constant(graph, Fraction(0)) if product.constant == 0 else checked(product)


def divide(graph: Graph, a: Scaled, b: Scaled) -> Scaled:
    """`a / b`. Unless b is constant it is rounded, halves away from zero. The caller must report a zero divisor."""
    if b.constant is not None:
        return multiply(graph, a, constant(graph, 1 / (b.constant or ONE)))
    graph, ratio = graph.exact, a.unit / b.unit / QUOTIENT_UNIT
    dividend, divisor = graph.scale(a.value, ratio.numerator), graph.scale(graph.nonzero(b.value), ratio.denominator)
    half = graph.absolute(divisor)  # half of the divisor, once both are doubled
    away_from_zero = graph.choose(graph.between(dividend, dividend.low, -1), graph.scale(half, -1), half)
    quotient = graph.divide(graph.add(graph.scale(dividend, 2), away_from_zero), graph.scale(divisor, 2))
    most = math.ceil(max(-a.value.low, a.value.high) * ratio)
    return checked(Scaled(graph.known_within(quotient, -most, most), QUOTIENT_UNIT))


def comparable(graph: Graph, operator: str, a: Scaled, b: Scaled) -> tuple[Value, Value]:
    """Two integers that compare under an operator as the fractions do.

    A constant is moved to the other's unit, so that `0.5 * x >= 3.2` is the plain test `x >= 7`.
    """
    if a.constant is not None and b.constant is None:
        mirrored = operator.translate(str.maketrans("<>", "><"))
        return comparable(graph, mirrored, b, a)[::-1]
    if b.constant is None:
        unit = common_unit([a, b])
        return in_unit(graph, a, unit), in_unit(graph, b, unit)
    units, beyond = b.constant / a.unit, a.value.high + 1
    if operator in ("==", "!="):
        bound = int(units) if units.denominator == 1 else beyond
    else:
        bound = math.ceil(units) if operator in ("<", ">=") else math.floor(units)
    return a.value, graph.constant(min(max(bound, a.value.low - 1), beyond))


def floor_divide(graph: Graph, value: Value, divisor: int) -> Value:
    """`value // divisor` for a positive divisor, rounded down also below zero."""
    graph, lowest = graph.exact, value.low // divisor
    if lowest == value.high // divisor:
        return graph.constant(lowest)
    if divisor == 1:
        return value
    if divisor > MAX_EXACT:
        raise OverflowError
    return graph.scale(graph.divide(graph.scale(value, 1, -lowest * divisor), graph.constant(divisor)), 1, lowest)
