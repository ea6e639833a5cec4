"""What long, wide and shared runs cost."""

import contextlib
import io
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import cardsim
from benchmarks.dealing import BRIDGE, HOLDEM
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    new_folder,
    peak_megabytes,
    rate,
    run_arguments,
    scaled,
)
from cardsim.cli.console import progress_display
from cardsim.engine.shards import Shard
from cardsim.jit.machine import Machine
from cardsim.runs.progress import PeriodicTask
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study

MEASURED = BRIDGE | {"average": "hcp(south)", "frequency": "spades(south)", "by": "hcp(north)"}
EXIT_AT_FIRST_CHUNK = """
import os
from cardsim import cli
from cardsim.engine.scenario_run import ScenarioRun
ScenarioRun.receive = lambda *_: os._exit(0)
cli.main()
"""


class _Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def _clocked(function: Callable[..., Any], clock: Callable[[], float], spent: list[float]) -> Callable[..., None]:
    def call(*arguments: Any) -> None:
        began = clock()
        function(*arguments)
        spent.append(clock() - began)

    return call


def _replicates(scenario: dict[str, Any], count: int) -> dict[str, Any]:
    return scenario | {"sweep": {"n": list(range(count))}, "replicate": "${n}"}


def overheads() -> Iterator[Figure]:
    """Saving and drawing the bar; and all processor time outside the kernels, which bounds the lock's share."""
    rate(MEASURED, 1)
    study, tasks = read_study({"scenarios": [_replicates(MEASURED | {"trials": 1e15}, 300)]}), list[float]()
    with (
        mock.patch.object(PeriodicTask, "run_if_due", _clocked(PeriodicTask.run_if_due, time.perf_counter, tasks)),
        contextlib.redirect_stderr(_Terminal()),
        progress_display() as on_progress,
    ):
        run_study(study, new_folder(), Options(seconds=30, on_progress=on_progress))
    share = sum(tasks) / 30
    yield Figure("checkpoints and progress, 300 scenarios", f"{share:.2%} of the run", "2%", share < 0.02)

    kernels = list[float]()
    with mock.patch.object(Machine, "run", _clocked(Machine.run, time.thread_time, kernels)):
        began = time.process_time()
        cardsim.run({"scenarios": [MEASURED | {"time": "20s"}]})
        python = time.process_time() - began - sum(kernels)
    measured = f"{python / sum(kernels):.2%} ({1000 * python / len(kernels):.2f} ms a chunk)"
    yield Figure("share of a chunk under the interpreter lock", measured, "1%", python < 0.01 * sum(kernels))


def endless() -> Iterator[Figure]:
    """A study of 1e15 trials."""
    rate(MEASURED, 1)
    scenario = MEASURED | {"trials": 1e15}
    seconds = command_seconds([sys.executable, "-c", EXIT_AT_FIRST_CHUNK, *run_arguments(scenario)], 5)
    yield Figure(
        "1e15 trials: first chunk done", f"{seconds:.2f} s from the start", f"{scaled(1):.2f} s", seconds < scaled(1)
    )
    memory, sizes = [], []
    for limit in ("4s", "40s"):
        arguments = run_arguments(scenario)
        memory.append(peak_megabytes([*arguments, "--time", limit]))
        sizes.append(sum(path.stat().st_size for path in arguments[-1].rglob("*") if path.is_file()) / 1000)
    measured = f"{memory[0]:.0f} and {memory[1]:.0f} MB; folder {sizes[0]:.0f} and {sizes[1]:.0f} kB"
    yield Figure(
        "1e15 trials: after 4 s and 40 s", measured, "level", memory[1] < 1.05 * memory[0] and sizes[1] < 1.3 * sizes[0]
    )


def wide() -> Iterator[Figure]:
    """Many scenarios, each written out, and many kept deals."""
    scenario = BRIDGE | {"average": "hcp(south)", "trials": 1e4}
    rate(scenario | {"keep": 1}, 1)
    rate(HOLDEM, 1)

    def scenarios(count: int) -> Iterator[dict[str, Any]]:
        return (
            (scenario if n % 2 else HOLDEM) | {"name": f"s{n}", "trials": 1e4, "replicate": n} for n in range(count)
        )

    runs = [run_arguments(*scenarios(count)) for count in (1000, 10_000)]
    few, many = (command_seconds([*COMMAND, *arguments]) for arguments in runs)
    met = many < scaled(30) and many <= 12 * few
    yield Figure(
        "10,000 scenarios of 1e4 trials",
        f"{many:.1f} s, {many / few:.1f}x the time of 1,000",
        f"{scaled(30):.0f} s, 12x",
        met,
    )
    out = runs[-1][-1]
    seconds, size = command_seconds([*COMMAND, "report", out]), (out / "report.html").stat().st_size / 1e6
    met = seconds < scaled(10) and size < 10
    yield Figure("  cardsim report on them", f"{seconds:.1f} s, {size:.1f} MB", f"{scaled(10):.0f} s, 10 MB", met)

    began = time.perf_counter()
    peak = peak_megabytes(run_arguments({"game": "bridge", "average": "hcp(south)", "trials": 1e7, "keep": 1e7}))
    yield Figure("keep: 1e7", f"{peak:.0f} MB, {time.perf_counter() - began:.1f} s", "600 MB", peak < 600)


def shards() -> Iterator[Figure]:
    """The one step of a cluster run that is not parallel."""
    study, out = (
        read_study({"seed": 1, "scenarios": [_replicates(MEASURED | {"trials": 1000 * 2**18}, 10)]}),
        new_folder(),
    )
    for number in range(1000):
        run_study(study, out, Options(shard=Shard(number, 1000)))
    yield Figure("merge of 1,000 shards of 10 scenarios", f"{command_seconds([*COMMAND, 'merge', out]):.1f} s")
