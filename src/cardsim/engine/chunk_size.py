"""Choose how many deals to put in a chunk. The choice depends on measured times, so no result may depend on it."""

import math

from cardsim.engine.chunk import MAX_CHUNK_DEALS, ChunkResult
from cardsim.model.program import BLOCK_DEALS, Program
from cardsim.model.tally import Tally

_MIN_CHUNK_SECONDS = 0.02
"""If a program has an estimated cost for a deal, its smallest chunk is sized to take about this long."""
_AVOIDED_SOLVE_SECONDS = 0.01
"""A saved answer counts as this much time, so that a chunk is not huge when it reaches deals that are not solved."""


class ChunkSizer:
    """Sizes the chunks of one program. They start small, and grow as their speed is measured."""

    def __init__(self, program: Program) -> None:
        block = max(program.block_deals, BLOCK_DEALS)
        self.alignment = 1 if program.splits_blocks else block
        """Chunks end at multiples of this many deals."""
        self.min_deals = _min_deals(program, block)
        """A smaller chunk would cost more to hand out than to deal."""
        self.max_deals = (MAX_CHUNK_DEALS // BLOCK_DEALS - 1) * block
        """The most that one thread may deal at a time."""
        # A short chunk's time is a poor guide, so the next chunk is at most this many times as large.
        self._max_growth = 2 if program.slow else 8
        # An enumeration skips long stretches at no cost, so one quick chunk does not mean that the next will be quick.
        self._min_deal_seconds = program.deal_seconds / 2 if program.weighted else 0
        # The size and time of a recent large chunk. These first values make the first chunk `min_deals` long.
        self._deals = self.min_deals // self._max_growth
        self._seconds = max(1e-5, self._min_deal_seconds * self.min_deals / 8)

    def record(self, result: ChunkResult) -> None:
        """Update the speed from a finished chunk. One that is much smaller than the last measured counts little."""
        deals, seconds = max(result.tally.deals, 1), result.seconds + result.solves_avoided * _AVOIDED_SOLVE_SECONDS
        if result.tally.deals > self._deals or seconds > self._seconds / 2:
            self._deals, self._seconds = deals, max(seconds, 1e-6)
        else:  # the measured one may have been held up, and that must not keep the chunks small for ever
            self._seconds = min(self._seconds, max(0.9 * self._seconds, seconds * self._deals / deals, 1e-6))

    def deals_in(self, seconds: float, threads: int) -> float:
        """The number of deals for a chunk that should take no more processor time than this, on some threads."""
        deal_seconds = max(self._seconds / max(self._deals, 1), self._min_deal_seconds)
        return min(seconds / deal_seconds, self._max_growth * self._deals, self.max_deals * threads)

    def seconds_for(self, deals: int) -> float:
        """The time that a chunk of this many deals should take."""
        return deals * self._seconds / max(self._deals, 1)


def _min_deals(program: Program, block: int) -> int:
    if program.slow:
        return 0
    if not program.deal_seconds:
        return 16 * block
    by_cost = min(int(_MIN_CHUNK_SECONDS / program.deal_seconds), MAX_CHUNK_DEALS // 2)
    return by_cost if program.weighted else min(by_cost, 16 * block)


def deals_for(matches: int, tally: Tally) -> float:
    """Estimate how many deals it takes to get this many matches, from the rate of matches in a tally."""
    return matches * (tally.deals + 1) / (tally.matches + 1)


def deals_within(matches: int, tally: Tally) -> float:
    """A number of deals that is very unlikely to have more than so many matches, going by a tally's rate."""
    if matches <= 1:
        return matches
    high_rate = (tally.matches + 2 * math.sqrt(tally.matches) + 2) / (tally.deals + 1)
    expected = (math.sqrt(matches + 3) - 2) ** 2  # this, four standard deviations and 1 add up to `matches`
    return max(matches, expected / high_rate)
