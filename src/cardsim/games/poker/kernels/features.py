"""What a board looks like, and what a hand has with it."""

import numpy as np

from cardsim.games.poker.kernels.ranking import highest, repeats
from cardsim.lanes.intrinsics import cast, popcount, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.vector import Lanes


def texture(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Whether a rank repeats, how many suits there are, and the highest value. rows: the board, as a set."""
    for v in range(block.vectors):
        one, two, _, _ = repeats(rows[0][v], rows[1][v], rows[2][v], rows[3][v])
        suits = splat(0, np.int16)
        for suit in range(4):
            suits += cast(rows[suit][v] != 0, np.int16)
        out[0][v], out[1][v], out[2][v] = cast(two != 0, np.int16), suits, popcount(_top(one) - 1) + 2


def pairings(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Whether a hand has top pair, an overpair and a set. rows: the hole cards and the board, as sets."""
    for v in range(block.vectors):
        own, pocket, _, _ = repeats(rows[0][v], rows[1][v], rows[2][v], rows[3][v])
        board, paired, _, _ = repeats(rows[4][v], rows[5][v], rows[6][v], rows[7][v])
        top, single = _top(board), board ^ paired
        out[0][v] = cast((own ^ pocket) & single & top != 0, np.int16)
        out[1][v] = cast(pocket >> 1 >= top, np.int16)
        out[2][v] = cast(pocket & single != 0, np.int16)


def draws(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Whether one more card could make a flush with a hole card, and how many ranks would make a straight.

    A rank counts if the straight that it makes is higher than any on the board alone.

    rows: as for `pairings`. args: whether exactly two hole cards play; the deck's lowest rank.
    """
    omaha, lowest = args[0], args[1]
    for v in range(block.vectors):
        own = board = made = drawing = outs = splat(0, np.int16)
        for suit in range(4):
            held, shown = popcount(rows[suit][v]), popcount(rows[4 + suit][v])
            length = where(held >= 2, shown + 2, 0) if omaha else held + shown
            made, drawing = where(length >= 5, 1, made), where((length == 4) & (held > 0), 1, drawing)
            own, board = own | rows[suit][v], board | rows[4 + suit][v]
        quads = rows[0][v] & rows[1][v] & rows[2][v] & rows[3][v]  # no card of such a rank is left to come
        for rank in range(lowest, 13):
            best, on_board = _straights(own, board | 1 << rank, omaha, lowest)
            outs += cast((best > on_board) & (quads >> rank & 1 == 0), np.int16)
        straight, _ = _straights(own, board, omaha, lowest)
        out[0][v], out[1][v] = where(made != 0, 0, drawing), where(straight != 0, 0, outs)


@inline
def _top(ranks: Lanes) -> Lanes:
    return highest(ranks, splat(1, np.int16), 4)


@inline
def _straights(own: Lanes, board: Lanes, omaha: int, lowest: int) -> tuple[Lanes, Lanes]:
    """How high the player's best straight is, and how high that of the board alone; 0 for none.

    In Omaha the board alone never plays.
    """
    own, board = own << 1 | own >> 12 << lowest, board << 1 | board >> 12 << lowest
    best = on_board = splat(0, np.int16)
    for bottom in range(lowest, 10):
        run = 31 << bottom
        made = (own | board) & run == run
        if omaha:
            made &= (popcount(own & run) >= 2) & (popcount(board & run) >= 3)
        else:
            on_board = where(board & run == run, bottom + 1, on_board)
        best = where(made, bottom + 1, best)
    return best, on_board


def unseen_pair(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The best two cards of given ranks that a rival could hold, and whether there are any.

    Only a suit with three cards on the board can make a flush, so that suit is taken where it can be.
    rows: the cards that a player sees, and the board, as sets. args: the two ranks.
    """
    for v in range(block.vectors):
        first = second = flush = splat(0, np.int16)
        for suit in range(4):
            first |= (rows[suit][v] >> args[0] & 1 ^ 1) << suit
            second |= (rows[suit][v] >> args[1] & 1 ^ 1) << suit
            flush = where(popcount(rows[4 + suit][v]) >= 3, 1 << suit, flush)
        first = _one_suit(first, flush)
        second = _one_suit(second ^ first if args[0] == args[1] else second, flush)
        out[0][v], out[1][v] = 4 * args[0] + (popcount(first - 1) & 3), 4 * args[1] + (popcount(second - 1) & 3)
        out[2][v] = cast((first != 0) & (second != 0), np.int16)


@inline
def _one_suit(suits: Lanes, wanted: Lanes) -> Lanes:
    chosen: Lanes = where(suits & wanted != 0, wanted, suits & (0 - suits))
    return chosen
