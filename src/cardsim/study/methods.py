"""Choose between sampling and enumerating."""

import math
from collections.abc import Mapping

from cardsim.model.scenario import Limits
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.game import Enumeration, NotEnumerableError
from cardsim.text.entry import Entry

MOST_SECONDS = 1e5
"""An enumeration that would take one core longer than about a day is refused."""

_TIME_MARGIN = 10
"""An enumeration that runs out of time gives nothing, so under `time` it must seem to fit many times over."""


def read_method(entries: Mapping[str, Entry]) -> str:
    """The method that a scenario asks for."""
    return entries["method"].choice() if "method" in entries else "auto"


def choose_enumeration(
    entries: Mapping[str, Entry], bound: BoundQuestions, limits: Limits, keep: int
) -> Enumeration | None:
    """The way to enumerate a scenario, or None to sample it. The clock plays no part, so the choice never varies."""
    method = read_method(entries)
    if method == "sample":
        return None
    worthwhile = math.inf if method == "exact" else _sampling_seconds(limits, bound.dealing.source.deal_seconds)
    try:
        enumeration = find_enumeration(bound, {"'produce'": limits.produce, "'keep'": keep}, worthwhile)
    except NotEnumerableError as reason:
        if method == "exact":
            message = f"there is no exact answer here: {reason}. Use method 'auto' or 'sample'"
            raise entries["method"].error(message) from None
        return None
    return enumeration if enumeration.seconds <= worthwhile else None


def find_enumeration(bound: BoundQuestions, sampled: Mapping[str, object], seconds: float) -> Enumeration:
    """A way to enumerate some questions, or `NotEnumerableError`. `sampled` says what else asks for sampled deals."""
    if uses := [what for what, used in {**sampled, "'rnd'": bound.binder.draws}.items() if used]:
        raise NotEnumerableError(f"{uses[0]} needs sampled deals")
    if not bound.dealing.optimiser.enumerate:
        raise NotEnumerableError("these deals cannot be enumerated")
    found = bound.dealing.optimiser.enumerate(bound.needs, seconds)
    if found.seconds > MOST_SECONDS:
        raise NotEnumerableError(
            f"it would go through {found.outcomes:.1e} deals, in about {_long_time(found.seconds)} on one core"
        )
    return found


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
