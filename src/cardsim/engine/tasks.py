"""Do the work of a task. Threads and Dask's workers both go through here."""

import pkgutil
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from cardsim.engine import dealing
from cardsim.engine.chunk import Chunk, PartResult, TablePart, Work, WorkResult
from cardsim.model.program import SlowTable

_IDLE_SECONDS = 10


class Worker(threading.local):
    """Deals chunks and solves parts of tables, on any number of threads.

    Each thread keeps the solver of the last table that it worked on, since a solver remembers what later rows can use.
    """

    def __init__(self) -> None:
        self._table: SlowTable | None = None
        self._solve: Callable[[int, int], Any] | None = None
        self._solved_at = 0.0

    def do(self, work: Work) -> WorkResult:
        """Deal a chunk, or solve a part."""
        if not isinstance(work, Chunk):
            return self._solve_part(work)
        if self._solve and time.monotonic() > self._solved_at + _IDLE_SECONDS:
            self._solve = None  # it may hold a hundred megabytes
        return dealing.deal_chunk(work)

    def _solve_part(self, part: TablePart) -> PartResult:
        if self._table != part.table:
            self._table, self._solve = part.table, None
        self._solve = self._solve or pkgutil.resolve_name(part.table.function)(*part.table.args)
        began = time.perf_counter()
        rows = self._solve(part.start, part.stop)
        self._solved_at = time.monotonic()
        return PartResult(rows, time.perf_counter() - began)


def take_results(results: Iterable[WorkResult], seconds: float) -> list[WorkResult]:
    """Take a task's results as they are made, until they have used up its time. The first is always taken."""
    taken = []
    for result in results:
        taken.append(result)
        seconds -= result.seconds
        if seconds <= 0:
            break
    return taken
