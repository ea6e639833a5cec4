"""The tables for `DrawCombos`, which draws from ranges of two cards a vector at a time."""

from collections.abc import Sequence

import numpy as np

from cardsim.games.poker.kernels.declarations import ALIAS, DrawCombos
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array
from cardsim.query.compiling.graph import Graph, Value


def draw_combos(graph: Graph, ranges: Sequence[Range], removed: int) -> Sequence[Value]:
    """Two cards from each range, as their positions in the pack."""
    seats = [(_as_pack_positions(hands.hands, removed), hands, max(hands.whole_weights) > 1) for hands in ranges]
    positions: Sequence[Value] = graph.call(
        DrawCombos,
        combo_counts=[len(combos) for combos, _, _ in seats],
        is_weighted=[weighted for _, _, weighted in seats],
        combos=[b"" if weighted else combos.astype(np.uint16).tobytes() for combos, _, weighted in seats],
        alias_tables=[_alias_table(combos, hands.shares) if weighted else b"" for combos, hands, weighted in seats],
        positions=[(0, 51 - removed.bit_count())] * 2 * len(ranges),
        candidates=len(seats),
    ).positions
    return positions


def _alias_table(combos: Array, weights: Array) -> bytes:
    """The table for Walker's alias method, by which a weighted draw takes constant time.

    Each combo has a column whose height is its weight, scaled so that the mean is 1. Each short column is then filled
    up to 1 from a tall one. To draw, choose a column evenly, and then one of its two combos by its threshold.
    """
    heights, others = (weights * len(weights) / weights.cumsum()[-1]).tolist(), combos.copy()
    short = [column for column, height in enumerate(heights) if height < 1]
    tall = [column for column, height in enumerate(heights) if height >= 1]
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


def _as_pack_positions(combos: Array, removed: int) -> Array:
    """Replace both cards of each combo by their positions in the pack: a card's code, less the missing cards below."""
    high, low = (
        np.bitwise_count(removed & ((1 << cards) - 1)).astype(np.int64) for cards in (combos & 255, combos >> 8)
    )
    positions: Array = combos - high - (low << 8)
    return positions
