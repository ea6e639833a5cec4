"""Rank hands that play exactly two hole cards with three of the board.

Both kernels take rows of single cards: the hole cards, then the board's. args: how many there are of each.
"""

import numpy as np

from cardsim.games.poker.kernels.ranking import (
    FLUSH,
    FULL_HOUSE,
    PAIR,
    QUADS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPS,
    TWO_PAIR,
    Strength,
    ace_low,
    highest,
    low_strength,
    lowest,
)
from cardsim.lanes.intrinsics import popcount, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.vector import Lanes


def rank_omaha(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The strength of the best high hand. out: then a scratch row for each card.

    Only groups need each pair tried with each triple, and they need no suits. Straights and flushes follow from
    the sets of ranks.
    """
    hole, cards = args[0], args[0] + args[1]
    for v in range(block.vectors):
        for k in range(cards):
            out[2 + k][0] = 1 << (rows[k][v] >> 2)
        best = (splat(PAIR, np.int16), splat(0, np.int16))
        for i in range(hole, cards - 2):
            for j in range(i + 1, cards - 1):
                for k in range(j + 1, cards):
                    x, y, z = out[2 + i][0], out[2 + j][0], out[2 + k][0]
                    once, twice, thrice = x | y | z, (x & y) | (z & (x | y)), x & y & z
                    for m in range(hole - 1):
                        a = out[2 + m][0]
                        one, two, three, four = once | a, twice | (once & a), thrice | (twice & a), thrice & a
                        for n in range(m + 1, hole):
                            b = out[2 + n][0]
                            best = _better(
                                best, _groups(one | b, two | (one & b), three | (two & b), four | (three & b))
                            )
        # Only one suit can have three cards on the board.
        own_ranks = board_ranks = own_suited = board_suited = splat(0, np.int16)
        for suit in range(4):
            own, board = _ranks_in_suit(rows, v, 0, hole, suit), _ranks_in_suit(rows, v, hole, cards, suit)
            flushes = (popcount(own) >= 2) & (popcount(board) >= 3)
            own_suited, board_suited = where(flushes, own, own_suited), where(flushes, board, board_suited)
            own_ranks, board_ranks = own_ranks | own, board_ranks | board
        flush = highest(own_suited, splat(2, np.int16), 4) | highest(board_suited, splat(3, np.int16), 2)
        best = _better(best, _line(STRAIGHT, _best_straight(own_ranks, board_ranks)))
        best = _better(best, _line(FLUSH, flush))
        out[0][v], out[1][v] = _better(best, _line(STRAIGHT_FLUSH, _best_straight(own_suited, board_suited)))


def rank_omaha_low(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The best low of eight or better, as `low_strength` has it."""
    hole = args[0]
    for v in range(block.vectors):
        board = best = splat(0, np.int16)
        for k in range(hole, hole + args[1]):
            board |= ace_low(1 << (rows[k][v] >> 2))
        for m in range(hole - 1):
            for n in range(m + 1, hole):
                pair = ace_low(1 << (rows[m][v] >> 2) | 1 << (rows[n][v] >> 2))
                low = low_strength(pair | lowest(board ^ (board & pair), 3))
                best = where(low > best, low, best)
        out[0][v] = best


@inline
def _groups(one: Lanes, two: Lanes, three: Lanes, four: Lanes) -> Strength:
    """The strength of five cards, from the ranks that they have at least once, twice and so on."""
    group, two_groups = where(three != 0, three, two), two & (two - 1) != 0
    kind = where(three != 0, where(two_groups, FULL_HOUSE, TRIPS), where(two_groups, TWO_PAIR, PAIR))
    return where(four != 0, QUADS, kind) | group, one ^ group


@inline
def _ranks_in_suit(rows: Rows, v: int, start: int, stop: int, suit: int) -> Lanes:
    ranks: Lanes = splat(0, np.int16)
    for k in range(start, stop):
        ranks = where(rows[k][v] & 3 == suit, ranks | 1 << (rows[k][v] >> 2), ranks)
    return ranks


@inline
def _best_straight(own: Lanes, board: Lanes) -> Lanes:
    """A bit for the highest five ranks that the two cover, with two or more in the hand and three on the board."""
    own, board = own << 1 | own >> 12, board << 1 | board >> 12
    best: Lanes = splat(0, np.int16)
    for bottom in range(10):
        run = 31 << bottom
        made = ((own | board) & run == run) & (popcount(own & run) >= 2) & (popcount(board & run) >= 3)
        best = where(made, 1 << bottom, best)
    return best


@inline
def _line(kind: int, ranks: Lanes) -> Strength:
    """A straight or a flush; or with no ranks, less than any hand."""
    return where(ranks != 0, kind, PAIR), ranks


@inline
def _better(a: Strength, b: Strength) -> Strength:
    wins = (b[0] > a[0]) | ((b[0] == a[0]) & (b[1] > a[1]))
    return where(wins, b[0], a[0]), where(wins, b[1], a[1])
