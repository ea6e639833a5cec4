"""Make the rows of a large histogram as Arrow arrays. They are the rows that `histogram_rows` would give.

Whatever Python must work out, such as a label or an estimate, is worked out once for each distinct value. That uses
the same formulas as for a small histogram, so the digits are the same.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardsim.model.columns import COLUMNS
from cardsim.model.plan import Axis, Frequency
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally
from cardsim.model.tally_arrays import CountArrays, count_arrays
from cardsim.results.arrays import Integers, arrow_array, repeated, take
from cardsim.results.column_types import number_type
from cardsim.results.rows import TEXT_SEPARATOR, as_int64, listed_bins, share_figures, value_and_label
from cardsim.results.structure import GROUP_SEPARATOR

_ESTIMATE_COLUMNS = ("count", "share", "stderr", "ci_low", "ci_high", "exact")


class HistogramBatch(NamedTuple):
    """Some consecutive rows of a histogram."""

    columns: dict[str, Any]
    """The columns of `frequencies`, without `scenario` and without those of a second axis if there is none."""
    group_labels: list[Any]
    """For each expression of `by`, an array of its labels."""


class _Rows(NamedTuple):
    """All the rows of a histogram, as integers."""

    axis_values: Sequence[Sequence[int]]
    """The values along each axis."""
    groups: Integers
    """Each row's group. They count from 1, and 0 is the overall histogram."""
    bins: Integers
    """Each row's bin, as a flat index into the grid of those values."""
    counts: Any


def histogram_batches(scenario: Scenario, frequency: Frequency, tally: Tally, size: int) -> Iterator[HistogramBatch]:
    """A histogram's rows, up to `size` at a time."""
    plan, parts = scenario.plan, len(scenario.plan.groups)
    cells = count_arrays(tally.counts.get(frequency.table, {}), parts + len(frequency.axes))
    groups_seen = cells.group_totals(parts)
    totals = groups_seen.counts.tolist()
    matches = [sum(totals), *totals] if parts else [sum(totals)]
    rows = _rows(frequency, cells, parts, len(matches))

    labels = list(map(_labels, plan.groups, groups_seen.key_parts))
    texts = arrow_array([None, *map(GROUP_SEPARATOR.join, zip(*labels, strict=True))], "string")
    label_arrays = [arrow_array([None, *one], "string") for one in labels]
    axes = list(map(_axis_arrays, frequency.axes, rows.axis_values))
    constants = {"measure": frequency.label, "axes_text": TEXT_SEPARATOR.join(frequency.expressions)}
    for start in range(0, len(rows.counts), size):
        groups, bins, hits = (one[start : start + size] for one in (rows.groups, rows.bins, rows.counts))
        columns = {name: repeated(text, "string", len(groups)) for name, text in constants.items()}
        columns["group"] = take(texts, groups)
        places = np.unravel_index(bins, list(map(len, rows.axis_values)))
        for suffix, (values, names), place in zip(("", "2"), axes, places, strict=False):
            columns |= {f"value{suffix}": take(values, place), f"label{suffix}": take(names, place)}
        columns |= _estimates(hits, groups, matches, exact=scenario.exact, rounded=frequency.rounded or plan.rounded)
        yield HistogramBatch(columns, [take(one, groups) for one in label_arrays])


def _rows(frequency: Frequency, cells: CountArrays, parts: int, histograms: int) -> _Rows:
    """The rows of the overall histogram and then of each group's. The first `parts` of a cell's key are its group."""
    overall = cells.overall(parts)
    seen = [np.unique(values) for values in overall.key_parts]

    def bins(table: CountArrays) -> Integers:
        places = list(map(np.searchsorted, seen, table.key_parts[-len(seen) :]))
        return np.asarray(places[0] * len(seen[1]) + places[1] if len(seen) == 2 else places[0], np.int64)

    rows = _Rows([one.tolist() for one in seen], np.zeros(len(overall), np.int64), bins(overall), overall.counts)
    if histograms > 1:
        groups = cells.group_starts(parts).searchsorted(np.arange(len(cells)), side="right")
        joined = map(np.concatenate, zip(rows[1:], (groups, bins(cells), cells.counts), strict=True))
        rows = _Rows(rows.axis_values, *joined)
    listed = listed_bins(frequency, rows.axis_values, len(overall), histograms)
    return _with_empty_bins(rows, listed, histograms) if listed else rows


def _with_empty_bins(rows: _Rows, listed: Sequence[Sequence[int]], histograms: int) -> _Rows:
    """The same histograms with a row for every listed bin."""
    shape = list(map(len, listed))
    counts = np.zeros([histograms, *(length + 1 for length in shape)], rows.counts.dtype)
    if len(rows.bins):
        places = []
        old_places = np.unravel_index(rows.bins, list(map(len, rows.axis_values)))
        for seen, bins, old in zip(rows.axis_values, listed, old_places, strict=True):
            place_of = {value: place for place, value in enumerate(bins)}
            places.append(np.array([place_of.get(value, -1) for value in seen])[old])
        counts[rows.groups, *places] = rows.counts
    counts = counts[:, *map(slice, shape)]  # the spare last place took any value that has no bin
    groups, bins_of_rows = np.divmod(np.arange(counts.size), max(1, math.prod(shape)))
    return _Rows(listed, groups, bins_of_rows, counts.ravel())


def _labels(axis: Axis, keys: Integers) -> list[str]:
    labels = {key: axis.label(key) for key in np.unique(keys).tolist()}
    return [labels[key] for key in keys.tolist()]


def _axis_arrays(axis: Axis, values: Sequence[int]) -> tuple[Any, Any]:
    """The `value` and the `label` of each bin along an axis."""
    pairs = [value_and_label(axis, value) for value in values]
    return arrow_array([one for one, _ in pairs], number_type(axis)), arrow_array([one for _, one in pairs], "string")


def _estimates(counts: Any, groups: Integers, matches: Sequence[int], *, exact: bool, rounded: bool) -> dict[str, Any]:
    """The columns of some rows' counts and shares. `matches` has the total of each group."""
    distinct, which_count = np.unique(counts, return_inverse=True)
    pairs, which = np.unique(groups * len(distinct) + which_count, return_inverse=True)
    figures = [
        (as_int64(count), *share_figures(count, matches[group], exact, rounded))
        for group, count in zip(
            (pairs // len(distinct)).tolist(), distinct[pairs % len(distinct)].tolist(), strict=True
        )
    ]
    return {
        name: take(arrow_array(column, COLUMNS["frequencies"][name]), which)
        for name, column in zip(_ESTIMATE_COLUMNS, zip(*figures, strict=True), strict=True)
    }
