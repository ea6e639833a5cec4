"""Sampled ranges and variants, against OMPEval and poker-equity."""

import functools
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import cardsim
from benchmarks.measuring import (
    Figure,
    command_rate,
    on_one_core,
    our_seconds,
    peak_megabytes,
    rate,
    ratio,
    run_arguments,
    timed,
)
from benchmarks.peers import ompeval, poker_equity_rate, release_seconds

TWO_RANGES = ["QQ+,AKs,AKo", "22+,A2s+,KTs+,AJo+"]
T10, T20 = "77+,A9s+,KTs+,QTs+,AJo+,KQo", "66+,A4s+,K8s+,Q9s+,J9s+,T9s,A9o+,KTo+,QTo+,JTo"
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
_NEWER_HANDS = {
    "five_card_draw": ["AsAh7d", "KhQhJh"],
    "badugi": ["As2d", "3h4c"],
    "courchevel": _HANDS["omaha_five"],
    "courchevel_hi_lo": _HANDS["omaha_five_hi_lo"],
}


@on_one_core
def ranges() -> Iterator[Figure]:
    """Hold'em."""
    for work, players, trials, target in (
        ("range against range", TWO_RANGES, 3e8, 6),
        ("one hand against five random ones", ["AsKs", *["random"] * 5], 2e8, 2.5),
    ):
        ours = functools.partial(rate, {"game": "poker", "players": players}, trials)
        yield ratio(work, ours, "OMPEval", functools.partial(ompeval, players), target, on_any_processor=True)
    for variant, hands, seats, trials in (
        ("holdem", "QQ+,AK", 6, 1e7),
        ("omaha", "AAKK$ds", 2, 1e7),
        ("omaha", "15%", 2, 1e7),
    ):
        dealt = rate({"game": "poker", "variant": variant, "players": [hands] * seats}, trials)
        yield Figure(f"{variant}, {seats} players on {hands}", f"{dealt / 1e6:.2g} M/s")


@on_one_core
def overlapping() -> Iterator[Figure]:
    """Many players on one range. OMPEval's deals are correlated, so what counts is the time to an equal error."""
    for name, hands, target in (("T20", T20, 2), ("T10", T10, 1.5)):
        study = {"scenarios": [{"game": "poker", "method": "sample", "players": [hands] * 6, "trials": 4e7}]}
        rate(study["scenarios"][0], 1)
        turns = [(_variance_seconds(study), ompeval(["--variance", *[hands] * 6])) for _ in range(3)]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        yield Figure(f"six players on {name}", f"{theirs / ours:.1f}x OMPEval", f"{target}x", theirs >= target * ours)
    for variant, hands, seats, trials in (("holdem", "10%", 9, 2e6), ("omaha", "15%", 6, 4e5)):
        scenario = {"game": "poker", "method": "sample", "variant": variant, "players": [hands] * seats}
        ours = command_rate(our_seconds, scenario, "trials", 10 * trials)
        theirs = command_rate(release_seconds, scenario, "trials", trials)
        measured = f"{ours / theirs:.0f}x the release ({ours:,.0f} against {theirs:,.0f} /s)"
        yield Figure(f"{variant}, {seats} players on {hands}", measured, "10x", ours >= 10 * theirs)
    dealt = rate({"game": "poker", "variant": "omaha", "players": ["15%"] * 9}, 10_240)
    yield Figure("omaha, 9 players on 15%", f"{dealt:,.0f} /s")


def _variance_seconds(study: dict[str, Any]) -> float:
    """The variance of the first player's equity, times the seconds that it took."""
    began = time.perf_counter()
    results = cardsim.run(study, workers=1)
    return (time.perf_counter() - began) * float(results.equity["stderr"][0]) ** 2


def large_ranges() -> Iterator[Figure]:
    """The whole command."""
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
def newer_variants() -> Iterator[Figure]:
    """The same for those whose target is 20 times on any processor. In Courchevel a card of the board is known."""
    for variant, players in _NEWER_HANDS.items():
        board = "6h" if variant.startswith("courchevel") else ""
        ours = functools.partial(rate, {"game": "poker", "variant": variant, "players": players, "board": board}, 1e8)
        theirs = functools.partial(poker_equity_rate, variant, players, board)
        yield ratio(variant, ours, "poker-equity", theirs, 20, on_any_processor=True)


@on_one_core
def arrays() -> Iterator[Figure]:
    """`cardsim.evaluate` on a million hands, its checks included."""
    packs = np.random.default_rng(1).permuted(np.tile(np.arange(52, dtype=np.int8), (1_000_000, 1)), axis=1)
    for variant, cards in (("holdem", 7), ("omaha", 9)):
        evaluate = functools.partial(cardsim.evaluate, packs[:, :cards].copy(), variant=variant)
        seconds = statistics.median(timed(evaluate) for _ in range(5))
        yield Figure(f"an array of {variant} hands", f"{1 / seconds:.0f} M/s")
