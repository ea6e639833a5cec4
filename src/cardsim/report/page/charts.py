"""Build the page's charts: ask `chart_choice` for the kind, and arrange the estimates and the titles for it."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from cardsim.model.estimates import Sample
from cardsim.model.scales import NUMBER, Scale
from cardsim.report.chart_choice import (
    MOST_LABELS,
    MOST_PANELS,
    PAGE,
    ChartChoice,
    ChartKind,
    charted_scale,
    choose_for_estimates,
    choose_for_histograms,
    choose_histogram,
    fits_heat_map,
    is_mostly_empty,
)
from cardsim.report.distribution import Step, both_ends, describe_shares, sorted_steps
from cardsim.report.page.comparisons import OptionTable
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.layout import Bar, Bars, HeatMap, XYPlot, heat_map, xy_plot
from cardsim.report.rows import bin_name, bin_names, dimension_title, group_by, readable_label, short_number
from cardsim.results.rows import Row
from cardsim.results.structure import Dimension

Chart: TypeAlias = Bars | XYPlot | HeatMap | OptionTable
Estimates: TypeAlias = Mapping[tuple[str, ...], RoundedEstimate]
"""Estimates by their label in each of some dimensions."""
_Value = TypeVar("_Value")

MOST_COLUMNS = 120
"""A histogram with more bins has neighbouring bins merged."""
_LONGEST_BESIDE_NOTES = 28
_NARROWEST_STEP = 1 / 250
"""A distribution leaves out the steps that end within this share of the last one drawn."""
_MOST_OPEN_GRIDS = 8
"""If a measure has more label grids than this, all but the first start out collapsed."""


def estimate_charts(
    title: str,
    dimensions: Sequence[Dimension],
    estimates: Estimates,
    weights: Mapping[tuple[str, ...], float] | None = None,
) -> Iterator[Chart]:
    """The charts of one measure over the values of some sweeps, or over the groups of `by`.

    `weights` says how often each estimate's deals turn up. Without it they all count the same.
    """
    if not estimates:
        return
    choice = choose_for_estimates(list(map(charted_scale, dimensions)), estimates, PAGE)
    main, scales = dimensions[choice.main], [one.scale for one in dimensions]
    readable = {point: tuple(map(readable_label, point, scales)) for point in estimates}
    widths = {readable[point]: weights[point] if weights else 1 for point in estimates}
    estimates = {readable[point]: estimate for point, estimate in estimates.items()}
    main_title = dimension_title(main)
    if choice.kind is ChartKind.LABEL_GRID:
        series = _series(dimensions, estimates, choice)
        for number, (name, by_label) in enumerate(series.items()):
            caption = f"{title}, by {main_title}" + (f", with {name}" if name else "")
            collapsed = len(series) > _MOST_OPEN_GRIDS and number > 0
            yield _label_grid(caption, main.scale, by_label)._replace(collapsed=collapsed)
    elif choice.kind is ChartKind.DISTRIBUTION:
        series = _series(dimensions, estimates, choice)
        plot = _distribution(
            f"{title}, by {main_title} from the highest down", series, _series(dimensions, widths, choice)
        )
        yield plot._replace(x_label=describe_shares(weighted=bool(weights)))
    elif choice.kind is ChartKind.CURVES:
        curves = {
            name: {float(label): estimate for label, estimate in by_label.items()}
            for name, by_label in _series(dimensions, estimates, choice).items()
        }
        yield xy_plot(f"{title}, by {main_title}", main_title, curves)._replace(numbers=_bars(title, estimates))
    elif choice.kind is ChartKind.HEAT_MAP:
        (down,) = choice.others
        cells = {(point[down], point[choice.main]): estimate for point, estimate in estimates.items()}
        rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True))
        yield heat_map(f"{title}: {dimension_title(dimensions[down])} down, {main_title} across", rows, columns, cells)
    else:
        yield _bars(f"{title}, by {_titles(dimensions)}", estimates)


def histogram_chart(title: str, axes: Sequence[Dimension], rows: Sequence[Row]) -> Chart:
    """The chart of one histogram, which has one axis or two."""
    suffixes = ("", "2")[: len(axes)]
    shares = {
        tuple(bin_name(row, suffix) for suffix in suffixes): share
        for row in rows
        if (share := RoundedEstimate.of(row, "share"))
    }
    if not shares:
        return Bars(title, [], "No deal was counted.")
    filled = {point: share for point, share in shares.items() if share.value}
    if len(axes) == 1 and axes[0].scale.kind == NUMBER and is_mostly_empty(len(shares), len(filled)):
        return _bars(title, filled)._replace(note="No other value turned up.")
    scales = [axis.scale for axis in axes]
    kind, rows = choose_histogram(scales, shares, PAGE), _readable(rows, axes)
    shares = {tuple(map(readable_label, point, scales)): share for point, share in shares.items()}
    if kind is ChartKind.HEAT_MAP:
        return heat_map(f"{title}: {_directions(axes)}", bin_names(rows), bin_names(rows, "2"), _cells(rows))
    if kind is ChartKind.LABEL_GRID:
        return _label_grid(title, axes[0].scale, {label: share for (label,), share in shares.items()})
    bars = _bars(title, shares, commonest=True)
    return bars if kind is ChartKind.BARS else _columns(title, axes[0], rows)._replace(numbers=bars)


def stacked_histograms(
    title: str, dimensions: Sequence[Dimension], axes: Sequence[Dimension], histograms: Mapping[str, Sequence[Row]]
) -> Iterator[Chart]:
    """The charts that compare several histograms. Those of one axis are the rows of a single heat map."""
    histograms = {name: _readable(rows, axes) for name, rows in histograms.items()}
    all_rows = [row for rows in histograms.values() for row in rows]
    if len(histograms) < 2 or not any(row["count"] != 0 for row in all_rows):
        return
    bins, bins2, varied = bin_names(all_rows), bin_names(all_rows, "2"), _titles(dimensions)
    if len(axes) == 2 and fits_heat_map(len(bins), len(bins2), PAGE):
        yield from _panels(title, varied, axes, histograms)
    elif len(axes) == 1 and choose_for_histograms(axes[0].scale, len(histograms), len(bins), PAGE):
        cells = {
            (name, label): share for name, rows in histograms.items() for (label, _), share in _cells(rows).items()
        }
        yield heat_map(f"{title}, with a row for each value of {varied}", list(histograms), bins, cells)
    else:
        yield Bars(f"{title}, by {varied}", [], "These do not fit in one picture: see frequencies.parquet.")


def _panels(
    title: str, varied: str, axes: Sequence[Dimension], histograms: Mapping[str, Sequence[Row]]
) -> Iterator[Chart]:
    """A heat map for each of the first 2-D histograms that counted anything, with the same bins and shades."""
    counted = [name for name, rows in histograms.items() if any(row["count"] != 0 for row in rows)]
    panels = {name: _cells(histograms[name]) for name in counted[:MOST_PANELS]}
    rows = [row for name in panels for row in histograms[name]]
    down, across = bin_names(rows), bin_names(rows, "2")
    shades = 0, max(share.value for cells in panels.values() for share in cells.values())
    for name, cells in panels.items():
        yield heat_map(f"{title}, with {varied} = {name}: {_directions(axes)}", down, across, cells, shades)
    if len(panels) < len(counted):
        note = f"The first {len(panels)} of {len(counted):,} are drawn: frequencies.parquet has them all."
        yield Bars(f"{title}, by {varied}", [], note)


def _readable(rows: Sequence[Row], axes: Sequence[Dimension]) -> Sequence[Row]:
    """A histogram's rows with their labels as readers see them."""
    scales = {column: axis.scale for column, axis in zip(("label", "label2"), axes, strict=False) if axis.scale.labels}
    return [
        row | {column: readable_label(row[column], scale) for column, scale in scales.items() if row.get(column)}
        for row in rows
    ]


