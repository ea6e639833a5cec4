"""Work a condition out on bounds, for many classes of one seat's hands at once.

Whatever is not known, such as another seat or `rnd`, is taken to be anything in its range. So a class that comes out
as false has no hand in any matching deal.
"""

import collections
import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from cardsim.games.bridge.features import Array, Feature, FeatureAnalysis, look_up_table
from cardsim.query.compiling.graph import INT32, Value, is_copy, operation_of
from cardsim.query.kernels.declarations import LookUp, Operation

Bounds: TypeAlias = tuple[Any, Any]
"""The least and the greatest value, as integers or as arrays of them."""
Clauses: TypeAlias = Sequence[Sequence[Value]]
"""A condition that holds if each clause has a value that is not 0."""

_TESTS = (Operation.BETWEEN, Operation.LESS, Operation.EQUAL, Operation.BOTH, Operation.EITHER)
_MOST_HELD_BYTES = 200_000_000
"""Of bounds that wait to be used. Past this a value is taken to be anything in its range, which only tells less."""


def may_hold(analysis: FeatureAnalysis, clauses: Clauses, seat: int, known: Callable[[Feature], Bounds]) -> Array:
    """For each class, whether the clauses may hold, given the bounds of each of the seat's features."""
    working = _Working(analysis, seat, known, [value for clause in clauses for value in clause])
    chances = (
        functools.reduce(np.logical_or, (_may_be_true(working.use(value)) for value in clause)) for clause in clauses
    )
    return np.asarray(functools.reduce(np.logical_and, chances, True))


class _Working:
    """The bounds of some values, and of those behind them. Each is held only until its last use."""

    def __init__(
        self, analysis: FeatureAnalysis, seat: int, known: Callable[[Feature], Bounds], roots: list[Value]
    ) -> None:
        self._analysis, self._seat, self._known = analysis, seat, known
        self._held: dict[Value, Bounds] = {}
        self._held_bytes = 0
        self._uses = collections.Counter[Value]()
        waiting = list(roots)
        while waiting:
            self._uses[value := waiting.pop()] += 1
            if self._uses[value] == 1:
                waiting += self._operands(value)

    def use(self, root: Value) -> Bounds:
        """The bounds of one of the roots. The deepest operand is worked out first, so that few wait."""
        waiting = [root]
        while waiting:
            value = waiting[-1]
            if value in self._held:
                waiting.pop()
            elif missing := [other for other in self._operands(value) if other not in self._held]:
                waiting.append(max(missing, key=self._analysis.depths.__getitem__))
            else:
                bounds = self._work_out(value)
                self._held[value] = bounds if self._held_bytes < _MOST_HELD_BYTES else (value.low, value.high)
                self._held_bytes += _bytes(self._held[value])
        return self._take(root)

    def _operands(self, value: Value) -> Sequence[Value]:
        return value.step.inputs if self._depends(value) and value not in self._analysis.features else ()

    def _depends(self, value: Value) -> bool:
        """Whether the seat's hand can tell more about a value than its range does."""
        analysis = self._analysis
        if value in analysis.opaque or value.step.slow:
            return False
        return self._seat in analysis.seats[value] and bool(value.step.inputs)

    def _work_out(self, value: Value) -> Bounds:
        if not self._depends(value):
            return value.low, value.high
        if value in self._analysis.features:
            return self._known(self._analysis.features[value])
        operands = [self._take(other) for other in value.step.inputs]
        if operation_of(value) in _TESTS:  # their bounds stay booleans, which are several times quicker
            return _bounds(value, operands)
        low, high = _bounds(value, [(np.asarray(low, np.int64), np.asarray(high, np.int64)) for low, high in operands])
        return np.maximum(low, value.low, dtype=np.int64), np.minimum(high, value.high, dtype=np.int64)

    def _take(self, value: Value) -> Bounds:
        self._uses[value] -= 1
        if self._uses[value]:
            return self._held[value]
        self._held_bytes -= _bytes(self._held[value])
        return self._held.pop(value)


def _bytes(bounds: Bounds) -> int:
    return 2 * int(getattr(bounds[1], "nbytes", 0))


def _may_be_true(bounds: Bounds) -> Any:
    return np.logical_or(*bounds)


def _bounds(value: Value, operands: Sequence[Bounds]) -> Bounds:
    (a_low, a_high), (b_low, b_high), fields = operands[0], operands[-1], value.step.fields
    if is_copy(value):
        return a_low, a_high
    if value.step.kernel is LookUp:
        entry = look_up_table(value).take(a_low, mode="clip")
        return np.where(a_low == a_high, entry, value.low), np.where(a_low == a_high, entry, value.high)
    match None if (value.low, value.high) == INT32 else operation_of(value):  # what may wrap has no order
        case Operation.BETWEEN:
            return (a_low >= fields.x) & (a_high <= fields.y), (a_high >= fields.x) & (a_low <= fields.y)
        case Operation.SCALE:
            ends = a_low * fields.x + fields.y, a_high * fields.x + fields.y
            return ends if fields.x >= 0 else ends[::-1]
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
            return np.logical_and(a_low, b_low), np.logical_and(a_high, b_high)
        case Operation.EITHER:
            return np.logical_or(a_low, b_low), np.logical_or(a_high, b_high)
        case Operation.CHOOSE:
            taken, skipped = _may_be_true(operands[0]), np.logical_and(a_low <= 0, a_high >= 0)
            low = np.minimum(np.where(taken, operands[1][0], INT32[1]), np.where(skipped, b_low, INT32[1]))
            return low, np.maximum(np.where(taken, operands[1][1], INT32[0]), np.where(skipped, b_high, INT32[0]))
    return value.low, value.high
