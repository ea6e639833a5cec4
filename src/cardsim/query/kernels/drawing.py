"""Draw cards without replacement, or numbers with replacement."""

import numpy as np

from cardsim.jit.intrinsics import splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import draw_below, open_streams
from cardsim.jit.vector import Lanes
from cardsim.query.kernels.declarations import DrawCards, DrawNumbers


def draw_cards(call: DrawCards, block: Block) -> None:
    """Draw number k is a place among the cards that the draws before it have left, as in a Lehmer code."""
    cards, places, given, count, pack = call.cards, call.given, len(call.given), len(call.cards), call.pack_size
    for k in range(given):  # turn each card that is already dealt into the draw that would have given it
        for v in range(block.vectors):
            place = draw = places[k][v]
            for j in range(k):
                draw = where(places[j][v] < place, draw - 1, draw)
            cards[k][v] = draw
    streams = open_streams(block, 0)
    for k in range(given, count):
        card, bound = cards[k], pack - k
        surplus = 65536 % bound
        for v in range(block.vectors):
            streams, card[v] = draw_below(streams, bound, surplus)
    # Draw k counts among the cards that the earlier draws left. So step over each of those, the latest
    # first, and then over the gaps. Four vectors at once keep the processor busy during each one's wait.
    for k in range(count - 1, -1, -1):
        card = cards[k]
        for v in range(0, block.vectors, 4):
            a, b, c, d = card[v], card[v + 1], card[v + 2], card[v + 3]
            for j in range(k - 1, -1, -1):
                taken = cards[j]
                a, b = _step_over(a, taken[v], 1), _step_over(b, taken[v + 1], 1)
                c, d = _step_over(c, taken[v + 2], 1), _step_over(d, taken[v + 3], 1)
            for j in range(len(call.gap_starts)):
                gap, length = splat(call.gap_starts[j], np.int16), call.gap_lengths[j]
                a, b = _step_over(a, gap, length), _step_over(b, gap, length)
                c, d = _step_over(c, gap, length), _step_over(d, gap, length)
            card[v], card[v + 1], card[v + 2], card[v + 3] = a, b, c, d


@inline
def _step_over(card: Lanes, gap: Lanes, length: int) -> Lanes:
    stepped: Lanes = where(card >= gap, card + length, card)
    return stepped


def draw_numbers(call: DrawNumbers, block: Block) -> None:
    """Draw a number to each row, from 0 up to its bound."""
    streams = open_streams(block, 2)
    for k in range(len(call.bounds)):
        bound, surplus = call.bounds[k], 65536 % call.bounds[k]
        for v in range(block.vectors):
            streams, call.numbers[k][v] = draw_below(streams, bound, surplus)
