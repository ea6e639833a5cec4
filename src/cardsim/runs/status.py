"""Inspect the work stored in a folder by all its shards, during a run or after it."""

import functools
import math
from typing import Any, NamedTuple

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import InputError
from cardsim.model.scenario import Scenario
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore, Line
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.progress import leading_estimate, seconds_left, seconds_spent
from cardsim.runs.resume import NotedWork, division, resume_range, resume_scenario
from cardsim.runs.upgrade import find_renamings, renamed_partials, store_renamed
from cardsim.study.jobs import BatchJob, Job
from cardsim.study.reading import restore_study


class ScenarioState(NamedTuple):
    """How far one scenario has come. The field names are the keys that `cardsim status --json` prints."""

    scenario: str
    deals: int = 0
    matches: int = 0
    fraction: float = 0.0
    stopped_by: str | None = None
    estimate: str = ""


class StoredWork:
    """A folder's study, and what the checkpoints have of it. A scenario is planned only if its notes do not suffice."""

    def __init__(self, folder: Folder, kept: KeptDeals | None = None) -> None:
        folder.require()
        record = folder.read_record()
        if not record:
            raise InputError(f"'{folder}' has no sound record of its study: run the study into it again")
        self.folder, self.record, self._kept = folder, record, kept
        self.study = restore_study(record.source, folder.files_of(record))
        self._stored = CheckpointStore(folder)
        renamings = find_renamings(record, self.study)
        if kept:  # only a merge passes this, and only a merge may write
            store_renamed(folder, self._stored, renamings)
        for partial in renamed_partials(self._stored, renamings):
            self._stored.include(Line.of(partial))
        self._noted = NotedWork(self.study, record, self._stored)

    def resume(self, scenario: Scenario) -> ScenarioRun:
        """A run that holds what the checkpoints have of a scenario."""
        return resume_scenario(scenario, self.record.seed, self._stored, self._kept)

    @functools.cached_property
    def states(self) -> dict[Job, tuple[ScenarioState, float]]:
        """The state of each job that its sweep does not skip, and the seconds that have gone into it."""
        states = ((job, self._state(job)) for job in self.study.jobs())
        return {job: state for job, state in states if state[0].stopped_by != "skipped"}

    @property
    def finished(self) -> bool:
        """Whether every scenario has ended."""
        return all(state.stopped_by for state, _ in self.states.values())

    def _state(self, job: Job) -> tuple[ScenarioState, float]:
        if (line := self._noted.final_line(job)) and line.note:
            state = ScenarioState(job.name, line.deals, line.matches, 1.0, line.note.stopped_by, line.note.estimate)
            return state, line.seconds
        if not self._noted.may_have_work(job):
            return ScenarioState(job.name), 0
        try:
            scenario = job.plan()
        except InputError:  # it may name a file that no run has read yet
            return ScenarioState(job.name), 0
        if not scenario:
            return ScenarioState(job.name, stopped_by="skipped"), 0
        run = self.resume(scenario)
        deals, matches = (sum(getattr(one.tally, count) for one in run.partials) for count in ("deals", "matches"))
        estimate = leading_estimate(run, SolvedTables(self.folder))
        state = ScenarioState(scenario.name, deals, matches, run.fraction(), run.stopped_by, estimate)
        return state, seconds_spent(run)

    def unfinished_shards(self) -> list[int]:
        """The numbers of the shards whose work is still needed."""
        numbers = set()
        for job, parts in (
            division(self.study, self.record.shards).items() if self.record.shards and not self.finished else ()
        ):
            if self.states[job][0].stopped_by or not (scenario := job.plan()):
                continue
            reached = self.resume(scenario).done.stop
            for number, deals in parts.items():
                if (
                    deals.stop > reached
                    and not resume_range(scenario, self.record.seed, self._stored, deals).stopped_by
                ):
                    numbers.add(number)
        return sorted(numbers)

    def status(self) -> dict[str, Any]:
        """The state of the work, as the plain data that `cardsim status --json` prints."""
        holders, states = locks.lock_holders(self.folder), list(self.states.values())
        projected = [seconds / state.fraction for state, seconds in states if state.fraction]
        left = seconds_left(sum(seconds for _, seconds in states), projected, len(states)) / max(1, len(holders))
        return {
            "state": "running" if holders else "finished" if self.finished else "unfinished",
            "seed": self.record.seed,
            "deals": sum(state.deals for state, _ in states),
            "seconds_left": left if math.isfinite(left) else None,
            "processes": [{"role": one.writer, "host": one.host, "pid": one.pid} for one in holders],
            "shards": self._shard_states(holders) if self.record.shards else None,
            "scenarios": [state._asdict() for state in self._scenario_states()],
        }

    def _scenario_states(self) -> list[ScenarioState]:
        """The state of each scenario, in order. Those of a batch have come equally far."""
        by_position = {}
        for job, (state, _) in self.states.items():
            by_position[job.position] = state
            if isinstance(job, BatchJob):
                deals, (_, names) = int(job.batch.deals * state.fraction), job.item.names(job.batch.rows)
                states = (ScenarioState(name, deals, deals, state.fraction, state.stopped_by) for name in names)
                by_position.update(zip((job.item.start + job.batch.rows).tolist(), states, strict=True))
        return [by_position[position] for position in sorted(by_position)]

    def _shard_states(self, holders: list[locks.LockHolder]) -> dict[str, Any]:
        """The numbers of the shards that are finished, running and missing."""
        active = {int(holder.writer.split("-")[1]) for holder in holders if holder.writer.startswith("shard")}
        unfinished = self.unfinished_shards()
        return {
            "of": self.record.shards,
            "finished": sorted(set(range(self.record.shards or 0)) - set(unfinished)),
            "running": [number for number in unfinished if number in active],
            "missing": [number for number in unfinished if number not in active],
        }
