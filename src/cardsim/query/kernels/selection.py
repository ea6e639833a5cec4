"""Run a program over blocks, and decide which of a block's deals count.

But for `open_block`, which writes them, these kernels take two rows first: `alive`, which is 1 while a lane's
deal may still match, and `place`, the lane in which that deal was dealt.
"""

import numpy as np

from cardsim.lanes.intrinsics import (
    as_scalars,
    as_vectors,
    cast,
    lane_numbers,
    lowest_bit,
    mask_bits,
    splat,
    total,
    where,
)
from cardsim.lanes.kernel import Block, Integers, Row, Rows, call_kernel, inline
from cardsim.model.program import BLOCK_DEALS, BLOCK_VECTORS, LANES


def run_blocks(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The interpreter. args: the number of instructions. data: five addresses for each."""
    block.first = block.start - block.start % block.deals
    while block.first < block.stop:
        block.vectors = (min(block.deals, BLOCK_DEALS) + LANES - 1) // LANES
        for at in range(0, 5 * args[0], 5):
            call_kernel(data[at], data[at + 1], data[at + 2], data[at + 3], data[at + 4], block)
            if block.vectors == 0:
                break
        block.first += block.deals


def open_block(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Number the lanes, and bring to life those that lie within the run."""
    start, stop = max(block.start - block.first, 0), min(block.stop - block.first, block.deals)
    alive, places, place = out[0], out[1], lane_numbers(np.int16)
    for v in range(block.vectors):
        alive[v], places[v] = cast((place >= start) & (place < stop), np.int16), place
        place += LANES
    block.alive = stop - start


def keep_if(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Drop the deals that fail a test, and pack the rest to the front if they are few.

    rows: the test, then the rows to pack. args: the most survivors, out of a full block, for which packing
    pays; how many rows; whether each is wide. data: room for the survivors' lanes.
    """
    alive, test, survivors = rows[0], rows[2], splat(0, np.int16)
    for v in range(block.vectors):
        passed = alive[v] & test[v]
        alive[v] = passed
        survivors += passed
    block.alive = total(survivors)
    if block.alive * BLOCK_VECTORS > args[0] * block.vectors:
        return
    lanes, count = as_scalars(data, np.int16), 0
    for v in range(block.vectors):
        bits = mask_bits(alive[v] != 0)
        while bits:
            lanes[count] = v * LANES + lowest_bit(bits)
            count += 1
            bits &= bits - 1
    for k in range(args[1]):
        if args[2 + k]:
            _pack(as_scalars(rows[3 + k], np.int32), lanes, count)
        else:
            _pack(as_scalars(rows[3 + k], np.int16), lanes, count)
    keep_first(count, alive, block)


@inline
def keep_first(count: int, alive: Row, block: Block) -> None:
    """Let the block end after so many lanes, all of them alive."""
    block.alive, block.vectors = count, (count + LANES - 1) // LANES
    for v in range(block.vectors):
        alive[v] = cast(lane_numbers(np.int16) < count - v * LANES, np.int16)


@inline
def _pack(row: Integers, lanes: Integers, count: int) -> None:
    for lane in range(count):
        row[lane] = row[lanes[lane]]


def stop_at_fault(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """End the run just before the first live deal that has a fault. rows: the wide faults."""
    for v in range(block.vectors):
        bits = mask_bits((rows[0][v] != 0) & (as_vectors(rows[2], np.int32)[v] != 0))
        if bits:
            lane = v * LANES + lowest_bit(bits)
            block.fault = as_scalars(rows[2], np.int32)[lane]
            _stop_at(as_scalars(rows[1], np.int16)[lane], 0, rows, block)
            return


def count_matches(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Count the live deals as matches, and end the run just after the last one that is wanted."""
    wanted = block.produce - block.matches
    if block.alive >= wanted:
        lane = -1
        while wanted:
            lane += 1
            wanted -= as_scalars(rows[0], np.int16)[lane]
        block.fault = 0  # any fault lies past the cut
        _stop_at(as_scalars(rows[1], np.int16)[lane], 1, rows, block)
    block.matches += block.alive


@inline
def _stop_at(place: int, included: int, rows: Rows, block: Block) -> None:
    alive, survivors = rows[0], splat(0, np.int16)
    for v in range(block.vectors):
        alive[v] = where(rows[1][v] < place + included, alive[v], 0)
        survivors += alive[v]
    block.alive = total(survivors)
    block.stop = deal_at(place, block) + included


@inline
def deal_at(place: int, block: Block) -> int:
    """The number of the deal that was dealt in a lane."""
    return int(block.first + (block.offsets[place] if block.sparse else place))


def skip_all(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """The whole of a program under which no deal can match."""
    block.vectors = 0
