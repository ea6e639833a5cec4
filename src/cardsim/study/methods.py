"""Choose between sampling and enumerating."""

import math
from collections.abc import Mapping

from cardsim.model.entry import Entry
from cardsim.model.scenario import Limits
from cardsim.query.game import Census
from cardsim.query.planning import Bound
from cardsim.study.keys import METHODS

MOST_SECONDS = 1e5
"""An enumeration that would take one core longer than about a day is refused."""

_TIME_MARGIN = 10
"""An enumeration that runs out of time gives nothing, so under `time` it must seem to fit many times over."""


def read_method(entries: Mapping[str, Entry]) -> str:
    """The method that a scenario asks for."""
    return entries["method"].choice(METHODS) if "method" in entries else "auto"


def choose_census(entries: Mapping[str, Entry], bound: Bound, limits: Limits, keep: int) -> Census | None:
    """The way to enumerate a scenario, or None to sample it. The clock plays no part, so the choice never varies."""
    method = read_method(entries)
    if method == "sample":
        return None
    worthwhile = math.inf if method == "exact" else _sampling_seconds(limits, bound.dealing.deal_seconds)
    census = find_census(bound, {"'produce'": limits.produce, "'keep'": keep}, worthwhile)
    if isinstance(census, str):
        if method == "exact":
            raise entries["method"].error(f"there is no exact answer here: {census}. Use method 'auto' or 'sample'")
        return None
    return census if census.seconds <= worthwhile else None


def find_census(bound: Bound, sampled: Mapping[str, object], seconds: float) -> Census | str:
    """A way to enumerate some questions, or why there is none. `sampled` says which uses of sampled deals there are."""
    if uses := [what for what, used in {**sampled, "'rnd'": bound.binder.draws}.items() if used]:
        return f"{uses[0]} needs sampled deals"
    census = bound.dealing.census(bound.asked, seconds) if bound.dealing.census else "these deals cannot be enumerated"
    if isinstance(census, Census) and census.seconds > MOST_SECONDS:
        return f"it would go through {census.outcomes:.1e} deals, in about {_long_time(census.seconds)} on one core"
    return census


def _sampling_seconds(limits: Limits, deal_seconds: float) -> float:
    """A precision is taken to need the deals that it would for a share of one half."""
    deals: float = limits.trials or math.inf
    if limits.precision:
        steps = (1 if limits.precision.relative else 0.5) / limits.precision.error
        deals = min(deals, steps * steps)
    return min(deals * deal_seconds, (limits.seconds or math.inf) / _TIME_MARGIN)


def _long_time(seconds: float) -> str:
    days = seconds / 86400
    return f"{math.ceil(days):,} days" if days < 1000 else f"{float(f'{days / 365:.2g}'):,.0f} years"
