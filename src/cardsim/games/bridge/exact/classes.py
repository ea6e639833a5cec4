"""Enumerate deals by classes: those that give every feature in the questions the same value are gone through once.

The pack is cut in two. Each half is dealt a few cards at a time, and ways that agree on every feature and on each
seat's number of cards are merged. A class is then a way for one half with a way for the other that fills the seats.
Ways that break a predealt length, or give a seat too few small cards, are left out.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.dealing.predealt_lengths import fixed_suits, small_pack
from cardsim.games.bridge.dealing.sources import Source
from cardsim.games.bridge.functions.features import HOLDINGS, LENGTHS, Array, Feature, Reading, card_worths
from cardsim.games.bridge.kernels.declarations import CLASS_RUN, ListClasses
from cardsim.games.bridge.notation import ALL_RANKS, SMALL_RANKS
from cardsim.model.program import DIGIT_BITS, LANES
from cardsim.query.compiling.graph import Graph, Value, digit_ranges

CLASS_SECONDS, _MERGING_SECONDS = 8e-9, 1.5e-7
"""Roughly the time to go through a class, and to merge a way."""
_MOST_MERGED, _MOST_MERGED_FEATURES = 6_000_000, 100_000_000
"""The most ways to merge at once, and the most values of features in them all."""


class _Ways(NamedTuple):
    """Ways to deal some cards to the seats that are asked about."""

    states: Array
    """For each, the seats' numbers of cards, and then the features."""
    holdings: Array
    """An example of each."""
    weights: Array


class Classes(NamedTuple):
    """Both halves, each in the order of its seats' numbers of cards."""

    seats: Sequence[int]
    halves: tuple[_Ways, _Ways]
    runs: Array
    """For each way to share out the first half by number, the parts of a `CLASS_RUN`."""
    seconds: float

    @property
    def size(self) -> int:
        """How many classes there are."""
        return int(self.runs[-1, 0])

    def source(self, graph: Graph, predeal: Predeal) -> Source:
        """The classes as weighted deals. A seat that is not asked about is left empty."""
        half, other = self.halves
        predealt = [holding for seat in self.seats for holding in predeal.holdings[4 * seat :][:4]]
        listed = graph.call(
            ListClasses,
            run_count=len(self.runs),
            runs=CLASS_RUN.pack(**dict(zip(CLASS_RUN.parts, self.runs.T, strict=True))),
            predealt=predealt,
            half_holdings=map(_as_table, half.holdings.T),
            half_digits=map(_as_table, _digits(half.weights)),
            other_holdings=map(_as_table, other.holdings.T),
            other_digits=map(_as_table, _digits(other.weights)),
            holdings=[(0, ALL_RANKS)] * len(predealt),
            weight_digits=digit_ranges(int(half.weights.max()) * int(other.weights.max())),
        )
        hands = {seat: listed.holdings[4 * turn :][:4] for turn, seat in enumerate(self.seats)}
        holdings = [holding for seat in range(4) for holding in hands.get(seat, [graph.constant(0)] * 4)]
        return Source(holdings, size=self.size, weights=listed.weight_digits)


def _digits(weights: Array) -> list[Array]:
    return [weights >> DIGIT_BITS * k & 2**DIGIT_BITS - 1 for k in range(len(digit_ranges(int(weights.max()))))]


def _as_table(column: Array) -> bytes:
    """With a vector to spare, since the kernel loads whole ones."""
    return np.append(column.astype(np.int16), np.zeros(LANES, np.int16)).tobytes()


class _Unit(NamedTuple):
    """Some cards that stay together in one half of the pack."""

    size: int
    ways: Callable[[], _Ways]


class _TooManyError(Exception):
    """Merging would take too much time or memory."""


