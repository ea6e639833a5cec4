"""Read a scenario's `rows`, whichever form they are given in."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

from cardsim.study.bounds import MAX_COLUMNS, MAX_VALUES
from cardsim.study.plain_entries import to_plain
from cardsim.study.references import find_references
from cardsim.study.rows import Column, Rows
from cardsim.study.rows_csv import read_csv
from cardsim.study.rows_numbers import ColumnUses
from cardsim.study.rows_typed import STORED_PREFIX, is_table, read_stored, store_table
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text


def take_out_tables(study: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Text]]:
    """Replace each DataFrame or list of dicts in a study's `rows` with a name, and give the stored text of each name.

    From then on such a table is treated like a file.
    """
    names: dict[int, str] = {}
    files: dict[str, Text] = {}

    def replaced(scenario: object, path: str) -> object:
        if not isinstance(scenario, Mapping) or "rows" not in scenario:
            return scenario
        if id(table := scenario["rows"]) not in names:
            if not is_table(table):
                return scenario
            names[id(table)] = name = f"study{path}['rows']"
            files[name] = Text.of(Source(store_table(table, name), name))
        return {**scenario, "rows": names[id(table)]}

    copy = dict(study)
    if "defaults" in copy:
        copy["defaults"] = replaced(copy["defaults"], "['defaults']")
    if isinstance(scenarios := copy.get("scenarios"), Iterable) and not isinstance(
        scenarios, str | bytes | Mapping | AbstractSet
    ):
        listed = list(itertools.islice(scenarios, MAX_VALUES + 1))
        copy["scenarios"] = [replaced(one, f"['scenarios'][{place}]") for place, one in enumerate(listed)]
    return copy, files


class RowsReader:
    """Reads the tables of one study. Scenarios that use a table alike share it."""

    def __init__(self, read_table_file: Callable[[Entry], Text]) -> None:
        self._read_file = read_table_file
        self._tables: dict[object, Rows] = {}

    def read(self, entries: Mapping[str, Entry]) -> Rows | None:
        """The table of a scenario with these entries, if it has one."""
        if (entry := entries.get("rows")) is None:
            return None
        if isinstance(entry.content, Mapping):
            raise entry.error("'rows' is the name of a CSV or Parquet file, or a list of mappings, one for each row")
        if not isinstance(entry.content, Text):
            return self._once(id(entry.content), lambda: _listed_rows(entry))
        if "${" in (name := entry.text().value):
            raise entry.error("'rows' cannot be swept: write a scenario for each file")
        if (text := self._read_file(entry)).value.startswith(STORED_PREFIX):
            return self._once(name, lambda: read_stored(text))
        uses = ColumnUses.of(find_references(entries))
        return self._once((name, uses), lambda: read_csv(text, uses))

    def _once(self, key: object, read: Callable[[], Rows]) -> Rows:
        if key not in self._tables:
            self._tables[key] = read()
        return self._tables[key]


def _listed_rows(entry: Entry) -> Rows:
    """The rows of a list of mappings. A cell may itself be a list or a mapping, as a sweep's value may."""
    import pyarrow as pa

    for row in (written := entry.items()):
        if not isinstance(row.content, Mapping):
            raise row.error("each item of 'rows' is a mapping from columns to cells, such as {hero: AA, villain: KK}")
    rows = [row.fields() for row in written]
    if not (names := dict.fromkeys(name for row in rows for name in row)):
        raise entry.key.error("'rows' has no value")
    if len(names) > MAX_COLUMNS:
        raise entry.key.error(f"a table may have {MAX_COLUMNS:,} columns, and this has more")
    if len(names) * len(rows) > MAX_VALUES:
        raise entry.key.error(f"a list of 'rows' may have {MAX_VALUES:,} cells, and this has more; use a CSV file")
    texts = {name: [_cell_text(to_plain(row[name])) if name in row else "" for row in rows] for name in names}
    columns = [Column(name, pa.array(cells, pa.large_string())) for name, cells in texts.items()]
    return Rows(entry.at.place, columns, written=written)


def _cell_text(cell: Any) -> str:
    """A cell as the tables show it."""
    if isinstance(cell, dict):
        return ", ".join(f"{name}: {_cell_text(value)}" for name, value in cell.items())
    return " ".join(map(_cell_text, cell)) if isinstance(cell, list) else (cell or "").strip()
