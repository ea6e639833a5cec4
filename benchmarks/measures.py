"""Decimals and categories, each against the same measure written with integers."""

import statistics
from collections.abc import Iterator

from benchmarks.measuring import Figure, on_one_core, rate

_DEALS, _ROUNDS, _TARGET = 1e8, 5, 0.8
_BALANCED = "shape(north, any 4333 + any 4432 + any 5332)"
_OPENINGS = {
    "2C": "hcp(north) >= 22",
    "2NT": f"hcp(north) >= 20 and {_BALANCED}",
    "1NT": f"hcp(north) >= 15 and hcp(north) <= 17 and {_BALANCED}",
    "1S": "hcp(north) >= 12 and spades(north) >= 5",
    "1H": "hcp(north) >= 12 and hearts(north) >= 5",
    "1D": "hcp(north) >= 12 and diamonds(north) >= 4",
    "1C": "hcp(north) >= 12",
    "2S": "hcp(north) >= 6 and spades(north) == 6",
    "2H": "hcp(north) >= 6 and hearts(north) == 6",
}
_NUMBERED = "".join(f"{test} ? {number} : " for number, test in enumerate(_OPENINGS.values())) + "9"
_PAIRS = {
    "an average with decimals": (
        {"average": "hcp(north) + 0.5 * tens(north) - 0.25 * jacks(north)"},
        {"average": "4 * hcp(north) + 2 * tens(north) - jacks(north)"},
    ),
    "a histogram of a category of ten labels": (
        {"define": {"opening": _OPENINGS | {"pass": "else"}}, "frequency": "opening"},
        {"define": {"opening": _NUMBERED}, "frequency": "opening"},
    ),
}


@on_one_core
def measures() -> Iterator[Figure]:
    """Bridge deals on one core. The two ways to write a measure take turns."""
    for work, pair in _PAIRS.items():
        rounds = [[rate({"game": "bridge"} | keys, _DEALS) for keys in pair] for _ in range(_ROUNDS)]
        ours, whole = map(statistics.median, zip(*rounds, strict=True))
        measured = f"{ours / whole:.0%} of integers ({ours / 1e6:,.0f} against {whole / 1e6:,.0f} M/s)"
        yield Figure(work, measured, f"{_TARGET:.0%}", ours / whole >= _TARGET)
