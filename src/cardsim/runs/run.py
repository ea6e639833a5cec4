"""Run a study, or one shard of it, into a folder."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardsim.engine.chunk import Workers
from cardsim.engine.cluster import Cluster
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.shards import Shard
from cardsim.engine.signals import deferred_signals
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, plural, reporting_out_of_memory
from cardsim.model.scenario import Scenario
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore, has_checkpoints
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.dealing import SAVE_SECONDS, Dealer, StudyDealer
from cardsim.runs.output import Output, RunSummary
from cardsim.runs.progress import PeriodicTask, Progress, ProgressMeter
from cardsim.runs.quotas import group_runs
from cardsim.runs.recording import record_study
from cardsim.runs.resume import explain_resume, resume_scenario
from cardsim.runs.saving import Saver
from cardsim.runs.sharding import Division
from cardsim.runs.time_left import UnplannedWork
from cardsim.runs.upgrade import upgrade_folder
from cardsim.study.jobs import Job
from cardsim.study.reading import Study

_log = logging.getLogger(__name__)
_PROGRESS_SECONDS, _PILOT_SECONDS = (0.25, 0.25, 5.0), (1.0, 0.5, 1.0)


@dataclass(frozen=True)
class Options:
    """How to run a study. Only `seed` and `seconds` can change its results."""

    workers: int | None = None
    cluster: Any = None
    """A Dask client or address."""
    seed: int | None = None
    seconds: float = math.inf
    fresh: bool = False
    shard: Shard | None = None
    on_progress: Callable[[Progress], None] | None = None


def default_folder(study: Path) -> Path:
    """The results folder of a study file, if the user names none."""
    return Path("results", study.stem)


def run_study(study: Study, out: Path, options: Options) -> RunSummary:
    """Deal whatever the folder does not hold yet. Then write the tables, unless this is a shard.

    The steps are: lock the folder, record the study and its seed, read the checkpoints, plan and deal each scenario
    from its stored work, and write the output.
    """
    deadline, folder, shard = time.monotonic() + options.seconds, Folder(out), options.shard
    if shard and options.fresh:
        raise InputError("--fresh would remove the other shards' work: choose a new folder for the shards")
    if options.workers and options.cluster is not None:
        raise InputError("a Dask cluster has its own workers: leave out the number of workers")
    writer = f"shard-{shard.number}-of-{shard.of}" if shard else "run"
    workers: Workers = Threads(options.workers) if options.cluster is None else Cluster(options.cluster)
    with contextlib.closing(workers), deferred_signals() as signals:
        folder.claim()
        with locks.hold_lock(folder, writer) as holder, reporting_out_of_memory(folder):
            if not shard:
                folder.remove_unfinished_files()
            if options.fresh:
                folder.clear()
            upgrade_folder(folder)
            earlier = folder.read_manifest()
            if (recorded := folder.read_record()) and recorded.format_version == 1:
                study.unbatch_sweeps()
            record, kept = record_study(folder, study, options.seed, shard and shard.of, earlier), KeptDeals(folder)
            if record.format_version == 1:  # this shard must fit in with those of an earlier cardsim
                study.plan_as_format_1()
            # With others' work in view, a shard that runs again knows better how far it must go.
            is_new = (
                shard and record.format_version > 1 and not (record.follows_others or has_checkpoints(folder, writer))
            )
            store = CheckpointStore(folder, writer, reads_shards=not is_new)
            solved = SolvedTables(folder, shard.number / shard.of if shard else None)
            saver = Saver(folder, holder, study, record, store, kept, solved)
            dealer = Dealer(workers, kept, saver.save, signals, deadline, solved)
            with contextlib.closing(Output(folder, study, record.seed, kept, has_tables=not shard)) as output:
                finished = _deal_study(study, options, dealer, saver, output, earlier.get("keys", {}))
                report = output.write()
    return RunSummary(report, output.failures, next(iter(signals), None), finished)


def _deal_study(
    study: Study, options: Options, dealer: Dealer, saver: Saver, output: Output, earlier_keys: Mapping[str, str]
) -> bool:
    """Deal the study, or a shard's part of it, and return whether that is finished."""
    seed, stored = saver.seed, saver.store
    shard = options.shard
    division = Division(study, saver.record) if shard else None
    jobs = division.jobs_of(shard.number) if division and shard else list(study.jobs())
    # What was finished earlier must be planned again only for the tables, so it need not hold up the rest.
    done = {job for job in jobs if saver.noted.final_line(job)} if stored else set()
    jobs.sort(key=done.__contains__)
    scenarios = sum(job.size for job in jobs)

    def start(job: Job, scenario: Scenario) -> list[ScenarioRun]:
        has_groups = not (division and shard) or division.quotas_shard(job) == shard.number
        groups = group_runs(scenario, seed, stored, dealer.kept) if has_groups else []
        if scenario.only_fills_quotas:
            return groups
        if division and shard:
            return [*division.start(job, scenario, shard.number, stored), *groups]
        return [resume_scenario(scenario, seed, stored, dealer.kept), *groups]

    def explain(runs: Sequence[ScenarioRun], is_all: bool) -> None:
        if is_all:
            explain_resume(runs, seed, stored, earlier_keys, resumes=saver.noted.are_resumed(jobs))
        elif done:
            _log.info(f"resuming with {sum(job.size for job in done):,} of {plural(scenarios, 'scenario')} finished")

    meter = ProgressMeter(jobs, UnplannedWork(jobs, done, start), dealer.workers, dealer.deadline)
    dealer.tasks.append(PeriodicTask(meter.run_pilots, *_PILOT_SECONDS))
    dealer.tasks.append(PeriodicTask(lambda: saver.save_progress(meter), *SAVE_SECONDS))
    if show := options.on_progress:
        dealer.tasks.append(PeriodicTask(lambda: show(meter.read()), *_PROGRESS_SECONDS))
    study_dealer = StudyDealer(dealer, saver, start, output, meter, explain)
    study_dealer.run(jobs)
    saver.save_progress(meter)
    study.note_skipped()
    return study_dealer.finished
