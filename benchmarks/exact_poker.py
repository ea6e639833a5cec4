"""Poker's enumerations, against OMPEval and against the plain equity."""

import functools
import resource
import statistics
from collections.abc import Iterator
from typing import Any

import cardsim
from benchmarks.dealing import CONFIGS
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    new_folder,
    on_one_core,
    peak_megabytes,
    scaled,
    timed,
)
from benchmarks.peers import ompeval
from benchmarks.poker import T10, T20, TWO_RANGES

_FOUR = ["QQ+,AK", "TT+,AQs+", "99+,AJs+", "JJ+,AQs+,KQs"]
_AGAINST_OMPEVAL = (
    ("range against range", TWO_RANGES, "", 1, 5),
    ("random against random on a flop", ["random", "random"], "Kc7d2h", 10, 5),
    ("T20, T10 and 22+,AK on a flop", [T20, T10, "22+,AK"], "Kc7d2h", 10, 3),
    ("three narrow ranges", _FOUR[:3], "", 4, 3),
    ("AsAh, KsKh and 22+", ["AsAh", "KsKh", "22+"], "", 1.5, 9),
    ("four narrow ranges on a flop", _FOUR, "Kc7d2h", 1.5, 5),
    ("four narrow ranges", _FOUR, "", 1.5, 1),
)
"""The work, the players, the board, the target and the number of turns."""
_QUESTIONS = (("by", "combo(p1)"), ("by", "card(turn)"), ("average", "top_pair(p1, flop)"))


def _seconds(**keys: Any) -> float:
    study = {"scenarios": [{"game": "poker", "method": "exact", **keys}]}
    return timed(functools.partial(cardsim.run, study, workers=1))


def _median_seconds(**keys: Any) -> float:
    """The first run, which loads the kernels, is left out."""
    return statistics.median([_seconds(**keys) for _ in range(6)][1:])


@on_one_core
def exact() -> Iterator[Figure]:
    """`cardsim.equity`, which like OMPEval answers in memory. A study would add the time to write its folder."""
    for work, players, board, target, turns in _AGAINST_OMPEVAL:
        _seconds(players=players, board=board, time="10ms")
        peer = ["--exact", "--board", board, *players]
        answer = functools.partial(cardsim.equity, *players, board=board, method="exact")
        times = ((timed(answer), ompeval(peer)) for _ in range(turns))
        ours, theirs = map(statistics.median, zip(*times, strict=True))
        measured = f"{theirs / ours:.1f}x OMPEval ({ours:.3f} against {theirs:.2f} s)"
        yield Figure(f"exact, {work}", measured, f"{target}x", theirs >= target * ours)


@on_one_core
def exact_questions() -> Iterator[Figure]:
    """Questions about one player's cards and the board."""
    for work, players, board in (("random v random, flop", ["random"] * 2, "Kh8h7c"), ("two ranges", TWO_RANGES, "")):
        plain = _median_seconds(players=players, board=board)
        for key, expression in _QUESTIONS:
            seconds = _median_seconds(players=players, board=board, **{key: expression})
            measured = f"{seconds / plain:.1f} times the equity's time ({seconds:.2f} s)"
            yield Figure(f"{work}, {expression}", measured, "6 times", seconds <= 6 * plain)
    seconds, target = _median_seconds(players=["AKo", "22+"], average="top_pair(p1, flop)"), scaled(1, stated_for=0.45)
    yield Figure("AKo v 22+, top_pair(p1, flop)", f"{seconds:.2f} s", f"{target:.2f} s", seconds <= target)


def tables() -> Iterator[Figure]:
    """The largest studies, as whole commands on all cores, with the kernels cached."""
    for name, most_seconds in (("preflop_table", scaled(15, stated_for=0.45)), ("every_flop", None)):
        command_seconds([*COMMAND, "check", CONFIGS / f"{name}.yaml"])
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        peak = peak_megabytes(["run", CONFIGS / f"{name}.yaml", "--out", new_folder()])
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        figure = Figure(f"configs/{name}.yaml", f"{seconds:.1f} s of processor time, {peak:.0f} MB")
        if most_seconds:
            figure = figure._replace(target=f"{most_seconds:.0f} s, 400 MB", met=seconds < most_seconds and peak < 400)
        yield figure
