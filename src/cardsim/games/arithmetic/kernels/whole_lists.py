"""Build the solver's lists for `+ - * /` on whole numbers, and index them for `last_steps`.

A list is given by the offsets in `call.items` at which it starts and stops. Unless it is empty, it is followed by:

- the offset at which each *bucket* of its values starts. The values are sorted by magnitude, to within a bucket, and
  there are four buckets for each power of two.
- if it is long, a bitmap of its values from `REACH` below the window to `REACH` above it, and one of their negatives.
"""

import numpy as np

from cardsim.games.arithmetic.hands import BOUND, NO_NUMBER
from cardsim.games.arithmetic.kernels.declarations import SolveWholeHands
from cardsim.games.arithmetic.kernels.steps import ADD, DIVIDE, MULTIPLY, SUBTRACT
from cardsim.jit.intrinsics import as_scalars, either, highest_bit, load, store, where
from cardsim.jit.kernel import inline
from cardsim.model.program import LANES

REACH = 1024
"""How far a list's bitmaps extend on either side of the window."""
VECTOR_BITS = 32 * LANES
_MOST_RESULTS = 5
"""Of one pair: a sum, a product, two differences and a quotient."""
_BUCKETS = 120
"""Enough for any magnitude below 2**31."""
_VALUES_FOR_A_VECTOR = 6
"""Going through this many values takes as long as shifting one vector of a bitmap."""


@inline
def add_results(first: tuple[int, int], second: tuple[int, int], call: SolveWholeHands) -> None:
    """Add the result of each operation on each pair of values from two lists to the list that is being built."""
    state = call.state[0]
    for at in range(first[0], first[1]):
        if state.end + _MOST_RESULTS * (second[1] - second[0]) + 2 * LANES > call.item_room:
            state.end = call.item_room - LANES
            return
        _keep_new(_write_results(call.items[at] >> 32, second, call), call)


@inline
def _write_results(a: int, values: tuple[int, int], call: SolveWholeHands) -> int:
    """Write what `a` makes with each of some values, as plain numbers after the end of the list. Return their end."""
    items, operations, end = call.items, call.operations, call.state[0].end
    for at in range(values[0], values[1], LANES):
        others, count = load(items, at) >> 32, min(LANES, values[1] - at)
        if operations >> ADD & 1:
            store(items, end, a + others)
            end += count
        if operations >> MULTIPLY & 1:
            store(items, end, a * others)
            end += count
        if operations >> SUBTRACT & 1:
            distances = where(a > others, a - others, others - a)
            store(items, end, distances)
            end += count
            if call.least_step < 0:
                store(items, end, 0 - distances)
                end += count
    for at in range(values[0], values[1] if operations >> DIVIDE & 1 else 0):
        b = items[at] >> 32
        # Only the larger can be divided by the smaller, unless that is 0.
        dividend = either((a == 0) | ((b != 0) & (abs(a) > abs(b))), a, b)
        items[end] = quotient = whole_quotient(dividend, a ^ b ^ dividend)
        end += quotient != NO_NUMBER
    return int(end)


@inline
def whole_quotient(dividend: int, divisor: int) -> int:
    """The quotient if it is whole, or else `NO_NUMBER`. A float holds these numbers exactly, and divides faster."""
    quotient = int(dividend / (divisor | (divisor == 0)))
    return int(either((quotient * divisor == dividend) & (divisor != 0), quotient, NO_NUMBER))


@inline
def _keep_new(stop: int, call: SolveWholeHands) -> None:
    """Turn the numbers between the end of the list and `stop` into items, if they are allowed and new.

    The processor could not predict a branch on that. So each number is stored, and the end of the list moves on only if
    it is to be kept. For the same reason the hash table does no probing: each slot has just its last value. A list may
    thus have a value twice, which costs only time.
    """
    state, items, slots = call.state[0], call.items, call.slots
    end, mask, largest = state.end, state.mask, 0
    for at in range(end, stop):
        value = items[at]
        item, slot = value << 32 | 1, value * 0x2545F4914F6CDD1D >> 32 & mask
        is_allowed, is_new = (value >= call.least_step) & (value <= BOUND), slots[slot] != item
        items[end], slots[slot] = item, item * is_allowed
        end, largest = end + (is_allowed & is_new), max(largest, abs(value))
    state.end = end
    state.bounded |= largest > BOUND


