"""Arithmetic on arrays of integers that never wraps.

An array has the type `int64` if all its values fit, and otherwise the type `object`, with Python's own integers.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Integers: TypeAlias = npt.NDArray[Any]
"""An array of `int64`, or of Python's integers."""

_LIMIT = 2**63
_WORD_BITS = 62


def integers(values: Sequence[Any] | Integers) -> Integers:
    """Some integers as an array: of `int64` if they all fit."""
    try:
        return np.asarray(values, np.int64)
    except OverflowError:
        return np.asarray(values, object)


def magnitude(values: Integers) -> int:
    """The greatest absolute value, or 0 if there are no values."""
    return max(-int(values.min()), int(values.max())) if values.size else 0


def add(a: Integers, b: Integers) -> Integers:
    """`a + b`."""
    if object not in (a.dtype, b.dtype) and magnitude(a) + magnitude(b) < _LIMIT:
        return integers(a + b)
    return integers(np.add(a, b, dtype=object))


def multiply(a: Integers, b: Integers) -> Integers:
    """`a * b`."""
    if object not in (a.dtype, b.dtype) and magnitude(a) * magnitude(b) < _LIMIT:
        return integers(a * b)
    return integers(np.multiply(a, b, dtype=object))


def sum_runs(values: Integers, starts: Integers) -> Integers:
    """The sum of each run of neighbouring values. `starts` has the index at which each run begins."""
    if values.dtype == object or magnitude(values) * len(values) < _LIMIT:
        return integers(np.add.reduceat(values, starts))
    # The sums of the two halves cannot overflow, since no array has 2**31 values.
    return join_digits([np.add.reduceat(half, starts) for half in (values & 0xFFFFFFFF, values >> 32)], 32)


def join_digits(digits: Sequence[Integers], bits: int = _WORD_BITS) -> Integers:
    """The sum of `digits[k] << k * bits`. A digit may be negative, or have more bits than that."""
    total, base = digits[-1], integers([1 << bits])
    for digit in reversed(digits[:-1]):
        total = add(multiply(total, base), digit)
    return total


def split_digits(values: Integers) -> list[Integers]:
    """Arrays of `int64` from which `join_digits` makes the values again."""
    digits = []
    while values.dtype == object:
        digits.append(integers(values & (1 << _WORD_BITS) - 1))
        values = integers(values >> _WORD_BITS)
    return [*digits, values]
