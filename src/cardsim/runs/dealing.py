"""Deal a study's scenarios a window at a time, so that memory does not grow with the study.

A window is as many scenarios as may be planned and held at once. Most studies fit in one, and then all their scenarios
advance evenly to the end. In a larger study each window gets a turn of some seconds. Its finished scenarios go to the
output and are forgotten. The others are set aside with their work saved, and get a longer turn in the next round.
"""

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardsim.engine.chunk import Workers
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.slow_tables import TableStore
from cardsim.errors import InputError, RunError, release_frames
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import Scenario
from cardsim.results.kept import KeptDeals
from cardsim.runs.output import Output, runs_for_missing_deals
from cardsim.runs.progress import PeriodicTask, ProgressMeter
from cardsim.runs.quotas import joined
from cardsim.runs.saving import Saver
from cardsim.study.jobs import MAX_CACHED_BYTES, MAX_CACHED_PLANS, Job

SAVE_SECONDS = (1.0, 5.0, 20.0)
"""When work is first saved, and then the least and the greatest interval between saves."""
_MOST_NEW_PLANS = 500
"""A window has no more scenarios that had to be planned for it, so that dealing starts soon."""
_FIRST_TURN_SECONDS, _SHORTEST_TURN_SECONDS = 10.0, 1.0
_TURN_PER_PLANNING = 10
"""A turn is at least this many times as long as it took to plan its window, which the next round must do again."""


class Task(NamedTuple):
    """A scenario that is being dealt, or a shard's part of one."""

    job: Job
    run: ScenarioRun


@dataclass
class Dealer:
    """Deals, saves as it goes, and stops for a signal or at a deadline."""

    workers: Workers
    kept: KeptDeals
    save: Callable[[], None]
    signals: Sequence[int] = ()
    deadline: float = math.inf
    solved: TableStore | None = None
    tasks: list[PeriodicTask] = field(default_factory=list)
    """What to do now and then while dealing, besides saving."""

    def __post_init__(self) -> None:
        self.tasks.append(PeriodicTask(self.save, *SAVE_SECONDS))

    @property
    def must_stop(self) -> bool:
        """Whether a signal has come or the deadline has passed."""
        return bool(self.signals) or time.monotonic() >= self.deadline

    def deal(self, runs: Sequence[ScenarioRun], seconds: float = math.inf) -> None:
        """Deal until the runs end, for at most so many seconds. If that fails, the work so far is saved."""
        try:
            for update in advance(runs, self.workers, min(self.deadline, time.monotonic() + seconds), self.solved):
                if update:
                    for deals in update.kept:
                        self.kept.add(update.run, update.run.done, update.run.scenario.plan.keeping, deals)
                if self.signals:
                    break
                self.do_due_tasks()
        except BaseException as error:
            if isinstance(error, MemoryError):
                release_frames(error)
            with contextlib.suppress(RunError, MemoryError):  # the first failure is the one to report
                self.save()
            raise
        self.kept.close(runs)

    def do_due_tasks(self) -> None:
        """Save, and show progress, if it is time to."""
        for task in self.tasks:
            task.run_if_due()

    def complete_kept_deals(self, results: Sequence[Result], seed: int) -> bool:
        """Deal again for any kept deals that some results lack. Return whether all of those were found in time."""
        runs = runs_for_missing_deals(results, seed, self.kept)
        if runs and not self.signals:
            self.deal(runs)
        return all(run.stopped_by for run in runs)


