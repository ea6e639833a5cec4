"""Mark the numbers in the window that a hand's last step makes, for `+ - * /` on whole numbers.

The step joins a value `a` from one of the lists of `whole_lists` with a value `b` from another, and most such pairs
cannot land in the window. So for each `a`:

- its sums and differences with all the other list are that list's bitmap, shifted by `a`.
- for products and quotients, only the stretch of the list in which `b` has a fitting magnitude is tried. They come
  last, when the sums have mostly filled the low end of the window, so that the stretch is short.
"""

import numpy as np

from cardsim.games.arithmetic.kernels.declarations import SolveWholeHands
from cardsim.games.arithmetic.kernels.steps import ADD, DIVIDE, MULTIPLY, SUBTRACT
from cardsim.games.arithmetic.kernels.whole_lists import (
    REACH,
    bitmap_start,
    has_bitmaps,
    whole_quotient,
    window_vectors,
    with_magnitudes,
)
from cardsim.jit.intrinsics import as_scalars, lane_numbers, load, lowest_bit, splat, store, where
from cardsim.jit.kernel import inline
from cardsim.model.program import LANES


@inline
def mark_values(values: tuple[int, int], call: SolveWholeHands) -> None:
    """Mark a list's own values."""
    if has_bitmaps(values, call):
        _mark_shifted(bitmap_start(values, 1, call), 0, call)
    else:
        for at in range(values[0], values[1]):
            _mark(call.items[at] >> 32, call.window_start, call)


@inline
def mark_sums(first: tuple[int, int], second: tuple[int, int], call: SolveWholeHands) -> None:
    """Mark the sum and the differences of each pair of values from two lists. The second should be the longer."""
    low, high = max(call.window_start, call.least_step), call.window_start + call.window_size - 1
    for at in range(first[0], first[1] if second[0] < second[1] and low <= high else 0):
        _mark_sums_with(call.items[at] >> 32, second, low, max(high, -low), call)


@inline
def mark_products(first: tuple[int, int], second: tuple[int, int], low: int, call: SolveWholeHands) -> int:
    """Likewise for the product and the quotients, from `low` up. Return `low`, raised past what was marked."""
    high = call.window_start + call.window_size - 1
    while low <= high and call.window[low - call.window_start]:
        low += 1
    least, most = max(low, -high, 0), max(high, -low)  # the magnitudes of the results that are wanted
    multiplies, divides = call.operations >> MULTIPLY & 1, call.operations >> DIVIDE & 1
    for at in range(first[0], first[1] if second[0] < second[1] and low <= high else 0):
        a = call.items[at] >> 32
        if multiplies and (abs(a) <= most or least == 0):
            _mark_times(a, second, low, (least, most), call)
        if divides and a:
            _mark_divided_by(a, second, low, (least, most), call)
        if divides and abs(a) >= least:
            start, stop = with_magnitudes(second, abs(a) // (most + 1), abs(a) // max(least, 1), call) if a else second
            for other in range(start, stop):
                _mark(whole_quotient(a, call.items[other] >> 32), low, call)
    return low


@inline
def _mark_sums_with(a: int, values: tuple[int, int], low: int, most: int, call: SolveWholeHands) -> None:
    """Mark `a + b`, `a - b` and `b - a`."""
    adds, subtracts = call.operations >> ADD & 1, call.operations >> SUBTRACT & 1
    if abs(a) <= REACH and has_bitmaps(values, call):
        if adds:
            _mark_shifted(bitmap_start(values, 1, call), a, call)
        if subtracts:
            _mark_shifted(bitmap_start(values, -1, call), a, call)
            _mark_shifted(bitmap_start(values, 1, call), -a, call)
        return
    start, stop = with_magnitudes(values, max(abs(a) - most, 0), abs(a) + most, call)
    for at in range(start, stop):
        b = call.items[at] >> 32
        if adds:
            _mark(a + b, low, call)
        if subtracts:
            _mark(a - b, low, call)
            _mark(b - a, low, call)


@inline
def _mark_times(a: int, values: tuple[int, int], low: int, wanted: tuple[int, int], call: SolveWholeHands) -> None:
    """Mark `a * b`. `wanted` has the least and the greatest magnitude to find."""
    start, stop = with_magnitudes(values, wanted[0] // abs(a), wanted[1] // abs(a), call) if a else values
    for at in range(start, stop):
        _mark(a * (call.items[at] >> 32), low, call)


@inline
def _mark_divided_by(a: int, values: tuple[int, int], low: int, wanted: tuple[int, int], call: SolveWholeHands) -> None:
    """Mark `b / a` where it is whole, without dividing.

    Modulo 2**64, `b` times the inverse of the odd part of `a` is small only if that part divides `b`. A rotation then
    divides by the rest of `a`, and makes the number huge if there is a remainder.
    """
    start, stop = with_magnitudes(values, wanted[0] * abs(a), wanted[1] * abs(a), call)
    if start < stop:
        twos = lowest_bit(a)
        inverse, offset = _inverse(np.uint64(a >> twos)), np.uint64(low << twos)
        for at in range(start, stop):
            scaled = np.uint64(call.items[at] >> 32) * inverse - offset
            _mark_above(low, scaled >> np.uint64(twos) | scaled << np.uint64(-twos & 63), call)


@inline
def _inverse(odd: np.uint64) -> np.uint64:
    """The inverse modulo 2**64, by Newton's method. The first guess is right in 5 bits, and each step doubles that."""
    inverse = np.uint64(3) * odd ^ np.uint64(2)
    for _ in range(4):
        inverse *= np.uint64(2) - odd * inverse
    return inverse


@inline
def _mark(number: int, low: int, call: SolveWholeHands) -> None:
    """Mark a number, if it is in the window and not below `low`."""
    _mark_above(low, np.uint64(number - low), call)


@inline
def _mark_above(low: int, excess: np.uint64, call: SolveWholeHands) -> None:
    """Mark `low + excess`. Beyond the window it goes to a spare entry, which takes no branch."""
    skipped = low - call.window_start
    call.window[skipped + np.int64(min(excess, np.uint64(call.window_size - skipped)))] = 1


@inline
def _mark_shifted(bitmap: int, addend: int, call: SolveWholeHands) -> None:
    """Mark each number of a bitmap plus an addend, in `call.window_bits`."""
    words, start, shift = as_scalars(call.items, np.uint32), bitmap + (REACH - addend >> 5), REACH - addend & 31
    for at in range(0, window_vectors(call) * LANES, LANES):
        shifted = load(words, start + at) >> shift | load(words, start + at + 1) << 1 << 31 - shift
        store(call.window_bits, at, load(call.window_bits, at) | shifted)


@inline
def merge_window_bits(call: SolveWholeHands) -> None:
    """Move the marks in `call.window_bits` to the window, except for the numbers that no step may give."""
    lanes = lane_numbers(np.int64)
    for at in range(0, call.window_size, LANES):
        marks = splat(call.window_bits[at // LANES], np.int64) >> lanes & 1
        marks = where(lanes >= call.least_step - call.window_start - at, marks, 0)
        store(call.window, at, load(call.window, at) | marks)
        call.window_bits[at // LANES] = 0
