"""Choose between sampling and enumerating."""

import math
from collections.abc import Mapping

from cardsim.model.scenario import Limits
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.game import Enumeration, NotEnumerableError
from cardsim.text.entry import Entry

_MAX_SECONDS = 1e5
"""An enumeration that would take one core longer than about a day is refused."""

_TIME_MARGIN = 10
"""An enumeration that runs out of time gives no answer, so its estimate must fit this many times into `time`."""


def read_method(entries: Mapping[str, Entry]) -> str:
    """The method that a scenario asks for."""
    return entries["method"].choice() if "method" in entries else "auto"


def choose_enumeration(bound: BoundQuestions, limits: Limits, method: str, keep: int) -> Enumeration | None:
    """Return the way to enumerate a scenario, or None if it is to be sampled.

    `auto` compares fixed estimates of cost and never a measured time, so its choice is the same on every machine.
    `exact` raises `NotEnumerableError` if there is no way.
    """
    if method == "sample":
        return None
    if method == "exact":
        return _find_enumeration(bound, limits, keep, math.inf)
    sampling_seconds = _sampling_seconds(limits, bound.dealing.source.deal_seconds + bound.needs.costly_seconds)
    try:
        enumeration = _find_enumeration(bound, limits, keep, sampling_seconds)
    except NotEnumerableError:
        return None
    return enumeration if enumeration.seconds <= sampling_seconds else None


def would_enumerate(method: str, limits: Limits, seconds: float, deal_seconds: float) -> bool:
    """Whether `choose_enumeration` takes an enumeration of a few `seconds`, given the time of a sampled deal."""
    if method == "sample" or limits.produce:
        return False
    return method == "exact" or seconds <= _sampling_seconds(limits, deal_seconds)


def _find_enumeration(bound: BoundQuestions, limits: Limits, keep: int, seconds: float) -> Enumeration:
    """Ask the game for an enumeration, or raise `NotEnumerableError`. It may give up on one of over `seconds`."""
    for word, is_used in (("produce", limits.produce), ("keep", keep), ("rnd", bound.binder.draws)):
        if is_used:
            raise NotEnumerableError(f"'{word}' needs sampled deals")
    if not bound.dealing.optimiser.enumerate:
        raise NotEnumerableError("these deals cannot be enumerated")
    found = bound.dealing.optimiser.enumerate(bound.needs, seconds)
    if found.seconds > _MAX_SECONDS:
        raise NotEnumerableError(
            f"it would go through {found.outcomes:.1e} deals, in about {_days_or_years(found.seconds)} on one core"
        )
    return found


def _sampling_seconds(limits: Limits, deal_seconds: float) -> float:
    """Estimate the time that sampling would take. For a `precision`, assume that a share of one half is measured."""
    deals: float = limits.trials or math.inf
    if limits.precision:
        steps = (1 if limits.precision.relative else 0.5) / limits.precision.error
        deals = min(deals, steps * steps)
    return min(deals * deal_seconds, (limits.seconds or math.inf) / _TIME_MARGIN)


def _days_or_years(seconds: float) -> str:
    days = seconds / 86400
    return f"{math.ceil(days):,} days" if days < 1000 else f"{float(f'{days / 365:.2g}'):,.0f} years"
