"""Decide which shards work on each of a study's scenarios, and on which of its deals.

Every shard must come to the same answer by itself, and should plan only its own scenarios. So the answer goes by how
the scenarios are written. Where many have the same limits, each goes whole to one shard. Only the few others are
planned by every shard, and are split among as many as they can keep busy.
"""

import collections
import contextlib
import itertools
from collections.abc import Iterator, Sequence

from cardsim.engine.reuse import select_reusable
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.shards import count_parts, most_parts, split_evenly
from cardsim.engine.taking_turns import Turn, TurnTakingRun, gaps, is_like_a_piece, likely_end, ranges_of
from cardsim.errors import InputError
from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Limits, Scenario
from cardsim.model.tally import Tally
from cardsim.results.checkpoints import StoredResults
from cardsim.results.folder import StudyRecord
from cardsim.runs.resume import resume_range
from cardsim.study.jobs import Job
from cardsim.study.limits import LIMIT_KEYS, read_limits
from cardsim.study.reading import Study

_ENOUGH_PER_SHARD = 4
"""With this many like scenarios for each shard, the shards have about equal work even if none is split."""
_FEW_SCENARIOS = 20
"""So many scenarios may always be planned by every shard."""
_LIMIT_KEYS = (*LIMIT_KEYS, "method")
_LITTLE_SHARE, _LITTLE_SECONDS = 0.25, 20
"""The merge deals what the shards lack if that is at most this part of one shard's work, or takes at most this long."""


