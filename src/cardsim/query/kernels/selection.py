"""Decide which of a block's deals count."""

import numpy as np

from cardsim.jit.intrinsics import cast, lane_numbers, lowest_bit, mask_bits, scalars, splat, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.model.kernel import Row
from cardsim.model.program import BLOCK_VECTORS, LANES
from cardsim.query.kernels.declarations import CountMatches, Filter, OpenBlock, SkipBlock, StopAtFault


def open_block(call: OpenBlock, block: Block) -> None:
    """Number the lanes, and mark as alive those whose deals lie within the run."""
    start, stop = max(block.start - block.first, 0), min(block.stop - block.first, block.deals)
    place = lane_numbers(np.int16)
    for v in range(block.vectors):
        call.alive[v], call.place[v] = cast((place >= start) & (place < stop), np.int16), place
        place += LANES
    block.alive = stop - start


def filter_deals(call: Filter, block: Block) -> None:
    """Drop the deals that fail the test, and move the rest to the front if they are few."""
    alive, passing = call.alive, splat(0, np.int16)
    for v in range(block.vectors):
        passed = alive[v] & call.test[v]
        alive[v] = passed
        passing += passed
    block.alive = total(passing)
    if block.alive * BLOCK_VECTORS > call.most_to_move * block.vectors:
        return

    count = 0
    for v in range(block.vectors):
        bits = mask_bits(alive[v] != 0)
        while bits:
            call.survivors[count] = v * LANES + lowest_bit(bits)
            count += 1
            bits &= bits - 1
    for k in range(len(call.narrow_rows)):
        _move_to_front(scalars(call.narrow_rows[k]), call.survivors, count)
    for k in range(len(call.wide_rows)):
        _move_to_front(scalars(call.wide_rows[k]), call.survivors, count)
    for k in range(len(call.long_rows)):
        _move_to_front(scalars(call.long_rows[k]), call.survivors, count)
    keep_first(count, alive, block)


@inline
def keep_first(count: int, alive: Row, block: Block) -> None:
    """Shorten the block to its first `count` lanes, and mark all of those as alive."""
    block.alive, block.vectors = count, (count + LANES - 1) // LANES
    for v in range(block.vectors):
        alive[v] = cast(lane_numbers(np.int16) < count - v * LANES, np.int16)


@inline
def _move_to_front(row: list[int], survivors: list[int], count: int) -> None:
    for lane in range(count):
        row[lane] = row[survivors[lane]]


def stop_at_fault(call: StopAtFault, block: Block) -> None:
    """End the run just before the first live deal that has a fault."""
    for v in range(block.vectors):
        bits = mask_bits((call.alive[v] != 0) & (call.fault[v] != 0))
        if bits:
            lane = v * LANES + lowest_bit(bits)
            block.fault = scalars(call.fault)[lane]
            _stop_at(scalars(call.place)[lane], 0, call.alive, call.place, block)
            return


def count_matches(call: CountMatches, block: Block) -> None:
    """Count the live deals as matches, and end the run just after the last one that is wanted."""
    wanted = block.produce - block.matches
    if block.alive >= wanted:
        lane = -1
        while wanted:
            lane += 1
            wanted -= scalars(call.alive)[lane]
        block.fault = 0  # any fault lies past the cut
        _stop_at(scalars(call.place)[lane], 1, call.alive, call.place, block)
    block.matches += block.alive


@inline
def _stop_at(last: int, included: int, alive: Row, place: Row, block: Block) -> None:
    """End the run at the deal that was dealt in lane `last`, with that deal or without it."""
    survivors = splat(0, np.int16)
    for v in range(block.vectors):
        alive[v] = where(place[v] < last + included, alive[v], 0)
        survivors += alive[v]
    block.alive = total(survivors)
    block.stop = deal_at(last, block) + included


@inline
def deal_at(place: int, block: Block) -> int:
    """The number of the deal that was dealt in a lane."""
    return int(block.first + (block.offsets[place] if block.sparse else place))


def skip_block(call: SkipBlock, block: Block) -> None:
    """End the block at once."""
    block.vectors = 0
