"""The main loop: keep the workers busy with chunks from any number of scenarios."""

import heapq
import itertools
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardsim.engine.chunk import Chunk, Workers
from cardsim.engine.scenario_run import KeptRows, ScenarioRun

_POLL_SECONDS = 0.05
_TICKETS = itertools.count()
"""Numbers for chunks. None is used twice, since workers may still return chunks from an earlier call of `advance`."""


class Update(NamedTuple):
    """Says that a scenario has taken in a chunk's result, and which deals it has kept as a consequence."""

    run: ScenarioRun
    kept: list[KeptRows]


def advance(runs: Sequence[ScenarioRun], workers: Workers, deadline: float = math.inf) -> Iterator[Update | None]:
    """Deal until every scenario has stopped, or until a deadline on the `time.monotonic` clock.

    The scenario that has had the least time gets the next chunk, so all advance evenly. This generator yields an
    `Update` for each finished chunk, and None several times a second while it waits. That lets the caller save, show
    progress, or stop iterating at any point.
    """
    running = {number for number, run in enumerate(runs) if not run.stopped_by}
    ready = sorted((runs[number].done.seconds, number) for number in running)  # a heap, by the time spent
    waiting: set[int] = set()  # these have no chunk to give until a result comes in
    pending: dict[int, tuple[int, Chunk]] = {}
    for _ in _prepare([runs[number] for number in sorted(running)], workers):
        if time.monotonic() >= deadline:
            return
        yield None
    while running and (seconds_left := deadline - time.monotonic()) > 0:
        count = workers.count
        # Near the deadline chunks shrink, so that every scenario gets a few more turns.
        seconds = min(workers.chunk_seconds, seconds_left * min(1, count / len(running)) / 4)
        while ready and len(pending) < 2 * count:
            _, number = heapq.heappop(ready)
            if chunk := runs[number].next_chunk(seconds, count):
                pending[ticket := next(_TICKETS)] = (number, chunk)
                workers.submit(ticket, chunk)
                heapq.heappush(ready, (runs[number].seconds(count), number))
            else:
                waiting.add(number)
        finished = workers.collect(_POLL_SECONDS)
        if finished is None or finished[0] not in pending:
            yield None
            continue
        number, chunk = pending.pop(finished[0])
        run = runs[number]
        kept = run.receive(chunk, finished[1], count)
        if run.stopped_by:
            running.discard(number)
        elif number in waiting:
            waiting.remove(number)
            heapq.heappush(ready, (run.seconds(count), number))
        yield Update(run, kept)


def _prepare(runs: Sequence[ScenarioRun], workers: Workers) -> Iterable[None]:
    """Have the workers load the kernels and build the tables that these runs need."""
    programs = [program for run in runs for program in run.programs]
    kernels = dict.fromkeys(kernel for program in programs for kernel in program.kernels)
    tables = dict.fromkeys(table for program in programs for table in program.lazy_tables)
    return workers.prepare(list(kernels), list(tables))
