"""Add a block's matches to the tables. Each kernel takes the rows `alive` and `place` first.

A run covers at most 2**30 lanes, so no sum of 32-bit values, or of halves of their squares, can overflow.
"""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, as_vectors, cast, greatest, least, splat, total, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.model.program import BLOCK_DEALS, DRAIN_ENTRIES, LANES, MOMENT_WORDS
from cardsim.query.kernels.selection import deal_at

_FEW_CELLS = 40
"""Up to here, one vector pass for each cell beats one scalar pass for them all."""


def count_cells(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Count the matches in each cell. rows: the cells. args: how many there are."""
    alive, cells = rows[0], rows[2]
    if args[0] > _FEW_CELLS:
        for lane in range(block.vectors * LANES):
            data[as_scalars(cells, np.uint16)[lane]] += as_scalars(alive, np.int16)[lane]
        return
    cell, left = 0, block.alive
    while left:
        hits = splat(0, np.int16)
        for v in range(block.vectors):
            hits += where(cells[v] == cell, alive[v], 0)
        data[cell] += total(hits)
        left -= total(hits)
        cell += 1


def weigh_cells(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Add the matches' weights to their cells. rows: the cells; the digits. args: how many there are of each."""
    alive, cells, digits = rows[0], rows[2], args[1]
    for digit in range(digits):
        weights = rows[3 + digit]
        if 2 * args[0] > _FEW_CELLS:
            for lane in range(block.vectors * LANES):
                weight = as_scalars(weights, np.int16)[lane] * as_scalars(alive, np.int16)[lane]
                data[as_scalars(cells, np.uint16)[lane] * digits + digit] += weight
            continue
        for cell in range(args[0]):
            sums = splat(0, np.int32)
            for v in range(block.vectors):
                sums += cast(where(cells[v] == cell, weights[v] * alive[v], 0), np.int32)
            data[cell * digits + digit] += total(sums)


def gather_moments(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Add each match's value to its cell's moments. rows: the cells; the wide values. args: how many cells."""
    if args[0] > 1:
        for lane in range(block.vectors * LANES):
            if as_scalars(rows[0], np.int16)[lane]:
                value = np.int64(as_scalars(rows[3], np.int32)[lane])
                cell, square = as_scalars(rows[2], np.int16)[lane], value * value
                _add_moments(data, cell, (1, value, square & 0xFFFFFFFF, square >> 32, value, value))
    elif block.alive:
        sums = low = high = splat(0, np.int64)
        smallest, largest = splat(2**31 - 1, np.int32), splat(-(2**31), np.int32)
        for v in range(block.vectors):
            alive, values = rows[0][v] != 0, as_vectors(rows[3], np.int32)[v]
            smallest = where(alive & (values < smallest), values, smallest)
            largest = where(alive & (values > largest), values, largest)
            long = cast(where(alive, values, 0), np.int64)
            sums, low, high = sums + long, low + (long * long & 0xFFFFFFFF), high + (long * long >> 32)
        extremes = np.int64(least(smallest)), np.int64(greatest(largest))
        _add_moments(data, 0, (block.alive, total(sums), total(low), total(high), *extremes))


@inline
def _add_moments(data: Integers, cell: int, moments: tuple[int | np.int64, ...]) -> None:
    at = MOMENT_WORDS * cell
    data[at + 4] = int(min(data[at + 4], moments[4]) if data[at] else moments[4])
    data[at + 5] = int(max(data[at + 5], moments[5]) if data[at] else moments[5])
    for word in range(4):
        data[at + word] += int(moments[word])


def number_keys(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Give each pair of an earlier number and a wide value a number of its own, as it turns up.

    data: how many pairs there are; the pairs; a hash table of their places in the data.
    """
    for lane in range(block.vectors * LANES):
        number = 0
        if as_scalars(rows[0], np.int16)[lane]:
            key = np.int64(as_scalars(rows[3], np.int32)[lane]) * DRAIN_ENTRIES + as_scalars(rows[2], np.int16)[lane]
            slot = (key * 0x2545F4914F6CDD1D >> 40) & (2 * DRAIN_ENTRIES - 1)
            at = data[1 + DRAIN_ENTRIES + slot]
            while at and data[at] != key:
                slot = (slot + 1) & (2 * DRAIN_ENTRIES - 1)
                at = data[1 + DRAIN_ENTRIES + slot]
            if at == 0:
                data[0] += 1
                at = data[1 + DRAIN_ENTRIES + slot] = data[0]
                data[at] = key
            number = at - 1
        as_scalars(out[0], np.int16)[lane] = number
    _pause_if_full(data[0], block)


def keep_deals(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Store the matches that are still wanted. args: how many rows; whether each is wide.

    data: how many deals are stored; for each, its number and its values.
    """
    for lane in range(block.vectors * LANES if block.keep else 0):
        if block.keep and as_scalars(rows[0], np.int16)[lane]:
            at = 1 + data[0] * (1 + args[0])
            data[at] = deal_at(as_scalars(rows[1], np.int16)[lane], block)
            for k in range(args[0]):
                row = rows[2 + k]
                data[at + 1 + k] = as_scalars(row, np.int32)[lane] if args[1 + k] else as_scalars(row, np.int16)[lane]
            data[0] += 1
            block.keep -= 1
    _pause_if_full(data[0], block)


@inline
def _pause_if_full(entries: int, block: Block) -> None:
    if entries > DRAIN_ENTRIES - BLOCK_DEALS:
        block.stop = min(block.stop, block.first + block.deals)
