"""Whether a hand lies in a range, as a value in a graph."""

from collections.abc import Sequence

import numpy as np

from cardsim.games.poker.notation import BINOMIAL_TABLE
from cardsim.games.poker.ranges.weighted import Range
from cardsim.query.graph import Graph, Value

_KERNELS = "cardsim.games.poker.kernels.ranges"


def find_hand(graph: Graph, cards: Sequence[Value], wanted: Range) -> Value:
    """1 if the cards have any weight in the range."""
    if wanted.cards == 2:
        high, low = wanted.hands & 255, wanted.hands >> 8
        table = np.zeros((52, 52), np.int16)
        table[high, low] = table[low, high] = 1
        return graph.look_up(graph.add(graph.scale(cards[0], 52), cards[1]), table.tobytes())
    if not wanted.ordered:
        return graph.call(
            f"{_KERNELS}:find_in_table", cards, [len(cards)], [(0, 1)], data=(BINOMIAL_TABLE, wanted.lookup)
        )[0]
    args = [len(cards), len(wanted.hands)]
    return graph.call(f"{_KERNELS}:find_in_list", cards, args, [(0, 1)], data=np.sort(wanted.hands).tobytes())[0]
