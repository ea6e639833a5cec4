"""Work a condition out on bounds, for many classes of one seat's hands at once.

Whatever is not known, such as another seat or `rnd`, is taken to be anything in its range. So a class that comes out
as false has no hand in any matching deal.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from cardsim.games.bridge.analysis.features import Array, Feature, Reading, operation_of, table_of
from cardsim.query.graph import INT32, Operation, Value

Bounds: TypeAlias = tuple[Any, Any]
"""The least and the greatest value, as integers or as arrays of them."""
Clauses: TypeAlias = Sequence[Sequence[Value]]
"""A condition that holds if each clause has a value that is not 0."""


def may_hold(reading: Reading, clauses: Clauses, seat: int, known: Callable[[Feature], Bounds]) -> Array:
    """For each class, whether the clauses may hold, given the bounds of each of the seat's features."""
    found: dict[Value, Bounds] = {}
    waiting = [value for clause in clauses for value in clause]
    while waiting:
        value = waiting[-1]
        if value in found:
            waiting.pop()
        elif seat not in reading.seats[value] or value.step.slow or not value.step.inputs:
            found[value] = value.low, value.high
        elif value in reading.features:
            found[value] = known(reading.features[value])
        elif missing := [other for other in value.step.inputs if other not in found]:
            waiting += missing
        else:
            low, high = _bounds(value, [found[other] for other in value.step.inputs])
            found[value] = np.maximum(low, value.low, dtype=np.int64), np.minimum(high, value.high, dtype=np.int64)
    chances = (functools.reduce(np.logical_or, (_may_be_true(found[value]) for value in clause)) for clause in clauses)
    return np.asarray(functools.reduce(np.logical_and, chances, True))


def _may_be_true(bounds: Bounds) -> Any:
    return np.logical_or(*bounds)


def _bounds(value: Value, operands: Sequence[Bounds]) -> Bounds:
    (a_low, a_high), (b_low, b_high), args = operands[0], operands[-1], value.step.args
    if value.step.kernel.endswith(":resize"):
        return a_low, a_high
    if value.step.kernel.endswith(":look_up"):
        entry = table_of(value).take(a_low, mode="clip")
        return np.where(a_low == a_high, entry, value.low), np.where(a_low == a_high, entry, value.high)
    match None if (value.low, value.high) == INT32 else operation_of(value):  # what may wrap has no order
        case Operation.BETWEEN:
            return (a_low >= args[1]) & (a_high <= args[2]), (a_high >= args[1]) & (a_low <= args[2])
        case Operation.SCALE:
            ends = a_low * args[1] + args[2], a_high * args[1] + args[2]
            return ends if args[1] >= 0 else ends[::-1]
        case Operation.ADD:
            return a_low + b_low, a_high + b_high
        case Operation.SUBTRACT:
            return a_low - b_high, a_high - b_low
        case Operation.MULTIPLY:
            corners = [a * b for a in (a_low, a_high) for b in (b_low, b_high)]
            return functools.reduce(np.minimum, corners), functools.reduce(np.maximum, corners)
        case Operation.DIVIDE:
            sure = (b_low == b_high) & (b_low != 0)
            quotients = [np.trunc(a / np.where(sure, b_low, 1)).astype(np.int64) for a in (a_low, a_high)]
            return np.where(sure, np.minimum(*quotients), value.low), np.where(sure, np.maximum(*quotients), value.high)
        case Operation.LESS:
            return a_high < b_low, a_low < b_high
        case Operation.EQUAL:
            return (a_low == b_high) & (a_high == b_low), (a_low <= b_high) & (b_low <= a_high)
        case Operation.BOTH:
            return a_low & b_low, a_high & b_high
        case Operation.EITHER:
            return a_low | b_low, a_high | b_high
        case Operation.CHOOSE:
            taken, skipped = _may_be_true(operands[0]), np.logical_and(a_low <= 0, a_high >= 0)
            low = np.minimum(np.where(taken, operands[1][0], INT32[1]), np.where(skipped, b_low, INT32[1]))
            return low, np.maximum(np.where(taken, operands[1][1], INT32[0]), np.where(skipped, b_high, INT32[0]))
    return value.low, value.high
