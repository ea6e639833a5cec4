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
    # Draw k counts among the cards that the earlier draws left. So step over each of those, the latest first, and then
    # over the gaps. Four vectors at once keep the processor busy during each one's wait. Meanwhile each card is held
    # as one more than it is, since `>` takes fewer instructions than `>=`.
    for k in range(count - 1, -1, -1):
        card, start, earlier = (cards[k], places[k], 0) if k < given else (cards[k], cards[k], k)
        for v in range(0, block.vectors, 4):
            a, b, c, d = start[v] + 1, start[v + 1] + 1, start[v + 2] + 1, start[v + 3] + 1
            for j in range(earlier - 1, -1, -1):
                taken = cards[j]
                a, b = _step_over(a, taken[v], 1), _step_over(b, taken[v + 1], 1)
                c, d = _step_over(c, taken[v + 2], 1), _step_over(d, taken[v + 3], 1)
            for j in range(len(call.gap_starts)):
                gap, length = splat(call.gap_starts[j], np.int16), call.gap_lengths[j]
                a, b = _step_over(a, gap, length), _step_over(b, gap, length)
                c, d = _step_over(c, gap, length), _step_over(d, gap, length)
            card[v], card[v + 1], card[v + 2], card[v + 3] = a - 1, b - 1, c - 1, d - 1


@inline
def _step_over(raised_card: Lanes, gap: Lanes, length: int) -> Lanes:
    stepped: Lanes = raised_card + where(raised_card > gap, length, 0)
    return stepped


def draw_numbers(call: DrawNumbers, block: Block) -> None:
    """Draw a number to each row, from 0 up to its bound."""
    streams = open_streams(block, 2)
    for k in range(len(call.bounds)):
        bound, surplus = call.bounds[k], 65536 % call.bounds[k]
        for v in range(block.vectors):
            streams, call.numbers[k][v] = draw_below(streams, bound, surplus)
