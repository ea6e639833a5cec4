"""Ranges, variants and exact answers, against OMPEval and poker-equity."""

import functools
import statistics
import time
from collections.abc import Iterator

import numpy as np

import cardsim
from benchmarks.dealing import CONFIGS
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    for_processor,
    new_folder,
    on_one_core,
    peak_megabytes,
    rate,
    ratio,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.peers import ompeval, poker_equity_rate

_RANGES = ["QQ+,AKs,AKo", "22+,A2s+,KTs+,AJo+"]
_HANDS = {
    "omaha": ["AsAhKsKh", "JdTc9d8c"],
    "omaha_five": ["AsAhKsQh2d", "JdTc9d8c7s"],
    "omaha_six": ["AsAhKsQh2d3c", "JdTc9d8c7s7h"],
    "omaha_hi_lo": ["As2sKdQd", "Ah2h9c9d"],
    "omaha_five_hi_lo": ["As2s3dKhKd", "Ah4h5cQcJc"],
    "short_deck": ["AsAh", "JdTd"],
    "stud": ["AsAh7d", "KhQhJh"],
    "stud_hi_lo": ["As2s3d", "QhQd7c"],
    "razz": ["As2d3c", "2h5d6c"],
    "deuce_seven": ["8h6d4s3c", "9s7d5c"],
}


@on_one_core
def ranges() -> Iterator[Figure]:
    """Hold'em."""
    for work, players, trials, target in (
        ("range against range", _RANGES, 3e8, 5),
        ("one hand against five random ones", ["AsKs", *["random"] * 5], 2e8, 5),
    ):
        ours = functools.partial(rate, {"game": "poker", "players": players}, trials)
        yield ratio(work, ours, "OMPEval", functools.partial(ompeval, players), target)
    for variant, hands, seats, trials in (
        ("holdem", "QQ+,AK", 6, 1e7),
        ("holdem", "10%", 9, 3e5),
        ("omaha", "AAKK$ds", 2, 1e7),
        ("omaha", "15%", 2, 1e7),
        ("omaha", "15%", 6, 1e5),
    ):
        dealt = rate({"game": "poker", "variant": variant, "players": [hands] * seats}, trials)
        yield Figure(f"{variant}, {seats} players on {hands}", f"{dealt / 1e6:.2g} M/s")


@on_one_core
def exact() -> Iterator[Figure]:
    """Enumerations, from the study to the tables."""
    for work, players, board, target in (
        ("exact, range against range", _RANGES, "", 2),
        ("exact, random against random on a flop", ["random", "random"], "Kc7d2h", 20),
    ):
        study = {"scenarios": [{"game": "poker", "method": "exact", "players": players, "board": board}]}
        run, peer = functools.partial(cardsim.run, study, workers=1), ["--exact", "--board", board, *players]
        run()
        ours, theirs = map(statistics.median, zip(*((timed(run), ompeval(peer)) for _ in range(5)), strict=True))
        measured = f"{theirs / ours:.1f}x OMPEval ({ours:.3f} against {theirs:.2f} s)"
        yield Figure(work, measured, f"{for_processor(target):g}x", theirs / ours >= for_processor(target))


def tables() -> Iterator[Figure]:
    """Whole commands on all cores: the largest studies, and the largest ranges."""
    command_seconds([*COMMAND, "equity", "AK", "QQ"])
    for name, most in (("preflop_table", scaled(120)), ("every_flop", None)):
        began = time.perf_counter()
        peak = peak_megabytes(["run", CONFIGS / f"{name}.yaml", "--out", new_folder()])
        seconds, target = time.perf_counter() - began, f"{most:.0f} s, 1,000 MB" if most else "1,000 MB"
        yield Figure(
            f"configs/{name}.yaml",
            f"{seconds:.0f} s, {peak:.0f} MB",
            target,
            peak < 1000 and seconds < (most or seconds + 1),
        )
    players = ["15%", "AA$ds", "60%", "*!RRR", "$np@50,RR"]
    peak = peak_megabytes(run_arguments({"game": "poker", "variant": "omaha_six", "players": players, "trials": "1e5"}))
    yield Figure("peak memory, five six-card Omaha ranges", f"{peak:.0f} MB", "1,000 MB", peak < 1000)


@on_one_core
def variants() -> Iterator[Figure]:
    """Each variant that poker-equity has, heads up."""
    for variant, players in _HANDS.items():
        ours = functools.partial(rate, {"game": "poker", "variant": variant, "players": players}, 1e8)
        theirs = functools.partial(poker_equity_rate, variant, players)
        yield ratio(variant, ours, "poker-equity", theirs, 20 if variant == "omaha" else 8)


@on_one_core
def arrays() -> Iterator[Figure]:
    """`cardsim.evaluate` on a million hands, its checks included."""
    packs = np.random.default_rng(1).permuted(np.tile(np.arange(52, dtype=np.int8), (1_000_000, 1)), axis=1)
    for variant, cards in (("holdem", 7), ("omaha", 9)):
        evaluate = functools.partial(cardsim.evaluate, packs[:, :cards].copy(), variant=variant)
        seconds = statistics.median(timed(evaluate) for _ in range(5))
        yield Figure(f"an array of {variant} hands", f"{1 / seconds:.0f} M/s")
