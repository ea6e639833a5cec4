"""Share out a scenario that `produce` or `precision` limits among shards, with no coordinator.

Nobody knows in advance at which deal such a scenario ends. So its deals are cut into rounds, each a few percent of all
those before it, and each round is divided among the shards. A shard deals its ranges in order, and stores the tally of
each. From what it has dealt it estimates where the scenario will end, and it stops once it is safely past that.

The merge then adds up the ranges in order, as a single run adds up its chunks. It deals the range in which `produce` is
reached again, to make the exact cut, and deals any small gap that a shard has left.
"""

import bisect
import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardsim.engine import precision
from cardsim.engine.chunk import Chunk, ChunkResult
from cardsim.engine.scenario_run import KeptRows, ScenarioRun
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import Limits, Scenario
from cardsim.model.tally import Tally

_LEAST_DEALS, _LEAST_SLOW_DEALS = 2**16, 4
"""A smaller range would cost more to store than to deal. The second is for a scenario that calls a solver."""
_PIECES_NEAR_THE_END = 8
"""A range in which `produce` may be reached is stored in this many pieces, so that the merge deals little again."""
_MARGIN = 2
"""A shard goes on for this many standard errors past its estimate of the end."""


class Turn(NamedTuple):
    """One of the `of` shards that share a scenario. `number` counts from 0."""

    number: int
    of: int


