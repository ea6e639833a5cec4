"""Gather one table's rows into Arrow batches as they come, and at the end write them in order."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from cardsim.model.columns import COLUMNS, HI_LO_COLUMNS, free_name, hi_lo_columns
from cardsim.model.plan import Frequency
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally
from cardsim.results.arrays import Integers, arrow_array, integers, repeated
from cardsim.results.column_types import ColumnTypes
from cardsim.results.large_histograms import histogram_batches
from cardsim.results.parquet import arrow_schema, writing
from cardsim.results.rows import RowValues
from cardsim.results.spool import Spool
from cardsim.results.structure import GROUP_SEPARATOR

BATCH_BYTES = 2**22
"""Roughly how large a batch is in Arrow's format."""

_ROW_BYTES = 256
"""The size of a row, apart from any long text."""
_ROWS_AT_ONCE = 256


class ScenarioColumns(NamedTuple):
    """What all the rows of one scenario share."""

    position: int
    name: str
    sweeps: Mapping[str, Any]
    by_names: Sequence[str | None]
    text_length: int
    """Roughly how many characters of the study's text one of its rows may hold."""


class TableBatches:
    """The rows of one table so far.

    A batch has the table's own columns and those of the sweeps, then in `equity` those for hi-lo, and then one
    for each name in `by` that has been met so far. Those have labels, since their types are not known until the end.
    """

    def __init__(self, name: str, path: Path, types: ColumnTypes) -> None:
        self._name, self._path, self._types = name, path, types
        self._spool = Spool(path)
        self._waiting: list[tuple[ScenarioColumns, Sequence[RowValues]]] = []
        self._waiting_bytes = 0
        self._hi_lo_width, self._has_hi_lo = len(HI_LO_COLUMNS) * (name == "equity"), False

    def add_rows(self, scenario: ScenarioColumns, rows: Iterable[RowValues]) -> None:
        """Add some of a scenario's rows."""
        remaining = iter(rows)
        while some := list(itertools.islice(remaining, _ROWS_AT_ONCE)):
            self._waiting.append((scenario, some))
            self._waiting_bytes += len(some) * (_ROW_BYTES + scenario.text_length)
            if self._waiting_bytes >= BATCH_BYTES:
                self._flush()

    def add_histogram(self, shared: ScenarioColumns, scenario: Scenario, frequency: Frequency, tally: Tally) -> None:
        """Add the rows of a large histogram."""
        self._flush()
        size = BATCH_BYTES // (_ROW_BYTES + shared.text_length) + 1
        for columns, group_labels in histogram_batches(scenario, frequency, tally, size):
            length = len(columns["count"])
            sweeps = (repeated(shared.sweeps.get(name), kind, length) for name, kind in self._types.sweeps.items())
            own = columns | {"scenario": repeated(shared.name, "string", length)}
            by = dict(zip(shared.by_names, group_labels, strict=True))
            self._append(own, sweeps, by, np.full(length, shared.position))

    def add_table(self, table: Any) -> None:
        """Add the rows of many scenarios, as an Arrow table with a column `position` and no named groups."""
        if not len(table):
            return
        place = table.column_names.index("position")  # the first, since a sweep may have that name too
        positions, table = integers(table.column(place)), table.remove_column(place)
        size = BATCH_BYTES * len(table) // (table.nbytes + 1) + 1
        end = table.num_columns - len(hi_lo_columns(table.column_names) if self._hi_lo_width else ())
        for start in range(0, len(table), size):
            part = table.slice(start, size)
            columns = dict(zip(part.column_names[:end], part.columns[:end], strict=True))
            self._append(columns, (), {}, positions[start : start + size], part.columns[end:])

    def write(self, metadata: Mapping[bytes, bytes] | None = None) -> None:
        """Write the Parquet file, even if there are no rows."""
        self._flush()
        fixed, by = self._types.without_by(self._name), self._types.by_columns(self._name)
        kinds = fixed | {column: self._types.by[name] for name, column in by.items()}
        first_by = len(fixed) + self._hi_lo_width
        sources = [*range(len(fixed)), *(first_by + list(self._types.by).index(name) for name in by)]
        if self._has_hi_lo:
            kinds |= {free_name(name, kinds): "double" for name in HI_LO_COLUMNS}
            sources += range(len(fixed), first_by)
        schema = arrow_schema(kinds)

        def conform(batch: Any) -> Any:
            columns = [batch[place] if place < batch.num_columns else pa.nulls(len(batch)) for place in sources]
            return pa.Table.from_arrays(list(map(_as_type, columns, schema.types)), schema=schema)

        with writing(self._path, schema.with_metadata(metadata) if metadata else schema) as writer:
            for rows in self._spool.in_order(conform):
                writer.write_table(rows)

    def close(self) -> None:
        """Drop the rows."""
        self._waiting.clear()
        self._spool.close()

    def _flush(self) -> None:
        """Turn the rows that are waiting into a batch."""
        if not self._waiting:
            return
        scenarios, runs = zip(*sorted(self._waiting, key=lambda one: one[0].position), strict=True)
        self._waiting, self._waiting_bytes = [], 0
        lengths = list(map(len, runs))

        def for_each_row(values: Iterable[Any]) -> list[Any]:
            return list(itertools.chain.from_iterable(map(itertools.repeat, values, lengths)))

        owners, rows = for_each_row(scenarios), list(itertools.chain.from_iterable(runs))
        values = {"scenario": [one.name for one in owners]}
        for place, name in enumerate(list(COLUMNS[self._name])[1:]):
            values[name] = list(map(operator.itemgetter(place), rows))
        by = {}
        if groups := values.get("group"):
            values["group"] = [labels and GROUP_SEPARATOR.join(labels) for labels in groups]
            by = {name: arrow_array(list(_labels_of(name, owners, groups)), "string") for name in self._types.by}
        kinds = self._types.without_by(self._name)
        own = {name: arrow_array(column, kinds[name]) for name, column in values.items()}
        sweeps = (
            arrow_array([one.sweeps.get(name) for one in owners], kind) for name, kind in self._types.sweeps.items()
        )
        width, hi_lo = len(values) - 1, []
        if self._hi_lo_width and max(map(len, rows)) > width:
            ends = (row[width:] or (None,) * self._hi_lo_width for row in rows)
            hi_lo = [arrow_array(list(column), "double") for column in zip(*ends, strict=True)]
        self._append(own, sweeps, by, np.repeat([one.position for one in scenarios], lengths), hi_lo)

    def _append(
        self,
        own: Mapping[str, Any],
        sweeps: Iterable[Any],
        by: Mapping[Any, Any],
        positions: Integers,
        hi_lo: Sequence[Any] = (),
    ) -> None:
        """Spool a batch. Any column that is not given is null."""
        names, nulls = list(self._types.without_by(self._name)), pa.nulls(len(positions))
        given = {**own, **dict(zip(names[len(COLUMNS[self._name]) :], sweeps, strict=False))}
        columns = [*(given.get(name, nulls) for name in names), *(hi_lo or [nulls] * self._hi_lo_width)]
        columns += (by.get(name, nulls) for name in self._types.by)
        self._has_hi_lo |= bool(hi_lo)
        self._spool.append(pa.Table.from_arrays(columns, names=list(map(str, range(len(columns))))), positions)


def _labels_of(name: str, owners: Sequence[ScenarioColumns], groups: Sequence[Any]) -> Iterator[str | None]:
    """Each row's label for one name in `by`."""
    for scenario, labels in zip(owners, groups, strict=True):
        yield labels[scenario.by_names.index(name)] if labels and name in scenario.by_names else None


def _as_type(column: Any, kind: Any) -> Any:
    """Widen integers to floats, or read the labels of numbers. Both round as Python's `float` does."""
    if column.type == kind:
        return column
    return pa.nulls(len(column), kind) if column.null_count == len(column) else column.cast(kind, safe=False)
