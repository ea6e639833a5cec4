"""Go through every deal, or every board, in an order that can be taken up at any place.

Suits that nothing tells apart form a class, and each has the one before it in its class as its *twin*, or -1.
Of the deals that differ only by exchanging such suits, the one is kept in which no suit is less than its twin,
and it weighs as much as all of them. Both kernels take the row `alive`, and pack what they keep to the front.
"""

import numpy as np

from cardsim.games.poker.kernels.ranges import as_set
from cardsim.games.poker.notation import SPADES
from cardsim.lanes.intrinsics import as_scalars, load, part_of, splat, store
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.model.program import DIGIT_BITS, LANES
from cardsim.query.kernels.selection import keep_first

_TWINS, _STAGES = 7, 11
"""Where these start in the args of `list_deals`."""
_PACK, _PLACES = 512, 640
"""Where its scratch row has the cards that are left, and the places among those of a pile's cards."""


def list_deals(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Count through the deals as an odometer does. Each wheel is a range, or a pile of cards from the pack.

    The last wheel is a pile. Its lowest card runs through the pack, and that is done a vector at a time.
    out: the cards, wheel by wheel; the weight's digits; a scratch row.
    args: the set of known cards; the places in the order; the wheels but the last; the cards of the last; the cards
    in all; the digits; the ways to exchange suits; the twins. Then for each wheel but the last its cards, its
    choices, and for a range which part of the data lists them and where the weights of its levels are in args.
    data: the binomials; then each range's hands, and their levels in 16 bits.
    """
    inner, cards, values = args[3], args[4], args[4] + args[5]
    scratch = as_scalars(out[values], np.int16)
    position, stop, count = max(block.start, block.first), min(block.stop, block.first + block.deals), 0
    while position < stop:
        used, turn, turns = _set_wheels(position, scratch, args, data)
        end = position + turns - turn
        if used < 0:
            position = end
            continue
        left = _choose(turn, inner, used, scratch, part_of(data, 0)) if inner else 0
        while position < min(end, stop):
            lowest = scratch[_PLACES + inner - 1] if inner else 0
            run = min((scratch[_PLACES + inner - 2] if inner > 1 else max(left, 1)) - lowest, stop - position)
            for k in range(inner):
                scratch[cards - inner + k] = scratch[_PACK + scratch[_PLACES + k]]
            for lane in range(0, run, LANES):
                for row in range(values):
                    store(as_scalars(out[row], np.int16), count + lane, splat(scratch[row], np.int16))
                if inner:
                    store(as_scalars(out[cards - 1], np.int16), count + lane, load(scratch, _PACK + lowest + lane))
            count, position = count + run, position + run
            k = inner - 2
            while k > 0 and scratch[_PLACES + k] + 1 == scratch[_PLACES + k - 1]:
                k -= 1
            scratch[_PLACES + k] += 1
            for later in range(k + 1, inner):
                scratch[_PLACES + later] = inner - 1 - later
    for row in range(values):  # the lanes left over are dead, but must still hold cards
        store(as_scalars(out[row], np.int16), count, splat(0, np.int16))
    keep_first(count, rows[0], block)
    if count == 0:  # what was passed over may reach far beyond this block
        block.first += max(0, (position - block.first) // block.deals - 1) * block.deals


@inline
def _set_wheels(position: int, scratch: Integers, args: Integers, data: Integers) -> tuple[int, int, int]:
    """Put the cards of all wheels but the last in the scratch row, and the weight.

    The result is the cards used, and how far the last wheel has gone in how many turns. If the wheels clash or
    stand for another deal, it is -1, and how far they are through the turns in which that stays so.
    """
    used, turn, turns, row, tied = args[0], position, args[1], 0, 0
    for suit in range(4):
        tied |= (args[_TWINS + suit] >= 0) << suit
    for digit in range(args[5]):
        scratch[args[4] + digit] = digit == 0
    for at in range(_STAGES, _STAGES + 4 * args[2], 4):
        turns //= args[at + 1]
        choice, turn, held = turn // turns, turn % turns, 0
        if args[at + 2]:
            hand = part_of(data, args[at + 2])[choice]
            held = as_set(hand, args[at])
            for k in range(args[at]):
                scratch[row + k] = hand >> 8 * k & 63
            level = as_scalars(part_of(data, args[at + 2] + 1), np.uint16)[choice]
            _multiply(scratch, args[4], args[5], args[args[at + 3] + level])
        else:
            _choose(choice, args[at], used, scratch, part_of(data, 0))
            for k in range(args[at]):
                scratch[row + k] = scratch[_PACK + scratch[_PLACES + k]]
                held |= 1 << scratch[row + k]
        if held & used:
            return -1, turn, turns
        for suit in range(4):
            if tied >> suit & 1:
                own, twin = held >> suit & SPADES, held >> args[_TWINS + suit] & SPADES
                if own < twin:
                    return -1, turn, turns
                tied ^= (own > twin) << suit
        used, row = used | held, row + args[at]
    _multiply(scratch, args[4], args[5], args[6] // _exchanges(tied, args, _TWINS))
    return used, turn, turns


@inline
def _choose(number: int, cards: int, used: int, scratch: Integers, binomials: Integers) -> int:
    """List the pack, and the places in it of the pile that has this number, from the highest. Gives the pack's size."""
    left = 0
    for card in range(52):
        scratch[_PACK + left] = card
        left += ~used >> card & 1
    place = left
    for k in range(cards):
        place -= 1
        while binomials[64 * (cards - k) + place] > number:
            place -= 1
        scratch[_PLACES + k] = place
        number -= binomials[64 * (cards - k) + place]
    return left


@inline
def _multiply(scratch: Integers, first: int, digits: int, factor: int) -> None:
    carry = 0
    for at in range(first, first + digits):
        carry += scratch[at] * factor
        scratch[at], carry = carry & (2**DIGIT_BITS - 1), carry >> DIGIT_BITS


@inline
def _exchanges(tied: int, args: Integers, twins: int) -> int:
    """How many exchanges of suits leave a deal as it is, given which suits are equal to their twins."""
    ways = 1
    for suit in range(4):
        equals = 1
        while tied >> suit & 1:
            equals, suit = equals + 1, args[twins + suit]
        ways *= equals
    return ways


def list_boards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Go through the ways to complete a board, by how many cards they have in each suit.

    out: the dealt cards as a set; the weight; a scratch row.
    args: the ways to exchange suits; the twins; the known cards as a set. Then for each pattern of lengths, which has
    whole blocks to itself, where those end, and for each suit where its holdings start in the data and how many.
    data: 16-bit holdings of one suit, by length.
    """
    holdings, chosen, at, position = as_scalars(data, np.int16), as_scalars(out[5], np.int16), 9, block.first
    while block.first >= args[at]:
        at, position = at + 9, block.first - args[at]
    stop, count = min(args[at + 2] * args[at + 4] * args[at + 6] * args[at + 8], position + block.deals), 0
    while position < stop:
        rest, turn = position // args[at + 8], position % args[at + 8]
        start, run = args[at + 7] + turn, min(args[at + 8] - turn, stop - position)
        position += run
        tied, sound = 0, True
        for suit in range(2, -1, -1):
            chosen[suit], rest = (
                args[at + 1 + 2 * suit] + rest % args[at + 2 + 2 * suit],
                rest // args[at + 2 + 2 * suit],
            )
        for suit in range(3):
            twin = chosen[args[1 + suit]] if args[1 + suit] >= 0 else -1
            tied |= (chosen[suit] == twin) << suit
            sound &= chosen[suit] >= twin and holdings[chosen[suit]] & args[5 + suit] == 0
        if not sound:
            continue
        twin = chosen[args[4]] if args[4] >= 0 else -1
        apart, equal = args[0] // _exchanges(tied, args, 1), args[0] // _exchanges(tied | (twin >= 0) << 3, args, 1)
        for last in range(max(start, twin), start + run):
            for suit in range(3):
                as_scalars(out[suit], np.int16)[count] = holdings[chosen[suit]]
            as_scalars(out[3], np.int16)[count] = holdings[last]
            as_scalars(out[4], np.int16)[count] = equal if last == twin else apart
            count += holdings[last] & args[8] == 0
    store(as_scalars(out[4], np.int16), count, splat(0, np.int16))
    keep_first(count, rows[0], block)
