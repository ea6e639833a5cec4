"""Draw from ranges of two cards, a block of attempts at a time."""

from typing import Any

import numpy as np

from cardsim.games.poker.kernels.ranges.declarations import ALIAS_BITS, DrawCombos
from cardsim.jit.intrinsics import (
    as_scalars,
    cast,
    lane_of,
    lowest_bit,
    mask_bits,
    reinterpret,
    scalars,
    splat,
    take_digit,
)
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import Streams, fill_with_bits, next_bits, open_streams
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import LANES


def draw_combos(call: DrawCombos, block: Block) -> None:
    """Draw candidates for the lanes that are still empty, and keep those with no clash, until all are filled."""
    lists, streams, filled = len(call.list_sizes), open_streams(block, 1), 0
    drawn = call.candidates if lists > 1 else call.accepted  # the seats of one list never clash
    while filled < block.vectors * LANES:
        vectors = block.vectors - filled // LANES
        for number in range(lists):
            streams = _draw_entries(call, number, drawn[number], vectors, streams)
        filled += _keep_those_without_clash(call, vectors, filled) if lists > 1 else vectors * LANES
    for k in range(len(call.positions)):
        entries, shift = call.accepted[call.card_bytes[k] >> 2], 8 * (call.card_bytes[k] & 3)
        for v in range(block.vectors):
            call.positions[k][v] = cast(entries[v] >> shift & 63, np.int16)


@inline
def _draw_entries(call: DrawCombos, number: int, drawn: Row, vectors: int, streams: Streams) -> Streams:
    """Draw an entry of one list in each lane: by the alias method if it has weights, and otherwise by Lemire's."""
    size, entries = call.list_sizes[number], scalars(drawn)
    streams = fill_with_bits(streams, call.words, vectors * (4 if call.is_weighted[number] else 2))
    if call.is_weighted[number]:
        for lane in range(vectors * LANES):
            entries[lane] = from_alias_table(call.alias_tables[number], 0, size, scalars(call.words)[lane])
        return streams
    surplus, listed = 2**32 % size, call.lists[number]
    for lane in range(vectors * LANES):
        product = np.int64(as_scalars(call.words, np.uint32)[lane]) * size
        while product & 0xFFFFFFFF < surplus:
            streams, fresh = next_bits(streams)
            product = (lane_of(reinterpret(fresh, np.int64), 0) & 0xFFFFFFFF) * size
        entries[lane] = listed[product >> 32]
    return streams


@inline
def from_alias_table(columns: Any, first: int, count: int, word: int) -> int:
    """The entry that a random word chooses, from the alias table that has `count` columns from `first`."""
    place, rest = take_digit(word, count)
    column = columns[first + place]
    # A shift selects the entry, since a branch here would often be mispredicted.
    return int(column.entries >> 32 * (rest >> 64 - ALIAS_BITS & 2**ALIAS_BITS - 1 >= column.threshold) & 0xFFFFFFFF)


@inline
def _keep_those_without_clash(call: DrawCombos, vectors: int, filled: int) -> int:
    """Add them to the accepted ones, and return how many they are. The last round may use the room past a row's end."""
    survivors, count = scalars(call.survivors), 0
    for v in range(vectors):
        bits = mask_bits(_shared_cards(call.candidates, v) == 0)
        while bits:
            survivors[count] = v * LANES + lowest_bit(bits)
            count, bits = count + 1, bits & (bits - 1)
    for number in range(len(call.candidates)):
        for k in range(count):
            scalars(call.accepted[number])[filled + k] = scalars(call.candidates[number])[survivors[k]]
    return count


@inline
def _shared_cards(entries: list[Row], v: int) -> Lanes:
    """Not 0 where two entries have an equal byte. Each is turned a byte at a time, and compared with the earlier."""
    shared: Lanes = splat(0, np.uint32)
    for number in range(1, len(entries)):
        turned = cast(entries[number][v], np.uint32)
        for _ in range(4):
            for other in range(number):
                equal = reinterpret(turned, np.int8) == reinterpret(entries[other][v], np.int8)
                shared |= reinterpret(0 - cast(equal, np.int8), np.uint32)
            turned = turned << 8 | turned >> 24
    return shared
