"""The deals of Debian's `dealer`: glibc's `rand`, and a shuffle that starts from the deal before.

That shuffle swaps each slot with any slot, so neighbouring deals are not independent. It is here only so
that an old seed gives its old boards.
"""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, as_vectors, splat
from cardsim.lanes.kernel import Block, Integers, Rows, inline

# The block's carry has the card in each of 52 slots, 13 to a seat; the last 32 values of the generator; how
# many it has made; and whether all this has been set up. A card is 16 * suit + rank.
_VALUES, _COUNT, _STARTED = 52, 84, 85


def shuffle(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Deal the lanes that lie within the run, in order.

    args: the seed; the deals in a group; the number of free slots; the limit on a draw; the free slots; the
    first card of each slot, from arg 56; and from arg 108, the two seats that change hands for each of a group.
    """
    state, free, limit = block.carry, args[2], args[3]
    if not state[_STARTED]:
        _start(state, args)
    for holding in range(16):
        for v in range(block.vectors):
            out[holding][v] = splat(0, np.int16)
    inverse, count = (1 << 32) // max(free, 1) + 1, state[_COUNT] & 31
    for lane in range(max(block.start - block.first, 0), min(block.stop - block.first, block.deals)):
        turn = (block.first + lane) % args[1]
        for slot in range(13 if turn else 0):
            _swap(state, 13 * args[108 + 2 * turn] + slot, 13 * args[109 + 2 * turn] + slot)
        for slot in range(0 if turn else free):
            draw = limit
            while draw >= limit:
                draw = _next(state, count) & 0xFFFF
                count += 1
            _swap(state, args[4 + slot], args[4 + draw - free * (draw * inverse >> 32)])  # the draw modulo free
        for seat in range(4):
            hand = 0
            for slot in range(13):
                hand |= 1 << (state[13 * seat + slot] & 63)
            for suit in range(4):
                as_scalars(out[4 * seat + suit], np.int16)[lane] = hand >> 16 * suit
    state[_COUNT] = count


def draw(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """`rnd` for a block of one deal. rows: alive, place, the wide bound, and whether C would reach it."""
    as_vectors(out[0], np.int32)[0] = splat(0, np.int32)
    if as_scalars(rows[0], np.int16)[0] and as_scalars(rows[3], np.int16)[0]:
        state = block.carry
        value = _next(state, state[_COUNT] & 31)
        state[_COUNT] += 1
        as_scalars(out[0], np.int32)[0] = int(float(as_scalars(rows[2], np.int32)[0]) * value / 2**31)


@inline
def _start(state: Integers, args: Integers) -> None:
    for slot in range(52):
        state[slot] = args[56 + slot]
    value = args[0]
    for count in range(34):
        state[_VALUES + count % 32] = value if count < 31 else state[_VALUES + (count - 31) % 32]
        value = value * 16807 % (2**31 - 1)
    for count in range(34, 344):
        _next(state, count)
    state[_COUNT], state[_STARTED] = 344, 1


@inline
def _next(state: Integers, count: int) -> int:
    """Value number `count` is the sum of those 31 and 3 before it. Its top 31 bits are the draw."""
    state[_VALUES + (count & 31)] = state[_VALUES + (count - 31 & 31)] + state[_VALUES + (count - 3 & 31)]
    return state[_VALUES + (count & 31)] >> 1 & 0x7FFFFFFF


@inline
def _swap(state: Integers, a: int, b: int) -> None:
    state[a], state[b] = state[b], state[a]
