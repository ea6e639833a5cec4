"""Choose between sampling and enumerating."""

import math
from collections.abc import Mapping

from cardsim.model.entry import Entry
from cardsim.model.scenario import Limits
from cardsim.query.game import Census
from cardsim.query.planning import Bound

MOST_SECONDS = 1e5
"""An enumeration that would take one core longer than about a day is refused."""

_TIME_MARGIN = 10
"""An enumeration that runs out of time gives nothing, so under `time` it must seem to fit many times over."""


def read_method(entries: Mapping[str, Entry]) -> str:
    """The method that a scenario asks for."""
    return entries["method"].choice(("auto", "sample", "exact")) if "method" in entries else "auto"


def choose_census(entries: Mapping[str, Entry], bound: Bound, limits: Limits, keep: int) -> Census | None:
    """The way to enumerate a scenario, or None to sample it. The clock plays no part, so the choice never varies."""
    dealing, method = bound.dealing, read_method(entries)
    if method == "sample":
        return None
    needs = {"'produce'": limits.produce, "'keep'": keep, "'rnd'": bound.binder.draws}
    if sampled := [what for what, used in needs.items() if used]:
        census: Census | str = f"{sampled[0]} needs sampled deals"
    else:
        census = dealing.census() if dealing.census else "these deals cannot be enumerated"
    if isinstance(census, Census) and census.seconds > MOST_SECONDS:
        census = f"it would go through {census.outcomes:.1e} deals, in about {_long_time(census.seconds)} on one core"
    if isinstance(census, str):
        if method == "exact":
            raise entries["method"].error(f"there is no exact answer here: {census}. Use method 'auto' or 'sample'")
        return None
    return census if method == "exact" or census.seconds <= _sampling_seconds(limits, dealing.deal_seconds) else None


def _sampling_seconds(limits: Limits, deal_seconds: float) -> float:
    """A precision is taken to need the deals that it would for a share of one half."""
    deals: float = limits.trials or math.inf
    if limits.precision:
        deals = min(deals, ((1 if limits.precision.relative else 0.5) / limits.precision.error) ** 2)
    return min(deals * deal_seconds, (limits.seconds or math.inf) / _TIME_MARGIN)


def _long_time(seconds: float) -> str:
    days = seconds / 86400
    return f"{math.ceil(days):,} days" if days < 1000 else f"{float(f'{days / 365:.2g}'):,.0f} years"
