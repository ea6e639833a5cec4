"""Store kept deals as they are dealt, and write each scenario's table of them at the end.

They are stored in parts. A part is a Parquet file with every match in one range of a sequence of deals, and its name
gives that range and a checksum. Parts may overlap, so it does not matter which process wrote them or where each was
cut.
"""

import contextlib
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.engine.scenario_run import KeptRows
from cardsim.model.columns import free_name
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.plan import KeptColumn, KeptLayout
from cardsim.model.scales import Scale
from cardsim.results.checksums import checksum
from cardsim.results.folder import Folder
from cardsim.results.mixing import mixed_order
from cardsim.results.parquet import read_arrow, reading, writing
from cardsim.results.structure import label_metadata
from cardsim.results.writing import atomic_file

_log = logging.getLogger(__name__)
_PART_NAME = re.compile(r"([0-9]+)-([0-9]+)-[0-9a-f]{16}\.parquet")
_PART_DEALS = 2**17
"""The most kept deals to hold in memory. Larger parts would compress little better."""
_SMALL_PART_DEALS = 2**12
"""A part with fewer deals is rewritten as it grows, so that a long run with rare matches leaves one file."""


class MissingDeals(NamedTuple):
    """This many kept deals are missing. Dealing from `start` up to `stop` again may find them."""

    start: int
    stop: int
    matches: int


@dataclass
class _OpenPart:
    """A part that may still grow. `saved_as` and `saved_stop` say where, and how far, it was last saved."""

    folder: Path
    keeping: KeptLayout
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
        self._intact: dict[Path, bool] = {}

    def add(self, owner: object, partial: PartialResult, keeping: KeptLayout, kept: KeptRows) -> None:
        """Add kept deals. They extend the open part of `owner` if they follow it directly, or start a new one."""
        part = self._open.get(owner)
        if part and part.stop != kept.start:
            self._save(part)
        if not part or part.stop != kept.start:
            part = self._open[owner] = _OpenPart(
                self._parts_folder(partial.key, partial.stream), keeping, kept.start, kept.start
            )
        part.stop = kept.stop
        if len(kept.rows) or not part.rows:
            part.rows.append(kept.rows)
        self._unsaved += len(kept.rows)
        if self._unsaved >= _PART_DEALS:
            self.save()

    def save(self) -> None:
        """Write all the added deals to disk."""
        for owner, part in list(self._open.items()):
            if part.saved_stop != part.stop:
                self._save(part)
            if sum(map(len, part.rows)) >= _SMALL_PART_DEALS / len(self._open):
                del self._open[owner]
        self._unsaved = 0

    def close(self, owners: Iterable[object]) -> None:
        """Save the open parts of owners that will add no more."""
        for part in filter(None, (self._open.pop(owner, None) for owner in owners)) if self._open else ():
            if part.saved_stop != part.stop:
                self._save(part)

    def missing(self, result: Result) -> MissingDeals | None:
        """Find which of a scenario's kept deals are not stored, or return None if all are.

        The range is empty if the missing deals came from an earlier version of the deal stream, which cannot be dealt
        again.
        """
        partial, keep = result.total, result.scenario.keep
        reached, wanted = 0, min(keep, partial.tally.matches)
        for stop, table in self._tables(partial, keep, ["deal"]) if keep else ():
            reached, wanted = stop, wanted - len(table)
        if not wanted:
            return None
        ahead = (one for one in partial.segments if one.stream == partial.stream and one.stop > reached)
        return next(
            (MissingDeals(max(one.start, reached), one.stop, wanted) for one in ahead), MissingDeals(0, 0, wanted)
        )

    def copy(self, old: PartialResult, new: PartialResult, columns: Mapping[str, str]) -> None:
        """Copy the kept deals of one key and stream to another, renaming some columns."""
        import pyarrow as pa

        for start, stop, path in self._parts(self._parts_folder(old.key, old.stream)):
            if self._is_intact(path):
                table = read_arrow(path)
                renamed = pa.table({columns.get(name, name): table[name] for name in table.column_names})
                self._write_part(self._parts_folder(new.key, new.stream), start, stop, renamed)

    def write_table(self, result: Result, path: Path, swept: Mapping[str, Any]) -> None:
        """Write a scenario's first matches, with a column for each measure and each sweep."""
        keeping = result.scenario.plan.keeping
        with writing(path, labelled(keeping, _empty_table(keeping), swept).schema, use_dictionary=False) as writer:
            for _, table in self._tables(result.total, result.scenario.keep, None):
                if len(table):
                    writer.write_table(labelled(keeping, table, swept))

    def write_mixed_table(self, result: Result, path: Path, seed: int) -> None:
        """Write the deals of all a scenario's quotas, mixed. Unless `by` has names, they get a column `group`."""
        import pyarrow as pa

        scenario, tables = result.scenario, []
        assert scenario.quotas
        for quota, group in zip(scenario.quotas.groups, result.groups, strict=True):
            keeping, parts = group.scenario.plan.keeping, self._tables(group.total, group.scenario.keep, None)
            stored = pa.concat_tables([table for _, table in parts] or [_empty_table(keeping)])
            label = {} if all(scenario.plan.by_names) else {"group": quota.label}
            tables.append(labelled(keeping, stored, {**label, **scenario.sweep_columns}))
        order = mixed_order(list(map(len, tables)), result.groups[0].scenario.deals_key(seed))
        mixed = pa.concat_tables(tables).take(order)
        with writing(path, mixed.schema, use_dictionary=False) as writer:
            writer.write_table(mixed)

    def _tables(self, partial: PartialResult, keep: int, columns: list[str] | None) -> Iterator[tuple[int, Any]]:
        """Yield the first `keep` matches of a result as Arrow tables, each with the number of the deal that it reaches.

        Overlaps between parts are cut out. The tables end at the first gap that dealing again could fill. A gap in the
        deals of an earlier version of the stream is skipped.
        """
        wanted = min(keep, partial.tally.matches)
        for segment in partial.segments:
            reached = segment.start
            for start, stop, path in self._parts(self._parts_folder(partial.key, segment.stream)):
                if start > reached or reached == segment.stop or not wanted:
                    break
                if stop > reached and self._is_intact(path):
                    with reading(path) as file:
                        table = file.read(columns, use_threads=False)
                    first, last = table["deal"].to_numpy().searchsorted([reached, segment.stop], "right").tolist()
                    table = table[first:last][:wanted]
                    reached, wanted = min(stop, segment.stop), wanted - len(table)
                    yield reached, table
            if reached < segment.stop and segment.stream == partial.stream:
                return

    def _parts(self, folder: Path) -> list[tuple[int, int, Path]]:
        """List each part's first deal, end and path. They are sorted by first deal, and then longest first."""
        names = filter(None, (_PART_NAME.fullmatch(path.name) for path in folder.glob("*")))
        parts = [(int(name[1]), int(name[2]), folder / name[0]) for name in names]
        return sorted(parts, key=lambda part: (part[0], -part[1]))

    def _is_intact(self, path: Path) -> bool:
        """Whether a part's content matches the checksum in its name. A damaged part is deleted."""
        if path not in self._intact:
            self._intact[path] = False
            with contextlib.suppress(OSError):
                self._intact[path] = path.stem.endswith(checksum(path.read_bytes()))
                if not self._intact[path]:
                    _log.warning(f"the kept deals in '{path}' are damaged, and are dealt again")
                    path.unlink()
        return self._intact[path]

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
        self._intact[path] = True
        return path

    def _parts_folder(self, key: str, stream: int) -> Path:
        return self._folder.kept / f"{key}-{stream}"


