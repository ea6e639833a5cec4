"""The kernels of direct sampling. `cardsim.games.bridge.direct.sampling` describes the method."""

from typing import Any

import numpy as np

from cardsim.games.bridge.kernels.declarations import DrawFirstSeat, DropOverlaps, PlaceHands, TakeCards
from cardsim.jit.intrinsics import cast, divide, mask_bits, popcount, scalars, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import Streams, bits_at, first_counter, next_bits, number_below, open_streams
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import BLOCK_DEALS, LANES

_FOR_GAP, _FOR_CLASS, _FOR_TAKE, _FOR_FIT, _FOR_HOLDINGS = range(5)
"""What each of the first numbers of a drawn deal's random stream is for."""


def draw_first_seat(call: DrawFirstSeat, block: Block) -> None:
    """Step from one drawn deal to the next by a geometric gap, and draw a class and then a hand in it."""
    alive, offset, lane, living = scalars(call.alive), -1, 0, 0
    for turn in range(BLOCK_DEALS):
        first = first_counter(block, turn)
        gap = _logarithm(bits_at(block, first + _FOR_GAP)) * call.gap_scale[0]
        offset += 1 + int(min(gap, 2.0**60))
        if offset >= block.deals:
            break
        number = _draw_class(call, bits_at(block, first + _FOR_CLASS) >> 1)
        chosen = call.classes[number]
        counter = _draw_two_suits(call, chosen, 0, lane, first + _FOR_HOLDINGS, block)
        _draw_two_suits(call, chosen, 2, lane, counter, block)
        scalars(call.case)[lane], scalars(call.third_room)[lane] = chosen.case, call.third_rooms[chosen.case]
        fits = True
        if call.second_must_fit:
            fits = _draw_second_take(call, lane, first, call.class_odds[number].ceiling, block)
        else:
            scalars(call.second_take[0])[lane] = call.second_rooms[chosen.case]
        block.offsets[lane], alive[lane] = offset, fits and block.start <= block.first + offset < block.stop
        living, lane = living + alive[lane], lane + fits

    block.vectors, block.alive, block.sparse = (lane + LANES - 1) // LANES, living, 1
    for spare in range(lane, block.vectors * LANES):  # the last vector's dead lanes must hold valid values too
        alive[spare] = 0
        scalars(call.case)[spare], scalars(call.third_room)[spare] = scalars(call.case)[0], scalars(call.third_room)[0]
        for rows in (call.hand, call.cards_left, call.second_take):
            _copy_first_lane(rows, spare)


@inline
def _copy_first_lane(rows: list[Row], lane: int) -> None:
    for k in range(len(rows)):
        scalars(rows[k])[lane] = scalars(rows[k])[0]


@inline
def _logarithm(bits: int) -> float:
    """The natural logarithm of `bits / 2**63`.

    It uses only operations that all processors round alike, which a library's logarithm need not. The exponent is taken
    from the float's bits, and the rest comes from the series for the inverse hyperbolic tangent.
    """
    word = np.float64(bits + 0.5).view(np.int64)
    exponent = (word - 0x3FE6A09E667F3BCD) >> 52  # so that the rest is between sqrt(1/2) and sqrt(2)
    rest = np.int64(word - (exponent << 52)).view(np.float64)
    ratio, series = (rest - 1) / (rest + 1), 0.0
    for odd in range(21, 0, -2):
        series = series * (ratio * ratio) + 2 / odd
    return float((exponent - 63) * 0.6931471805599453 + ratio * series)


@inline
def _draw_class(call: DrawFirstSeat, bits: int) -> int:
    """The class for 62 random bits. The guide table gives a start, and a short linear search finishes."""
    number: int = call.guide[bits >> call.guide_shift]
    while call.class_odds[number].threshold <= bits:
        number += 1
    return number


