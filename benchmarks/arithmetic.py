"""The arithmetic game: its solver, and its studies."""

import functools
import random
import statistics
from collections.abc import Iterator

import cardsim
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    on_one_core,
    peak_megabytes,
    rate,
    ratio,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.peers import eval7_rate
from tests.oracles.arithmetic import solvable_hand

STANDARD = {"game": "arithmetic", "average": "solvable"}


@on_one_core
def arithmetic() -> Iterator[Figure]:
    """Times are those of whole commands, with the kernels cached, but for the solver's own."""
    for cards, most in ((4, 0.05), (5, 1)):
        seconds = max(timed(cardsim.Puzzle.random(cards, seed=seed).solutions) for seed in range(100))
        yield Figure(
            f"all solutions, the worst of 100 hands of {cards}",
            f"{seconds:.3f} s",
            f"{scaled(most):.2f} s",
            seconds < scaled(most),
        )
    for cards, highest, hands in ((7, 13, 500), (8, 13, 500), (8, 100, 60)):
        rng = random.Random(cards)
        puzzles = (cardsim.Puzzle(*solvable_hand(rng, cards, highest, range(1000, 10**9))) for _ in range(hands))
        times = [timed(functools.partial(puzzle.solutions, limit=1)) for puzzle in puzzles]
        yield Figure(
            f"one solution, the median and the worst of {hands} hands of {cards} cards up to {highest}",
            f"{statistics.median(times):.3f} s, {max(times):.2f} s",
        )
    yield ratio("sampled deals", lambda: rate(STANDARD, 3e8), "eval7", eval7_rate, 6)
    for work, keys, most in (
        ("the exact solvable share", {}, 1),
        ("all of Countdown", {"preset": "countdown", "distinct": True}, 5),
    ):
        scenario = STANDARD | keys | {"method": "exact"}
        peak = peak_megabytes(run_arguments(scenario))
        seconds = sorted(command_seconds([*COMMAND, *run_arguments(scenario)]) for _ in range(3))[1]
        yield Figure(
            work,
            f"{seconds:.2f} s, {peak:.0f} MB",
            f"{scaled(most):.1f} s, 500 MB",
            seconds < scaled(most) and peak < 500,
        )
    yield Figure("whole games of four models", f"{rate({'game': 'knock'}, 1e6) / 1e6:.2f} M/s")
