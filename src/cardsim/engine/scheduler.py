"""The main loop: keep the workers busy with the chunks of any number of scenarios, and the tables that they need."""

import collections
import heapq
import itertools
import math
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from cardsim.engine.chunk import ChunkResult, Task, Workers, WorkResult
from cardsim.engine.scenario_run import KeptRows, ScenarioRun
from cardsim.engine.slow_tables import TableBuild, TableQueue, TableStore
from cardsim.model.program import SlowTable

_POLL_SECONDS = 0.05
_MAX_TASK_CHUNKS = 256
_TICKETS = itertools.count()
"""Numbers for tasks. None is used twice, since workers may still return tasks from an earlier call of `advance`."""

_Assignment: TypeAlias = tuple[int | TableBuild, Any]
"""A scenario's number with one of its chunks, or a table with one of its parts."""


class Update(NamedTuple):
    """Says that a scenario has taken in a chunk's result, and which deals it has kept as a consequence."""

    run: ScenarioRun
    kept: list[KeptRows]


def advance(
    runs: Sequence[ScenarioRun], workers: Workers, deadline: float = math.inf, store: TableStore | None = None
) -> Iterator[Update | None]:
    """Deal until every scenario has stopped, or until a deadline on the `time.monotonic` clock.

    The scenario that has had the least time gets the next chunk, so all advance evenly. One that needs slow tables
    waits for those, and every other task goes to solving them. Their rows are read from `store` and added to it; the
    caller saves it. The same goes for an outside solver's answers.

    This generator yields an `Update` for each finished chunk, and None several times a second while it waits. That lets
    the caller save, show progress, or stop iterating at any point.
    """
    programs = dict.fromkeys(program for run in runs if not run.stopped_by for program in run.programs)
    for _ in workers.prepare(list(dict.fromkeys(kernel for program in programs for kernel in program.kernels))):
        if time.monotonic() >= deadline:
            return
        yield None
    queue = _WorkQueue(runs, workers.count, store)
    pending: dict[int, list[_Assignment]] = {}
    while queue.running and (seconds_left := deadline - time.monotonic()) > 0:
        queue.workers = workers.count
        seconds = workers.chunk_seconds
        while (threads := workers.free_threads) and (task := queue.next_task(threads, seconds, seconds_left)):
            pending[ticket := next(_TICKETS)] = task
            workers.submit(ticket, Task([work for _, work in task], seconds * threads))
        finished = workers.collect(_POLL_SECONDS)
        if finished and finished[0] in pending:
            yield from queue.receive(pending.pop(finished[0]), finished[1])
        else:
            yield None


class _WorkQueue:
    """Chooses the work of each task, and passes the results to their scenarios and tables."""

    def __init__(self, runs: Sequence[ScenarioRun], workers: int, store: TableStore | None) -> None:
        self._runs, self._answers = runs, store and store.answers
        calls_solver = any(run.scenario.plan.program.slow for run in runs if not run.stopped_by)
        self._saved_answers = store.answers.load() if store and calls_solver else b""
        self.workers = workers
        """The number of threads in all."""
        self.running = {number for number, run in enumerate(runs) if not run.stopped_by}
        self._ready: list[tuple[float, int]] = []  # a heap of scenarios, by the time spent
        self._waiting: set[int] = set()  # these have no chunk to give until a result comes in
        self._returned: collections.deque[list[_Assignment]] = collections.deque()
        self._tables, self._is_tables_turn = TableQueue(), False
        builds: dict[SlowTable, TableBuild] = {}
        for number in sorted(self.running):
            run = runs[number]
            if tables := run.slow_tables:
                builds |= {table: TableBuild(table, store) for table in tables if table not in builds}
                run.table_builds = [builds[table] for table in tables]
            if not (tables and self._tables.wait_for(run.table_builds, number)):
                self._make_ready(number)

    def next_task(self, threads: int, seconds: float, seconds_left: float) -> list[_Assignment]:
        """Up to `seconds` of work for each of a worker's threads. It is empty if nothing can be handed out now."""
        if self._returned:
            return self._returned.popleft()
        seconds = min(seconds, seconds_left / 4) * threads
        # Near the deadline chunks shrink, so that every scenario gets a few more turns.
        chunk_seconds = seconds_left * min(threads, self.workers / len(self.running)) / 4
        self._is_tables_turn = not self._is_tables_turn
        if not self._is_tables_turn and (chunks := self._next_chunks(threads, seconds, chunk_seconds)):
            return chunks
        if part := self._tables.next_part(seconds, threads / self.workers):
            return [part]
        return self._next_chunks(threads, seconds, chunk_seconds)

    def receive(self, task: list[_Assignment], results: Sequence[WorkResult]) -> Iterator[Update | None]:
        """Take in a task's results. If it ran out of time, the rest of its work is handed out again."""
        done = len(results)
        self._returned += (task[start : start + done] for start in range(done, len(task), done))
        result: Any
        for (owner, work), result in zip(task, results, strict=False):
            if self._answers and isinstance(result, ChunkResult) and result.answers:
                self._answers.add(result.answers)
            if isinstance(owner, TableBuild):
                self._tables.receive(owner, work, result)
                yield None
            elif owner in self.running:
                run = self._runs[owner]
                kept = run.receive(work, result, self.workers)
                if run.stopped_by:
                    self.running.remove(owner)
                    run.table_builds = ()
                elif owner in self._waiting:
                    self._waiting.remove(owner)
                    self._make_ready(owner)
                yield Update(run, kept)
            else:
                yield None

    def _next_chunks(self, threads: int, seconds: float, chunk_seconds: float) -> list[_Assignment]:
        """Take chunks until they fill over half the time. Small ones share a task, if enough are left for others."""
        while self._tables.released:
            self._make_ready(self._tables.released.pop())
        task, room, ready = list[_Assignment](), seconds, self._ready
        most = min(max(min(threads, len(ready)), len(ready) * threads // (2 * self.workers)), _MAX_TASK_CHUNKS)
        while ready and len(task) < most and room > seconds / 2:
            _, number = heapq.heappop(ready)
            run = self._runs[number]
            if chunk := run.next_chunk(min(room, chunk_seconds), self.workers, threads):
                task.append((number, chunk._replace(answers=self._saved_answers) if chunk.program.slow else chunk))
                room -= run.expected_seconds(chunk)
            if chunk and chunk.stop < run.stop:
                self._make_ready(number)
            else:
                self._waiting.add(number)
        return task

    def _make_ready(self, number: int) -> None:
        heapq.heappush(self._ready, (self._runs[number].seconds(self.workers), number))
