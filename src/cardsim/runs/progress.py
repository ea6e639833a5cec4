"""Measure a run's progress, and do periodic tasks during it."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsim.engine.scenario_run import ScenarioRun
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


def seconds_left(runs: Sequence[ScenarioRun]) -> float:
    """Estimate the time left from each scenario's own speed. One that has not started is assumed to be average."""
    spent = [sum(partial.seconds for partial in run.partials) for run in runs]
    fractions = [run.fraction() for run in runs]
    totals = [seconds / fraction for seconds, fraction in zip(spent, fractions, strict=True) if fraction]
    return max(0, sum(totals) / len(totals) * len(runs) - sum(spent)) if totals else math.inf


def leading_estimate(run: ScenarioRun) -> str:
    """A scenario's main estimate as text: its first equity or average, or else its probability."""
    for name, sample in overall_samples(run.scenario.plan, run.result().total.tally).items():
        if sample.moments.matches:
            estimate = sample.exactly() if run.scenario.exact else sample.estimate()
            figure = write_estimate(estimate.mean, estimate.stderr, percent=not name.startswith("average"))
            return printable(f"{name} {figure}")
    return ""


class ProgressMeter:
    """Measures the progress of some scenarios from the moment that it is made."""

    def __init__(self, runs: Sequence[ScenarioRun], deadline: float) -> None:
        self._runs = runs
        self._deadline = deadline
        self._began = time.monotonic()
        self._deals_before, self._seconds_before = self._deals(), self._seconds()

    def read(self) -> Progress:
        """Take a snapshot of the progress."""
        now, deals = time.monotonic(), self._deals()
        if deals == self._deals_before:  # compiling is not part of the rate
            self._began = now
        # Workers are timed only while they deal, so allow for any waiting, such as on the writing of kept deals.
        spent = self._seconds()
        slowdown = max(1.0, (now - self._began) / (spent - self._seconds_before)) if spent > self._seconds_before else 1
        spent, left = spent * slowdown, max(0.0, min(seconds_left(self._runs) * slowdown, self._deadline - now))
        running = [run for run in self._runs if not run.stopped_by]
        estimate = f"{printable(running[0].scenario.name)}: {leading_estimate(running[0])}" if running else ""
        return Progress(
            fraction=spent / (spent + left) if left else 1.0,
            deals=deals,
            deals_per_second=(deals - self._deals_before) / max(now - self._began, 1e-6),
            seconds_left=left,
            finished=len(self._runs) - len(running),
            scenarios=len(self._runs),
            estimate=estimate.removesuffix(": "),
        )

    def _seconds(self) -> float:
        return sum(partial.seconds for run in self._runs for partial in run.partials)

    def _deals(self) -> int:
        return sum(partial.tally.deals for run in self._runs for partial in run.partials)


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
