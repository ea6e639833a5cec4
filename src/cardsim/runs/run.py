"""Run a study, or one shard of it, into a folder."""

import contextlib
import datetime
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardsim.engine.chunk import Workers
from cardsim.engine.cluster import Cluster
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.shards import Shard
from cardsim.engine.signals import deferred_signals
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, RunError
from cardsim.model.scenario import draw_seed
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.kept import KeptDeals
from cardsim.results.manifest import write_manifest
from cardsim.runs.output import RunSummary, failures, publish_results, runs_for_missing_deals
from cardsim.runs.progress import PeriodicTask, Progress, ProgressMeter
from cardsim.runs.resume import explain_resume, resume_scenarios, resume_shard
from cardsim.runs.upgrade import upgrade_folder
from cardsim.study.reading import Study, restore_study

SAVE_SECONDS = (1.0, 5.0, 20.0)
"""When work is first saved, and then the least and the greatest interval between saves."""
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

    The steps are: lock the folder, record the study and its seed, resume each scenario from the checkpoints, deal and
    save periodically, deal again for any kept deals that are missing, and write the output.
    """
    began, deadline = datetime.datetime.now(datetime.UTC), time.monotonic() + options.seconds
    folder, shard = Folder(out), options.shard
    if shard and options.fresh:
        raise InputError("--fresh would remove the other shards' work: choose a new folder for the shards")
    if options.workers and options.cluster is not None:
        raise InputError("a Dask cluster has its own workers: leave out the number of workers")
    writer = f"shard-{shard.number}-of-{shard.of}" if shard else "run"
    workers: Workers = Threads(options.workers) if options.cluster is None else Cluster(options.cluster)
    with contextlib.closing(workers), deferred_signals() as signals:
        folder.claim()
        with locks.hold_lock(folder, writer) as holder:
            if not shard:
                folder.remove_unfinished_files()
            if options.fresh:
                folder.clear()
            upgrade_folder(folder, study)
            earlier = folder.read_manifest()
            seed = _record_study(folder, study, options, earlier)
            checkpoints, kept = CheckpointStore(folder, writer), KeptDeals(folder)
            if shard:
                runs = resume_shard(study.scenarios, seed, checkpoints.partials, shard)
            else:
                runs = resume_scenarios(study.scenarios, seed, checkpoints.partials, kept)
            explain_resume(runs, seed, checkpoints.partials, earlier.get("keys", {}))

            def save() -> None:
                kept.save()
                partials = [partial for run in runs for partial in run.partials]
                checkpoints.save(holder, partials, [partial for run in runs for partial in run.reused])
                locks.renew(folder, holder)

            deal(runs, workers, kept, save, signals, deadline, options.on_progress)
            results = [run.result("interrupted" if signals else "time") for run in runs]
            report = ""
            if not shard:
                if not signals and (extra_runs := runs_for_missing_deals(results, seed, kept)):
                    deal(extra_runs, workers, kept, save, signals, deadline, options.on_progress)
                    runs += extra_runs  # only now, since their tallies must not be saved, but they may be unfinished
                report = publish_results(folder, study, seed, results, kept, began)
    return RunSummary(report, failures(results), next(iter(signals), None), all(run.stopped_by for run in runs))


def deal(
    runs: Sequence[ScenarioRun],
    workers: Workers,
    kept: KeptDeals,
    save: Callable[[], None],
    signals: Sequence[int],
    deadline: float = math.inf,
    on_progress: Callable[[Progress], None] | None = None,
) -> None:
    """Deal until the scenarios end, a signal arrives or the deadline passes. Save periodically, and at the end."""
    tasks = [PeriodicTask(save, *SAVE_SECONDS)]
    if on_progress:
        meter = ProgressMeter(runs, deadline)
        tasks.append(PeriodicTask(lambda: on_progress(meter.read()), *_PROGRESS_SECONDS))
    try:
        for update in advance(runs, workers, deadline):
            if update:
                for deals in update.kept:
                    kept.add(update.run, update.run.done, update.run.scenario.plan.keeping, deals)
            if signals:
                break
            for task in tasks:
                task.run_if_due()
    except BaseException:
        with contextlib.suppress(RunError):  # the first failure is the one to report
            save()
        raise
    save()


def _record_study(folder: Folder, study: Study, options: Options, manifest: dict[str, Any]) -> int:
    """Choose the seed, store it with the study, and return it. A shard must agree with the first shard's record.

    The seed is the first of these that exists: the one asked for, the one in the folder, and a newly drawn one.
    """
    recorded, shard = folder.read_record(), options.shard
    asked = study.seed if options.seed is None else options.seed
    seeds = (asked, recorded and recorded.seed, manifest.get("seed"), draw_seed())
    seed = next(seed for seed in seeds if isinstance(seed, int))
    record = StudyRecord(seed, study.source, study.files, study.identity, shard and shard.of)
    if shard:
        agreed = folder.agree_on_record(record)
        for differs, what in (
            (agreed.shards != shard.of, f"is divided into {agreed.shards} shards, not {shard.of}"),
            (not _is_record_of(agreed, study), "holds the shards of another study"),
            (asked not in (None, agreed.seed), f"holds shards with the seed {agreed.seed}, not {asked}"),
        ):
            if differs:
                raise InputError(f"'{folder}' {what}: run this shard as the others were, or choose a new folder")
        seed = agreed.seed
    else:
        folder.write_record(record)
    if not manifest:
        write_manifest(folder, study, seed, {})
    return seed


def _is_record_of(record: StudyRecord, study: Study) -> bool:
    """Whether a record is of this study. Its identity is computed again, in case an earlier cardsim wrote it."""
    return study.identity == record.identity or study.identity == restore_study(record.source, record.files).identity