@dataclass
class StudyDealer:
    """Takes a study's jobs through planning and dealing to the output."""

    dealer: Dealer
    saver: Saver
    start: Callable[[Job, Scenario], list[ScenarioRun]]
    """Makes a scenario's runs, from the stored work."""
    output: Output
    meter: ProgressMeter
    on_first_window: Callable[[Sequence[ScenarioRun], bool], None]
    """Is told of the first window's runs, and of whether they are all that there will be."""
    finished: bool = True

    def run(self, jobs: Sequence[Job]) -> None:
        """Deal the jobs, until they end or the dealer must stop."""
        turn, is_first = _FIRST_TURN_SECONDS, True
        if not jobs:
            self.saver.save()  # a shard with nothing to do still shows that it has run
        while jobs:
            set_aside, taken = list[Job](), 0
            while taken < len(jobs):
                began, before = time.monotonic(), taken
                window, taken = self._next_window(jobs, taken)
                is_alone, planning = (before, taken) == (0, len(jobs)), time.monotonic() - began
                if is_first:
                    self.on_first_window([task.run for task in window], is_alone)
                seconds = self._turn(turn, planning, (taken - before) / (len(jobs) - before))
                self._deal_window(window, math.inf if is_alone else seconds, planning)
                is_first, stops = False, self.dealer.must_stop
                set_aside += self._settle(window, stops=stops)
                if stops:
                    self._write_off([*set_aside, *jobs[taken:]])
                    return
            jobs, turn = set_aside, 2 * turn

    def _next_window(self, jobs: Sequence[Job], taken: int) -> tuple[list[Task], int]:
        """Plan jobs from a place in the list on. Return their tasks, and the place that was reached."""
        window, context, plans = list[Task](), jobs[taken].item.context, set[int]()
        most_plans, size = context.plans_made + _MOST_NEW_PLANS, 0
        while taken < len(jobs) and len(window) < MAX_CACHED_PLANS and size < MAX_CACHED_BYTES:
            job, taken = jobs[taken], taken + 1
            if scenario := self._plan(job):
                runs = self.start(job, scenario)
                window += (Task(job, run) for run in runs)
                if not runs:
                    self.meter.count_as_finished(job)
                size += 0 if id(scenario.plan) in plans else scenario.table_bytes
                plans.add(id(scenario.plan))
            if context.plans_made >= most_plans or self.dealer.must_stop:
                break
        return window, taken

    def _plan(self, job: Job) -> Scenario | None:
        """Plan a job. If it has a mistake, or its sweep skips it, that is all that becomes of it."""
        try:
            if scenario := job.plan():
                return scenario
            self.saver.note_end(job, "skipped")
        except InputError as error:
            self.saver.note_end(job, "error")
            self.output.add(job, Result(job.stand_in(), PartialResult(""), "error", str(error)))
        self.meter.count_as_finished(job)
        return None

    def _turn(self, usual: float, planning: float, share: float) -> float:
        """The seconds for a window that is some share of the jobs which have not had their turn in this round."""
        fair = (self.dealer.deadline - time.monotonic()) * share
        return max(min(max(usual, _TURN_PER_PLANNING * planning), fair), _SHORTEST_TURN_SECONDS)

    def _deal_window(self, window: Sequence[Task], seconds: float, planning: float) -> None:
        runs = [task.run for task in window]
        self.saver.running = window
        with self.meter.watching(window, planning):
            self.dealer.do_due_tasks()  # a window may have nothing to deal
            self.dealer.deal(runs, seconds)

    def _settle(self, window: Sequence[Task], *, stops: bool) -> Iterable[Job]:
        """Save a window's work, and send its results to the output. Return the jobs that are to have another turn."""
        self.saver.end_turn()
        self.saver.save()
        going_on = dict.fromkeys(task.job for task in window if not (task.run.stopped_by or stops))
        ended = [task for task in window if task.job not in going_on]
        results = [task.run.result(self._why_unfinished) for task in ended]
        self.finished &= all(task.run.stopped_by for task in ended)
        if self.output.has_tables:
            self.finished &= self.dealer.complete_kept_deals(results, self.saver.seed)
        for job, own in itertools.groupby(zip(ended, results, strict=True), lambda pair: pair[0].job):
            for result in joined([result for _, result in own]):
                self.output.add(job, result)
        return going_on

    @property
    def _why_unfinished(self) -> str:
        return "interrupted" if self.dealer.signals else "time"

    def _write_off(self, jobs: Sequence[Job]) -> None:
        """Give the output a result for each job that was not being dealt when the run stopped.

        A job with stored work must be planned for that. After a signal there is no time to plan many.
        """
        to_plan = {job for job in jobs if self.saver.noted.may_have_work(job)}
        if len(jobs) <= _MOST_NEW_PLANS and not any(job.item.context.has_dropped_plans for job in jobs[:1]):
            to_plan = set(jobs)
        for job in jobs:
            if not self.output.has_tables or (self.dealer.signals and len(to_plan) > _MOST_NEW_PLANS):
                self.finished = False
                self.output.give_up_tables()
                return
            for result in self._stored_results(job) if job in to_plan else [self._unreached(job)]:
                self.output.add(job, result)
            to_plan.discard(job)

    def _stored_results(self, job: Job) -> list[Result]:
        scenario = self._plan(job)
        runs = self.start(job, scenario) if scenario else []
        self.finished &= all(run.stopped_by for run in runs)
        return joined([run.result(self._why_unfinished) for run in runs])

    def _unreached(self, job: Job) -> Result:
        self.finished = False
        return Result(job.stand_in(), PartialResult(""), self._why_unfinished, "the run stopped before this scenario")
