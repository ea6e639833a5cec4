"""Draw from a distribution that has been laid out as weighted choices, each of which leads to the next."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars
from cardsim.lanes.kernel import Block, Integers, Rows
from cardsim.lanes.streams import bits_of_deal
from cardsim.model.program import LANES


def walk(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Follow the choices from the first node. args: how many rows each choice sets.

    data: nodes. Each has the first row that it sets and its number of choices; then for each choice a
    threshold on 63 random bits, the values for its rows in a byte each, and the place of the next node, or 0.
    """
    for lane in range(block.vectors * LANES):
        node = 0
        while True:
            row, low, high = data[node], 0, data[node + 1] - 1
            bits = min(bits_of_deal(block, lane, -1 - row), 2**63 - 2)
            while low < high:
                middle = (low + high) // 2
                low, high = (low, middle) if bits < data[node + 2 + 3 * middle] else (middle + 1, high)
            for value in range(args[0]):
                as_scalars(out[row + value], np.int16)[lane] = data[node + 3 + 3 * low] >> 8 * value & 255
            node = data[node + 4 + 3 * low]
            if node == 0:
                break
