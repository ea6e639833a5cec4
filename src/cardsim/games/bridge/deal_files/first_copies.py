"""Find the first copy of each deal in a library, exactly and in bounded memory.

A hash divides the deals into parts, so that all copies of a deal are in the same part. Each part takes one pass over
the file, and is sorted.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Deals: TypeAlias = tuple[Array, Array, Array]
"""Two 64-bit words that together tell each deal from all others, and the number of its record."""

_PART_DEALS = 1_500_000
"""About the most different deals in a part. Sorting them takes some 70 bytes each."""
_ODD = 0x9E37_79B9_7F4A_7C15


def first_copies(read: Callable[[], Iterable[Deals]], records: int) -> Array:
    """A bit for each record, lowest first, which is set for a first copy. `read` gives all the deals, in pieces."""
    bits, parts = np.zeros(records // 8 + 1, np.uint8), -(-records // _PART_DEALS)
    for part in range(parts):
        held, room = list[Deals](), _PART_DEALS * 5 // 4
        for first, rest, numbers in read():
            # For a given `rest` this is one to one, so the key and `rest` still tell all deals apart.
            key = (first ^ first >> 32 ^ (rest * _ODD)) * _ODD
            own = np.flatnonzero((key >> 32) * parts >> 32 == part)
            held.append((key[own], rest[own], numbers[own].astype(np.uint32)))
            if (room := room - len(own)) < 0:  # repeats have swollen the part
                held, room = [_without_repeats(held)], _PART_DEALS // 4
        if held:
            firsts = _without_repeats(held)[2]
            np.bitwise_or.at(bits, firsts >> 3, (1 << (firsts & 7)).astype(np.uint8))
    return bits


def _without_repeats(pieces: list[Deals]) -> Deals:
    """Each deal once, with its lowest number. The list is emptied, to free its memory."""
    key, rest, numbers = map(np.concatenate, zip(*pieces, strict=True))
    pieces.clear()
    order = key.argsort()
    key, rest, numbers = key[order], rest[order], numbers[order]
    if ((key[1:] == key[:-1]) & (rest[1:] != rest[:-1])).any():  # two deals share a key, so the slower sort is needed
        order = np.lexsort((rest, key))
        key, rest, numbers = key[order], rest[order], numbers[order]
    is_new = np.ones(len(key), bool)
    is_new[1:] = (key[1:] != key[:-1]) | (rest[1:] != rest[:-1])
    starts = np.flatnonzero(is_new)
    return key[starts], rest[starts], np.minimum.reduceat(numbers, starts)
