"""Inspect the work stored in a folder by all its shards, during a run or after it."""

import math
from typing import Any

from cardsim.engine.shards import divide
from cardsim.errors import InputError
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.runs.progress import leading_estimate, seconds_left
from cardsim.runs.resume import resume_range, resume_scenarios
from cardsim.runs.upgrade import find_renamings, renamed_partials, store_renamed
from cardsim.study.reading import restore_study


class StoredWork:
    """A folder's study, with a `ScenarioRun` for each scenario that holds what the checkpoints have of it."""

    def __init__(self, folder: Folder, kept: KeptDeals | None = None) -> None:
        folder.require()
        record = folder.read_record()
        if not record:
            raise InputError(f"'{folder}' has no sound record of its study: run the study into it again")
        self.folder, self.record = folder, record
        self.study = restore_study(record.source, record.files)
        self._stored = CheckpointStore(folder).partials
        renamings = find_renamings(record, self.study)
        if kept:  # only a merge passes this, and only a merge may write
            store_renamed(folder, self._stored, renamings)
        for partial in renamed_partials(self._stored, renamings):
            self._stored.setdefault(partial.key, []).append(partial)
        self.runs = resume_scenarios(self.study.scenarios, record.seed, self._stored, kept)

    def unfinished_shards(self) -> list[int]:
        """The numbers of the shards whose work is still needed."""
        numbers = set()
        division = divide(self.study.scenarios, self.record.shards) if self.record.shards else ()
        for run, parts in zip(self.runs, division, strict=False):
            for number, deals in () if run.stopped_by else parts.items():
                part = resume_range(run.scenario, self.record.seed, self._stored, deals)
                if not part.stopped_by and deals.stop > run.done.stop:
                    numbers.add(number)
        return sorted(numbers)

    def status(self) -> dict[str, Any]:
        """The state of the work, as the plain data that `cardsim status --json` prints."""
        holders = locks.lock_holders(self.folder)
        finished = all(run.stopped_by for run in self.runs)
        left = seconds_left(self.runs) / max(1, len(holders))
        scenarios = [
            {
                "scenario": run.scenario.name,
                "deals": sum(partial.tally.deals for partial in run.partials),
                "matches": sum(partial.tally.matches for partial in run.partials),
                "fraction": run.fraction(),
                "stopped_by": run.stopped_by,
                "estimate": leading_estimate(run),
            }
            for run in self.runs
        ]
        return {
            "state": "running" if holders else "finished" if finished else "unfinished",
            "seed": self.record.seed,
            "deals": sum(partial.tally.deals for run in self.runs for partial in run.partials),
            "seconds_left": left if math.isfinite(left) else None,
            "processes": [{"role": one.writer, "host": one.host, "pid": one.pid} for one in holders],
            "shards": self._shard_states(holders) if self.record.shards else None,
            "scenarios": scenarios,
        }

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