class Division:
    """The division of a folder's study among its shards."""

    def __init__(self, study: Study, record: StudyRecord) -> None:
        self._seed, self._shards = record.seed, record.shards or 1
        self._places: dict[Job, range] = {}  # the numbers of each job's shards, before they wrap around
        jobs = list(study.jobs())
        limits, enough = list(_written_limits(jobs)), _ENOUGH_PER_SHARD * self._shards
        alike = collections.Counter(limits)
        plans_the_few = sum(count for count in alike.values() if count < enough) <= max(enough, _FEW_SCENARIOS)
        first = 0
        for job, written in zip(jobs, limits, strict=True):
            if record.format_version == 1 or (plans_the_few and alike[written] < enough):
                parts, step = self._by_plan(job, takes_turns=record.format_version > 1)
            else:
                parts = step = min(-(-enough // alike[written]), most_parts(written, self._shards))
            self._places[job], first = range(first, first + parts), first + step

    def jobs_of(self, shard: int) -> list[Job]:
        """The jobs that a shard may have a part in."""
        return [job for job, shards in self._places.items() if (shard - shards.start) % self._shards < len(shards)]

    def start(self, job: Job, scenario: Scenario, shard: int, stored: StoredResults) -> list[ScenarioRun]:
        """The run for a shard's part of a scenario, if it has any left."""
        shards = self._shards_of(job, scenario)
        if shard not in shards:
            return []
        turn, seed = Turn(shards.index(shard), len(shards)), self._seed
        if turn.of == 1:
            return [resume_range(scenario, seed, stored, range(scenario.most_deals))]
        known = self._known(scenario, stored)
        if scenario.limits.trials_only:
            deals = _trimmed(split_evenly(scenario, turn.of)[turn.number], known)
            return [resume_range(scenario, seed, stored, deals)] if deals else []
        if known and resume_range(scenario, seed, stored, range(scenario.most_deals)).stopped_by:
            return []
        empty = PartialResult(scenario.key(seed), stream=scenario.stream)
        return [TurnTakingRun(scenario, scenario.deals_key(seed), empty, turn, known)]

    def quotas_shard(self, job: Job) -> int:
        """The shard that fills a job's quotas."""
        return self._places[job][0] % self._shards

    def unfinished_shards(self, job: Job, scenario: Scenario, stored: StoredResults) -> set[int]:
        """The shards that must be run for an unfinished scenario. There are none if the merge can finish it."""
        shards, known = self._shards_of(job, scenario), self._known(scenario, stored)
        if len(shards) == 1:
            return set(shards)
        end = next((partial.stop for partial in known if partial.fault), scenario.most_deals)
        if scenario.limits.trials_only:
            ranges = [[deals] for deals in split_evenly(scenario, len(shards))]
            return {shard for shard, own in zip(shards, ranges, strict=True) if _missing(own, known, end)}
        seen = sum((partial.tally for partial in known), Tally())
        end = min(end, int(likely_end(scenario, seen, 0)))
        ranges = [_until(ranges_of(scenario, Turn(number, len(shards))), end) for number in range(len(shards))]
        missing = [_missing(own, known, end) for own in ranges]
        seconds = sum(missing) * sum(partial.seconds for partial in known) / max(seen.deals, 1)
        lacking = {shard for shard, lacks in zip(shards, missing, strict=True) if lacks}
        has_not_run = any(0 < lacks == _missing(own, [], end) for own, lacks in zip(ranges, missing, strict=True))
        is_little = sum(missing) <= _LITTLE_SHARE * end / len(shards) or seconds <= _LITTLE_SECONDS
        return set() if is_little and not has_not_run else lacking

    def shards_for(self, job: Job) -> set[int]:
        """The shards that may have a part in a job."""
        return {place % self._shards for place in self._places[job]}

    def fraction(self, run: ScenarioRun) -> float:
        """How much of a scenario the shards have dealt."""
        limits = run.scenario.limits
        if run.stopped_by or limits.trials_only or limits.seconds:
            return run.fraction()
        seen = sum((partial.tally for partial in run.partials), Tally())
        return min(1.0, seen.deals / likely_end(run.scenario, seen, 0))

    def _by_plan(self, job: Job, *, takes_turns: bool) -> tuple[int, int]:
        """How many shards a job can keep busy, and how many shards further on the next job starts.

        The shards of format 1 did not take turns: one of them had all of a scenario with `produce` or `precision`.
        """
        try:
            scenario = job.plan()
        except InputError:  # one shard reports it
            return 1, 1
        if not scenario:
            return 1, 0
        parts = count_parts(scenario, self._shards) if takes_turns or scenario.limits.trials_only else 1
        return parts, parts if scenario.limits.trials_only else 1

    def _shards_of(self, job: Job, scenario: Scenario) -> list[int]:
        places = self._places[job]
        return [place % self._shards for place in places[: count_parts(scenario, len(places))]]

    def _known(self, scenario: Scenario, stored: StoredResults) -> list[PartialResult]:
        """The stored results that a merge would use, in order. That includes a piece which passes `produce`."""
        limits = scenario.limits
        usable = (
            partial
            for partial in stored.get(scenario.key(self._seed), ())
            if partial.stream == scenario.stream or not scenario.exact
            if not limits.produce or partial.tally.matches <= limits.produce or is_like_a_piece(scenario, partial)
        )
        return select_reusable(usable, range(scenario.most_deals), limits._replace(produce=None))


def _written_limits(jobs: Sequence[Job]) -> Iterator[Limits]:
    """Each job's own limits. It has none if it is to be exact, leaves them to its game, or has a mistake in them."""
    item, is_swept, limits = None, False, Limits()
    for job in jobs:
        if is_new := job.item is not item:
            item = job.item
            is_swept = any("${" in item.entries[key].word for key in _LIMIT_KEYS if key in item.entries)
        if is_new or is_swept:
            entries, limits = job.item.filled(job.item.sweep.combination(job.number), _LIMIT_KEYS), Limits()
            if entries.keys() - {"method"} and not ("method" in entries and entries["method"].word == "exact"):
                with contextlib.suppress(InputError):
                    limits = read_limits(entries, None)
        yield limits


def _trimmed(deals: range, known: Sequence[PartialResult]) -> range:
    """A shard's range without the deals of results that reach out of it. A changed study may have left such."""
    start = max([deals.start, *(one.stop for one in known if one.start < deals.start)])
    return range(start, min([deals.stop, *(one.start for one in known if one.stop > deals.stop)]))


def _until(ranges: Iterator[range], end: int) -> list[range]:
    return list(itertools.takewhile(lambda deals: deals.start < end, ranges))


def _missing(ranges: Sequence[range], known: Sequence[PartialResult], end: int) -> int:
    """How many deals before `end` some ranges have that no known result covers."""
    return sum(max(0, min(gap.stop, end) - gap.start) for gap, _ in gaps(ranges, known))
