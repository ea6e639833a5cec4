"""Merge the work of shards into the tables that a single run would have written."""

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
from cardsim.runs.output import RunSummary, failures, publish_results, runs_for_missing_deals
from cardsim.runs.run import deal
from cardsim.runs.status import StoredWork
from cardsim.study.reading import Study


def merge(path: Path, *, partial: bool = False) -> RunSummary:
    """Write a folder's tables from its stored work. Unless `partial` is set, missing work is an error."""
    began, folder = datetime.datetime.now(datetime.UTC), Folder(path)
    manifest = folder.require()
    with locks.hold_lock(folder, "merge"):
        kept = KeptDeals(folder)
        work = StoredWork(folder, kept)
        finished = all(run.stopped_by for run in work.runs)
        if not finished and not partial:
            raise RunError(_what_is_missing(work))
        with contextlib.closing(Threads()) as workers:
            deal(
                runs_for_missing_deals([run.result() for run in work.runs], work.record.seed, kept),
                workers,
                kept,
                kept.save,
                (),
            )
        results = [_result_so_far(run) for run in work.runs]
        report = publish_results(folder, _with_warnings(work, manifest), work.record.seed, results, kept, began)
    return RunSummary(report, failures(results), finished=finished)


def _with_warnings(work: StoredWork, manifest: Mapping[str, Any]) -> Study:
    """Return the study with the manifest's warnings, which have the line numbers that the stored study has lost."""
    if "warnings" in manifest and manifest.get("study", {}).get("scenarios") == list(work.study.resolved):
        work.study.warnings = manifest["warnings"]
    return work.study


def _result_so_far(run: ScenarioRun) -> Result:
    """A scenario's result from all its stored work. The ranges of a sample add up to a fair sample even with gaps."""
    if run.stopped_by or run.scenario.exact:
        return run.result()
    tally = sum((partial.tally for partial in run.partials), Tally())
    earlier = tuple(segment for partial in run.partials for segment in partial.earlier)
    return run.result()._replace(total=dataclasses.replace(run.done, tally=tally, earlier=earlier))


def _what_is_missing(work: StoredWork) -> str:
    """A message that says which shards are unfinished, and how to finish them."""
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