def _cells(rows: Sequence[Row]) -> dict[tuple[str, str], RoundedEstimate]:
    """A histogram's shares by the names of their bins. With one axis, the second name is empty."""
    return {(bin_name(row), bin_name(row, "2")): share for row in rows if (share := RoundedEstimate.of(row, "share"))}


def _directions(axes: Sequence[Dimension]) -> str:
    return f"{axes[0].title or 'the first value'} down, {axes[1].title or 'the second'} across"


def _titles(dimensions: Sequence[Dimension]) -> str:
    return " and ".join(map(dimension_title, dimensions))


def _series(
    dimensions: Sequence[Dimension], estimates: Mapping[tuple[str, ...], _Value], choice: ChartChoice
) -> dict[str, dict[str, _Value]]:
    """Split estimates into curves or grids. Each is named as `points = 12`, and is keyed by the main dimension."""
    series: dict[str, dict[str, _Value]] = {}
    for point, estimate in estimates.items():
        name = ", ".join(f"{dimension_title(dimensions[index])} = {point[index]}" for index in choice.others)
        series.setdefault(name, {})[point[choice.main]] = estimate
    return series


def _label_grid(title: str, scale: Scale, estimates: Mapping[str, RoundedEstimate]) -> HeatMap:
    assert scale.grid, "a label grid is chosen only for a scale that has one"
    names = {(str(row), str(column)): label for label, (row, column) in scale.grid.places().items()}
    cells = {place: estimates[label] for place, label in names.items() if label in estimates}
    down, across = (list(dict.fromkeys(numbers)) for numbers in zip(*names, strict=True))
    return heat_map(title, down, across, cells)._replace(cell_names=names)


