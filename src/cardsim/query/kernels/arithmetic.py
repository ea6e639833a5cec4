"""The operators of the expression language, over a block of deals."""

from typing import Any

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, as_vectors, cast, divide, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import bits_of_deal
from cardsim.model.program import LANES
from cardsim.query.graph import Operation


def compute(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """One operation on 16 bits. args: the operation, then its constants."""
    _compute(out, rows, args, block.vectors, np.int16)


def compute_wide(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """One operation on 32 bits."""
    _compute(out, rows, args, block.vectors, np.int32)


@inline
def _compute(out: Rows, rows: Rows, args: Integers, vectors: int, width: Any) -> None:
    operation, result, x, y = args[0], as_vectors(out[0], width), args[1], args[2]
    if operation == Operation.FILL:
        for v in range(vectors):
            result[v] = splat(x, width)
        return
    a = as_vectors(rows[0], width)
    if operation == Operation.BETWEEN:
        for v in range(vectors):
            result[v] = cast((a[v] >= x) & (a[v] <= y), width)
        return
    if operation == Operation.SCALE:
        for v in range(vectors):
            result[v] = a[v] * x + y
        return
    b = as_vectors(rows[1], width)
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
    else:
        c = as_vectors(rows[2], width)
        for v in range(vectors):
            result[v] = where(a[v] != 0, b[v], c[v])


def resize(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Copy a row to the other width. args: whether the result is the wide one."""
    if args[0]:
        for v in range(block.vectors):
            as_vectors(out[0], np.int32)[v] = cast(rows[0][v], np.int32)
    else:
        for v in range(block.vectors):
            out[0][v] = cast(as_vectors(rows[0], np.int32)[v], np.int16)


def look_up(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Replace each index by its 16-bit entry in the data."""
    result, index, table = as_scalars(out[0], np.int16), as_scalars(rows[0], np.uint16), as_scalars(data, np.int16)
    for lane in range(block.vectors * LANES):
        result[lane] = table[index[lane]]


def draw(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """`rnd`: a wide value from 0 toward a bound. rows: alive, place, the wide bounds. args: which `rnd` it is."""
    for lane in range(block.vectors * LANES):
        bound = np.int64(as_scalars(rows[2], np.int32)[lane])
        bits = bits_of_deal(block, as_scalars(rows[1], np.int16)[lane], args[0])
        # The top half of 63 random bits times the bound, by long multiplication.
        size = ((bits >> 31) * abs(bound) + ((bits & 0x7FFFFFFF) * abs(bound) >> 31)) >> 32
        as_scalars(out[0], np.int32)[lane] = size if bound > 0 else -size
