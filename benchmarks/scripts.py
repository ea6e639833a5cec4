"""`cardsim dealer` beside Debian's dealer and endplay, on one core."""

import contextlib
import logging
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import (
    COMMAND,
    Figure,
    MissingPeerError,
    command_seconds,
    for_processor,
    new_folder,
    on_one_core,
    peak_megabytes,
    scaled,
    timed,
)
from benchmarks.peers import debian_dealer
from cardsim.cli.dealer import dealer
from tests.oracles import debian
from tests.support import SAMPLES

_PLAN = """
import sys, time, pathlib
from cardsim.study.reading import read_study_or_script
began = time.perf_counter()
read_study_or_script(pathlib.Path(sys.argv[1]))
print(time.perf_counter() - began)
"""


def _seconds(script: Path, *flags: object) -> float:
    """A run in this process, from reading the script to the last of its output, which is thrown away."""
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        return timed(lambda: dealer.main([str(script), "-R1", "-s1", *map(str, flags)], standalone_mode=False))


def _at_least(work: str, ratio: float, target: float, detail: str = "") -> Figure:
    return Figure(work, f"{ratio:.1f}x dealer {detail}", f"{for_processor(target):g}x", ratio >= for_processor(target))


@on_one_core
def samples() -> Iterator[Figure]:
    """Each real script that Debian's program runs, with its own actions, and with no limit on its matches."""
    program, folder = debian_dealer(), SAMPLES / "dealer-scripts"
    if not folder.is_dir():
        raise MissingPeerError("set CARDSIM_SAMPLES to a folder that holds dealer-scripts")
    logging.disable(logging.WARNING)
    copy, vector, classic = new_folder() / "script", {}, {}
    for script in (script for script in debian.scripts(folder) if debian.can_run(script.read_bytes())):
        copy.write_bytes(debian.without_comments(script.read_bytes()))
        theirs = 200_000 / command_seconds([program, "-s1", "-g", 200_000, "-p", 200_000, copy])
        for ratios, flags, deals in ((vector, ["--no-direct"], 20_000_000), (classic, ["--classic"], 1_000_000)):
            _seconds(script, *flags, "-g1")
            ratios[script.name] = deals / _seconds(script, *flags, "-g", deals, "-p", deals) / theirs
    logging.disable(logging.NOTSET)
    yield _at_least(f"the median of {len(vector)} scripts", statistics.median(vector.values()), 80)
    yield _at_least("the slowest script", min(vector.values()), 10, f"({min(vector, key=vector.get)})")
    yield _at_least(
        "--classic, the median script", statistics.median(classic.values()), 3, f"(least {min(classic.values()):.1f}x)"
    )
    largest = max(folder.glob("*/*"), key=lambda script: script.stat().st_size)
    seconds = float(subprocess.check_output([sys.executable, "-c", _PLAN, largest], stderr=subprocess.DEVNULL))
    yield Figure(
        "the largest script, parsed and planned", f"{seconds:.3f} s", f"{scaled(0.3):.2f} s", seconds < scaled(0.3)
    )


@on_one_core
def printing() -> Iterator[Figure]:
    """A million deals, as whole commands."""
    for action in ("printoneline", "printpbn"):
        script = new_folder() / "script"
        script.write_text(f"generate 1000000 produce 1000000 action {action}\n")
        ours = ["dealer", "-R1", script]
        memory = [peak_megabytes([*ours, "-g", deals, "-p", deals]) for deals in ("1", "1e6", "1e7")][1:]
        ratio = command_seconds([debian_dealer(), script], 3) / command_seconds([*COMMAND, *ours], 3)
        yield _at_least(f"a million deals through {action}", ratio, 3)
        yield Figure(
            "  memory at 1e6 and 1e7 deals",
            "{:.0f} and {:.0f} MB".format(*memory),
            "level",
            memory[1] < 1.25 * memory[0],
        )
