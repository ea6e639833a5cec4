"""Save the solved rows of slow tables, and read them back.

Each table has a folder, named by a hash of what it holds and of its solver's source code. A file in it has a range of
rows, as little-endian 32-bit integers, and is named `START-STOP.CHECKSUM`. Any process gets the same rows, so shards
can share the folder without a lock, and files may overlap.
"""

import contextlib
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cardsim.errors import printable
from cardsim.model.digest import digest
from cardsim.model.program import SlowTable
from cardsim.model.version import source_digest
from cardsim.results.checksums import checksum
from cardsim.results.folder import Folder
from cardsim.results.saved_answers import SavedAnswers
from cardsim.results.writing import atomic_file

_log = logging.getLogger(__name__)
_FILE_NAME = re.compile(r"([0-9]{1,12})-([0-9]{1,12})\.[0-9a-f]{16}")


class SolvedTables:
    """The solved rows in a results folder. It is the engine's `TableStore`."""

    def __init__(self, folder: Folder, position: float | None = None) -> None:
        """A shard gives its number, divided by the number of shards, as the `position` at which it starts a table."""
        self.position = position
        self.answers = SavedAnswers(folder, is_alone=position is None)
        self._folder = folder
        self._unsaved: dict[SlowTable, dict[int, bytes]] = {}  # by their first rows
        self._damaged: set[Path] = set()

    def ranges(self, table: SlowTable) -> list[range]:
        """The rows that it holds, without reading them. The ranges may overlap."""
        unsaved = self._unsaved.get(table, {}).items()
        return [*self._files(table).values(), *(_rows(table, start, content) for start, content in unsaved)]

    def load(self, table: SlowTable, wanted: Sequence[range]) -> Iterator[tuple[int, bytes]]:
        """The first row and the bytes of each undamaged part that has any of the wanted rows."""
        for start, content in self._unsaved.get(table, {}).items():
            if _overlaps(_rows(table, start, content), wanted):
                yield start, content
        for path, rows in self._files(table).items():
            if _overlaps(rows, wanted) and (saved := self._read(table, path, rows.start)):
                yield rows.start, saved

    def add(self, table: SlowTable, start: int, content: bytes) -> None:
        """Take some rows, to be written at the next save."""
        self._unsaved.setdefault(table, {})[start] = content

    def save(self) -> None:
        """Write the rows that were added, with neighbouring parts joined in one file; and the solver's answers."""
        self.answers.save()
        for table, parts in list(self._unsaved.items()):
            for start in sorted(parts):
                joined, stop = [], start
                while stop in parts:
                    joined.append(parts.pop(stop))
                    stop = _rows(table, stop, joined[-1]).stop
                if content := b"".join(joined):
                    with atomic_file(self._path(table, start, content)) as file:
                        file.write(content)
            del self._unsaved[table]

    def _read(self, table: SlowTable, path: Path, start: int) -> bytes | None:
        with contextlib.suppress(OSError):
            content = path.read_bytes()
            if self._path(table, start, content) == path and len(content) % (4 * table.row_length) == 0:
                return content
        _log.warning(f"the solved rows in '{printable(str(path))}' are damaged, and are solved again")
        self._damaged.add(path)
        with contextlib.suppress(OSError):
            path.unlink()
            self._damaged.remove(path)  # the same name may come back, with the right content
        return None

    def _files(self, table: SlowTable) -> dict[Path, range]:
        files = {}
        for path in self._table_folder(table).glob("[0-9]*"):
            name = _FILE_NAME.fullmatch(path.name)
            if name and int(name[1]) < int(name[2]) <= table.rows and path not in self._damaged:
                files[path] = range(int(name[1]), int(name[2]))
        return files

    def _path(self, table: SlowTable, start: int, content: bytes) -> Path:
        """The checksum also covers the rows' place, so a file that was renamed or moved counts as damaged."""
        folder, stop = self._table_folder(table), _rows(table, start, content).stop
        return folder / f"{start}-{stop}.{checksum(f'{folder.name} {start} {checksum(content)}'.encode())}"

    def _table_folder(self, table: SlowTable) -> Path:
        return self._folder.solved / digest(table.function, repr(table.args), source_digest(table.sources))


def _rows(table: SlowTable, start: int, content: bytes) -> range:
    return range(start, start + len(content) // (4 * table.row_length))


def _overlaps(rows: range, others: Sequence[range]) -> bool:
    return any(other.start < rows.stop and rows.start < other.stop for other in others)
