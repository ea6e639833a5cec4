"""Deal poker cards, from ranges and from the pack."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, cast, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import draw_below, next_bits, open_streams
from cardsim.lanes.vector import Lanes
from cardsim.model.program import LANES


def draw_combos(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Give each seat two cards from its range. All seats draw freely, and on any clash all draw again.

    out: two places in the pack for each seat; then scratch rows, one for each seat and three more.
    args: the seats; for each, its number of combos, where they start in the data, and whether they have weights.
    data: 16-bit combos, a card to a byte. Weighted ones have an alias table: each is followed by another combo,
    and by the two halves of a 32-bit threshold from which on that one is taken.
    """
    seats, table = args[0], as_scalars(data, np.uint16)
    sound, low, high = out[3 * seats], out[3 * seats + 1], out[3 * seats + 2]
    streams, filled = open_streams(block, 1), 0
    while filled < block.vectors * LANES:
        vectors = block.vectors - filled // LANES
        for seat in range(seats):
            size, start, drawn = args[1 + 3 * seat], args[2 + 3 * seat], out[2 * seats + seat]
            surplus, combos = 65536 % size, as_scalars(drawn, np.uint16)
            for v in range(vectors):
                streams, drawn[v] = draw_below(streams, size, surplus)
            if args[3 + 3 * seat]:
                for v in range(vectors):
                    streams, bits = next_bits(streams)
                    streams, more = next_bits(streams)
                    low[v], high[v] = cast(bits, np.int16), cast(more, np.int16)
                for lane in range(vectors * LANES):
                    at = start + 4 * combos[lane]
                    coin = as_scalars(low, np.uint16)[lane] + 65536 * as_scalars(high, np.uint16)[lane]
                    combos[lane] = table[at + (coin >= table[at + 2] + 65536 * table[at + 3])]
            else:
                for lane in range(vectors * LANES):
                    combos[lane] = table[start + combos[lane]]
        for v in range(vectors):
            sound[v] = _no_clash(out, 2 * seats, seats, v)
        # Each candidate is written, and only a sound one is stepped past. A row has room for those left over.
        end = filled
        for seat in range(seats):
            kept, combos, end = (
                as_scalars(out[2 * seat], np.uint16),
                as_scalars(out[2 * seats + seat], np.uint16),
                filled,
            )
            for lane in range(vectors * LANES):
                kept[end] = combos[lane]
                end += as_scalars(sound, np.int16)[lane]
        filled = end
    for seat in range(seats):
        for v in range(block.vectors):
            combo = out[2 * seat][v]
            out[2 * seat][v], out[2 * seat + 1][v] = combo & 255, combo >> 8


@inline
def _no_clash(rows: Rows, first: int, seats: int, v: int) -> Lanes:
    sound: Lanes = splat(1, np.int16)
    for seat in range(first + 1, first + seats):
        a, b = rows[seat][v] & 255, rows[seat][v] >> 8
        for other in range(first, seat):
            c, d = rows[other][v] & 255, rows[other][v] >> 8
            sound = where((a == c) | (a == d) | (b == c) | (b == d), 0, sound)
    return sound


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
