"""Deal several ranges at once, so that each way to do it has the product of its weights.

The seats draw freely, and all draw again on a clash. Where nearly all draws would clash, the ways to share out the
most wanted cards are counted first, so that only the other cards can.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.counting import Choices, counted_choices, free_choices
from cardsim.games.poker.notation import BINOMIAL_TABLE
from cardsim.games.poker.pilot import Seat, chances, shortage
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array
from cardsim.model.errors import NoDealError
from cardsim.model.text import Text
from cardsim.query.graph import Graph, Value

_KERNELS = "cardsim.games.poker.kernels.ranges"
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
    args, chances, listings = [len(way.seats), gone], list[int](), iter(way.choices.listings)
    data = [BINOMIAL_TABLE, way.choices.nodes]
    for hands, row, wide, _ in way.seats:
        args += [row, hands.cards, wide and 2 + 3 * len(way.seats) + len(chances)]
        chances += [2**62 * weight // max(hands.whole_weights) for weight in hands.whole_weights if wide]
        data.append(hands.table or b"" if wide else next(listings))
    return graph.call(f"{_KERNELS}:draw_hands", (), args + chances, rows, data=tuple(data))


def _draw_combos(graph: Graph, ranges: Sequence[Range], gone: int, rows: list[tuple[int, int]]) -> Sequence[Value]:
    args, tables = [len(ranges)], list[Array]()
    for hands in ranges:
        combos, weighted = _as_places(hands.hands, gone), max(hands.whole_weights) > 1
        args += [len(combos), sum(map(len, tables)), weighted]
        tables.append(_alias_table(combos, hands.shares) if weighted else combos)
    data, scratch = np.concatenate(tables).astype(np.uint16).tobytes(), [(0, 1)] * (len(ranges) + 3)
    return graph.call(f"{_KERNELS}:draw_combos", (), args, rows + scratch, data=data)[: len(rows)]


def _alias_table(combos: Array, weights: Array) -> Array:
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
    return np.column_stack([combos, others, thresholds & 0xFFFF, thresholds >> 16]).ravel()


def _as_places(combos: Array, gone: int) -> Array:
    """Combos with each card's place in the pack for the card."""
    high, low = (np.bitwise_count(gone & ((1 << cards) - 1)).astype(np.int64) for cards in (combos & 255, combos >> 8))
    places: Array = combos - high - (low << 8)
    return places
