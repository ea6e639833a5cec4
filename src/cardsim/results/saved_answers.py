"""Save what an outside solver has found, and read it back.

Each save adds a file of records, as `cardsim.model.answers` describes them, that is named by its checksum. An answer is
true whoever found it, so shards share the folder without a lock.
"""

import contextlib
import logging
from pathlib import Path

from cardsim.errors import printable
from cardsim.model.answers import answer_files, file_name, merge_answers
from cardsim.results.folder import Folder
from cardsim.results.writing import atomic_file

_log = logging.getLogger(__name__)


class SavedAnswers:
    """The solver's answers in a results folder."""

    def __init__(self, folder: Folder, *, is_alone: bool = False) -> None:
        """A process that has the folder to itself joins the files that it finds into one."""
        self._folder, self._is_alone = folder, is_alone
        self._merged: bytes | None = None
        self._unmerged: list[bytes] = []
        self._unsaved: list[bytes] = []

    def load(self) -> bytes:
        """All the answers so far, sorted. The files are read only the first time."""
        if self._merged is None:
            files = {path: content for path in answer_files(self._folder.path) if (content := self._read(path))}
            self._merged = merge_answers(files.values())
            if self._is_alone and len(files) > 1:
                for path in files.keys() - {self._write(self._merged)}:
                    with contextlib.suppress(OSError):
                        path.unlink()
        if self._unmerged:
            self._merged, self._unmerged = merge_answers([self._merged, *self._unmerged]), []
        return self._merged

    def add(self, records: bytes) -> None:
        """Take some answers, to be written at the next save."""
        self._unmerged.append(records)
        self._unsaved.append(records)

    def save(self) -> None:
        """Write the answers that were added."""
        if content := merge_answers(self._unsaved):
            self._write(content)
        self._unsaved.clear()

    def _write(self, content: bytes) -> Path:
        with atomic_file(path := self._folder.answers / file_name(content)) as file:
            file.write(content)
        return path

    def _read(self, path: Path) -> bytes:
        try:
            content = path.read_bytes()
        except OSError as error:
            _log.warning(f"cannot read '{printable(str(path))}' ({error.strerror}), so its deals are solved again")
            return b""
        if file_name(content) == path.name:
            return content
        _log.warning(f"the double-dummy results in '{printable(str(path))}' are damaged, and are solved again")
        with contextlib.suppress(OSError):
            path.unlink()
        return b""
