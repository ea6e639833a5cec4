"""Make whole deals: at random, by exchanging hands, or from a list."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, as_vectors, cast, splat, where
from cardsim.lanes.kernel import Block, Integers, Row, Rows, inline
from cardsim.lanes.streams import draw_batches, open_streams
from cardsim.lanes.vector import Lanes
from cardsim.model.program import LANES

# Rooms and holdings are cumulative here: North's; North's and East's; those of all but West. They are held in bytes.
Cumulative = tuple[Lanes, Lanes, Lanes]


def deal(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Each card goes to a seat in proportion to the room that the seat has left, so all deals are equally likely.

    out: the 16 holdings; a scratch row, with room for 53 vectors of bytes.
    rows: three cumulative rooms for each suit, then three that suits share.
    args: the 16 predealt holdings; the four suits' cards to deal; whether each suit has rooms of its own; the stream.
    data: `lanes.batches` with a draw for each card, below the room that is left for it.
    """
    streams, places = open_streams(block, args[24]), as_vectors(out[16], np.int8)
    for v in range(block.vectors):
        streams = draw_batches(streams, data, places)
        shared, dealt = _rooms(rows, 12, v), 0
        for suit in range(4):
            cards, rooms = args[16 + suit], _rooms(rows, 3 * suit, v) if args[20 + suit] else shared
            rooms, dealt, low = _deal_byte(cards & 255, places, dealt, rooms)
            rooms, dealt, high = _deal_byte(cards >> 8, places, dealt, rooms)
            shared = shared if args[20 + suit] else rooms
            held1, held2, held3 = _joined(low[0], high[0]), _joined(low[1], high[1]), _joined(low[2], high[2])
            out[suit][v] = held1 | args[suit]
            out[4 + suit][v] = (held2 ^ held1) | args[4 + suit]
            out[8 + suit][v] = (held3 ^ held2) | args[8 + suit]
            out[12 + suit][v] = (held3 ^ cards) | args[12 + suit]


@inline
def _rooms(rows: Rows, first: int, v: int) -> Cumulative:
    return cast(rows[first][v], np.int8), cast(rows[first + 1][v], np.int8), cast(rows[first + 2][v], np.int8)


@inline
def _deal_byte(cards: int, places: Row, dealt: int, rooms: Cumulative) -> tuple[Cumulative, int, Cumulative]:
    room1, room2, room3 = rooms
    held1 = held2 = held3 = splat(0, np.int8)
    while cards:
        card = cards & -cards
        room1, held1 = _offer(card, places[dealt], room1, held1)
        room2, held2 = _offer(card, places[dealt], room2, held2)
        room3, held3 = _offer(card, places[dealt], room3, held3)
        cards ^= card
        dealt += 1
    return (room1, room2, room3), dealt, (held1, held2, held3)


@inline
def _offer(card: int, place: Lanes, room: Lanes, held: Lanes) -> tuple[Lanes, Lanes]:
    taken = place < room
    return where(taken, room - 1, room), where(taken, held + card, held)


@inline
def _joined(low: Lanes, high: Lanes) -> Lanes:
    holding: Lanes = cast(high, np.int16) << 8 | cast(low, np.int16) & 255
    return holding


def join_hands(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Put together two parts of the pack that were dealt apart. rows: the 16 holdings of one, then of the other."""
    for holding in range(16):
        for v in range(block.vectors):
            out[holding][v] = rows[holding][v] | rows[16 + holding][v]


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
