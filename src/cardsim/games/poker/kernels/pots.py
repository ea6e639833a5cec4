"""Find who wins, and with what."""

import numpy as np

from cardsim.games.poker.variants import CLASSES
from cardsim.lanes.intrinsics import cast, splat, where
from cardsim.lanes.kernel import Block, Integers, Rows

_NOTHING = CLASSES[0]


def classify(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """From the first value of a high hand's strength to its ranking: 0 for nothing, up to 8."""
    for v in range(block.vectors):
        first = rows[0][v]
        out[0][v] = (first >> 13) + 4 + cast(first != _NOTHING, np.int16)


def settle(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Among how many each player splits the pot; 0 for a loser. rows: the strengths. args: the players."""
    players = args[0]
    for v in range(block.vectors):
        first, second, winners = rows[0][v], rows[1][v], splat(1, np.int16)
        for p in range(1, players):
            a, b = rows[2 * p][v], rows[2 * p + 1][v]
            better = (a > first) | ((a == first) & (b > second))
            winners = where(better, 1, winners + cast((a == first) & (b == second), np.int16))
            first, second = where(better, a, first), where(better, b, second)
        for p in range(players):
            out[p][v] = where((rows[2 * p][v] == first) & (rows[2 * p + 1][v] == second), winners, 0)
