"""Test whether a dealt hand lies in a range."""

from collections.abc import Sequence

import numpy as np

from cardsim.games.poker.kernels.ranges.declarations import FindInList, FindInTable
from cardsim.games.poker.notation.cards import BINOMIAL_TABLE
from cardsim.games.poker.ranges.weighted import Range
from cardsim.query.compiling.graph import Graph, Value


def find_hand(graph: Graph, cards: Sequence[Value], wanted: Range) -> Value:
    """A value that is 1 if the cards have any weight in the range, and otherwise 0.

    Two cards are looked up in a table of 52 by 52, and more by their `set_index`. Ordered ones take a binary search.
    """
    if wanted.cards == 2:
        high, low = wanted.hands & 255, wanted.hands >> 8
        table = np.zeros((52, 52), np.int16)
        table[high, low] = table[low, high] = 1
        return graph.look_up(graph.add(graph.scale(cards[0], 52), cards[1]), table.tobytes())
    if not wanted.ordered:
        search = graph.call(FindInTable, cards=cards, binomials=BINOMIAL_TABLE, levels=wanted.lookup, found=(0, 1))
    else:
        hands = np.sort(wanted.hands).tobytes()
        search = graph.call(
            FindInList, cards=cards, unordered=wanted.unordered, hand_count=len(wanted.hands), hands=hands, found=(0, 1)
        )
    found: Value = search.found
    return found
