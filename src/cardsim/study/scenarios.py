"""Read the keys of one of a study's scenarios, and plan it."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

from cardsim.games import GAMES
from cardsim.model.scenario import Limits, Scenario
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.game import NotEnumerableError, ReadFile
from cardsim.query.questions import text_of
from cardsim.study.defaults import given
from cardsim.study.limits import DEFAULT_TRIALS, LIMIT_KEYS, read_limits
from cardsim.study.measures import read_questions
from cardsim.study.methods import read_method
from cardsim.study.planning import check_questions, plan_scenario
from cardsim.study.quotas import plan_quotas
from cardsim.text.entry import Entry
from cardsim.text.sharing import shared
from cardsim.text.warnings import note, warn

_MOST_GRAPH_BYTES = 5_000_000


class ScenarioRequest(NamedTuple):
    """What a scenario's keys ask for. It has been checked, but not yet planned."""

    bound: BoundQuestions
    limits: Limits
    keep: int
    replicate: int


def read_request(
    entries: Mapping[str, Entry], own: Mapping[str, Entry], read_file: ReadFile, *, by_spelling: bool, as_format_1: bool
) -> ScenarioRequest:
    """Read and check a scenario's entries. `own` are those written in the scenario itself, not in the defaults."""
    graph = _shared_graph()
    dealing = GAMES[entries["game"].choice()].deal(entries, graph, read_file)
    preset, own_names = dealing.preset, given(own)["define"].fields() if "define" in given(own) else ()
    questions = read_questions(entries, own_names, preset and preset.questions)
    if by_spelling or as_format_1:
        questions = dataclasses.replace(questions, by_spelling=by_spelling, as_format_1=as_format_1)
    # A script's own limits and printed deals are meant for a sample, so they do not apply to an enumeration.
    defaults = preset if read_method(entries) != "exact" else None
    limits = read_limits(entries, Limits() if dealing.source.size else defaults and defaults.limits)
    keep = (limits.produce or defaults.keeps) if defaults and defaults.keeps else 0
    if "keep" in entries:
        keep = 0 if _has_quotas(entries) else entries["keep"].whole_number()
    if (
        questions.by
        and "by" in own
        and not (questions.measures or dealing.claims or _has_quotas(entries) or (keep and any(questions.by_names)))
    ):
        raise entries["by"].key.error("'by' has nothing to split: add an 'average' or a 'frequency'")
    return ScenarioRequest(check_questions(graph, dealing, questions), limits, keep, read_replicate(entries))


def _has_quotas(entries: Mapping[str, Entry]) -> bool:
    return "keep" in entries and isinstance(entries["keep"].content, Mapping)


def _shared_graph() -> Graph:
    """The graph that the study's latest scenarios were added to, since what they have in common is then made once."""
    latest = shared(Graph, lambda: [Graph()], lambda _: 0)
    if latest[0].size > _MOST_GRAPH_BYTES:
        latest[0] = Graph()
    return latest[0]


def read_replicate(entries: Mapping[str, Entry]) -> int:
    """The number that gives an otherwise equal scenario other deals."""
    return entries["replicate"].whole_number() if "replicate" in entries else 0


def plan_request(entries: Mapping[str, Entry], request: ScenarioRequest) -> Scenario:
    """Plan a study's scenario, and report what cannot be done at the key that asks for it."""
    bound, limits, keep, replicate = request
    game, method = entries["game"].choice(), read_method(entries)
    quotas = None
    if _has_quotas(entries):
        has_limit = not entries.keys().isdisjoint(LIMIT_KEYS)
        alone = not has_limit and method != "exact"
        quotas = plan_quotas(entries["keep"], bound, limits if has_limit else Limits(), game, alone=alone)
        if alone:
            limits, method = Limits(), "sample"
    try:
        scenario = plan_scenario(bound, limits, method, game=game, keep=keep, replicate=replicate)
    except NotEnumerableError as reason:
        message = f"there is no exact answer here: {reason}. Use method 'auto' or 'sample'"
        raise entries["method"].error(message) from None
    is_unlimited = entries.keys().isdisjoint(LIMIT_KEYS) and limits.trials == DEFAULT_TRIALS and not scenario.plan.size
    if is_unlimited and scenario.plan.program.slow and not _has_quotas(entries):
        advice = "which can take the solver hours; set a limit, such as 'produce: 1000'"
        note(entries["game"].at.place, f"with no limit this scenario deals {DEFAULT_TRIALS:,} times, {advice}")
    if scenario.plan.always is False and not scenario.exact:
        _report_impossible_condition(scenario, bound)
    return dataclasses.replace(scenario, quotas=quotas) if quotas else scenario


def _report_impossible_condition(scenario: Scenario, bound: BoundQuestions) -> None:
    """It is an error if the scenario would wait for a match for ever, and otherwise a warning."""
    plan, limits, condition = scenario.plan, scenario.limits, text_of(bound.questions.conditions[-1])
    message = (plan.direct_program and plan.caveat) or f"no deal can meet {condition.quoted}"
    if not (limits.trials or limits.seconds or bound.dealing.source.size):
        raise condition.error(f"{message}, so the scenario would never end")
    warn(condition, "impossible condition", message, unless_explained=True)
