"""Store kept deals as they come, and write each scenario's table of them.

A part is a Parquet file with every match in one range of a sequence of deals. Its name gives that range and
a checksum. Parts may overlap, so it does not matter who wrote them, or in what pieces.
"""

import contextlib
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.engine.scenario_run import Kept
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.plan import Keeping
from cardsim.results.checksums import checksum
from cardsim.results.folder import Folder
from cardsim.results.parquet import read_arrow, reading, writing
from cardsim.results.writing import atomic_file

_log = logging.getLogger(__name__)
_PART_NAME = re.compile(r"([0-9]+)-([0-9]+)-[0-9a-f]{16}\.parquet")
_PART_DEALS = 2**17
"""More would compress little better, and cost memory."""
_SMALL_PART_DEALS = 2**12
"""A part with fewer is rewritten as it grows, so that a night of rare matches leaves one file."""


class Gap(NamedTuple):
    """So many matches are wanted, and may be found among the deals from `start` up to `stop`."""

    start: int
    stop: int
    matches: int


@dataclass
class _OpenPart:
    folder: Path
    keeping: Keeping
    start: int
    stop: int
    rows: list[Any] = field(default_factory=list)
    saved_as: Path | None = None
    saved_stop: int = -1


class KeptDeals:
    """The kept deals of all a folder's scenarios."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._open: dict[object, _OpenPart] = {}
        self._unsaved = 0
        self._sound: dict[Path, bool] = {}

    def add(self, owner: object, piece: PartialResult, keeping: Keeping, kept: Kept) -> None:
        """Take deals from one owner, which mostly follow on from its last."""
        part = self._open.get(owner)
        if part and part.stop != kept.start:
            self._save(part)
        if not part or part.stop != kept.start:
            part = self._open[owner] = _OpenPart(
                self._parts_folder(piece.key, piece.stream), keeping, kept.start, kept.start
            )
        part.stop = kept.stop
        if len(kept.rows) or not part.rows:
            part.rows.append(kept.rows)
        self._unsaved += len(kept.rows)
        if self._unsaved >= _PART_DEALS:
            self.save()

    def save(self) -> None:
        """Put all that was added on the disk."""
        for owner, part in list(self._open.items()):
            if part.saved_stop != part.stop:
                self._save(part)
            if sum(map(len, part.rows)) >= _SMALL_PART_DEALS / len(self._open):
                del self._open[owner]
        self._unsaved = 0

    def missing(self, result: Result) -> Gap | None:
        """What the store lacks of the deals that a scenario should keep. An earlier stream's cannot be dealt again."""
        piece, keep = result.total, result.scenario.keep
        reached, wanted = 0, min(keep, piece.tally.matches)
        for stop, table in self._tables(piece, keep, ["deal"]) if keep else ():
            reached, wanted = stop, wanted - len(table)
        if not wanted:
            return None
        ahead = (one for one in piece.segments if one.stream == piece.stream and one.stop > reached)
        return next((Gap(max(one.start, reached), one.stop, wanted) for one in ahead), Gap(0, 0, wanted))

    def copy(self, old: PartialResult, new: PartialResult, columns: Mapping[str, str]) -> None:
        """Store the kept deals of one sequence as those of another, with some columns renamed."""
        import pyarrow as pa

        for start, stop, path in self._parts(self._parts_folder(old.key, old.stream)):
            if self._is_sound(path):
                table = read_arrow(path)
                renamed = pa.table({columns.get(name, name): table[name] for name in table.column_names})
                self._write_part(self._parts_folder(new.key, new.stream), start, stop, renamed)

    def write_table(self, result: Result, path: Path, swept: Mapping[str, Any]) -> None:
        """Write a scenario's first matches, with a column for each measure and each sweep."""
        import numpy as np

        keeping = result.scenario.plan.keeping
        empty = as_table(keeping, np.empty((0, 1 + keeping.cards + len(keeping.values)), np.int64))
        with writing(path, labelled(keeping, empty, swept).schema, use_dictionary=False) as writer:
            for _, table in self._tables(result.total, result.scenario.keep, None):
                if len(table):
                    writer.write_table(labelled(keeping, table, swept))

    def _tables(self, piece: PartialResult, keep: int, columns: list[str] | None) -> Iterator[tuple[int, Any]]:
        """The first matches within a piece, each once, and with each table the deal that has been reached.

        They end at the first gap that dealing could fill. What an earlier stream did not keep is passed over.
        """
        wanted = min(keep, piece.tally.matches)
        for segment in piece.segments:
            reached = segment.start
            for start, stop, path in self._parts(self._parts_folder(piece.key, segment.stream)):
                if start > reached or reached == segment.stop or not wanted:
                    break
                if stop > reached and self._is_sound(path):
                    with reading(path) as file:
                        table = file.read(columns, use_threads=False)
                    first, last = table["deal"].to_numpy().searchsorted([reached, segment.stop], "right").tolist()
                    table = table[first:last][:wanted]
                    reached, wanted = min(stop, segment.stop), wanted - len(table)
                    yield reached, table
            if reached < segment.stop and segment.stream == piece.stream:
                return

    def _parts(self, folder: Path) -> list[tuple[int, int, Path]]:
        """The range of deals and the path of each part, by their first deals and then from the longest."""
        names = filter(None, (_PART_NAME.fullmatch(path.name) for path in folder.glob("*")))
        parts = [(int(name[1]), int(name[2]), folder / name[0]) for name in names]
        return sorted(parts, key=lambda part: (part[0], -part[1]))

    def _is_sound(self, path: Path) -> bool:
        if path not in self._sound:
            self._sound[path] = False
            with contextlib.suppress(OSError):
                self._sound[path] = path.stem.endswith(checksum(path.read_bytes()))
                if not self._sound[path]:
                    _log.warning(f"the kept deals in '{path}' are damaged, and are dealt again")
                    path.unlink()
        return self._sound[path]

    def _save(self, part: _OpenPart) -> None:
        import numpy as np

        path = self._write_part(part.folder, part.start, part.stop, as_table(part.keeping, np.concatenate(part.rows)))
        if part.saved_as and part.saved_as != path:
            with contextlib.suppress(OSError):
                part.saved_as.unlink()
        part.saved_as, part.saved_stop = path, part.stop

    def _write_part(self, folder: Path, start: int, stop: int, table: Any) -> Path:
        import pyarrow as pa
        import pyarrow.parquet as pq

        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, use_dictionary=False)
        content = sink.getvalue()
        path = folder / f"{start}-{stop}-{checksum(content)}.parquet"
        with atomic_file(path) as file:
            file.write(content)
        self._sound[path] = True
        return path

    def _parts_folder(self, key: str, stream: int) -> Path:
        return self._folder.kept / f"{key}-{stream}"


def as_table(keeping: Keeping, rows: Any) -> Any:
    """`deal` counts from 1. A measure's column is named by its digest, since labels may change."""
    import pyarrow as pa

    deals, *values = rows.T
    hands = keeping.notation(values[: keeping.cards], len(rows))
    return pa.table({"deal": deals + 1, **hands, **dict(zip(keeping.values, values[keeping.cards :], strict=True))})


def labelled(keeping: Keeping, table: Any, swept: Mapping[str, Any]) -> Any:
    """A table from `as_table` as users see it: with labels for digests, and a column for each sweep and each tag."""
    import pyarrow as pa

    columns = {name: table[name] for name in table.column_names if name not in keeping.values}
    for label, stored in keeping.columns:
        names = (label if number == 1 else f"{label}_{number}" for number in range(1, len(columns) + 2))
        columns[next(name for name in names if name not in columns)] = table[stored]
    tags = {**swept, **dict(keeping.tags)}
    return pa.table(
        columns | {name: pa.repeat(value, len(table)) for name, value in tags.items() if name not in columns}
    )
