"""Histograms as text: bars for one axis, and a grid of counts for two."""

import itertools
import math
from collections.abc import Sequence

from cardsim.errors import plural
from cardsim.report.rows import bin_name, bin_names, group_by, has_order, histogram_total, readable_label
from cardsim.report.text.layout import Detail, Section, align, number, percentage
from cardsim.results.rows import Row
from cardsim.results.structure import Dimension

_BAR_WIDTH = 40
_SHORTEST_FOLDED_RUN = 3
_LARGEST_BINS = 4
_MOST_COLUMNS = 40


def histogram_lines(rows: Sequence[Row], axes: Sequence[Dimension], detail: Detail) -> Section:
    """One histogram, without its title. The rows of a combined sweep have no `count`."""
    if not any(row["share"] for row in rows):
        return ["    no deal was counted"]
    if not detail.bins:
        return [_largest_bins(rows, axes)]
    return _grid(rows, axes, detail) if len(axes) == 2 else _bars(rows, axes[0], detail.bins)


def _name(row: Row, axis: Dimension, suffix: str = "") -> str:
    return readable_label(bin_name(row, suffix), axis.scale)


def _largest_bins(rows: Sequence[Row], axes: Sequence[Dimension]) -> str:
    largest = sorted((row for row in rows if row["share"]), key=lambda row: -row["share"])
    names = (" by ".join(map(_name, [row, row], axes, ("", "2"))) for row in largest[:_LARGEST_BINS])
    listed = ", ".join(f"{name} ({percentage(row['share'], 1)})" for name, row in zip(names, largest, strict=False))
    return f"    {'most often ' * (len(largest) > _LARGEST_BINS)}{listed}"


def _bars(rows: Sequence[Row], axis: Dimension, most: int) -> Section:
    """A line for each bin, or for each run of bins that are empty or too many to list."""
    if is_ordered := has_order(axis.scale):
        runs = _runs_in_order(rows, most)
    else:
        rows = sorted(rows, key=lambda row: -row["share"])
        listed = min(most, sum(row["share"] > 0 for row in rows))
        runs = [*([row] for row in rows[:listed]), *filter(None, [rows[listed:]])]
    sampled, counted = any(row["ci_low"] != row["ci_high"] for row in rows), "count" in rows[0]
    total = histogram_total(rows) if counted else None
    cells, heights = [], []
    for run in runs:
        name, share, stderr = _name(run[0], axis), math.fsum(row["share"] for row in run), run[0]["stderr"]
        if len(run) > 1:
            name = f"{name} to {_name(run[-1], axis)}" if is_ordered else plural(len(run), "other")
            stderr = math.sqrt(max(0, share * (1 - share)) / total) if total else None
        count = [number(histogram_total(run))] if total else []
        error = ["" if stderr is None else f"± {percentage(stderr, 3)}"] * sampled
        cells.append([name, *count, percentage(share, 3), *error])
        heights.append(share if is_ordered or len(run) == 1 else 0)
    bars = ("#" * round(_BAR_WIDTH * height / max(heights)) for height in heights)
    return align([[*line, bar] for line, bar in zip(cells, bars, strict=True)], left=0, indent=4, ends_with_text=True)


def _runs_in_order(rows: Sequence[Row], most: int) -> list[Sequence[Row]]:
    """Fold each run of empty bins. If the lines are still too many, join equal numbers of neighbouring bins."""
    runs: list[Sequence[Row]] = []
    for is_empty, alike in itertools.groupby(rows, lambda row: not row["share"]):
        run = list(alike)
        runs += [run] if is_empty and len(run) >= _SHORTEST_FOLDED_RUN else [[row] for row in run]
    if len(runs) <= most:
        return runs
    # The Low and High bins, and the empty bins at either end, stay apart from the rest.
    inner = [place for place, row in enumerate(rows) if row["share"] and row["value"] is not None] or [0]
    start, stop = inner[0], inner[-1] + 1
    size = math.ceil((stop - start) / most)
    joined = [rows[first : min(first + size, stop)] for first in range(start, stop, size)]
    return list(filter(None, [rows[:start], *joined, rows[stop:]]))


def _grid(rows: Sequence[Row], axes: Sequence[Dimension], detail: Detail) -> Section:
    """The counts, or else the shares, with the first value down and the second across."""
    across, lines = bin_names(rows, "2"), group_by(rows, bin_name)
    if len(across) > min(_MOST_COLUMNS, detail.bins) or len(lines) > detail.bins:
        return [_largest_bins(rows, axes), f"    its {len(rows):,} bins are in frequencies.parquet"]
    counted = all(row.get("count") is not None for row in rows)
    cells = [["", *(readable_label(name, axes[1].scale) for name in across)]]
    for is_empty, alike in itertools.groupby(lines.values(), lambda line: not any(row["share"] for row in line)):
        run = list(alike)
        is_folded = is_empty and len(run) >= _SHORTEST_FOLDED_RUN
        for line in run[:1] if is_folded else run:
            name = _name(line[0], axes[0]) + f" to {_name(run[-1][0], axes[0])}" * is_folded
            values = {bin_name(row, "2"): row["count" if counted else "share"] for row in line}
            cells.append([name, *((number if counted else percentage)(values.get(one, 0)) for one in across)])
    return align(cells, left=0, indent=4)
