"""A results folder's tables as pandas DataFrames, with their labels as ordered categories."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cardsim.games.poker.variants import HOLDEM, VARIANTS
from cardsim.model.columns import COLUMNS
from cardsim.model.errors import InputError
from cardsim.results.categories import GROUP_SEPARATOR, USUAL_RANKINGS, in_order
from cardsim.results.folder import Folder

_LABELS = ("group", "label", "label2")


def read_tables(folder: Folder, manifest: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    """The four tables. A sweep of text has its values in the order in which the study wrote them."""
    tables = {name: _read(folder.table(name)) for name in COLUMNS}
    sweeps = {
        name: pd.CategoricalDtype(column.dropna().unique(), ordered=True)
        for name, column in tables["scenarios"].items()
        if name not in COLUMNS["scenarios"] and not pd.api.types.is_numeric_dtype(column)
    }
    variants = {keys["name"]: keys["variant"] for keys in manifest["study"]["scenarios"] if "variant" in keys}
    return {
        name: table.astype(sweeps | {column: _labels(table, column, variants) for column in _LABELS if column in table})
        for name, table in tables.items()
    }


def read_deals(path: Path, scenarios: pd.DataFrame) -> pd.DataFrame:
    """A scenario's kept deals, with the categories that its sweeps have in the tables."""
    deals = _read(path)
    for name, kind in scenarios.dtypes.items():
        # A hand or a measure may have taken the sweep's name.
        if isinstance(kind, pd.CategoricalDtype) and name in deals and deals[name].isin(kind.categories).all():
            deals[name] = deals[name].astype(kind)
    return deals


def _labels(table: pd.DataFrame, column: str, variants: Mapping[str, str]) -> pd.CategoricalDtype:
    """Rankings rise as their variant has them. If the column's variants disagree, they rise as in hold'em."""
    labels = list(table[column].dropna().unique())
    ranked = [label for label in labels if set(label.split(GROUP_SEPARATOR)) & set(USUAL_RANKINGS)]
    scenarios = table.loc[table[column].isin(ranked), "scenario"].unique()
    orders = set(map(_rankings, {variants.get(name, "") for name in scenarios}))
    ordered = in_order(labels, orders.pop() if len(orders) == 1 else USUAL_RANKINGS)
    return pd.CategoricalDtype(pd.Index(ordered, dtype=table[column].dtype), ordered=True)


def _rankings(variant: str) -> Sequence[str]:
    return tuple(ranking.name for ranking in VARIANTS.get(variant.strip().lower(), HOLDEM).rankings)


def _read(path: Path) -> pd.DataFrame:
    try:
        with path.open("rb") as file:
            return pd.read_parquet(file)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise InputError(f"cannot read '{path}': {cause}. Running the study again rewrites it") from None
