"""Deal several ranges at once, so that each way to do it has the product of its weights.

The seats draw freely, and all draw again on a clash. Where nearly all draws would clash, the ways to share out the
most wanted cards are counted first, so that only the other cards can.
"""

import array
import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.errors import NoDealError
from cardsim.games.poker.kernels.declarations import ALIAS, DrawCombos, DrawHands
from cardsim.games.poker.notation.cards import BINOMIAL_TABLE
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.sampling.clashes import Seat, chances, shortage
from cardsim.games.poker.sampling.counting import Choices, counted_choices, free_choices
from cardsim.query.compiling.graph import Graph, Value
from cardsim.text.located import Text

_FAIR_CHANCE = 0.03
"""If a smaller share of free draws is sound, counting is the quicker way."""
_GOOD_CHANCE = 0.3
"""Once so many are, counting more would only make the tables larger."""
_MOST_COUNTED = 1_000_000
"""A longer range is not counted."""
_MOST_SECONDS = 1e-3
"""Ranges that take longer than this for each deal are refused."""
_COMBO_SECONDS, _LISTED_SECONDS, _COUNTED_SECONDS, _WIDE_SECONDS = 1e-9, 15e-9, 60e-9, 50e-9
"""Roughly the time of one seat's draw, in each of the ways."""


class Drawn(NamedTuple):
    """Ranges, dealt."""

    places: Sequence[Value]
    """Of each range's cards, in the pack."""
    seconds: float
    sound_share: float
    """About how many of the ways to take a hand from each range have no clash."""


class _Way(NamedTuple):
    seconds: float
    seats: Sequence[Seat]
    choices: Choices


def deal_ranges(graph: Graph, ranges: Sequence[Range], gone: int, at: Text) -> Drawn:
    """A hand from each range, clear of the known cards and of one another."""
    seats = _seats(ranges, gone, 0)
    passing = chances(seats, gone)
    chance = math.prod(passing)
    share = chance * math.prod(seat.dilution for seat in seats)
    rows = [(0, 51 - gone.bit_count())] * sum(hands.cards for hands in ranges)
    if share >= _FAIR_CHANCE and all(hands.cards == 2 for hands in ranges):
        return Drawn(_draw_combos(graph, ranges, gone, rows), len(ranges) * _COMBO_SECONDS / share, share)
    costs = [_WIDE_SECONDS if seat.wide else _LISTED_SECONDS for seat in seats]
    seconds = (
        math.fsum(cost * math.prod(passing[:turn]) for turn, cost in enumerate(costs)) / chance if chance else math.inf
    )
    way = _Way(seconds, seats, free_choices([seat.hands for seat in seats if not seat.wide]))
    if chance < _FAIR_CHANCE:
        if lacking := shortage(ranges, gone):
            raise _impossible(at, lacking)
        counted = _counted_way(tuple(ranges), gone, share)
        if counted and not counted.choices.share:
            raise _impossible(at, "every choice of hands would use a card twice")
        if counted and counted.choices.complete and len(counted.choices.listings) == len(ranges):
            share = counted.choices.share
        way = counted if counted and counted.seconds < seconds else way
    if way.seconds > _MOST_SECONDS:
        rarity = f"about one draw in {1 / share:.0e} gives" if share else "no trial draw gave"
        raise at.error(f"these ranges clash too much to deal: {rarity} distinct cards. Widen them, or seat fewer")
    return Drawn(_draw_hands(graph, way, gone, rows), way.seconds, share)


def _impossible(at: Text, cause: str) -> NoDealError:
    return NoDealError(*at.error(f"these ranges cannot be dealt together: {cause}").args)


def _seats(ranges: Sequence[Range], gone: int, counted: int) -> list[Seat]:
    """The narrowest first. A range is wide if it is too long to count, and dealing it cards is the quicker way."""
    rows = itertools.accumulate((hands.cards for hands in ranges), initial=0)
    order = sorted(zip(ranges, rows, strict=False), key=lambda pair: sum(pair[0].sizes) / math.comb(52, pair[0].cards))
    seats, left = [], 52 - gone.bit_count()
    for hands, row in order:
        dilution = math.comb(left, hands.cards) * max(hands.whole_weights) / hands.total_weight
        quicker = sum(hands.sizes) > counted and dilution < _LISTED_SECONDS / _WIDE_SECONDS
        wide = bool(hands.table) and (quicker or not hands.listed)
        seats.append(Seat(hands, row, wide, dilution if wide else 1))
        left -= hands.cards
    return seats


