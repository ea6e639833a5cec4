"""Record a study and its seed in a folder. Shards use that record to check that they all run the same study."""

import logging
from collections.abc import Mapping
from typing import Any

from cardsim.errors import InputError
from cardsim.model.scenario import draw_seed
from cardsim.results import locks
from cardsim.results.checkpoints import has_checkpoints
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.manifest import write_manifest
from cardsim.study.reading import Study

_log = logging.getLogger(__name__)


def record_study(
    folder: Folder, study: Study, seed: int | None, shards: int | None, manifest: Mapping[str, Any]
) -> StudyRecord:
    """Choose the seed, store it with the study, and return that record.

    The seed is the first of these that exists: the one given, the study's, the one in the folder, and a new one.
    """
    recorded, asked = folder.read_record(), study.seed if seed is None else seed
    seeds = (asked, recorded and recorded.seed, manifest.get("seed"), draw_seed())
    chosen = next(one for one in seeds if isinstance(one, int))
    record = StudyRecord(chosen, study.source, study.files, "", shards)
    if shards:
        record = _agree(folder, record._replace(follows_others=bool(recorded)), asked)
    else:
        folder.write_record(record)
    if not manifest:
        write_manifest(folder, study, record.seed)
    return record


def _agree(folder: Folder, own: StudyRecord, asked_seed: int | None) -> StudyRecord:
    """The record that all the shards go by. A changed study replaces the last, unless shards still work on that."""
    agreed = folder.agree_on_record(own)
    if not _is_same_study(agreed, own):
        # A shard saves only after it has agreed. So one that has saved, while the record is still the old one, is old.
        holders = locks.lock_holders(folder, "shard-*")
        is_busy = any(has_checkpoints(folder, f"{holder.writer}.{holder.token}") for holder in holders)
        if (latest := folder.agree_on_record(own)) == agreed:
            if is_busy:
                raise InputError(f"shards of another study are running in '{folder}': let them end, or stop them")
            _log.info("the study has changed since the last shards; their work is used where it still fits")
            folder.replace_shards_record(latest := own._replace(follows_others=True))
        agreed = latest
    for differs, what in (
        (agreed.shards != own.shards, f"is divided into {agreed.shards} shards, not {own.shards}"),
        (not _is_same_study(agreed, own), "holds the shards of another study"),
        (asked_seed not in (None, agreed.seed), f"holds shards with the seed {agreed.seed}, not {asked_seed}"),
    ):
        if differs:
            raise InputError(f"'{folder}' {what}: run this shard as the others were, or choose a new folder")
    return agreed


def _is_same_study(agreed: StudyRecord, own: StudyRecord) -> bool:
    """Whether a record is of this study. That goes by how it is written, since the division into shards does."""
    return agreed.source == own.source and all(agreed.files.get(name, text) == text for name, text in own.files.items())
