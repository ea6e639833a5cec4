"""From one scenario's keys to its plan."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

from cardsim.games import GAMES
from cardsim.model.scenario import Limits, Sampling, Scenario
from cardsim.query.compiling.direct_sampling import plan_sampling
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions, plan
from cardsim.query.game import ReadFile
from cardsim.query.linting import lint
from cardsim.query.questions import text_of
from cardsim.study.defaults import given
from cardsim.study.limits import read_limits
from cardsim.study.measures import read_questions
from cardsim.study.methods import choose_enumeration, read_method
from cardsim.text.entry import MAX_COUNT, Entry
from cardsim.text.warnings import warn


class ScenarioRequest(NamedTuple):
    """A scenario that has been understood, which is quick and finds nearly every mistake, but not yet planned."""

    bound: BoundQuestions
    limits: Limits
    keep: int
    replicate: int


def read_request(
    entries: Mapping[str, Entry], own: Mapping[str, Entry], read_file: ReadFile, *, by_spelling: bool
) -> ScenarioRequest:
    """What some entries ask for. `own` are those that the scenario does not have from the defaults."""
    graph = Graph()
    dealing = GAMES[entries["game"].choice()].deal(entries, graph, read_file)
    preset, own_names = dealing.preset, given(own)["define"].fields() if "define" in given(own) else ()
    questions = read_questions(entries, own_names, preset and preset.questions)
    questions = dataclasses.replace(questions, by_spelling=True) if by_spelling else questions
    sampled = preset if read_method(entries) != "exact" else None  # its limits and kept deals are for a sample
    limits = read_limits(entries, Limits() if dealing.source.size else sampled and sampled.limits)
    keep = (limits.produce or sampled.keeps) if sampled and sampled.keeps else 0
    keep = entries["keep"].whole_number() if "keep" in entries else keep
    if questions.by and "by" in own and not (questions.measures or dealing.claims):
        raise entries["by"].key.error("'by' has nothing to split: add an 'average' or a 'frequency'")
    replicate = entries["replicate"].whole_number() if "replicate" in entries else 0
    bound = BoundQuestions(graph, dealing, questions)
    lint(bound)
    return ScenarioRequest(bound, limits, keep, replicate)


def plan_request(name: str, entries: Mapping[str, Entry], asked: ScenarioRequest) -> Scenario:
    """Choose the method, and compile the questions for it."""
    (bound, limits, keep, replicate), game = asked, entries["game"].choice()
    dealing, questions = bound.dealing, bound.questions
    if enumeration := choose_enumeration(entries, bound, limits, keep):
        sampling, graph = Sampling(bound.fingerprint, limits) if read_method(entries) == "auto" else None, Graph()
        compiled = plan(BoundQuestions(graph, enumeration.deal(graph), questions))
        return Scenario(name, game, compiled, Limits(seconds=limits.seconds), "exact", sampling=sampling)
    compiled = plan_sampling(bound, limits.trials or MAX_COUNT, ("average", "frequency") if keep else ())
    if compiled.always is False:
        condition = text_of(questions.conditions[-1])
        clash = (compiled.direct_program and compiled.caveat) or f"no deal can meet {condition.quoted}"
        if not (limits.trials or limits.seconds or dealing.source.size):
            raise condition.error(f"{clash}, so the scenario would never end")
        warn(condition, "impossible condition", clash, unless_explained=True)
    return Scenario(name, game, compiled, limits, keep=keep, replicate=replicate)
