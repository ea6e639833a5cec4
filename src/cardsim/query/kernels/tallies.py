"""Add a block's matches to the tallies, and store those that are to be kept."""

from typing import Any

import numpy as np

from cardsim.jit.intrinsics import as_scalars, cast, greatest, least, scalars, splat, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.model.kernel import Row
from cardsim.model.program import BLOCK_DEALS, DRAIN_ENTRIES, HALF_BITS, LANES
from cardsim.query.kernels.declarations import (
    CountCells,
    GatherLongMoments,
    GatherMoments,
    KeepDeals,
    NumberKeys,
    WeighCells,
)
from cardsim.query.kernels.selection import deal_at

_FEW_CELLS = 40
"""With up to this many cells, one vector pass for each cell beats one scalar pass for them all."""


def count_cells(call: CountCells, block: Block) -> None:
    """Count the matches in each cell."""
    counted, cells, totals = call.counted, call.cell, call.totals
    if call.cell_count > _FEW_CELLS:
        for lane in range(block.vectors * LANES):
            totals[as_scalars(cells, np.uint16)[lane]] += scalars(counted)[lane]
        return
    cell, left = 0, _count(counted, block)
    while left:
        hits = splat(0, np.int16)
        for v in range(block.vectors):
            hits += where(cells[v] == cell, counted[v], 0)
        totals[cell] += total(hits)
        left -= total(hits)
        cell += 1


@inline
def _count(counted: Row, block: Block) -> int:
    """How many of the block's deals are to be counted."""
    ones = splat(0, np.int16)
    for v in range(block.vectors):
        ones += counted[v]
    return int(total(ones))


def weigh_cells(call: WeighCells, block: Block) -> None:
    """Add the matches' weights to their cells, digit by digit."""
    counted, cells, totals, digits = call.counted, call.cell, call.totals, len(call.weight_digits)
    for digit in range(digits):
        weights = call.weight_digits[digit]
        if 2 * call.cell_count > _FEW_CELLS:
            for lane in range(block.vectors * LANES):
                weight = scalars(weights)[lane] * scalars(counted)[lane]
                totals[as_scalars(cells, np.uint16)[lane] * digits + digit] += weight
            continue
        for cell in range(call.cell_count):
            sums = splat(0, np.int32)
            for v in range(block.vectors):
                sums += cast(where(cells[v] == cell, weights[v] * counted[v], 0), np.int32)
            totals[cell * digits + digit] += total(sums)


def gather_moments(call: GatherMoments, block: Block) -> None:
    """Add each match's value to its cell's moments. With only one cell, whole vectors are added."""
    if call.cell_count > 1:
        for lane in range(block.vectors * LANES):
            if scalars(call.counted)[lane]:
                value = np.int64(scalars(call.value)[lane])
                cell, square = call.totals[scalars(call.cell)[lane]], value * value
                _add_moments(cell, 1, value, square & 0xFFFFFFFF, square >> 32, value, value)
        return
    count = _count(call.counted, block)
    if count:
        sums = low = high = splat(0, np.int64)
        smallest, largest = splat(2**31 - 1, np.int32), splat(-(2**31), np.int32)
        for v in range(block.vectors):
            counted, values = call.counted[v] != 0, call.value[v]
            smallest = where(counted & (values < smallest), values, smallest)
            largest = where(counted & (values > largest), values, largest)
            long = cast(where(counted, values, 0), np.int64)
            sums, low, high = sums + long, low + (long * long & 0xFFFFFFFF), high + (long * long >> 32)
        _add_moments(call.totals[0], count, total(sums), total(low), total(high), least(smallest), greatest(largest))


@inline
def _add_moments(cell: Any, count: int, values: Any, low: Any, high: Any, smallest: Any, largest: Any) -> None:
    _add_extremes(cell, count, smallest, largest)
    cell.sum += values
    cell.squares_low += low
    cell.squares_high += high


@inline
def _add_extremes(cell: Any, count: int, smallest: Any, largest: Any) -> None:
    cell.least = min(cell.least, smallest) if cell.count else smallest
    cell.greatest = max(cell.greatest, largest) if cell.count else largest
    cell.count += count


def gather_long_moments(call: GatherLongMoments, block: Block) -> None:
    """Add each match's value to its cell's moments, in halves, so that no sum overflows."""
    mask = 2**HALF_BITS - 1
    for lane in range(block.vectors * LANES):
        if scalars(call.counted)[lane]:
            cell, value = call.totals[scalars(call.cell)[lane]], scalars(call.value)[lane]
            high, low = value >> HALF_BITS, value & mask
            _add_extremes(cell, 1, value, value)
            cell.sum_low += low
            cell.sum_high += high
            cell.low_low_low += low * low & mask
            cell.low_low_high += low * low >> HALF_BITS
            cell.low_high_low += low * high & mask
            cell.low_high_high += low * high >> HALF_BITS
            cell.high_high_low += high * high & mask
            cell.high_high_high += high * high >> HALF_BITS


def number_keys(call: NumberKeys, block: Block) -> None:
    """Find each pair in a hash table with linear probing, and add those that are new."""
    pairs, slots, last_slot = call.pairs, call.slots, 2 * DRAIN_ENTRIES - 1
    for lane in range(block.vectors * LANES):
        number = 0
        if scalars(call.counted)[lane]:
            pair = np.int64(scalars(call.value)[lane]) * DRAIN_ENTRIES + scalars(call.cell)[lane]
            slot = (pair * 0x2545F4914F6CDD1D >> 40) & last_slot
            while slots[slot] and pairs[slots[slot] - 1] != pair:
                slot = (slot + 1) & last_slot
            if slots[slot] == 0:
                pairs[call.count[0]] = pair
                call.count[0] += 1
                slots[slot] = call.count[0]
            number = slots[slot] - 1
        scalars(call.new_cell)[lane] = number
    _pause_if_full(call.count[0], block)


def keep_deals(call: KeepDeals, block: Block) -> None:
    """Store the matches that are still wanted."""
    values = len(call.values)
    for lane in range(block.vectors * LANES if block.keep else 0):
        if block.keep and scalars(call.alive)[lane]:
            at = call.count[0] * (1 + values)
            call.store[at] = deal_at(scalars(call.place)[lane], block)
            for k in range(values):
                call.store[at + 1 + k] = _entry(call.values[k], call.value_bits[k], lane)
            call.count[0] += 1
            block.keep -= 1
    _pause_if_full(call.count[0], block)


@inline
def _entry(row: Row, bits: int, lane: int) -> int:
    if bits == 16:
        return int(scalars(row)[lane])
    return int(as_scalars(row, np.int32)[lane] if bits == 32 else as_scalars(row, np.int64)[lane])


@inline
def _pause_if_full(entries: int, block: Block) -> None:
    """End the run with this block, if the next might not fit."""
    if entries > DRAIN_ENTRIES - BLOCK_DEALS:
        block.stop = min(block.stop, block.first + block.deals)
