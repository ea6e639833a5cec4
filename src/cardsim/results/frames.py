"""A results folder's tables as pandas DataFrames, in which labels are ordered categories."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from cardsim.model.columns import COLUMNS, added_columns
from cardsim.model.scales import NUMBERS, Scale
from cardsim.results.categories import Category, ordered_bin_labels, ordered_categories
from cardsim.results.parquet import read_arrow
from cardsim.results.structure import Structure

_LABEL_COLUMNS = ("label", "label2")
"""The columns for a histogram's first and second axis."""


class DataFrames:
    """Converts the Arrow tables to DataFrames, each when it is asked for."""

    def __init__(self, tables: Mapping[str, Any], structure: Structure) -> None:
        self._tables, self._structure = tables, structure
        scenarios = tables["scenarios"]
        self._sweeps = [name for name in scenarios.column_names if name not in COLUMNS["scenarios"]]
        self._by_scales: dict[str, dict[Scale, None]] = {}
        for dimension in (one for scenario in structure.values() for one in scenario.by):
            if dimension.name is not None:
                self._by_scales.setdefault(dimension.name, {})[dimension.scale] = None
        # The values of a sweep of text come in the order in which the study wrote them.
        self._sweep_types = {
            name: pd.CategoricalDtype(scenarios[name].drop_null().unique().to_pylist(), ordered=True)
            for name in self._sweeps
            if scenarios[name].type == "string"
        }

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables."""
        frame: pd.DataFrame = self._tables[name].to_pandas(use_threads=False)
        sweeps, by = added_columns(name, self._sweeps, self._by_scales)
        for sweep, dtype in self._sweep_types.items():
            frame[sweeps[sweep]] = frame[sweeps[sweep]].astype(dtype)
        for column, labels in [*self._label_orders(frame), *self._named_group_orders(frame, by)]:
            categories = pd.Index(labels, dtype=frame[column].dtype)
            frame[column] = frame[column].astype(pd.CategoricalDtype(categories, ordered=True))
        return frame

    def deals(self, path: Path) -> pd.DataFrame:
        """A scenario's kept deals. Its sweeps' columns get the same categories as they have in the tables."""
        deals: pd.DataFrame = read_arrow(path).to_pandas()
        for name, dtype in self._sweep_types.items():
            # If a hand or a measure has the same name as the sweep, the column is not the sweep's.
            if name in deals and deals[name].isin(dtype.categories).all():
                deals[name] = deals[name].astype(dtype)
        return deals

    def _label_orders(self, frame: pd.DataFrame) -> list[tuple[str, list[str]]]:
        """Each of a table's columns of labels, with its categories in order."""
        orders = [("group", ordered_categories(list(self._groups(frame))))] if "group" in frame else []
        for axis, column in enumerate(_LABEL_COLUMNS):
            if column in frame:
                orders.append((column, ordered_bin_labels(set(frame[column].dropna().unique()), self._scales(axis))))
        return orders

    def _named_group_orders(self, frame: pd.DataFrame, columns: Mapping[str, str]) -> Iterator[tuple[str, list[str]]]:
        """The same for the columns of text that names in `by` have added."""
        for name, column in columns.items():
            if scales := [scale for scale in self._by_scales[name] if scale.labels]:
                seen = set(frame[column].dropna().unique())
                on_scales = (
                    (label, next((one for one in scales if label in one.positions), NUMBERS)) for label in seen
                )
                categories = [Category(label, [label], [scale]) for label, scale in on_scales]
                yield (
                    column,
                    ordered_categories(sorted(categories, key=lambda one: [*scales, NUMBERS].index(one.scales[0]))),
                )

    def _scales(self, axis: int) -> list[Scale]:
        """The scales that the study's histograms have on their first or second axis."""
        histograms = (axes for scenario in self._structure.values() for axes in scenario.histograms.values())
        return list(dict.fromkeys(axes[axis].scale for axes in histograms if axis < len(axes)))

    def _groups(self, frame: pd.DataFrame) -> Iterator[Category]:
        """The groups in a table. Scenarios that are grouped on the same scales are looked through together."""
        names_by_scales: dict[tuple[Scale, ...], list[str]] = {}
        for name, scenario in self._structure.items():
            if scenario.by:
                names_by_scales.setdefault(tuple(one.scale for one in scenario.by), []).append(name)
        for scales, names in names_by_scales.items():
            rows = frame.loc[frame["scenario"].isin(names), ["scenario", "group"]].dropna().drop_duplicates("group")
            for name, group in zip(rows["scenario"], rows["group"], strict=True):
                yield Category(group, self._structure[name].group_parts(group), scales)
