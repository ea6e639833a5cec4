"""What a poker analyst asks: made hands, side pots, and equities within a deal."""

import functools
import statistics
from collections.abc import Iterator
from typing import Any

import cardsim
from benchmarks.measuring import Figure, on_one_core, rate, scaled, timed
from benchmarks.peers import poker_equity_exact_rate

_DRAWS = {name: f"{name}(p1, flop)" for name in ("flush_draw", "straight_draw")}


def _exact_within(work: str, most_seconds: float, **keys: Any) -> Figure:
    """The first run, which loads the kernels, is left out."""
    run = functools.partial(cardsim.run, {"scenarios": [{"game": "poker", "method": "exact", **keys}]}, workers=1)
    seconds, target = statistics.median([timed(run) for _ in range(4)][1:]), scaled(most_seconds, stated_for=0.45)
    return Figure(work, f"{seconds:.2f} s", f"{target:.2f} s", seconds <= target)


def _share_of_plain_speed(work: str, players: int, **keys: Any) -> Figure:
    plain = {"game": "poker", "players": ["random"] * players}
    share = statistics.median(rate(plain | keys, 1e8) / rate(plain, 1e8) for _ in range(3))
    return Figure(work, f"{share:.0%} of the plain equity's speed", "50%", share >= 0.5)


@on_one_core
def analysis() -> Iterator[Figure]:
    """From the study to the tables."""
    hits = {"frequency": "made(p1, flop)", "average": _DRAWS}
    yield _exact_within("how a 20% range hits all flops", 1, players="20%", **hits)
    distribution = {"flopped": {"of": "range_equity(p1, flop)", "width": 0.05}}
    yield _exact_within(
        "AhKh v QQ+,AK: range_equity, all flops", 1.5, players=["AhKh", "QQ+,AK"], frequency=distribution
    )
    for variant, trials, target in (("holdem", 5e5, 80), ("omaha", 2e5, 40)):
        scenario = {"game": "poker", "variant": variant, "seats": 2, "average": "equity(p1, flop)"}
        turns = [(rate(scenario, trials), poker_equity_exact_rate(variant)) for _ in range(3)]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        measured = f"{ours / theirs:.0f}x poker-equity ({1e6 / ours:.1f} µs a deal)"
        yield Figure(f"equity(p1, flop), {variant}", measured, f"{target}x", ours >= target * theirs)
    yield _share_of_plain_speed("made and the draws", 2, **hits)
    yield _share_of_plain_speed("side pots for three", 3, stacks=[20, 50, 100], pot=1.5)
