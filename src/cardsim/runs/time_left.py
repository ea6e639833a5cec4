"""Estimate the work that is left in a run: in the scenarios that are being dealt, and in those not yet planned.

A scenario goes by its own speed so far wherever that is a guide. It is none before the scenario has begun, before
direct sampling has taken over, or in an enumeration, whose cost is uneven. Those scenarios and the unplanned ones go by
pilots. Times here are as in a `PartialResult`: the workers' time, divided by their number.
"""

import collections
import contextlib
import functools
import math
import time
from collections.abc import Callable, Container, Hashable, Iterable, Sequence

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import InputError
from cardsim.model.program import SlowTable
from cardsim.model.scenario import Scenario
from cardsim.runs.forecast import Forecast, forecast, rough_forecast
from cardsim.runs.stratified import StratifiedSample
from cardsim.study.jobs import Item, Job
from cardsim.study.plain_entries import to_plain

_SAMPLE_PILOT_SECONDS, _ENUMERATION_PILOT_SECONDS = 0.005, 0.08
_WORTH_A_PILOT_SECONDS = 0.5
"""A scenario that should take less goes by the pilot of another from its item."""
_LEAST_SOLVER_SECONDS = 0.2
"""The deals of a shorter time may all have been rejected before they reached the solver."""
_TRUSTED_SHARE = 0.05
"""Once this share of an enumeration's cost is done, its own speed counts for as much as its pilot's."""
_SIZE_KEYS = ("game", "method", "trials", "produce", "precision", "time")


class FollowedRun:
    """A scenario that is being dealt, with what has been measured of it."""

    def __init__(self, job: Job, run: ScenarioRun) -> None:
        self.job, self.run = job, run
        self.forecast: Forecast | None = None
        self._earlier = [(partial.start, partial.stop) for partial in run.partials]
        self.earlier_deals, self.earlier_seconds = run.deals_done, run.seconds_done
        """The work that it began with. Another machine may have done that, so it tells nothing of the speed."""
        self._timed_from = None if self._awaits_direct_sampling else (self.earlier_deals, self.earlier_seconds)

    @property
    def _awaits_direct_sampling(self) -> bool:
        """Whether it is in its plain deals, and is expected to outlast them."""
        run, plain_deals = self.run, self.run.scenario.plan.plain_deals
        if not (run.done.stop < plain_deals < run.stop and run.scenario.plan.direct_program):
            return False
        return run.done.start + run.deals_done + run.deals_left() > plain_deals

    def left_at_own_speed(self) -> float | None:
        """The time left at the speed so far, or None if that is no guide."""
        run = self.run
        if run.scenario.enumeration or self._awaits_direct_sampling:
            self._timed_from = None
            return None
        self._timed_from = self._timed_from or (run.deals_done, run.seconds_done)
        deals, seconds = run.deals_done - self._timed_from[0], run.seconds_done - self._timed_from[1]
        is_guide = deals and (seconds >= _LEAST_SOLVER_SECONDS or not run.scenario.plan.program.slow)
        return run.deals_left() * seconds / deals if is_guide else None

    def left_by_forecast(self, whole_seconds: float, pace: float) -> float:
        """The time left if the whole scenario takes this much processor time, and each second of that takes `pace`."""
        run, profile = self.run, self.forecast and self.forecast.profile
        if profile:
            done = sum(profile.seconds(partial.start, partial.stop) for partial in run.partials)
            own_done = done - sum(profile.seconds(*ends) for ends in self._earlier)
            prior = _TRUSTED_SHARE * profile.seconds(run.done.start, run.stop)
            pace = (run.seconds_done - self.earlier_seconds + prior * pace) / (own_done + prior)
            return max(profile.seconds(run.done.start, run.stop) - done, 0) * pace
        whole = whole_seconds * pace * run.share_of_scenario
        if run.scenario.enumeration:  # its position tells little, so go by the time until that proves too short
            return max(whole - run.seconds_done, run.seconds_done * (1 - run.fraction()) / 4)
        return whole * (1 - run.fraction())

    def share_done(self, left: float) -> float:
        """The share of the whole scenario's cost that this run has done, given its time left."""
        run, profile = self.run, self.forecast and self.forecast.profile
        if profile:
            return sum(profile.seconds(one.start, one.stop) for one in run.partials) / profile.seconds_to[-1]
        return run.share_of_scenario * run.seconds_done / (run.seconds_done + left) if run.seconds_done else 0.0


