"""Divide a study's deals among shards, which are processes that do not communicate with one another."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scenario import Scenario

MAX_SHARDS = 1_000_000

_MIN_PART_DEALS = 2**18
"""A smaller part would cost more to store and merge than to deal."""


class Shard(NamedTuple):
    """One of `of` shards. `number` counts from 0."""

    number: int
    of: int

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


def divide(scenarios: Sequence[Scenario], shards: int) -> list[dict[int, range]]:
    """For each scenario, map the number of each shard that works on it to that shard's range of deals.

    A scenario is split only if `trials` is its only limit. The other limits depend on all the earlier deals, which a
    shard cannot see. The parts are given to the shards round-robin.
    """
    turns = itertools.cycle(range(shards))
    division = []
    for scenario in scenarios:
        deals = scenario.most_deals
        alignment, min_deals = (1, 1) if scenario.plan.program.slow else (BLOCK_DEALS, _MIN_PART_DEALS)
        parts = max(1, min(shards, deals // min_deals)) if scenario.limits.trials_only else 1
        edges = [deals * part // parts // alignment * alignment for part in range(parts)] + [deals]
        division.append({next(turns): range(*ends) for ends in itertools.pairwise(edges)})
    return division


def write_numbers(numbers: Sequence[int]) -> str:
    """Write ascending numbers in the form that Slurm's `--array` takes.

    >>> write_numbers([0, 2, 3, 4, 9])
    '0,2-4,9'
    """
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
