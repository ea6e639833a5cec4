"""What large tallies cost, and what a small scenario costs besides its deals."""

import functools
from collections.abc import Iterator
from typing import Any

from benchmarks.measuring import COMMAND, Figure, command_seconds, on_one_core, peak_megabytes, rate, run_arguments
from benchmarks.peers import outside_command


@on_one_core
def groups() -> Iterator[Figure]:
    """Grouping by two starting hands, which makes 28,561 groups, and a comparison that has 6,304 tallies."""
    scenario, hands = {"game": "poker", "players": ["random", "random"]}, ["starting_hand(p1)", "starting_hand(p2)"]
    one, two = (rate(scenario | {"by": by}, 1e9) for by in (hands[:1], hands))
    measured = f"{two / one:.2f} of the speed with one ({two / 1e6:.0f} against {one / 1e6:.0f} M/s)"
    yield Figure("by two starting hands", measured, "a third", two >= one / 3)

    options = {f"times_{k}": f"hcp(north) * {k} + spades(south)" for k in range(64)}
    wide = {"game": "bridge", "method": "sample", "trials": 5e4, "by": "spades(north)", "compare": {"it": options}}
    yield Figure("64 options compared, in groups", f"{peak_megabytes(run_arguments(wide)):.0f} MB")


@on_one_core
def small() -> Iterator[Figure]:
    """10,000 scenarios of 1e4 trials, beside the release: first all with one program, then each with its own."""
    release = [*outside_command("CARDSIM_RELEASE_PYTHON"), "-m", "cardsim"]
    scenario = {"game": "bridge", "method": "sample", "trials": 1e4, "average": "hcp(south)"}
    alike = scenario | {"replicate": "${k}", "sweep": {"k": list(range(10_000))}}
    different = scenario | {"average": "hcp(south) + ${k}", "sweep": alike["sweep"]}

    def seconds(command: list[Any], study: dict[str, Any], **env: str) -> float:
        command_seconds([*command, *run_arguments(study | {"sweep": {"k": [1]}})], 1, **env)  # compiles the kernels
        return command_seconds([*command, *run_arguments(study)], 1, **env)

    by_release = functools.partial(seconds, release, PYTHONPATH="")
    for name, study in (("alike", alike), ("all different", different)):
        ours, theirs = seconds(COMMAND, study), by_release(study)
        measured = f"{theirs / ours:.1f}x the release ({ours:.1f} against {theirs:.1f} s)"
        yield Figure(f"10,000 sampled scenarios, {name}", measured, "5x", theirs >= 5 * ours)
