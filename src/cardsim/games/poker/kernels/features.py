"""The texture of a board, and the pairs and draws that a hand has with it."""

import numpy as np

from cardsim.games.poker.kernels.declarations import BoardTexture, Draws, Pairings, UnseenPair
from cardsim.games.poker.kernels.ranking import highest, repeats
from cardsim.games.poker.kernels.sets import set_at
from cardsim.jit.intrinsics import cast, popcount, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row


def board_texture(call: BoardTexture, block: Block) -> None:
    """Whether a rank repeats, how many suits there are, and the highest value."""
    for v in range(block.vectors):
        ranks, paired = _ranks_and_pairs(call.board, v)
        suits = splat(0, np.int16)
        for suit in range(4):
            suits += cast(call.board[suit][v] != 0, np.int16)
        call.paired[v], call.suits[v] = cast(paired != 0, np.int16), suits
        # A single bit, less 1, has as many bits set as its position.
        call.high_card[v] = popcount(_top(ranks) - 1) + 2


def pairings(call: Pairings, block: Block) -> None:
    """Whether a hand has top pair, an overpair and a set."""
    for v in range(block.vectors):
        own, pocket = _ranks_and_pairs(call.hole, v)
        board, paired = _ranks_and_pairs(call.board, v)
        # XOR takes the paired ranks out of a mask, and leaves those that are held exactly once.
        top, single = _top(board), board ^ paired
        call.top_pair[v] = cast((own ^ pocket) & single & top != 0, np.int16)
        # If any pocket pair is above the top card, it is still at least as high when moved down one rank.
        call.overpair[v] = cast(pocket >> 1 >= top, np.int16)
        call.set[v] = cast(pocket & single != 0, np.int16)


@inline
def _ranks_and_pairs(cards: list[Row], v: int) -> tuple[Lanes, Lanes]:
    s, h, d, c = set_at(cards, v)
    one, two, _, _ = repeats(s, h, d, c)
    return one, two


def draws(call: Draws, block: Block) -> None:
    """Count the suits for a flush draw, and try each rank for a straight."""
    omaha, lowest, hole = call.is_omaha, call.lowest_rank, call.hole
    for v in range(block.vectors):
        own = board = made = drawing = outs = splat(0, np.int16)
        for suit in range(4):
            held, shown = popcount(hole[suit][v]), popcount(call.board[suit][v])
            length = where(held >= 2, shown + 2, 0) if omaha else held + shown
            made, drawing = where(length >= 5, 1, made), where((length == 4) & (held > 0), 1, drawing)
            own, board = own | hole[suit][v], board | call.board[suit][v]
        quads = hole[0][v] & hole[1][v] & hole[2][v] & hole[3][v]  # no card of such a rank is left to come
        for rank in range(lowest, 13):
            best, on_board = _straights(own, board | 1 << rank, omaha, lowest)
            outs += cast((best > on_board) & (quads >> rank & 1 == 0), np.int16)
        straight, _ = _straights(own, board, omaha, lowest)
        call.flush_draw[v], call.straight_draw[v] = where(made != 0, 0, drawing), where(straight != 0, 0, outs)


@inline
def _top(ranks: Lanes) -> Lanes:
    return highest(ranks, splat(1, np.int16), 4)


@inline
def _straights(own: Lanes, board: Lanes, omaha: int, lowest: int) -> tuple[Lanes, Lanes]:
    """The height of the player's best straight, and of the best on the board alone. Each is 0 if there is none.

    In Omaha the board alone never plays, so the second is always 0.
    """
    # Move every rank up by one, and copy the ace in below the lowest rank of the deck.
    own, board = own << 1 | own >> 12 << lowest, board << 1 | board >> 12 << lowest
    best = on_board = splat(0, np.int16)
    for bottom in range(lowest, 10):
        run = 31 << bottom  # five consecutive ranks
        made = (own | board) & run == run
        if omaha:
            made &= (popcount(own & run) >= 2) & (popcount(board & run) >= 3)
        else:
            on_board = where(board & run == run, bottom + 1, on_board)
        best = where(made, bottom + 1, best)
    return best, on_board


def unseen_pair(call: UnseenPair, block: Block) -> None:
    """Only a suit with three cards on the board can make a flush, so that suit is taken where it can be."""
    first_rank, second_rank = call.first_rank, call.second_rank
    for v in range(block.vectors):
        # These have a bit for each suit: where each of the two ranks is unseen, and where a flush is possible.
        first = second = flush = splat(0, np.int16)
        for suit in range(4):
            first |= (call.seen[suit][v] >> first_rank & 1 ^ 1) << suit
            second |= (call.seen[suit][v] >> second_rank & 1 ^ 1) << suit
            flush = where(popcount(call.board[suit][v]) >= 3, 1 << suit, flush)
        first = _one_suit(first, flush)
        second = _one_suit(second ^ first if first_rank == second_rank else second, flush)
        call.first_card[v] = 4 * first_rank + (popcount(first - 1) & 3)
        call.second_card[v] = 4 * second_rank + (popcount(second - 1) & 3)
        call.possible[v] = cast((first != 0) & (second != 0), np.int16)


@inline
def _one_suit(suits: Lanes, wanted: Lanes) -> Lanes:
    """The bit of the wanted suit if it is among `suits`, and otherwise the lowest of them, which is `x & -x`."""
    chosen: Lanes = where(suits & wanted != 0, wanted, suits & (0 - suits))
    return chosen
