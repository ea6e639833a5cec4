"""One step of exact arithmetic, as the solver and the checker both take it."""

import enum
import math
from collections.abc import Callable
from typing import TypeAlias

Ratio: TypeAlias = tuple[int, int]
"""A fraction as its numerator and its positive denominator, in lowest terms. `Fraction` is too slow for the solver."""

POWER_DIGITS = 30
"""The most digits that the numerator or the denominator of a power may have."""


class Undefined(enum.Enum):
    """The result of a step that has no value, much as NaN is for floats. Each says why, as the end of a sentence.

    This is no failure: the solver tries every step on every pair of numbers, and most powers and roots are undefined.
    """

    DIVISION_BY_ZERO = "divides by zero"
    FRACTIONAL_EXPONENT = "has an exponent that is not a whole number"
    ZERO_TO_THE_ZERO = "is zero to the power of zero, which has no value"
    TOO_LARGE = f"has more than {POWER_DIGITS} digits, which is the bound on a power"
    BAD_INDEX = "has an index that is not a whole number above zero"
    IMAGINARY_ROOT = "is an even root of a negative number"
    IRRATIONAL_ROOT = "does not come out as a fraction"


def ratio(numerator: int, denominator: int) -> Ratio:
    """A quotient in lowest terms."""
    common = math.gcd(numerator, denominator) if denominator > 0 else -math.gcd(numerator, denominator)
    return numerator // common, denominator // common


def write_ratio(value: Ratio) -> str:
    """`7`, or `7/2`."""
    return str(value[0]) if value[1] == 1 else f"{value[0]}/{value[1]}"


def _divide(a: Ratio, b: Ratio) -> Ratio | Undefined:
    return ratio(a[0] * b[1], a[1] * b[0]) if b[0] else Undefined.DIVISION_BY_ZERO


def _power(base: Ratio, exponent: Ratio) -> Ratio | Undefined:
    if exponent[1] != 1:
        return Undefined.FRACTIONAL_EXPONENT
    if base[0] == 0 and exponent[0] <= 0:
        return Undefined.DIVISION_BY_ZERO if exponent[0] else Undefined.ZERO_TO_THE_ZERO
    largest, times = max(abs(base[0]), base[1]), abs(exponent[0])
    # The first test is a quick estimate, so that a huge power is never computed.
    if (largest.bit_length() - 1) * times > 4 * POWER_DIGITS or largest**times >= 10**POWER_DIGITS:
        return Undefined.TOO_LARGE
    return (base[0] ** times, base[1] ** times) if exponent[0] >= 0 else ratio(base[1] ** times, base[0] ** times)


def _root(index: Ratio, number: Ratio) -> Ratio | Undefined:
    if index[1] != 1 or index[0] < 1:
        return Undefined.BAD_INDEX
    if number[0] < 0 and index[0] % 2 == 0:
        return Undefined.IMAGINARY_ROOT
    numerator, denominator = whole_root(index[0], abs(number[0])), whole_root(index[0], number[1])
    if numerator is None or not denominator:
        return Undefined.IRRATIONAL_ROOT
    return -numerator if number[0] < 0 else numerator, denominator


def whole_root(index: int, number: int) -> int | None:
    """The `index`th root of a number if that is whole, or else None. It uses Newton's method, starting from above."""
    if number < 2 or index >= number.bit_length():
        return number if number < 2 else None
    root = 1 << -(-number.bit_length() // index)
    while (lower := ((index - 1) * root + number // root ** (index - 1)) // index) < root:
        root = lower
    return root if root**index == number else None


STEPS: dict[str, Callable[[Ratio, Ratio], Ratio | Undefined]] = {
    "add": lambda a, b: ratio(a[0] * b[1] + b[0] * a[1], a[1] * b[1]),
    "subtract": lambda a, b: ratio(a[0] * b[1] - b[0] * a[1], a[1] * b[1]),
    "multiply": lambda a, b: ratio(a[0] * b[0], a[1] * b[1]),
    "divide": _divide,
    "power": _power,
    "root": _root,
}
"""The function for each operation that combines two numbers. A root takes its index first."""

ALLOWED: dict[str, Callable[[Ratio], bool]] = {
    "fractions": lambda value: True,
    "integers": lambda value: value[1] == 1,
    "positive_integers": lambda value: value[1] == 1 and value[0] > 0,
}
"""For each setting of `Rules.intermediates`, a test of whether a step may give a value."""


BASIC_RESULTS = ("add", "subtract", "subtract", "multiply", "divide", "divide")
"""The operation that gives each item of `basic_results`."""


def basic_results(a: Ratio, b: Ratio) -> tuple[Ratio | None, ...]:
    """The values of a + b, a - b, b - a, a * b, a / b and b / a, with None for a division by zero.

    The solver spends most of its time here. Sharing the products makes this several times as fast as six `STEPS`.
    """
    (a_numerator, a_denominator), (b_numerator, b_denominator) = a, b
    left, right = a_numerator * b_denominator, b_numerator * a_denominator  # over the common denominator
    numerator, denominator = a_numerator * b_numerator, a_denominator * b_denominator
    common = math.gcd(left + right, denominator)
    total = (left + right) // common, denominator // common
    common = math.gcd(left - right, denominator)
    difference, difference_denominator = (left - right) // common, denominator // common
    common = math.gcd(numerator, denominator)
    product = numerator // common, denominator // common
    common = math.gcd(left, right) or 1
    left, right = left // common, right // common
    return (
        total,
        (difference, difference_denominator),
        (-difference, difference_denominator),
        product,
        (left, right) if right > 0 else (-left, -right) if right else None,
        (right, left) if left > 0 else (-right, -left) if left else None,
    )


def join(cards: tuple[int, ...]) -> int | None:
    """The number that cards make when they are written side by side, or None if it would start with a zero."""
    return int("".join(map(str, cards))) if cards[0] or len(cards) == 1 else None
