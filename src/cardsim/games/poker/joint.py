"""Deal several ranges at once, so that each way to do it has the product of its weights.

Mostly every seat draws freely, and all draw again on a clash. Where nearly all draws would clash, the ranges are
narrow, so the ways to complete each partial deal can be counted, and the seats drawn in turn by those counts.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from cardsim.games.poker.ranges import Combo
from cardsim.model.text import Text
from cardsim.query.graph import Graph, Value

_FAIR_CHANCE = 0.03
"""If a smaller share of free draws is sound, counting is the quicker way."""
_MOST_PAIRINGS = 20_000_000
_MOST_CHOICES = 3_000_000
"""Counting gives up past so many partial deals times combos for one seat, or so many choices in all."""
_TRIAL_DRAWS = (2_000, 2_000_000)


def deal_ranges(
    graph: Graph, ranges: Sequence[Mapping[Combo, Fraction]], pack: Sequence[int], at: Text
) -> Sequence[Value]:
    """Two places in the pack for each range."""
    places = {card: place for place, card in enumerate(pack)}
    combos = [np.array([(places[a], places[b]) for a, b in one], np.int64) for one in ranges]
    weights = [np.array(list(map(float, one.values()))) for one in ranges]
    masks = [1 << cards[:, 0] | 1 << cards[:, 1] for cards in combos]
    packed = [cards[:, 0] | cards[:, 1] << 8 for cards in combos]
    rows = [(0, len(pack) - 1)] * 2 * len(ranges)
    if _sound_share(masks, weights, _TRIAL_DRAWS[0]) < _FAIR_CHANCE:
        enough = int(np.bitwise_or.reduce(np.concatenate(masks))).bit_count() >= 2 * len(ranges)
        walk = _count_ways(masks, weights, packed) if enough else b""
        if walk:
            return graph.call("cardsim.query.kernels.walking:walk", (), [2], rows, data=walk)
        if walk is not None:
            raise at.error("these ranges cannot be dealt together: every choice of hands would use a card twice")
        if not _sound_share(masks, weights, _TRIAL_DRAWS[1]):
            raise at.error(
                f"these ranges clash too much to deal: none of {_TRIAL_DRAWS[1]:,} draws gave distinct cards"
            )
    tables = [_alias_table(*seat) if np.ptp(seat[1]) else seat[0] for seat in zip(packed, weights, strict=True)]
    args = [len(ranges)]
    for seat, table in enumerate(tables):
        args += [len(packed[seat]), sum(map(len, tables[:seat])), len(table) > len(packed[seat])]
    data = np.concatenate(tables).astype(np.uint16).tobytes()
    scratch = [(0, 1)] * (len(ranges) + 3)
    return graph.call("cardsim.games.poker.kernels.dealing:draw_combos", (), args, rows + scratch, data=data)[
        : len(rows)
    ]


def _sound_share(masks: Sequence[Any], weights: Sequence[Any], draws: int) -> float:
    """The share of free draws with no clash. The seed is fixed, so the choice of method never varies."""
    random, used = np.random.PCG64(0), np.zeros(draws, np.int64)
    for mask, weight in zip(masks, weights, strict=True):
        reach = weight.cumsum()
        drawn = mask[reach[:-1].searchsorted((random.random_raw(len(used)) >> 11) / 2**53 * reach[-1], "right")]
        used = (used | drawn)[used & drawn == 0]
    return len(used) / draws


def _alias_table(combos: Any, weights: Any) -> Any:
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


def _count_ways(masks: Sequence[Any], weights: Sequence[Any], packed: Sequence[Any]) -> bytes | None:
    """The data of the `walk` kernel; empty if there is no way to deal, and None if there are too many to count.

    A node is the set of cards used so far, of those that later seats could want.
    """
    nodes, levels = np.zeros(1, np.int64), []
    for seat, mask in enumerate(masks):
        if len(nodes) * len(mask) > _MOST_PAIRINGS:
            return None
        node, combo = np.nonzero(nodes[:, None] & mask == 0)
        wanted = np.bitwise_or.reduce(np.concatenate([np.zeros(1, np.int64), *masks[seat + 1 :]]))
        count, (nodes, following) = len(nodes), np.unique((nodes[node] | mask[combo]) & wanted, return_inverse=True)
        levels.append((count, node, combo, following))
        if sum(len(level[1]) for level in levels) > _MOST_CHOICES:
            return None
    ways, parts = np.ones(1), []
    starts = np.cumsum([0, *(2 * count + 3 * len(node) for count, node, _, _ in levels)])
    later = np.zeros(1, np.int64)
    for seat, (count, node, combo, following) in reversed(list(enumerate(levels))):
        sizes = np.bincount(node, minlength=count)
        before = sizes.cumsum() - sizes
        turn, reach = np.arange(len(node)) - before[node], weights[seat][combo] * ways[following]
        for place in range(1, sizes.max(initial=0)):  # running sums within each node
            reach[before[sizes > place] + place] += reach[before[sizes > place] + place - 1]
        ways = np.zeros(count)
        ways[sizes > 0] = reach[(before + sizes - 1)[sizes > 0]]
        heads, part = 2 * np.arange(count) + 3 * before, np.empty(2 * count + 3 * len(node), np.int64)
        choices, share = heads[node] + 2 + 3 * turn, reach / np.maximum(ways[node], np.finfo(float).tiny)
        part[heads], part[heads + 1] = 2 * seat, sizes
        part[choices] = np.where(share < 1, (share * 2**62).astype(np.int64) * 2, 2**63 - 1)
        part[choices + 1], part[choices + 2] = packed[seat][combo], later[following]
        parts.append(part)
        later = starts[seat] + heads
    return np.concatenate(parts[::-1]).tobytes() if ways[0] else b""
