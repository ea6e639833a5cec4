"""The model of a player, for studies and for the window's computer players. It is assumed, not fitted to real play.

A player spots each distinct solution with probability `skill`, at a random moment within `SEARCH_MS / speed`, and
knocks at the first. With probability `bluff`, they also plan to knock at another random moment whether or not they have
a solution by then.
"""

from collections.abc import Callable
from typing import NamedTuple

SEARCH_MS = 60_000
ANSWER_MS = 15_000
"""A player who is picked gets this much more time to search, and as much again with the spare card."""
PATIENCE_MS = 120_000
"""With no timer, the players give up on a round after this long."""
ROUND_MS = 10_000
"""The time that dealing, picking and answering add to each round."""
MOST_ROUNDS = 1000
"""A study leaves a game unfinished after this many rounds."""
MOST_SOLUTIONS = 20
"""Solutions beyond this many do not make a deal any easier."""
NEVER = 2**40
"""A time, in milliseconds, that no round reaches."""
CERTAIN = 10_000
"""Probabilities are held as whole numbers out of this."""

RandomBelowFunction = Callable[[int], int]
"""Takes n, and returns a random integer in `range(n)`."""


class RoundPlan(NamedTuple):
    """When a player will knock and when they will find a solution, in milliseconds from the start of the round."""

    knock: int
    found: int


class Style(NamedTuple):
    """The parameters of one model player."""

    skill: float = 0.3
    speed: float = 1.0
    bluff: float = 0.2

    @property
    def integer_parameters(self) -> tuple[int, int, int]:
        """The skill out of `CERTAIN`, the length of a search in milliseconds, and the bluff out of `CERTAIN`."""
        return round(self.skill * CERTAIN), round(SEARCH_MS / self.speed), round(self.bluff * CERTAIN)

    def search(self, solutions: int, below: RandomBelowFunction) -> int:
        """The milliseconds that it takes to spot the first of some solutions, or `NEVER` if none is spotted."""
        skill, span, _ = self.integer_parameters
        return min(
            (below(span) for _ in range(min(solutions, MOST_SOLUTIONS)) if below(CERTAIN) < skill), default=NEVER
        )

    def think(self, solutions: int, below: RandomBelowFunction, *, hidden: bool) -> RoundPlan:
        """Plan a round. While cards are hidden nobody can solve it, so a player guesses with probability `skill`."""
        skill, span, bluff = self.integer_parameters
        found = self.search(solutions, below)
        gambles = below(CERTAIN) < bluff or (hidden and below(CERTAIN) < skill)
        gamble = below(span) if gambles else NEVER
        return RoundPlan(gamble if hidden else min(gamble, found), found)


def has_answer(plan: RoundPlan, elapsed_ms: int, cards: int, face_down: int) -> bool:
    """Whether a player who is picked has found a solution.

    The time before the pick counts in proportion to the cards that were face up.
    """
    return plan.found <= elapsed_ms * (cards - face_down) // cards + ANSWER_MS
