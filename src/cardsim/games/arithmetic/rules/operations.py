"""One step of exact arithmetic, as the solver and the checker both take it."""

import math
from collections.abc import Callable
from typing import TypeAlias

Ratio: TypeAlias = tuple[int, int]
"""A number in lowest terms, with a positive denominator. The solver makes millions, and `Fraction` is slow."""

POWER_DIGITS = 30
"""The most digits that a power may have, above the line or below it."""
TOO_LARGE = f"has more than {POWER_DIGITS} digits, which is the bound on a power"
_BY_ZERO = "divides by zero"


def ratio(top: int, bottom: int) -> Ratio:
    """A quotient in lowest terms."""
    common = math.gcd(top, bottom) if bottom > 0 else -math.gcd(top, bottom)
    return top // common, bottom // common


def write_ratio(value: Ratio) -> str:
    """`7`, or `7/2`."""
    return str(value[0]) if value[1] == 1 else f"{value[0]}/{value[1]}"


def _divide(a: Ratio, b: Ratio) -> Ratio | str:
    return ratio(a[0] * b[1], a[1] * b[0]) if b[0] else _BY_ZERO


def _power(base: Ratio, exponent: Ratio) -> Ratio | str:
    if exponent[1] != 1:
        return "has an exponent that is not a whole number"
    if base[0] == 0 and exponent[0] <= 0:
        return _BY_ZERO if exponent[0] else "is zero to the power of zero, which has no value"
    largest, times = max(abs(base[0]), base[1]), abs(exponent[0])
    if (largest.bit_length() - 1) * times > 4 * POWER_DIGITS or largest**times >= 10**POWER_DIGITS:
        return TOO_LARGE
    return (base[0] ** times, base[1] ** times) if exponent[0] >= 0 else ratio(base[1] ** times, base[0] ** times)


def _root(index: Ratio, number: Ratio) -> Ratio | str:
    if index[1] != 1 or index[0] < 1:
        return "has an index that is not a whole number above zero"
    if number[0] < 0 and index[0] % 2 == 0:
        return "is an even root of a negative number"
    top, bottom = whole_root(index[0], abs(number[0])), whole_root(index[0], number[1])
    return "does not come out as a fraction" if top is None or not bottom else (-top if number[0] < 0 else top, bottom)


def whole_root(index: int, number: int) -> int | None:
    """The root, if it is a whole number. Newton's method comes down to it from above."""
    if number < 2 or index >= number.bit_length():
        return number if number < 2 else None
    root = 1 << -(-number.bit_length() // index)
    while (lower := ((index - 1) * root + number // root ** (index - 1)) // index) < root:
        root = lower
    return root if root**index == number else None


STEPS: dict[str, Callable[[Ratio, Ratio], Ratio | str]] = {
    "add": lambda a, b: ratio(a[0] * b[1] + b[0] * a[1], a[1] * b[1]),
    "subtract": lambda a, b: ratio(a[0] * b[1] - b[0] * a[1], a[1] * b[1]),
    "multiply": lambda a, b: ratio(a[0] * b[0], a[1] * b[1]),
    "divide": _divide,
    "power": _power,
    "root": _root,
}
"""Each gives the result, or the end of a sentence that says why there is none. A root's index comes first."""

ALLOWED: dict[str, Callable[[Ratio], bool]] = {
    "fractions": lambda value: True,
    "integers": lambda value: value[1] == 1,
    "positive_integers": lambda value: value[1] == 1 and value[0] > 0,
}


BASIC_RESULTS = ("add", "subtract", "subtract", "multiply", "divide", "divide")
"""The operation behind each of `basic_results`."""


def basic_results(a: Ratio, b: Ratio) -> tuple[Ratio | None, ...]:
    """a + b, a - b, b - a, a * b, a / b and b / a, with None for a division by zero.

    The solver spends most of its time here, and this is several times as fast as six of the `STEPS`.
    """
    (a_top, a_bottom), (b_top, b_bottom) = a, b
    left, right, bottom, top = a_top * b_bottom, b_top * a_bottom, a_bottom * b_bottom, a_top * b_top
    common = math.gcd(left + right, bottom)
    total = (left + right) // common, bottom // common
    common = math.gcd(left - right, bottom)
    excess, excess_bottom = (left - right) // common, bottom // common
    common = math.gcd(top, bottom)
    product = top // common, bottom // common
    common = math.gcd(left, right) or 1
    left, right = left // common, right // common
    return (
        total,
        (excess, excess_bottom),
        (-excess, excess_bottom),
        product,
        (left, right) if right > 0 else (-left, -right) if right else None,
        (right, left) if left > 0 else (-right, -left) if left else None,
    )


def join(cards: tuple[int, ...]) -> int | None:
    """Cards side by side, as one number. A zero cannot lead."""
    return int("".join(map(str, cards))) if cards[0] or len(cards) == 1 else None
