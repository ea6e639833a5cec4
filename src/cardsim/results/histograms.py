"""Choose one measure's histograms from `frequencies`, and tabulate their quantiles or their correlations."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from cardsim.errors import InputError, did_you_mean, quote
from cardsim.model.columns import COLUMNS, free_name
from cardsim.model.scales import NUMBER
from cardsim.results.rows import Row
from cardsim.results.statistics import BIN_COLUMNS, correlation_row, quantile_rows
from cardsim.results.structure import Dimension, Structure

_INTERVAL = {"ci_low": "float64", "ci_high": "float64"}
_LABELS_NOTE = "each label counts as its number in the columns 'value' and 'value2' of the histogram"


class Histograms:
    """One measure's histograms in some scenarios: the overall ones, and those of each group.

    `table` and `frame` are both the whole of `frequencies`. The Arrow table has the counts exactly, where the DataFrame
    may have made floats of them, and the DataFrame has the order of the labels.
    """

    def __init__(self, table: Any, frame: pd.DataFrame, structure: Structure, measure: str) -> None:
        self._table, self._frame, self._measure = table, frame, measure
        self._axes = {name: one.histograms[measure] for name, one in structure.items() if measure in one.histograms}
        if not self._axes:
            known = dict.fromkeys(label for one in structure.values() for label in one.histograms)
            advice = did_you_mean(measure, known) or ": add it under 'frequency', and run the study again"
            place = f" in the scenario {quote(next(iter(structure)))}" if len(structure) == 1 else ""
            raise InputError(f"there is no histogram {quote(measure)}{place}{advice}")

    def quantiles(self, levels: Sequence[Fraction]) -> pd.DataFrame:
        """A row for each histogram and level."""
        self._require_axes(1, "has two expressions, and quantiles need a histogram of one")
        label = self._frame["label"].dtype
        columns = {"quantile": "float64", "matches": "Int64", "value": "float64", "label": label, "width": "float64"}
        columns |= _INTERVAL | {"ci_low_label": label, "ci_high_label": label}
        return self._tabulate(columns, lambda bins, axes: quantile_rows(bins, levels, axes[0].width))

    def correlations(self) -> pd.DataFrame:
        """A row for each histogram."""
        self._require_axes(2, "has one expression, and a correlation needs a list of two")

        def rows(bins: Sequence[Row], axes: Sequence[Dimension]) -> list[Row]:
            if any(axis.width for axis in axes):
                complaint = "has several values in a bin, and a correlation needs each: give it no 'width'"
                raise self._error(bins[0]["scenario"], complaint)
            has_labels = any(axis.scale.kind != NUMBER for axis in axes)
            return [{"message": _LABELS_NOTE if has_labels else None} | correlation_row(bins)]

        columns = {"matches": "Int64", "correlation": "float64", "stderr": "float64", **_INTERVAL, "message": "string"}
        return self._tabulate(columns, rows)

    def _require_axes(self, count: int, complaint: str) -> None:
        for name, axes in self._axes.items():
            if len(axes) != count:
                raise self._error(name, complaint)

    def _error(self, scenario: str, complaint: str) -> InputError:
        return InputError(f"the histogram {quote(self._measure)} of {quote(scenario)} {complaint}")

    def _tabulate(
        self, columns: Mapping[str, Any], rows_of: Callable[[Sequence[Row], Sequence[Dimension]], Iterable[Row]]
    ) -> pd.DataFrame:
        """The rows that a function makes of each histogram, beside the columns that say which histogram that is."""
        positions, rows = [], []
        for position, bins in self._bins():
            axes = zip(self._axes[bins[0]["scenario"]], ("value", "value2"), strict=False)
            for row in rows_of(bins, [_with_width(axis, [one[column] for one in bins]) for axis, column in axes]):
                positions.append(position)
                rows.append(row)
        source = self._frame.iloc[positions].reset_index(drop=True)
        result = {name: source[name] for name in ("scenario", "measure", "group")}
        result |= {name: pd.Series([row.get(name) for row in rows], dtype=dtype) for name, dtype in columns.items()}
        added = [name for name in map(str, source) if name not in COLUMNS["frequencies"]]  # sweeps and named groups
        for name in added:
            result[free_name(name, {*result, *added}) if name in result else name] = source[name]
        return pd.DataFrame(result)

    def _bins(self) -> Iterable[tuple[int, list[Row]]]:
        """Each histogram's rows, after the position of the first of them in the table."""
        chosen = (self._frame["measure"] == self._measure) & self._frame["scenario"].isin(self._axes.keys())
        positions = chosen.to_numpy().nonzero()[0]
        rows = pc.take(self._table.select(["scenario", "group", *BIN_COLUMNS]), positions).to_pylist()
        histograms: dict[tuple[str, str | None], tuple[int, list[Row]]] = {}
        for position, row in zip(positions.tolist(), rows, strict=True):
            histograms.setdefault((row["scenario"], row["group"]), (position, []))[1].append(row)
        return histograms.values()


def _with_width(axis: Dimension, values: Sequence[object]) -> Dimension:
    """An axis with the width of its bins, which a folder of format 1 does not record.

    There only a script could give a width. It then gave bounds too, so that each bin is listed between Low and High.
    """
    if axis.width or None not in values:
        return axis
    whole = sorted({value for value in values if isinstance(value, int)})
    steps = {after - before for before, after in itertools.pairwise(whole)}
    return axis._replace(width=steps.pop()) if len(steps) == 1 and steps != {1} else axis
