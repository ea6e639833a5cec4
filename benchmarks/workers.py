"""What it costs to hand out work: to threads, to Dask's workers, and for a table that is slow to solve."""

import collections
import contextlib
import itertools
import time
from collections.abc import Iterator
from typing import Any
from unittest import mock

import cardsim
from benchmarks.dealing import BRIDGE, HOLDEM
from benchmarks.measuring import (
    COMMAND,
    Figure,
    MissingPeerError,
    command_seconds,
    on_one_core,
    rate,
    run_arguments,
    timed,
)
from cardsim.engine import cluster, dealing
from cardsim.engine.chunk import ChunkResult
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.threads import Threads
from cardsim.model.partial_result import PartialResult
from cardsim.model.tally import Tally
from cardsim.study.reading import read_study

_PROJECTED_THREADS, _THREADS_PER_WORKER = 10_000, 16
_MEASURED = BRIDGE | {"average": "hcp(south)", "frequency": "spades(south)", "by": "hcp(north)"}


def dask() -> Iterator[Figure]:
    """Two worker processes against two threads just before and after; then what a task costs, and what that allows."""
    try:
        from distributed import Client
    except ImportError:
        raise MissingPeerError("Dask is missing: pip install '.[cluster]'") from None
    before = rate(HOLDEM, 1e10, workers=2)
    study = {"scenarios": [HOLDEM | {"trials": int(40 * before)}]}
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        cardsim.run({"scenarios": [one | {"trials": 1e7} for one in (HOLDEM, _MEASURED)]}, client=client)
        on_cluster = 40 * before / timed(lambda: cardsim.run(study, client=client))
        cost = task_cost(client)
    share = 2 * on_cluster / (before + rate(HOLDEM, 1e10, workers=2))
    yield Figure("Dask, two local workers", f"{share:.0%} of two threads", "90%", share >= 0.9)
    yield Figure("  a task's cost to client and scheduler", f"{1000 * cost:.1f} ms of processor time")

    # The client and the scheduler are counted as sharing one core. Each worker finishes a task every `seconds`.
    seconds = cluster.task_seconds(_PROJECTED_THREADS // _THREADS_PER_WORKER)
    workers = seconds / cost
    threads = workers * _THREADS_PER_WORKER
    measured = f"{workers:,.0f} workers: {threads:,.0f} threads at {_THREADS_PER_WORKER} each"
    yield Figure("  projected from that, not measured", measured, "10,000 threads", threads >= _PROJECTED_THREADS)


def task_cost(client: Any) -> float:
    """The processor time of this process, which has the client and the scheduler, for each of a stream of short tasks.

    The tasks follow one another too quickly for idling to count. Each returns a grouped histogram and average.
    """
    submit, times = cluster.Cluster.submit, list[float]()

    def clocked_submit(*arguments: Any) -> None:
        times.append(time.process_time())
        submit(*arguments)

    with (
        mock.patch.object(cluster, "_MAX_TASK_SECONDS", 1e-3),
        mock.patch.object(cluster.Cluster, "submit", clocked_submit),
    ):
        cardsim.run({"scenarios": [_MEASURED | {"method": "sample", "time": "0.5s"}]}, client=client)
    return (times[-1] - times[0]) / (len(times) - 1)


def slow_table() -> Iterator[Figure]:
    """The whole command for a table of six-card hands, on one core and on two."""
    scenario = {"game": "arithmetic", "cards": 6, "values": "1-9", "target": 24, "average": "solvable"}
    rate(scenario | {"cards": 2}, 1)
    one, two = (command_seconds([*COMMAND, *run_arguments(scenario), "--workers", count]) for count in (1, 2))
    yield Figure("solving 2,922 hands of six cards, 2 workers", f"{one / two:.1f}x one ({two:.1f} against {one:.1f} s)")


@on_one_core
def small_chunks() -> Iterator[Figure]:
    """The engine's own time for a scenario of one small chunk, from its start to its result, with no dealing."""
    study = read_study({"scenarios": [_MEASURED | {"method": "sample", "trials": 1e4}]})
    (scenario,), dealt, windows, size = study.scenarios, ChunkResult(Tally(10_000), 0, None, 1e-4), 40, 500
    with contextlib.closing(Threads(1)) as threads, mock.patch.object(dealing, "deal_chunk", lambda _: dealt):
        times = []
        for _ in range(windows + 1):
            runs = [ScenarioRun(scenario, "key", PartialResult("key")) for _ in range(size)]
            collections.deque(advance(runs, threads), 0)
            times.append(time.process_time())
    cost = min(later - earlier for earlier, later in itertools.pairwise(times)) / size
    yield Figure("handing out a scenario of one small chunk", f"{1e6 * cost:.0f} µs")