@functools.lru_cache(maxsize=1)
def _counted_way(ranges: tuple[Range, ...], gone: int, share: float) -> _Way | None:
    """The way that counts the most that is worth counting, given the share of free draws that are sound."""
    seats, way = _seats(ranges, gone, _MOST_COUNTED), None
    narrow = [seat.hands for seat in seats if not seat.wide]
    if any(len(hands.hands) > _MOST_COUNTED for hands in narrow):
        return None
    for choices in counted_choices(narrow, gone):
        chance = share / (choices.share or 1) / math.prod(seat.dilution for seat in seats)
        chance = 1 if choices.complete and len(narrow) == len(seats) else min(chance, 1)
        # A draw that fails does so about half way round the table.
        seconds = len(seats) * _COUNTED_SECONDS * (1 + 1 / chance) / 2 if chance else math.inf
        way = _Way(seconds, seats, choices)
        if chance >= _GOOD_CHANCE or not choices.share:
            break
    return way


def _draw_hands(graph: Graph, way: _Way, gone: int, rows: list[tuple[int, int]]) -> Sequence[Value]:
    listings, seats = iter(way.choices.listings), way.seats
    places: Sequence[Value] = graph.call(
        DrawHands,
        known_cards=gone,
        first_places=[seat.row for seat in seats],
        hand_sizes=[seat.hands.cards for seat in seats],
        is_wide=[seat.wide for seat in seats],
        hand_lists=[b"" if seat.wide else next(listings) for seat in seats],
        level_tables=[seat.hands.table if seat.wide else b"" for seat in seats],
        level_chances=[_level_chances(seat.hands) if seat.wide else b"" for seat in seats],
        binomials=BINOMIAL_TABLE,
        choices=way.choices.table,
        first_seat_choices=way.choices.first_seat_choices,
        places=rows,
    ).places
    return places


def _level_chances(hands: Range) -> bytes:
    return array.array("q", (2**62 * weight // max(hands.whole_weights) for weight in hands.whole_weights)).tobytes()


def _draw_combos(graph: Graph, ranges: Sequence[Range], gone: int, rows: list[tuple[int, int]]) -> Sequence[Value]:
    seats = [(_as_places(hands.hands, gone), hands, max(hands.whole_weights) > 1) for hands in ranges]
    places: Sequence[Value] = graph.call(
        DrawCombos,
        combo_counts=[len(combos) for combos, _, _ in seats],
        is_weighted=[weighted for _, _, weighted in seats],
        combos=[b"" if weighted else combos.astype(np.uint16).tobytes() for combos, _, weighted in seats],
        alias_tables=[_alias_table(combos, hands.shares) if weighted else b"" for combos, hands, weighted in seats],
        places=rows,
        candidates=len(seats),
    ).places
    return places


def _alias_table(combos: Array, weights: Array) -> bytes:
    """Walker's method: each column has its own combo up to a threshold, and one other for the rest."""
    heights, others = (weights * len(weights) / weights.cumsum()[-1]).tolist(), combos.copy()
    short, tall = ([n for n, height in enumerate(heights) if (height < 1) == below] for below in (True, False))
    while short and tall:
        column, donor = short.pop(), tall[-1]
        others[column] = combos[donor]
        heights[donor] -= 1 - heights[column]
        if heights[donor] < 1:
            short.append(tall.pop())
    thresholds = np.minimum(np.round(np.multiply(heights, 2**32)), 2**32 - 1).astype(np.int64)
    return ALIAS.pack(
        combo=combos, other_combo=others, threshold_low=thresholds & 0xFFFF, threshold_high=thresholds >> 16
    )


def _as_places(combos: Array, gone: int) -> Array:
    """Combos with each card's place in the pack for the card."""
    high, low = (np.bitwise_count(gone & ((1 << cards) - 1)).astype(np.int64) for cards in (combos & 255, combos >> 8))
    places: Array = combos - high - (low << 8)
    return places
