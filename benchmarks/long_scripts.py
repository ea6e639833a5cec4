"""Long runs of real dealer scripts, on one core, beside Debian's dealer and the release.

At 5e9 deals the slower scripts take from a minute to an hour each. So the scripts are first ranked by a short trial.
The faster half, and a few more, are then run in full, and the slowest quarter for long enough to give their rates.
"""

import contextlib
import logging
import math
import os
import resource
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import COMMAND, Figure, MissingPeerError, new_folder, on_one_core
from benchmarks.peers import debian_dealer, outside_command
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.model.program import PLAIN_DEALS
from cardsim.study.reading import read_study
from tests.oracles import debian
from tests.support import SAMPLES

DEALS = 5_000_000_000
_DEALER_DEALS = 100_000
_SHARE_RUN = 0.56
"""Only so many scripts are run in full. The others count as standing still, so the true median is at least the one
that is shown."""
_PATIENCE_SECONDS = 10
_START_SECONDS, _PRINT_SECONDS = 0.7, 1.5e-7
"""Rough figures for starting a command and for printing a deal. They serve only to rank scripts and to size runs."""
_TIMED_SECONDS = 1.0
_WARM_UP = "hcp(north) > 25 or hcp(south) > 25 action printpbn"

_IN_ONE_PROCESS = """
import os, sys, time
from cardsim.cli.dealer import dealer
answers, sys.stdout = sys.stdout, open(os.devnull, "w")
for line in sys.stdin:
    deals, script = line.rstrip("\\n").split(" ", 1)
    began = time.process_time()
    dealer.main([script, "-R1", "-s1", "-g", deals, "-p", deals], standalone_mode=False)
    print(time.process_time() - began, file=answers, flush=True)
"""


class _Trial(NamedTuple):
    script: Path
    dealer_seconds: float
    """For a deal of Debian's program."""
    seconds: float
    """About how long one of ours takes, late in a run."""
    is_direct: bool


def sample_scripts() -> list[Path]:
    """The real scripts that Debian's program can run."""
    debian_dealer()
    if not (SAMPLES / "dealer-scripts").is_dir():
        raise MissingPeerError("set CARDSIM_SAMPLES to a folder that holds dealer-scripts")
    return [script for script in debian.scripts(SAMPLES / "dealer-scripts") if debian.can_run(script.read_bytes())]


def _processor_seconds(command: list[object], **env: str) -> float:
    """That of a whole command; infinite if it takes too long."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        subprocess.run(list(map(str, command)), check=True, timeout=_PATIENCE_SECONDS, env=os.environ | env, **silent)
    except subprocess.TimeoutExpired:
        return math.inf
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _dealer_seconds(script: Path, deals: int) -> float:
    return _processor_seconds([debian_dealer(), "-s1", "-g", deals, "-p", deals, script]) / deals


def _script_file(text: bytes) -> Path:
    script = new_folder() / "script.dlr"
    script.write_bytes(text)
    return script


def _trial(original: Path) -> _Trial:
    script = _script_file(text := debian.without_comments(original.read_bytes()))
    scenario = {"game": "bridge", "file": str(script), "method": "sample", "keep": 0, "trials": DEALS}
    plan = read_study({"scenarios": [scenario]}).scenarios[0].plan
    program = plan.program_at(DEALS)
    deals = 200 * program.block_deals
    dealt = deal_chunk(Chunk(program, "a trial", 0, deals, deals, 0))
    printing = _PRINT_SECONDS * dealt.tally.matches * (b"print" in text)
    theirs = _dealer_seconds(script, _DEALER_DEALS // 3)
    return _Trial(script, theirs, (dealt.seconds + printing) / deals, bool(plan.plain_deals))


def _whole_ratios(trials: list[_Trial]) -> Iterator[float]:
    """Each whole command against a short run of Debian's program just before it."""
    # An installed package has its bytecode, so a source tree is allowed to cache it.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(new_folder())}
    command = [*COMMAND, "dealer", "-R1", "-s1", f"-g{DEALS}", f"-p{DEALS}"]
    subprocess.run([*command, _script_file(_WARM_UP.encode())], env=os.environ | bytecode, stdout=subprocess.DEVNULL)
    for trial in trials:
        theirs = DEALS * _dealer_seconds(trial.script, _DEALER_DEALS)
        yield theirs / _processor_seconds([*command, trial.script], **bytecode)


@contextlib.contextmanager
def _runner(python: list[str], env: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    """A process that runs `cardsim dealer` again and again."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*python, "-c", _IN_ONE_PROCESS], env=env, cwd=new_folder(), text=True, **pipes) as process:
        yield process


def _long_run_seconds(runner: subprocess.Popen[str], trial: _Trial) -> float:
    """The time for all the deals, from two shorter runs. Both go past the plain deals, if others follow those."""

    def seconds(deals: int) -> float:
        print(deals, trial.script, file=runner.stdin, flush=True)
        return float(runner.stdout.readline())

    few = PLAIN_DEALS + 1 if trial.is_direct else 100_000
    more = round(_TIMED_SECONDS / trial.seconds)
    first = seconds(few)
    return first + (seconds(few + more) - first) * (DEALS - few) / more


def _gains(trials: list[_Trial]) -> Iterator[float]:
    """The release's time over ours, in turns."""
    without_ours = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    release_python = outside_command("CARDSIM_RELEASE_PYTHON")
    with _runner([sys.executable], dict(os.environ)) as ours, _runner(release_python, without_ours) as release:
        for runner in (ours, release):  # to load the kernels
            _long_run_seconds(runner, _Trial(_script_file(_WARM_UP.encode()), 1, _TIMED_SECONDS, is_direct=True))
        for trial in trials:
            yield _long_run_seconds(release, trial) / _long_run_seconds(ours, trial)


@on_one_core
def long_scripts() -> Iterator[Figure]:
    """The scripts have their own actions. Matches go as deals do, so those are compared."""
    logging.disable(logging.WARNING)
    trials = list(map(_trial, sample_scripts()))
    logging.disable(logging.NOTSET)
    trials.sort(key=lambda trial: (_START_SECONDS + DEALS * trial.seconds) / trial.dealer_seconds)

    ratios = list(_whole_ratios(trials[: round(_SHARE_RUN * len(trials))]))
    median = statistics.median(ratios + [0] * (len(trials) - len(ratios)))
    measured = f"at least {median:,.0f}x dealer"
    yield Figure(f"5e9 deals, the median of {len(trials)} scripts", measured, "3,000x", median >= 3000)

    gains = sorted(_gains(trials[-(len(trials) // 4) :]))
    median = statistics.median(gains)
    measured = f"{median:.1f}x the release (from {gains[0]:.1f}x to {gains[-1]:.1f}x)"
    yield Figure(f"the median of the slowest {len(gains)}", measured, "3x", median >= 3)