def _distribution(
    title: str, series: Mapping[str, Mapping[str, RoundedEstimate]], weights: Mapping[str, Mapping[str, float]]
) -> XYPlot:
    """A curve of steps for each series, and a table of the labels at its two ends."""
    curves, ends = {}, []
    for name, by_label in series.items():
        labels, estimates = list(by_label), list(by_label.values())
        steps = sorted_steps([one.value for one in estimates], list(weights[name].values()))
        curves[name] = {x: estimates[step.place] for step in _visible(steps) for x in _stretch(step)}
        for end, listed in zip(("highest", "lowest"), both_ends(steps), strict=True):
            bars = [Bar("", _without_fraction(estimates[step.place]), cards=labels[step.place]) for step in listed]
            ends.append(Bars(f"The {end} of {len(steps):,}" + (f", with {name}" if name else ""), bars, drawn=False))
    plot = xy_plot(title, "", curves)
    return plot._replace(x_ticks=[(x, f"{text}%") for x, text in plot.x_ticks], ends=ends)


def _without_fraction(estimate: RoundedEstimate) -> RoundedEstimate:
    """The same estimate for a narrow column, where it is enough to say that it is exact."""
    return estimate._replace(fraction=estimate.fraction and "exact")


def _visible(steps: Sequence[Step]) -> list[Step]:
    """Enough of the steps to draw the same curve, always with the first and the last."""
    shown = [steps[0]]
    for step in steps[1:]:
        if step.stop - shown[-1].stop >= _NARROWEST_STEP or step is steps[-1]:
            shown.append(step)
    return shown


def _stretch(step: Step) -> tuple[float, float]:
    """A step's two ends in percent. They are kept apart from those of its neighbours, so that each has its own x."""
    return math.nextafter(100 * step.start, 100), 100 * step.stop


def _bars(title: str, estimates: Mapping[Any, RoundedEstimate], *, commonest: bool = False) -> Bars:
    """A bar for each estimate. If there are too many, only the highest and the lowest, or only the `commonest`."""
    points, note = list(estimates), ""
    if len(points) > MOST_LABELS:
        points.sort(key=lambda point: -estimates[point].value)
        points = points[:MOST_LABELS] if commonest else points[: MOST_LABELS // 4] + points[-MOST_LABELS // 4 :]
        note = f"These are the {'commonest' if commonest else 'highest and the lowest'} of {len(estimates):,} values."
    return Bars(title, [Bar(", ".join(point), estimates[point]) for point in points], note)


def _columns(title: str, axis: Dimension, rows: Sequence[Row]) -> XYPlot:
    """A histogram of numbers as upright columns. The shares of `Low` and `High` are written below it.

    A bin with a width is drawn from its lowest value up to the next bin's. Any other is centred on its value.
    """
    shares = [(row, share) for row in rows if (share := RoundedEstimate.of(row, "share"))]
    columns = {row["value"] + (axis.width or 0) / 2: share for row, share in shares if not row.get("label")}
    notes, width = [], axis.width
    if len(columns) > MOST_COLUMNS:
        width, columns = _merge_bins(rows, axis.width)
        notes.append(f"in columns of {short_number(width, ',')}")
    notes += [f"{row['label']}: {share}" for row, share in shares if row.get("label") and share.value]
    if axis.title:  # a long expression is cut, so that it does not push the notes out of the picture
        too_long = notes and len(axis.title) > _LONGEST_BESIDE_NOTES
        notes.insert(0, f"{axis.title[:_LONGEST_BESIDE_NOTES]}…" if too_long else axis.title)
    return xy_plot(title, "; ".join(notes), {"": columns}, columns=True, width=width)


def _merge_bins(rows: Sequence[Row], bin_width: float | None) -> tuple[float, dict[float, RoundedEstimate]]:
    """Merge neighbouring bins into wider columns. It returns their width, and the share at the middle of each.

    The width is a whole number of steps between bins, or else some columns would take in more bins than others.
    """
    numbered = [row for row in rows if not row.get("label")]
    matches = sum(row["count"] or 0 for row in rows)
    values = [row["value"] for row in numbered]
    step = bin_width or _step_between(values)
    steps = round((values[-1] - values[0]) / step) // (MOST_COLUMNS // 2) + 1
    left_edge = values[0] if bin_width else values[0] - step / 2
    columns = {}
    for column, bins in group_by(numbered, lambda row: round((row["value"] - values[0]) / step) // steps).items():
        share = math.fsum(row["share"] for row in bins)
        merged = {**bins[0], "share": share, "ci_low": share, "ci_high": share}
        if bins[0]["ci_low"] < bins[0]["ci_high"]:
            sampled = Sample.of_hits(sum(row["count"] for row in bins), matches).estimate()
            merged |= {"ci_low": sampled.ci_low, "ci_high": sampled.ci_high}
        if estimate := RoundedEstimate.of(merged, "share"):
            columns[left_edge + (column + 0.5) * steps * step] = estimate
    return steps * step, columns


def _step_between(values: Sequence[float]) -> float:
    """The step of some rising values: 1 if they are all whole, and otherwise the least gap between two."""
    if all(value == int(value) for value in values):
        return 1
    return min(after - before for before, after in itertools.pairwise(values) if after > before)
