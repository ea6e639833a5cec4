"""How many deals to put in a chunk. This steers by the clock, so no result may depend on it."""

from cardsim.engine.chunk import MAX_CHUNK_DEALS, Outcome
from cardsim.model.program import BLOCK_DEALS, Program
from cardsim.model.tally import Tally

_BRIEF_SECONDS = 0.02
"""Where a program's cost is known, its least chunk takes about so long."""


class Pace:
    """The speed of one scenario, from a recent large chunk."""

    def __init__(self, program: Program) -> None:
        slow = program.slow
        block = max(program.block_deals, BLOCK_DEALS)
        self.grain = 1 if slow else block
        """Chunks end at multiples of this."""
        self.least_deals = 0 if slow else 16 * block
        """A smaller chunk would cost more to hand out than to deal."""
        if program.deal_seconds and not slow:
            brief = min(int(_BRIEF_SECONDS / program.deal_seconds), MAX_CHUNK_DEALS // 2)
            self.least_deals = brief if program.weighted else min(brief, self.least_deals)
        # An enumeration passes over whole stretches at no cost, and those say nothing of the next.
        self._worst_seconds = program.deal_seconds / 2 if program.weighted else 0
        # A short chunk's time is a poor guide, so the next is at most this many times as large.
        self._most_deals = (MAX_CHUNK_DEALS // BLOCK_DEALS - 1) * block
        self._growth = 2 if slow else 8
        self._deals, self._seconds = (
            self.least_deals // self._growth,
            max(1e-5, self._worst_seconds * self.least_deals / 8),
        )

    def note(self, outcome: Outcome) -> None:
        """Learn from a chunk."""
        if outcome.tally.deals > self._deals or outcome.seconds > self._seconds / 2:
            self._deals, self._seconds = max(outcome.tally.deals, 1), max(outcome.seconds, 1e-6)

    def deals_in(self, seconds: float) -> float:
        """The size of a chunk that should take no longer than this."""
        each = max(self._seconds / max(self._deals, 1), self._worst_seconds)
        return min(seconds / each, self._growth * self._deals, self._most_deals)

    def seconds_for(self, deals: int) -> float:
        """The time that a chunk should take."""
        return deals * self._seconds / max(self._deals, 1)


def deals_for(matches: int, tally: Tally) -> float:
    """About how many deals give so many matches, going by a tally."""
    return matches * (tally.deals + 1) / (tally.matches + 1)
