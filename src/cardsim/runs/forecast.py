"""What a scenario may expect of its condition, from a short pilot that stores nothing."""

import math
from typing import NamedTuple

from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scenario import Scenario

_PILOT_BLOCKS = 1000


class Forecast(NamedTuple):
    """The pilot's matches and deals."""

    matches: int
    deals: int
    seconds: float
    """How long one core of this machine would take to reach `trials`, `produce` or `time`; perhaps infinite."""


def forecast(scenario: Scenario) -> Forecast:
    """Deal a little, in the way that most of a long run would."""
    plan, limits = scenario.plan, scenario.limits
    program = plan.program_at(scenario.most_deals - 1)
    deals = min(_PILOT_BLOCKS * max(program.block_deals, BLOCK_DEALS), plan.size or 2**62)
    outcome = deal_chunk(Chunk(program, "pilot", 0, deals, None, 0))
    matches, deals = outcome.tally.matches, max(outcome.tally.deals, 1)
    needed = min(
        limits.trials or math.inf, limits.produce * deals / matches if limits.produce and matches else math.inf
    )
    seconds = min(needed, plan.size or math.inf) * outcome.seconds / deals
    return Forecast(matches, deals, min(seconds, limits.seconds or math.inf))
