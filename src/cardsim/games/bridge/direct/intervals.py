"""Evaluate a condition with interval arithmetic, for many classes of one seat's hands, or two seats', at once.

Each value gets a least and a greatest value in each class. Whatever the class does not decide, such as another seat's
points, `rnd` or an opaque value, may be anything in its range. So if the condition comes out as false for a class, no
matching deal has a hand of that class.
"""

import collections
import functools
from collections.abc import Callable, Sequence, Set
from typing import Any, TypeAlias

import numpy as np

from cardsim.games.bridge.features import Array, Feature, FeatureAnalysis, look_up_table
from cardsim.query.compiling.graph import INT32, Value, is_copy, operation_of
from cardsim.query.kernels.declarations import LookUp, Operation

Bounds: TypeAlias = tuple[Any, Any]
"""The least and the greatest value, as integers or as arrays of them."""
Clauses: TypeAlias = Sequence[Sequence[Value]]
"""A condition as an `and` of `or`s: it holds if each clause has a value that is not 0."""

_TESTS = (Operation.BETWEEN, Operation.LESS, Operation.EQUAL, Operation.BOTH, Operation.EITHER)
_MOST_HELD_BYTES = 200_000_000
"""The memory for bounds that wait to be used. Past it, a value counts as anything in its range, which is safe."""


def may_hold(
    analysis: FeatureAnalysis, clauses: Clauses, seats: Set[int], feature_bounds: Callable[[Feature], Bounds]
) -> Array:
    """For each class, whether the clauses may hold, given the bounds of each of the seats' features."""
    evaluator = _IntervalEvaluator(analysis, seats, feature_bounds, [one for clause in clauses for one in clause])
    chances = (
        functools.reduce(np.logical_or, (_may_be_true(evaluator.bounds_of(value)) for value in clause))
        for clause in clauses
    )
    return np.asarray(functools.reduce(np.logical_and, chances, True))


class _IntervalEvaluator:
    """Computes the bounds of some values, the roots. To save memory, it drops each result after its last use."""

    def __init__(
        self,
        analysis: FeatureAnalysis,
        seats: Set[int],
        feature_bounds: Callable[[Feature], Bounds],
        roots: list[Value],
    ) -> None:
        self._analysis, self._seats, self._feature_bounds = analysis, seats, feature_bounds
        self._held: dict[Value, Bounds] = {}
        self._held_bytes = 0
        self._uses_left = collections.Counter[Value]()
        waiting = list(roots)
        while waiting:
            self._uses_left[value := waiting.pop()] += 1
            if self._uses_left[value] == 1:
                waiting += self._operands(value)

    def bounds_of(self, root: Value) -> Bounds:
        """The bounds of one of the roots. The deepest operand is evaluated first, so that few results are held."""
        waiting = [root]
        while waiting:
            value = waiting[-1]
            if value in self._held:
                waiting.pop()
            elif missing := [other for other in self._operands(value) if other not in self._held]:
                waiting.append(max(missing, key=self._analysis.depths.__getitem__))
            else:
                bounds = self._evaluate(value)
                self._held[value] = bounds if self._held_bytes < _MOST_HELD_BYTES else (value.low, value.high)
                self._held_bytes += _bytes(self._held[value])
        return self._release(root)

    def _operands(self, value: Value) -> Sequence[Value]:
        """The values whose bounds are needed for this one's."""
        return value.step.inputs if self._depends(value) and value not in self._analysis.features else ()

    def _depends(self, value: Value) -> bool:
        """Whether the seats' hands can tell more about a value than its range does."""
        analysis = self._analysis
        if value in analysis.opaque or value.step.slow:
            return False
        return not analysis.seats[value].isdisjoint(self._seats) and bool(value.step.inputs)

    def _evaluate(self, value: Value) -> Bounds:
        if not self._depends(value):
            return value.low, value.high
        if value in self._analysis.features:
            return self._feature_bounds(self._analysis.features[value])
        operands = [self._release(other) for other in value.step.inputs]
        if operation_of(value) in _TESTS:  # their bounds stay booleans, on which NumPy is several times as fast
            return _step_bounds(value, operands)
        low, high = _step_bounds(
            value, [(np.asarray(low, np.int64), np.asarray(high, np.int64)) for low, high in operands]
        )
        return np.maximum(low, value.low, dtype=np.int64), np.minimum(high, value.high, dtype=np.int64)

    def _release(self, value: Value) -> Bounds:
        """A value's bounds, for one of its uses. After the last they are dropped."""
        self._uses_left[value] -= 1
        if self._uses_left[value]:
            return self._held[value]
        self._held_bytes -= _bytes(self._held[value])
        return self._held.pop(value)


def _bytes(bounds: Bounds) -> int:
    return 2 * int(getattr(bounds[1], "nbytes", 0))


def _may_be_true(bounds: Bounds) -> Any:
    """Whether the bounds allow a value other than 0."""
    return np.logical_or(*bounds)


def _step_bounds(value: Value, operands: Sequence[Bounds]) -> Bounds:
    """The bounds of a step's result, from those of its operands."""
    (a_low, a_high), (b_low, b_high), fields = operands[0], operands[-1], value.step.fields
    if is_copy(value):
        return a_low, a_high
    if value.step.kernel is LookUp:
        entry = look_up_table(value).take(a_low, mode="clip")
        return np.where(a_low == a_high, entry, value.low), np.where(a_low == a_high, entry, value.high)
    match None if (value.low, value.high) == INT32 else operation_of(value):  # an overflow can give any value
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
        case Operation.DIVIDE if value.bits < 64:  # floats would round larger dividends
            known_divisor = (b_low == b_high) & (b_low != 0)
            quotients = [np.trunc(a / np.where(known_divisor, b_low, 1)).astype(np.int64) for a in (a_low, a_high)]
            return np.where(known_divisor, np.minimum(*quotients), value.low), np.where(
                known_divisor, np.maximum(*quotients), value.high
            )
        case Operation.LESS:
            return a_high < b_low, a_low < b_high
        case Operation.EQUAL:
            return (a_low == b_high) & (a_high == b_low), (a_low <= b_high) & (b_low <= a_high)
        case Operation.BOTH:
            return np.logical_and(a_low, b_low), np.logical_and(a_high, b_high)
        case Operation.EITHER:
            return np.logical_or(a_low, b_low), np.logical_or(a_high, b_high)
        case Operation.MINIMUM:
            return np.minimum(a_low, b_low), np.minimum(a_high, b_high)
        case Operation.MAXIMUM:
            return np.maximum(a_low, b_low), np.maximum(a_high, b_high)
        case Operation.CHOOSE:
            taken, skipped = _may_be_true(operands[0]), np.logical_and(a_low <= 0, a_high >= 0)
            low = np.minimum(np.where(taken, operands[1][0], value.high), np.where(skipped, b_low, value.high))
            return low, np.maximum(np.where(taken, operands[1][1], value.low), np.where(skipped, b_high, value.low))
    return value.low, value.high
