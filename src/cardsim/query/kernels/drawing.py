"""Draw cards from a pack, or numbers that are put back."""

import numpy as np

from cardsim.lanes.intrinsics import splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import draw_below, open_streams
from cardsim.lanes.vector import Lanes


def draw_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Deal distinct cards, one to each row.

    rows: the places in the pack of the first cards, if ranges have chosen them. args: how many those are; how many
    cards in all; the cards in the pack; how many gaps it has; each gap's first card and length, rising.
    """
    given, count, pack, gaps = args[0], args[1], args[2], args[3]
    for k in range(given):  # make each the draw that would have given it
        for v in range(block.vectors):
            place = draw = rows[k][v]
            for j in range(k):
                draw = where(rows[j][v] < place, draw - 1, draw)
            out[k][v] = draw
    streams = open_streams(block, 0)
    for k in range(given, count):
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
                gap, length = splat(args[4 + 2 * j], np.int16), args[5 + 2 * j]
                a, b = _step_over(a, gap, length), _step_over(b, gap, length)
                c, d = _step_over(c, gap, length), _step_over(d, gap, length)
            card[v], card[v + 1], card[v + 2], card[v + 3] = a, b, c, d


@inline
def _step_over(card: Lanes, gap: Lanes, length: int) -> Lanes:
    stepped: Lanes = where(card >= gap, card + length, card)
    return stepped


def draw_numbers(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Draw a number to each row, from 0 up to its bound. args: how many rows; their bounds."""
    streams = open_streams(block, 2)
    for k in range(args[0]):
        bound, surplus = args[1 + k], 65536 % args[1 + k]
        for v in range(block.vectors):
            streams, out[k][v] = draw_below(streams, bound, surplus)
