"""The tables: gather their rows and columns, write them to a folder, and read them back."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.columns import COLUMNS, added_columns
from cardsim.model.partial_result import Result
from cardsim.model.plan import Axis, Plan
from cardsim.model.tally import Key
from cardsim.results.folder import Folder
from cardsim.results.parquet import as_arrow, read_arrow, unreadable, writing
from cardsim.results.rows import Row, average_rows, comparison_rows, equity_rows, frequency_rows, scenario_row
from cardsim.results.structure import (
    GROUP_SEPARATOR,
    METADATA_KEY,
    Structure,
    build_structure,
    decode_structure,
    encode_structure,
    group_labels,
)

Tables: TypeAlias = Mapping[str, Sequence[Row]]

_GROUP_ROWS = {
    "equity": equity_rows,
    "averages": average_rows,
    "frequencies": frequency_rows,
    "comparisons": comparison_rows,
}
_ARROW_TYPES = {int: "int64", float: "double", str: "string"}
_NARROWEST_FIRST = list(_ARROW_TYPES.values())


class BuiltTables(NamedTuple):
    """The tables of a study, before they are written."""

    rows: Tables
    """A row may leave out a column in which it is null."""
    columns: Mapping[str, Mapping[str, str]]
    """Each table's columns, with their Arrow types."""


def build_tables(results: Sequence[Result]) -> BuiltTables:
    """The rows and the columns of each table."""
    plans = [result.scenario.plan for result in results]
    swept = (pair for result in results for pair in result.scenario.sweep_columns.items())
    sweep_types, by_types = {name: _ARROW_TYPES[type(value)] for name, value in swept}, _by_types(plans)
    rows, columns = {}, {}
    for table, own_columns in COLUMNS.items():
        sweeps, by = added_columns(table, sweep_types, by_types)
        fractional = _fractional_columns(table, plans)
        columns[table] = own_columns | dict.fromkeys(fractional, "double")
        columns[table] |= {column: sweep_types[name] for name, column in sweeps.items()}
        columns[table] |= {column: by_types[name] for name, column in by.items()}
        by_columns = {name: (column, by_types[name]) for name, column in by.items()}
        rows[table] = [row for result in results for row in _rows(table, result, sweeps, by_columns)]
        for row in rows[table] if fractional else ():
            row.update({name: float(row[name]) for name in fractional if row.get(name) is not None})
    return BuiltTables(rows, columns)


def _rows(table: str, result: Result, sweeps: Mapping[str, str], by: Mapping[str, tuple[str, str]]) -> Iterable[Row]:
    scenario = result.scenario
    shared = {"scenario": scenario.name, **{sweeps[name]: value for name, value in scenario.sweep_columns.items()}}
    if table == "scenarios":
        yield shared | scenario_row(result)
        return
    by_group: dict[Key | None, Row] = {None: shared | {"group": None}}
    for group, row in _GROUP_ROWS[table](scenario, result.total.tally):
        if group is not None and group not in by_group:
            by_group[group] = shared | _group_columns(scenario.plan, group, by)
        yield by_group[group] | row


def _group_columns(plan: Plan, group: Key, by: Mapping[str, tuple[str, str]]) -> Row:
    """A group's text, and its value in each named column. `by` has the column and its type for each name."""
    row: Row = {"group": GROUP_SEPARATOR.join(group_labels(plan, group))}
    for name, axis, key in zip(plan.by_names, plan.groups, group, strict=False):
        if name is not None:
            column, kind = by[name]
            number = axis.number(key)
            row[column] = axis.label(key) if kind == "string" else float(number) if kind == "double" else number
    return row


def _by_types(plans: Iterable[Plan]) -> dict[str, str]:
    """The type of each name in `by`. Where scenarios differ, it is the narrowest type that holds all their values."""
    types: dict[str, str] = {}
    for plan in plans:
        for name, axis in zip(plan.by_names, plan.groups, strict=False):
            if name is not None:
                types[name] = max(_type_of(axis), types.get(name, "int64"), key=_NARROWEST_FIRST.index)
    return types


def _type_of(axis: Axis) -> str:
    return "string" if axis.labels else "double" if isinstance(axis.unit, Fraction) else "int64"


def _fractional_columns(table: str, plans: Sequence[Plan]) -> list[str]:
    """The columns of integers that must hold floats, because some measure of the study has fractions."""
    if table == "averages" and any(isinstance(one.unit, Fraction) for plan in plans for one in plan.averages):
        return ["min", "max"]
    histograms = (one for plan in plans for one in plan.frequencies) if table == "frequencies" else ()
    axes = (pair for one in histograms for pair in zip(("value", "value2"), one.axes, strict=False))
    return sorted({column for column, axis in axes if _type_of(axis) == "double"})


class TableWriter:
    """Takes in a study's results in any order, and writes the tables in the order of the scenarios."""

    def __init__(self, folder: Folder, sweep_types: Mapping[str, type]) -> None:
        """`sweep_types` has the type of each column that the study's sweeps add, in order."""
        self._folder, self._sweep_types = folder, sweep_types
        self._results: dict[int, Result] = {}

    def add(self, position: int, result: Result) -> None:
        """Take in the result of the scenario at a position in the study. Some positions may never be given."""
        self._results[position] = result

    def write(self) -> None:
        """Write the tables."""
        results = [self._results[position] for position in sorted(self._results)]
        write_tables(self._folder, build_tables(results), build_structure(results))

    def close(self) -> None:
        """Release what it holds, whether or not the tables were written."""
        self._results.clear()


def write_tables(folder: Folder, tables: BuiltTables, structure: Structure) -> None:
    """Write all the tables, even those with no rows. The structure goes in the metadata of `scenarios`."""
    for name, columns in tables.columns.items():
        table = as_arrow(tables.rows[name], columns)
        if name == "scenarios":
            table = table.replace_schema_metadata({METADATA_KEY: encode_structure(structure)})
        with writing(folder.table(name), table.schema) as writer:
            writer.write_table(table)


def read_table(folder: Folder, name: str) -> Any:
    """Read one table as Arrow. The `_text` columns are optional, because the earliest folders do not have them."""
    if (
        name == "comparisons"
        and not folder.table(name).exists()
        and folder.read_manifest().get("format_version", 1) < 2
    ):
        return _no_comparisons(read_table(folder, "scenarios"))
    return read_arrow(folder.table(name), [column for column in COLUMNS[name] if not column.endswith("_text")])


def _no_comparisons(scenarios: Any) -> Any:
    """The empty table that stands in for `comparisons` in a folder of format 1."""
    sweeps = {field.name: str(field.type) for field in scenarios.schema if field.name not in COLUMNS["scenarios"]}
    columns, _ = added_columns("comparisons", sweeps, ())
    return as_arrow([], COLUMNS["comparisons"] | {column: sweeps[name] for name, column in columns.items()})


def stored_structure(folder: Folder, scenarios: Any) -> Structure | None:
    """The structure in the metadata of a folder's `scenarios` table, or None if it was written without one."""
    stored = (scenarios.schema.metadata or {}).get(METADATA_KEY)
    try:
        return None if stored is None else decode_structure(stored)
    except ValueError:
        raise unreadable(folder.table("scenarios")) from None


def sweep_label(value: object) -> str:
    """A value in a sweep's column, as the study wrote it. In a column with nulls or decimals, 3 has become 3.0.

    >>> sweep_label(3.0), sweep_label(0.000001), sweep_label(100)
    ('3', '0.000001', '100')
    """
    return f"{value:f}".rstrip("0").removesuffix(".") if isinstance(value, float) else str(value)
