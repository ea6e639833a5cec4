"""Enumerate deals by classes: those that give every feature in the questions the same value are gone through once.

The pack is cut in two. Each half is dealt a few cards at a time, and ways that agree on every feature and on each
seat's number of cards are merged. A class is then a way for one half with a way for the other that fills the seats.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.analysis.features import HOLDINGS, LENGTHS, Array, Feature, Reading, card_worths
from cardsim.games.bridge.notation import ALL_RANKS
from cardsim.games.bridge.predeal import Predeal
from cardsim.games.bridge.sources import Source
from cardsim.model.program import DIGIT_BITS
from cardsim.query.graph import Graph, Value, digit_ranges

CLASS_SECONDS, _MERGING_SECONDS = 8e-9, 1.5e-7
"""Roughly the time to go through a class, and to merge a way."""
_MOST_MERGED, _MOST_MERGED_FEATURES = 6_000_000, 100_000_000
"""The most ways to merge at once, and the most values of features in them all."""
_TOO_MANY = "the questions tell too many kinds of deal apart"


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
    """For each way to share out the first half by number: where its classes end, and its ways in either half."""
    seconds: float

    @property
    def size(self) -> int:
        """How many classes there are."""
        return int(self.runs[-1, 0])

    def source(self, graph: Graph, predeal: Predeal) -> Source:
        """The classes as weighted deals. A seat that is not asked about is left empty."""
        most = [int(half.weights.max()) for half in self.halves]
        digits, columns = [len(digit_ranges(weight)) for weight in most], []
        for half, count in zip(self.halves, digits, strict=True):
            rows = [*half.holdings.T, *(half.weights >> DIGIT_BITS * k & 2**DIGIT_BITS - 1 for k in range(count))]
            columns.append(np.append(np.array(rows, np.int16), np.zeros(32, np.int16)).tobytes())
        own, weights = (
            [holding for seat in self.seats for holding in predeal.holdings[4 * seat :][:4]],
            digit_ranges(math.prod(most)),
        )
        args = [len(own), len(weights), len(self.runs), *digits, *(len(half.weights) for half in self.halves), *own]
        kernel, results = "cardsim.games.bridge.kernels.listing:list_classes", [(0, ALL_RANKS)] * len(own) + weights
        listed = graph.call(kernel, (), args, results, data=(self.runs.tobytes(), *columns))
        hands = {seat: listed[4 * turn :][:4] for turn, seat in enumerate(self.seats)}
        holdings = [holding for seat in range(4) for holding in hands.get(seat, [graph.constant(0)] * 4)]
        return Source(holdings, size=self.size, weights=listed[len(own) :])


def find_classes(holdings: Sequence[Value], asked: Sequence[Value], predeal: Predeal, seconds: float) -> Classes | str:
    """The classes for some values, or why there are none. It gives up if merging alone would take so many seconds."""
    if any(value.step.slow for value in asked):
        return "the double-dummy solver looks at every card"
    features = list(Reading(holdings, asked).terminals.values())
    seats = sorted({feature.seat for feature in features}) or [0]
    rooms, worths = np.array([predeal.rooms[seat] for seat in seats]), [card_worths(one.tables) for one in features]
    if all(worth is not None for worth in worths):
        groups = _groups([worth for worth in worths if worth is not None], predeal)
        cut = len(groups) - 1 if len(groups[-1]) > 13 else sum(n <= 26 for n in itertools.accumulate(map(len, groups)))
        units = [functools.partial(_group_ways, cards, seats, features, worths) for cards in groups]
        sizes = list(map(len, groups))
    elif len(seats) == 1:
        units, cut = [functools.partial(_suit_ways, suit, seats[0], features, predeal) for suit in range(4)], 2
        sizes = [cards.bit_count() for cards in predeal.pack]
    else:
        return "on several seats, only lengths, named cards and counts of points can be enumerated"
    spare, budget, halves = sum(predeal.rooms) - int(rooms.sum()), seconds / _MERGING_SECONDS, []
    work = 0
    for part in (range(cut), range(cut, len(units))):
        kind = np.int64 if min(len(seats) + 1, 4) ** sum(sizes[unit] for unit in part) < 2**63 else object
        half = _Ways(
            np.zeros((1, len(seats) + len(features)), np.int32),
            np.zeros((1, 4 * len(seats)), np.int16),
            np.ones(1, kind),
        )
        dealt = 0
        for unit in sorted(part, key=lambda unit: -sizes[unit]):
            more, dealt = units[unit](), dealt + sizes[unit]
            pairs = len(half.weights) * len(more.weights)
            if (
                pairs > min(_MOST_MERGED, _MOST_MERGED_FEATURES // half.states.shape[1])
                or (work := work + pairs + 2000) > budget
            ):
                return _TOO_MANY
            half = _combined(half, more, rooms, dealt - spare)
        halves.append(half)
    return _paired(seats, sorted(halves, key=lambda half: len(half.weights)), rooms, work * _MERGING_SECONDS)


def _groups(worths: Sequence[Array], predeal: Predeal) -> list[list[tuple[int, int]]]:
    """The cards to deal, as suits and ranks, in groups that no feature tells apart. Any of over 13 comes last."""
    groups: dict[tuple[int, ...], list[tuple[int, int]]] = {}
    for suit, rank in itertools.product(range(4), range(13)):
        if predeal.pack[suit] >> rank & 1:
            groups.setdefault(tuple(int(worth[suit, rank]) for worth in worths), []).append((suit, rank))
    return sorted(groups.values(), key=lambda cards: len(cards) * (len(cards) > 13)) or [[]]


def _shares(cards: int, seats: int, *, all_cards: bool) -> Iterator[tuple[int, ...]]:
    for first in itertools.product(range(min(cards, 13) + 1), repeat=seats - 1):
        left = cards - sum(first)
        yield from ((*first, last) for last in range(max(left, 0) if all_cards else 0, min(left, 13) + 1))


def _group_ways(
    cards: Sequence[tuple[int, int]], seats: Sequence[int], features: Sequence[Feature], worths: Sequence[Array | None]
) -> _Ways:
    shares = np.array(list(_shares(len(cards), len(seats), all_cards=len(seats) == 4)))
    reached = np.zeros((len(cards) + 1, 4), np.int16)
    for count, (suit, rank) in enumerate(cards, 1):
        reached[count:, suit] |= 1 << rank
    ends, factorials = shares.cumsum(axis=1), np.array([math.factorial(n) for n in range(len(cards) + 1)], object)
    weights = factorials[-1] // factorials[shares].prod(axis=1) // factorials[len(cards) - ends[:, -1]]
    values = [
        shares[:, seats.index(feature.seat)] * (worth[cards[0]] if cards and worth is not None else 0)
        for feature, worth in zip(features, worths, strict=True)
    ]
    holdings = (reached[ends] ^ reached[ends - shares]).reshape(len(shares), -1)
    return _Ways(np.column_stack([shares, *values]).astype(np.int32), holdings, weights)


def _suit_ways(suit: int, seat: int, features: Sequence[Feature], predeal: Predeal) -> _Ways:
    dealt = HOLDINGS[HOLDINGS & ~predeal.pack[suit] == 0]
    values = [feature.tables[suit][dealt | predeal.holdings[4 * seat + suit]] for feature in features]
    holdings = np.outer(dealt, np.arange(4) == suit).astype(np.int16)
    states = np.column_stack([LENGTHS[dealt], *values]).astype(np.int32)
    examples, weights = _merged(states, np.ones(len(dealt), np.int64))
    return _Ways(states[examples], holdings[examples], weights)


def _combined(a: _Ways, b: _Ways, rooms: Array, least: int) -> _Ways:
    """Each of some ways with each of others, where the seats have room and take at least so many cards."""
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