class _Merger:
    """Puts the ways for some cards together with those for others, within a budget."""

    def __init__(self, rooms: Array, seconds: float) -> None:
        self.work = 0
        self._rooms, self._budget = rooms, seconds / _MERGING_SECONDS

    def combined(self, a: _Ways, b: _Ways, least: int) -> _Ways:
        """Each of some ways with each of others, where the seats have room and take at least so many cards."""
        pairs = len(a.weights) * len(b.weights)
        self.work += pairs + 2000
        if pairs > min(_MOST_MERGED, _MOST_MERGED_FEATURES // a.states.shape[1]) or self.work > self._budget:
            raise _TooManyError
        return _combined(a, b, self._rooms, least)


def find_classes(holdings: Sequence[Value], asked: Sequence[Value], predeal: Predeal, seconds: float) -> Classes | str:
    """The classes for some values, or why there are none. It gives up if merging alone would take so many seconds."""
    if any(value.step.slow for value in asked):
        return "the double-dummy solver looks at every card"
    features = list(Reading(holdings, asked).terminals.values())
    asked_seats = {feature.seat for feature in features}
    seats = sorted(asked_seats | {holding // 4 for holding in predeal.counted_holdings}) or [0]
    rooms, worths = np.array([predeal.rooms[seat] for seat in seats]), [card_worths(one.tables) for one in features]
    merger = _Merger(rooms, seconds)
    if all(worth is not None for worth in worths):
        units = list(_card_units(seats, features, [worth for worth in worths if worth is not None], predeal, merger))
        ends = itertools.accumulate(unit.size for unit in units)
        cut = len(units) - 1 if units[-1].size > 13 else sum(end <= 26 for end in ends)
    elif len(seats) == 1:
        ways = functools.partial(_suit_ways, seats[0], features, predeal)
        units = [_Unit(cards.bit_count(), functools.partial(ways, suit)) for suit, cards in enumerate(predeal.pack)]
        cut = 2
    else:
        reason = "on several seats, only lengths, named cards and counts of points can be enumerated"
        return reason + ", and a seat with a predealt length or x is one of them" * (len(seats) > len(asked_seats))
    spare, halves = sum(predeal.rooms) - int(rooms.sum()), []
    try:
        for part in (units[:cut], units[cut:]):
            fits = min(len(seats) + 1, 4) ** sum(unit.size for unit in part) < 2**63
            half, dealt = _no_cards(seats, features, np.int64 if fits else object), 0
            for unit in sorted(part, key=lambda unit: -unit.size):
                dealt += unit.size
                half = merger.combined(half, unit.ways(), dealt - spare)
            halves.append(half)
    except _TooManyError:
        return "the questions tell too many kinds of deal apart"
    return _paired(seats, sorted(halves, key=lambda half: len(half.weights)), rooms, merger.work * _MERGING_SECONDS)


def _no_cards(seats: Sequence[int], features: Sequence[Feature], kind: type) -> _Ways:
    states, holdings = np.zeros((1, len(seats) + len(features)), np.int32), np.zeros((1, 4 * len(seats)), np.int16)
    return _Ways(states, holdings, np.ones(1, kind))


def _card_units(
    seats: Sequence[int], features: Sequence[Feature], worths: Sequence[Array], predeal: Predeal, merger: _Merger
) -> Iterator[_Unit]:
    """The cards of each suit whose numbers the predeal fixes; then the other cards, in groups."""
    small = small_pack(predeal)
    counted = [predeal.pack[suit] if fixed else small[suit] for suit, fixed in enumerate(fixed_suits(predeal))]

    def counted_ways(suit: int) -> _Ways:
        """The small cards come first, so that the seats' numbers of cards can be checked against the x's."""
        ways = _no_cards(seats, features, np.int64)
        for cards, fits in ((small[suit], _has_small_cards), (counted[suit] - small[suit], _has_length)):
            for group in _groups(worths, [cards * (other == suit) for other in range(4)]):
                ways = merger.combined(ways, _group_ways(group, seats, features, worths), 0)
            fitting = [fits(predeal, 4 * seat + suit, ways.states[:, turn]) for turn, seat in enumerate(seats)]
            ways = _Ways(*(column[np.all(fitting, axis=0)] for column in ways))
        return ways

    for suit, cards in enumerate(counted):
        if cards:
            yield _Unit(cards.bit_count(), functools.partial(counted_ways, suit))
    for group in _groups(worths, [cards - own for cards, own in zip(predeal.pack, counted, strict=True)]):
        yield _Unit(len(group), functools.partial(_group_ways, group, seats, features, worths))


def _has_small_cards(predeal: Predeal, holding: int, small_cards: Array) -> Array:
    """For each number of small cards that a holding is dealt, whether that is enough for its x's."""
    return small_cards >= predeal.small_cards.get(holding, 0)


def _has_length(predeal: Predeal, holding: int, cards: Array) -> Array:
    """For each number of cards that a holding is dealt, whether that gives its predealt length, if it has one."""
    lengths = cards + predeal.holdings[holding].bit_count()
    return np.asarray(lengths == predeal.lengths.get(holding, lengths))


def _groups(worths: Sequence[Array], pack: Sequence[int]) -> list[list[tuple[int, int]]]:
    """Some cards, as suits and ranks, in groups that no feature tells apart. Any of over 13 comes last."""
    groups: dict[tuple[int, ...], list[tuple[int, int]]] = {}
    for suit, rank in itertools.product(range(4), range(13)):
        if pack[suit] >> rank & 1:
            groups.setdefault(tuple(int(worth[suit, rank]) for worth in worths), []).append((suit, rank))
    return sorted(groups.values(), key=lambda cards: len(cards) * (len(cards) > 13)) or [[]]


def _shares(cards: int, seats: int, *, all_cards: bool) -> Iterator[tuple[int, ...]]:
    for first in itertools.product(range(min(cards, 13) + 1), repeat=seats - 1):
        left = cards - sum(first)
        yield from ((*first, last) for last in range(max(left, 0) if all_cards else 0, min(left, 13) + 1))


def _group_ways(
    cards: Sequence[tuple[int, int]], seats: Sequence[int], features: Sequence[Feature], worths: Sequence[Array]
) -> _Ways:
    shares = np.array(list(_shares(len(cards), len(seats), all_cards=len(seats) == 4)))
    reached = np.zeros((len(cards) + 1, 4), np.int16)
    for count, (suit, rank) in enumerate(cards, 1):
        reached[count:, suit] |= 1 << rank
    ends, factorials = shares.cumsum(axis=1), np.array([math.factorial(n) for n in range(len(cards) + 1)], object)
    weights = factorials[-1] // factorials[shares].prod(axis=1) // factorials[len(cards) - ends[:, -1]]
    values = [
        shares[:, seats.index(feature.seat)] * (worth[cards[0]] if cards else 0)
        for feature, worth in zip(features, worths, strict=True)
    ]
    holdings = (reached[ends] ^ reached[ends - shares]).reshape(len(shares), -1)
    return _Ways(np.column_stack([shares, *values]).astype(np.int32), holdings, weights)


def _suit_ways(seat: int, features: Sequence[Feature], predeal: Predeal, suit: int) -> _Ways:
    holding = 4 * seat + suit
    fits = _has_length(predeal, holding, LENGTHS) & _has_small_cards(predeal, holding, LENGTHS[HOLDINGS & SMALL_RANKS])
    dealt = HOLDINGS[fits & (HOLDINGS & ~predeal.pack[suit] == 0)]
    values = [feature.tables[suit][dealt | predeal.holdings[holding]] for feature in features]
    holdings = np.outer(dealt, np.arange(4) == suit).astype(np.int16)
    states = np.column_stack([LENGTHS[dealt], *values]).astype(np.int32)
    examples, weights = _merged(states, np.ones(len(dealt), np.int64))
    return _Ways(states[examples], holdings[examples], weights)


def _combined(a: _Ways, b: _Ways, rooms: Array, least: int) -> _Ways:
    cards = a.states[:, None, : len(rooms)] + b.states[None, :, : len(rooms)]
    i, j = np.nonzero((cards <= rooms).all(axis=2) & (cards.sum(axis=2) >= least))
    states = a.states[i] + b.states[j]
    # A way that the seats have no room for may have a weight too large for the half.
    theirs = b.weights[j] if a.weights.dtype == object else np.minimum(b.weights, 2**63 - 1).astype(np.int64)[j]
    examples, weights = _merged(states, a.weights[i] * theirs)
    return _Ways(states[examples], a.holdings[i[examples]] | b.holdings[j[examples]], weights)


def _merged(states: Array, weights: Array) -> tuple[Array, Array]:
    """An example of each distinct state, in their order, and its total weight."""
    keys, span = np.zeros(len(states), np.int64), 1
    for column in states.T:
        width = int(column.max()) - int(column.min()) + 1
        if span * width >= 2**62:
            keys, span = np.unique(keys, return_inverse=True)[1], len(states)
        keys, span = keys * width + (column.astype(np.int64) - column.min()), span * width
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return order[starts], np.add.reduceat(weights[order], starts)


def _paired(seats: Sequence[int], halves: Sequence[_Ways], rooms: Array, seconds: float) -> Classes:
    digits = 14 ** np.arange(len(seats))[::-1]
    own, other = (half.states[:, : len(seats)] @ digits for half in halves)
    keys, starts, counts = np.unique(own, return_index=True, return_counts=True)
    first, last = (np.searchsorted(other, rooms @ digits - keys, side) for side in ("left", "right"))
    runs = np.column_stack([(counts * (last - first)).cumsum(), starts, first, last - first])[last > first]
    return Classes(seats, (halves[0], halves[1]), runs, seconds + int(runs[-1, 0]) * CLASS_SECONDS)