class RunningWork:
    """Estimates the time left in scenarios that are being dealt."""

    def __init__(self) -> None:
        self._piloted: dict[Item, list[float]] = collections.defaultdict(lambda: [0.0, 0.0])
        """For each item, the sums of its piloted scenarios' times: by their pilots, and by the fixed figures."""

    def seconds_left(self, followed: FollowedRun, pace: float) -> float:
        """`pace` is how long one second of a pilot's processor time takes in the run."""
        left, run = followed.left_at_own_speed(), followed.run
        if left is None:
            left = followed.left_by_forecast(self._whole_seconds(followed), pace)
        return min(left, max((run.scenario.limits.seconds or math.inf) - run.seconds_done, 0))

    def pilot_one(self, running: Iterable[FollowedRun]) -> bool:
        """Run the pilot that matters most. Return False if none is wanted."""
        wanting = {one: self._whole_seconds(one) for one in running if self._wants_pilot(one)}
        if not wanting:
            return False
        chosen = max(wanting, key=wanting.__getitem__)
        scenario = chosen.run.whole_scenario
        chosen.forecast = _pilot(scenario)
        sums = self._piloted[chosen.job.item]
        sums[0] += chosen.forecast.seconds
        sums[1] += rough_forecast(scenario).seconds
        return True

    def _wants_pilot(self, one: FollowedRun) -> bool:
        if one.forecast or one.left_at_own_speed() is not None or one.run.table_progress():
            return False
        if one.job.item not in self._piloted and (one.run.scenario.enumeration or one.run.scenario.plan.direct_program):
            return True
        return self._whole_seconds(one) > _WORTH_A_PILOT_SECONDS

    def _whole_seconds(self, one: FollowedRun) -> float:
        """A scenario's processor time: by its pilot, or by its fixed figures as its item's pilots correct them."""
        if one.forecast:
            return one.forecast.seconds
        measured, fixed = self._piloted.get(one.job.item, (1.0, 1.0))
        return rough_forecast(one.run.whole_scenario).seconds * (measured / fixed if fixed else 1)


class UnplannedWork:
    """Estimates the time for the jobs that a run has not reached, by planning and piloting a sample of them."""

    def __init__(
        self, jobs: Sequence[Job], finished: Container[Job], start: Callable[[Job, Scenario], list[ScenarioRun]]
    ) -> None:
        """The run takes `jobs` in order. `finished` are those that only need planning, and `start` makes their runs."""
        self._jobs, self._finished, self._start = jobs, finished, start
        self._sample: StratifiedSample | None = None
        self.reached = 0
        """How many of the jobs the run has reached. The caller sets this."""

    def seconds(self, usual: float) -> float:
        """The time to plan and deal them all. Jobs of a kind that has not been sampled count as `usual`."""
        if not self._sample:
            return usual * max(len(self._jobs) - self.reached, 0)
        self._sample.drop_before(self.reached)
        return self._sample.total(usual)

    def pilot_one(self, pace: float, workers: int) -> bool:
        """Plan and pilot one more job. Return False if none is wanted."""
        if self.reached >= len(self._jobs):
            return False
        self._sample = self._sample or self._stratify()
        self._sample.drop_before(self.reached)
        if (number := self._sample.draw()) is None:
            return False
        job, began = self._jobs[number], time.thread_time()
        try:
            scenario = job.plan()
        except InputError:  # the run reports that when it gets there
            scenario = None
        runs = self._start(job, scenario) if scenario else []
        seconds = (time.thread_time() - began) * pace * workers
        if scenario and (share := sum(run.share_of_scenario * (1 - run.fraction()) for run in runs)):
            seconds += min(_pilot(scenario).seconds * pace, scenario.limits.seconds or math.inf) * share
            seconds += sum(table.rows * table.row_seconds for table in self._own_tables(job, scenario)) * pace
        self._sample.record(number, seconds)
        return True

    def _own_tables(self, job: Job, scenario: Scenario) -> set[SlowTable]:
        """Its slow tables, but for those that it shares with the job before it."""
        tables = set(scenario.plan.program.slow_tables)
        with contextlib.suppress(InputError):
            if tables and job.number and (before := Job(job.item, job.number - 1).plan()):
                tables -= set(before.plan.program.slow_tables)
        return tables

    def _stratify(self) -> StratifiedSample:
        sample, kind_of = StratifiedSample(), functools.cache(_written_kind)
        for number in range(self.reached, len(self._jobs)):
            job = self._jobs[number]
            sample.add(None if job in self._finished else kind_of(job.item), number)
        return sample


def _written_kind(item: Item) -> Hashable:
    """What items have in common if their scenarios are likely to take about as long. A sweep is a kind of its own."""
    if item.sweep.size > 1:
        return item.number
    return repr([to_plain(item.entries[key]) for key in _SIZE_KEYS if key in item.entries]), *item.entries


def _pilot(scenario: Scenario) -> Forecast:
    budget = _ENUMERATION_PILOT_SECONDS if scenario.enumeration else _SAMPLE_PILOT_SECONDS
    return forecast(scenario, budget, may_solve=False)  # this thread must stay free to save
