"""Go through the classes of an enumeration."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, cast, load, part_of, splat, store
from cardsim.lanes.kernel import Block, Integers, Rows
from cardsim.model.program import DIGIT_BITS, LANES


def list_classes(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Put a way for the first half of the pack with a vector of ways for the second. out: the holdings; the digits.

    args: the holdings; the digits; the runs; each half's digits; each half's ways; the predealt holdings.
    data: for each run where it ends, its first way in either half, and how many the second has; then for each half,
    in 16 bits, a column for each holding and each digit.
    """
    holdings, runs, run, left = args[0], part_of(data, 0), 0, args[2]
    first, second = as_scalars(part_of(data, 1), np.int16), as_scalars(part_of(data, 2), np.int16)
    while left > 1:
        run, left = run + left // 2 * (runs[4 * (run + left // 2 - 1)] <= block.first), left - left // 2
    lane = 0
    while lane < block.deals:
        # The lanes past the last class are dead, and repeat it.
        position = min(block.first + lane, runs[4 * args[2] - 4] - 1)
        run += position >= runs[4 * run]
        turn, ways = position - (runs[4 * run - 4] if run else 0), runs[4 * run + 3]
        own, other = runs[4 * run + 1] + turn // ways, runs[4 * run + 2] + turn % ways
        for k in range(holdings):
            store(
                as_scalars(out[k], np.int16),
                lane,
                load(second, k * args[6] + other) & 8191 | first[k * args[5] + own] | args[7 + k],
            )
        carry = splat(0, np.int64)
        for digit in range(args[1]):
            for k in range(max(0, digit - args[4] + 1), min(digit + 1, args[3])):
                theirs = cast(load(second, (holdings + digit - k) * args[6] + other), np.int32)
                carry += cast(theirs * first[(holdings + k) * args[5] + own], np.int64)
            store(as_scalars(out[holdings + digit], np.int16), lane, cast(carry, np.int16) & (2**DIGIT_BITS - 1))
            carry >>= DIGIT_BITS
        lane += min(LANES, ways - turn % ways)
