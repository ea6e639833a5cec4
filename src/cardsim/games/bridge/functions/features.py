"""Find in a graph the values that add up something over one seat's suits, such as lengths, points and losers."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.games.bridge.kernels.declarations import CountCards
from cardsim.query.compiling.graph import INT32, Value, is_copy, operation_of
from cardsim.query.kernels.declarations import LookUp, Operation

Array: TypeAlias = npt.NDArray[Any]

HOLDINGS = np.arange(2**13)
LENGTHS = np.bitwise_count(HOLDINGS).astype(np.int64)

_BY_LENGTH = np.argsort(LENGTHS, kind="stable")
_STARTS = np.searchsorted(LENGTHS[_BY_LENGTH], np.arange(14))
_MOST_POINTS = 24
"""In one suit. A sum with more steps than this would make too many classes."""
_MOST_FEATURES = 400
"""Each takes 128 kB. Past so many, a sum of features is taken as any other arithmetic, which only tells less."""


class Points(NamedTuple):
    """A feature in small steps."""

    tables: Array
    """For each suit, the points of each holding; from 0."""
    unit: int
    base: int
    """The feature's value with no points."""


@dataclass(eq=False)
class Feature:
    """A sum over one seat's suits."""

    seat: int
    tables: Array
    """For each suit, the term of each holding."""

    @functools.cached_property
    def by_length(self) -> tuple[Array, Array]:
        """For each suit and length, the least term and the greatest."""
        ordered = self.tables[:, _BY_LENGTH].astype(np.int64)
        return np.minimum.reduceat(ordered, _STARTS, axis=1), np.maximum.reduceat(ordered, _STARTS, axis=1)

    @functools.cached_property
    def suits(self) -> list[int]:
        """Those that it depends on."""
        least, greatest = self.by_length
        return [suit for suit in range(4) if least[suit].min() < greatest[suit].max()]

    @functools.cached_property
    def unsettled(self) -> Array:
        """For each suit, whether its length leaves the term open."""
        return np.asarray(np.not_equal(*self.by_length).any(axis=1))

    @functools.cached_property
    def points(self) -> Points | None:
        """The feature as points, if it has few enough steps."""
        least = self.tables.min(axis=1, keepdims=True).astype(np.int64)
        above = self.tables - least
        unit = int(np.gcd.reduce(np.flatnonzero(np.bincount(above.ravel())))) if above.max() < 10**5 else 1
        steps = above // max(unit, 1)
        return Points(steps, unit, int(least.sum())) if steps.max() <= _MOST_POINTS else None


class Reading:
    """The part of a graph that some values need."""

    def __init__(self, holdings: Sequence[Value], roots: Sequence[Value]) -> None:
        self.seats: dict[Value, frozenset[int]] = {}
        """Those that each value looks at."""
        self.depths: dict[Value, int] = {}
        """The longest way from each value down to one that needs no other."""
        self.features: dict[Value, Feature] = {}
        self.terminals: dict[Value, Feature] = {}
        """The features that are used as they are, and not only as terms of a larger one."""
        self._places = {holding: place for place, holding in enumerate(holdings)}
        waiting = list(roots)
        while waiting:
            value = waiting[-1]
            inputs = () if value in self._places else value.step.inputs
            if missing := [other for other in inputs if other not in self.seats]:
                waiting += missing
            elif waiting.pop() not in self.seats:
                own = [self._places[value] // 4] if value in self._places else []
                self.seats[value] = frozenset(own).union(*(self.seats[other] for other in inputs))
                self.depths[value] = max((self.depths[other] + 1 for other in inputs), default=0)
                if feature := self._feature(value, inputs):
                    self.features[value] = feature
                else:
                    self.terminals |= {other: self.features[other] for other in inputs if other in self.features}
        self.terminals |= {root: self.features[root] for root in roots if root in self.features}

    def _feature(self, value: Value, inputs: Sequence[Value]) -> Feature | None:
        if len(self.seats[value]) != 1 or not inputs or (value.low, value.high) == INT32:
            return None
        (seat,), step = self.seats[value], value.step
        if inputs[0] in self._places and step.kernel in (CountCards, LookUp):
            tables = np.zeros((4, len(HOLDINGS)), np.int32)
            counts = step.kernel is CountCards
            tables[[self._places[holding] % 4 for holding in inputs]] = (
                LENGTHS[HOLDINGS & step.fields.ranks] if counts else table_of(value)
            )
            return Feature(seat, tables)
        if len(self.features) >= _MOST_FEATURES or not all(other in self.features for other in inputs):
            return None
        first, last = self.features[inputs[0]].tables, self.features[inputs[-1]].tables
        match operation_of(value):
            case Operation.SCALE:
                tables = first * step.fields.x
                tables[0] += step.fields.y
                return Feature(seat, tables)
            case Operation.ADD:
                return Feature(seat, first + last)
            case Operation.SUBTRACT:
                return Feature(seat, first - last)
        return self.features[inputs[0]] if is_copy(value) else None


def table_of(value: Value) -> Array:
    """The table in which a value is looked up."""
    return np.frombuffer(value.step.fields.table, np.int16)


def card_worths(tables: Array) -> Array | None:
    """What each card adds, by suit and rank; None if the cards do not count each for itself."""
    worths = tables[:, 1 << np.arange(13)] - tables[:, :1]
    rebuilt = functools.reduce(
        lambda so_far, worth: np.hstack([so_far, so_far + worth[:, None]]), worths.T, tables[:, :1]
    )
    return worths if np.array_equal(rebuilt, tables) else None


def flattened(value: Value, operation: Operation) -> list[Value]:
    """The operands of a run of `and`, or of `or`."""
    parts, waiting = dict[Value, None](), [value]
    seen = set(waiting)
    while waiting:
        value = waiting.pop()
        if operation_of(value) == operation or is_copy(value):
            waiting += [other for other in reversed(value.step.inputs) if other not in seen]
            seen.update(value.step.inputs)
        else:
            parts[value] = None
    return list(parts)
