"""Deal a script's hand types in set proportions. Each is planned as a group of a study's quotas is."""

import dataclasses
import logging
from collections.abc import Callable, Sequence
from typing import Any

from cardsim.engine.chunk import Workers
from cardsim.errors import InputError, RunError, plural
from cardsim.games.bridge.script.hand_types import HandType, apportion
from cardsim.model.digest import digest
from cardsim.model.partial_result import Result
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.questions import Binned, Measure
from cardsim.results.mixing import mixed_order
from cardsim.runs.quotas import never_turned_up
from cardsim.runs.single import run_scenario
from cardsim.study.quotas import MAX_DEALS, PATIENCE, SOLVER_PATIENCE, cannot_occur, plan_group

_log = logging.getLogger(__name__)
_OTHER_TYPE = " other type"
"""The label of a measure that no action can have: the number, from 1, of another hand type that a deal has."""
_OVERLAP_DRAWS, _SOLVER_OVERLAP_DRAWS = 1_000_000, 20
"""So many deals are drawn for each hand type in the search for one that has another type too."""
_SIGHTINGS, _SOLVER_SIGHTINGS, _FEW_SIGHTINGS = 40_000, 400, 400
"""A frequency is measured until so many deals have matched, which gives it to 0.5%, or to 5% if they are solved."""


class Levelling:
    """The hand types of one script."""

    def __init__(self, bound: BoundQuestions, types: Sequence[HandType], key: str) -> None:
        self._bound, self._types, self._key = bound, types, key
        terms = [bound.binder.bind(one.variable.replaced_by(one.variable.value)) for one in types]
        for one, term in zip(types, terms, strict=True):
            if term.last_draw:
                raise one.variable.error(
                    f"{one.variable.quoted} has a 'rnd', but a hand type must follow from the cards"
                )
        self._is_slow = any(term.slow for term in [*terms, *bound.required])

    def deal(
        self, total: int, trials: int | None, workers: Workers, watch: Callable[[float], None], *, keeps: bool
    ) -> tuple[Tally, Any]:
        """Find each hand type's part of so many matches. Return their tally, and their rows in a mixed order.

        `watch` is called now and then with the fraction that has been found.
        """
        import numpy as np

        if keeps and total > MAX_DEALS:
            raise InputError(f"--level mixes the deals in memory, and can print at most {MAX_DEALS:,}")
        counts = apportion(total, [one.share for one in self._types])
        planned = [
            (one, count, self._plan(one, count or 1, trials, self._bound.questions.measures, keeps=keeps))
            for one, count in zip(self._types, counts, strict=True)
            if one.share
        ]
        self._search_for_overlaps(workers)
        tally, rows = Tally(), list[Any]()

        def on_progress(so_far: Tally) -> None:
            watch((tally.matches + so_far.matches) / total)

        for one, count, scenario in planned:
            if count:
                key = digest(self._key, one.name)
                result = run_scenario(scenario, key, workers=workers, on_kept=rows.append, on_progress=on_progress)
                found = self._checked(one, result, "-g")
                if found.matches < count:
                    has = f"{one.variable.quoted} has only {found.matches:,} of its {plural(count, 'deal')}"
                    raise RunError(has + ("; to deal more, use -g, as in -g 1e9" if not scenario.plan.size else ""))
                tally += found
        return tally, np.concatenate(rows)[mixed_order(counts, self._key)] if keeps else None

    def frequencies(self, workers: Workers) -> dict[str, Tally]:
        """For each hand type whose share is not 0, some deals and how many of them are its matches."""
        sightings, trials = (_SOLVER_SIGHTINGS, SOLVER_PATIENCE) if self._is_slow else (_SIGHTINGS, PATIENCE)
        planned = [(one, self._plan(one, sightings, trials, (), keeps=False)) for one in self._types if one.share]
        self._search_for_overlaps(workers)
        seen = {
            one.name: self._checked(one, run_scenario(scenario, digest(self._key, one.name), workers=workers))
            for one, scenario in planned
        }
        for name, tally in seen.items():
            if tally.matches < _FEW_SIGHTINGS:
                error = f"{100 / tally.matches**0.5:.0f}%"
                _log.warning(f"note: '{name}' turned up {plural(tally.matches, 'time')}, so it may be off by {error}")
        return seen

    def _plan(
        self, one: HandType, count: int, trials: int | None, measures: Sequence[Measure], *, keeps: bool
    ) -> Scenario:
        scenario = self._plan_tests(one, [one.variable.value], count, trials, measures, keeps=keeps)
        if scenario.plan.always is False:
            raise one.variable.error(cannot_occur(one.name, scenario))
        return scenario

    def _plan_tests(
        self,
        one: HandType,
        tests: Sequence[str],
        count: int,
        trials: int | None,
        measures: Sequence[Measure] = (),
        *,
        keeps: bool = False,
    ) -> Scenario:
        cases = (f"{other.variable.value} ? {n} : " for n, other in enumerate(self._types, 1) if other is not one)
        other_type = Measure("average", _OTHER_TYPE, (Binned(one.variable.replaced_by("".join(cases) + "0")),))
        questions = dataclasses.replace(self._bound.questions, measures=[*measures, other_type])
        bound = BoundQuestions(self._bound.graph, self._bound.dealing, questions)
        expressions = [one.variable.replaced_by(test) for test in tests]
        return plan_group(bound, expressions, count, trials, game="bridge", kept_measures=["value"] * keeps)

    def _search_for_overlaps(self, workers: Workers) -> None:
        """Look for a match of each hand type that has a later one too."""
        draws = _SOLVER_OVERLAP_DRAWS if self._is_slow else _OVERLAP_DRAWS
        for place, one in enumerate(self._types[:-1]):
            later = " or ".join(other.variable.value for other in self._types[place + 1 :])
            scenario = self._plan_tests(one, [one.variable.value, later], 1, draws)
            if scenario.plan.always is not False:
                self._refuse_overlap(one, run_scenario(scenario, digest(self._key, "overlap"), workers=workers))

    def _checked(self, one: HandType, result: Result, limit: str = "") -> Tally:
        """A hand type's tally, if it has matches and none has another type. `limit` is the flag to look for longer."""
        self._refuse_overlap(one, result)
        if not result.total.tally.matches:
            raise one.variable.error(never_turned_up(one.name, result, limit))
        return result.total.tally

    def _refuse_overlap(self, one: HandType, result: Result) -> None:
        moments = result.total.tally.moments.get(result.scenario.plan.averages[-1].table, {}).get(())
        if moments and moments.greatest:
            both = f"{one.variable.quoted} and {self._types[moments.greatest - 1].variable.quoted}"
            raise one.variable.error(f"the hand types {both} overlap: some deals that meet the condition are of both")
