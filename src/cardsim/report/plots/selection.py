"""Find the rows that a plot is asked for, and the parts that tell them apart.

A part is a Series beside the rows: of numbers, or else of categories in the order in which to draw them.
"""

import itertools
import re

import numpy as np
import pandas as pd

from cardsim.errors import InputError, did_you_mean, offer, quote
from cardsim.model.columns import COLUMNS
from cardsim.report.rows import base_name
from cardsim.results.tables import HIGH, LOW, TEXT_SEPARATOR

OVERALL = "all"
"""What the overall row is called, as a group."""

_MOST_OFFERED = 12
_NUMBER = re.compile(r"-?[0-9]+")


class Selection:
    """A study's scenarios, each with the name and the sweeps that it was written under."""

    def __init__(self, scenarios: pd.DataFrame) -> None:
        self._sweeps = [name for name in scenarios.columns if name not in COLUMNS["scenarios"]]
        given = scenarios[self._sweeps].notna().to_numpy()
        self._swept = dict(zip(scenarios["scenario"], map(tuple, given), strict=True))
        self._by = scenarios.set_index("scenario").get("by_text", pd.Series()).dropna()
        self._bases = {
            name: base_name(name, itertools.compress(self._sweeps, swept)) for name, swept in self._swept.items()
        }

    def named(self, scenario: str) -> list[str]:
        """The scenario with a name, or else those of the sweep with it."""
        scenario = str(scenario)
        names = [name for name, base in self._bases.items() if base == scenario]
        if scenario not in self._bases and not names:
            bases = list(dict.fromkeys(self._bases.values()))
            hint = _hint(scenario, list(self._bases) if "[" in scenario else bases)
            raise InputError(f"there is no scenario {quote(scenario)}{hint}")
        return [scenario] if scenario in self._bases else names

    def rows(self, table: pd.DataFrame, scenario: str | None, what: str) -> pd.DataFrame:
        """A scenario's rows. By default, those of all that have the same sweeps as the table's first."""
        if scenario is not None:
            rows = table[table["scenario"].isin(self.named(scenario))]
        elif len(rows := table):
            first = self._swept[table["scenario"].iloc[0]]
            rows = table[table["scenario"].isin([name for name, swept in self._swept.items() if swept == first])]
        if rows.empty:
            raise InputError(f"{_owner(scenario)} has no {what} to plot")
        return rows

    def measure(self, table: pd.DataFrame, measure: str | None, scenario: str | None, what: str) -> pd.DataFrame:
        """The same for one measure, by default the first."""
        rows = self.rows(table, scenario, what)
        known = list((table if scenario is None else rows)["measure"].unique())
        measure = known[0] if measure is None else str(measure)
        if measure not in known:
            misplaced = measure in self._bases or measure in self._bases.values()
            hint = ": that is a scenario, so give it as scenario=" if misplaced else _hint(measure, known)
            raise InputError(f"{_owner(scenario)} has no {what} {quote(measure)}{hint}")
        return self.rows(table[table["measure"] == measure], scenario, what)

    def parts(self, rows: pd.DataFrame) -> list[pd.Series]:
        """As few of the sweeps and names as tell the scenarios apart, and the group if it varies."""
        parts = [rows[name] for name in self._sweeps if rows[name].nunique() > 1 and rows[name].notna().all()]
        parts.append(rows["scenario"].map(self._bases))
        # The name may hold a sweep's value, and `weight` follows from the hand or the flop.
        for name in ("scenario", "weight"):
            others = [part for part in parts if part.name != name]
            if (len(pd.concat(others, axis=1).drop_duplicates()) if others else 1) == rows["scenario"].nunique():
                parts = others
        if "group" in rows and rows["group"].nunique() > 1:
            numeric = all(map(_NUMBER.fullmatch, rows["group"].unique()))
            parts.append(rows["group"].astype(str).astype("int64") if numeric else _groups_in_order(rows))
        return list(map(varying, parts))

    def by(self, rows: pd.DataFrame) -> str:
        """The expression behind the rows' groups, if they share one."""
        texts = self._by[self._by.index.isin(rows["scenario"].unique())].unique()
        return ", ".join(texts[0].split(TEXT_SEPARATOR)) if len(texts) == 1 else "group"

    def title(self, rows: pd.DataFrame) -> str:
        """The name and the group that the rows share."""
        names = list(rows["scenario"].unique())
        names = names if len(names) == 1 else list({self._bases[name] for name in names})
        groups = rows["group"].dropna().unique() if "group" in rows else []
        return ", ".join(names * (len(names) == 1) + [f"in group {group}" for group in groups if len(groups) == 1])


def groups_of(rows: pd.DataFrame, group: object, *, each: bool = False) -> pd.DataFrame:
    """The rows of a group. By default, those of each group of one scenario, or the overall rows of several."""
    grouped = rows["group"].notna()
    if group is None:
        return rows[grouped if grouped.any() and (each or rows["scenario"].nunique() == 1) else ~grouped]
    known = [OVERALL, *rows["group"].dropna().unique()]
    if str(group) not in known:
        raise InputError(f"there is no group {quote(str(group))}{_hint(str(group), known)}")
    return rows[~grouped if group == OVERALL else rows["group"] == str(group)]


def bins_of(rows: pd.DataFrame, suffix: str) -> pd.Series:
    """One axis of a histogram, as a part."""
    values, labels = rows[f"value{suffix}"], rows[f"label{suffix}"].astype(object)
    if labels.isna().all():
        return values
    texts = labels.where(labels.notna(), values.map("{:.0f}".format))
    places = values.fillna(labels.map({LOW: -np.inf, HIGH: np.inf}))
    return texts.astype(pd.CategoricalDtype(texts.iloc[places.argsort(kind="stable")].unique()))


def varying(column: pd.Series) -> pd.Series:
    """A column as a part. Text that has no order yet is taken as it comes."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_unused_categories()
    return column if pd.api.types.is_numeric_dtype(column) else column.astype(pd.CategoricalDtype(column.unique()))


def _groups_in_order(rows: pd.DataFrame) -> pd.Series:
    """One scenario lists its groups in its own variant's order, which the whole table's need not be."""
    return rows["group"].astype(str) if rows["scenario"].nunique() == 1 else rows["group"]


def _owner(scenario: str | None) -> str:
    return "the study" if scenario is None else f"the scenario {quote(str(scenario))}"


def _hint(word: str, known: list[str]) -> str:
    return offer(word, known) if len(known) <= _MOST_OFFERED else did_you_mean(word, known)
