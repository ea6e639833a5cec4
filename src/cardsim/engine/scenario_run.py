"""The state of one scenario while it is being dealt.

Chunks may have any size and finish in any order. Their tallies are added in the order of their deals, and the limits
are tested only on that unbroken prefix. So the scenario ends at the same deal however the work was divided.
"""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cardsim.engine import precision
from cardsim.engine.chunk import Chunk, ChunkResult
from cardsim.engine.chunk_size import ChunkSizer, deals_for, deals_within
from cardsim.engine.reuse import select_reusable
from cardsim.engine.slow_tables import TableBuild, TableProgress, TableStore, total_progress
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.program import Program, SlowTable
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MAX_CELLS, Tally

_MAX_KEPT_IN_A_CHUNK = 2**14
"""This bounds the memory of pending chunks, and lets a chunk's rows be used while they are in the CPU cache."""
_PENDING_PER_THREAD = 4
_MOST_CHUNKS_PAST_A_HARD_DEAL = 2000
"""How many finished chunks may wait for one that a hard deal holds up. Only their solver's answers are saved."""
_MAX_UNSAVED_SECONDS = 10
"""The most work, for each thread, in chunks that could not be saved if they finished before an earlier one."""


class KeptRows(NamedTuple):
    """All the matches among the deals from `start` up to `stop`, as rows in the form of `ChunkResult.kept`."""

    start: int
    stop: int
    rows: Any


