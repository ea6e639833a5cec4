"""Measure a run's progress, and do periodic tasks during it."""

import collections
import contextlib
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.engine.chunk import Workers
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.slow_tables import TableStore
from cardsim.engine.threads import Threads
from cardsim.errors import printable
from cardsim.model.estimates import overall_samples, write_estimate
from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Scenario
from cardsim.runs.time_left import FollowedRun, RunningWork, UnplannedWork
from cardsim.study.jobs import Job

_MAX_OVERHEAD = 0.004
"""The fraction of a run's time that one periodic task may take."""
_FIRST_PILOTS_SECONDS, _PILOTS_OVERHEAD = 0.05, 0.02
"""How long a run's pilots may take at first, and the fraction of its time that they may take later."""
_LONGEST_PAUSE_SECONDS = 0.15
"""Pilots keep the run from handing out chunks, so none starts once they have taken this long in a row."""


class Progress(NamedTuple):
    """A snapshot of a run's progress."""

    fraction: float
    """It never falls. If the time left turns out to be longer, the fraction rises more slowly."""
    deals: int
    deals_per_second: float
    """Of sampled deals only. One step of an enumeration can stand for any number of deals."""
    seconds_left: float
    """This is infinite until there is something to estimate it from."""
    finished: int
    scenarios: int
    estimate: str
    """The name and the main estimate of the first scenario that is still running."""


def count_deals(scenario: Scenario, partials: Iterable[PartialResult]) -> tuple[int, int]:
    """The deals and the matches in some work, as the tables count them. For an enumeration that is by weight."""
    deals = matches = 0
    for partial in partials:
        tally = partial.tally.by_weight() if scenario.enumeration else partial.tally
        deals, matches = deals + tally.deals, matches + tally.matches
    return deals, matches


def leading_estimate(run: ScenarioRun, solved: TableStore | None = None) -> str:
    """A scenario's main estimate as text: its first equity or average, or else its probability.

    While it waits for its tables, this says how far they are solved.
    """
    if tables := run.table_progress(solved):
        return f"{tables.rows_done:,} of {tables.rows:,} hands solved"
    for name, sample in overall_samples(run.scenario.plan, run.result().total.tally).items():
        if sample.moments.matches:
            estimate = sample.exactly() if run.scenario.exact else sample.estimate()
            figure = write_estimate(estimate.mean, estimate.stderr, percent=not name.startswith("average"))
            return printable(f"{name} {figure}")
    return ""


class _Totals(NamedTuple):
    """What this process has done up to some time."""

    now: float
    processor_seconds: float
    dealing_seconds: float
    """The workers' time, divided by their number."""
    sampled_deals: int
    begun: int
    ended: int


@dataclass
class _Overheads:
    """Where the time has gone that the workers did not spend in dealing.

    Some grows with the dealing, such as idle workers or the writing of kept deals. Some comes with each scenario. To
    tell them apart, the first is measured only over intervals in which no scenario began or ended.
    """

    window_seconds: float = 0.0
    dealing_seconds: float = 0.0
    processor_seconds: float = 0.0
    steady_seconds: float = 0.0
    steady_dealing_seconds: float = 0.0
    begun: int = 0
    planning_seconds: float = 0.0
    output_seconds: float = 0.0

    def add(self, before: _Totals, after: _Totals) -> None:
        """Take in an interval of dealing."""
        seconds, dealing = after.now - before.now, after.dealing_seconds - before.dealing_seconds
        self.window_seconds += seconds
        self.dealing_seconds += dealing
        self.processor_seconds += after.processor_seconds - before.processor_seconds
        self.begun += after.begun - before.begun
        if (before.begun, before.ended) == (after.begun, after.ended):
            self.steady_seconds += seconds
            self.steady_dealing_seconds += dealing

    @property
    def slowdown(self) -> float:
        """How long a second of dealing takes on the clock. Adding 1 keeps a short interval from deciding that."""
        return max(1.0, (self.steady_seconds + 1) / (self.steady_dealing_seconds + 1))

    @property
    def start_seconds(self) -> float:
        """The time that it takes to start a scenario."""
        return max(0.0, self.window_seconds - self.slowdown * self.dealing_seconds) / max(self.begun, 1)


class _SetAside(NamedTuple):
    """A job that is unfinished, and is not being dealt."""

    deals: int = 0
    seconds_left: float = 0.0


