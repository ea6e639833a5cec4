"""What a command prints on stderr while it works: notes and progress."""

import contextlib
import logging
import math
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.errors import printable

if TYPE_CHECKING:
    from cardsim.runs.progress import Progress

MAX_WRITTEN_SECONDS = 100 * 365 * 86400
_FIRST_LINE_SECONDS = 5
_MAX_LINE_SECONDS = 300
"""In a log, each interval between progress lines is twice the last, up to this."""


class NoteHandler(logging.Handler):
    """A logging handler that prints each message as a note."""

    def emit(self, record: logging.LogRecord) -> None:
        """Print a record's message."""
        note(record.getMessage())


def note(message: str) -> None:
    """Print a line on stderr. If that is closed the error is ignored, so that the run goes on."""
    with contextlib.suppress(OSError):
        print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress_display() -> Iterator[Callable[["Progress"], None]]:
    """Yield a callback that shows progress: as a bar on a terminal, and otherwise as an occasional line."""
    display = _ProgressBar() if sys.stderr and sys.stderr.isatty() else _ProgressLines()
    try:
        yield display.show
    finally:
        if isinstance(display, _ProgressBar):
            display.close()


def shell_word(path: Path) -> str:
    """Quote a path as it would be typed in a shell command."""
    text = printable(f".{os.sep}{path}" if str(path).startswith("-") else str(path))
    if os.name == "nt":
        return f'"{text}"' if re.search(r"[^\w.:\\-]", text) else text
    return shlex.quote(text)


def write_duration(seconds: float) -> str:
    """A length of time, roughly.

    >>> [write_duration(seconds) for seconds in (42, 200, 30_000, 1e6)]
    ['42s', '3m20s', '8h20m', '12 days']
    """
    if not seconds < MAX_WRITTEN_SECONDS:
        return "an unknown time"
    if seconds >= 2 * 86400:
        return f"{seconds / 86400:,.0f} days"
    minutes, whole = divmod(math.ceil(seconds), 60)
    return (
        f"{minutes // 60}h{minutes % 60:02}m" if minutes >= 60 else f"{minutes}m{whole:02}s" if minutes else f"{whole}s"
    )


def write_count(count: float) -> str:
    """A number of things, to two significant digits.

    >>> [write_count(count) for count in (0.2, 7.4, 48_912, 1.47e10, 5.36e28)]
    ['1', '7', '49,000', '15,000,000,000', '5.4e28']
    """
    rounded = f"{max(count, 1):.1e}"
    return f"{float(rounded):,.0f}" if count < 1e12 else rounded.replace("e+", "e")


def _describe(progress: "Progress") -> str:
    rate = progress.deals_per_second
    parts = [
        f"{int(100 * progress.fraction)}%" if progress.fraction or math.isfinite(progress.seconds_left) else "",
        f"{rate / 1e6:,.1f} M deals/s" if rate >= 1e5 else f"{write_count(rate)} deals/s" if rate else "",
        f"{write_duration(progress.seconds_left)} left",
        f"{progress.finished:,}/{progress.scenarios:,} done" if progress.scenarios > 1 else "",
        progress.estimate,
    ]
    return ", ".join(filter(None, parts))


class _ProgressLines:
    """Shows progress as timestamped lines, for a log."""

    def __init__(self) -> None:
        self._gap = _FIRST_LINE_SECONDS
        self._due = time.monotonic() + self._gap

    def show(self, progress: "Progress") -> None:
        if time.monotonic() >= self._due:
            deals = f"{progress.deals:,}" if progress.deals < 10**15 else write_count(progress.deals)
            note(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {deals} deals, {_describe(progress)}")
            self._gap = min(2 * self._gap, _MAX_LINE_SECONDS)
            self._due = time.monotonic() + self._gap


class _ProgressBar:
    """Shows progress as a bar. Rich is imported at the first update, so a short run never loads it."""

    def __init__(self) -> None:
        self._live: Any = None

    def show(self, progress: "Progress") -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(1, progress.fraction, width=16), Text(_describe(progress)))
        with contextlib.suppress(OSError):
            if self._live is None:
                console = Console(stderr=True)
                self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
                self._live.start()
            self._live.update(line, refresh=True)

    def close(self) -> None:
        if self._live:
            with contextlib.suppress(OSError):
                self._live.stop()
