"""Slow tables while they are being solved: which rows are done, and which to hand out next."""

import heapq
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from cardsim.engine.chunk import PartResult, TablePart
from cardsim.model.program import SlowTable

_WORTH_SAVING_SECONDS = 0.1
"""A table that should take less than this, and as much again for each `_SAVED_BYTES`, is solved again by each run."""
_SAVED_BYTES = 5_000_000
"""About as much as a slow disk writes in that time."""
_RELOAD_SECONDS = 1.0
"""How often a shard looks for the rows that other shards have saved."""
_MIN_PART_SECONDS = 0.02
_MAX_GROWTH = 4
"""Rows differ in cost, so a part is at most this many times as large as the largest that has finished."""


class TableStore(Protocol):
    """Where the solved rows of tables are kept between runs. `results.solved_tables` has the one for a folder."""

    position: float | None
    """If other processes share the store, how far into a table this one starts, from 0 to 1."""

    def ranges(self, table: SlowTable) -> list[range]:
        """The rows that it holds, without reading them. The ranges may overlap."""

    def load(self, table: SlowTable, wanted: Sequence[range]) -> Iterator[tuple[int, bytes]]:
        """The first row and the bytes of each undamaged part that has any of the wanted rows."""

    def add(self, table: SlowTable, start: int, content: bytes) -> None:
        """Take some rows, to be written at the next save."""

    @property
    def answers(self) -> "AnswerStore":
        """Where it keeps what an outside solver has found."""


class AnswerStore(Protocol):
    """Where an outside solver's answers are kept between runs. `model.answers` describes them."""

    def load(self) -> bytes:
        """All the answers so far, sorted."""

    def add(self, records: bytes) -> None:
        """Take some answers, to be written at the next save."""


class TableProgress(NamedTuple):
    """How far the tables that a scenario needs are solved."""

    rows_done: int
    rows: int
    seconds_left: float
    """An estimate, in processor time."""


class TableBuild:
    """Hands out the parts of one table and takes in their rows. While it exists, the finished table stays in memory."""

    def __init__(self, table: SlowTable, store: TableStore | None) -> None:
        """This reads no rows yet, and takes no memory for them."""
        from cardsim.jit.tables import find_table

        self.table = table
        saving_seconds = _WORTH_SAVING_SECONDS * (1 + 4 * table.rows * table.row_length / _SAVED_BYTES)
        self._store = store if table.rows * table.row_seconds >= saving_seconds else None
        self._array: Any = find_table(table)
        self._missing = [range(table.rows)] if self._array is None else []
        self._unassigned = self._missing  # the missing rows that no worker has been given
        self._unread = self._store.ranges(table) if self._store and self._missing else []
        self._next_row = table.rows
        self._load_at = 0.0
        self._row_seconds, self._largest_part = table.row_seconds, 0  # the first is that of the latest part
        self._solved_rows, self._solved_seconds = 0, 0.0

    @property
    def finished(self) -> bool:
        """Whether programs can use the table."""
        return not self._missing

    @property
    def progress(self) -> TableProgress:
        """How far it is solved, counting the saved rows that have not been read yet."""
        missing = self._missing
        for saved in self._unread:
            missing = _without(missing, saved)
        left = sum(map(len, missing))
        is_measured = self._solved_rows > self.table.rows / 50
        row_seconds = self._solved_seconds / self._solved_rows if is_measured else self.table.row_seconds
        return TableProgress(self.table.rows - left, self.table.rows, left * row_seconds)

    def load(self) -> None:
        """Read the saved rows, the first time. If other processes share the store, read their new ones now and then."""
        from cardsim.jit.tables import rows_from_bytes

        if self._store and self._missing and time.monotonic() >= self._load_at:
            for start, content in self._store.load(self.table, self._missing):
                self._fill(start, rows_from_bytes(self.table, content))
            self._unread = []
            self._load_at = math.inf if self._store.position is None else time.monotonic() + _RELOAD_SECONDS

    def next_part(self, seconds: float, share: float) -> TablePart | None:
        """A part of about this much processor time, and at most this share of the rest. None if all are handed out."""
        if not self._unassigned:
            return None
        by_time = seconds / max(self._row_seconds, self.table.row_seconds / 4)
        by_growth = max(_MAX_GROWTH * self._largest_part, by_time / 8)
        by_share = max(share * sum(map(len, self._unassigned)), _MIN_PART_SECONDS / self._row_seconds)
        size = max(1, int(min(by_time, by_growth, by_share)))
        start, gap = self._next_row, next((gap for gap in self._unassigned if self._next_row in gap), None)
        if not gap:
            # Shards each start at a place of their own in the largest gap, so they seldom solve the same rows.
            gap, position = max(self._unassigned, key=len), (self._store and self._store.position) or 0
            start = gap.start + int(position * max(0, len(gap) - size))
        self._next_row = stop = min(start + size, gap.stop)
        self._unassigned = _without(self._unassigned, range(start, stop))
        return TablePart(self.table, start, stop)

    def receive(self, part: TablePart, solved: PartResult) -> None:
        """Take in a part's rows."""
        size = part.stop - part.start
        self._row_seconds, self._largest_part = max(solved.seconds, 1e-6) / size, max(self._largest_part, size)
        self._solved_rows += size
        self._solved_seconds += solved.seconds
        if self._missing:  # or else other shards have finished it meanwhile
            self._fill(part.start, solved.rows)
            if self._store:
                self._store.add(self.table, part.start, solved.rows.astype("<i4", copy=False).tobytes())

    def _fill(self, start: int, rows: Any) -> None:
        import numpy as np

        from cardsim.jit.tables import add_table

        if self._array is None:
            self._array = np.empty((self.table.rows, self.table.row_length), np.int32)
        filled = range(start, start + len(rows))
        self._array[start : filled.stop] = rows
        self._missing, self._unassigned = _without(self._missing, filled), _without(self._unassigned, filled)
        if not self._missing:
            self._array = add_table(self.table, self._array)


