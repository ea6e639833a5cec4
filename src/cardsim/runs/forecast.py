"""Forecast a scenario's rate of matches and its time for `cardsim check`, from a short pilot run."""

import contextlib
import math
from typing import NamedTuple

from cardsim.engine.threads import Threads
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scenario import Scenario
from cardsim.runs.single import DealingError, run_scenario, with_program

_PILOT_BLOCKS = 1000


class Forecast(NamedTuple):
    """The pilot's matches and deals, and the time that they predict."""

    matches: int
    deals: int
    seconds: float
    """How long one core of this machine would take to reach `trials`, `produce` or `time`. It may be infinite."""


def forecast(scenario: Scenario) -> Forecast:
    """Run a pilot with the program that would make most of the scenario's deals."""
    plan, limits = scenario.plan, scenario.limits
    program = plan.program_at(scenario.most_deals - 1)
    pilot = with_program(scenario, program, _PILOT_BLOCKS * max(program.block_deals, BLOCK_DEALS))
    try:
        with contextlib.closing(Threads(1)) as workers:
            done = run_scenario(pilot, "pilot", workers=workers).total
    except DealingError as error:  # the real run has other deals, and reports the error if it meets it
        done = error.done
    matches, deals = done.tally.matches, max(done.tally.deals, 1)
    needed = min(
        limits.trials or math.inf, limits.produce * deals / matches if limits.produce and matches else math.inf
    )
    seconds = min(needed, plan.size or math.inf) * done.seconds / deals
    return Forecast(matches, deals, min(seconds, limits.seconds or math.inf))