class ProgressMeter:
    """Measures the progress of a run, whose scenarios it is shown a window at a time."""

    def __init__(self, jobs: Sequence[Job], unplanned: UnplannedWork, workers: Workers, deadline: float) -> None:
        self._jobs, self._scenarios = len(jobs), sum(job.size for job in jobs)
        self._unplanned, self._workers, self._deadline = unplanned, workers, deadline
        self._running_work, self._overheads = RunningWork(), _Overheads()
        self._window: list[FollowedRun] = []
        self._set_aside: dict[Job, _SetAside] = {}
        self._shares: dict[Job, float] = {}  # as `shares_done` gives them, for earlier windows
        self._finished = self._deals_outside_window = self._sampled_deals = 0
        self._earlier_seconds = self._pilot_seconds = self._tables_set_aside = 0.0
        self._was_solving = self._has_piloted = self._has_solver = False
        self._began = self._window_ended = self._read_at = time.monotonic()
        self._last = self._totals()
        self._fraction: float | None = None

    @contextlib.contextmanager
    def watching(self, window: Sequence[tuple[Job, ScenarioRun]], planning_seconds: float) -> Iterator[None]:
        """Follow some runs while they are dealt. It took `planning_seconds` to make them."""
        self._overheads.planning_seconds += planning_seconds
        self._overheads.output_seconds += max(0.0, time.monotonic() - self._window_ended - planning_seconds)
        self._window, jobs = [FollowedRun(job, run) for job, run in window], dict.fromkeys(job for job, _ in window)
        self._earlier_seconds += sum(one.earlier_seconds for one in self._window if one.job not in self._set_aside)
        self._has_solver |= any(run.scenario.plan.program.slow for _, run in window)
        for job in jobs:
            self._reach(job)
        self._last = self._totals()
        yield
        self._measure()
        self._deals_outside_window += sum(map(_deals, self._window))
        for one in self._running():
            # A shard may have several runs of one job.
            others = self._set_aside.get(one.job, _SetAside()).seconds_left
            self._set_aside[one.job] = _SetAside(0, others + self._dealing_left(one))
        self._shares |= self._window_shares()
        self._finished += self._finished_in_window()
        for one in self._window:
            if aside := self._set_aside.get(one.job):
                self._set_aside[one.job] = aside._replace(deals=aside.deals + _deals(one))
        self._tables_set_aside = self._tables_left()
        self._window, self._window_ended = [], time.monotonic()

    def count_as_finished(self, job: Job) -> None:
        """Count a job that ended with nothing dealt."""
        self._reach(job)
        self._finished += job.size

    def read(self) -> Progress:
        """Take a snapshot of the progress."""
        left = self.seconds_left()
        now, running = time.monotonic(), self._running()
        left = max(0.0, min(left, self._deadline - now))
        if self._fraction is not None:  # what is left of the bar is spread evenly over the time that is left
            self._fraction += (1 - self._fraction) * _share(now - self._read_at, left)
        elif math.isfinite(left):
            self._fraction = _share(self._earlier_seconds + self._overheads.window_seconds, left)
        self._read_at = now
        estimate = ""
        if running:
            estimate = f"{printable(running[0].run.scenario.name)}: {leading_estimate(running[0].run)}"
        return Progress(
            fraction=self._fraction or 0.0,
            deals=self._deals_outside_window + sum(map(_deals, self._window)),
            deals_per_second=self._sampled_deals / max(self.seconds_spent - self._earlier_seconds, 1e-6),
            seconds_left=left,
            finished=self._finished + self._finished_in_window(),
            scenarios=self._scenarios,
            estimate=estimate.removesuffix(": "),
        )

    @property
    def seconds_spent(self) -> float:
        """The time that has gone into the work, here and in earlier runs. Compiling does not count."""
        overheads = self._overheads
        return self._earlier_seconds + overheads.window_seconds + overheads.planning_seconds + overheads.output_seconds

    def seconds_left(self) -> float:
        """The time that the rest of the work should take, whatever the deadline. It may be infinite."""
        self._measure()
        return self._estimate()

    def run_pilots(self) -> None:
        """Run pilots for as long as the run can spare, for the running and the unplanned scenarios in turn."""
        self._measure()
        elapsed = time.monotonic() - self._began
        spare = _FIRST_PILOTS_SECONDS + _PILOTS_OVERHEAD * elapsed - self._pilot_seconds
        if spare <= 0 or not self._overheads.begun:
            return
        began, running, wants_more = time.thread_time(), self._running(), True
        while wants_more and time.thread_time() - began < min(spare, _LONGEST_PAUSE_SECONDS):
            wants_more = self._running_work.pilot_one(running)
            wants_more |= self._unplanned.pilot_one(self._pace, max(self._workers.count, 1))
        self._pilot_seconds += time.thread_time() - began
        self._has_piloted = True

    def shares_done(self) -> dict[Job, float]:
        """For each enumeration of which this process has done a part, the share of its cost that that is."""
        return self._window_shares() | self._shares

    def _window_shares(self) -> dict[Job, float]:
        shares = collections.defaultdict[Job, float](float)
        for one in self._window:
            run = one.run
            if run.scenario.enumeration and run.deals_done < run.scenario.most_deals:
                shares[one.job] += one.share_done(0 if run.stopped_by else self._dealing_left(one))
        return dict(shares)

    def _finished_in_window(self) -> int:
        """How many scenarios the window's finished jobs stand for."""
        return sum(job.size for job in {one.job for one in self._window} - {one.job for one in self._running()})

    def _reach(self, job: Job) -> None:
        self._shares.pop(job, None)
        if aside := self._set_aside.pop(job, None):
            self._deals_outside_window -= aside.deals
        else:
            self._unplanned.reached = min(self._unplanned.reached + 1, self._jobs)

    def _running(self) -> list[FollowedRun]:
        return [one for one in self._window if not one.run.stopped_by]

    def _unfinished_jobs(self, running: Iterable[FollowedRun]) -> int:
        return self._jobs - self._unplanned.reached + len(self._set_aside) + len({one.job for one in running})

    def _totals(self) -> _Totals:
        """The totals of the present window."""
        seconds, deals, begun, ended = 0.0, 0, 0, 0
        for one in self._window:
            run = one.run
            own_deals = run.deals_done - one.earlier_deals
            seconds += run.seconds_done - one.earlier_seconds
            deals += 0 if run.scenario.exact else own_deals
            begun += own_deals > 0
            ended += bool(run.stopped_by)
        return _Totals(time.monotonic(), time.process_time(), seconds, deals, begun, ended)

    def _measure(self) -> None:
        """Account for the time since the last call. That spent on compiling or on slow tables is no guide."""
        if self._window:
            before, self._last = self._last, self._totals()
            self._sampled_deals += self._last.sampled_deals - before.sampled_deals
            if self._last.begun and not self._was_solving:
                self._overheads.add(before, self._last)
            self._was_solving = bool(self._tables_left())

    @property
    def _pace(self) -> float:
        """How long one second of processor time takes the workers.

        Threads take longer on a busy machine. That cannot be measured beside a solver, which has processes of its own.
        """
        overheads, count = self._overheads, max(self._workers.count, 1)
        if self._has_solver or not isinstance(self._workers, Threads):
            return 1 / count
        return max(1 / count, (overheads.dealing_seconds + 0.1 / count) / (overheads.processor_seconds + 0.1))

    def _dealing_left(self, one: FollowedRun) -> float:
        return self._running_work.seconds_left(one, self._pace)

    def _tables_left(self) -> float:
        """The time to solve the window's slow tables. One that several scenarios need counts once."""
        builds = {build for one in self._window for build in one.run.table_builds}
        return sum(build.progress.seconds_left for build in builds) / max(self._workers.count, 1)

    def _estimate(self) -> float:
        overheads, running, reached = self._overheads, self._running(), self._unplanned.reached
        tables = self._tables_left() if self._window else self._tables_set_aside
        needs_pilots = reached < self._jobs or any(one.run.scenario.enumeration for one in running)
        has_evidence = tables or (overheads.begun and (self._has_piloted or not needs_pilots))
        if not has_evidence and self._unfinished_jobs(running):
            return math.inf
        dealing = sum(map(self._dealing_left, running)) + sum(one.seconds_left for one in self._set_aside.values())
        planning = overheads.planning_seconds / max(reached, 1)
        usual = planning + (overheads.dealing_seconds + dealing) * overheads.slowdown / max(reached, 1)
        to_start = self._jobs - reached + sum(one.run.deals_done == one.earlier_deals for one in running)
        output = overheads.output_seconds / max(reached - len(self._window), 1)
        return (
            tables
            + dealing * overheads.slowdown
            + self._unplanned.seconds(usual)
            + len(self._set_aside) * planning
            + to_start * overheads.start_seconds
            + self._unfinished_jobs(running) * output
        )


def _deals(one: FollowedRun) -> int:
    return count_deals(one.run.scenario, one.run.partials)[0]


def _share(done: float, left: float) -> float:
    return done / (done + left) if left else 1.0


class PeriodicTask:
    """An action to repeat during a run. The longer it takes, the less often it is done."""

    def __init__(self, action: Callable[[], None], first: float, min_interval: float, max_interval: float) -> None:
        """The action is first due after `first` seconds, and then at intervals between the two bounds."""
        self._action, self._min_interval, self._max_interval = action, min_interval, max_interval
        self._due = time.monotonic() + first

    def run_if_due(self) -> None:
        """Do the action if it is due, and schedule the next time."""
        if (began := time.monotonic()) >= self._due:
            self._action()
            cost = time.monotonic() - began
            self._due = began + cost + min(max(self._min_interval, cost / _MAX_OVERHEAD), self._max_interval)
