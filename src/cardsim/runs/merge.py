"""Merge the work of shards into the tables that a single run would have written."""

import contextlib
import dataclasses
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.shards import write_numbers
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, RunError, plural
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.tally import Tally
from cardsim.results import locks
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.results.manifest import manifest_study
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.dealing import Dealer
from cardsim.runs.output import Output, RunSummary
from cardsim.runs.quotas import joined
from cardsim.runs.saving import Saver
from cardsim.runs.status import StoredWork
from cardsim.study.jobs import Job
from cardsim.study.reading import Study


def merge(path: Path, *, partial: bool = False) -> RunSummary:
    """Write a folder's tables from its stored work. Unless `partial` is set, missing work is an error."""
    folder = Folder(path)
    manifest = folder.require()
    with locks.hold_lock(folder, "merge") as holder, contextlib.closing(Threads()) as workers:
        kept = KeptDeals(folder)
        work = StoredWork(folder, kept)
        if not (partial or work.finished):
            raise RunError(_what_is_missing(work))
        solved = SolvedTables(folder)
        saver = Saver(folder, holder, work.study, work.record, work.store, kept, solved)
        with contextlib.closing(Output(folder, work.study, work.record.seed, kept)) as output:
            dealer, finished = Dealer(workers, kept, saver.save, solved=solved), True
            for job in work.study.jobs():
                if result := _result_of(job, work, dealer, saver):
                    finished &= result.stopped_by != "interrupted"
                    output.add(job, result)
            _keep_line_numbers(work.study, manifest)
            return RunSummary(output.write(), output.failures, finished=finished)


def _result_of(job: Job, work: StoredWork, dealer: Dealer, saver: Saver) -> Result | None:
    """A job's result from the stored work, with the little that the shards have left, and any missing kept deals."""
    try:
        scenario = job.plan()
    except InputError as error:
        return Result(job.stand_in(), PartialResult(""), "error", str(error))
    if not scenario:
        return None
    groups = [run.result() for run in work.resume_groups(scenario)]
    dealer.complete_kept_deals(groups, work.record.seed)
    if scenario.only_fills_quotas:
        return joined(groups)[0]
    run = work.resume(scenario)
    if work.waits_for_merge(job):
        saver.running = [(job, run)]
        dealer.deal([run])
        saver.end_turn()
        saver.save()
    dealer.complete_kept_deals([run.result()], work.record.seed)
    return joined([_result_so_far(run), *groups])[0]


def _keep_line_numbers(study: Study, manifest: Mapping[str, Any]) -> None:
    """Give the study the manifest's warnings, which have the line numbers that the stored study has lost."""
    recorded = manifest.get("study", {})
    if "warnings" in manifest and recorded.get("scenarios") == manifest_study(study, 0)["scenarios"]:
        study.warnings = manifest["warnings"]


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
