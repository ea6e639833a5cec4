"""Speed against the peers, on one core and on two; and memory."""

import functools
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure, on_one_core, peak_megabytes, rate, ratio, run_arguments
from benchmarks.peers import dealer_rate, debian_dealer, eval7_rate, ompeval, outside_command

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
    yield ratio(
        "AsAh against KsKh",
        lambda: rate(HOLDEM, 1e9),
        "OMPEval",
        lambda: ompeval(HOLDEM["players"]),
        8,
        on_any_processor=True,
    )


@on_one_core
def bridge() -> Iterator[Figure]:
    """Whole deals on one core."""
    ours, condition = functools.partial(rate, BRIDGE, 3e8), BRIDGE["condition"]
    yield ratio("strong and balanced", ours, "Debian", lambda: dealer_rate([debian_dealer()], condition, 1_500_000), 50)
    suokko = outside_command("SUOKKO_DEALER")
    yield ratio("strong and balanced", ours, "suokko", lambda: dealer_rate(suokko, condition, 15_000_000), 12)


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
