"""How a study's deals are divided among shards that never talk to one another."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scenario import Scenario

MAX_SHARDS = 1_000_000

_LEAST_PART_DEALS = 2**18
"""A smaller part would cost more to store and merge than to deal."""


class Shard(NamedTuple):
    """Shard `number`, from 0, of `of`."""

    number: int
    of: int

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


def divide(scenarios: Sequence[Scenario], shards: int) -> list[dict[int, range]]:
    """For each scenario, the deals of each shard that has a part in it.

    Only a scenario that `trials` alone limits is split: the other limits look at a prefix, which a shard
    cannot see. The parts go round the shards in turn.
    """
    turns = itertools.cycle(range(shards))
    division = []
    for scenario in scenarios:
        deals = scenario.most_deals
        grain, least = (1, 1) if scenario.plan.program.slow else (BLOCK_DEALS, _LEAST_PART_DEALS)
        parts = max(1, min(shards, deals // least)) if scenario.limits.trials_only else 1
        edges = [deals * part // parts // grain * grain for part in range(parts)] + [deals]
        division.append({next(turns): range(*ends) for ends in itertools.pairwise(edges)})
    return division


def write_numbers(numbers: Sequence[int]) -> str:
    """Rising numbers as Slurm's `--array` takes them.

    >>> write_numbers([0, 2, 3, 4, 9])
    '0,2-4,9'
    """
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
