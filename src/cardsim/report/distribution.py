"""Sort estimates that have no order of their own, such as the equities of a range's combos, into a distribution."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.errors import NotCombinableError
from cardsim.results.rows import Row
from cardsim.results.structure import Structure
from cardsim.results.weights import Member, members

LISTED_AT_EACH_END = 5
"""How many of the highest estimates are named beside a distribution, and how many of the lowest."""


class Step(NamedTuple):
    """One estimate's stretch of the curve, which runs from a share of 0 to a share of 1."""

    place: int
    """Its index among the values that were given."""
    start: float
    stop: float


def sorted_steps(values: Sequence[float], weights: Sequence[float]) -> list[Step]:
    """A step for each value, from the highest down, that is as wide as the value's share of the weights.

    A value that is NaN or has no weight gets no step.

    >>> sorted_steps([0.2, 0.9, 0.5], [3, 1, 0])
    [Step(place=1, start=0.0, stop=0.25), Step(place=0, start=0.25, stop=1.0)]
    """
    places = [place for place, value in enumerate(values) if value == value and weights[place] > 0]
    places.sort(key=lambda place: -values[place])
    totals = list(itertools.accumulate((weights[place] for place in places), initial=0.0))
    ends = itertools.pairwise(totals)
    return [
        Step(place, start / totals[-1], stop / totals[-1]) for place, (start, stop) in zip(places, ends, strict=True)
    ]


def both_ends(steps: Sequence[Step]) -> tuple[Sequence[Step], Sequence[Step]]:
    """The highest steps and the lowest, each from the top down. No step is among both."""
    count = min(LISTED_AT_EACH_END, len(steps) // 2)
    return steps[:count], steps[len(steps) - count :]


def weighted_scenarios(scenarios: Sequence[Row], structure: Structure) -> dict[str, Member]:
    """What gives the weight of each of a sweep's scenarios, by its name. It is empty if they must count equally."""
    try:
        found = members(scenarios, structure)
    except NotCombinableError:
        return {}
    return found if all(member.ways is not None for member in found.values()) else {}


def describe_shares(*, weighted: bool) -> str:
    """What runs along the bottom of a distribution."""
    return "share of the deals" if weighted else "share of the values, which count equally"