@inline
def index_list(start: int, call: SolveWholeHands) -> int:
    """Sort the list that has just been built, and add its buckets and bitmaps. Return its size: 0 if room ran out."""
    state, items = call.state[0], call.items
    stop = state.end
    end = stop + _BUCKETS + 1 + (_bitmap_words(call) if has_bitmaps((start, stop), call) else 0)
    if end >= call.item_room - LANES or stop - start > call.slot_room:
        state.end, state.bounded = call.item_room - LANES, 1
        return 0
    for at in range(stop, end):
        items[at] = 0
    state.end = end
    _sort_into_buckets(start, stop, call)
    if has_bitmaps((start, stop), call):
        _fill_bitmaps((start, stop), call)
    return int(stop - start)


@inline
def _sort_into_buckets(start: int, stop: int, call: SolveWholeHands) -> None:
    """A counting sort, by way of the hash table's memory. Each bucket is filled from its end back to its start."""
    items, unsorted, end = call.items, call.slots, start
    for k in range(stop - start):
        bucket = _bucket_of(abs(items[start + k] >> 32))
        unsorted[k] = items[start + k] ^ 1 | bucket  # in place of the denominator
        items[stop + bucket] += 1
    for bucket in range(_BUCKETS + 1):
        end += items[stop + bucket]
        items[stop + bucket] = end
    for k in range(stop - start):
        bucket = unsorted[k] & 0xFF
        at = items[stop + bucket] = items[stop + bucket] - 1
        items[at] = unsorted[k] ^ bucket | 1


@inline
def _fill_bitmaps(values: tuple[int, int], call: SolveWholeHands) -> None:
    words, least, bits = as_scalars(call.items, np.uint32), call.window_start - REACH, call.window_size + 2 * REACH
    start, stop = with_magnitudes(values, 0, max(abs(least), abs(least + bits)), call)
    for sign in range(-1, 2, 2):
        bitmap = bitmap_start(values, sign, call)
        for at in range(start, stop):
            place = sign * (call.items[at] >> 32) - least
            if 0 <= place < bits:
                words[bitmap + (place >> 5)] |= 1 << (place & 31)


@inline
def _bucket_of(magnitude: int) -> int:
    """A magnitude's bucket is given by the place of its highest bit, and the two bits below that."""
    shift = highest_bit(magnitude | 4) - 2
    return int(4 * shift + (magnitude >> shift))


@inline
def with_magnitudes(values: tuple[int, int], least: int, most: int, call: SolveWholeHands) -> tuple[int, int]:
    """The stretch of a list that has all the values with such magnitudes, and a few on either side."""
    buckets = values[1]
    return call.items[buckets + _bucket_of(min(least, BOUND))], call.items[buckets + _bucket_of(min(most, BOUND)) + 1]


@inline
def has_bitmaps(values: tuple[int, int], call: SolveWholeHands) -> bool:
    """Whether a list is long enough for its bitmaps to be worth making."""
    return bool(values[1] - values[0] >= _VALUES_FOR_A_VECTOR * window_vectors(call))


@inline
def window_vectors(call: SolveWholeHands) -> int:
    """How many vectors a bitmap of the window takes."""
    return int((call.window_size + VECTOR_BITS - 1) // VECTOR_BITS)


@inline
def _bitmap_words(call: SolveWholeHands) -> int:
    """The 32-bit words in one bitmap, with one more to shift bits in from. Two bitmaps take as many of `call.items`."""
    return window_vectors(call) * LANES + 2 * REACH // 32 + 1


@inline
def bitmap_start(values: tuple[int, int], sign: int, call: SolveWholeHands) -> int:
    """The offset, in 32-bit words of `call.items`, of the bitmap of a list's values times a sign."""
    return 2 * (values[1] + _BUCKETS + 1) + (_bitmap_words(call) if sign < 0 else 0)
