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
from cardsim.model.digest import digest
from cardsim.model.scenario import Scenario, draw_seed
from cardsim.results import locks
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.kept import KeptDeals
from cardsim.results.manifest import write_manifest
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.dealing import Dealer, StudyDealer
from cardsim.runs.output import Output, RunSummary
from cardsim.runs.progress import PeriodicTask, Progress, ProgressMeter
from cardsim.runs.resume import explain_resume, resume_range, resume_scenario, shard_ranges
from cardsim.runs.saving import Saver
from cardsim.runs.upgrade import upgrade_folder
from cardsim.study.jobs import Job
from cardsim.study.reading import Study, restore_study

_log = logging.getLogger(__name__)
_PROGRESS_SECONDS = (0.25, 0.25, 5.0)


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
            record, kept = _record_study(folder, study, options, earlier), KeptDeals(folder)
            solved = SolvedTables(folder, shard.number / shard.of if shard else None)
            saver = Saver(folder, holder, study, record, kept, solved)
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
    ranges = shard_ranges(study, options.shard) if options.shard else None
    jobs = [job for job in study.jobs() if ranges is None or job in ranges]
    # What was finished earlier must be planned again only for the tables, so it need not hold up the rest.
    done = {job for job in jobs if saver.noted.final_line(job)} if stored else set()
    jobs.sort(key=done.__contains__)
    scenarios = sum(job.size for job in jobs)

    def start(job: Job, scenario: Scenario) -> list[ScenarioRun]:
        if ranges is None:
            return [resume_scenario(scenario, seed, stored, dealer.kept)]
        return [resume_range(scenario, seed, stored, ranges[job])]

    def explain(runs: Sequence[ScenarioRun], is_all: bool) -> None:
        if is_all:
            explain_resume(runs, seed, stored, earlier_keys)
        elif done:
            _log.info(f"resuming with {sum(job.size for job in done):,} of {plural(scenarios, 'scenario')} finished")

    meter = ProgressMeter(len(jobs), scenarios, dealer.deadline)
    if show := options.on_progress:
        dealer.tasks.append(PeriodicTask(lambda: show(meter.read()), *_PROGRESS_SECONDS))
    study_dealer = StudyDealer(dealer, saver, start, output, meter, explain)
    study_dealer.run(jobs)
    study.note_skipped()
    return study_dealer.finished


def _record_study(folder: Folder, study: Study, options: Options, manifest: dict[str, Any]) -> StudyRecord:
    """Choose the seed, store it with the study, and return that record. A shard must agree with the first shard's.

    The seed is the first of these that exists: the one asked for, the one in the folder, and a newly drawn one.
    """
    recorded, shard = folder.read_record(), options.shard
    asked = study.seed if options.seed is None else options.seed
    seeds = (asked, recorded and recorded.seed, manifest.get("seed"), draw_seed())
    seed = next(seed for seed in seeds if isinstance(seed, int))
    record = StudyRecord(seed, study.source, study.files, digest(study.source, study.files), shard and shard.of)
    if shard:
        agreed = folder.agree_on_record(record)
        for differs, what in (
            (agreed.shards != shard.of, f"is divided into {agreed.shards} shards, not {shard.of}"),
            (not _is_same_study(agreed, record, study), "holds the shards of another study"),
            (asked not in (None, agreed.seed), f"holds shards with the seed {agreed.seed}, not {asked}"),
        ):
            if differs:
                raise InputError(f"'{folder}' {what}: run this shard as the others were, or choose a new folder")
        record = agreed
    else:
        folder.write_record(record)
    if not manifest:
        write_manifest(folder, study, record.seed)
    return record


def _is_same_study(agreed: StudyRecord, own: StudyRecord, study: Study) -> bool:
    """Whether a record is of this study. If it is written differently, both must be planned to tell."""
    if agreed.source == own.source and all(agreed.files.get(name, text) == text for name, text in own.files.items()):
        return True
    return study.identity == restore_study(agreed.source, agreed.files).identity
