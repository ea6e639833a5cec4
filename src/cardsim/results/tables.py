"""The tables: write them to a folder as results come in, and read them back."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from cardsim.model.columns import COLUMNS, HI_LO_COLUMNS, added_columns, hi_lo_columns
from cardsim.model.partial_result import Result
from cardsim.model.scenario import Preface
from cardsim.results.column_types import ColumnTypes
from cardsim.results.folder import Folder
from cardsim.results.parquet import as_arrow, reading
from cardsim.results.rows import (
    Row,
    RowValues,
    average_rows,
    comparison_rows,
    equity_rows,
    histogram_rows,
    scenario_row,
)
from cardsim.results.structure import GROUP_SEPARATOR, METADATA_KEY, ScenarioStructure, scenario_structure

Tables: TypeAlias = Mapping[str, Sequence[Row]]

LARGE_HISTOGRAM = 2**12
"""A histogram with more rows than this is made as arrays."""


class TableWriter:
    """Takes in a study's results in any order, and writes the tables in the order of the scenarios.

    It keeps nothing of a result but its rows, and those move to a temporary file once they are many.
    """

    def __init__(self, folder: Folder, sweep_types: Mapping[str, type], preface: Preface | None = None) -> None:
        """`sweep_types` has the type of each column that the study's sweeps add, in order."""
        from cardsim.results import batches  # this imports Arrow, which `build_tables` does without
        from cardsim.results.stored_structure import StructureEncoder

        self._types, self._structure = ColumnTypes(sweep_types), StructureEncoder(sweep_types)
        self._tables = {name: batches.TableBatches(name, folder.table(name), self._types) for name in COLUMNS}
        self._scenario_columns, self._preface = batches.ScenarioColumns, preface or Preface()

    def add(self, position: int, result: Result, structure: ScenarioStructure | None = None) -> None:
        """Take in the result of the scenario at a position in the study. Some positions may never be given.

        By default its structure has only what the result itself says.
        """
        scenario, plan, tally, tables = result.scenario, result.scenario.plan, result.total.tally, self._tables
        self._types.add(position, plan)
        self._structure.add([position], [scenario.name], structure or scenario_structure(result))
        texts = [scenario.name, plan.summary, *plan.conditions, *plan.definitions]
        texts += [player.hand for player in plan.players] + [one.expressions[0] for one in plan.frequencies]
        length = sum(map(len, texts))
        shared = self._scenario_columns(position, scenario.name, scenario.sweep_columns, plan.by_names, length)
        tables["scenarios"].add_rows(shared, [scenario_row(result)])
        if plan.players:
            tables["equity"].add_rows(shared, equity_rows(scenario, tally))
        if plan.averages:
            tables["averages"].add_rows(shared, average_rows(scenario, tally))
        if plan.comparisons:
            tables["comparisons"].add_rows(shared, comparison_rows(scenario, tally))
        for frequency in plan.frequencies:
            if (rows := histogram_rows(scenario, frequency, tally, LARGE_HISTOGRAM)) is not None:
                tables["frequencies"].add_rows(shared, rows)
            else:
                tables["frequencies"].add_histogram(shared, scenario, frequency, tally)

    def add_tables(
        self, positions: Sequence[int], tables: Mapping[str, Any], structures: Sequence[ScenarioStructure]
    ) -> None:
        """Take in the rows of many scenarios at once. They may have no fractions and no names in `by`.

        Args:
            positions: The position of each row of `scenarios` in the study.
            tables: Arrow tables by their names. `scenarios` must be among them. Each has a column `position`, and the
                columns of the written table, under the names that they have there. One that is left out is null. If a
                sweep is called `position` too, its column comes after the other.
                `equity` may end with `HI_LO_COLUMNS`.
            structures: That of each scenario. Its `point` is not used, since the sweeps' columns have that.
        """
        names, start = tables["scenarios"]["scenario"].to_pylist(), 0
        for structure, alike in itertools.groupby(structures):
            part = slice(start, start := start + len(list(alike)))
            self._structure.add(positions[part], names[part], structure)
        for name, table in tables.items():
            self._tables[name].add_table(table)

    def write(self) -> None:
        """Write all the tables, even those with no rows. The structure goes in the metadata of `scenarios`."""
        for name, table in self._tables.items():
            table.write({METADATA_KEY: self._structure.encode(self._preface)} if name == "scenarios" else None)

    def close(self) -> None:
        """Release what it holds, whether or not the tables were written."""
        for table in self._tables.values():
            table.close()


def build_tables(results: Iterable[Result]) -> Tables:
    """The rows of a few scenarios in memory, without the columns that sweeps and names in `by` add."""
    tables: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for result in results:
        scenario, tally = result.scenario, result.total.tally
        histograms = (histogram_rows(scenario, one, tally, math.inf) or () for one in scenario.plan.frequencies)
        made: dict[str, Iterable[RowValues]] = {
            "scenarios": [scenario_row(result)],
            "equity": equity_rows(scenario, tally),
            "averages": average_rows(scenario, tally),
            "frequencies": (row for rows in histograms for row in rows),
            "comparisons": comparison_rows(scenario, tally),
        }
        for name, rows in made.items():
            tables[name] += (_named(name, (scenario.name, *values)) for values in rows)
    return tables


def as_rows(table: Any, name: str) -> list[Row]:
    """An Arrow table's rows. The columns that sweeps and names in `by` add are given only for `scenarios`."""
    columns = {column: column for column in table.column_names if name == "scenarios" or column in COLUMNS[name]}
    columns |= hi_lo_columns(table.column_names) if name == "equity" else {}
    rows = zip(*(table[column].to_pylist() for column in columns), strict=True)
    return list(map(dict, map(zip, itertools.repeat(list(columns.values())), rows)))


def _named(table: str, values: RowValues) -> Row:
    row = dict(zip([*COLUMNS[table], *HI_LO_COLUMNS], values, strict=False))
    return row | {"group": GROUP_SEPARATOR.join(row["group"])} if row.get("group") else row


def has_table(folder: Folder, name: str) -> bool:
    """Whether a table should have a file. A folder of format 1 has none for `comparisons`."""
    if name != "comparisons" or folder.table(name).exists():
        return True
    return bool(folder.read_manifest().get("format_version", 1) >= 2)


def open_table(folder: Folder, name: str) -> contextlib.AbstractContextManager[Any]:
    """Open a table's file. The `_text` columns are optional, because the earliest folders do not have them."""
    return reading(folder.table(name), [column for column in COLUMNS[name] if not column.endswith("_text")])


def read_table(folder: Folder, name: str) -> Any:
    """Read one table as Arrow."""
    if not has_table(folder, name):
        with open_table(folder, "scenarios") as file:
            return _no_comparisons(file.schema_arrow)
    with open_table(folder, name) as file:
        return file.read(use_threads=False)


def _no_comparisons(scenarios: Any) -> Any:
    """The empty table that stands in for `comparisons` in a folder of format 1, given the schema of `scenarios`."""
    sweeps = {field.name: str(field.type) for field in scenarios if field.name not in COLUMNS["scenarios"]}
    columns, _ = added_columns("comparisons", sweeps, ())
    return as_arrow([], COLUMNS["comparisons"] | {column: sweeps[name] for name, column in columns.items()})
