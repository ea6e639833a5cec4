"""Name a hand's ranking, and find who wins."""

import numpy as np

from cardsim.games.poker.kernels.declarations import Classify, FindWinners
from cardsim.games.poker.variants import CLASSES
from cardsim.jit.intrinsics import cast, splat, where
from cardsim.jit.kernel import Block

_NOTHING = CLASSES[0]


def classify(call: Classify, block: Block) -> None:
    """From the major value of a high hand's strength to its ranking: 0 for nothing, up to 8."""
    for v in range(block.vectors):
        major = call.major[v]
        # The top three bits run from -4 to 3. All but a hand with no pair then move up by one.
        call.ranking[v] = (major >> 13) + 4 + cast(major != _NOTHING, np.int16)


def find_winners(call: FindWinners, block: Block) -> None:
    """One pass finds the best strength and how many players have it, and a second marks those players."""
    majors, minors = call.majors, call.minors
    for v in range(block.vectors):
        best_major, best_minor, winners = majors[0][v], minors[0][v], splat(1, np.int16)
        for player in range(1, len(majors)):
            major, minor = majors[player][v], minors[player][v]
            better = (major > best_major) | ((major == best_major) & (minor > best_minor))
            winners = where(better, 1, winners + cast((major == best_major) & (minor == best_minor), np.int16))
            best_major, best_minor = where(better, major, best_major), where(better, minor, best_minor)
        for player in range(len(majors)):
            is_best = (majors[player][v] == best_major) & (minors[player][v] == best_minor)
            call.winners[player][v] = where(is_best, winners, 0)