def as_table(keeping: KeptLayout, rows: Any) -> Any:
    """Turn rows of kept deals into an Arrow table, in the form that is stored.

    `deal` counts from 1. A measure's column is named by the digest of its expression, since its label may change.
    """
    import pyarrow as pa

    deals, *values = rows.T
    hands = keeping.notation(values[: keeping.cards], len(rows))
    return pa.table({"deal": deals + 1, **hands, **dict(zip(keeping.values, values[keeping.cards :], strict=True))})


def _empty_table(keeping: KeptLayout) -> Any:
    import numpy as np

    return as_table(keeping, np.empty((0, 1 + keeping.cards + len(keeping.values)), np.int64))


def labelled(keeping: KeptLayout, table: Any, swept: Mapping[str, Any]) -> Any:
    """Turn a table from `as_table` into what users see.

    After the cards come the measures, the sweeps and tags, the named groups, and the labels of labelled measures.
    """
    import pyarrow as pa

    columns = {name: table[name] for name in table.column_names if name not in keeping.values}
    labels = []
    for column in keeping.columns:
        columns[name := free_name(column.name, columns)] = _numbers(column, table)
        labels += [column._replace(name=f"{name}_label")] if column.axis.labels else []
    tags = dict(keeping.tags)
    for name, value in swept.items():
        columns[free_name(name, columns | tags)] = pa.repeat(value, len(table))
    for name, value in tags.items():
        columns.setdefault(name, pa.repeat(value, len(table)))
    scales: dict[str, Scale] = {}
    for column in (*keeping.groups, *labels):
        name, numbers, scale = free_name(column.name, columns), _numbers(column, table), column.axis.labels
        columns[name] = pa.array(scale.labels).take(numbers) if scale else numbers
        scales |= {name: scale} if scale else {}
    return pa.table(columns, metadata=label_metadata(scales))


def _numbers(column: KeptColumn, table: Any) -> Any:
    """The true values of a column. They are null for a group that the deals were stored without, under format 1."""
    import pyarrow as pa

    unit = column.axis.unit
    if column.stored not in table.column_names:
        return pa.nulls(len(table), pa.int64())
    if isinstance(unit, int) and not column.where:
        return table[column.stored]
    values = table[column.stored].to_numpy()
    values = values if isinstance(unit, int) else values * float(unit.numerator) / float(unit.denominator)
    return pa.array(values, mask=table[column.where].to_numpy() == 0 if column.where else None)
