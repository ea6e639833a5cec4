"""Go through the classes of an enumeration."""

import numpy as np

from cardsim.games.bridge.kernels.declarations import ListClasses
from cardsim.jit.intrinsics import cast, load, scalars, splat, store
from cardsim.jit.kernel import Block, inline
from cardsim.model.program import DIGIT_BITS, LANES


def list_classes(call: ListClasses, block: Block) -> None:
    """Fill the lanes with classes: one way for the first half of the pack, with a vector of ways for the other."""
    runs, number, left = call.runs, 0, call.run_count
    while left > 1:  # a binary search for the run in which the block starts
        number, left = number + left // 2 * (runs[number + left // 2 - 1].end <= block.first), left - left // 2

    lane = 0
    while lane < block.deals:
        # The lanes past the last class are dead, and repeat it.
        position = min(block.first + lane, runs[call.run_count - 1].end - 1)
        number += position >= runs[number].end
        run, turn = runs[number], position - (runs[number - 1].end if number else 0)
        way, other_way = run.first_way + turn // run.other_ways, run.first_other_way + turn % run.other_ways
        for k in range(len(call.holdings)):
            holdings = load(call.other_holdings[k], other_way) | call.half_holdings[k][way] | call.predealt[k]
            store(scalars(call.holdings[k]), lane, holdings)
        _multiply_weights(call, lane, way, other_way)
        lane += min(LANES, run.other_ways - turn % run.other_ways)


@inline
def _multiply_weights(call: ListClasses, lane: int, way: int, other_way: int) -> None:
    """A class's weight is the product of its two ways' weights. This is long multiplication, digit by digit."""
    carry = splat(0, np.int64)
    for digit in range(len(call.weight_digits)):
        for k in range(max(0, digit - len(call.other_digits) + 1), min(digit + 1, len(call.half_digits))):
            theirs = cast(load(call.other_digits[digit - k], other_way), np.int32)
            carry += cast(theirs * call.half_digits[k][way], np.int64)
        store(scalars(call.weight_digits[digit]), lane, cast(carry, np.int16) & (2**DIGIT_BITS - 1))
        carry >>= DIGIT_BITS
