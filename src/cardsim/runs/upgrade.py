"""Find the work that cardsim 0.1 stored under keys that have since changed.

That version identified a call such as `in_range(p1, AA KK)` by its text without blanks, so two calls with different
meanings could share a key. Such a call is now identified by its meaning. The folder's record says which study the work
was for, so planning that study in both ways gives the old and the new name of every key and tally.
"""

import collections
import dataclasses
import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from cardsim.errors import InputError
from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Scenario
from cardsim.results.checkpoints import CheckpointStore, StoredResults, write_checkpoint
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.kept import KeptDeals
from cardsim.study.reading import Study, restore_study

_OLD_STREAM = 3
"""The version of the deal stream in cardsim 0.1."""
_RENAMED_STREAM = 0
"""A sample's deals depend on its key. Under a new key they cannot be dealt again, like those of an old stream."""
_CALLS_KNOWN_BY_MEANING = re.compile(r"in_range|shape")


class Renaming(NamedTuple):
    """The old and the new names of one scenario's stored work."""

    old_key: str
    new_key: str
    names: Mapping[str, str]
    """From the old name of each tally and kept column to its new one."""
    exact: bool

    def apply(self, partial: PartialResult) -> PartialResult:
        """Return a partial result with its key and its tallies renamed."""
        counts = {self.names.get(name, name): table for name, table in partial.tally.counts.items()}
        moments = {self.names.get(name, name): table for name, table in partial.tally.moments.items()}
        tally = dataclasses.replace(partial.tally, counts=counts, moments=moments)
        stream = partial.stream if self.exact else _RENAMED_STREAM
        return dataclasses.replace(partial, key=self.new_key, tally=tally, stream=stream)


def upgrade_folder(folder: Folder) -> None:
    """Copy any work with outdated keys to its new keys. Call this before a run replaces the folder's record."""
    record = folder.read_record()
    if not record or record.format_version > 1:
        return
    if not _CALLS_KNOWN_BY_MEANING.search(json.dumps([record.source, record.files])):
        return
    try:
        renamings = find_renamings(record, restore_study(record.source, record.files))
    except InputError:  # it may need an extra that is no longer installed
        return
    if renamings:
        store_renamed(folder, CheckpointStore(folder), renamings)


def store_renamed(folder: Folder, stored: StoredResults, renamings: list[Renaming]) -> None:
    """Copy kept deals and partial results to their new names. The results go last, as they mark the copy as done."""
    if partials := renamed_partials(stored, renamings):
        kept = KeptDeals(folder)
        for old_key, new_key, names, _ in renamings:
            kept.copy(PartialResult(old_key, stream=_OLD_STREAM), PartialResult(new_key, stream=_RENAMED_STREAM), names)
        write_checkpoint(folder, "run.upgrade", partials)


def find_renamings(record: StudyRecord, study: Study) -> list[Renaming]:
    """Find the scenarios of a record whose keys have changed. `study` is the recorded study as it is planned today."""
    if record.format_version > 1 or record.identity == study.identity:
        return []
    old_study = restore_study(record.source, record.files, by_spelling=True)
    by_old_key: dict[str, list[Renaming]] = collections.defaultdict(list)
    for old, new in zip(old_study.scenarios, study.scenarios, strict=True):
        new_names = _stored_names(new)
        names = {name: new_names.get(label, name) for label, name in _stored_names(old).items()}
        by_old_key[old.key(record.seed)].append(Renaming(old.key(record.seed), new.key(record.seed), names, new.exact))
    # If different scenarios shared an old key, there is no telling which the work belongs to, so it is not reused.
    return [
        first
        for first, *others in by_old_key.values()
        if first.new_key != first.old_key and all(other.new_key == first.new_key for other in others)
    ]


def renamed_partials(stored: StoredResults, renamings: list[Renaming]) -> list[PartialResult]:
    """The stored results under their new names, except where the new key already has results."""
    return [
        renaming.apply(partial)
        for renaming in renamings
        if renaming.new_key not in stored
        for partial in stored.get(renaming.old_key, ())
        if partial.stream == _OLD_STREAM
    ]


def _stored_names(scenario: Scenario) -> dict[tuple[str, str, int], str]:
    """Map the kind, label and occurrence of each tally and kept column to the name that it is stored under."""
    plan, uses = scenario.plan, collections.Counter[str]()
    names = {("average", one.label, 0): one.table for one in plan.averages}
    names |= {("frequency", one.label, 0): one.table for one in plan.frequencies}
    for label, column, *_ in plan.keeping.columns:
        names["kept", label, uses[label]] = column
        uses[label] += 1
    return names
