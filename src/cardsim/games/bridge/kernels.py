"""Deal bridge hands and count their cards. `cardsim.lanes.kernel` explains the arguments.

A holding is a seat's cards in one suit, with a bit for each rank and the two lowest.
"""

import numpy as np

from cardsim.lanes.intrinsics import popcount, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import draw_below, open_streams
from cardsim.lanes.vector import Lanes


def deal(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Whole deals, as 16 holdings: North's spades, hearts, diamonds and clubs, then East's, and so on.

    Each card goes to a seat in proportion to the room that the seat has left, which makes every deal
    equally likely. args: the 16 predealt holdings; the four suits' cards to deal; each seat's room.
    data: `65536 % n` for each n.
    """
    streams = open_streams(block)
    for v in range(block.vectors):
        # Rooms and holdings are cumulative: North's; North's and East's; those of all but West.
        room1 = splat(args[20], np.int16)
        room2 = room1 + args[21]
        room3 = room2 + args[22]
        left = args[20] + args[21] + args[22] + args[23]
        for suit in range(4):
            held1 = held2 = held3 = splat(0, np.int16)
            cards = args[16 + suit]
            while cards:
                card = cards & -cards
                streams, place = draw_below(streams, left, data[left])
                room1, held1 = _offer(card, place, room1, held1)
                room2, held2 = _offer(card, place, room2, held2)
                room3, held3 = _offer(card, place, room3, held3)
                cards ^= card
                left -= 1
            out[suit][v] = held1 | args[suit]
            out[4 + suit][v] = (held2 ^ held1) | args[4 + suit]
            out[8 + suit][v] = (held3 ^ held2) | args[8 + suit]
            out[12 + suit][v] = (held3 ^ args[16 + suit]) | args[12 + suit]


@inline
def _offer(card: int, place: Lanes, room: Lanes, held: Lanes) -> tuple[Lanes, Lanes]:
    taken = place < room
    return where(taken, room - 1, room), where(taken, held + card, held)


def count_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """How many cards of some ranks the holdings have. args: how many holdings, 1 or 4; the ranks."""
    result, ranks = out[0], args[1]
    if args[0] == 1:
        holding = rows[0]
        for v in range(block.vectors):
            result[v] = popcount(holding[v] & ranks)
    else:
        s, h, d, c = rows[0], rows[1], rows[2], rows[3]
        for v in range(block.vectors):
            majors = popcount(s[v] & ranks) + popcount(h[v] & ranks)
            result[v] = majors + popcount(d[v] & ranks) + popcount(c[v] & ranks)
