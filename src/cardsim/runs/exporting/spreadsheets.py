"""A results folder's tables and kept deals as CSV files."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError, did_you_mean, plural, printable, quote
from cardsim.model.columns import COLUMNS
from cardsim.results.folder import Folder
from cardsim.results.parquet import reading
from cardsim.results.tables import read_table
from cardsim.results.writing import atomic_file
from cardsim.runs.exporting import csv_text

_ROWS_AT_ONCE = 1 << 16
_SHEET_ROWS = 2**20 - 1
"""How many rows Excel and LibreOffice can hold below the row of column names."""
_DEALS = "deals"

_log = logging.getLogger(__name__)


class Spreadsheets:
    """Exports a folder's tables: the rows of the given scenarios, or of all if none is given."""

    def __init__(self, path: Path, scenarios: Sequence[str] = ()) -> None:
        self._folder = folder = Folder(path)
        kept = folder.deals_tables(folder.require_tables().get("deals", {}))
        names = dict.fromkeys(read_table(folder, "scenarios")["scenario"].to_pylist())
        for name in scenarios:
            if name not in names:
                raise InputError(f"there is no scenario {quote(name)} in '{folder}'{did_you_mean(name, names)}")
        self._scenarios = list(scenarios)
        self._kept = {name: path for name, path in kept.items() if name in scenarios or not scenarios}

    @property
    def usual_place(self) -> Path:
        """Where the files go by default. It is outside the results folder, so that no run removes a user's edits."""
        path = self._folder.path
        path = path.resolve() if path.name in ("", "..") else path
        return path.parent / f"{path.name}-csv"

    def table(self, name: str) -> Iterator[bytes]:
        """The text of one of the tables, or of the `deals` of the one scenario that kept any."""
        if name != _DEALS:
            return self._text(self._batches(name), name, self._scenarios)
        if not self._kept:
            raise InputError(f"there are no kept deals to export from '{self._folder}': give a scenario a 'keep'")
        if len(self._kept) > 1:
            first = quote(next(iter(self._kept)))
            raise InputError(f"{len(self._kept):,} scenarios kept deals: choose one, as with --scenario {first}")
        return self._text(_read(next(iter(self._kept.values()))), name, ())

    def write(self, out: Path) -> list[Path]:
        """Write a file for each table, and one in `deals` for each scenario that kept any. Other files are kept."""
        if out.exists() and not out.is_dir():
            raise InputError(f"'{printable(str(out))}' is a file, and the tables need a folder")
        texts = {out / f"{name}.csv": self.table(name) for name in COLUMNS}
        for name, path in self._kept.items():
            texts[out / _DEALS / f"{path.parent.name}.csv"] = self._text(_read(path), f"the deals of {quote(name)}", ())
        for path, text in texts.items():
            with atomic_file(path) as file:
                file.writelines(text)
        if others := sorted(set((out / _DEALS).glob("*.csv")) - texts.keys()):
            first = printable(str(others[0]))
            _log.warning(f"left {plural(len(others), 'file')} that this export did not write, such as '{first}'")
        return list(texts)

    def _batches(self, name: str) -> Iterator[pa.RecordBatch]:
        """Read one of the tables as `_read` does. A folder of format 1 has no file for its empty `comparisons`."""
        if (path := self._folder.table(name)).exists():
            yield from _read(path)
        else:
            yield pa.RecordBatch.from_pylist([], read_table(self._folder, name).schema)

    def _text(self, batches: Iterator[pa.RecordBatch], title: str, scenarios: Sequence[str]) -> Iterator[bytes]:
        """The CSV of one table. It ends by warning of anything that a spreadsheet cannot hold."""
        rows, rounded = 0, dict[str, None]()
        yield csv_text.heading(next(batches).schema.names)
        for batch in batches:
            if scenarios:
                batch = batch.filter(pc.is_in(batch["scenario"], pa.array(scenarios)))
            rows += len(batch)
            rounded |= dict.fromkeys(csv_text.long_numbers(batch))
            yield csv_text.lines(batch)
        if rows > _SHEET_ROWS:
            _log.warning(f"{title}: there are {rows:,} rows, and a spreadsheet shows the first {_SHEET_ROWS:,}")
        if rounded:
            columns = ", ".join(map(quote, rounded))
            _log.warning(f"{title}: a spreadsheet rounds the numbers in {columns} to 15 digits; the file has them all")


def _read(path: Path) -> Iterator[pa.RecordBatch]:
    """Read a table in batches. The first batch has no rows, so that even an empty table gives its columns."""
    with reading(path) as file:
        yield pa.RecordBatch.from_pylist([], file.schema_arrow)
        yield from file.iter_batches(_ROWS_AT_ONCE)
