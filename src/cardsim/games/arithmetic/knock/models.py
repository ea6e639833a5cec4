"""Model players, for studies and as the computer's. They are guesses at people, and are fitted to none.

A player spots each distinct solution with the chance `skill`, at a random moment within `SEARCH_MS / speed`, and
knocks at the first. With the chance `bluff` they also plan to knock at another such moment, solution or not.
"""

from collections.abc import Callable
from typing import NamedTuple

SEARCH_MS = 60_000
ANSWER_MS = 15_000
"""A player who is picked searches on for so long, and as long again with the spare card."""
PATIENCE_MS = 120_000
"""With no timer, the table gives up on a round after so long."""
ROUND_MS = 10_000
"""Dealing, picking and answering take so long."""
MOST_ROUNDS = 1000
"""A study leaves a game unfinished after so many."""
MOST_SOLUTIONS = 20
"""More than so many make a deal no easier."""
NEVER = 2**40
CERTAIN = 10_000
"""Chances are whole numbers out of this."""

Below = Callable[[int], int]
"""Draws a number from 0 up to its argument."""


class Thoughts(NamedTuple):
    """When, in milliseconds of a round, a player would knock, and how long they need to find a solution."""

    knock: int
    found: int


class Style(NamedTuple):
    """How a model plays."""

    skill: float = 0.3
    speed: float = 1.0
    bluff: float = 0.2

    @property
    def figures(self) -> tuple[int, int, int]:
        """The skill, the time that a search takes, and the readiness to bluff, as whole numbers."""
        return round(self.skill * CERTAIN), round(SEARCH_MS / self.speed), round(self.bluff * CERTAIN)

    def search(self, solutions: int, below: Below) -> int:
        """How long it takes to spot one of so many solutions; perhaps `NEVER`."""
        skill, span, _ = self.figures
        return min(
            (below(span) for _ in range(min(solutions, MOST_SOLUTIONS)) if below(CERTAIN) < skill), default=NEVER
        )

    def think(self, solutions: int, below: Below, *, hidden: bool) -> Thoughts:
        """While cards are hidden nobody has a solution, and a player knocks on a hunch as often as `skill` says."""
        skill, span, bluff = self.figures
        found = self.search(solutions, below)
        gambles = below(CERTAIN) < bluff or (hidden and below(CERTAIN) < skill)
        gamble = below(span) if gambles else NEVER
        return Thoughts(gamble if hidden else min(gamble, found), found)


def has_answer(thoughts: Thoughts, elapsed_ms: int, cards: int, face_down: int) -> bool:
    """Whether a player who is picked can answer. The time before that counts by the share of the cards that were up."""
    return thoughts.found <= elapsed_ms * (cards - face_down) // cards + ANSWER_MS
