"""Speed against the peers, memory, and start-up."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    new_folder,
    numba_seconds,
    on_one_core,
    peak_megabytes,
    rate,
    ratio,
    run_arguments,
    scaled,
)
from benchmarks.peers import dealer_rate, eval7_rate

CONFIGS = Path(__file__).parents[1] / "configs"
HOLDEM = {"game": "poker", "players": ["AsAh", "KsKh"], "method": "sample"}
BRIDGE = {"game": "bridge", "condition": "shape(north, any 4333 + any 4423) and hcp(north) >= 19"}
BRIDGE |= {"method": "sample", "direct": False}
COURSE = {
    "three hands on a flop": {"game": "poker", "file": CONFIGS / "three_hands.txt"},
    "three five-card hands": {"game": "poker", "hands": ["As Kh ?0 ?1 ?2", "Ac Kc ?3 ?4 ?5", "Ad Ah ?6 ?7 ?8"]},
}


@on_one_core
def poker() -> Iterator[Figure]:
    """Sampled showdowns on one core, against eval7's rate for the first."""
    yield ratio("AsAh against KsKh", lambda: rate(HOLDEM, 1e9), "eval7", eval7_rate, 12)
    for name, scenario in COURSE.items():
        yield ratio(name, lambda scenario=scenario: rate(scenario, 5e8), "eval7", eval7_rate, 6)


@on_one_core
def bridge() -> Iterator[Figure]:
    """Whole deals on one core."""
    yield ratio(
        "strong and balanced", lambda: rate(BRIDGE, 3e8), "dealer", lambda: dealer_rate(BRIDGE["condition"]), 50
    )


def workers() -> Iterator[Figure]:
    """Two threads against one."""
    for name, scenario, trials in (("poker", HOLDEM, 3e9), ("bridge", BRIDGE, 1e9)):
        gain = statistics.median(rate(scenario, trials, 2) / rate(scenario, trials, 1) for _ in range(3))
        yield Figure(f"2 workers against 1, {name}", f"{gain:.2f}x", "1.8x", gain >= 1.8)


def memory() -> Iterator[Figure]:
    """The whole command's peak, with kernels cached."""
    rate(HOLDEM, 1)
    short, long = (peak_megabytes(run_arguments(HOLDEM | {"trials": trials})) for trials in ("1e8", "1e10"))
    met = max(short, long) < 400 and long < 1.02 * short
    yield Figure("peak memory at 1e8 and 1e10 trials", f"{short:.0f} and {long:.0f} MB", "equal, under 400 MB", met)


def start() -> Iterator[Figure]:
    """Whole commands, with kernels cached and with none."""
    seconds, most = command_seconds([*COMMAND, "poker", CONFIGS / "three_hands.txt"], 7), 1.5 * numba_seconds() + 0.5
    yield Figure(
        "cardsim poker, cached",
        f"{seconds:.2f} s (import numba: {numba_seconds():.2f} s)",
        f"{most:.2f} s",
        seconds <= most,
    )
    demo = [*COMMAND, "run", CONFIGS / "demo.yaml", "--out", new_folder()]
    seconds = command_seconds(demo, NUMBA_CACHE_DIR=str(new_folder()))
    yield Figure("the demo's first run, compiling", f"{seconds:.1f} s", f"{scaled(30):.0f} s", seconds < scaled(30))
