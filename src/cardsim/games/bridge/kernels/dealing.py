"""Make whole deals: at random, by exchanging hands, or from a list or a library."""

import numpy as np

from cardsim.games.bridge.kernels.declarations import (
    WINDOW_DEALS,
    DealCards,
    ExchangeHands,
    JoinHands,
    LoadDeals,
    LoadLibrary,
)
from cardsim.jit.intrinsics import as_vectors, cast, load, scalars, splat, where
from cardsim.jit.kernel import Block, call_address, inline, start_of
from cardsim.jit.streams import draw_batches, open_streams
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import LANES

# Rooms and holdings are kept as three running totals: North's, North's and East's, and those of all but West. So one
# comparison for each total places a card, and West needs none. They are bytes, so that a register holds more lanes.
Cumulative = tuple[Lanes, Lanes, Lanes]


def deal_cards(call: DealCards, block: Block) -> None:
    """Make all of a vector's draws, and then deal each suit in two halves, so that each half's ranks fit a byte."""
    streams, draws = open_streams(block, call.stream), as_vectors(call.draws, np.int8)
    holdings, predealt = call.holdings, call.predealt
    for v in range(block.vectors):
        streams = draw_batches(streams, call, draws)
        shared, dealt = _rooms(call.shared_rooms, 0, v), 0
        for suit in range(4):
            cards, rooms = call.pack[suit], _rooms(call.own_rooms, 3 * suit, v) if call.has_own_rooms[suit] else shared
            rooms, dealt, low = _deal_byte(cards & 255, draws, dealt, rooms)
            rooms, dealt, high = _deal_byte(cards >> 8, draws, dealt, rooms)
            shared = shared if call.has_own_rooms[suit] else rooms
            held1, held2, held3 = _joined(low[0], high[0]), _joined(low[1], high[1]), _joined(low[2], high[2])
            for seat, held in enumerate((held1, held2 ^ held1, held3 ^ held2, held3 ^ cards)):
                holdings[4 * seat + suit][v] = held | predealt[4 * seat + suit]


@inline
def _rooms(rows: list[Row], first: int, v: int) -> Cumulative:
    return cast(rows[first][v], np.int8), cast(rows[first + 1][v], np.int8), cast(rows[first + 2][v], np.int8)


@inline
def _deal_byte(cards: int, places: Row, dealt: int, rooms: Cumulative) -> tuple[Cumulative, int, Cumulative]:
    """Deal up to eight cards. The result is the rooms left, the number of draws used so far, and the cards held."""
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
    """Give a card to some seats, in the lanes where its draw falls within their room."""
    taken = place < room
    return where(taken, room - 1, room), where(taken, held + card, held)


@inline
def _joined(low: Lanes, high: Lanes) -> Lanes:
    holding: Lanes = cast(high, np.int16) << 8 | cast(low, np.int16) & 255
    return holding


def join_hands(call: JoinHands, block: Block) -> None:
    """Put together two parts of the pack that were dealt apart."""
    for holding in range(16):
        for v in range(block.vectors):
            call.holdings[holding][v] = call.first[holding][v] | call.second[holding][v]


def exchange_hands(call: ExchangeHands, block: Block) -> None:
    """Spread the block's first deals over all its lanes: each deal is followed by its copies."""
    copies = len(call.orders) // 4
    for lane in range(block.vectors * LANES):
        source, turn = lane // copies, lane % copies
        for seat in range(4):
            for suit in range(4):
                holding = scalars(call.dealt[4 * call.orders[4 * turn + seat] + suit])[source]
                scalars(call.holdings[4 * seat + suit])[lane] = holding


def load_deals(call: LoadDeals, block: Block) -> None:
    """Copy a deal from the table into each lane. The lanes past the last deal are dead, and repeat it."""
    for lane in range(block.vectors * LANES):
        deal = min(block.first + lane, call.deal_count - 1)
        for holding in range(16):
            scalars(call.holdings[holding])[lane] = call.deals[16 * deal + holding]
        for entry in range(len(call.tricks)):
            scalars(call.tricks[entry])[lane] = call.tables[20 * deal + entry]


def load_library(call: LoadLibrary, block: Block) -> None:
    """Decode the block's records, as `deal_files.zrd` describes them. If need be, call back to read their window."""
    offset = block.first % WINDOW_DEALS
    if call.window_end[0] != block.first - offset + WINDOW_DEALS:
        call.window_end[0] = 0
        call_address(call.reader[0], start_of(call.window), block)
        if block.vectors == 0:  # the reader has failed
            return
        call.window_end[0] = block.first - offset + WINDOW_DEALS
    for v in range(block.vectors):
        at = offset + v * LANES
        for suit in range(4):
            low, high = _seat_bits(load(call.window, suit * WINDOW_DEALS + at) >> 2 * suit)
            for seat, held in enumerate((low & (high ^ 8191), high & (low ^ 8191), low & high, (low | high) ^ 8191)):
                call.holdings[4 * seat + suit][v] = held
        if len(call.tricks):
            notrump = load(call.window, 4 * WINDOW_DEALS + at)
            majors, minors = load(call.window, 5 * WINDOW_DEALS + at), load(call.window, 6 * WINDOW_DEALS + at)
            is_blank = notrump | majors | minors == 0
            for strain, word in enumerate((majors, majors >> 16, minors, minors >> 16, notrump)):
                table = where(is_blank, -1, cast(word, np.int16))
                for seat in range(4):
                    call.tricks[4 * strain + seat][v] = table >> 4 * ((seat + 1) % 4) & 15


@inline
def _seat_bits(cards: Lanes) -> tuple[Lanes, Lanes]:
    """Split a suit's two-bit seat numbers, the ace's lowest, into a holding of low bits and one of high bits."""
    low = high = splat(0, np.int16)
    upper, lower = cast(cards, np.int16), cast(cards >> 16, np.int16)
    for card in range(13):
        seat = upper >> 2 * card if card < 8 else lower >> 2 * card - 16
        low, high = low << 1 | seat & 1, high << 1 | seat >> 1 & 1
    return low, high
