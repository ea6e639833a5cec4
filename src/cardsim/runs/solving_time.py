"""Tell the user of a dealer script how long its double-dummy solving will take."""

import time
from collections.abc import Callable

_LONG_SECONDS = 60
_LEAST_WATCHED_SECONDS = 5
"""Solving times vary widely, so an estimate rests on at least this much of the run."""


class SolvingTime:
    """Watches a run's progress by the clock, and reports once if the run will take over a minute."""

    def __init__(self, report: Callable[[float], None], clock: Callable[[], float] = time.monotonic) -> None:
        """`report` is given the seconds that are left."""
        self._report, self._clock = report, clock
        self._first: tuple[float, float] | None = None  # timing starts at the first result, after any compiling
        self._has_reported = False

    def watch(self, fraction: float) -> None:
        """Take in how much of the run is done."""
        if self._has_reported or not fraction:
            return
        now = self._clock()
        since, done_then = self._first = self._first or (now, fraction)
        if now - since >= _LEAST_WATCHED_SECONDS and done_then < fraction < 1:
            left = (1 - fraction) * (now - since) / (fraction - done_then)
            if now - since + left > _LONG_SECONDS:
                self._has_reported = True
                self._report(left)
