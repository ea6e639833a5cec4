"""The tables for `DrawCombos`, which draws from ranges of two cards a block at a time.

Two seats are joined into one list of the pairs of their combos that do not clash, if that list is short enough to stay
in the processor's cache. One draw then serves both.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.kernels.ranges.declarations import DrawCombos
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.sampling.alias import alias_tables
from cardsim.query.compiling.graph import Graph, Value

_MOST_PAIRS, _MOST_WEIGHTED_PAIRS = 80_000, 10_000


class _ComboList(NamedTuple):
    """One of the kernel's lists."""

    size: int
    is_weighted: bool
    table: bytes
    """Its entries, or with weights their alias table."""


def join_seats(ranges: Sequence[Range]) -> list[tuple[int, ...]]:
    """The seats of each list. The narrowest range that is left is joined with the widest that it can be."""
    waiting, joined = sorted(range(len(ranges)), key=lambda seat: len(ranges[seat].hands)), list[tuple[int, ...]]()
    while waiting:
        seat = waiting.pop(0)
        partners = [other for other in waiting if _can_join(ranges[seat], ranges[other])][-1:]
        joined.append((seat, *partners))
        waiting = [other for other in waiting if other not in partners]
    return joined


def _can_join(first: Range, second: Range) -> bool:
    most = _MOST_WEIGHTED_PAIRS if _is_weighted((first, second)) else _MOST_PAIRS
    return len(first.hands) * len(second.hands) <= most


def _is_weighted(ranges: Sequence[Range]) -> bool:
    return any(max(hands.whole_weights) > 1 for hands in ranges)


def draw_combos(graph: Graph, ranges: Sequence[Range], removed: int) -> Sequence[Value]:
    """Two cards from each range, as their positions in the pack."""
    joined = join_seats(ranges)
    lists = [_combo_list(tuple(ranges[seat] for seat in seats), removed) for seats in joined]
    first_bytes = {
        seat: 4 * number + 2 * half for number, seats in enumerate(joined) for half, seat in enumerate(seats)
    }
    positions: Sequence[Value] = graph.call(
        DrawCombos,
        list_sizes=[one.size for one in lists],
        is_weighted=[one.is_weighted for one in lists],
        lists=[b"" if one.is_weighted else one.table for one in lists],
        alias_tables=[one.table if one.is_weighted else b"" for one in lists],
        card_bytes=[first_bytes[seat] + card for seat in range(len(ranges)) for card in range(2)],
        positions=[(0, 51 - removed.bit_count())] * 2 * len(ranges),
        candidates=len(lists),
        accepted=len(lists),
    ).positions
    return positions


@functools.lru_cache(maxsize=4)
def _combo_list(ranges: tuple[Range, ...], removed: int) -> _ComboList:
    first, second = ranges[0], ranges[-1]
    if len(ranges) == 1:
        own = other = np.arange(len(first.hands))
    else:
        own, other = np.nonzero(first.sets[:, None] & second.sets == 0)
    entries = _as_pack_positions(first.hands, removed)[own] | _as_pack_positions(second.hands, removed)[other] << 16
    if not _is_weighted(ranges):
        return _ComboList(len(entries), False, entries.astype(np.int32).tobytes())
    weights = first.shares[own] * (second.shares[other] if len(ranges) > 1 else 1)
    return _ComboList(len(entries), True, alias_tables(entries, weights, np.zeros_like(entries)))


def _as_pack_positions(combos: Array, removed: int) -> Array:
    """Replace both cards of each combo by their positions in the pack: a card's code, less the missing cards below."""
    high, low = (
        np.bitwise_count(removed & ((1 << cards) - 1)).astype(np.int64) for cards in (combos & 255, combos >> 8)
    )
    positions: Array = combos - high - (low << 8)
    return positions
