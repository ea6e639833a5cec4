"""Draw from a distribution that has been laid out as a tree of weighted choices."""

import numpy as np

from cardsim.jit.intrinsics import scalars, splat
from cardsim.jit.kernel import Block
from cardsim.jit.streams import bits_of_deal
from cardsim.model.program import LANES
from cardsim.query.kernels.declarations import WalkTree


def walk_tree(call: WalkTree, block: Block) -> None:
    """At each node, a binary search finds the choice that the deal's random bits fall into."""
    for row in range(len(call.values)):
        for v in range(block.vectors):
            call.values[row][v] = splat(0, np.int16)
    for lane in range(block.vectors * LANES):
        node = call.nodes[0]
        while True:
            low, high = node.first_choice, node.first_choice + node.choices - 1
            bits = min(bits_of_deal(block, lane, -1 - node.first_row), 2**63 - 2)
            while low < high:
                middle = (low + high) // 2
                low, high = (low, middle) if bits < call.choices[middle].threshold else (middle + 1, high)
            choice = call.choices[low]
            for k in range(call.rows_per_choice):
                scalars(call.values[node.first_row + k])[lane] = choice.values >> 8 * k & 255
            if choice.next_node == 0:
                break
            node = call.nodes[choice.next_node]
