"""The deals of Debian's `dealer`: glibc's `rand`, and a shuffle that starts from the deal before.

That shuffle swaps each slot with any slot, so neighbouring deals are not independent. It is here only so that an old
seed gives its old boards.
"""

from typing import Any

import numpy as np

from cardsim.games.bridge.kernels.declarations import ClassicRandomBelow, ClassicShuffle
from cardsim.jit.intrinsics import scalars, splat
from cardsim.jit.kernel import Block, inline

# The shuffle's state is in `block.carry`. Its first 52 words are the slots, 13 to a seat, and each has a card as
# 16 * suit + rank. Then come the generator's last 32 values, the number of values that it has made, and a flag that is
# set once the state has been initialised.
_VALUES, _COUNT, _STARTED = 52, 84, 85


def classic_shuffle(call: ClassicShuffle, block: Block) -> None:
    """Deal the lanes that lie within the run, in order."""
    state, free, limit = block.carry, len(call.free_slots), call.draw_limit
    if not state[_STARTED]:
        _start(state, call)
    for holding in range(16):
        for v in range(block.vectors):
            call.holdings[holding][v] = splat(0, np.int16)
    inverse, count = (1 << 32) // max(free, 1) + 1, state[_COUNT] & 31
    for lane in range(max(block.start - block.first, 0), min(block.stop - block.first, block.deals)):
        turn = (block.first + lane) % len(call.exchange_from)
        for slot in range(13 if turn else 0):
            _swap(state, 13 * call.exchange_from[turn] + slot, 13 * call.exchange_to[turn] + slot)
        for slot in range(0 if turn else free):
            draw = limit
            while draw >= limit:
                draw = _next(state, count) & 0xFFFF
                count += 1
            other = draw - free * (draw * inverse >> 32)  # the draw modulo free
            _swap(state, call.free_slots[slot], call.free_slots[other])
        for seat in range(4):
            hand = 0
            for slot in range(13):
                hand |= 1 << (state[13 * seat + slot] & 63)
            for suit in range(4):
                scalars(call.holdings[4 * seat + suit])[lane] = hand >> 16 * suit
    state[_COUNT] = count


def classic_random_below(call: ClassicRandomBelow, block: Block) -> None:
    """Draw `rnd` for the block's one deal, if that is alive and dealer would have evaluated this call."""
    call.result[0] = splat(0, np.int32)
    if scalars(call.alive)[0] and scalars(call.reached)[0]:
        state = block.carry
        value = _next(state, state[_COUNT] & 31)
        state[_COUNT] += 1
        scalars(call.result)[0] = int(float(scalars(call.bound)[0]) * value / 2**31)


@inline
def _start(state: Any, call: ClassicShuffle) -> None:
    """Lay out the pack, and seed the generator as glibc's `srand` does."""
    for slot in range(52):
        state[slot] = call.first_cards[slot]
    value = call.seed
    for count in range(34):
        state[_VALUES + count % 32] = value if count < 31 else state[_VALUES + (count - 31) % 32]
        value = value * 16807 % (2**31 - 1)
    for count in range(34, 344):
        _next(state, count)
    state[_COUNT], state[_STARTED] = 344, 1


@inline
def _next(state: Any, count: int) -> int:
    """Value number `count` is the sum of those 31 and 3 before it. Its top 31 bits are the draw."""
    state[_VALUES + (count & 31)] = state[_VALUES + (count - 31 & 31)] + state[_VALUES + (count - 3 & 31)]
    return int(state[_VALUES + (count & 31)]) >> 1 & 0x7FFFFFFF


@inline
def _swap(state: Any, a: int, b: int) -> None:
    state[a], state[b] = state[b], state[a]
