"""Forecast the size and the time of one scenario. A forecast stores nothing, and changes no result."""

import dataclasses
import math
from typing import TYPE_CHECKING, NamedTuple

from cardsim.engine import precision
from cardsim.model.kernel import Kind, SolverKernel
from cardsim.model.program import Program
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

if TYPE_CHECKING:
    from cardsim.runs.pilots import CostProfile, Pilot

_INSTRUCTION_SECONDS, _SOLVE_SECONDS = 2e-10, 0.05
"""Roughly what one deal costs in each instruction, and in each solve."""
_KEPT_DEAL_SECONDS = 1e-6
_SOLVER_BUDGETS = 20
"""A solver's pilot may take this many times as long as another's, since a single deal can use up one budget."""
_MANY_MATCHES = 30_000


class Forecast(NamedTuple):
    """What to expect of a scenario, apart from solving its slow tables."""

    deals: float
    """For an enumeration, the outcomes that it stands for."""
    seconds: float
    """The processor time on this machine. Neither this nor `deals` allows for a limit on `time`."""
    at_least: bool = False
    """The pilot found too few matches to go by, so the figures are only lower bounds."""
    pilot: Tally | None = None
    """The deals and the matches of the pilot, if a condition made it count them."""
    solves: float = 0.0
    profile: "CostProfile | None" = None

    def within(self, seconds: float) -> "Forecast":
        """The same for a scenario that stops after this much processor time."""
        if self.seconds <= seconds:
            return self
        share = seconds / self.seconds
        return self._replace(deals=self.deals * share, seconds=seconds, at_least=False, solves=self.solves * share)


def rough_forecast(scenario: Scenario) -> Forecast:
    """A forecast from the games' fixed figures, with nothing dealt. It takes every deal to match."""
    if scenario.only_fills_quotas:
        return _total(list(map(rough_forecast, scenario.groups())))
    if scenario.enumeration:
        return Forecast(scenario.enumeration.outcomes, scenario.enumeration.seconds)
    limits, program = scenario.limits, scenario.plan.program
    deals: float = min(scenario.most_deals, limits.produce or math.inf)
    if limits.precision:
        steps = (1 if limits.precision.relative else 0.5) / limits.precision.error
        deals = min(deals, max(steps * steps, precision.next_check(0)))
    solves = _solves_for_each_deal(program)
    deal_seconds = program.deal_seconds + len(program.instructions) * _INSTRUCTION_SECONDS + solves * _SOLVE_SECONDS
    seconds = deals * deal_seconds + min(scenario.keep, deals) * _KEPT_DEAL_SECONDS
    is_unsure = bool(limits.produce or limits.precision) and scenario.plan.always is None
    return Forecast(deals, seconds, at_least=is_unsure and deals < scenario.most_deals, solves=deals * solves)


def forecast(scenario: Scenario, budget: float, *, may_solve: bool = True) -> Forecast:
    """A forecast from pilots of about `budget` seconds. If a slow table is missing, only a rough one can be made.

    One deal can hold a solver for minutes. Without `may_solve`, its time is taken from a fixed figure.
    """
    from cardsim.runs import pilots  # it loads NumPy

    if scenario.only_fills_quotas:
        groups = scenario.groups()
        return _total([forecast(group, budget / len(groups), may_solve=may_solve) for group in groups])
    plan = scenario.plan
    if not pilots.has_tables_at_hand(plan.program):
        return rough_forecast(scenario)
    if scenario.enumeration:
        profile = pilots.profile_enumeration(plan.program, scenario.most_deals, budget)
        return Forecast(scenario.enumeration.outcomes, profile.seconds_to[-1], profile=profile)

    def pilot_of(program: Program, *, wants_matches: bool) -> "Pilot":
        cheap = pilots.before_solver(program) if program.slow else program
        return pilots.pilot_sample(cheap, plan.size or 2**62, budget, wants_matches=wants_matches)

    program = plan.program_at(scenario.most_deals - 1)
    pilot = pilot_of(program, wants_matches=plan.always is None)
    tally, solver_seconds, solves = pilot.tally, 0.0, 0.0
    if program.slow:
        solved = pilots.pilot_solver(program, tally.deals, budget * _SOLVER_BUDGETS if may_solve else 0)
        reaching = max(tally.matches, 1) / max(tally.deals, 1)  # the share of deals that reach the solver
        solves = reaching * _solves_for_each_deal(program)
        solver_seconds = reaching * solved.deal_seconds if solved.tally.deals else solves * _SOLVE_SECONDS
        if solved.tally.deals:  # each solved deal stands for the deals that it took to find it
            tally = dataclasses.replace(solved.tally, deals=round(solved.tally.deals / reaching))

    deals = _deals_needed(scenario, tally)
    seconds = deals * (pilot.deal_seconds + solver_seconds)
    if program is not plan.program:  # the deals before direct sampling begins take longer
        plain_seconds = pilot_of(plan.program, wants_matches=False).deal_seconds
        seconds += min(deals, plan.plain_deals) * (plain_seconds - pilot.deal_seconds)
    seconds += min(scenario.keep, deals * tally.matches / max(tally.deals, 1)) * _KEPT_DEAL_SECONDS
    at_least = not tally.matches and deals < scenario.most_deals
    return Forecast(deals, seconds, at_least, tally if plan.always is None else None, deals * solves)


def _total(parts: list[Forecast]) -> Forecast:
    deals, seconds = sum(part.deals for part in parts), sum(part.seconds for part in parts)
    return Forecast(deals, seconds, any(part.at_least for part in parts), solves=sum(part.solves for part in parts))


def _deals_needed(scenario: Scenario, pilot: Tally) -> float:
    """The deals up to the nearest limit but `time`. If the pilot has no match, the next deal is taken to be one."""
    limits, deals_per_match = scenario.limits, max(pilot.deals, 1) / max(pilot.matches, 1)
    deals: float = min(scenario.most_deals, (limits.produce or math.inf) * deals_per_match)
    if limits.precision:
        needed = precision.MIN_MATCHES * deals_per_match
        if pilot.matches:
            # The test of precision is cautious about a small sample. So ask it of a large one with the same spread.
            while pilot.matches < _MANY_MATCHES:
                pilot += pilot
            needed = max(needed, pilot.deals * precision.shortfall(scenario.plan, pilot, limits.precision))
        deals = min(deals, precision.next_check(int(min(needed, deals))))
    return deals


def _solves_for_each_deal(program: Program) -> int:
    """How many answers a program's slow kernels work out for a deal that reaches them all."""
    solvers = (step for step in program.instructions if issubclass(step.kernel, SolverKernel)) if program.slow else ()
    asked = (step.items(Kind.ARGUMENT) for step in solvers)
    return sum(bool(word) for items in asked for field, word in items if field.name == "thresholds")
