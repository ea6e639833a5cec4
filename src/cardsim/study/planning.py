"""Plan a scenario. Studies, dealer scripts and the one-call functions all do it in these two steps.

1. `check_questions` binds the questions to a game's `Dealing`. It is quick, and finds nearly every mistake.
2. `plan_scenario` chooses between sampling and enumerating, and compiles the program.

They are separate so that a large study can report a mistake before it spends time on planning.
`cardsim.runs.single.run_scenario` runs the result.
"""

from collections.abc import Collection

from cardsim.model.scenario import EnumerationSize, Limits, Sampling, Scenario
from cardsim.query.compiling.direct_sampling import plan_sampling
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions, plan
from cardsim.query.game import Dealing
from cardsim.query.linting import lint
from cardsim.query.questions import Questions
from cardsim.study.methods import choose_enumeration
from cardsim.text.entry import MAX_COUNT


def check_questions(graph: Graph, dealing: Dealing, questions: Questions) -> BoundQuestions:
    """Bind questions to the deals in a graph. Raise `InputError` for a mistake, and warn of a likely one."""
    bound = BoundQuestions(graph, dealing, questions)
    lint(bound)
    return bound


def plan_scenario(
    bound: BoundQuestions,
    limits: Limits,
    method: str,
    *,
    game: str,
    keep: int = 0,
    kept_measures: Collection[str] = ("average", "frequency", "compare"),
    replicate: int = 0,
) -> Scenario:
    """Compile questions into a scenario that is ready to run. It has no name yet.

    If no deal can meet the condition, the scenario's `plan.always` is False. The caller decides whether that is
    an error.

    Args:
        bound: The questions and their deals, from `check_questions`.
        limits: When to stop.
        method: `sample`, `exact`, or `auto` for whichever is expected to be quicker.
        game: The game's name.
        keep: How many of the first matches to keep.
        kept_measures: The kinds of measure whose values are stored with each kept deal.
        replicate: Scenarios that differ only in this number get independent deals.

    Raises:
        NotEnumerableError: The method is `exact`, and there is no exact answer.
    """
    if enumeration := choose_enumeration(bound, limits, method, keep):
        graph = Graph()
        enumerated = BoundQuestions(graph, enumeration.deal(graph), bound.questions)
        compiled, time_limit = plan(enumerated), Limits(seconds=limits.seconds)
        sampling = Sampling(bound.fingerprint, limits) if method == "auto" else None
        others = tuple((enumerated.fingerprint_over(other.identity), other.size) for other in enumeration.others)
        size = EnumerationSize(enumeration.outcomes, enumeration.seconds, others)
        return Scenario("", game, compiled, time_limit, "exact", sampling=sampling, enumeration=size)
    compiled = plan_sampling(bound, limits.trials or MAX_COUNT, kept_measures if keep else ())
    return Scenario("", game, compiled, limits, keep=keep, replicate=replicate)
