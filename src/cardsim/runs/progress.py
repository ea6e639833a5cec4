"""How far some tracks have come."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import printable
from cardsim.model.estimates import overall_samples, write_estimate

_MOST_OVERHEAD = 0.004
"""The share of the time that one recurring task may take."""


class Progress(NamedTuple):
    """A run at one moment."""

    fraction: float
    deals: int
    deals_per_second: float
    seconds_left: float
    """Infinite while there is nothing to go by."""
    finished: int
    scenarios: int
    estimate: str
    """The leading figure of the first scenario that is still running."""


def seconds_left(tracks: Sequence[ScenarioRun]) -> float:
    """The work that remains, at each track's own pace. One that has not begun counts as an average one."""
    spent = [sum(piece.seconds for piece in track.pieces) for track in tracks]
    fractions = [track.fraction() for track in tracks]
    totals = [seconds / fraction for seconds, fraction in zip(spent, fractions, strict=True) if fraction]
    return max(0, sum(totals) / len(totals) * len(tracks) - sum(spent)) if totals else math.inf


def leading_estimate(track: ScenarioRun) -> str:
    """A scenario's first equity or average, or else its probability."""
    for name, sample in overall_samples(track.scenario.plan, track.result().total.tally).items():
        if sample.moments.matches:
            estimate = sample.exactly() if track.scenario.exact else sample.estimate()
            figure = write_estimate(estimate.mean, estimate.stderr, percent=not name.startswith("average"))
            return printable(f"{name} {figure}")
    return ""


class Meter:
    """Takes readings of a run."""

    def __init__(self, tracks: Sequence[ScenarioRun], deadline: float) -> None:
        self._tracks = tracks
        self._deadline = deadline
        self._began = time.monotonic()
        self._deals_before, self._seconds_before = self._deals(), self._seconds()

    def read(self) -> Progress:
        """The run as it stands."""
        now, deals = time.monotonic(), self._deals()
        if deals == self._deals_before:  # compiling is not part of the rate
            self._began = now
        # Workers are timed only while they deal, so allow for any waiting, such as on the writing of kept deals.
        spent = self._seconds()
        stretch = max(1.0, (now - self._began) / (spent - self._seconds_before)) if spent > self._seconds_before else 1
        spent, left = spent * stretch, max(0.0, min(seconds_left(self._tracks) * stretch, self._deadline - now))
        running = [track for track in self._tracks if not track.stopped_by]
        estimate = f"{printable(running[0].scenario.name)}: {leading_estimate(running[0])}" if running else ""
        return Progress(
            fraction=spent / (spent + left) if left else 1.0,
            deals=deals,
            deals_per_second=(deals - self._deals_before) / max(now - self._began, 1e-6),
            seconds_left=left,
            finished=len(self._tracks) - len(running),
            scenarios=len(self._tracks),
            estimate=estimate.removesuffix(": "),
        )

    def _seconds(self) -> float:
        return sum(piece.seconds for track in self._tracks for piece in track.pieces)

    def _deals(self) -> int:
        return sum(piece.tally.deals for track in self._tracks for piece in track.pieces)


class PeriodicTask:
    """Something to do now and then: the dearer it proves, the more seldom, within bounds."""

    def __init__(self, action: Callable[[], None], first: float, least: float, most: float) -> None:
        """It is first due after `first` seconds, then every `least` to `most` seconds."""
        self._action, self._least, self._most = action, least, most
        self._due = time.monotonic() + first

    def run_if_due(self) -> None:
        """Do it, if its time has come."""
        if (began := time.monotonic()) >= self._due:
            self._action()
            cost = time.monotonic() - began
            self._due = began + cost + min(max(self._least, cost / _MOST_OVERHEAD), self._most)
