"""Give an opponent the best cards that a player cannot see, to test for the nuts."""

import numpy as np

from cardsim.games.poker.kernels.declarations import UnseenPair
from cardsim.jit.intrinsics import cast, popcount, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes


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
