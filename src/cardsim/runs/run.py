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
from cardsim.results.folder import Folder, Record
from cardsim.results.kept import KeptDeals
from cardsim.results.manifest import write_manifest
from cardsim.runs.output import Ending, failures, keeping_tracks, publish_results
from cardsim.runs.progress import Meter, PeriodicTask, Progress
from cardsim.runs.resume import explain_resume, shard_tracks, whole_tracks
from cardsim.runs.upgrade import upgrade_folder
from cardsim.study.reading import Study, restore_study

SAVE_SECONDS = (1.0, 5.0, 20.0)
"""Work is first saved after so long, then at intervals between the other two, by what a save costs."""
_WATCH_SECONDS = (0.25, 0.25, 5.0)


@dataclass(frozen=True)
class Options:
    """How to run. None of it changes a digit, but for the seed and the time."""

    workers: int | None = None
    cluster: Any = None
    """A Dask client or address."""
    seed: int | None = None
    seconds: float = math.inf
    fresh: bool = False
    shard: Shard | None = None
    watch: Callable[[Progress], None] | None = None


def default_folder(study: Path) -> Path:
    """Where a study's results go unless the user says."""
    return Path("results", study.stem)


def run_study(study: Study, out: Path, options: Options) -> Ending:
    """Deal what the folder does not hold yet. Then, unless this is a shard, write the tables."""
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
        with locks.hold_lock(folder, writer) as me:
            if not shard:
                folder.sweep_up()
            if options.fresh:
                folder.clear()
            upgrade_folder(folder, study)
            earlier = folder.read_manifest()
            seed = _record_study(folder, study, options, earlier)
            checkpoints, kept = CheckpointStore(folder, writer), KeptDeals(folder)
            if shard:
                tracks = shard_tracks(study.scenarios, seed, checkpoints.pieces, shard)
            else:
                tracks = whole_tracks(study.scenarios, seed, checkpoints.pieces, kept)
            explain_resume(tracks, seed, checkpoints.pieces, earlier.get("keys", {}))

            def save() -> None:
                kept.save()
                pieces = [piece for track in tracks for piece in track.pieces]
                checkpoints.save(me, pieces, [piece for track in tracks for piece in track.adopted])
                locks.renew(folder, me)

            deal(tracks, workers, kept, save, signals, deadline, options.watch)
            results = [track.result("interrupted" if signals else "time") for track in tracks]
            report = ""
            if not shard:
                if not signals and (keepers := keeping_tracks(results, kept)):
                    deal(keepers, workers, kept, save, signals, deadline, options.watch)
                    tracks += keepers  # after the last save: they add no work, but may be unfinished
                report = publish_results(folder, study, seed, results, kept, began)
    return Ending(report, failures(results), next(iter(signals), None), all(track.stopped_by for track in tracks))


def deal(
    tracks: Sequence[ScenarioRun],
    workers: Workers,
    kept: KeptDeals,
    save: Callable[[], None],
    signals: Sequence[int],
    deadline: float = math.inf,
    watch: Callable[[Progress], None] | None = None,
) -> None:
    """Advance the tracks until they end, a signal comes or time is up, saving on the way and at the end."""
    tasks = [PeriodicTask(save, *SAVE_SECONDS)]
    if watch:
        meter = Meter(tracks, deadline)
        tasks.append(PeriodicTask(lambda: watch(meter.read()), *_WATCH_SECONDS))
    try:
        for step in advance(tracks, workers, deadline):
            if step:
                for deals in step.kept:
                    kept.add(step.track, step.track.done, step.track.scenario.plan.keeping, deals)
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
    """Settle the seed and store it with the study, before anything is dealt."""
    recorded, shard = folder.read_record(), options.shard
    asked = study.seed if options.seed is None else options.seed
    seeds = (asked, recorded and recorded.seed, manifest.get("seed"), draw_seed())
    seed = next(seed for seed in seeds if isinstance(seed, int))
    record = Record(seed, study.source, study.files, study.identity, shard and shard.of)
    if shard:
        agreed = folder.agree(record)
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


def _is_record_of(record: Record, study: Study) -> bool:
    """An earlier cardsim may have given the same study another identity."""
    return study.identity == record.identity or study.identity == restore_study(record.source, record.files).identity
