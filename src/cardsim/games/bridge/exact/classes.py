"""Find the classes of deals that some questions tell apart, and turn them into weighted deals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.dealing.sources import DEAL_SECONDS, BridgeSource
from cardsim.games.bridge.exact.pack_parts import PackPart, cut_pack
from cardsim.games.bridge.exact.ways import WayCombiner, Ways
from cardsim.games.bridge.features import Array, Feature, FeatureAnalysis
from cardsim.games.bridge.kernels.declarations import CLASS_RUN, ListClasses, SolveDeal
from cardsim.games.bridge.notation import ALL_RANKS, hand_of
from cardsim.model.program import DIGIT_BITS, LANES
from cardsim.query.compiling.graph import Graph, Value, digit_ranges
from cardsim.query.game import Needs, NotEnumerableError

_CLASS_SECONDS = 8e-9
"""Roughly the time that a program takes for each class."""


class DealClasses(NamedTuple):
    """The classes of an enumeration. Each is a way for one half of the pack, with a way for the other."""

    seats: Sequence[int]
    """The seats that are dealt."""
    halves: tuple[Ways, Ways]
    """The ways for each half, sorted by the seats' numbers of cards."""
    runs: Array
    """Which ways go together: a row for each `CLASS_RUN`, with a column for each of its parts."""
    seconds: float
    """About how long it takes to find the classes and go through them."""

    @property
    def size(self) -> int:
        """How many classes there are."""
        return int(self.runs[-1, 0])

    def source(self, graph: Graph, predeal: Predeal) -> BridgeSource:
        """An example of each class, with its weight. A seat that is not asked about gets no cards."""
        half, other = self.halves
        predealt = [holding for seat in self.seats for holding in hand_of(predeal.holdings, seat)]
        listed = graph.call(
            ListClasses,
            run_count=len(self.runs),
            runs=CLASS_RUN.pack(**dict(zip(CLASS_RUN.parts, self.runs.T, strict=True))),
            predealt=predealt,
            half_holdings=map(_padded_table, half.holdings.T),
            half_digits=map(_padded_table, _digits(half.weights)),
            other_holdings=map(_padded_table, other.holdings.T),
            other_digits=map(_padded_table, _digits(other.weights)),
            holdings=[(0, ALL_RANKS)] * len(predealt),
            weight_digits=digit_ranges(int(half.weights.max()) * int(other.weights.max())),
        )
        hands = {seat: hand_of(listed.holdings, k) for k, seat in enumerate(self.seats)}
        holdings = tuple(holding for seat in range(4) for holding in hands.get(seat, [graph.constant(0)] * 4))
        return BridgeSource(holdings, size=self.size, weights=listed.weight_digits, deal_seconds=DEAL_SECONDS)


def find_classes(holdings: Sequence[Value], needs: Needs, predeal: Predeal, most_seconds: float) -> DealClasses:
    """The classes for some questions. If there are none, or finding them takes too long, `NotEnumerableError`."""
    features = _features_used(holdings, needs)
    seats = sorted({one.seat for one in features} | {holding // 4 for holding in predeal.counted_holdings}) or [0]
    rooms = np.array([predeal.rooms[seat] for seat in seats])
    combiner = WayCombiner(rooms, most_seconds)
    other_seats_room = sum(predeal.rooms) - int(rooms.sum())

    def ways_of_half(parts: Sequence[PackPart]) -> Ways:
        # Each card goes to one of the seats or to the rest. If that may give over 63 bits of ways, use Python's ints.
        fits_64_bits = min(len(seats) + 1, 4) ** sum(part.size for part in parts) < 2**63
        ways, dealt = Ways.of_no_cards(len(seats), len(features), np.int64 if fits_64_bits else object), 0
        for part in sorted(parts, key=lambda part: -part.size):
            dealt += part.size
            ways = combiner.combine(ways, part.list_ways(), least_cards=dealt - other_seats_room)
        return ways

    halves = map(ways_of_half, cut_pack(seats, features, predeal, combiner))
    smaller, larger = sorted(halves, key=lambda half: len(half.weights))
    runs = _pair_halves(smaller, larger, rooms)
    return DealClasses(seats, (smaller, larger), runs, combiner.seconds + int(runs[-1, 0]) * _CLASS_SECONDS)


def _features_used(holdings: Sequence[Value], needs: Needs) -> list[Feature]:
    """The features from which all the needed values follow. If some value needs more, `NotEnumerableError`."""
    analysis = FeatureAnalysis(holdings, needs)
    if any(value.step.kernel is SolveDeal for value in analysis.opaque):
        raise NotEnumerableError("the double-dummy solver looks at every card")
    if analysis.opaque:
        raise NotEnumerableError(
            "one of the functions needs more than the seats' lengths, named cards and counts such as points or losers"
        )
    return list(analysis.used_features.values())


def _pair_halves(half: Ways, other: Ways, rooms: Array) -> Array:
    """The runs: for each choice of the seats' numbers of cards in one half, the other half's ways that fill them."""
    digits = 14 ** np.arange(len(rooms))[::-1]  # the seats' numbers of cards, as one number in base 14
    own_cards, other_cards = (ways.states[:, : len(rooms)] @ digits for ways in (half, other))
    cards, starts, counts = np.unique(own_cards, return_index=True, return_counts=True)
    first, stop = (np.searchsorted(other_cards, rooms @ digits - cards, side) for side in ("left", "right"))
    runs: Array = np.column_stack([(counts * (stop - first)).cumsum(), starts, first, stop - first])[stop > first]
    return runs


def _digits(weights: Array) -> list[Array]:
    """Weights as digits of `DIGIT_BITS` bits, from the lowest."""
    count = len(digit_ranges(int(weights.max())))
    return [(weights >> DIGIT_BITS * k) & (2**DIGIT_BITS - 1) for k in range(count)]


def _padded_table(column: Array) -> bytes:
    """A column as a table. The kernel loads whole vectors, so one vector of padding follows it."""
    return np.append(column.astype(np.int16), np.zeros(LANES, np.int16)).tobytes()