def ranges_of(scenario: Scenario, turn: Turn) -> Iterator[range]:
    """One shard's ranges, in order. None has a check of the precision inside it."""
    least, start, given = _least_deals(scenario), 0, 0
    while start < scenario.most_deals:
        step = 1 << max(start.bit_length() - 5, (turn.of * least - 1).bit_length())
        stop = min((start // step + 1) * step, scenario.most_deals)
        stop = min(stop, precision.next_check(start)) if scenario.limits.precision else stop
        parts = min(turn.of, max(1, (stop - start) // least))
        if (own := (turn.number - given) % turn.of) < parts:
            yield range(start + (stop - start) * own // parts, start + (stop - start) * (own + 1) // parts)
        start, given = stop, given + parts


def _least_deals(scenario: Scenario) -> int:
    program = scenario.plan.direct_program or scenario.plan.program  # a block of direct sampling spans many deals
    return _LEAST_SLOW_DEALS if program.slow else max(_LEAST_DEALS, program.block_deals)


def is_like_a_piece(scenario: Scenario, partial: PartialResult) -> bool:
    """Whether a result is about as short as those that shards store here, so that the merge may deal it again."""
    return partial.tally.deals <= max(4 * _least_deals(scenario), partial.stop // 8)


def likely_end(scenario: Scenario, seen: Tally, margin: float = _MARGIN) -> float:
    """Estimate the deal at which a scenario ends, plus `margin` standard errors, from any sample of its deals."""
    limits, ends = scenario.limits, [float(scenario.most_deals)]
    if limits.produce:
        ends.append(_deals_for(limits.produce, seen, margin))
    if limits.precision and seen.matches >= 2:
        # A variance is known less well than a mean, and all the less for values with long tails.
        spread = 1 + margin * (0.01 + math.sqrt(8 / seen.matches))
        needed = seen.deals * precision.shortfall(scenario.plan, seen, limits.precision) * spread
        needed = max(needed, _deals_for(precision.MIN_MATCHES, seen, margin))
        ends.append(precision.next_check(int(needed)) if needed < scenario.most_deals else needed)
    return min(ends)


def _deals_for(matches: int, seen: Tally, margin: float) -> float:
    """How many deals give this many matches. The square root of a count has a standard error of at most a half."""
    error = margin / 2 * math.sqrt(1 - seen.matches / seen.deals) if seen.deals else math.inf
    if math.sqrt(seen.matches) <= error:
        return math.inf
    return seen.deals * (max(math.sqrt(matches) + error, 0) / (math.sqrt(seen.matches) - error)) ** 2


def gaps(ranges: Iterable[range], known: Sequence[PartialResult]) -> Iterator[tuple[range, range]]:
    """The parts of some ranges that no known result covers, each with its whole range. The results are in order."""
    stops = [partial.stop for partial in known]
    for whole in ranges:
        start, place = whole.start, bisect.bisect_right(stops, whole.start)
        while start < whole.stop:
            covered = range(known[place].start, stops[place]) if place < len(known) else range(whole.stop, whole.stop)
            if start < covered.start:
                yield range(start, min(covered.start, whole.stop)), whole
            start, place = covered.stop, place + 1


class TurnTakingRun(ScenarioRun):
    """One shard's work on a scenario. It is a plain run over one range after another."""

    def __init__(
        self, scenario: Scenario, deals_key: str, empty: PartialResult, turn: Turn, known: Sequence[PartialResult]
    ) -> None:
        """`known` are the results of any shards and runs so far, in order and with no overlap."""
        self._whole, self._empty, self._shards = scenario, empty, turn.of
        self._seen = sum((partial.tally for partial in known), Tally())
        self._pieces: list[PartialResult] = []
        self._earlier_seconds = 0.0
        self._ranges = self._pieces_to_deal(gaps(ranges_of(scenario, turn), known))
        super().__init__(scenario, deals_key, empty)
        self._start_next_piece()

    @property
    def is_whole(self) -> bool:
        """Never: only the merge can tell that the scenario has ended."""
        return False

    @property
    def partials(self) -> list[PartialResult]:
        """The pieces that it has dealt."""
        return [*self._pieces, *super().partials]

    def seconds(self, workers: int) -> float:
        """The time spent on all its pieces."""
        return self._earlier_seconds + super().seconds(workers)

    def result(self, unfinished: str = "interrupted") -> Result:
        """The result so far. It never reports an error, since a division by zero may lie past the scenario's end."""
        return Result(self._whole, self.done, "trials" if self.stopped_by else unfinished)

    def receive(self, chunk: Chunk, dealt: ChunkResult, workers: int) -> list[KeptRows]:
        """Take in a chunk's result, and go on to the next piece if that ends this one."""
        kept = super().receive(chunk, dealt, workers)
        if self.stopped_by and self.stopped_by != "error":
            self._pieces.append(self.done)
            self._seen += self.done.tally
            self._earlier_seconds += self.done.seconds
            self._start_next_piece()
        return kept

    @property
    def whole_scenario(self) -> Scenario:
        """The scenario with its own limits, which each piece replaces."""
        return self._whole

    @property
    def share_of_scenario(self) -> float:
        """Each shard takes about as many deals."""
        return 1 / self._shards

    def deals_left(self) -> float:
        """Its share of the deals up to the likely end."""
        return 0 if self.stopped_by else max(self._likely_end() - self.done.stop, 0) / self._shards

    def fraction(self) -> float:
        """How far it has come toward the likely end."""
        return 1.0 if self.stopped_by else min(1.0, self.done.stop / self._likely_end())

    def _likely_end(self) -> float:
        seen = self._seen + self.done.tally
        end = likely_end(self._whole, seen)
        return end if end < self._whole.most_deals else likely_end(self._whole, seen, 0)

    def _start_next_piece(self) -> None:
        if not (deals := next(self._ranges, None)):
            self.done, self.stopped_by = self._empty, "trials"
            return
        whole = self._whole
        keep = whole.keep if deals.start < _deals_for(whole.keep, self._seen, 2 * _MARGIN) else 0
        self.scenario = dataclasses.replace(whole, limits=Limits(whole.most_deals), keep=keep)
        self.start_over(dataclasses.replace(self._empty, start=deals.start), deals.stop)

    def _pieces_to_deal(self, missing: Iterable[tuple[range, range]]) -> Iterator[range]:
        """Each piece is chosen only when the one before has been dealt, and has made the estimate better."""
        whole = self._whole
        for gap, whole_range in missing:
            start, small = gap.start, max(len(whole_range) // _PIECES_NEAR_THE_END, _least_deals(whole))
            while start < gap.stop:
                if start >= likely_end(whole, self._seen):
                    return
                produce = whole.limits.produce
                is_near = produce and gap.stop > _deals_for(produce, self._seen, -_MARGIN)
                stop = min(gap.stop, start + small) if is_near else gap.stop
                yield range(start, stop)
                start = stop
