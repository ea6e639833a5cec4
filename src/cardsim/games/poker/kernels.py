"""Deal poker cards, rank hands and settle pots. `cardsim.lanes.kernel` explains the arguments.

A card is `4 * rank + suit`, with the two as rank 0. A set of cards is four rows, one for each suit, with a
bit for each rank.
"""

import numpy as np

from cardsim.lanes.intrinsics import cast, popcount, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import draw_below, open_streams
from cardsim.lanes.vector import Lanes

# A hand's strength is a pair of values, compared in turn. The first has one of these classes in its top
# three bits, above the ranks that are grouped; a hand with nothing is the pair class with no pair.
# The second has the ranks that break ties.
_PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE, _QUADS, _STRAIGHT_FLUSH = range(-4 << 13, 4 << 13, 1 << 13)


def draw_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Deal distinct cards, one to each row.

    args: how many; the cards in the pack; how many gaps it has; each gap's first card and length, rising.
    """
    count, pack, gaps = args[0], args[1], args[2]
    streams = open_streams(block)
    for k in range(count):
        card, bound = out[k], pack - k
        surplus = 65536 % bound
        for v in range(block.vectors):
            streams, card[v] = draw_below(streams, bound, surplus)
    # Draw k counts among the cards that the earlier draws left. So step over each of those, the latest
    # first, and then over the gaps. Four vectors at once keep the processor busy during each one's wait.
    for k in range(count - 1, -1, -1):
        card = out[k]
        for v in range(0, block.vectors, 4):
            a, b, c, d = card[v], card[v + 1], card[v + 2], card[v + 3]
            for j in range(k - 1, -1, -1):
                taken = out[j]
                a, b = _step_over(a, taken[v], 1), _step_over(b, taken[v + 1], 1)
                c, d = _step_over(c, taken[v + 2], 1), _step_over(d, taken[v + 3], 1)
            for j in range(gaps):
                gap, length = splat(args[3 + 2 * j], np.int16), args[4 + 2 * j]
                a, b = _step_over(a, gap, length), _step_over(b, gap, length)
                c, d = _step_over(c, gap, length), _step_over(d, gap, length)
            card[v], card[v + 1], card[v + 2], card[v + 3] = a, b, c, d


@inline
def _step_over(card: Lanes, gap: Lanes, length: int) -> Lanes:
    stepped: Lanes = where(card >= gap, card + length, card)
    return stepped


def add_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Add cards to a set. rows: the set, then the cards. args: how many cards."""
    for v in range(block.vectors):
        spades, hearts, diamonds, clubs = rows[0][v], rows[1][v], rows[2][v], rows[3][v]
        for k in range(args[0]):
            card = rows[4 + k][v]
            bit, suit = 1 << (card >> 2), card & 3
            spades = where(suit == 0, spades | bit, spades)
            hearts = where(suit == 1, hearts | bit, hearts)
            diamonds = where(suit == 2, diamonds | bit, diamonds)
            clubs = where(suit == 3, clubs | bit, clubs)
        out[0][v], out[1][v], out[2][v], out[3][v] = spades, hearts, diamonds, clubs


def rank_hand(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The strength of the best five of 5 to 9 cards.

    rows: the dealt set. args: the known set; the number of cards in both.
    """
    spades, hearts, diamonds, clubs = rows[0], rows[1], rows[2], rows[3]
    s, h, d, c, spare = args[0], args[1], args[2], args[3], args[4] - 5
    first, second = out[0], out[1]
    if spare <= 2:  # with a constant in its place, the loops over spare cards unroll
        for v in range(block.vectors):
            first[v], second[v] = _strength(spades[v] | s, hearts[v] | h, diamonds[v] | d, clubs[v] | c, 2)
    else:
        for v in range(block.vectors):
            first[v], second[v] = _strength(spades[v] | s, hearts[v] | h, diamonds[v] | d, clubs[v] | c, 4)


@inline
def _strength(s: Lanes, h: Lanes, d: Lanes, c: Lanes, spare: int) -> tuple[Lanes, Lanes]:
    # The ranks that are held at least once, twice, three and four times.
    one = s | h | d | c
    two = (s & h) | (d & c) | ((s | h) & (d | c))
    three = (s & h & (d | c)) | (d & c & (s | h))
    four = s & h & d & c
    # Nine cards cannot hold two flushes.
    flush = where(
        popcount(s) > 4, s, where(popcount(h) > 4, h, where(popcount(d) > 4, d, where(popcount(c) > 4, c, 0)))
    )
    # A flush beats a straight, so only its suit is searched. The ace is copied in below the two.
    ranks = where(flush != 0, flush, one)
    runs = (ranks << 1) | (ranks >> 12)
    runs &= runs >> 1
    runs &= runs >> 1
    runs &= runs >> 2

    pairs = popcount(two)
    group = where(four != 0, four, where(three != 0, three, two))
    group = _highest(group, where(three != 0, 1, 2), spare // 2)
    quads, boat = four != 0, (three != 0) & (pairs > 1)
    kind = where(three != 0, _TRIPS, where(pairs > 1, _TWO_PAIR, _PAIR))
    kind = where(quads, _QUADS, where(boat, _FULL_HOUSE, kind))
    kickers = where(kind == _FULL_HOUSE, two, one) ^ group
    places = where(quads | (pairs > 1), 1, where(three != 0, 2, 5 - 2 * pairs))

    # The hand as a straight or a flush, and whether that beats the hand as groups.
    line = where(flush != 0, where(runs != 0, _STRAIGHT_FLUSH, _FLUSH), where(runs != 0, _STRAIGHT, _PAIR))
    better = line > kind
    kickers = where(better, where(runs != 0, runs, flush), kickers)
    places = where(better, where(runs != 0, 1, 5), places)
    return where(better, line, kind | group), _highest(kickers, places, spare)


@inline
def _highest(ranks: Lanes, places: Lanes, most_dropped: int) -> Lanes:
    """Keep the highest ranks, by clearing the lowest bit while there are more ranks than places."""
    excess = popcount(ranks) - places
    for dropped in range(most_dropped):
        ranks = where(excess > dropped, ranks & (ranks - 1), ranks)
    return ranks


def classify(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """From the first value of a strength to its ranking: 0 for nothing, up to 8 for a straight flush."""
    for v in range(block.vectors):
        first = rows[0][v]
        out[0][v] = (first >> 13) + 4 + cast(first != _PAIR, np.int16)


def settle(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Among how many each player splits the pot; 0 for a loser. rows: the strengths. args: the players."""
    players = args[0]
    for v in range(block.vectors):
        first, second, winners = rows[0][v], rows[1][v], splat(1, np.int16)
        for p in range(1, players):
            a, b = rows[2 * p][v], rows[2 * p + 1][v]
            better = (a > first) | ((a == first) & (b > second))
            winners = where(better, 1, winners + cast((a == first) & (b == second), np.int16))
            first, second = where(better, a, first), where(better, b, second)
        for p in range(players):
            out[p][v] = where((rows[2 * p][v] == first) & (rows[2 * p + 1][v] == second), winners, 0)
