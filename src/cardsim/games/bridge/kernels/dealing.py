"""Make whole deals: at random, with given suit lengths, by exchanging hands, or from a list."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import Streams, draw_below, open_streams
from cardsim.lanes.vector import Lanes
from cardsim.model.program import LANES

# Rooms and holdings are cumulative here: North's; North's and East's; those of all but West.
Cumulative = tuple[Lanes, Lanes, Lanes]


def deal(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Each card goes to a seat in proportion to the room that the seat has left, so all deals are equally likely.

    args: the 16 predealt holdings; the four suits' cards to deal; the four cumulative rooms.
    data: `65536 % n` for each n.
    """
    streams = open_streams(block, 0)
    for v in range(block.vectors):
        rooms, left = (splat(args[20], np.int16), splat(args[21], np.int16), splat(args[22], np.int16)), args[23]
        for suit in range(4):
            streams, rooms, left = _deal_suit(out, v, suit, args, data, streams, rooms, left)


def deal_lengths(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Deal as `deal` does, but with rooms of their own for some suits.

    rows: three cumulative rooms for each suit, then three for the other suits together.
    args: the 16 predealt holdings; the four suits' cards to deal; for each suit, how many those are if it has
    rooms of its own, or else 0; how many cards the other suits have.
    """
    streams = open_streams(block, 0)
    for v in range(block.vectors):
        rooms, left = (rows[12][v], rows[13][v], rows[14][v]), args[24]
        for suit in range(4):
            if args[20 + suit]:
                own = (rows[3 * suit][v], rows[3 * suit + 1][v], rows[3 * suit + 2][v])
                streams, _, _ = _deal_suit(out, v, suit, args, data, streams, own, args[20 + suit])
            else:
                streams, rooms, left = _deal_suit(out, v, suit, args, data, streams, rooms, left)


@inline
def _deal_suit(
    out: Rows, v: int, suit: int, args: Integers, surpluses: Integers, streams: Streams, rooms: Cumulative, left: int
) -> tuple[Streams, Cumulative, int]:
    room1, room2, room3 = rooms
    held1 = held2 = held3 = splat(0, np.int16)
    cards = args[16 + suit]
    while cards:
        card = cards & -cards
        streams, place = draw_below(streams, left, surpluses[left])
        room1, held1 = _offer(card, place, room1, held1)
        room2, held2 = _offer(card, place, room2, held2)
        room3, held3 = _offer(card, place, room3, held3)
        cards ^= card
        left -= 1
    out[suit][v] = held1 | args[suit]
    out[4 + suit][v] = (held2 ^ held1) | args[4 + suit]
    out[8 + suit][v] = (held3 ^ held2) | args[8 + suit]
    out[12 + suit][v] = (held3 ^ args[16 + suit]) | args[12 + suit]
    return streams, (room1, room2, room3), left


@inline
def _offer(card: int, place: Lanes, room: Lanes, held: Lanes) -> tuple[Lanes, Lanes]:
    taken = place < room
    return where(taken, room - 1, room), where(taken, held + card, held)


def exchange_hands(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Follow each deal with copies in other seats. args: the deals in a group; for each, whose hand each seat has."""
    for lane in range(block.vectors * LANES):
        source, turn = lane // args[0], lane % args[0]
        for seat in range(4):
            for suit in range(4):
                holding = as_scalars(rows[4 * args[1 + 4 * turn + seat] + suit], np.int16)[source]
                as_scalars(out[4 * seat + suit], np.int16)[lane] = holding


def load_deals(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Take deals from the data, which has 16 holdings of 16 bits for each. args: how many it has."""
    for lane in range(block.vectors * LANES):
        first = 16 * min(block.first + lane, args[0] - 1)
        for holding in range(16):
            as_scalars(out[holding], np.int16)[lane] = as_scalars(data, np.int16)[first + holding]
