"""Rank hands that play their best five cards, high or low. `declarations` explains how a strength is encoded.

Everything is done with masks that have a bit for each rank, and no table is looked up. `s`, `h`, `d` and `c` are the
masks of the four suits.
"""

from typing import TypeAlias

import numpy as np

from cardsim.games.poker.kernels.declarations import (
    RankAceToFive,
    RankBadugi,
    RankEightOrBetter,
    RankHand,
    RankingRules,
)
from cardsim.games.poker.kernels.sets import joined_at
from cardsim.games.poker.variants import CLASSES
from cardsim.jit.intrinsics import cast, popcount, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes

PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = CLASSES
Strength: TypeAlias = tuple[Lanes, Lanes]


def rank_hand(call: RankHand, block: Block) -> None:
    """The strength of the best five of 5 to 9 cards."""
    rules, spare = rules_of(call), call.card_count - 5
    if spare <= 2:  # with a constant bound on the spare cards, the loops over them unroll
        for v in range(block.vectors):
            s, h, d, c = joined_at(call.dealt, call.known, v)
            call.major[v], call.minor[v] = best_five(s, h, d, c, spare, 2, rules)
    else:
        for v in range(block.vectors):
            s, h, d, c = joined_at(call.dealt, call.known, v)
            call.major[v], call.minor[v] = best_five(s, h, d, c, spare, 4, rules)


@inline
def rules_of(call: RankingRules) -> tuple[int, ...]:
    """The rules as a tuple, so that the functions that take them are compiled once for all kernels."""
    return call.low_ace, call.trips_class, call.straight_class, call.flush_class, call.full_house_class


@inline
def best_five(s: Lanes, h: Lanes, d: Lanes, c: Lanes, spare: int, most_spare: int, rules: tuple[int, ...]) -> Strength:
    """The strength of the best five of `5 + spare` cards. `most_spare` is a constant bound on that: 2 or 4."""
    # If one suit has a flush, the others have at most the spare cards among them. So it can be found by halving.
    in_first_two = _has_more_than(s | h, most_spare)
    first, second = where(in_first_two, s, d), where(in_first_two, h, c)
    suit = where(_has_more_than(first, most_spare), first, second)
    return best_of(repeats(s, h, d, c), suit, spare, most_spare, rules)


