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
    new_folder,
    on_one_core,
    peak_megabytes,
    rate,
    ratio,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.peers import eval7_rate, release_seconds
from tests.oracles.arithmetic import solvable_hand

STANDARD = {"game": "arithmetic", "average": "solvable"}
EXACT = STANDARD | {"method": "exact"}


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
    peak = peak_megabytes(run_arguments(EXACT))
    seconds = statistics.median(command_seconds([*COMMAND, *run_arguments(EXACT)]) for _ in range(3))
    is_met = seconds < scaled(1) and peak < 500
    yield Figure("the exact solvable share", f"{seconds:.2f} s, {peak:.0f} MB", f"{scaled(1):.1f} s, 500 MB", is_met)
    yield Figure("whole games of four models", f"{rate({'game': 'knock'}, 1e6) / 1e6:.2f} M/s")


@on_one_core
def countdown() -> Iterator[Figure]:
    """The whole command, each time into a new folder, in turns with the release. Both have their kernels cached."""
    scenario = EXACT | {"preset": "countdown", "distinct": True}
    cache = str(new_folder())
    release_seconds(run_arguments(scenario), NUMBA_CACHE_DIR=cache)
    command_seconds([*COMMAND, *run_arguments(scenario)])
    turns = [
        (
            command_seconds([*COMMAND, *run_arguments(scenario)]),
            release_seconds(run_arguments(scenario), NUMBA_CACHE_DIR=cache),
        )
        for _ in range(7)
    ]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    peak = peak_megabytes(run_arguments(scenario))
    measured = f"{theirs / ours:.1f}x the release ({ours:.2f} against {theirs:.2f} s), {peak:.0f} MB"
    yield Figure("all of Countdown", measured, "3x, 500 MB", theirs / ours >= 3 and peak < 500)