def total_progress(builds: Iterable[TableBuild]) -> TableProgress | None:
    """The progress of some tables together, or None if all their rows are solved."""
    each = [build.progress for build in builds]
    if all(one.rows_done == one.rows for one in each):
        return None
    return TableProgress(*map(sum, zip(*each, strict=True)))


class TableQueue:
    """The tables that scenarios are waiting for. The quickest goes first, so a small one never waits for a large one.

    Taking one at a time also keeps a thread's solver warm, and keeps the tables that are not begun out of memory.
    """

    def __init__(self) -> None:
        self._unassigned: list[tuple[float, int, TableBuild]] = []  # a heap of those with parts to hand out
        self._waiting: dict[TableBuild, list[int]] = {}
        self._tables_awaited: dict[int, int] = {}
        self.released: list[int] = []
        """The scenarios whose last table has been finished. The caller empties this."""

    def wait_for(self, builds: Iterable[TableBuild], scenario: int) -> bool:
        """Have the scenario with this number wait for its tables. Return False if it has no need to."""
        unfinished = [build for build in builds if not build.finished]
        for build in unfinished:
            if build not in self._waiting:
                heapq.heappush(self._unassigned, (build.progress.seconds_left, len(self._waiting), build))
            self._waiting.setdefault(build, []).append(scenario)
        self._tables_awaited[scenario] = len(unfinished)
        return bool(unfinished)

    def next_part(self, seconds: float, share: float) -> tuple[TableBuild, TablePart] | None:
        """The next part to solve. None means that there is none, or that saved rows have just released a scenario."""
        while self._unassigned and not self.released:
            build = self._unassigned[0][2]
            build.load()
            if part := build.next_part(seconds, share):
                return build, part
            heapq.heappop(self._unassigned)
            self._release(build)
        return None

    def receive(self, build: TableBuild, part: TablePart, solved: PartResult) -> None:
        """Take in a part's rows."""
        build.receive(part, solved)
        self._release(build)

    def _release(self, build: TableBuild) -> None:
        for scenario in self._waiting.pop(build, ()) if build.finished else ():
            self._tables_awaited[scenario] -= 1
            if not self._tables_awaited[scenario]:
                self.released.append(scenario)


def _without(ranges: Iterable[range], cut: range) -> list[range]:
    """What is left of some ranges once another is taken out of them."""
    ends = ((range(one.start, min(one.stop, cut.start)), range(max(one.start, cut.stop), one.stop)) for one in ranges)
    return [left for both in ends for left in both if left]
