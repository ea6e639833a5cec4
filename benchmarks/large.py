"""Very many scenarios, and one `produce` scenario on several shards."""

import sys
from collections.abc import Iterator

from benchmarks.dealing import BRIDGE
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    on_one_core,
    peak_megabytes,
    rate,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.overnight import EXIT_AT_FIRST_CHUNK


@on_one_core
def long_sweep() -> Iterator[Figure]:
    """Whole commands. Each scenario has a program of its own."""
    scenario = {"game": "poker", "players": ["AsAh", "KsKh"], "method": "sample", "trials": 1000}
    scenario["average"] = "wins(p1) * ${k}"
    command_seconds([*COMMAND, *run_arguments(scenario | {"sweep": {"k": "1..2"}})])
    arguments = run_arguments(scenario | {"sweep": {"k": "1..200000"}})
    seconds = command_seconds([sys.executable, "-c", EXIT_AT_FIRST_CHUNK, *arguments])
    target = scaled(5, stated_for=0.45)
    yield Figure("a sweep of 200,000: first chunk done", f"{seconds:.1f} s", f"{target:.1f} s", seconds < target)
    peak = list[float]()
    seconds = timed(lambda: peak.append(peak_megabytes(arguments)))
    yield Figure("  the whole run", f"{peak[0]:.0f} MB, {seconds:.0f} s", "700 MB", peak[0] < 700)
    yield Figure("  cardsim status on it", f"{command_seconds([*COMMAND, 'status', arguments[-1]]):.1f} s")


@on_one_core
def produce_shards() -> Iterator[Figure]:
    """Whole commands, one after another. The single run takes about 20 seconds."""
    scenario = BRIDGE | {"average": "hcp(south)"}
    matches = int(20 * rate(scenario, 2e8) / 112)  # one deal in 112 matches
    single = command_seconds([*COMMAND, *run_arguments(scenario | {"produce": matches})])
    arguments = run_arguments(scenario | {"produce": matches})
    slowest = max(command_seconds([*COMMAND, *arguments, "--shard", f"{number}/8"]) for number in range(8))
    merge = command_seconds([*COMMAND, "merge", arguments[-1]])
    share = (slowest + merge) / single
    measured = f"{share:.1%} of one run ({slowest:.1f} + {merge:.1f} of {single:.0f} s)"
    yield Figure("produce on 8 shards: the slowest and the merge", measured, "20%", share <= 0.2)
