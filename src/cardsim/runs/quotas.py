"""Run a scenario that has quotas. Each group is a run of its own, and at the end they are joined into one result."""

import logging
from collections.abc import Sequence

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import plural, quote
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally
from cardsim.results.checkpoints import StoredResults
from cardsim.results.kept import KeptDeals
from cardsim.runs.resume import resume_scenario

_log = logging.getLogger(__name__)
_MOST_NAMED = 10
_CAVEAT = "the groups were dealt to their quotas, so overall figures are for that mix, not for random deals"


def group_runs(scenario: Scenario, seed: int, stored: StoredResults, kept: KeptDeals | None) -> list[ScenarioRun]:
    """A run for each of a scenario's quotas, from the stored work."""
    return [resume_scenario(group, seed, stored, kept) for group in scenario.groups()]


def joined(results: Sequence[Result]) -> list[Result]:
    """The results of one job's runs, with those of its groups taken into that of their scenario."""
    groups = tuple(result for result in results if result.scenario.part_of)
    if not groups:
        return list(results)
    scenario = groups[0].scenario.part_of
    assert scenario
    assert scenario.quotas
    whole = next((result for result in results if not result.scenario.part_of), None)
    if not whole:
        tally, seconds = sum((one.total.tally for one in groups), Tally()), sum(one.total.seconds for one in groups)
        whole = Result(scenario, PartialResult("", tally=tally, seconds=seconds), "keep", _CAVEAT)
    whole = whole._replace(groups=groups)
    if whole.stopped_by == "error":
        return [whole]
    left_out, short, unfinished = list[str](), list[str](), None
    for quota, group in zip(scenario.quotas.groups, groups, strict=True):
        found = group.total.tally.matches
        if group.stopped_by == "error":
            return [whole._replace(stopped_by="error", message=f"in the group {quote(quota.label)}, {group.message}")]
        if group.stopped_by in ("interrupted", "time"):
            unfinished = group.stopped_by
        elif not found and quota.optional:
            left_out.append(quote(quota.label))
        elif not found and not group.scenario.limits.trials:
            return [whole._replace(stopped_by="error", message=never_turned_up(quota.label, group, "'trials'"))]
        elif found < group.scenario.keep:
            short.append(f"{quote(quota.label)} has {found:,} of {group.scenario.keep:,}")
    notes = [f"left out, since no deal turned up for them: {_listed(left_out)}"] if left_out else []
    notes += [f"the deals ran out before the quotas were full: {_listed(short)}"] if short else []
    for note in notes:
        _log.warning(f"{quote(scenario.name)}: {note}")
    message = "; ".join(filter(None, [whole.message or scenario.plan.caveat, *notes])) or None
    ending = "exhausted" if short and scenario.quotas.alone else whole.stopped_by
    return [whole._replace(stopped_by=unfinished or ending, message=message)]


def never_turned_up(label: str, group: Result, limit: str) -> str:
    """The message for a group whose run ended with no match. `limit` is how the user can ask for more deals."""
    advice = ", so it may be impossible" + (f"; to look for longer, give {limit}" if limit else "")
    advice = "" if group.stopped_by == "exhausted" else advice
    return f"the group {quote(label)} did not turn up in {plural(group.total.tally.deals, 'deal')}{advice}"


def _listed(items: Sequence[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
