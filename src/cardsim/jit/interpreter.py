"""The interpreter: a loop that calls each instruction's kernel on each block of deals."""

from typing import Any

import numpy as np

from cardsim.jit.declarations import GUARD_BYTES, RunBlocks, RunBlocksChecked
from cardsim.jit.intrinsics import cast, lane_of, load, lowest_bit, mask_bits
from cardsim.jit.kernel import Block, at_address, call_address, inline
from cardsim.model.program import BLOCK_DEALS, LANES


def run_blocks(call: RunBlocks, block: Block) -> None:
    """A kernel that leaves no vectors ends its block early."""
    block.first = block.start - block.start % block.deals
    while block.first < block.stop:
        block.vectors = _full_vectors(block)
        for number in range(call.instruction_count):
            call_address(call.instructions[number].code, call.instructions[number].frame, block)
            if block.vectors == 0:
                break
        block.first += block.deals


def run_blocks_checked(call: RunBlocksChecked, block: Block) -> None:
    """As `run_blocks`, with the checks after each call."""
    block.first = block.start - block.start % block.deals
    while block.first < block.stop:
        block.vectors, check = _full_vectors(block), 0
        for number in range(call.instruction_count):
            call_address(call.instructions[number].code, call.instructions[number].frame, block)
            while call.checks[check].instruction == number:
                if not _holds(call, check, block):
                    return
                check += 1
            if block.vectors == 0:
                break
        block.first += block.deals


@inline
def _full_vectors(block: Block) -> int:
    return int(min(block.deals, BLOCK_DEALS) + LANES - 1) // LANES


@inline
def _holds(call: RunBlocksChecked, number: int, block: Block) -> bool:
    """Whether a check holds. If not, its first bad value is noted."""
    check = call.checks[number]
    count = block.vectors * LANES if check.bits else GUARD_BYTES // 2
    if check.bits == 64:
        return _are_within(call, number, at_address(check.address, np.int64), count)
    if check.bits == 32:
        return _are_within(call, number, at_address(check.address, np.int32), count)
    return _are_within(call, number, at_address(check.address, np.int16), count)


@inline
def _are_within(call: RunBlocksChecked, number: int, row: Any, count: int) -> bool:
    low, high = call.checks[number].low, call.checks[number].high
    for first in range(0, count, LANES):
        values = load(row, first)
        bad = mask_bits((values < low) | (values > high))
        if bad:
            violation = call.violation[0]
            violation.failed, violation.check, violation.place = 1, number, first + lowest_bit(bad)
            violation.value = lane_of(cast(values, np.int64), lowest_bit(bad))
            return False
    return True
