"""Divide a range into groups of hands that make the same demand on the contested cards. `counting` explains why."""

import math
from typing import Any, NamedTuple

import numpy as np

from cardsim.games.poker.kernels.ranges.declarations import NO_RANK, PART, SUIT_DIGITS, WAY
from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array, as_hands

_MOST_DEALT_SUITS = 4
"""A group with more contested cards than this is always drawn from its list. Its table of parts would be too long."""
_CHOOSE = np.array([[math.comb(4 - used, wanted) for wanted in range(5)] for used in range(5)])


class Contest(NamedTuple):
    """Which cards are contested, and how their use is noted.

    A *demand* is what a hand takes of them, and a state is the sum of some demands. By rank, a demand has the number
    of cards of each rank in that rank's four bits. Otherwise it is the set of the cards.
    """

    cards: int
    by_rank: bool

    def demand(self, sets: Any) -> Any:
        """The demand of each of some sets."""
        held = sets & self.cards
        return sum(held >> suit & SPADES for suit in range(4)) if self.by_rank else held

    def fits(self, states: Array, demands: Array) -> Array:
        """Whether there are cards enough for both. By rank, adding 3 to a count of more than 4 sets its top bit."""
        clashes: Array = (states + 3 * SPADES + demands) & 8 * SPADES if self.by_rank else states & demands
        return np.asarray(clashes == 0)

    def suitings(self, states: Array, demands: Array) -> Array:
        """By rank, in how many ways each demand can be met from the cards that a state leaves."""
        spades = (spade for spade in range(0, 52, 4) if self.cards >> spade & 1)
        return np.asarray(math.prod(_CHOOSE[states >> spade & 15, demands >> spade & 15] for spade in spades))


class Groups(NamedTuple):
    """A range's groups. Each array has an entry for each group.

    The hands of a group have one demand and one weight. Those that also have the same contested cards form a *part*.
    Group `g` has two ways to be drawn: way `2 * g` takes any hand of its list, and way `2 * g + 1` deals the suits of
    its contested cards and takes a hand of that part.
    """

    listing: bytes
    """The range's hands, group by group and part by part."""
    demands: Array
    shares: Array
    """The share of the range's weight that one of its hands has."""
    sizes: Array
    largest_parts: Array
    """The size of its largest part, or 0 if its suits are never dealt."""
    ways: bytes
    way_chances: Array
    """For each way, the chance that it does not fail for its surplus."""
    parts: bytes
    dealt_suits: int


def groups_by_weight(hands: Range) -> Groups:
    """The groups when no card is contested. The range's own list serves, which may be very long."""
    sizes = np.array(hands.sizes)
    starts, used = (sizes.cumsum() - sizes)[sizes > 0], np.flatnonzero(sizes)
    shares = np.array([hands.whole_weights[level] / hands.total_weight for level in used])
    return _undealt_groups(hands.listing or b"", np.zeros_like(used), shares, starts, sizes[used])


def _undealt_groups(listing: bytes, demands: Array, shares: Array, starts: Array, sizes: Array) -> Groups:
    none = np.zeros_like(sizes)
    ways, chances = _ways(sizes, none, none, none, dealt_suits=0)
    return Groups(listing, demands, shares, sizes, none, ways, chances, PART.pack(first_hand=starts, hands=sizes), 0)


def find_groups(hands: Range, contest: Contest) -> Groups:
    """A range's groups, given which cards are contested."""
    order = np.lexsort((hands.sets & contest.cards, hands.levels, contest.demand(hands.sets)))
    held, levels = hands.sets[order] & contest.cards, hands.levels[order]
    part_starts = _starts_of_runs(held, levels)
    first_parts = _starts_of_runs(contest.demand(held[part_starts]), levels[part_starts])
    starts = part_starts[first_parts]
    sizes, part_sizes = np.diff(starts, append=len(order)), np.diff(part_starts, append=len(order))
    listing, demands = hands.hands[order].tobytes(), contest.demand(held[starts])
    groups = _undealt_groups(listing, demands, hands.shares[order[starts]], starts, sizes)
    if not contest.by_rank:
        return groups

    counts = np.bitwise_count(held[starts]).astype(np.int64)
    is_dealt = (counts > 0) & (counts <= _MOST_DEALT_SUITS)
    counts, largest = counts * is_dealt, np.maximum.reduceat(part_sizes, first_parts) * is_dealt
    ranks = _ranks(held[starts], counts)
    group_of_part = np.searchsorted(starts, part_starts, "right") - 1
    part_of = _parts_by_suiting(ranks, counts, group_of_part, held[part_starts])
    parts = PART.pack(first_hand=part_starts[part_of], hands=part_sizes[part_of] * (part_of >= 0))
    ways, chances = _ways(sizes, largest, ranks, counts, dealt_suits=int(counts.max()))
    return groups._replace(
        largest_parts=largest, ways=ways, way_chances=chances, parts=groups.parts + parts, dealt_suits=int(counts.max())
    )


def _starts_of_runs(first: Array, second: Array) -> Array:
    return np.flatnonzero(np.append(True, (first[1:] != first[:-1]) | (second[1:] != second[:-1])))


def _ranks(sets: Array, counts: Array) -> Array:
    """`WAY.ranks` for each group, given the contested cards of one of its hands and how many of them are dealt."""
    ranks = np.full(len(sets), int.from_bytes(bytes([NO_RANK] * _MOST_DEALT_SUITS)))
    for count in range(1, _MOST_DEALT_SUITS + 1):
        spades = as_hands(sets[counts == count], count) & int.from_bytes(bytes([0b111100] * count))
        ranks[counts == count] = ranks[counts == count] >> 8 * count << 8 * count | spades
    return ranks


def _parts_by_suiting(ranks: Array, counts: Array, group_of_part: Array, part_sets: Array) -> Array:
    """For each group and each of its suitings, the number of the part with those cards, or -1 if there is none."""
    group = np.repeat(np.arange(len(counts)), 4**counts)
    suiting = np.arange(len(group)) - np.searchsorted(group, group)
    sets = np.zeros_like(group)
    for card in range(_MOST_DEALT_SUITS):
        sets |= (card < counts[group]) << (ranks[group] >> 8 * card & 63) + (suiting >> 2 * card & 3)
    # The parts are sorted by group and then by set, so one number for both can be searched for.
    distinct, numbers = np.unique(np.concatenate([part_sets, sets]), return_inverse=True)
    listed, wanted = np.split(np.concatenate([group_of_part, group]) * len(distinct) + numbers, [len(part_sets)])
    found = np.minimum(np.searchsorted(listed, wanted), len(listed) - 1)
    return np.where(listed[found] == wanted, found, -1)


def _ways(sizes: Array, largest: Array, ranks: Array, counts: Array, dealt_suits: int) -> tuple[bytes, Array]:
    """`Groups.ways` and `way_chances`. The table of parts has each whole group first, and then each one's suitings."""

    def by_way(from_list: Any, dealt: Any) -> Array:
        return np.stack(np.broadcast_arrays(from_list, dealt), axis=1).ravel()

    slots, suitings = by_way(sizes, np.maximum(largest, 1)), 4**counts
    bounds = (slots * SUIT_DIGITS**dealt_suits).astype(np.uint64)
    surpluses = (~bounds + np.uint64(1)) % bounds  # of 2**64
    table = WAY.pack(
        ranks=by_way(ranks, ranks),
        first_part=by_way(np.arange(len(sizes)), len(sizes) + suitings.cumsum() - suitings),
        last_suiting=by_way(0, suitings - 1),
        slots=slots,
        surplus=surpluses,
    )
    return table, 1 - surpluses / 2.0**64
