"""Find out from a graph how some values depend on the cards. Enumeration and direct sampling both start here.

A *feature* is a sum over one seat's suits, such as a length, the points or the losers. It is known completely, as a
table with a term for each holding in each suit. The analysis puts each step of the graph into one of three kinds:

- A feature: a count of cards or a look-up on a holding, or a sum or multiple of one seat's features.
- Other arithmetic and look-ups, whose results follow from their inputs.
- An *opaque* value, of which nothing is known but its range. That is the result of a function that declares anything
  but `SUIT_SUMS`. Whatever was declared, it is also any other step that reads a holding, and any other kernel, since
  a kernel may draw random numbers or keep state.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.games.bridge.functions.hands import SUIT_SUMS
from cardsim.games.bridge.kernels.declarations import CountCards
from cardsim.query.compiling.graph import INT32, Value, is_copy, operation_of
from cardsim.query.game import Needs
from cardsim.query.kernels.declarations import LookUp, Operation

Array: TypeAlias = npt.NDArray[Any]

HOLDINGS = np.arange(2**13)
"""Every holding that a suit can have, with a bit for each rank."""
LENGTHS = np.bitwise_count(HOLDINGS).astype(np.int64)
"""The number of cards in each."""

_HOLDINGS_BY_LENGTH = np.argsort(LENGTHS, kind="stable")
_FIRST_OF_LENGTH = np.searchsorted(LENGTHS[_HOLDINGS_BY_LENGTH], np.arange(14))
_MOST_POINTS = 24
"""The most points in one suit. Finer steps would divide the hands into too many classes."""
_MOST_FEATURES = 400
"""Each feature takes 128 kB. Past this many, a sum of features counts as other arithmetic: less is known of it."""
_SHARED_FEATURES = 64
"""So many of each kind are kept for later scenarios, which mostly have the same few."""


class PointScale(NamedTuple):
    """A feature written as `base + unit * points + rest`, where the points are small whole numbers."""

    tables: Array
    """For each suit, the points of each holding. The least is 0."""
    unit: int
    base: int
    most_rest: int
    """The rest is from 0 to this. It is 0 unless the points have been rounded down."""


@dataclass(eq=False)
class Feature:
    """A sum over one seat's suits."""

    seat: int
    tables: Array
    """For each suit, the term that each holding adds."""
    may_round: bool
    """Whether its points may be rounded, if its steps are too fine.

    That is so only in a condition with fractions. Elsewhere it would change the deals that a seed has always given.
    """

    @functools.cached_property
    def by_length(self) -> tuple[Array, Array]:
        """For each suit and length, the least term and the greatest."""
        ordered = self.tables[:, _HOLDINGS_BY_LENGTH].astype(np.int64)
        least = np.minimum.reduceat(ordered, _FIRST_OF_LENGTH, axis=1)
        return least, np.maximum.reduceat(ordered, _FIRST_OF_LENGTH, axis=1)

    @functools.cached_property
    def suits(self) -> list[int]:
        """The suits that it depends on."""
        least, greatest = self.by_length
        return [suit for suit in range(4) if least[suit].min() < greatest[suit].max()]

    @functools.cached_property
    def depends_on_ranks(self) -> Array:
        """For each suit, whether two holdings of the same length can have different terms."""
        return np.asarray(np.not_equal(*self.by_length).any(axis=1))

    @functools.cached_property
    def points(self) -> PointScale | None:
        """The feature as points; None if a suit would have more than `_MOST_POINTS`, and they may not be rounded."""
        least = self.tables.min(axis=1, keepdims=True).astype(np.int64)
        above = self.tables - least
        unit = int(np.gcd.reduce(np.flatnonzero(np.bincount(above.ravel())))) if above.max() < 10**5 else 1
        unit = max(unit, 1)
        coarser = int(above.max()) // unit // (_MOST_POINTS + 1) + 1
        if coarser > 1 and not self.may_round:
            return None
        points, rest = np.divmod(above, unit * coarser)
        return PointScale(points, unit * coarser, int(least.sum()), int(rest.max(axis=1).sum()))


