"""Rank hands that play their best five cards, high or low."""

from typing import TypeAlias

from cardsim.games.poker.variants import CLASSES
from cardsim.lanes.intrinsics import popcount, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.vector import Lanes

PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = CLASSES
Strength: TypeAlias = tuple[Lanes, Lanes]


def rank_hand(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The strength of the best five of 5 to 9 cards.

    rows: the dealt set. args: the known set; the number of cards in both; the bit below the lowest rank at which an
    ace may start a straight; the classes of trips, a straight, a flush and a full house.
    """
    spades, hearts, diamonds, clubs = rows[0], rows[1], rows[2], rows[3]
    s, h, d, c, rules = args[0], args[1], args[2], args[3], (args[5], args[6], args[7], args[8], args[9])
    first, second = out[0], out[1]
    if args[4] <= 7:  # with a constant number of spare cards, the loops over them unroll
        for v in range(block.vectors):
            first[v], second[v] = best_five(spades[v] | s, hearts[v] | h, diamonds[v] | d, clubs[v] | c, 2, rules)
    else:
        for v in range(block.vectors):
            first[v], second[v] = best_five(spades[v] | s, hearts[v] | h, diamonds[v] | d, clubs[v] | c, 4, rules)


@inline
def best_five(s: Lanes, h: Lanes, d: Lanes, c: Lanes, spare: int, rules: tuple[int, ...]) -> Strength:
    """The strength of a set that has at most so many spare cards. The rules are the last args of `rank_hand`."""
    # Nine cards cannot hold two flushes.
    flush = where(
        popcount(s) > 4, s, where(popcount(h) > 4, h, where(popcount(d) > 4, d, where(popcount(c) > 4, c, 0)))
    )
    return best_of(repeats(s, h, d, c), flush, spare, rules)


@inline
def best_of(held: tuple[Lanes, ...], flush: Lanes, spare: int, rules: tuple[int, ...]) -> Strength:
    """The same from a set's `repeats`, and its ranks in the suit of its flush, if it has one."""
    low_ace, trips_class, straight_class, flush_class, boat_class = rules
    one, two, three, four = held
    # A flush beats a straight, so only its suit is searched. The ace is copied in at the bottom.
    ranks = where(flush != 0, flush, one)
    runs = where(ranks >= 1 << 12, ranks << 1 | low_ace, ranks << 1)
    runs &= runs >> 1
    runs &= runs >> 1
    runs &= runs >> 2

    pairs = popcount(two)
    group = where(four != 0, four, where(three != 0, three, two))
    group = highest(group, where(three != 0, 1, 2), spare // 2)
    quads, boat = four != 0, (three != 0) & (pairs > 1)
    kind = where(three != 0, trips_class, where(pairs > 1, TWO_PAIR, PAIR))
    kind = where(quads, QUADS, where(boat, boat_class, kind))
    kickers = where(kind == boat_class, two, one) ^ group
    places = where(quads | (pairs > 1), 1, where(three != 0, 2, 5 - 2 * pairs))

    # The hand as a straight or a flush, and whether that beats the hand as groups.
    line = where(flush != 0, where(runs != 0, STRAIGHT_FLUSH, flush_class), where(runs != 0, straight_class, PAIR))
    better = line > kind
    kickers = where(better, where(runs != 0, runs, flush), kickers)
    places = where(better, where(runs != 0, 1, 5), places)
    return where(better, line, kind | group), highest(kickers, places, spare)


@inline
def highest(ranks: Lanes, places: Lanes, most_dropped: int) -> Lanes:
    """Keep the highest ranks, by clearing the lowest bit while there are more ranks than places."""
    excess = popcount(ranks) - places
    for dropped in range(most_dropped):
        ranks = where(excess > dropped, ranks & (ranks - 1), ranks)
    return ranks


def rank_ace_to_five(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The strength as a high hand of the lowest five, with aces low and no straight or flush. See `rank_hand`."""
    for v in range(block.vectors):
        s, h = ace_low(rows[0][v] | args[0]), ace_low(rows[1][v] | args[1])
        one, two, three, _ = repeats(s, h, ace_low(rows[2][v] | args[2]), ace_low(rows[3][v] | args[3]))
        # For each rank short of five, a card must repeat: the lowest that can.
        short, pairs = 5 - popcount(one), popcount(two)
        kind = where(
            short < 2, PAIR, where(short == 2, where(pairs > 1, TWO_PAIR, TRIPS), where(pairs > 1, FULL_HOUSE, QUADS))
        )
        group = where(kind == TWO_PAIR, lowest(two, 2), lowest(where(kind == PAIR, two, three), 1))
        group = where(short > 0, group, 0)
        out[0][v], out[1][v] = kind | group, lowest(one, 5) ^ group


def rank_eight_or_better(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The best low of any five cards, as `low_strength` has it. rows: the dealt set. args: the known set."""
    known = args[0] | args[1] | args[2] | args[3]
    for v in range(block.vectors):
        out[0][v] = low_strength(lowest(ace_low(rows[0][v] | rows[1][v] | rows[2][v] | rows[3][v] | known), 5))


@inline
def repeats(s: Lanes, h: Lanes, d: Lanes, c: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The ranks that are held at least once, twice, three and four times."""
    two = (s & h) | (d & c) | ((s | h) & (d | c))
    return s | h | d | c, two, (s & h & (d | c)) | (d & c & (s | h)), s & h & d & c


@inline
def ace_low(ranks: Lanes) -> Lanes:
    """The ranks with the ace moved from the top bit to the lowest."""
    return (ranks << 1 | ranks >> 12) & 0x1FFF


@inline
def lowest(ranks: Lanes, places: int) -> Lanes:
    """Keep the lowest ranks."""
    rest = ranks
    for _ in range(places):
        rest = rest & (rest - 1)
    return ranks ^ rest


@inline
def low_strength(ranks: Lanes) -> Lanes:
    """0 unless there are five ranks from the low ace to the eight, and greater the lower they are."""
    strength: Lanes = where((popcount(ranks) == 5) & (ranks < 256), 256 - ranks, 0)
    return strength
