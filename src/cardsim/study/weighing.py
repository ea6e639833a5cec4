"""Work out what a results folder must record of a sweep's scenario, so that the sweep can be combined later."""

from cardsim.errors import NotCombinableError
from cardsim.games import GAMES
from cardsim.model.partial_result import Result
from cardsim.model.scenario import Likelihood, Weighting
from cardsim.study.jobs import BatchJob, Job


def weigh_job(job: Job, result: Result) -> tuple[Weighting | None, Likelihood | None]:
    """The weighting of a job's sweep, if it has one, and over a game's list how likely its scenario is.

    The scenarios of a batch have no likelihood, since they count for their numbers of deals.
    """
    item, scenario, sweep = job.item, result.scenario, job.item.sweep
    if not sweep.values:
        return None, None
    weighting = Weighting(item.number, item.base_name(item.entries), tuple(sweep.lists))
    if not sweep.lists or not result.total.tally.deals:
        return weighting, None
    try:
        if not (check := GAMES[scenario.game].check_lists):
            raise NotCombinableError(f"it goes over a list that is not for {scenario.game}")
        check(item.entries, sweep.lists, isinstance(job, BatchJob))
        deals = result.total.tally.deals if scenario.exact else None
        return weighting, scenario.weigh and scenario.weigh(sweep.cases(sweep.combination(job.number)), deals)
    except NotCombinableError as reason:
        return weighting._replace(refusal=str(reason)), None
