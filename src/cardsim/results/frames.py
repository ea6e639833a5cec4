"""A results folder's tables as pandas DataFrames, with their labels as ordered categories."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cardsim.games.poker.variants import HOLDEM, find_variant
from cardsim.model.columns import COLUMNS
from cardsim.results.categories import USUAL_RANKINGS, in_order
from cardsim.results.folder import Folder
from cardsim.results.parquet import read_arrow
from cardsim.results.tables import GROUP_SEPARATOR, read_table

_LABELS = ("group", "label", "label2")


class Frames:
    """The four tables as they stand. All are read at once, and each becomes a DataFrame when it is asked for."""

    def __init__(self, folder: Folder, manifest: Mapping[str, Any]) -> None:
        self._tables = {name: read_table(folder, name) for name in COLUMNS}
        scenarios = self._tables["scenarios"]
        # A sweep of text has its values in the order in which the study wrote them.
        self._sweeps = {
            name: pd.CategoricalDtype(scenarios[name].drop_null().unique().to_pylist(), ordered=True)
            for name in scenarios.column_names
            if name not in COLUMNS["scenarios"] and scenarios[name].type == "string"
        }
        self._variants = {keys["name"]: keys["variant"] for keys in manifest["study"]["scenarios"] if "variant" in keys}

    def table(self, name: str) -> pd.DataFrame:
        """One of the four."""
        frame: pd.DataFrame = self._tables[name].to_pandas(use_threads=False)
        labels = {column: self._labels(frame, column) for column in _LABELS if column in frame}
        for column, kind in (self._sweeps | labels).items():
            frame[column] = frame[column].astype(kind)
        return frame

    def deals(self, path: Path) -> pd.DataFrame:
        """A scenario's kept deals, with the categories that its sweeps have in the tables."""
        deals: pd.DataFrame = read_arrow(path).to_pandas()
        for name, kind in self._sweeps.items():
            # A hand or a measure may have taken the sweep's name.
            if name in deals and deals[name].isin(kind.categories).all():
                deals[name] = deals[name].astype(kind)
        return deals

    def _labels(self, frame: pd.DataFrame, column: str) -> pd.CategoricalDtype:
        """Rankings rise as their variant has them. If the column's variants disagree, they rise as in hold'em."""
        labels = list(frame[column].dropna().unique())
        ranked = [label for label in labels if set(label.split(GROUP_SEPARATOR)) & set(USUAL_RANKINGS)]
        scenarios = frame.loc[frame[column].isin(ranked), "scenario"].unique() if ranked else ()
        orders = set(map(_rankings, {self._variants.get(name, "") for name in scenarios}))
        ordered = in_order(labels, orders.pop() if len(orders) == 1 else USUAL_RANKINGS)
        return pd.CategoricalDtype(pd.Index(ordered, dtype=frame[column].dtype), ordered=True)


def _rankings(variant: str) -> Sequence[str]:
    return tuple(ranking.name for ranking in (find_variant(variant) or HOLDEM).rankings)
