"""Name a hand's ranking, and find who wins."""

import numpy as np

from cardsim.games.poker.kernels.declarations import Classify, FindWinners
from cardsim.games.poker.variants import CLASSES
from cardsim.jit.intrinsics import cast, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes

_NOTHING = CLASSES[0]


def classify(call: Classify, block: Block) -> None:
    """From the major value of a high hand's strength to its ranking: 0 for nothing, up to 8."""
    for v in range(block.vectors):
        call.ranking[v] = ranking_of(call.major[v])


@inline
def ranking_of(major: Lanes) -> Lanes:
    """The top three bits run from -4 to 3. All but a hand with no pair then move up by one."""
    ranking: Lanes = (major >> 13) + 4 + cast(major != _NOTHING, np.int16)
    return ranking


def find_winners(call: FindWinners, block: Block) -> None:
    """Find the best major value, then the best minor value beside it, and then count and mark who has both."""
    majors, minors, players = call.majors, call.minors, len(call.majors)
    if players == 2:
        for v in range(block.vectors):
            level, one = majors[0][v] == majors[1][v], splat(1, np.int16)
            own, other = where(level, minors[0][v], majors[0][v]), where(level, minors[1][v], majors[1][v])
            first, second = where(other > own, 0, one), where(own > other, 0, one)
            call.winners[0][v], call.winners[1][v] = first + (first & second), second + (first & second)
        return
    for v in range(block.vectors):
        best_major, best_minor, winners = majors[0][v], splat(-(2**15), np.int16), splat(0, np.int16)
        for player in range(1, players):
            best_major = where(majors[player][v] > best_major, majors[player][v], best_major)
        for player in range(players):
            minor = where(majors[player][v] == best_major, minors[player][v], -(2**15))
            best_minor, call.winners[player][v] = where(minor > best_minor, minor, best_minor), minor
        for player in range(players):
            winners += cast(call.winners[player][v] == best_minor, np.int16)
        for player in range(players):
            call.winners[player][v] = where(call.winners[player][v] == best_minor, winners, 0)
