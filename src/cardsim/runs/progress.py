"""Measure a run's progress, and do periodic tasks during it."""

import contextlib
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.slow_tables import TableStore
from cardsim.errors import printable
from cardsim.model.estimates import overall_samples, write_estimate

_MAX_OVERHEAD = 0.004
"""The fraction of a run's time that one periodic task may take."""


class Progress(NamedTuple):
    """A snapshot of a run's progress."""

    fraction: float
    deals: int
    deals_per_second: float
    seconds_left: float
    """This is infinite until there is something to estimate it from."""
    finished: int
    scenarios: int
    estimate: str
    """The name and the main estimate of the first scenario that is still running."""


def seconds_left(spent: float, projected: Sequence[float], scenarios: int) -> float:
    """Estimate the time left, from the whole times of the scenarios that have begun. The others count as average."""
    return max(0, sum(projected) / len(projected) * scenarios - spent) if projected else math.inf


def seconds_spent(run: ScenarioRun) -> float:
    """The time that has gone into a run's work."""
    return sum(partial.seconds for partial in run.partials)


def projected_seconds(runs: Iterable[ScenarioRun]) -> list[float]:
    """The whole time that each run will take at its own speed, for those that have begun."""
    return [seconds_spent(run) / fraction for run in runs if (fraction := run.fraction())]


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


class ProgressMeter:
    """Measures the progress of a run, whose scenarios it is shown a window at a time."""

    def __init__(self, jobs: int, scenarios: int, deadline: float) -> None:
        self._jobs, self._scenarios, self._deadline = jobs, scenarios, deadline
        self._began = time.monotonic()
        self._runs: Sequence[ScenarioRun] = ()
        self._finished: list[float] = []  # the time of each scenario that ended in an earlier window
        self._finished_deals = self._finished_scenarios = 0
        # What this process has dealt is these plus what the present runs have.
        self._own_deals, self._own_seconds = 0, 0.0

    @contextlib.contextmanager
    def watching(self, runs: Sequence[ScenarioRun]) -> Iterator[None]:
        """Follow some runs while they are dealt."""
        self._runs = runs
        self._own_deals -= _deals(runs)
        self._own_seconds -= sum(map(seconds_spent, runs))
        yield
        self._runs, finished = (), [run for run in runs if run.stopped_by]
        self._own_deals += _deals(runs)
        self._own_seconds += sum(map(seconds_spent, runs))
        self._finished += map(seconds_spent, finished)
        self._finished_deals += _deals(finished)
        self._finished_scenarios += finished_scenarios(finished)

    def count_as_finished(self) -> None:
        """Count a scenario that ended with nothing dealt."""
        self._finished.append(0)
        self._finished_scenarios += 1

    def read(self) -> Progress:
        """Take a snapshot of the progress."""
        now, runs = time.monotonic(), self._runs
        deals, spent = _deals(runs), sum(map(seconds_spent, runs))
        own_deals, own_seconds = self._own_deals + deals, self._own_seconds + spent
        if not own_deals:  # compiling is not part of the rate
            self._began = now
        # Workers are timed only while they deal, so allow for any waiting, such as on the writing of kept deals.
        slowdown = max(1.0, (now - self._began) / own_seconds) if own_deals and own_seconds > 0 else 1
        spent += sum(self._finished)
        left = seconds_left(spent, self._finished + projected_seconds(runs), self._jobs)
        spent, left = spent * slowdown, max(0.0, min(left * slowdown, self._deadline - now))
        running = [run for run in runs if not run.stopped_by]
        estimate = f"{printable(running[0].scenario.name)}: {leading_estimate(running[0])}" if running else ""
        return Progress(
            fraction=spent / (spent + left) if left else 1.0,
            deals=self._finished_deals + deals,
            deals_per_second=own_deals / max(now - self._began, 1e-6),
            seconds_left=left,
            finished=self._finished_scenarios + finished_scenarios(runs),
            scenarios=self._scenarios,
            estimate=estimate.removesuffix(": "),
        )


def finished_scenarios(runs: Iterable[ScenarioRun]) -> int:
    """How many of a study's scenarios some runs have finished. That of a batch counts for many."""
    return sum(run.scenario.stands_for for run in runs if run.stopped_by)


def _deals(runs: Iterable[ScenarioRun]) -> int:
    return sum(partial.tally.deals for run in runs for partial in run.partials)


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
