"""How a figure is taken and shown."""

import contextlib
import functools
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cardsim
from cardsim.jit import native

COMMAND = [sys.executable, "-m", "cardsim"]
_ROUNDS = 3
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Figure(NamedTuple):
    """One line of the results."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None


class MissingPeerError(Exception):
    """A program to compare with is not installed."""


def processor() -> tuple[str, bool]:
    """Its name, and whether the kernels get AVX-512 on it."""
    _, model, features = native.processor()
    info = Path("/proc/cpuinfo")
    names = (
        [line.partition(":")[2] for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    return f"{(names or [platform.processor()])[0].strip()} ({model})", "+avx512bw" in features


def on_one_core(row: Callable[[], Iterator[Figure]]) -> Callable[[], Iterator[Figure]]:
    """Hold a row's threads and processes to one core, where the system allows it."""

    @functools.wraps(row)
    def held() -> Iterator[Figure]:
        with contextlib.ExitStack() as stack:
            if hasattr(os, "sched_setaffinity"):
                stack.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
                os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
            yield from row()

    return held


def for_processor(target: float) -> float:
    """With no AVX-512, half of a ratio to a peer will do."""
    return target if processor()[1] else target / 2


def ratio(
    work: str,
    ours: Callable[[], float],
    peer: str,
    theirs: Callable[[], float],
    target: float,
    *,
    on_any_processor: bool = False,
) -> Figure:
    """Two rates, taken in turns."""
    rounds = [(theirs(), ours()) for _ in range(_ROUNDS)]
    their_rate, our_rate = map(statistics.median, zip(*rounds, strict=True))
    target = target if on_any_processor else for_processor(target)
    measured = f"{our_rate / their_rate:.1f}x {peer} ({our_rate / 1e6:,.0f} against {their_rate / 1e6:.2f} M/s)"
    return Figure(work, measured, f"{target:g}x", our_rate / their_rate >= target)


def timed(action: Callable[[], object]) -> float:
    """The seconds that something takes."""
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def rate(scenario: dict[str, Any], trials: float, workers: int = 1) -> float:
    """Deals a second, from a study to its tables, once the kernels are loaded."""
    cardsim.run({"scenarios": [scenario | {"trials": 1}]})
    study = {"scenarios": [scenario | {"trials": trials, "method": "sample"}]}
    return trials / timed(lambda: cardsim.run(study, workers=workers))


def command_seconds(command: list[Any], rounds: int = 1, **env: str) -> float:
    """The median time of a command, from start to exit."""
    arguments = list(map(str, command))
    run = functools.partial(
        subprocess.run,
        arguments,
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | env,
    )
    return statistics.median(timed(run) for _ in range(rounds))


@functools.cache
def numba_seconds() -> float:
    """The yardstick for start-up times."""
    return command_seconds([sys.executable, "-c", "import numba"], 7)


def scaled(seconds: float, stated_for: float = 0.35) -> float:
    """A target for this machine, from one for a machine on which importing Numba takes `stated_for` seconds."""
    return seconds * numba_seconds() / stated_for


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="cardsim-bench-")


def new_folder() -> Path:
    """An empty folder that lasts until the benchmark ends."""
    return Path(tempfile.mkdtemp(dir=_scratch().name))


def run_arguments(*scenarios: dict[str, Any]) -> list[Any]:
    """The arguments that run some scenarios. The last is a new results folder."""
    study = new_folder() / "study.yaml"
    study.write_text(json.dumps({"seed": 1, "scenarios": scenarios}, indent=1))
    return ["run", study, "--out", study.with_name("out")]


def our_seconds(arguments: list[Any], **env: str) -> float:
    """The time that our command takes."""
    return command_seconds([*COMMAND, *arguments], 1, **env)


def command_rate(seconds: Callable[[list[Any]], float], scenario: dict[str, Any], limit: str, count: float) -> float:
    """The `trials` or `produce` a second of a whole command, less the time of one that makes only a few."""
    few = count // 100
    *short, long = (seconds(run_arguments(scenario | {limit: size})) for size in (few, few, count))
    return (count - few) / (long - min(short))


def peak_megabytes(arguments: list[Any]) -> float:
    """The most memory that the command holds. A small go-between starts it, since a child inherits the count."""
    peak = int(
        subprocess.check_output(
            [sys.executable, "-c", _PEAK, *COMMAND, *map(str, arguments)], stderr=subprocess.DEVNULL
        )
    )
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6
