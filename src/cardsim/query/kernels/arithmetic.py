"""The operators of the expression language, over a block of deals."""

from typing import Any

import numpy as np

from cardsim.jit.intrinsics import as_scalars, cast, divide, scalars, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import bits_of_deal
from cardsim.model.program import HALF_BITS, LANES
from cardsim.query.kernels.declarations import (
    Arithmetic,
    LongArithmetic,
    LookUp,
    Narrow,
    NarrowFromLong,
    Operation,
    RandomBelow,
    SplitLong,
    WideArithmetic,
    Widen,
    WidenToLong,
)


def compute(call: Arithmetic, block: Block) -> None:
    """One operation on 16 bits."""
    _compute(call, block.vectors, np.int16)


def compute_wide(call: WideArithmetic, block: Block) -> None:
    """One operation on 32 bits."""
    _compute(call, block.vectors, np.int32)


def compute_long(call: LongArithmetic, block: Block) -> None:
    """One operation on 64 bits."""
    _compute(call, block.vectors, np.int64)


@inline
def _compute(call: Arithmetic, vectors: int, width: Any) -> None:
    operation, result, x, y = call.operation, call.result, call.x, call.y
    if operation == Operation.FILL:
        for v in range(vectors):
            result[v] = splat(x, width)
        return
    a = call.operands[0]
    if operation == Operation.BETWEEN:
        for v in range(vectors):
            result[v] = cast((a[v] >= x) & (a[v] <= y), width)
        return
    if operation == Operation.SCALE:
        for v in range(vectors):
            result[v] = a[v] * x + y
        return
    b = call.operands[1]
    if operation == Operation.ADD:
        for v in range(vectors):
            result[v] = a[v] + b[v]
    elif operation == Operation.SUBTRACT:
        for v in range(vectors):
            result[v] = a[v] - b[v]
    elif operation == Operation.MULTIPLY:
        for v in range(vectors):
            result[v] = a[v] * b[v]
    elif operation == Operation.DIVIDE:
        for v in range(vectors):
            result[v] = divide(a[v], b[v])
    elif operation == Operation.LESS:
        for v in range(vectors):
            result[v] = cast(a[v] < b[v], width)
    elif operation == Operation.EQUAL:
        for v in range(vectors):
            result[v] = cast(a[v] == b[v], width)
    elif operation == Operation.BOTH:
        for v in range(vectors):
            result[v] = a[v] & b[v]
    elif operation == Operation.EITHER:
        for v in range(vectors):
            result[v] = a[v] | b[v]
    elif operation == Operation.MINIMUM:
        for v in range(vectors):
            result[v] = where(a[v] < b[v], a[v], b[v])
    elif operation == Operation.MAXIMUM:
        for v in range(vectors):
            result[v] = where(a[v] > b[v], a[v], b[v])
    else:
        c = call.operands[2]
        for v in range(vectors):
            result[v] = where(a[v] != 0, b[v], c[v])


def widen(call: Widen, block: Block) -> None:
    """Copy a row of 16 bits to one of 32."""
    for v in range(block.vectors):
        call.result[v] = cast(call.value[v], np.int32)


def narrow(call: Narrow, block: Block) -> None:
    """Copy a row of 32 bits to one of 16."""
    for v in range(block.vectors):
        call.result[v] = cast(call.value[v], np.int16)


def widen_to_long(call: WidenToLong, block: Block) -> None:
    """Copy a row of 32 bits to one of 64."""
    for v in range(block.vectors):
        call.result[v] = cast(call.value[v], np.int64)


def narrow_from_long(call: NarrowFromLong, block: Block) -> None:
    """Copy a row of 64 bits to one of 32."""
    for v in range(block.vectors):
        call.result[v] = cast(call.value[v], np.int32)


def split_long(call: SplitLong, block: Block) -> None:
    """Split each value into its two halves."""
    for v in range(block.vectors):
        call.high[v] = cast(call.value[v] >> HALF_BITS, np.int32)
        call.low[v] = cast(call.value[v] & (2**HALF_BITS - 1), np.int32)


def look_up(call: LookUp, block: Block) -> None:
    """Replace each index by its entry in the table."""
    result, index = scalars(call.result), as_scalars(call.index, np.uint16)
    for lane in range(block.vectors * LANES):
        result[lane] = call.table[index[lane]]


def random_below(call: RandomBelow, block: Block) -> None:
    """Draw from bits that belong to the deal, so that it does not matter where a filter has moved it."""
    for lane in range(block.vectors * LANES):
        bound = np.int64(scalars(call.bound)[lane])
        bits = bits_of_deal(block, scalars(call.place)[lane], call.number)
        # The top half of 63 random bits times the bound, by long multiplication.
        size = ((bits >> 31) * abs(bound) + ((bits & 0x7FFFFFFF) * abs(bound) >> 31)) >> 32
        scalars(call.result)[lane] = size if bound > 0 else -size
