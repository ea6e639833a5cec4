"""Run one scenario in memory, with no results folder.

The dealer command and the one-call functions all deal through `run_scenario`. The scenario comes from
`cardsim.study.planning.plan_scenario`, or from a study of one scenario.
"""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cardsim.engine.chunk import Workers
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.slow_tables import TableStore
from cardsim.engine.threads import Threads
from cardsim.errors import InputError
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.program import Program
from cardsim.model.scenario import Limits, Scenario
from cardsim.model.tally import Tally


def run_scenario(
    scenario: Scenario,
    key: str,
    *,
    workers: Workers | None = None,
    on_kept: Callable[[Any], None] | None = None,
    on_progress: Callable[[Tally], None] | None = None,
    stop_when: Callable[[Tally], bool] | None = None,
    store: TableStore | None = None,
) -> Result:
    """Deal a scenario until it reaches one of its limits.

    Ctrl-C raises as usual, once the threads have stopped. To get the result so far instead, call this inside
    `deferred_signals`, and have `stop_when` look at its list.

    Args:
        scenario: What to deal.
        key: Seeds the deals. With `scenario.deals_key(seed)` they are those of a study with that seed.
        workers: Workers to use and leave open, so that many calls can share them. By default, a thread for each core.
        on_kept: Called with the kept deals, in order, as they come. They are rows as in `ChunkResult.kept`.
        on_progress: Called with the tally so far, after each chunk and several times a second in between.
        stop_when: Called likewise. If it returns True the run ends, and its result is marked `interrupted`.
        store: Has what was solved earlier, and is given what is solved now. The caller saves it.

    Raises:
        InputError: A deal divided by zero, or the histograms have too many bins.
    """
    run = ScenarioRun(scenario, key, PartialResult(key))
    with contextlib.ExitStack() as stack:
        workers = workers or stack.enter_context(contextlib.closing(Threads()))
        for update in advance([run], workers, store=store):
            if update and on_kept:
                for kept in update.kept:
                    on_kept(kept.rows)
            if on_progress:
                on_progress(run.done.tally)
            if stop_when and stop_when(run.done.tally):
                break
    result = run.result()
    if result.stopped_by == "error":
        message = result.message or ""
        division = next((text for text in scenario.plan.divisions if text.quoted in message), None)
        raise division.error(message) if division else InputError(message)
    return result


def with_program(scenario: Scenario, program: Program, deals: int) -> Scenario:
    """A scenario that only runs the given program over this many deals, and keeps none."""
    plan = replace(scenario.plan, program=program, direct_program=None)
    return replace(scenario, plan=plan, limits=Limits(deals), keep=0)
