"""Add a block's matches to the tallies, and store those that are to be kept."""

from typing import Any

import numpy as np

from cardsim.jit.intrinsics import as_scalars, cast, greatest, least, scalars, splat, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.model.kernel import Row
from cardsim.model.program import BLOCK_DEALS, DRAIN_ENTRIES, HALF_BITS, LANES, NARROW_CELLS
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
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64
"""The multiplier of Fibonacci hashing, as a signed integer."""


def count_cells(call: CountCells, block: Block) -> None:
    """Count the matches in each cell."""
    counted, cells, totals = call.counted, call.cell, call.totals
    if call.cell_count > NARROW_CELLS:
        for lane in range(block.vectors * LANES):
            totals[as_scalars(cells, np.uint32)[lane]] += scalars(counted)[lane]
        return
    cell, last_cell = _cells_in_use(cells, block) if call.cell_count > _FEW_CELLS else (0, call.cell_count - 1)
    if last_cell - cell >= _FEW_CELLS:
        for lane in range(block.vectors * LANES):
            totals[as_scalars(cells, np.uint16)[lane]] += scalars(counted)[lane]
        return
    left = _count(counted, block)
    while left:
        hits = splat(0, np.int16)
        for v in range(block.vectors):
            hits += where(cells[v] == cell, counted[v], 0)
        totals[cell] += total(hits)
        left -= total(hits)
        cell += 1


@inline
def _cell_of(call: Any, lane: int) -> int:
    """The number of a lane's cell, in a row of either width."""
    if call.cell_count > NARROW_CELLS:
        return int(as_scalars(call.cell, np.int32)[lane])
    return int(scalars(call.cell)[lane])


@inline
def _cells_in_use(cells: Row, block: Block) -> tuple[int, int]:
    """The lowest and the highest cell in a block. They are close if the deals come in order, as those of spots do."""
    low = high = cells[0]
    for v in range(1, block.vectors):
        low, high = where(cells[v] < low, cells[v], low), where(cells[v] > high, cells[v], high)
    return int(least(low)), int(greatest(high))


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
                totals[_cell_of(call, lane) * digits + digit] += weight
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
                cell, square = call.totals[_cell_of(call, lane)], value * value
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
            cell, value = call.totals[_cell_of(call, lane)], scalars(call.value)[lane]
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
    pairs, slots, count, bits = call.pairs, call.slots, call.count[0], call.count[1]
    if 1 << bits < 2 * (count + BLOCK_DEALS):  # this block might leave it more than half full
        while 1 << bits < 2 * (count + BLOCK_DEALS):
            bits += 1
        for slot in range(1 << bits):
            slots[slot] = 0
        for number in range(count):
            slots[_slot_of(pairs[number], call, bits)] = number + 1
    # Most pairs are in their first slot. This pass finds those with no branch, so its cache misses can overlap.
    for lane in range(block.vectors * LANES):
        pair = _pair_of(call, lane)
        number = slots[_first_slot(pair, bits)] - 1
        found = number | -np.int64(pairs[max(number, 0)] != pair)
        scalars(call.new_cell)[lane] = found * scalars(call.counted)[lane]
    for lane in range(block.vectors * LANES):
        if scalars(call.new_cell)[lane] < 0:
            pair = _pair_of(call, lane)
            slot = _slot_of(pair, call, bits)
            if slots[slot] == 0:
                pairs[count] = pair
                count += 1
                slots[slot] = count
            scalars(call.new_cell)[lane] = slots[slot] - 1
    call.count[0], call.count[1] = count, bits
    _pause_if_full(count, call.room, block)


@inline
def _pair_of(call: NumberKeys, lane: int) -> Any:
    return np.int64(scalars(call.cell)[lane]) << 32 | np.int64(scalars(call.value)[lane]) & 0xFFFFFFFF


@inline
def _first_slot(pair: Any, bits: int) -> int:
    mixed = pair * _GOLDEN_RATIO
    return int((mixed ^ mixed >> 32) * _GOLDEN_RATIO >> (64 - bits) & (1 << bits) - 1)


@inline
def _slot_of(pair: Any, call: NumberKeys, bits: int) -> int:
    """The slot that has a pair, or else the empty one where it belongs."""
    slot, last_slot = _first_slot(pair, bits), (1 << bits) - 1
    while call.slots[slot] and call.pairs[call.slots[slot] - 1] != pair:
        slot = (slot + 1) & last_slot
    return int(slot)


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
    _pause_if_full(call.count[0], DRAIN_ENTRIES, block)


@inline
def _entry(row: Row, bits: int, lane: int) -> int:
    if bits == 16:
        return int(scalars(row)[lane])
    return int(as_scalars(row, np.int32)[lane] if bits == 32 else as_scalars(row, np.int64)[lane])


@inline
def _pause_if_full(entries: int, room: int, block: Block) -> None:
    """End the run with this block, if the next might not fit."""
    if entries > room - BLOCK_DEALS:
        block.stop = min(block.stop, block.first + block.deals)
