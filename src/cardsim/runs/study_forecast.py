"""Forecast a whole study for `cardsim check`: its first scenarios one by one, and the others from a sample."""

import bisect
import functools
import math
import time
from collections.abc import Hashable

from cardsim.engine.cores import granted_cores
from cardsim.model.program import SlowTable
from cardsim.model.scenario import Scenario
from cardsim.runs.forecast import Forecast, forecast, rough_forecast
from cardsim.runs.stratified import StratifiedSample
from cardsim.study.jobs import BatchJob, Job
from cardsim.study.reading import Study

_MOST_SINGLY = 30
"""So many of the first scenarios each get a forecast."""
_PILOT_SECONDS, _SHORT_PILOT_SECONDS = 0.1, 0.01
_SINGLY_SECONDS, _SAMPLE_SECONDS = 3.0, 2.0
"""Once those scenarios' pilots have taken the first, the rest are short. The sample ends after the second."""
_BRIEF_SECONDS = 0.03
"""One of them that is sure to take less needs no pilot, which might have to compile kernels."""
_TABLE_PILOT_SECONDS, _MOST_TABLE_PILOTS = 0.5, 4
_JOB_SECONDS, _BATCHED_SECONDS = 5e-4, 1e-5
"""Roughly what it takes to start a scenario, to save it, and to write its rows; and the same for one in a batch."""


class StudyForecast:
    """Plans every scenario of a study, which raises `InputError` for the first mistake, and runs the pilots."""

    def __init__(self, study: Study, reading_seconds: float) -> None:
        """`reading_seconds` is the time that it took to read the study, in which some of it was planned."""
        self._study = study
        self.scenarios = 0
        """How many there are, without those that a sweep skips."""
        self.first: dict[str, Forecast] = {}
        """The forecasts of the first scenarios, by name."""
        self.tables: dict[SlowTable, float] = {}
        """The processor time to solve each slow table."""
        self.at_least = False
        """Whether some scenario has only a lower bound."""
        self.planning_seconds = reading_seconds
        """The time outside dealing, which more cores do not shorten."""
        self.dealing_seconds = 0.0
        """The processor time of the dealing, and of solving the tables."""

        first, others = self._plan_all()
        self._pilot_tables()
        self._pilot_each(first)
        self._pilot_sample(others)
        self.dealing_seconds += others.total() + sum(self.tables.values())

    @functools.cached_property
    def cores(self) -> int:
        """This machine's cores. Counting them loads joblib, which takes longer than checking a small study."""
        return granted_cores()

    @property
    def seconds(self) -> float:
        """The time that a run from the start should take, on all the cores."""
        return self.planning_seconds + self.dealing_seconds / self.cores

    def _plan_all(self) -> tuple[list[Job], StratifiedSample]:
        """Return the first jobs, and a sample of the others. No plan is kept."""
        first, others, began = list[Job](), StratifiedSample(), time.process_time()
        for job in self._study.jobs():
            if not (scenario := job.plan()):
                continue
            self.scenarios += job.size
            self.planning_seconds += _JOB_SECONDS + _BATCHED_SECONDS * job.size
            for table in scenario.plan.program.slow_tables:
                self.tables.setdefault(table, table.rows * table.row_seconds)
            if len(first) < _MOST_SINGLY and not isinstance(job, BatchJob):
                first.append(job)
            else:
                guess = rough_forecast(scenario).within(self._time_limit(scenario)).seconds
                others.add(_kind(scenario, guess), job.position, guess)
        self._study.note_skipped()
        self.planning_seconds += time.process_time() - began
        return first, others

    def _pilot_each(self, jobs: list[Job]) -> None:
        end = time.process_time() + _SINGLY_SECONDS
        for scenario in filter(None, map(Job.plan, jobs)):
            budget = _PILOT_SECONDS if time.process_time() < end else _SHORT_PILOT_SECONDS
            self.first[scenario.name] = rough_forecast(scenario) if _is_brief(scenario) else forecast(scenario, budget)
            self.dealing_seconds += self._seconds(scenario, self.first[scenario.name])

    def _pilot_tables(self) -> None:
        """Measure the largest of the slow tables. The others go by their fixed figures."""
        for table in sorted(self.tables, key=self.tables.__getitem__, reverse=True)[:_MOST_TABLE_PILOTS]:
            if self.tables[table] > _TABLE_PILOT_SECONDS:
                from cardsim.runs.pilots import pilot_table

                self.tables[table] = pilot_table(table, _TABLE_PILOT_SECONDS)

    def _pilot_sample(self, others: StratifiedSample) -> None:
        end, items = time.process_time() + _SAMPLE_SECONDS, self._study.items
        while time.process_time() < end and (position := others.draw()) is not None:
            item = items[bisect.bisect_right(items, position, key=lambda item: item.start) - 1]
            number = position - item.start
            scenario = (BatchJob if number in item.batches else Job)(item, number).plan()
            assert scenario
            others.record(position, self._seconds(scenario, forecast(scenario, _SHORT_PILOT_SECONDS)))

    def _seconds(self, scenario: Scenario, expected: Forecast) -> float:
        """A scenario's processor time in the run. If that is only a lower bound, so is the total."""
        expected = expected.within(self._time_limit(scenario))
        self.at_least |= expected.at_least
        return expected.seconds

    def _time_limit(self, scenario: Scenario) -> float:
        """The processor time that its `time` allows: that limit counts as if every core had been at the scenario."""
        return scenario.limits.seconds * self.cores if scenario.limits.seconds else math.inf


def _is_brief(scenario: Scenario) -> bool:
    """Whether its fixed figures suffice: no condition or precision leaves its size open, and it is over in a moment."""
    is_sized = scenario.exact or (scenario.plan.always is not None and not scenario.limits.precision)
    return is_sized and rough_forecast(scenario).seconds < _BRIEF_SECONDS


def _kind(scenario: Scenario, guess: float) -> Hashable:
    """What scenarios have in common if they are likely to take about as long."""
    plan, power_of_two = scenario.plan, math.frexp(guess)[1]
    return scenario.game, scenario.method, plan.always, plan.program.slow, *map(bool, scenario.limits), power_of_two
