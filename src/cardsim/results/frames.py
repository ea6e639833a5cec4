"""A results folder's tables as pandas DataFrames, in which labels are ordered categories."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from cardsim.model.columns import COLUMNS, added_columns, free_name
from cardsim.model.scales import Scale
from cardsim.results.categories import Category, ordered_bin_labels, ordered_categories, ordered_labels
from cardsim.results.parquet import reading
from cardsim.results.stored_structure import alike
from cardsim.results.structure import Dimension, Structure, label_scales

_LABEL_COLUMNS = ("label", "label2")
"""The columns for a histogram's first and second axis."""


class DataFrames:
    """Converts the Arrow tables to DataFrames, each when it is asked for."""

    def __init__(self, tables: Mapping[str, Any], structure: Structure) -> None:
        self._tables, self._structure = tables, structure
        scenarios = tables["scenarios"]
        self._sweeps = [name for name in scenarios.column_names if name not in COLUMNS["scenarios"]]
        # The values of a sweep of text come in the order in which the study wrote them.
        self._sweep_orders = {
            name: scenarios[name].drop_null().unique().to_pylist()
            for name in self._sweeps
            if scenarios[name].type == "string"
        }
        self._histogram_scales: tuple[dict[Scale, None], ...] = ({}, {})
        """The scales that the study's histograms have on their first axis, and on their second."""
        self._names_by_scales: dict[tuple[Scale, ...], list[str]] = {}
        """The scenarios that have groups, by the scales of those."""
        dimensions: dict[Dimension, None] = {}
        for scenario, names in alike(structure):
            for axes in scenario.histograms.values():
                for scales, axis in zip(self._histogram_scales, axes, strict=False):
                    scales[axis.scale] = None
            if scenario.by:
                self._names_by_scales.setdefault(tuple(one.scale for one in scenario.by), []).extend(names)
                dimensions |= {one._replace(title=""): None for one in scenario.by}
        self._by_scales = _scales_by_name((one.name, one.scale) for one in dimensions if one.name is not None)

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables."""
        frame: pd.DataFrame = self._tables[name].to_pandas(use_threads=False)
        sweeps, by = added_columns(name, self._sweeps, self._by_scales)
        orders = {sweeps[sweep]: order for sweep, order in self._sweep_orders.items()}
        for by_name, column in by.items():
            if any(scale.labels for scale in self._by_scales[by_name]):
                orders[column] = ordered_labels(_distinct(frame[column]), self._by_scales[by_name])
        if name != "scenarios":
            orders["group"] = ordered_categories(list(self._groups(frame)))
        if name == "frequencies":
            for axis, column in enumerate(_LABEL_COLUMNS):
                orders[column] = ordered_bin_labels(set(_distinct(frame[column])), self._histogram_scales[axis])
        if name == "comparisons":  # its rows have the options in the order written
            orders["option"] = orders["against"] = _distinct(frame["option"])
            orders["scoring"] = _distinct(frame["scoring"])
        return _with_categories(frame, orders)

    def deals(self, tables: Mapping[str, Any], *, name_scenarios: bool) -> pd.DataFrame:
        """Some scenarios' kept deals in one DataFrame, given a table from `read_deals` for each of them by name.

        With `name_scenarios`, the first column is `scenario`, and a measure of that name becomes `scenario_2`.
        """
        stacked = _stack(list(tables.values()))
        frame: pd.DataFrame = stacked.to_pandas()
        for name in stacked.column_names:
            if stacked[name].type == pa.int16() and stacked[name].null_count:  # a card that some scenarios lack
                frame[name] = frame[name].astype("Int16")
        # If a hand or a measure has the same name as a sweep, the column is not the sweep's.
        orders = {
            name: order for name, order in self._sweep_orders.items() if name in frame and frame[name].isin(order).all()
        }
        labelled = (pair for table in tables.values() for pair in label_scales(table.schema).items())
        for column, scales in _scales_by_name(labelled).items():
            orders[column] = ordered_labels(_distinct(frame[column]), scales)
        frame = _with_categories(frame, orders)
        if name_scenarios:
            frame = frame.rename(columns={"scenario": free_name("scenario", stacked.column_names)})
            frame.insert(0, "scenario", pd.Index(list(tables)).repeat([len(table) for table in tables.values()]))
        return frame

    def _groups(self, frame: pd.DataFrame) -> Iterator[Category]:
        """The groups in a table. Scenarios that are grouped on the same scales are looked through together."""
        for scales, names in self._names_by_scales.items():
            rows = frame.loc[frame["scenario"].isin(names), ["scenario", "group"]].dropna().drop_duplicates("group")
            for name, group in zip(rows["scenario"], rows["group"], strict=True):
                yield Category(group, self._structure[name].group_parts(group), scales)


def read_deals(path: Path) -> Any:
    """Read a scenario's kept deals as an Arrow table."""
    with reading(path) as file:
        label_scales(file.schema_arrow)  # if these are damaged, the error names the file
        return file.read(use_threads=False)


def _stack(tables: Sequence[Any]) -> Any:
    """The rows of all the tables. A column that some lack is null there, and one that is text in any is text in all."""
    texts = {field.name for table in tables for field in table.schema if field.type == "string"}
    schemas = [
        pa.schema([field.with_type(pa.string()) if field.name in texts else field for field in table.schema])
        for table in tables
    ]
    stacked = pa.concat_tables(map(pa.Table.cast, tables, schemas), promote_options="permissive")
    widest = max(schemas, key=len)
    return stacked.select(list(dict.fromkeys([*widest.names, *stacked.column_names])))


def _scales_by_name(pairs: Iterable[tuple[str, Scale]]) -> dict[str, list[Scale]]:
    """The distinct scales that come with each name."""
    scales: dict[str, list[Scale]] = {}
    for name, scale in dict.fromkeys(pairs):
        scales.setdefault(name, []).append(scale)
    return scales


def _distinct(column: "pd.Series[Any]") -> list[str]:
    """A column's texts, in the order in which they first appear."""
    return list(column.dropna().unique())


def _with_categories(frame: pd.DataFrame, orders: Mapping[str, list[str]]) -> pd.DataFrame:
    """Make some of a frame's columns ordered categories."""
    for column, order in orders.items():
        categories = pd.Index(order, dtype=frame[column].dtype)
        frame[column] = frame[column].astype(pd.CategoricalDtype(categories, ordered=True))
    return frame
