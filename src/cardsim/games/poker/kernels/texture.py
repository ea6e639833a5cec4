"""Describe one set of cards, such as a flop or a player's hole cards."""

import numpy as np

from cardsim.games.poker.kernels.declarations import CountSuitsAndRanks, Texture
from cardsim.games.poker.kernels.ranking import ace_low, repeats, top, with_low_ace
from cardsim.games.poker.kernels.sets import set_at
from cardsim.jit.intrinsics import cast, popcount, splat, where
from cardsim.jit.kernel import Block


def texture(call: Texture, block: Block) -> None:
    """Whether a rank repeats, how many suits there are, and the highest value."""
    for v in range(block.vectors):
        s, h, d, c = set_at(call.cards, v)
        ranks, paired, _, _ = repeats(s, h, d, c)
        suits = splat(0, np.int16)
        for suit in range(4):
            suits += cast(call.cards[suit][v] != 0, np.int16)
        call.paired[v], call.suits[v] = cast(paired != 0, np.int16), suits
        # A single bit, less 1, has as many bits set as its position. An empty lane must still be in range.
        call.high_card[v] = popcount(top(ranks | 1) - 1) + 2


def count_suits_and_ranks(call: CountSuitsAndRanks, block: Block) -> None:
    """Count the cards of each suit, and the ranks in each five that could be a straight."""
    for v in range(block.vectors):
        ranks = longest = two = three = splat(0, np.int16)
        for suit in range(4):
            length = popcount(call.cards[suit][v])
            ranks, longest = ranks | call.cards[suit][v], where(length > longest, length, longest)
        # Bit n of `three` comes to say that at least three of the five ranks from n up are there.
        one = shifted = with_low_ace(ranks, call.lowest_rank)
        for _ in range(4):
            shifted >>= 1
            one, two, three = one | shifted, two | (one & shifted), three | (two & shifted)
        call.longest_suit[v], call.ranks[v], call.low_ranks[v] = (
            longest,
            popcount(ranks),
            popcount(ace_low(ranks) & 255),
        )
        call.three_to_a_straight[v] = cast(three != 0, np.int16)
