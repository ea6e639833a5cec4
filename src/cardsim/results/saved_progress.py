"""A run's own estimate of the work that it has left, saved for `cardsim status`. No result depends on it."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.results.checksums import checksummed_line, read_checksummed_line
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.writing import remove, write_text


class SavedProgress(NamedTuple):
    """How far one run or shard had come when it last saved."""

    seconds_spent: float
    seconds_left: float
    shares: dict[str, float]
    """For enumerations, by their names in notes, the share of their cost that this process has done, if not all."""


def save_progress(folder: Folder, record: StudyRecord, writer: str, progress: SavedProgress | None) -> None:
    """Save a writer's progress. With None, remove what it saved before."""
    if progress:
        write_text(_path(folder, writer), checksummed_line([_study(record), *progress]))
    else:
        remove(_path(folder, writer))


def read_progress(folder: Folder, record: StudyRecord) -> dict[str, SavedProgress]:
    """The saved progress by its writer's name, without any that is damaged or is of another study."""
    found = {}
    for path in folder.progress.glob("[!.]*.json"):
        with contextlib.suppress(OSError):  # its writer may just have removed it
            if (fields := read_checksummed_line(path.read_bytes())) and fields[0] == _study(record):
                found[path.stem] = SavedProgress(*fields[1:])
    return found


def _path(folder: Folder, writer: str) -> Path:
    return folder.progress / f"{writer}.json"


def _study(record: StudyRecord) -> str:
    return digest(record.seed, record.source)