@inline
def best_of(held: tuple[Lanes, ...], suit: Lanes, spare: int, most_spare: int, rules: tuple[int, ...]) -> Strength:
    """The same, given the set's `repeats` and its holding in the only suit that may have a flush.

    The hand is ranked once by its pairs, trips and quads, and once as a straight or a flush. The better one is kept.
    """
    low_ace, trips_class, straight_class, flush_class, boat_class = rules
    one, two, three, four = held
    spare_in_suit = popcount(suit) - 5
    no_flush = spare_in_suit < 0
    # A flush beats a straight, so only its suit is searched. The ace is copied in at the bottom.
    ranks = where(no_flush, one, suit)
    runs = ranks << 1 | where(ranks > 0xFFF, low_ace, 0)
    # After these three steps a bit is left only where 2, then 3, then 5 consecutive ranks start.
    runs &= runs >> 1
    runs &= runs >> 1
    runs &= runs >> 2

    # The hand by its groups: the ranks that go in `major`, its class, and the ranks that may be kickers.
    group = where(four == 0, where(three == 0, two, three), four)
    for _ in range(most_spare // 2):  # only two pairs count, or one set of trips or quads
        rest = _without_lowest(group)
        group = where(where(three == 0, _without_lowest(rest), rest) == 0, group, rest)
    one_group = _without_lowest(two) == 0
    hand_class = where(three == 0, where(one_group, PAIR, TWO_PAIR), where(one_group, trips_class, boat_class))
    hand_class = where(four == 0, hand_class, QUADS)
    kickers = where(hand_class == boat_class, two, one) ^ group

    # The hand as a straight or a flush, and whether that beats the hand as groups.
    unpaired_class = where(
        runs == 0, where(no_flush, PAIR, flush_class), where(no_flush, straight_class, STRAIGHT_FLUSH)
    )
    better = unpaired_class > hand_class
    kickers = where(better, where(runs == 0, suit, runs), kickers)
    # Each spare card makes the lowest kicker drop out, as long as one is left. In a flush only those of its suit do.
    dropped = where(better, where(no_flush, spare, spare_in_suit), spare)
    for turn in range(most_spare):
        rest = where(dropped > turn, _without_lowest(kickers), 0)
        kickers = where(rest == 0, kickers, rest)
    return where(better, unpaired_class, hand_class | group), kickers


@inline
def _without_lowest(ranks: Lanes) -> Lanes:
    rest: Lanes = ranks & (ranks - 1)
    return rest


@inline
def _has_more_than(ranks: Lanes, count: int) -> Lanes:
    for _ in range(count):
        ranks = _without_lowest(ranks)
    more: Lanes = ranks != 0
    return more


@inline
def highest(ranks: Lanes, count: Lanes, most_dropped: int) -> Lanes:
    """Keep the highest `count` ranks, by dropping the lowest while there are too many, at most `most_dropped` times."""
    excess = popcount(ranks) - count
    for dropped in range(most_dropped):
        ranks = where(excess > dropped, _without_lowest(ranks), ranks)
    return ranks


@inline
def top(ranks: Lanes) -> Lanes:
    """The bit of the highest rank. Every bit below it is set first, so that it is the only one with a 0 above it."""
    ranks |= ranks >> 1
    ranks |= ranks >> 2
    ranks |= ranks >> 4
    ranks |= ranks >> 8
    highest_rank: Lanes = ranks ^ ranks >> 1
    return highest_rank


@inline
def with_low_ace(ranks: Lanes, lowest_rank: int) -> Lanes:
    """The ranks moved up by one, with the ace copied in below the lowest rank of the deck."""
    moved: Lanes = ranks << 1 | ranks >> 12 << lowest_rank
    return moved


def rank_badugi(call: RankBadugi, block: Block) -> None:
    """Take the ranks from the lowest, and keep each one if all those kept can still have different suits.

    Bit n of `choices` says that they can have the set of suits whose mask is n. This greedy way finds the best hand,
    since such sets of ranks form a matroid.
    """
    for v in range(block.vectors):
        s, h, d, c = joined_at(call.dealt, call.known, v)
        s, h, d, c = ace_low(s), ace_low(h), ace_low(d), ace_low(c)
        left: Lanes = s | h | d | c
        kept, choices = splat(0, np.int16), splat(1, np.int16)
        for _ in range(4):
            rank = left & (0 - left)
            # Each constant marks the sets that lack a suit, and the shift adds that suit to them.
            more: Lanes = where(s & rank != 0, (choices & 0x5555) << 1, 0) | where(
                h & rank != 0, (choices & 0x3333) << 2, 0
            )
            more |= where(d & rank != 0, (choices & 0x0F0F) << 4, 0) | where(c & rank != 0, (choices & 0xFF) << 8, 0)
            left, kept, choices = left ^ rank, where(more != 0, kept | rank, kept), where(more != 0, more, choices)
        call.major[v], call.minor[v] = 4 - popcount(kept | cast(kept == 0, np.int16)), kept


def rank_ace_to_five(call: RankAceToFive, block: Block) -> None:
    """The strength as a high hand of the lowest five, with aces low and no straight or flush."""
    for v in range(block.vectors):
        s, h, d, c = joined_at(call.dealt, call.known, v)
        one, two, three, _ = repeats(ace_low(s), ace_low(h), ace_low(d), ace_low(c))
        # With fewer than five different ranks, the hand must repeat some, and it repeats the lowest that it can.
        short, pairs = 5 - popcount(one), popcount(two)
        hand_class = where(
            short < 2, PAIR, where(short == 2, where(pairs > 1, TWO_PAIR, TRIPS), where(pairs > 1, FULL_HOUSE, QUADS))
        )
        group = where(hand_class == TWO_PAIR, lowest(two, 2), lowest(where(hand_class == PAIR, two, three), 1))
        group = where(short > 0, group, 0)
        call.major[v], call.minor[v] = hand_class | group, lowest(one, 5) ^ group


def rank_eight_or_better(call: RankEightOrBetter, block: Block) -> None:
    """The best low is the lowest five different ranks."""
    for v in range(block.vectors):
        s, h, d, c = joined_at(call.dealt, call.known, v)
        call.low[v] = low_strength(lowest(ace_low(s | h | d | c), 5))


@inline
def repeats(s: Lanes, h: Lanes, d: Lanes, c: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The ranks that are held at least once, twice, three and four times."""
    # A rank is held twice if it is in both of the first two suits, in both of the last two, or in one of each.
    two = (s & h) | (d & c) | ((s | h) & (d | c))
    return s | h | d | c, two, (s & h & (d | c)) | (d & c & (s | h)), s & h & d & c


@inline
def ace_low(ranks: Lanes) -> Lanes:
    """The ranks with the ace moved from the top bit to the lowest."""
    return (ranks << 1 | ranks >> 12) & 0x1FFF


@inline
def lowest(ranks: Lanes, count: int) -> Lanes:
    """Keep the lowest `count` ranks: clear the lowest bit that many times, and see which bits went."""
    rest = ranks
    for _ in range(count):
        rest = _without_lowest(rest)
    return ranks ^ rest


@inline
def low_strength(ranks: Lanes) -> Lanes:
    """The strength of a low, given its ranks with the ace low. It is 0 unless there are five, all eight or lower.

    Of two masks of five ranks, the smaller number is the better low, so subtracting from 256 makes the better greater.
    """
    strength: Lanes = where((popcount(ranks) == 5) & (ranks < 256), 256 - ranks, 0)
    return strength
