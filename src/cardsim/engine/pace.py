"""How many deals to put in a chunk. This steers by the clock, so no result may depend on it."""

from cardsim.engine.chunk import MAX_CHUNK_DEALS, Outcome
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.tally import Tally

FIRST_CHUNK_DEALS = 16 * BLOCK_DEALS
_GROWTH = 8
"""A chunk is at most this many times the one that set the pace, since a short one's time is a poor guide."""


class Pace:
    """The speed of one scenario, from a recent large chunk."""

    def __init__(self) -> None:
        self._deals, self._seconds = FIRST_CHUNK_DEALS // _GROWTH, 1e-5

    def note(self, outcome: Outcome) -> None:
        """Learn from a chunk."""
        if outcome.tally.deals > self._deals or outcome.seconds > self._seconds / 2:
            self._deals, self._seconds = max(outcome.tally.deals, 1), max(outcome.seconds, 1e-6)

    def deals_in(self, seconds: float) -> float:
        """The size of a chunk that should take no longer than this."""
        return min(seconds * self._deals / self._seconds, _GROWTH * self._deals, MAX_CHUNK_DEALS - BLOCK_DEALS)

    def seconds_for(self, deals: int) -> float:
        """The time that a chunk should take."""
        return deals * self._seconds / self._deals


def deals_for(matches: int, tally: Tally) -> float:
    """About how many deals give so many matches, going by a tally."""
    return matches * (tally.deals + 1) / (tally.matches + 1)
