"""One scenario's advance through its deals.

Chunks may finish in any order and have any size. They are added in the order of their deals, and the limits
look only at that unbroken prefix, so the end is the same however the work was divided.
"""

import dataclasses
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from cardsim.engine import precision
from cardsim.engine.chunk import Chunk, Outcome
from cardsim.engine.chunk_size import Pace, deals_for
from cardsim.engine.reuse import adopt
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.program import Program
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MAX_CELLS, Tally

_KEPT_IN_A_CHUNK = 2**14
"""Bounds the memory of the chunks in hand, and lets one's rows be used while they are in the processor's cache."""


class Kept(NamedTuple):
    """Every match among the deals from `start` up to `stop`, as the rows of `Outcome.kept`."""

    start: int
    stop: int
    rows: Any


class ScenarioRun:
    """Hands out a scenario's chunks and takes in their outcomes, until a limit is reached."""

    def __init__(
        self, scenario: Scenario, empty: PartialResult, stop: int | None = None, stored: Iterable[PartialResult] = ()
    ) -> None:
        """Cover the deals from `empty.start` up to `stop` or the trials, with whatever stored pieces fit."""
        self.scenario = scenario
        self.done = empty
        self.stop = stop or scenario.most_deals
        self.stopped_by: str | None = None
        self._next = empty.start
        self._out: dict[int, float] = {}  # chunks that are not yet added, by start: the time that they may take
        self._returned: dict[int, tuple[Chunk, Outcome]] = {}
        self._replay: Chunk | None = None
        self._paces: dict[int, Pace] = {}
        self._carry = b""
        # Deals of any stream make a fair sample together, but an enumeration's order must be the same throughout.
        usable = (piece for piece in stored if piece.stream == empty.stream or not scenario.exact)
        self.adopted = adopt(usable, range(empty.start, self.stop), scenario.limits)
        self._ahead = {piece.start: piece.continued_on(empty.stream) for piece in self.adopted}
        self._advance()

    @property
    def pieces(self) -> list[PartialResult]:
        """All its finished work."""
        return [piece for piece in (self.done, *self._ahead.values()) if piece.tally.deals or piece.fault]

    @property
    def programs(self) -> list[Program]:
        """The one that makes its next deal, and the one for its last if no other limit can come first."""
        deals = [self.done.stop, self.stop - 1] if self.scenario.limits.trials_only else [self.done.stop]
        return list(map(self.scenario.plan.program_at, deals))

    def seconds(self, workers: int) -> float:
        """The time that it has had, chunks in hand included."""
        return self.done.seconds + sum(self._out.values()) / workers

    def result(self, unfinished: str = "interrupted") -> Result:
        """Where it ended, or stands."""
        if self.done.tally.cells > MAX_CELLS:
            excess = f"more than {MAX_CELLS:,} bins: give the histogram 'from' and 'to', or group more coarsely"
            return Result(self.scenario, dataclasses.replace(self.done, tally=Tally()), "error", excess)
        piece, message = self.done, self.done.fault if self.stopped_by == "error" else None
        if not self.stopped_by and (message := next(filter(None, (later.fault for later in self.pieces)), None)):
            unfinished = "error"  # a shard has met it, further on
        if self.scenario.exact and self.stopped_by == "exhausted":
            piece = dataclasses.replace(piece, tally=piece.tally.by_weight())
        elif self.scenario.exact:  # a part of an enumeration is no fair sample
            done = sum(piece.tally.deals for piece in self.pieces) * 100 // self.scenario.most_deals
            piece = dataclasses.replace(piece, tally=Tally())
            message = message or f"the enumeration is {done}% done, and gives no figures until it is complete"
        elif piece.earlier and len({segment.stream for segment in piece.segments}) > 1:
            message = message or "an earlier cardsim made some of these deals, so the digits differ from a fresh run's"
        return Result(self.scenario, piece, self.stopped_by or unfinished, message)

    def next_chunk(self, seconds: float, workers: int) -> Chunk | None:
        """A chunk of about this many seconds, or None until an outcome comes in."""
        limits, tally = self.scenario.limits, self.done.tally
        if self._replay:
            chunk, self._replay = self._replay, None
            return chunk
        while (ahead := self._ahead.get(self._next)) and self._next < self.stop:
            self._next = self.stop if ahead.fault else ahead.stop
        if limits.seconds:
            seconds = min(seconds, (limits.seconds - self.seconds(workers)) * workers)
        busy = len(self._out) > (0 if self.scenario.plan.program.serial else 4 * workers)
        if self.stopped_by or self._next >= self.stop or seconds <= 0 or busy:
            return None
        start, keep, produce = self._next, self._keep(), self._matches_left()
        plan, pace = self.scenario.plan, self._pace(start)
        # Near the likely end, chunks shrink so that the workers finish together.
        end = min(self.stop, self.done.stop + deals_for(produce, tally)) if produce else self.stop
        deals = min(pace.deals_in(seconds), max((end - start) / workers, pace.least_deals))
        if keep > _KEPT_IN_A_CHUNK:
            deals = min(deals, deals_for(_KEPT_IN_A_CHUNK, tally))
        stops = [self.stop, ((start + int(deals)) // pace.grain + 1) * pace.grain]
        stops += [later for later in (*self._ahead, plan.plain_deals) if later > start]
        if limits.precision:
            stops.append(precision.next_check(start))
        self._next = min(stops)
        self._out[start] = pace.seconds_for(self._next - start)
        return Chunk(plan.program_at(start), self.done.key, start, self._next, produce, keep, self._carry)

    def receive(self, chunk: Chunk, outcome: Outcome, workers: int) -> list[Kept]:
        """Take in an outcome. The result is the deals that have thereby joined the kept prefix."""
        self._pace(chunk.start).note(outcome)
        self._returned[chunk.start] = (chunk, outcome)
        kept = []
        while not self.stopped_by and self.done.stop in self._returned:
            chunk, outcome = self._returned.pop(self.done.stop)
            left = self._matches_left()
            if left and outcome.tally.matches >= left and chunk.produce != left:
                self._replay = chunk._replace(produce=left)  # only now is it known where to cut this chunk
                break
            del self._out[chunk.start]
            self._carry = outcome.carry
            piece = self._as_piece(chunk, outcome, workers)
            if (wanted := min(chunk.keep, self._keep())) and outcome.kept is not None:
                rows = outcome.kept[:wanted]
                kept.append(Kept(piece.start, int(rows[-1, 0]) + 1 if len(rows) == wanted else piece.stop, rows))
            self._add(piece)
            self._advance()
        return kept

    def fraction(self) -> float:
        """About how much of its work is done."""
        limits, tally = self.scenario.limits, self.done.tally
        if self.stopped_by:
            return 1.0
        fractions = [sum(piece.tally.deals for piece in self.pieces) / (self.stop - self.done.start)]
        fractions += [tally.matches / (limits.produce or math.inf), self.done.seconds / (limits.seconds or math.inf)]
        if limits.precision and tally.matches:
            needed = precision.shortfall(self.scenario.plan, tally, limits.precision)
            fractions.append(1 / max(needed, precision.LEAST_MATCHES / tally.matches, 1))
        return min(1.0, max(fractions))

    def _pace(self, deal: int) -> Pace:
        program = self.scenario.plan.program_at(deal)
        if id(program) not in self._paces:
            self._paces[id(program)] = Pace(program)
        return self._paces[id(program)]

    def _as_piece(self, chunk: Chunk, outcome: Outcome, workers: int) -> PartialResult:
        tally, fault = outcome.tally, None
        if outcome.fault:
            division = self.scenario.plan.divisions[outcome.fault - 1]
            where = "" if self.scenario.exact else f", in deal {chunk.start + tally.deals + 1:,}"
            fault = f"division by zero in {division.quoted}{where}"
        produced, imprecise_at = tally.matches == chunk.produce, self.scenario.limits.precision
        return PartialResult(chunk.key, chunk.start, tally, outcome.seconds / workers, produced, imprecise_at, fault)

    def _add(self, piece: PartialResult) -> None:
        done = self.done
        tally, seconds = done.tally + piece.tally, done.seconds + piece.seconds
        self.done = dataclasses.replace(
            piece, start=done.start, tally=tally, seconds=seconds, earlier=done.earlier + piece.earlier
        )

    def _advance(self) -> None:
        """Take in the stored pieces that the prefix has reached, and see whether a limit is met."""
        while not (reason := self._limit_met()) and self.done.stop in self._ahead:
            self._add(self._ahead.pop(self.done.stop))
        self.stopped_by = reason
        self._next = max(self._next, self.done.stop)

    def _limit_met(self) -> str | None:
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
        if limits.seconds and self.done.seconds >= limits.seconds:
            return "time"
        return None

    def _matches_left(self) -> int | None:
        produce = self.scenario.limits.produce
        return produce and produce - self.done.tally.matches

    def _keep(self) -> int:
        """How many more matches to keep. A shard keeps none once those before it clearly have enough."""
        wanted, tally = self.scenario.keep, self.done.tally
        if self.scenario.limits.trials_only and (tally.matches - 100) * self.done.start > 2 * wanted * tally.deals:
            return 0
        return max(0, wanted - tally.matches)
