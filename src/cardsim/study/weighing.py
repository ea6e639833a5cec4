"""Work out what a results folder must record of a sweep's scenario, so that the sweep can be combined later."""

from cardsim.errors import NotCombinableError
from cardsim.games import GAMES
from cardsim.model.partial_result import Result
from cardsim.model.scenario import Likelihood, Weighting
from cardsim.study.jobs import BatchJob, Item, Job


def weigh_job(job: Job, result: Result) -> tuple[Weighting | None, Likelihood | None]:
    """The weighting of a job's sweep, if it has one, and over a game's list how likely its scenario is."""
    scenario, sweep = result.scenario, job.item.sweep
    if not sweep.values:
        return None, None
    weighting = _weighting(job.item)
    if not sweep.lists or not result.total.tally.deals:
        return weighting, None
    try:
        _check_lists(job.item, scenario.game)
        deals = result.total.tally.deals if scenario.exact else None
        return weighting, scenario.weigh and scenario.weigh(sweep.cases(sweep.combination(job.number)), deals)
    except NotCombinableError as reason:
        return weighting._replace(refusal=str(reason)), None


def weigh_batch(job: BatchJob, game: str) -> list[Weighting]:
    """The weighting of each of a batch's scenarios. They need no likelihood, since they share a few `per_deal`."""
    weighting = _weighting(job.item)
    if not weighting.listed:
        return [weighting] * job.size
    try:
        _check_lists(job.item, game)
        factors = list(map(str, job.batch.weigh(job.item.sweep.list_values)))
    except NotCombinableError as reason:
        return [weighting._replace(refusal=str(reason))] * job.size
    by_factor = {factor: weighting._replace(per_deal=factor) for factor in set(factors)}
    return [by_factor[factor] for factor in factors]


def _weighting(item: Item) -> Weighting:
    return Weighting(item.number, item.base_name(item.entries), tuple(item.sweep.lists))


def _check_lists(item: Item, game: str) -> None:
    if not (check := GAMES[game].check_lists):
        raise NotCombinableError(f"it goes over a list that is not for {game}")
    check(item.entries, item.sweep.lists)
