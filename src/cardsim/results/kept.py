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

from cardsim.engine.track import Kept
from cardsim.model.plan import Keeping
from cardsim.model.scenario import Piece, Result
from cardsim.results.folder import Folder
from cardsim.results.parquet import reading, writing
from cardsim.results.sealing import checksum
from cardsim.results.writing import atomic_file

_log = logging.getLogger(__name__)
_PART_NAME = re.compile(r"([0-9]+)-([0-9]+)-([0-9a-f]{16})\.parquet")
_PART_DEALS = 2**17
"""More would compress little better, and cost memory."""
_SMALL_PART_DEALS = 2**12
"""A part with fewer is rewritten as it grows, so that a night of rare matches leaves one file."""


class Gap(NamedTuple):
    """So many matches are wanted, from this deal on."""

    start: int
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

    def add(self, owner: object, piece: Piece, keeping: Keeping, kept: Kept) -> None:
        """Take deals from one owner, which mostly follow on from its last."""
        part = self._open.get(owner)
        if part and part.stop != kept.start:
            self._save(part)
        if not part or part.stop != kept.start:
            part = self._open[owner] = _OpenPart(self._parts_folder(piece), keeping, kept.start, kept.start)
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
        """What the store lacks of the deals that a scenario should keep."""
        keep = result.scenario.keep
        gap = Gap(0, min(keep, result.piece.tally.matches))
        for stop, table in self._tables(result.piece, keep, ["deal"]) if keep else ():
            gap = Gap(stop, gap.matches - len(table))
        return gap if gap.matches else None

    def write_table(self, result: Result, path: Path, swept: Mapping[str, Any]) -> None:
        """Write a scenario's first matches, with a column for each measure and each sweep."""
        import numpy as np

        keeping = result.scenario.plan.keeping
        empty = as_table(keeping, np.empty((0, 1 + keeping.cards + len(keeping.values)), np.int64))
        with writing(path, labelled(keeping, empty, swept).schema, use_dictionary=False) as writer:
            for _, table in self._tables(result.piece, result.scenario.keep, None):
                if len(table):
                    writer.write_table(labelled(keeping, table, swept))

    def _tables(self, piece: Piece, keep: int, columns: list[str] | None) -> Iterator[tuple[int, Any]]:
        """The first matches within a piece, each once, and after each table the deal that has been reached."""
        names = filter(None, (_PART_NAME.fullmatch(path.name) for path in self._parts_folder(piece).glob("*")))
        reached, wanted = 0, min(keep, piece.tally.matches)
        for name in sorted(names, key=lambda name: (int(name[1]), -int(name[2]))):
            start, stop, path = int(name[1]), int(name[2]), self._parts_folder(piece) / name[0]
            if start > reached or not wanted:
                return
            if stop > reached and self._is_sound(path, name[3]):
                with reading(path) as file:
                    table = file.read(columns, use_threads=False)
                table = table.slice(int((table["deal"].to_numpy() <= reached).sum()))[:wanted]
                reached, wanted = stop, wanted - len(table)
                yield reached, table

    def _is_sound(self, path: Path, stated: str) -> bool:
        if path not in self._sound:
            self._sound[path] = False
            with contextlib.suppress(OSError):
                self._sound[path] = checksum(path.read_bytes()) == stated
                if not self._sound[path]:
                    _log.warning(f"the kept deals in '{path}' are damaged, and are dealt again")
                    path.unlink()
        return self._sound[path]

    def _save(self, part: _OpenPart) -> None:
        import numpy as np
        import pyarrow as pa
        import pyarrow.parquet as pq

        sink = pa.BufferOutputStream()
        pq.write_table(as_table(part.keeping, np.concatenate(part.rows)), sink, use_dictionary=False)
        content = sink.getvalue()
        path = part.folder / f"{part.start}-{part.stop}-{checksum(content)}.parquet"
        with atomic_file(path) as file:
            file.write(content)
        self._sound[path] = True
        if part.saved_as and part.saved_as != path:
            with contextlib.suppress(OSError):
                part.saved_as.unlink()
        part.saved_as, part.saved_stop = path, part.stop

    def _parts_folder(self, piece: Piece) -> Path:
        return self._folder.kept / f"{piece.key}-{piece.stream}"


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
