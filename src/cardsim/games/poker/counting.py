"""Count the ways in which ranges can share out the cards that they most want, so that draws never clash on those.

Hands that hold the same of these *contested* cards, and have one weight, form a group. The seats choose their groups
in turn, each by the number of ways in which the later ones can still choose. With no contested card that is a free
draw; with all of them, a draw that cannot fail.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array

_MOST_PAIRINGS = 20_000_000
_MOST_CHOICES = 1_500_000
"""Counting gives up past so many partial deals times groups for one seat, or so many choices in all."""


class Choices(NamedTuple):
    """What `draw_hands` needs for the ranges that draw from their lists."""

    nodes: bytes
    listings: list[bytes]
    """Each range's hands, group by group."""
    share: float
    """Of free draws, how many have no clash on the contested cards."""
    complete: bool
    """No other card can clash."""


class _Groups(NamedTuple):
    cards: Array
    shares: Array
    starts: Array
    sizes: Array


def free_choices(ranges: Sequence[Range]) -> Choices:
    """Choices that heed only the weights."""
    groups = []
    for hands in ranges:
        sizes, weights = np.array(hands.sizes), [weight / hands.total_weight for weight in hands.whole_weights]
        columns = (np.zeros_like(sizes), sizes * weights, sizes.cumsum() - sizes, sizes)
        groups.append(_Groups(*(column[sizes > 0] for column in columns)))
    nodes, share = _count_ways(groups, 0) or (b"", 0.0)
    return Choices(nodes, [hands.listing or b"" for hands in ranges], share, complete=False)


def counted_choices(ranges: Sequence[Range], gone: int) -> Iterator[Choices]:
    """Choices that heed ever more ranks, the most wanted first, for as long as they can be counted."""
    demand = [math.fsum(hands.demand[rank] for hands in ranges) for rank in range(13)]
    ranks, contested = [rank for rank in sorted(range(13), key=lambda rank: -round(demand[rank], 6)) if demand[rank]], 0
    for rank in ranks:
        contested |= 15 << 4 * rank
        grouped = {hands: _group(hands, contested) for hands in ranges}
        if not (counted := _count_ways([grouped[hands][0] for hands in ranges], gone)):
            return
        yield Choices(counted[0], [grouped[hands][1] for hands in ranges], counted[1], complete=rank == ranks[-1])


def _group(hands: Range, contested: int) -> tuple[_Groups, bytes]:
    order = np.lexsort((hands.levels, hands.sets & contested))
    cards, levels = hands.sets[order] & contested, hands.levels[order]
    starts = np.flatnonzero(np.append(True, (cards[1:] != cards[:-1]) | (levels[1:] != levels[:-1])))
    sizes = np.diff(starts, append=len(order))
    return _Groups(cards[starts], hands.shares[order[starts]] * sizes, starts, sizes), hands.hands[order].tobytes()


def _count_ways(seats: Sequence[_Groups], gone: int) -> tuple[bytes, float] | None:
    """The nodes, and the share of free draws that they allow; None if there are too many.

    A node stands for the cards used so far, of those that later seats could want.
    """
    nodes, levels, choices = np.array([gone]), list[tuple[int, Array, Array, Array]](), 0
    for turn, seat in enumerate(seats):
        if len(nodes) * len(seat.cards) > _MOST_PAIRINGS:
            return None
        node, group = np.nonzero(nodes[:, None] & seat.cards == 0)
        if (choices := choices + len(node)) > _MOST_CHOICES:
            return None
        wanted = np.bitwise_or.reduce(np.concatenate([[0], *(later.cards for later in seats[turn + 1 :])]))
        count, (nodes, following) = (
            len(nodes),
            np.unique((nodes[node] | seat.cards[group]) & wanted, return_inverse=True),
        )
        levels.append((count, node, group, following))
    ways, later, parts = np.ones(1), np.zeros(1, np.int64), [np.zeros(0, np.int64)]
    starts = np.cumsum([0, *(count + 4 * len(node) for count, node, _, _ in levels)])
    for turn, (count, node, group, following) in reversed(list(enumerate(levels))):
        sizes = np.bincount(node, minlength=count)
        before = sizes.cumsum() - sizes
        reach = seats[turn].shares[group] * ways[following]
        for place in range(1, sizes.max(initial=0)):  # running sums within each node
            reach[before[sizes > place] + place] += reach[before[sizes > place] + place - 1]
        ways = np.zeros(count)
        ways[sizes > 0] = reach[(before + sizes - 1)[sizes > 0]]
        heads, part = np.arange(count) + 4 * before, np.empty(count + 4 * len(node), np.int64)
        at = heads[node] + 1 + 4 * (np.arange(len(node)) - before[node])
        part[heads], part[at] = sizes, reach / np.maximum(ways[node], np.finfo(float).tiny) * 2**62
        part[at + 1], part[at + 2], part[at + 3] = seats[turn].starts[group], seats[turn].sizes[group], later[following]
        parts.append(part)
        later = starts[turn] + heads
    return np.concatenate(parts[::-1]).tobytes(), float(ways[0])
