"""The kernels of direct sampling. `cardsim.games.bridge.direct.sampling` describes the method.

Each is one short step over the whole block. In such a loop the processor works on many deals at once, and has few
branches to guess.
"""

import numpy as np

from cardsim.games.bridge.kernels.declarations import (
    TAKE_BITS,
    THRESHOLD_BITS,
    ChooseDeals,
    DrawOutcome,
    IsInSet,
    PickHoldings,
    PlaceHands,
    TakeCards,
)
from cardsim.jit.intrinsics import as_scalars, as_vectors, cast, lane_numbers, popcount, scalars, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import Streams, draw_batches, next_bits, open_streams
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import BLOCK_DEALS, LANES

_ONE, _TWO_TO_THE_52 = 0x3FF << 52, 0x433 << 52
"""The bits of those floats."""
_GAPS_AT_ONCE = 128
_MOST_GAP = 2.0**60


def choose_deals(call: ChooseDeals, block: Block) -> None:
    """Step from one drawn deal to the next by a geometric gap. The gaps are made `_GAPS_AT_ONCE` at a time."""
    streams, scale, offsets = open_streams(block, call.stream), call.gap_scale[0], block.offsets
    words, gaps = scalars(call.words), as_scalars(call.words, np.float64)
    offset, count = -1, 0
    while offset < block.deals and count < BLOCK_DEALS:
        streams = _fill(call.words, _GAPS_AT_ONCE // 8, streams)
        for k in range(_GAPS_AT_ONCE):
            gaps[k] = min(_logarithm_of_uniform(words[k]) * scale + 1, _MOST_GAP)
        for k in range(_GAPS_AT_ONCE):
            offset = min(offset + int(gaps[k]), block.deals)
            offsets[count + k] = offset
        count += _GAPS_AT_ONCE

    # The number of lanes must not depend on where the run starts and stops, since later steps draw by lane.
    while count and offsets[count - 1] >= block.deals:
        count -= 1
    start, stop = 0, count
    while stop and block.first + offsets[stop - 1] >= block.stop:
        stop -= 1
    while start < stop and block.first + offsets[start] < block.start:
        start += 1
    block.vectors, block.alive, block.sparse = (count + LANES - 1) // LANES, stop - start, 1
    for v in range(block.vectors):
        lane = lane_numbers(np.int16) + v * LANES
        call.alive[v], call.zero[v] = cast((lane >= start) & (lane < stop), np.int16), splat(0, np.int16)


@inline
def _fill(row: Row, steps: int, streams: Streams) -> Streams:
    """Fill the start of a row with random bits. A step gives 16 for each lane of a vector."""
    for step in range(steps):
        streams, as_vectors(row, np.uint16)[step] = next_bits(streams)
    return streams


@inline
def _logarithm_of_uniform(bits: int) -> float:
    """The natural logarithm of a uniform number between 0 and 1, which is made from 52 random bits.

    It uses only operations that all processors round alike, which a library's logarithm need not, and that they can do
    on vectors. The exponent is taken from the float's bits, and the rest comes from the series for the inverse
    hyperbolic tangent.
    """
    word = np.float64(np.int64(bits & 2**52 - 1 | _ONE).view(np.float64) - (1 - 2.0**-53)).view(np.int64)
    halvings = (0x3FF6A09E667F3BCC - word) >> 52  # so that the rest is between sqrt(1/2) and sqrt(2)
    rest = np.int64(word + (halvings << 52)).view(np.float64)
    ratio = (rest - 1) / (rest + 1)
    # The terms are added in pairs, so that the processor need not wait for each in turn (Estrin's scheme).
    x = ratio * ratio
    x2 = x * x
    x4 = x2 * x2
    early, middle = 2 + 2 / 3 * x + (2 / 5 + 2 / 7 * x) * x2, 2 / 9 + 2 / 11 * x + (2 / 13 + 2 / 15 * x) * x2
    series = early + (middle + (2 / 17 + 2 / 19 * x) * x4) * x4
    exponent = 2.0**52 - np.int64(halvings | _TWO_TO_THE_52).view(np.float64)
    return float(exponent * 0.6931471805599453 + ratio * series)


def draw_outcome(call: DrawOutcome, block: Block) -> None:
    """Find the outcome that each lane's random word falls into, and look up its values."""
    _fill(call.words, 4 * block.vectors, open_streams(block, call.stream))
    words, thresholds, lanes = scalars(call.words), call.thresholds, block.vectors * LANES
    guide_bits = call.guide_bits
    for lane in range(lanes):
        word = words[lane] & 2**THRESHOLD_BITS - 1
        cell = (as_scalars(call.distribution, np.uint16)[lane] << guide_bits) + (word >> THRESHOLD_BITS - guide_bits)
        outcome = np.int64(call.guide[cell])
        outcome += thresholds[outcome] <= word  # this step is common, so it is taken without a branch
        while thresholds[outcome] <= word:
            outcome += 1
        words[lane] = outcome
    for k in range(len(call.values)):
        value, column = scalars(call.values[k]), call.columns[k]
        for lane in range(lanes):
            value[lane] = column[words[lane]]


def pick_holdings(call: PickHoldings, block: Block) -> None:
    """Draw a place in each group by Lemire's method, from 32 bits. If it rejects any lane's, draw them all again."""
    streams, words = open_streams(block, call.stream), as_scalars(call.words, np.uint32)
    for suit in range(4):
        numbers, hand = as_scalars(call.group_numbers[suit], np.uint16), scalars(call.hand[suit])
        groups, holdings, rejected = call.groups[suit], call.holdings[suit], -1
        while rejected < 0:  # its sign bit is set if any draw was rejected
            streams, rejected = _fill(call.words, 2 * block.vectors, streams), 0
            for lane in range(block.vectors * LANES):
                group = groups[numbers[lane]]
                product, surplus = np.int64(words[lane]) * group.count, group.surplus
                hand[lane] = holdings[group.start + (product >> 32)]
                rejected |= (product & 0xFFFFFFFF) - surplus
        for v in range(block.vectors):
            call.cards_left[suit][v] = call.hand[suit][v] ^ call.pack[suit]


def take_cards(call: TakeCards, block: Block) -> None:
    """For each group, draw a pattern with a bit for each card that is left, and then lay it over those cards.

    Which cards are left differs from lane to lane. This way the bounds of the draws do not, so they can be batched.
    """
    streams, draws = open_streams(block, call.stream), as_vectors(call.draws, np.int8)
    pattern, groups = as_vectors(call.pattern, np.uint8), len(call.most_left)
    for v in range(block.vectors):
        streams, rest, drawn = draw_batches(streams, call, draws), call.room[v], 0
        for suit in range(4):
            call.cards_left[suit][v] = call.pack[suit][v]
        for group in range(groups):
            room, left = call.take[v] >> TAKE_BITS * group & 15 if group < groups - 1 else rest, splat(0, np.int16)
            for suit in range(4):
                if call.group_cards[4 * group + suit]:
                    left += popcount(call.pack[suit][v] & call.group_cards[4 * group + suit])
            _draw_pattern(pattern, draws, drawn, call.most_left[group], cast(left, np.int8), cast(room, np.int8))
            rest, drawn = rest - room, drawn + call.most_left[group]

            first, second, third = _word(pattern, 0), _word(pattern, 2), _word(pattern, 4)
            for suit in range(4):
                if call.group_cards[4 * group + suit]:
                    pool = call.cards_left[suit]
                    pool[v], shift = _lay_over(first, pool[v], call.group_cards[4 * group + suit])
                    first, second = _shifted(first, second, shift), _shifted(second, third, shift)
                    third *= shift
        for suit in range(4):
            call.hand[suit][v] = call.pack[suit][v] ^ call.cards_left[suit][v]


@inline
def _draw_pattern(pattern: Row, draws: Row, first_draw: int, most: int, left: Lanes, room: Lanes) -> None:
    """Set `room` of the first `left` bits at random, counting from the top bit of the first byte.

    It goes from the last bit to the first, and sets each with probability (room left) / (bits left).
    """
    for byte in range((most + 7) // 8 - 1, -1, -1):
        bits = splat(0, np.uint8)
        for place in range(min(most, 8 * byte + 8) - 1, 8 * byte - 1, -1):
            is_set = (draws[first_draw + place] < room) & (left > place)
            room, bits = where(is_set, room - 1, room), where(is_set, bits | 128 >> (place & 7), bits)
        pattern[byte] = bits


@inline
def _word(pattern: Row, byte: int) -> Lanes:
    word: Lanes = cast(pattern[byte], np.uint16) << 8 | cast(pattern[byte + 1], np.uint16)
    return word


@inline
def _lay_over(word: Lanes, pool: Lanes, cards: int) -> tuple[Lanes, Lanes]:
    """Each of the cards that a pool has uses up a bit of the word, and leaves the pool if that is set.

    The result is the pool, and two to the power of the bits used. Multiplying by it shifts each lane by its count.
    """
    shift, taken = splat(1, np.uint16), splat(0, np.int16)
    while cards:
        card = pool & (cards & -cards)
        taken |= card & cast(word * shift, np.int16) >> 15
        shift += shift & cast(0 - card >> 15, np.uint16)  # LLVM would make a slow shift of `where` here
        cards &= cards - 1
    return pool ^ taken, shift


@inline
def _shifted(word: Lanes, next_word: Lanes, shift: Lanes) -> Lanes:
    shifted: Lanes = word * shift | cast(cast(next_word, np.uint32) * cast(shift, np.uint32) >> 16, np.uint16)
    return shifted


def is_in_set(call: IsInSet, block: Block) -> None:
    """Add up the four holdings' terms, and look the sum up."""
    s, h = as_scalars(call.hand[0], np.uint16), as_scalars(call.hand[1], np.uint16)
    d, c = as_scalars(call.hand[2], np.uint16), as_scalars(call.hand[3], np.uint16)
    terms = call.terms
    for lane in range(block.vectors * LANES):
        place = terms[0][s[lane]] + terms[1][h[lane]] + terms[2][d[lane]] + terms[3][c[lane]]
        scalars(call.result)[lane] = call.allowed[max(place, 0)]


def place_hands(call: PlaceHands, block: Block) -> None:
    """Seat the hands of every lane in the first case's order. Each later case then overwrites its own lanes."""
    for case in range(len(call.turns) // 4):
        for holding in range(16):
            drawn, seated = call.drawn[4 * call.turns[4 * case + holding // 4] + holding % 4], call.holdings[holding]
            for v in range(block.vectors):
                seated[v] = where(call.case[v] >= case, drawn[v] | call.predealt[holding], seated[v])
