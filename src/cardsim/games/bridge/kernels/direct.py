"""Deal only where a seat's hand is in a set. `analysis.direct` makes the tables.

Each deal of a block is *drawn* with a small chance, and the others are passed over, since they cannot match. A lane
holds a drawn deal, and `block.offsets` has its place in the block.
"""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, cast, divide, mask_bits, part_of, popcount, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import FIRST_PURPOSE, Streams, bits_of_deal, next_bits, number_below, open_streams
from cardsim.lanes.vector import Lanes
from cardsim.model.program import BLOCK_DEALS, LANES

_GROUPS, _SECOND, _GROUP_CARDS, _CASES = 4, 5, 6, 26
"""The args: the pack's suits; how many groups the second seat takes from; whether it must fit; five groups, by suit.
Then for each case the points that a suit can have, and the second and third seats' rooms."""
_SCALE, _WORD, _CLASSES, _GUIDE, _NODE_PLACES, _NODES, _CASE_TABLES = range(7)
"""The data: minus one over the logarithm of the chance to pass a deal over; a word to write to; `_class_tables`;
`_second_tables`; and each case's `_case_tables`."""


def draw_first_seat(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Choose the deals to draw, and the first seat's hand in each. rows: `alive`.

    out: that hand; the cards left; the case; the third seat's room; the second's in each group.
    """
    classes, guide, alive = part_of(data, _CLASSES), part_of(data, _GUIDE), as_scalars(rows[0], np.int16)
    offset, lane, living = -1, 0, 0
    for turn in range(BLOCK_DEALS):
        gap = (
            _logarithm(bits_of_deal(block, turn, FIRST_PURPOSE), part_of(data, _WORD))
            * as_scalars(part_of(data, _SCALE), np.float64)[0]
        )
        offset += 1 + int(min(gap, 2.0**60))
        if offset >= block.deals:
            break
        bits = bits_of_deal(block, turn, FIRST_PURPOSE + 1) >> 1
        at = guide[1 + (bits >> guide[0])]
        while classes[3 * at] <= bits:
            at += 1
        chosen, purpose = classes[3 * at + 1], FIRST_PURPOSE + 4
        case = chosen >> 48
        for half in range(2):
            purpose = _draw_half(out, lane, turn, purpose, half, chosen, args, data, block)
        as_scalars(out[8], np.int16)[lane], as_scalars(out[9], np.int16)[lane] = case, args[_CASES + 3 * case + 2]
        fits = True
        if args[_SECOND]:
            fits = _draw_take(out, lane, turn, as_scalars(classes, np.float64)[3 * at + 2], args, data, block)
        else:
            as_scalars(out[10], np.int16)[lane] = args[_CASES + 3 * case + 1]
        block.offsets[lane], alive[lane] = offset, fits and block.start <= block.first + offset < block.stop
        living, lane = living + alive[lane], lane + fits
    block.vectors, block.alive, block.sparse = (lane + LANES - 1) // LANES, living, 1
    for spare in range(lane, block.vectors * LANES):  # they are dead, but must still hold a deal
        alive[spare] = 0
        for row in range(10 + args[_GROUPS]):
            as_scalars(out[row], np.int16)[spare] = as_scalars(out[row], np.int16)[0]


@inline
def _logarithm(bits: int, word: Integers) -> float:
    """Of 63 bits as a fraction. It takes only steps that every processor rounds alike, which a library's need not."""
    as_scalars(word, np.float64)[0] = bits + 0.5
    exponent = (word[0] - 0x3FE6A09E667F3BCD) >> 52  # what is left lies between the root of a half and the root of two
    word[0] -= exponent << 52
    rest = as_scalars(word, np.float64)[0]
    ratio, series = (rest - 1) / (rest + 1), 0.0
    for odd in range(21, 0, -2):
        series = series * (ratio * ratio) + 2 / odd
    return float((exponent - 63) * 0.6931471805599453 + ratio * series)


@inline
def _draw_half(
    out: Rows, lane: int, turn: int, purpose: int, half: int, chosen: int, args: Integers, data: Integers, block: Block
) -> int:
    """Draw evenly among the pairs of holdings that have a class's lengths and points in the majors, or the minors."""
    case, suit, points = chosen >> 48, 2 * half, chosen >> 32 + 8 * half & 255
    width, cells = args[_CASES + 3 * case], part_of(data, _CASE_TABLES + 2 * case)
    first = 2 * width * (14 * suit + (chosen >> 8 * suit & 255))
    second = 2 * width * (14 * suit + 14 + (chosen >> 8 * suit + 8 & 255)) + 2 * points
    own, pairs = max(0, points - width + 1), 0
    for share in range(own, min(points + 1, width)):
        pairs += cells[first + 2 * share] * cells[second - 2 * share]
    purpose, pair = number_below(block, turn, purpose, pairs)
    while pair >= cells[first + 2 * own] * cells[second - 2 * own]:
        pair, own = pair - cells[first + 2 * own] * cells[second - 2 * own], own + 1
    holdings, others = as_scalars(part_of(data, _CASE_TABLES + 2 * case + 1), np.int16), cells[second - 2 * own]
    a, b = holdings[cells[first + 2 * own + 1] + pair // others], holdings[cells[second - 2 * own + 1] + pair % others]
    as_scalars(out[suit], np.int16)[lane], as_scalars(out[suit + 1], np.int16)[lane] = a, b
    as_scalars(out[4 + suit], np.int16)[lane], as_scalars(out[5 + suit], np.int16)[lane] = (
        args[suit] & ~a,
        args[suit + 1] & ~b,
    )
    return purpose


@inline
def _draw_take(out: Rows, lane: int, turn: int, ceiling: float, args: Integers, data: Integers, block: Block) -> bool:
    """Draw the second seat's take. The first hand stands in proportion to the hands that it leaves the second."""
    index, nodes = 0, part_of(data, _NODES)
    for group in range(args[_GROUPS] - 1, -1, -1):
        index *= 14
        for suit in range(4):
            index += popcount(as_scalars(out[suit], np.int16)[lane] & args[_GROUP_CARDS + 4 * group + suit])
    node = as_scalars(part_of(data, _NODE_PLACES), np.int32)[index]
    hand, take, left = (
        int((bits_of_deal(block, turn, FIRST_PURPOSE + 2) >> 10) * 2.0**-53 * nodes[node + 1]),
        0,
        nodes[0],
    )
    while left > 1:
        take, left = take + left // 2 * (nodes[node + 1 + take + left // 2] <= hand), left - left // 2
    for group in range(args[_GROUPS]):
        as_scalars(out[10 + group], np.int16)[lane] = nodes[1 + take] >> 8 * group & 255
    luck = (bits_of_deal(block, turn, FIRST_PURPOSE + 3) >> 10) * 2.0**-53
    return bool(luck * ceiling < as_scalars(nodes, np.float64)[node])


def take_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """A seat takes so many cards from each group, each in proportion to the room that it has left.

    rows: the cards that are left; the rooms. out: those taken; those still left.
    args: the purpose of its streams; how many groups; each one's cards, by suit.
    """
    streams = open_streams(block, args[0])
    for v in range(block.vectors):
        for suit in range(4):
            out[suit][v] = splat(0, np.int16)
        for group in range(args[1]):
            room, left = rows[4 + group][v], splat(0, np.int16)
            for suit in range(4):
                left += popcount(rows[suit][v] & args[2 + 4 * group + suit])
            for suit in range(4):
                pool, held, cards = rows[suit][v], out[suit][v], args[2 + 4 * group + suit]
                while cards:
                    card = cards & -cards
                    streams, place = _draw_below_each(streams, left)
                    taken = where(place < room, pool & card, 0)
                    room, left = room - cast(taken != 0, np.int16), left - cast(pool & card != 0, np.int16)
                    held, cards = held | taken, cards ^ card
                out[suit][v] = held
        for suit in range(4):
            out[4 + suit][v] = rows[suit][v] ^ out[suit][v]


@inline
def _draw_below_each(streams: Streams, bounds: Lanes) -> tuple[Streams, Lanes]:
    """As `draw_below`, with a bound for each lane. A surplus is less than its bound, so it is seldom worked out."""
    unsigned = cast(bounds, np.uint16)
    streams, bits = next_bits(streams)
    if mask_bits(bits * unsigned < unsigned):
        wide = cast(where(bounds == 0, 1, bounds), np.int32)
        surplus = cast(65536 - divide(splat(65536, np.int32), wide) * wide, np.uint16)
        while mask_bits(bits * unsigned < surplus):
            streams, fresh = next_bits(streams)
            bits = where(bits * unsigned < surplus, fresh, bits)
    return streams, cast((cast(bits, np.uint32) * cast(unsigned, np.uint32)) >> 16, np.int16)


def seat_hands(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Put the hands in their seats. rows: the case; the hands, as they were drawn.

    args: the cases; the 16 predealt holdings; for each case, each seat's turn.
    """
    for case in range(args[0]):
        for holding in range(16):
            drawn, seated = rows[1 + 4 * args[17 + 4 * case + holding // 4] + holding % 4], out[holding]
            for v in range(block.vectors):
                seated[v] = where(rows[0][v] >= case, drawn[v] | args[1 + holding], seated[v])


def drop_overlaps(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """A deal that fits several cases stands only where the first of them drew it. rows: `alive`; the case; the deal.

    args: for each case, its seat and its number of totals. data: each case's `_membership`.
    """
    alive = as_scalars(rows[0], np.int16)
    for lane in range(block.vectors * LANES):
        for case in range(as_scalars(rows[1], np.int16)[lane]):
            shape = total = least = 0
            for suit in range(4):
                holding = np.int64(as_scalars(rows[2 + 4 * args[2 * case] + suit], np.int16)[lane])
                points = as_scalars(part_of(data, 2 * case), np.int16)[8192 * suit + holding]
                shape, total, least = (
                    14 * shape + popcount(holding) if suit < 3 else shape,
                    total + points,
                    min(least, points),
                )
            if least == 0 and as_scalars(part_of(data, 2 * case + 1), np.int16)[shape * args[2 * case + 1] + total]:
                block.alive -= alive[lane]
                alive[lane] = 0
