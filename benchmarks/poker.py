"""Sampled ranges and variants, against OMPEval and poker-equity."""

import functools
from collections.abc import Iterator

from benchmarks.measuring import Figure, on_one_core, rate, ratio
from benchmarks.peers import ompeval_rate, poker_equity_rate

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
        ("range against range", ["QQ+,AKs,AKo", "22+,A2s+,KTs+,AJo+"], 3e8, 3),
        ("one hand against five random ones", ["AsKs", *["random"] * 5], 2e8, 4),
    ):
        ours = functools.partial(rate, {"game": "poker", "players": players}, trials)
        yield ratio(work, ours, "OMPEval", functools.partial(ompeval_rate, players), target)
    narrow = rate({"game": "poker", "players": ["QQ+,AK"] * 6}, 2e7)
    yield Figure("six players on QQ+,AK", f"{narrow / 1e6:.1f} M/s")


@on_one_core
def variants() -> Iterator[Figure]:
    """Each variant that poker-equity has, heads up."""
    for variant, players in _HANDS.items():
        ours = functools.partial(rate, {"game": "poker", "variant": variant, "players": players}, 4e7)
        theirs = functools.partial(poker_equity_rate, variant, players)
        yield ratio(variant, ours, "poker-equity", theirs, 12 if variant == "omaha" else 8)
