"""The time and memory that large tables and their reports take."""

from collections.abc import Iterator

import cardsim
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    on_one_core,
    peak_megabytes,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.peers import outside_command

_SCORES = {
    "game": "bridge",
    "method": "sample",
    "trials": 1000,
    "by": "hcp(south)",
    "frequency": {"score": {"of": "score(vul, x4H, hearts(south) + ${extra})", "from": -7600, "to": 7600}},
}
"""It has about 400,000 rows, and nearly all are empty bins."""


@on_one_core
def empty_bins() -> Iterator[Figure]:
    """The whole command's peak. It should not grow with the number of rows."""
    cardsim.run({"scenarios": [_SCORES | {"trials": 1, "sweep": {"extra": [0]}}]})
    for copies in (1, 10):
        sweep = {"extra": list(range(6)), "copy": list(range(copies))}
        peak = peak_megabytes(run_arguments(_SCORES | {"sweep": sweep}))
        yield Figure(f"{6 * copies} histograms of 400,000 bins", f"{peak:.0f} MB", "under 600 MB", peak < 600)


@on_one_core
def reports() -> Iterator[Figure]:
    """`cardsim report` and `cardsim.load` on 10,000 scenarios, and the release's command on a folder of its own."""
    sweep = {"a": list(range(100)), "b": list(range(100))}
    scenario = {"game": "bridge", "method": "sample", "trials": 100, "average": "hcp(north)", "sweep": sweep}
    arguments = run_arguments(scenario)
    command_seconds([*COMMAND, *arguments])
    seconds, target = command_seconds([*COMMAND, "report", arguments[-1]], 3), scaled(1)
    yield Figure("report of 10,000 scenarios", f"{seconds:.2f} s", f"under {target:.2f} s", seconds < target)
    yield Figure("load 10,000 scenarios", f"{timed(lambda: cardsim.load(arguments[-1]).averages):.2f} s")

    release, arguments = [*outside_command("CARDSIM_RELEASE_PYTHON"), "-m", "cardsim"], run_arguments(scenario)
    command_seconds([*release, *arguments], PYTHONPATH="")
    theirs = command_seconds([*release, "report", arguments[-1]], 3, PYTHONPATH="")
    yield Figure("the same report by the release", f"{theirs:.2f} s, {theirs / seconds:.1f} times as long")
