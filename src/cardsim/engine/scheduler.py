"""Keep the workers busy with chunks from many tracks."""

import heapq
import itertools
import math
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.engine.chunk import Chunk, Workers
from cardsim.engine.scenario_run import Kept, ScenarioRun

_TICK_SECONDS = 0.05
_TICKETS = itertools.count()
"""Never used twice, since workers may still hold chunks that an earlier call no longer needed."""


class Arrival(NamedTuple):
    """A track has taken in an outcome, and kept these deals."""

    track: ScenarioRun
    kept: list[Kept]


def advance(tracks: Sequence[ScenarioRun], workers: Workers, deadline: float = math.inf) -> Iterator[Arrival | None]:
    """Deal until every track has stopped, or until a `time.monotonic` deadline.

    The track that has had the least time goes next, so all advance evenly. This yields each arrival, and
    None at each idle tick. The caller may leave at any point.
    """
    running = {number for number, track in enumerate(tracks) if not track.stopped_by}
    ready = sorted((tracks[number].done.seconds, number) for number in running)
    resting: set[int] = set()  # they have no chunk to give until an outcome comes in
    out: dict[int, tuple[int, Chunk]] = {}
    programs = [program for number in sorted(running) for program in tracks[number].programs]
    kernels = dict.fromkeys(kernel for program in programs for kernel in program.kernels)
    tables = dict.fromkeys(table for program in programs for table in program.lazy_tables)
    for _ in workers.prepare(list(kernels), list(tables)):
        if time.monotonic() >= deadline:
            return
        yield None
    while running and (seconds_left := deadline - time.monotonic()) > 0:
        count = workers.count
        seconds = min(workers.chunk_seconds, seconds_left * min(1, count / len(running)) / 4)
        while ready and len(out) < 2 * count:
            _, number = heapq.heappop(ready)
            if chunk := tracks[number].next_chunk(seconds, count):
                out[ticket := next(_TICKETS)] = (number, chunk)
                workers.submit(ticket, chunk)
                heapq.heappush(ready, (tracks[number].seconds(count), number))
            else:
                resting.add(number)
        finished = workers.collect(_TICK_SECONDS)
        if finished is None or finished[0] not in out:
            yield None
            continue
        number, chunk = out.pop(finished[0])
        track = tracks[number]
        kept = track.receive(chunk, finished[1], count)
        if track.stopped_by:
            running.discard(number)
        elif number in resting:
            resting.remove(number)
            heapq.heappush(ready, (track.seconds(count), number))
        yield Arrival(track, kept)