class FeatureAnalysis:
    """What is known of some values, and of all the values that they are computed from."""

    def __init__(self, holdings: Sequence[Value], needs: Needs) -> None:
        self.seats: dict[Value, frozenset[int]] = {}
        """For each value, the seats whose cards it is computed from."""
        self.depths: dict[Value, int] = {}
        """For each value, the length of the longest chain of inputs below it."""
        self.features: dict[Value, Feature] = {}
        self.used_features: dict[Value, Feature] = {}
        """The features that are used as they are, and not only as terms of a larger feature."""
        self.opaque: set[Value] = set()
        """The values of which only the range is known."""
        self._holding_numbers = {holding: number for number, holding in enumerate(holdings)}
        self._looks_at, self._may_round = needs.looks_at, needs.has_fractions

        waiting = list(needs.values)  # a stack of our own, since a graph can be deeper than Python's calls may nest
        while waiting:
            value = waiting[-1]
            inputs = () if value in self._holding_numbers else value.step.inputs
            if missing := [other for other in inputs if other not in self.seats]:
                waiting += missing
            elif waiting.pop() not in self.seats:
                self._classify(value, inputs)
        self._mark_used(needs.values)
        self.opaque.update(value for value in needs.values if value in self._holding_numbers)

    def operands_of_run(self, value: Value, operation: Operation) -> list[Value]:
        """The operands of a run of `and`, or of `or`: a, b and c for `a and (b and c)`. An opaque value stays whole."""
        operands, waiting = dict[Value, None](), [value]
        seen = set(waiting)
        while waiting:
            value = waiting.pop()
            if value not in self.opaque and (operation_of(value) == operation or is_copy(value)):
                waiting += [other for other in reversed(value.step.inputs) if other not in seen]
                seen.update(value.step.inputs)
            else:
                operands[value] = None
        return list(operands)

    def _classify(self, value: Value, inputs: Sequence[Value]) -> None:
        """Record what is known of a value, once its inputs have been classified."""
        self.depths[value] = max((self.depths[other] + 1 for other in inputs), default=0)
        if value in self._holding_numbers:
            self.seats[value] = frozenset([self._holding_numbers[value] // 4])
            return
        self.seats[value] = frozenset[int]().union(*(self.seats[other] for other in inputs))
        if self._is_declared_opaque(value) or not self._is_understood(value):
            self.opaque.add(value)
        elif feature := self._feature(value):
            self.features[value] = feature
            return
        self._mark_used(inputs)

    def _mark_used(self, values: Sequence[Value]) -> None:
        self.used_features |= {value: self.features[value] for value in values if value in self.features}

    def _is_declared_opaque(self, value: Value) -> bool:
        """A constant never is: it has one node in the graph, which all the expressions that use it share."""
        return value.constant is None and any(aspect != SUIT_SUMS for aspect in self._looks_at.get(value, ()))

    def _is_understood(self, value: Value) -> bool:
        """Whether a step reads holdings as a feature does, or else is plain arithmetic that reads none."""
        kernel, inputs = value.step.kernel, value.step.inputs
        holdings = {other for other in inputs if other in self._holding_numbers}
        if kernel is CountCards:  # it takes one holding, or the four of one hand
            return len(holdings) == len(inputs) and len(inputs) in (1, 4) and len(self.seats[value]) == 1
        return kernel is LookUp or (not holdings and (is_copy(value) or operation_of(value) is not None))

    def _feature(self, value: Value) -> Feature | None:
        """The feature that an understood step computes, if it computes one."""
        step, inputs = value.step, value.step.inputs
        if len(self.seats[value]) != 1 or (value.low, value.high) == INT32:  # that range means that it may overflow
            return None
        if value.bits == 64:  # the tables have 32 bits
            return None
        (seat,) = self.seats[value]
        if inputs[0] in self._holding_numbers:
            suits = tuple(self._holding_numbers[holding] % 4 for holding in inputs)
            terms = step.fields.ranks if step.kernel is CountCards else step.fields.table
            return _read_from_holdings(seat, suits, terms, self._may_round)
        if len(self.features) >= _MOST_FEATURES or not all(other in self.features for other in inputs):
            return None
        first, last = self.features[inputs[0]], self.features[inputs[-1]]
        match operation_of(value):
            case Operation.SCALE if max(abs(step.fields.x), abs(step.fields.y)) <= INT32[1]:
                return _linear_combination(((step.fields.x, first),), step.fields.y)
            case Operation.ADD:
                return _linear_combination(((1, first), (1, last)), 0)
            case Operation.SUBTRACT:
                return _linear_combination(((1, first), (-1, last)), 0)
        return first if is_copy(value) else None


@functools.lru_cache(maxsize=_SHARED_FEATURES)
def _read_from_holdings(seat: int, suits: tuple[int, ...], terms: int | bytes, may_round: bool) -> Feature:
    """A feature of some suits. `terms` is either the ranks whose cards are counted, or a table of the holdings."""
    tables = np.zeros((4, len(HOLDINGS)), np.int32)
    tables[list(suits)] = LENGTHS[HOLDINGS & terms] if isinstance(terms, int) else np.frombuffer(terms, np.int16)
    return Feature(seat, tables, may_round)


@functools.lru_cache(maxsize=_SHARED_FEATURES)
def _linear_combination(terms: tuple[tuple[int, Feature], ...], constant: int) -> Feature:
    """A constant, plus some of one seat's features, each times a factor."""
    tables = functools.reduce(np.add, (feature.tables * factor for factor, feature in terms))
    tables[0] += constant
    return Feature(terms[0][1].seat, tables, terms[0][1].may_round)


def look_up_table(value: Value) -> Array:
    """The table of the `LookUp` step that gives a value."""
    return np.frombuffer(value.step.fields.table, np.int16)


def card_worths(tables: Array) -> Array | None:
    """What each card adds to a feature, by suit and rank.

    That exists for `hcp`. For `losers` the result is None, because a card's effect depends on the others in its suit.
    """
    void = tables[:, :1]
    worths = tables[:, 1 << np.arange(13)] - void
    rebuilt = void
    for worth in worths.T:  # the holdings with the next rank are those so far, plus its worth
        rebuilt = np.hstack([rebuilt, rebuilt + worth[:, None]])
    return worths if np.array_equal(rebuilt, tables) else None
