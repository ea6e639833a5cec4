"""Save a run's work: kept deals, solved tables, partial results with a note on each, and any file read late."""

import itertools
import math
import operator
from collections.abc import Sequence

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.model.partial_result import PartialResult
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore, Line, Note
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.kept import KeptDeals
from cardsim.results.saved_progress import SavedProgress, save_progress
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.progress import ProgressMeter, count_deals, leading_estimate
from cardsim.runs.resume import NotedWork
from cardsim.study.jobs import Job
from cardsim.study.reading import Study

_MOST_ESTIMATES = 2000
"""In a study with more scenarios, the notes on finished ones have no estimate. Nobody reads so long a status."""


class Saver:
    """Saves the work of one run or shard."""

    def __init__(
        self,
        folder: Folder,
        holder: locks.LockHolder,
        study: Study,
        record: StudyRecord,
        store: CheckpointStore,
        kept: KeptDeals,
        solved: SolvedTables,
    ) -> None:
        self.record, self.seed = record, record.seed
        self.store = store
        self.noted = NotedWork(study, record, self.store)
        self.running: Sequence[tuple[Job, ScenarioRun]] = ()
        """The scenarios that are being dealt."""
        self._folder, self._holder, self._study, self._kept = folder, holder, study, kept
        self._solved = solved
        self._stored_files = set(record.files)
        self._lines: dict[ScenarioRun, tuple[list[PartialResult], list[Line]]] = {}  # so that each is encoded once

    def save(self) -> None:
        """Write all the work so far to disk."""
        self._kept.save()
        self._solved.save()
        for name in (files := self._study.files).keys() - self._stored_files:
            self._folder.store_late_file(name, files[name])
            self._stored_files.add(name)
        self.store.save(self._holder, [line for job, run in self.running for line in self._lines_of(job, run)])
        locks.renew(self._folder, self._holder)

    def save_progress(self, meter: ProgressMeter) -> None:
        """Save the estimate of the time left, for `cardsim status`. A finished run removes it, but not a shard."""
        left, progress = meter.seconds_left(), None
        if math.isfinite(left) and (left or self._holder.writer != "run"):
            shares = itertools.islice(meter.shares_done().items(), _MOST_ESTIMATES)
            progress = SavedProgress(meter.seconds_spent, left, {self.noted.name(job): share for job, share in shares})
        if math.isfinite(left):
            save_progress(self._folder, self.record, self._holder.writer, progress)

    def end_turn(self) -> None:
        """Take the work of the running scenarios into the store, since they are no longer being dealt."""
        for job, run in self.running:
            for line in self._lines_of(job, run):
                self.store.add(line, is_final=bool(run.stopped_by) and run.scenario.is_one_run)
        self.running = ()
        self._lines.clear()

    def note_end(self, job: Job, reason: str) -> None:
        """Record that a job ended with nothing dealt."""
        self.store.add(Line.of(PartialResult(""), Note(self.noted.name(job), reason)), is_final=True)

    def _lines_of(self, job: Job, run: ScenarioRun) -> list[Line]:
        """The lines for a run's work so far. They take the place of the stored ones that it has reused."""
        partials, earlier = run.partials, self._lines[run][0] if run in self._lines else []
        if not partials and run.table_builds:
            return [Line.of(PartialResult(""), Note(self.noted.name(job)))]  # tells `status` to look at its tables
        if not earlier or len(partials) != len(earlier) or not all(map(operator.is_, partials, earlier)):
            note = Note(self.noted.name(job))
            if run.stopped_by and run.is_whole and run.scenario.is_one_run:
                estimate = leading_estimate(run) if self._study.size <= _MOST_ESTIMATES else ""
                by_weight = count_deals(run.scenario, run.partials) if run.scenario.enumeration else None
                first_note = Note(note.job, run.stopped_by, estimate, by_weight)
            else:
                first_note = note
            notes = [first_note if partial is run.done else note for partial in partials]
            encoded = dict(zip(map(id, earlier), self._lines[run][1], strict=True)) if earlier else {}
            lines = [
                line if (line := encoded.get(id(partial))) and line.note == own else Line.of(partial, own)
                for partial, own in zip(partials, notes, strict=True)
            ]
            self._lines[run] = partials, lines
            # An equal scenario's line stays, since its note tells of that scenario.
            texts = {line.text for line in lines}
            self.store.supersede(run.reused, texts, lambda name: name != note.job and self.noted.is_in_study(name))
        return self._lines[run][1]
