"""Move values between the rows of a block and the columns of a caller's arrays."""

from cardsim.jit.intrinsics import load, store
from cardsim.jit.kernel import Block
from cardsim.model.program import LANES
from cardsim.query.kernels.declarations import ReadColumns, WriteColumns


def read_columns(call: ReadColumns, block: Block) -> None:
    """Copy the block's stretch of each column to a row."""
    for k in range(len(call.values)):
        for v in range(block.vectors):
            call.values[k][v] = load(call.columns, k * call.column_length + block.first + v * LANES)


def write_columns(call: WriteColumns, block: Block) -> None:
    """Copy each row to the block's stretch of a column."""
    for k in range(len(call.values)):
        for v in range(block.vectors):
            store(call.columns, k * call.column_length + block.first + v * LANES, call.values[k][v])
