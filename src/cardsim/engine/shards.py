"""Divide a scenario's deals among shards, which are processes that do not communicate with one another."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scenario import Limits, Scenario
from cardsim.text.entry import MAX_COUNT

MAX_SHARDS = 1_000_000

_MIN_PART_DEALS = 2**18
"""A smaller part would cost more to store and merge than to deal."""
_MIN_PART_MATCHES = 8
"""A shard needs a few matches of its own to tell when `produce` has been reached."""


class Shard(NamedTuple):
    """One of `of` shards. `number` counts from 0."""

    number: int
    of: int

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


def count_parts(scenario: Scenario, shards: int) -> int:
    """Into how many parts a scenario is divided, given the number of shards."""
    return _count_parts(scenario.limits, scenario.most_deals, shards, slow=scenario.plan.program.slow)


def most_parts(limits: Limits, shards: int) -> int:
    """As `count_parts`, for a scenario that is not planned yet, going only by its limits."""
    return _count_parts(limits, limits.trials or MAX_COUNT, shards, slow=False)


def _count_parts(limits: Limits, deals: int, shards: int, *, slow: bool) -> int:
    if limits.seconds:  # that limit is on the sum of all the work, which no shard can see
        return 1
    by_matches = limits.produce // _MIN_PART_MATCHES if limits.produce else shards
    return max(1, min(shards, deals if slow else deals // _MIN_PART_DEALS, by_matches))


def split_evenly(scenario: Scenario, parts: int) -> list[range]:
    """The deals of each part of a scenario that only `trials` limits."""
    deals, alignment = scenario.most_deals, 1 if scenario.plan.program.slow else BLOCK_DEALS
    edges = [deals * part // parts // alignment * alignment for part in range(parts)] + [deals]
    return list(itertools.starmap(range, itertools.pairwise(edges)))


def write_numbers(numbers: Sequence[int]) -> str:
    """Write ascending numbers in the form that Slurm's `--array` takes.

    >>> write_numbers([0, 2, 3, 4, 9])
    '0,2-4,9'
    """
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
