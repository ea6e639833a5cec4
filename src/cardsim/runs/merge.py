"""Make the tables of a single run from the work of shards."""

import contextlib
import dataclasses
import datetime
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.shards import write_numbers
from cardsim.engine.threads import Threads
from cardsim.errors import RunError, plural
from cardsim.model.partial_result import Result
from cardsim.model.tally import Tally
from cardsim.results import locks
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.runs.output import Ending, failures, keeping_tracks, publish_results
from cardsim.runs.run import deal
from cardsim.runs.status import StoredWork
from cardsim.study.reading import Study


def merge(path: Path, *, partial: bool = False) -> Ending:
    """Write a folder's tables. Unless `partial`, all the work must be there."""
    began, folder = datetime.datetime.now(datetime.UTC), Folder(path)
    manifest = folder.require()
    with locks.hold_lock(folder, "merge"):
        kept = KeptDeals(folder)
        work = StoredWork(folder, kept)
        finished = all(track.stopped_by for track in work.tracks)
        if not finished and not partial:
            raise RunError(_what_is_missing(work))
        with contextlib.closing(Threads()) as workers:
            deal(keeping_tracks([track.result() for track in work.tracks], kept), workers, kept, kept.save, ())
        results = [_all_there_is(track) for track in work.tracks]
        report = publish_results(folder, _with_warnings(work, manifest), work.record.seed, results, kept, began)
    return Ending(report, failures(results), finished=finished)


def _with_warnings(work: StoredWork, manifest: Mapping[str, Any]) -> Study:
    """The stored study has lost its files' lines, but the manifest has its warnings as they were first given."""
    if "warnings" in manifest and manifest.get("study", {}).get("scenarios") == list(work.study.resolved):
        return dataclasses.replace(work.study, warnings=tuple(manifest["warnings"]))
    return work.study


def _all_there_is(track: ScenarioRun) -> Result:
    """An unfinished sample's pieces add up to a fair one, even with gaps between them."""
    if track.stopped_by or track.scenario.exact:
        return track.result()
    tally = sum((piece.tally for piece in track.pieces), Tally())
    earlier = tuple(segment for piece in track.pieces for segment in piece.earlier)
    return track.result()._replace(total=dataclasses.replace(track.done, tally=tally, earlier=earlier))


def _what_is_missing(work: StoredWork) -> str:
    shards, out = work.record.shards, shlex.quote(str(work.folder))
    numbers = work.unfinished_shards()
    if not numbers:
        return f"the run in {out} is unfinished: go on with 'cardsim run STUDY --out {out}', or merge with --partial"
    listed = write_numbers(numbers)
    commands = [f"    cardsim run STUDY --out {out} --shard {number}/{shards}" for number in numbers[:10]]
    return "\n".join(
        [
            f"{plural(len(numbers), 'shard')} of {shards} missing or unfinished: {listed}. Run each again:",
            *commands,
            *(["    ..."] if len(numbers) > len(commands) else []),
            f"On Slurm that is --array={listed}, with the same number of shards, {shards}.",
            "For tables of the work so far, merge with --partial.",
        ]
    )
