"""Hold a table's rows as they arrive, on disk if they are many, and give them back in the order of their scenarios."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from cardsim.results.arrays import Integers, take
from cardsim.results.writing import TEMPORARY_FILES, reporting_write_errors

MEMORY_BYTES = 2**22
"""How much of a table, once compressed, stays in memory. Beyond that it all moves to a temporary file."""
ROW_GROUP_ROWS, _ROW_GROUP_BYTES = 2**16, 2**24

_WRITE_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4" if pa.Codec.is_available("lz4") else None, use_threads=False)
_READ_OPTIONS = pa.ipc.IpcReadOptions(use_threads=False)


class Spool:
    """Batches of rows, and an index of the runs of rows that belong to one scenario. Only the index must fit in memory.

    The system deletes the file when the process ends, even if it is killed.
    """

    def __init__(self, table: Path) -> None:
        """`table` is the file that the rows are meant for. The temporary file is in the same folder."""
        self._table = table
        prefix, suffix = TEMPORARY_FILES.split("*")
        self._file = tempfile.SpooledTemporaryFile(  # noqa: SIM115
            MEMORY_BYTES, prefix=prefix, suffix=suffix, dir=str(table.parent)
        )
        self._offsets, self._first_rows = [0], [0]
        """Where each batch starts, in the file and among all the rows, and where the last one ends."""
        self._positions: list[Integers] = []
        self._lengths: list[Integers] = []
        self._row_bytes = 1

    def append(self, batch: Any, positions: Integers) -> None:
        """Add an Arrow table that is not empty. `positions` has the position of each row's scenario in the study."""
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, batch.schema, options=_WRITE_OPTIONS) as writer:
            writer.write_table(batch)
        with reporting_write_errors(self._table):
            self._file.seek(self._offsets[-1])
            self._file.write(stream.getvalue())
            self._offsets.append(self._file.tell())
        self._first_rows.append(self._first_rows[-1] + len(batch))
        self._row_bytes = max(self._row_bytes, batch.nbytes // len(batch))
        starts = np.flatnonzero(np.diff(positions, prepend=-1))
        self._positions.append(positions[starts])
        self._lengths.append(np.diff(starts, append=len(positions)))

    def in_order(self, conform: Callable[[Any], Any]) -> Iterator[Any]:
        """Yield the rows a row group at a time, sorted by position and otherwise in the order in which they came.

        The batches may differ in their columns and types. `conform` must give them all the same.
        """
        for rows in self._row_groups():
            by_arrival = np.argsort(rows, kind="stable")
            wanted = rows[by_arrival]
            ends = np.searchsorted(wanted, self._first_rows)
            parts = [
                conform(take(self._read(batch), wanted[ends[batch] : ends[batch + 1]] - self._first_rows[batch]))
                for batch in np.flatnonzero(np.diff(ends)).tolist()
            ]
            yield take(pa.concat_tables(parts), np.argsort(by_arrival, kind="stable"))

    def close(self) -> None:
        """Drop the rows and the file."""
        with contextlib.suppress(OSError):  # closing flushes, which fails again on a full disk
            self._file.close()

    def _row_groups(self) -> Iterator[Integers]:
        """The rows of each row group, as their numbers in the order of arrival."""
        if not self._positions:
            return
        order = np.argsort(np.concatenate(self._positions), kind="stable")
        lengths = np.concatenate(self._lengths)
        ends = lengths[order].cumsum()
        shifts = lengths.cumsum()[order] - ends  # from a run's place in the table to its place in the spool
        size, total = min(ROW_GROUP_ROWS, _ROW_GROUP_BYTES // self._row_bytes + 1), self._first_rows[-1]
        for start in range(0, total, size):
            places = np.arange(start, min(start + size, total))
            yield places + shifts[np.searchsorted(ends, places, side="right")]

    def _read(self, batch: int) -> Any:
        self._file.seek(self._offsets[batch])
        content = self._file.read(self._offsets[batch + 1] - self._offsets[batch])
        return pa.ipc.open_stream(content, options=_READ_OPTIONS).read_all()
