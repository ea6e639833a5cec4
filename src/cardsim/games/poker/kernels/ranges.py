"""Draw hands from ranges, and find whether a hand lies in one. Hands and sets are as `ranges.subsets` has them."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, cast, lowest_bit, part_of, popcount, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import FIRST_PURPOSE, bits_of_deal, draw_below, next_bits, number_below, open_streams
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


def draw_hands(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Give each seat a hand of any size from its range. At the first failure, all draw again.

    A narrow range draws from its list, and fails on a clash. A wide one is dealt cards, and fails if it lacks them.
    out: places in the pack. args: the seats; the set of known cards; for each seat its first
    row, its number of cards, and if it is wide, where in args each level's chance of being taken is, in 62 bits.
    data: the binomials; the nodes; each seat's list of hands or table of levels. A node has its number of choices,
    and for each a threshold on 62 bits, the start and size of a stretch of the list, and the next seat's node.
    """
    gone, nodes = args[1], part_of(data, 1)
    for lane in range(block.vectors * LANES):
        purpose, seat, node, used = FIRST_PURPOSE, 0, 0, gone
        while seat < args[0]:
            row, cards, chances, own = (
                args[2 + 3 * seat],
                args[3 + 3 * seat],
                args[4 + 3 * seat],
                part_of(data, 2 + seat),
            )
            hand = held = 0
            if chances:
                purpose, held = _deal(block, lane, purpose, cards, used)
                chance = args[chances + as_scalars(own, np.uint8)[_number(held, part_of(data, 0))]]
                sound = bits_of_deal(block, lane, purpose + 1) >> 1 < chance
                hand = as_hand(held)
            else:
                at, left = node + 1, nodes[node]
                while left > 1:
                    passed = bits_of_deal(block, lane, purpose + 1) >> 1 >= nodes[at + 4 * (left // 2 - 1)]
                    at, left = at + 4 * (left // 2) * passed, left - left // 2
                purpose, place = number_below(block, lane, purpose + 2, nodes[at + 2])
                hand, node = own[nodes[at + 1] + place], nodes[at + 3]
                held = as_set(hand, cards)
                sound = held & used == 0
            purpose += 2
            if sound:
                for k in range(cards):
                    card = hand >> 8 * k & 63
                    as_scalars(out[row + k], np.int16)[lane] = card - popcount(gone & ((1 << card) - 1))
            seat, node, used = (seat + 1, node, used | held) if sound else (0, 0, gone)


@inline
def _deal(block: Block, lane: int, purpose: int, cards: int, used: int) -> tuple[int, int]:
    """The next purpose, and a set of unused cards. Each six bits name a card, which is taken if it is free."""
    free = pack = (2**52 - 1) & ~used
    while cards:
        bits = bits_of_deal(block, lane, purpose)
        for piece in range(10):
            card = bits >> 6 * piece & 63
            taken = free >> card & (cards > 0)
            free, cards = free ^ taken << card, cards - taken
        purpose += 1
    return purpose, pack ^ free


def find_in_table(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Whether a hand lies in a range. rows: its cards. args: how many. data: the binomials; the table of levels."""
    for lane in range(block.vectors * LANES):
        held = 0
        for k in range(args[0]):
            held |= 1 << as_scalars(rows[k], np.int16)[lane]
        level = as_scalars(part_of(data, 1), np.uint8)[_number(held, part_of(data, 0))]
        as_scalars(out[0], np.int16)[lane] = level != 0


def find_in_list(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The same for stud. args: how many cards; how many hands. data: the hands, rising."""
    for lane in range(block.vectors * LANES):
        hand = as_hand(1 << as_scalars(rows[0], np.int16)[lane] | 1 << as_scalars(rows[1], np.int16)[lane])
        for k in range(2, args[0]):
            hand |= int(as_scalars(rows[k], np.int16)[lane]) << 8 * k
        low, left = 0, args[1]
        while left > 1:
            low += left // 2 * (data[low + left // 2] <= hand)
            left -= left // 2
        as_scalars(out[0], np.int16)[lane] = data[low] == hand


@inline
def as_set(hand: int, cards: int) -> int:
    """A hand's cards, in no order."""
    held = 0
    for k in range(cards):
        held |= 1 << (hand >> 8 * k & 63)
    return held


@inline
def as_hand(held: int) -> int:
    """A set's cards, from the highest."""
    hand = 0
    while held:
        hand, held = hand << 8 | lowest_bit(held), held & (held - 1)
    return hand


@inline
def _number(held: int, binomials: Integers) -> int:
    number = place = 0
    while held:
        place += 1
        number, held = number + binomials[64 * place + lowest_bit(held)], held & (held - 1)
    return number
