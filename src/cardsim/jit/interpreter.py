"""The interpreter: a loop that calls each instruction's kernel on each block of deals."""

import numpy as np

from cardsim.jit.declarations import GUARD_BYTES, RunBlocks, RunBlocksChecked
from cardsim.jit.intrinsics import cast, lane_of, load, lowest_bit, mask_bits
from cardsim.jit.kernel import Block, at_address, call_address, inline
from cardsim.jit.vector import Lanes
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
    for first in range(0, block.vectors * LANES if check.bits else GUARD_BYTES // 2, LANES):
        values = _load_as_64_bits(check.address, check.bits, first)
        bad = mask_bits((values < check.low) | (values > check.high))
        if bad:
            violation = call.violation[0]
            violation.failed, violation.check, violation.place = 1, number, first + lowest_bit(bad)
            violation.value = lane_of(values, lowest_bit(bad))
            return False
    return True


@inline
def _load_as_64_bits(address: int, bits: int, first: int) -> Lanes:
    if bits == 64:
        long: Lanes = load(at_address(address, np.int64), first)
        return long
    if bits == 32:
        wide: Lanes = cast(load(at_address(address, np.int32), first), np.int64)
        return wide
    narrow: Lanes = cast(load(at_address(address, np.int16), first), np.int64)
    return narrow