class ScenarioRun:
    """Hands out a scenario's chunks and takes in their results, until one of its limits is reached."""

    def __init__(
        self,
        scenario: Scenario,
        deals_key: str,
        empty: PartialResult,
        stop: int | None = None,
        stored: Iterable[PartialResult] = (),
    ) -> None:
        """Prepare to deal from `empty.start` up to `stop`, which by default is the scenario's last deal.

        `deals_key` seeds the deals. `empty` is a result with no deals, which gives the key for storing and the
        version of the deal stream. Those of the `stored` results that fit the limits are reused, and not dealt again.
        """
        self.scenario, self._deals_key = scenario, deals_key
        self.done = empty
        """The total of the unbroken prefix of its deals."""
        self.stop = stop or scenario.most_deals
        self.stopped_by: str | None = None
        """Why it ended, or None while it is running."""
        self._last_needed: float = math.inf  # the scenario is known to end by this deal
        self._next_deal = empty.start  # where the next chunk starts
        self.table_builds: Sequence[TableBuild] = ()
        """Its slow tables, while the scheduler is solving them or dealing from them."""
        self._trials_only = scenario.limits.trials_only
        # These two are keyed by a chunk's first deal, and hold chunks whose results are not among the `partials` yet.
        self._pending: dict[int, tuple[float, int]] = {}  # the expected time and the threads of each one handed out
        self._out_of_order: dict[int, tuple[Chunk, ChunkResult]] = {}  # finished before an earlier chunk
        self._pending_seconds, self._pending_threads = 0.0, 0  # the sums of `_pending`
        self._chunk_to_redo: Chunk | None = None
        self._sizers: dict[int, ChunkSizer] = {}  # by the id of a program
        self._carry = b""
        # Samples from different versions of the deal stream can be pooled. An enumeration needs one order throughout.
        usable = (partial for partial in stored if partial.stream == empty.stream or not scenario.exact)
        self.reused = select_reusable(usable, range(empty.start, self.stop), scenario.limits) if stored else []
        # By their first deals: the stored results, and the finished chunks, that the prefix has not reached yet.
        self._ahead = {partial.start: partial.continued_on(empty.stream) for partial in self.reused}
        self._advance()

    def start_over(self, empty: PartialResult, stop: int) -> None:
        """Go on to another range of the scenario's deals, once this one is finished. Its speed stays known."""
        self.done, self.stop, self.stopped_by, self._next_deal = empty, stop, None, empty.start
        self._trials_only = self.scenario.limits.trials_only

    @property
    def is_whole(self) -> bool:
        """Whether it covers all of its scenario, and not just a shard's part."""
        return (self.done.start, self.stop) == (0, self.scenario.most_deals)

    @property
    def partials(self) -> list[PartialResult]:
        """All its finished work: the prefix, and any results that the prefix has not reached yet."""
        return [partial for partial in (self.done, *self._ahead.values()) if partial.tally.deals or partial.fault]

    @property
    def programs(self) -> list[Program]:
        """The programs that it is sure to need: for its next deal, and for its last if only `trials` limits it."""
        plan = self.scenario.plan
        first = plan.program_at(self.done.stop)
        last = plan.program_at(self.stop - 1) if self._trials_only else first
        return [first] if last is first else [first, last]

    @property
    def slow_tables(self) -> list[SlowTable]:
        """The tables that must be solved before it can be dealt."""
        return self.scenario.plan.program.slow_tables

    def table_progress(self, store: TableStore | None = None) -> TableProgress | None:
        """How far its tables are solved, or None if it waits for none. Outside a run, give the folder's store."""
        if self.stopped_by:
            return None
        return total_progress(self.table_builds or [TableBuild(table, store) for table in self.slow_tables if store])

    def seconds(self, workers: int) -> float:
        """The time spent on it, including pending chunks, as processor time divided by the number of workers."""
        ahead = sum(partial.seconds for partial in self._ahead.values()) if self._ahead else 0
        return self.done.seconds + ahead + self._pending_seconds / workers

    def expected_seconds(self, chunk: Chunk) -> float:
        """The processor time that a pending chunk should take."""
        return self._pending[chunk.start][0]

    def result(self, unfinished: str = "interrupted") -> Result:
        """The result so far. If the scenario has not ended, `unfinished` is given as the reason for stopping."""
        if self.done.tally.cells > MAX_CELLS:
            excess = f"more than {MAX_CELLS:,} bins: give the histogram 'from' and 'to', or group more coarsely"
            return Result(self.scenario, dataclasses.replace(self.done, tally=Tally()), "error", excess)
        total, stopped_by = self.done, self.stopped_by or unfinished
        message = self.done.fault if self.stopped_by == "error" else None
        if not self.stopped_by and (faults := [partial.fault for partial in self.partials if partial.fault]):
            stopped_by, message = "error", faults[0]  # a shard met this error in a later deal
        if self.scenario.exact and self.stopped_by == "exhausted":
            total = dataclasses.replace(total, tally=total.tally.by_weight())
        elif self.scenario.exact:  # part of an enumeration is not a fair sample
            percent = sum(partial.tally.deals for partial in self.partials) * 100 // self.scenario.most_deals
            total = dataclasses.replace(total, tally=Tally())
            message = message or f"the enumeration is {percent}% done, and gives no figures until it is complete"
        elif total.earlier and len({segment.stream for segment in total.segments}) > 1:
            message = message or "an earlier cardsim made some of these deals, so a fresh run's digits may differ"
        return Result(self.scenario, total, stopped_by, message)

    def next_chunk(self, seconds: float, workers: int, threads: int = 1) -> Chunk | None:
        """The next chunk, or None if there is none until a result comes in.

        It is sized to take about `seconds` of processor time, shared by `threads` of the `workers` threads.
        """
        limits, plan = self.scenario.limits, self.scenario.plan
        if self._chunk_to_redo:
            chunk, self._chunk_to_redo = self._chunk_to_redo, None
            return chunk
        while (stored := self._ahead.get(self._next_deal)) and self._next_deal < self.stop:
            if not self._trials_only:  # the scenario may end within those deals
                return None
            self._next_deal = self.stop if stored.fault else stored.stop
        if limits.seconds:
            seconds = min(seconds, (limits.seconds - self.seconds(workers)) * workers)
        too_many_pending = self._has_too_many_pending(workers)
        if self.stopped_by or self._next_deal >= min(self.stop, self._last_needed) or seconds <= 0 or too_many_pending:
            return None
        if (worth_solving := self._deals_worth_solving()) < 1:
            return None
        start, keep, produce = self._next_deal, self._matches_to_keep(), self._matches_left()
        if keep or not self._trials_only:
            seconds = min(seconds, threads * _MAX_UNSAVED_SECONDS / _PENDING_PER_THREAD)
        program = plan.program_at(start)
        sizer = self._sizer(program)
        deals = min(sizer.deals_in(seconds, threads), worth_solving - 1)
        if keep > _MAX_KEPT_IN_A_CHUNK:
            deals = min(deals, deals_for(_MAX_KEPT_IN_A_CHUNK, self.done.tally))
        self._next_deal = stop = self._chunk_stop(start, deals, sizer, threads / workers)
        expected = sizer.seconds_for(stop - start)
        self._pending[start] = expected, threads
        self._pending_seconds += expected
        self._pending_threads += threads
        return Chunk(program, self._deals_key, start, stop, produce, keep, self._carry)

    def receive(self, chunk: Chunk, dealt: ChunkResult, workers: int) -> list[KeptRows]:
        """Take in a chunk's result, extend the prefix as far as possible, and return the newly kept deals."""
        self._sizer(chunk.program).record(dealt)
        if self._trials_only and chunk.start != self.done.stop and self._counts_alone(chunk, dealt):
            self._end_pending(chunk)
            self._add_ahead(self._as_partial(chunk, dealt, workers))
            return []
        self._out_of_order[chunk.start] = (chunk, dealt)
        kept = []
        while not self.stopped_by and self.done.stop in self._out_of_order:
            chunk, dealt = self._out_of_order.pop(self.done.stop)
            left = self._matches_left()
            if left and dealt.tally.matches >= left and chunk.produce != left:
                # The scenario ends within this chunk, and only now is it known at which match. Deal it again.
                self._chunk_to_redo = chunk._replace(produce=left)
                break
            self._end_pending(chunk)
            self._carry = dealt.carry
            partial = self._as_partial(chunk, dealt, workers)
            if dealt.kept is not None and (wanted := min(chunk.keep, self._matches_to_keep())):
                rows = dealt.kept[:wanted]
                kept.append(
                    KeptRows(partial.start, int(rows[-1, 0]) + 1 if len(rows) == wanted else partial.stop, rows)
                )
            self._add(partial)
            self._advance()
        return kept

    @property
    def deals_done(self) -> int:
        """The number of deals in its finished work. In an enumeration these are positions."""
        return sum(partial.tally.deals for partial in self.partials)

    @property
    def seconds_done(self) -> float:
        """The time that has gone into its finished work."""
        return sum(partial.seconds for partial in self.partials)

    @property
    def whole_scenario(self) -> Scenario:
        """The scenario of which it may be a shard's part."""
        return self.scenario

    @property
    def share_of_scenario(self) -> float:
        """The share of that scenario's deals that it covers."""
        return (self.stop - self.done.start) / self.scenario.most_deals

    def deals_left(self) -> float:
        """Estimate how many more deals it takes to reach the nearest limit other than `time`."""
        if self.stopped_by:
            return 0
        limits, tally = self.scenario.limits, self.done.tally
        left: float = self.stop - self.done.start - self.deals_done
        if produce := self._matches_left():
            left = min(left, deals_for(produce, tally))
        if limits.precision:
            needed = deals_for(precision.MIN_MATCHES, tally)
            if tally.matches:
                needed = max(needed, tally.deals * precision.shortfall(self.scenario.plan, tally, limits.precision))
            left = min(left, precision.next_check(int(min(max(needed, tally.deals), self.stop))) - tally.deals)
        return left

    def fraction(self) -> float:
        """Estimate the fraction of its deals that is done, by whichever limit is nearest.

        In an enumeration that says little about the time, since most positions may cost almost nothing.
        """
        if self.stopped_by:
            return 1.0
        by_time = self.done.seconds / (self.scenario.limits.seconds or math.inf)
        return min(1.0, max(by_time, self.deals_done / max(self.deals_done + self.deals_left(), 1)))

    def _has_too_many_pending(self, workers: int) -> bool:
        """Whether to wait for a result. While one hard deal holds up a solver, the other workers go on past it."""
        program, finished = self.scenario.plan.program, self._out_of_order
        if program.serial or not program.slow:
            return self._pending_threads > (0 if program.serial else _PENDING_PER_THREAD * workers)
        unfinished = self._pending_threads - sum(self._pending[start][1] for start in finished)
        return len(finished) > _MOST_CHUNKS_PAST_A_HARD_DEAL or unfinished > _PENDING_PER_THREAD * workers

    def _deals_worth_solving(self) -> float:
        """How many more deals can be handed out with little risk that a solver works past the last match."""
        left = self._matches_left()
        if not (left and self._pending and self.scenario.plan.program.slow):
            return math.inf  # a chunk with none before it knows exactly where to end
        finished = [result.tally for _, result in self._out_of_order.values()]
        in_flight = self._next_deal - self.done.stop - sum(tally.deals for tally in finished)
        return deals_within(left - sum(tally.matches for tally in finished), self.done.tally) - in_flight

    def _chunk_stop(self, start: int, deals: float, sizer: ChunkSizer, share: float) -> int:
        """Where a chunk should end: after about this many deals, or at a boundary that it must not cross."""
        produce, plain_deals = self._matches_left(), self.scenario.plan.plain_deals
        likely_end = min(self.stop, self.done.stop + deals_for(produce, self.done.tally)) if produce else self.stop
        # Near the likely end a chunk shrinks to its worker's share of the rest, so that the workers finish together.
        deals = min(deals, max((likely_end - start) * share, sizer.min_deals, deals / 32))
        stop = min(self.stop, ((start + int(deals)) // sizer.alignment + 1) * sizer.alignment)
        # The boundaries are the start of stored work, the switch to direct sampling, and a check of the precision.
        for boundary in (*self._ahead, plain_deals, self._last_needed, self.scenario.patience or 0):
            if start < boundary < stop:
                stop = int(boundary)
        return min(stop, precision.next_check(start)) if self.scenario.limits.precision else stop

    def _end_pending(self, chunk: Chunk) -> None:
        seconds, threads = self._pending.pop(chunk.start)
        self._pending_seconds = self._pending_seconds - seconds if self._pending else 0.0
        self._pending_threads -= threads

    def _counts_alone(self, chunk: Chunk, dealt: ChunkResult) -> bool:
        """Whether a chunk is complete and has no deals to keep, so that it can be saved before those ahead of it."""
        return dealt.tally.deals == chunk.stop - chunk.start and not (chunk.keep and dealt.tally.matches)

    def _add_ahead(self, partial: PartialResult) -> None:
        """Hold a result that the prefix has not reached. It is joined to its neighbours, so that few are held."""
        if before := next((one for one in self._ahead.values() if one.stop == partial.start), None):
            partial = _joined(before, partial)
        if partial.stop < self._next_deal and (after := self._ahead.get(partial.stop)):
            partial = _joined(partial, after)
            del self._ahead[after.start]
        self._ahead[partial.start] = partial

    def _sizer(self, program: Program) -> ChunkSizer:
        if id(program) not in self._sizers:
            self._sizers[id(program)] = ChunkSizer(program)
        return self._sizers[id(program)]

    def _as_partial(self, chunk: Chunk, dealt: ChunkResult, workers: int) -> PartialResult:
        tally, fault = dealt.tally, None
        if dealt.fault:
            division = self.scenario.plan.divisions[dealt.fault - 1]
            where = "" if self.scenario.exact else f", in deal {chunk.start + tally.deals + 1:,}"
            fault = f"division by zero in {division.quoted}{where}"
        produced, imprecise_at = tally.matches == chunk.produce, self.scenario.limits.precision
        key, stream = self.done.key, self.done.stream
        return PartialResult(key, chunk.start, tally, dealt.seconds / workers, produced, imprecise_at, fault, stream)

    def _add(self, partial: PartialResult) -> None:
        self.done = _joined(self.done, partial) if self.done.tally.deals else partial

    def _advance(self) -> None:
        """Add the stored results that the prefix has reached, and check whether a limit is reached."""
        while not (reason := self._limit_reached()) and self.done.stop in self._ahead:
            partial, left = self._ahead[self.done.stop], self._matches_left()
            if left and partial.tally.matches >= left and not (partial.produced and partial.tally.matches == left):
                self._ahead.clear()  # the scenario ends within those deals, so they are dealt again to find where
                self._last_needed = partial.stop
            elif partial.imprecise_at or not self.scenario.limits.precision:
                self._add(partial)
            else:  # no check of the precision falls inside it, so it suits any precision
                self._add(dataclasses.replace(partial, imprecise_at=self.scenario.limits.precision))
            self._ahead.pop(partial.start, None)  # only now, so that it is still saved if adding it ran out of memory
        if reason and not self._trials_only:
            self._ahead.clear()
        self.stopped_by = reason
        self._next_deal = max(self._next_deal, self.done.stop)

    def _limit_reached(self) -> str | None:
        """The value for `stopped_by` if the scenario ends at the present prefix, or else None."""
        limits, tally = self.scenario.limits, self.done.tally
        if tally.cells > MAX_CELLS:
            return "error"
        if tally.matches == limits.produce:
            return "produce"
        if limits.precision and precision.is_precise(self.scenario.plan, tally, limits.precision):
            return "precision"
        if self.done.stop == self.stop and not (self.scenario.exact and self.done.fault):
            return "exhausted" if self.stop == self.scenario.plan.size else "trials"
        if self.done.fault:
            return "error"
        if not tally.matches and self.done.stop >= (self.scenario.patience or math.inf):
            return "trials"
        if limits.seconds and self.done.seconds >= limits.seconds:
            return "time"
        return None

    def _matches_left(self) -> int | None:
        produce = self.scenario.limits.produce
        return produce and produce - self.done.tally.matches

    def _matches_to_keep(self) -> int:
        """How many more matches to keep.

        Only the scenario's first matches are wanted. So a shard keeps none once its own rate of matches shows that the
        deals before its range hold at least twice as many as that.
        """
        wanted, tally = self.scenario.keep, self.done.tally
        if self._trials_only and (tally.matches - 100) * self.done.start > 2 * wanted * tally.deals:
            return 0
        return max(0, wanted - tally.matches)


def _joined(first: PartialResult, second: PartialResult) -> PartialResult:
    """The total of two results, of which the second starts where the first stops."""
    tally, seconds, earlier = first.tally + second.tally, first.seconds + second.seconds, first.earlier + second.earlier
    return dataclasses.replace(second, start=first.start, tally=tally, seconds=seconds, earlier=earlier)