@inline
def _draw_two_suits(call: DrawFirstSeat, chosen: Any, suit: int, lane: int, counter: int, block: Block) -> int:
    """Draw evenly among the pairs of holdings that have a class's lengths and points, in the majors or the minors.

    `suit` is the first of the two. `counter` numbers the deal's random draws, and the next unused one is returned.
    """
    first_length, second_length, points = (
        (chosen.diamonds, chosen.clubs, chosen.minor_points)
        if suit
        else (chosen.spades, chosen.hearts, chosen.major_points)
    )
    width, groups = call.point_counts[chosen.case], call.holding_groups[chosen.case]
    # If the first suit has `own` of the points, the two suits' groups are `first + own` and `second - own`.
    first, second = width * (14 * suit + first_length), width * (14 * (suit + 1) + second_length) + points
    own, pairs = max(0, points - width + 1), 0
    for share in range(own, min(points + 1, width)):
        pairs += groups[first + share].count * groups[second - share].count
    counter, pair = number_below(block, counter, pairs)
    while pair >= groups[first + own].count * groups[second - own].count:
        pair, own = pair - groups[first + own].count * groups[second - own].count, own + 1

    holdings, others = call.holdings[chosen.case], groups[second - own].count
    a, b = holdings[groups[first + own].start + pair // others], holdings[groups[second - own].start + pair % others]
    scalars(call.hand[suit])[lane], scalars(call.cards_left[suit])[lane] = a, call.pack[suit] & ~a
    scalars(call.hand[suit + 1])[lane], scalars(call.cards_left[suit + 1])[lane] = b, call.pack[suit + 1] & ~b
    return counter


@inline
def _draw_second_take(call: DrawFirstSeat, lane: int, first: int, ceiling: float, block: Block) -> bool:
    """Draw the second seat's take. The first hand is accepted in proportion to the hands that it leaves the second."""
    groups, index = len(call.second_take), 0
    for group in range(groups - 1, -1, -1):
        index *= 14
        for suit in range(4):
            index += popcount(scalars(call.hand[suit])[lane] & call.group_cards[4 * group + suit])
    first_take = call.first_takes[index]

    start, take, left = first_take * call.take_count, 0, call.take_count
    hand = int(_fraction(bits_at(block, first + _FOR_TAKE)) * call.running_ways[start + left - 1])
    while left > 1:  # a binary search
        take, left = take + left // 2 * (call.running_ways[start + take + left // 2 - 1] <= hand), left - left // 2
    for group in range(groups):
        scalars(call.second_take[group])[lane] = call.takes[take] >> 8 * group & 255
    return bool(_fraction(bits_at(block, first + _FOR_FIT)) * ceiling < call.fit_chances[first_take])


@inline
def _fraction(bits: int) -> float:
    """From 63 random bits to a number from 0 up to 1."""
    return (bits >> 10) * 2.0**-53


def take_cards(call: TakeCards, block: Block) -> None:
    """Go through each group's cards, and draw for each whether the seat takes it."""
    streams, pack, hand = open_streams(block, call.stream), call.pack, call.hand
    for v in range(block.vectors):
        for suit in range(4):
            hand[suit][v] = splat(0, np.int16)
        for group in range(len(call.rooms)):
            room, left = call.rooms[group][v], splat(0, np.int16)
            for suit in range(4):
                left += popcount(pack[suit][v] & call.group_cards[4 * group + suit])
            for suit in range(4):
                pool, held, cards = pack[suit][v], hand[suit][v], call.group_cards[4 * group + suit]
                while cards:
                    card = cards & -cards
                    streams, place = _draw_below_each(streams, left)
                    taken = where(place < room, pool & card, 0)
                    room, left = room - cast(taken != 0, np.int16), left - cast(pool & card != 0, np.int16)
                    held, cards = held | taken, cards ^ card
                hand[suit][v] = held
        for suit in range(4):
            call.cards_left[suit][v] = pack[suit][v] ^ hand[suit][v]


@inline
def _draw_below_each(streams: Streams, bounds: Lanes) -> tuple[Streams, Lanes]:
    """Like `draw_below`, but with a bound for each lane.

    This is Lemire's method. A draw is rejected only if the low half of its product is below `65536 % bound`. That is
    less than the bound, so the division is seldom needed.
    """
    unsigned = cast(bounds, np.uint16)
    streams, bits = next_bits(streams)
    if mask_bits(bits * unsigned < unsigned):
        wide = cast(where(bounds == 0, 1, bounds), np.int32)
        surplus = cast(65536 - divide(splat(65536, np.int32), wide) * wide, np.uint16)
        while mask_bits(bits * unsigned < surplus):
            streams, fresh = next_bits(streams)
            bits = where(bits * unsigned < surplus, fresh, bits)
    return streams, cast((cast(bits, np.uint32) * cast(unsigned, np.uint32)) >> 16, np.int16)


def place_hands(call: PlaceHands, block: Block) -> None:
    """Seat the hands of every lane in the first case's order. Each later case then overwrites its own lanes."""
    for case in range(len(call.turns) // 4):
        for holding in range(16):
            drawn, seated = call.drawn[4 * call.turns[4 * case + holding // 4] + holding % 4], call.holdings[holding]
            for v in range(block.vectors):
                seated[v] = where(call.case[v] >= case, drawn[v] | call.predealt[holding], seated[v])


def drop_overlaps(call: DropOverlaps, block: Block) -> None:
    """Test each deal against the cases before its own."""
    alive = scalars(call.alive)
    for lane in range(block.vectors * LANES):
        for case in range(scalars(call.case)[lane]):
            shape = total = least = 0
            for suit in range(4):
                holding = np.int64(scalars(call.holdings[4 * call.seats[case] + suit])[lane])
                points = call.points[case][8192 * suit + holding]
                shape = 14 * shape + popcount(holding) if suit < 3 else shape
                total, least = total + points, min(least, points)
            if least == 0 and call.allowed[case][shape * call.total_counts[case] + total]:
                block.alive -= alive[lane]
                alive[lane] = 0
