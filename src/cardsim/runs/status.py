"""Inspect the work stored in a folder by all its shards, during a run or after it."""

import functools
import statistics
from typing import Any, NamedTuple

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import InputError
from cardsim.model.scenario import Scenario
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore, Line
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.results.saved_progress import SavedProgress, read_progress
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.progress import count_deals, leading_estimate
from cardsim.runs.quotas import group_runs
from cardsim.runs.resume import NotedWork, resume_scenario
from cardsim.runs.sharding import Division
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
        """Only a merge gives `kept`, and only a merge may write."""
        folder.require()
        record = folder.read_record()
        if not record:
            raise InputError(f"'{folder}' has no sound record of its study: run the study into it again")
        self.folder, self.record, self._kept = folder, record, kept
        self.study = restore_study(record.source, folder.files_of(record))
        if record.format_version == 1:
            self.study.plan_as_format_1()
        self.store = CheckpointStore(folder, "merge" if kept else None)
        renamings = find_renamings(record, self.study)
        if kept:
            store_renamed(folder, self.store, renamings)
        for partial in renamed_partials(self.store, renamings):
            self.store.include(Line.of(partial))
        self._noted = NotedWork(self.study, record, self.store)
        self._lacking: dict[Job, set[int]] = {}  # for each unfinished job that has work, the shards that it waits for

    @functools.cached_property
    def _division(self) -> Division:
        return Division(self.study, self.record)

    def resume(self, scenario: Scenario) -> ScenarioRun:
        """A run that holds what the checkpoints have of a scenario."""
        return resume_scenario(scenario, self.record.seed, self.store, self._kept)

    def resume_groups(self, scenario: Scenario) -> list[ScenarioRun]:
        """The same for each of its quotas."""
        return group_runs(scenario, self.record.seed, self.store, self._kept)

    @functools.cached_property
    def states(self) -> dict[Job, tuple[ScenarioState, float]]:
        """The state of each job that its sweep does not skip, and the seconds that have gone into it."""
        states = ((job, self._state(job)) for job in self.study.jobs())
        return {job: state for job, state in states if state[0].stopped_by != "skipped"}

    @property
    def finished(self) -> bool:
        """Whether every scenario has ended, or waits only for the merge."""
        return all(state.stopped_by or self.waits_for_merge(job) for job, (state, _) in self.states.items())

    def waits_for_merge(self, job: Job) -> bool:
        """Whether the shards have done their parts of a job, and a merge must find where it ends."""
        return job in self.states and self._lacking.get(job) == set()

    def _state(self, job: Job) -> tuple[ScenarioState, float]:
        if (line := self._noted.final_line(job)) and line.note:
            deals, matches = line.note.by_weight or (line.deals, line.matches)
            state = ScenarioState(job.name, deals, matches, 1.0, line.note.stopped_by, line.note.estimate)
            return state, line.seconds
        if not self._noted.may_have_work(job):
            return ScenarioState(job.name), 0
        try:
            scenario = job.plan()
        except InputError:  # it may name a file that no run has read yet
            return ScenarioState(job.name), 0
        if not scenario:
            return ScenarioState(job.name, stopped_by="skipped"), 0
        return self._state_with_quotas(job, scenario) if scenario.quotas else self._state_of_run(job, scenario)

    def _state_with_quotas(self, job: Job, scenario: Scenario) -> tuple[ScenarioState, float]:
        groups = self.resume_groups(scenario)
        fraction, seconds = statistics.mean(run.fraction() for run in groups), sum(run.seconds_done for run in groups)
        if scenario.only_fills_quotas:
            deals, matches = count_deals(scenario, [run.done for run in groups])
            state = ScenarioState(scenario.name, deals, matches, 1.0, "keep")
        else:
            state, own_seconds = self._state_of_run(job, scenario)
            seconds += own_seconds
        if all(run.stopped_by for run in groups):
            return state, seconds
        if self.record.shards:
            self._lacking[job] = self._lacking.get(job, set()) | {self._division.quotas_shard(job)}
        return state._replace(fraction=min(fraction, state.fraction), stopped_by=None), seconds

    def _state_of_run(self, job: Job, scenario: Scenario) -> tuple[ScenarioState, float]:
        run = self.resume(scenario)
        fraction = self._division.fraction(run) if self.record.shards and not run.stopped_by else run.fraction()
        if self.record.shards and not run.stopped_by:
            lacking = self._division.unfinished_shards(job, scenario, self.store)
            self._lacking |= {job: lacking} if lacking or not scenario.limits.trials_only else {}
        # Only the run's pilot can tell how much of an enumeration's cost lies before its position.
        name = self._noted.name(job)
        if not run.stopped_by and (shares := [one.shares[name] for one in self._progress if name in one.shares]):
            fraction = min(sum(shares), 0.999)
        deals, matches = count_deals(scenario, run.partials)
        estimate = leading_estimate(run, SolvedTables(self.folder))
        return ScenarioState(scenario.name, deals, matches, fraction, run.stopped_by, estimate), run.seconds_done

    @functools.cached_property
    def _progress(self) -> list[SavedProgress]:
        """What the run last saved of its progress, or else what each of the shards did."""
        saved, shards = read_progress(self.folder, self.record), self.record.shards
        if not shards or any(holder.writer == "run" for holder in locks.lock_holders(self.folder)):
            return [saved["run"]] if "run" in saved else []
        return [progress for writer, progress in saved.items() if writer.endswith(f"-of-{shards}")]

    def _seconds_left(self, processes: int) -> float | None:
        """The time left by the runs' own estimates. A shard that has saved none counts as an average one."""
        if self.finished:
            return 0
        each = [progress.seconds_left for progress in self._progress]
        if each and self.record.shards and not any(one.writer == "run" for one in locks.lock_holders(self.folder)):
            usual = statistics.mean(progress.seconds_spent + progress.seconds_left for progress in self._progress)
            each += [usual] * (self.record.shards - len(each))
        if any(each):
            return max(*each, sum(each) / processes)
        # An earlier cardsim, or a run that was killed at once, saved no estimate.
        states = self.states.values()
        projected = [seconds / state.fraction for state, seconds in states if state.fraction]
        if not projected:
            return None
        return max(0, statistics.mean(projected) * len(states) - sum(seconds for _, seconds in states)) / processes

    def unfinished_shards(self) -> list[int]:
        """The numbers of the shards whose work is still needed."""
        unfinished = [job for job, (state, _) in self.states.items() if self.record.shards and not state.stopped_by]
        lacking = (self._lacking[job] if job in self._lacking else self._division.shards_for(job) for job in unfinished)
        return sorted(set[int]().union(*lacking))

    def status(self) -> dict[str, Any]:
        """The state of the work, as the plain data that `cardsim status --json` prints."""
        holders, states = locks.lock_holders(self.folder), list(self.states.values())
        return {
            "state": "running" if holders else "finished" if self.finished else "unfinished",
            "seed": self.record.seed,
            "deals": sum(state.deals for state, _ in states),
            "seconds_left": self._seconds_left(max(1, len(holders))),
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
                _, names = job.item.names(job.batch.rows)
                deals = (int(count * state.fraction) for count in job.batch.deals.tolist())
                states = (
                    ScenarioState(name, n, n, state.fraction, state.stopped_by)
                    for name, n in zip(names, deals, strict=True)
                )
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
