"""Draw estimates on Matplotlib axes: curves, distributions, histograms, heat maps and label grids.

A *variable* here is a Series with a value for each row: numbers, or categories in the order in which to draw them.
"""

import itertools
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import CenteredNorm, Colormap, Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import AutoLocator, MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation

from cardsim.errors import InputError, printable
from cardsim.model.estimates import percent_bound, write_share
from cardsim.model.scales import Scale
from cardsim.report.captions import shortened, shortened_in_middle
from cardsim.report.chart_choice import MOST_LABELS, cell_decimals, sideways_shift
from cardsim.report.distribution import both_ends, describe_shares, sorted_steps
from cardsim.report.rows import short_number

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777", "#882255")
"""Okabe and Ito's palette, with a grey and a wine in place of their yellow. Each curve also has a marker of its own."""
_MARKERS = "os^DvPX*h"
_DASHES = ("-", "--", ":")
_COLOUR_MAP = "cividis"
"""It grows lighter evenly, and looks much the same to the colour-blind."""
_DIVERGING_COLOUR_MAP = "RdBu"
"""For values on both sides of 0: red below it, white at it, and blue above it."""
_LUMA = (0.299, 0.587, 0.114)
"""How much red, green and blue each add to a colour's brightness."""

_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Keeps Matplotlib from reading a user's label as a formula."""
_MOST_TICKS = 26
_LETTERS_ACROSS = 72
"""If the labels of the ticks need more characters than this in all, they are slanted."""
_MOST_MARKERS = 60
_MOST_BARS = 200
_MOST_BAR_WIDTHS = 500
"""On an axis that is longer than this many bars, a bar would be too thin to see."""
_MOST_WRITTEN_CELLS = 15
"""A heat map with more cells than this along either side has no numbers written in it."""
_MOST_CELLS = 4_000_000
_LONGEST_LABEL = 32
_LONGEST_TITLE = 70
_LONGEST_REMARK = 200
_REMARKS = "cardsim-remarks"


class PlotData(NamedTuple):
    """The rows of a table that one plot shows, and its captions."""

    rows: pd.DataFrame
    column: str
    """The column that holds the estimate."""
    name: str
    """What to call the estimate on its axis."""
    title: str
    group_title: str
    """What to call the variable `group`."""
    percent: bool = True
    """Whether the estimates are shares."""
    remarks: Sequence[str] = ()
    """The lines below the title: what was measured, and the scenario's note."""

    def label(self, variable: pd.Series) -> str:
        """What to call a variable on an axis or in a legend."""
        return _shorten(self.group_title if variable.name == "group" else str(variable.name), _LONGEST_TITLE)

    @property
    def exact(self) -> bool:
        """Whether all the estimates are exact."""
        return bool(self.rows["exact"].notna().all())

    @property
    def values(self) -> npt.NDArray[np.float64]:
        """The estimates; NaN where nothing matched."""
        return self.rows[self.column].to_numpy(float)

    @property
    def errors(self) -> npt.NDArray[np.float64]:
        """How far each interval reaches down, and how far up."""
        low, high = (self.rows[end].to_numpy(float) for end in ("ci_low", "ci_high"))
        return np.maximum([self.values - low, high - self.values], 0)


def curves(data: PlotData, x: pd.Series, series: pd.Series | None, ax: Axes | None, *, joined: bool) -> Axes:
    """Draw points with their intervals, in a colour for each value of `series`. If `joined`, lines run through them."""
    ax = _axes(ax)
    places, values, errors = _place_on_axis(ax.xaxis, x, data.label(x)), data.values, data.errors
    codes, names = (np.zeros(len(x), int), [""]) if series is None else _levels(series)
    handles = []
    for code, name in enumerate(names):
        chosen = np.flatnonzero(codes == code)
        chosen, style = chosen[places[chosen].argsort()], len(ax.containers) % len(_COLOURS)
        few = len(chosen) <= _MOST_MARKERS
        handle = ax.errorbar(
            places[chosen] + (0 if joined else 0.4 * (code - (len(names) - 1) / 2) / len(names)),
            values[chosen],
            errors[:, chosen],
            color=_COLOURS[style],
            marker=_MARKERS[style],
            markersize=5 if few else 2,
            linestyle="-" if joined else "none",
            linewidth=1.4 if few else 0.8,
            capsize=3 if few else 0,
            label=_shorten(name).replace("$", r"\$") or None,
        )
        if joined and (shift := sideways_shift(code, len(names), len(chosen), has_errors=bool(errors.any()))):
            offset = ScaledTranslation(shift / 72, 0, ax.figure.dpi_scale_trans)  # the data keep their true places
            for artist in handle.get_children():
                artist.set_transform(artist.get_transform() + offset)
        handles.append(handle)
    if series is not None:
        _add_legend(ax, data.label(series), handles, names)
    if not joined:
        ax.set_xlim(places.min() - 0.5, places.max() + 0.5)
        if data.column != "mean":
            ax.set_ylim(bottom=0)
    return _finish(ax, data)


def distribution(
    data: PlotData, labels: pd.Series, series: pd.Series | None, weights: Sequence[float] | None, ax: Axes | None
) -> Axes:
    """Draw the estimates as steps from the highest down, each as wide as its weight, within a band for the intervals.

    A single curve has the labels at its two ends listed beside it. Several have a legend.
    """
    ax = _axes(ax)
    values, errors = data.values, data.errors
    codes, names = (np.zeros(len(labels), int), [""]) if series is None else _levels(series)
    handles, lines = [], []
    for code in range(len(names)):
        steps = sorted_steps(np.where(codes == code, values, np.nan).tolist(), weights or [1] * len(values))
        places = np.repeat([step.place for step in steps], 2).astype(int)
        shares, heights = [end for step in steps for end in (step.start, step.stop)], values[places]
        colour = _COLOURS[len(ax.lines) % len(_COLOURS)]
        handles += ax.plot(shares, heights, color=colour, linestyle=_DASHES[code // 4], linewidth=1.6)
        if not data.exact:
            band = heights - errors[0, places], heights + errors[1, places]
            ax.fill_between(shares, *band, color=colour, alpha=0.2, linewidth=0)
        for end, listed in zip(("highest", "lowest"), both_ends(steps), strict=True):
            lines += ["", f"{end} of {len(steps):,}"]
            named = [(_shorten(str(labels.iloc[one.place])), _write(values[one.place], data)) for one in listed]
            lines += [f"{name:<8} {value}" for name, value in named]
    if series is None:
        ax.text(1.03, 1, "\n".join(lines[1:]), transform=ax.transAxes, va="top", family="monospace", **_AS_TEXT)
    else:
        _add_legend(ax, data.label(series), handles, names)
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(f"{describe_shares(weighted=bool(weights))}, by {data.label(labels)}, highest first", **_AS_TEXT)
    return _finish(ax, data)


def clustered_columns(data: PlotData, bins: pd.Series, series: pd.Series, ax: Axes | None) -> Axes:
    """Draw several histograms of labels, with their bars side by side above each label."""
    ax = _axes(ax)
    places, (codes, names) = _place_on_axis(ax.xaxis, bins, data.label(bins)), _levels(series)
    width, handles = 0.85 / len(names), []
    for code in range(len(names)):
        chosen = np.flatnonzero(codes == code)
        middles = places[chosen] + width * (code - (len(names) - 1) / 2)
        style: dict[str, Any] = {"color": _COLOURS[code], "error_kw": {"linewidth": 0.8}}
        handles.append(ax.bar(middles, data.values[chosen], width, yerr=data.errors[:, chosen], **style))
    _add_legend(ax, data.label(series), handles, names)
    ax.set_ylim(bottom=0)
    return _finish(ax, data)


def histogram(data: PlotData, bins: pd.Series, width: float | None, ax: Axes | None) -> Axes:
    """Draw upright bars with their intervals. Very many or very narrow bars become thin lines.

    On an axis of numbers, a bin with a `width` is drawn from its lowest value up to the next bin's.
    """
    ax = _axes(ax)
    places, colour = _place_on_axis(ax.xaxis, bins, data.label(bins)), _COLOURS[0]
    if width and pd.api.types.is_numeric_dtype(bins):
        places = places + width / 2
        ax.xaxis.set_major_locator(AutoLocator())
    else:
        width = min(np.diff(np.unique(places)), default=1)
    few = len(places) <= _MOST_BARS
    if few and (len(places) < 2 or np.ptp(places) <= _MOST_BAR_WIDTHS * width):
        ax.bar(places, data.values, 0.85 * width, color=colour)
    else:
        ax.vlines(places, 0, data.values, color=colour)
    caps = 3 if len(places) <= _MOST_TICKS else 0
    ax.errorbar(places, data.values, data.errors, fmt="none", color="black", linewidth=few or 0.3, capsize=caps)
    ax.set_ylim(bottom=0)
    return _finish(ax, data)


def heat_map(data: PlotData, across: pd.Series, down: pd.Series, series: pd.Series | None, ax: Axes | None) -> Axes:
    """Draw a coloured cell for each estimate, with its number if there is room. Each value of `series` has a panel."""
    (columns, column_names), (rows, row_names) = _levels(across), _levels(down)
    ax = _paint(data, _Cells(rows, columns, row_names, column_names, {}), series, ax)
    ax.set_xlabel(data.label(across), **_AS_TEXT)
    ax.set_ylabel(data.label(down), **_AS_TEXT)
    return ax


def label_grid(data: PlotData, labels: pd.Series, scale: Scale, series: pd.Series | None, ax: Axes | None) -> Axes:
    """Draw a heat map in the scale's own layout. The cell of a label that has no estimate stays blank."""
    grid = scale.grid
    assert grid, "a label grid is chosen only for a scale that has one"
    places = grid.places()
    rows, columns = np.array([places[label] for label in labels]).T
    row_names = grid.headings if len(grid.rows) == len(grid.headings) else [""] * len(grid.rows)
    cells = _Cells(rows, columns, row_names, grid.headings, {place: label for label, place in places.items()})
    ax = _paint(data, cells, series, ax)
    ax.set_xlabel(f"{_shorten(data.label(labels))}: {grid.explanation}", **_AS_TEXT)
    return ax


class _Cells(NamedTuple):
    """Where in a heat map each estimate goes."""

    rows: npt.NDArray[np.intp]
    columns: npt.NDArray[np.intp]
    row_names: Sequence[str]
    column_names: Sequence[str]
    names: Mapping[tuple[int, int], str]
    """In a label grid, the label of each cell."""


def _axes(ax: Axes | None, inches: tuple[float, float] = (7.2, 4.6)) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=inches, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise InputError(f"'ax' is one Matplotlib Axes, not a {type(ax).__name__}")
    return ax


def _add_legend(ax: Axes, title: str, handles: Sequence[Any], names: Sequence[str]) -> None:
    # The names are put in afterwards, because Matplotlib leaves out any that starts with an underscore.
    legend = ax.legend(handles, ["-"] * len(names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    legend.set_title(_shorten(title))
    legend.get_title().set(**_AS_TEXT)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=_shorten(name), **_AS_TEXT)


def _levels(variable: pd.Series) -> tuple[npt.NDArray[np.intp], list[str]]:
    """The index of each row's value among the variable's distinct values, and their names."""
    codes, values = pd.factorize(variable, sort=True)
    return codes, [value if isinstance(value, str) else short_number(value) for value in values]


def _place_on_axis(axis: Axis, variable: pd.Series, label: str) -> npt.NDArray[np.float64]:
    """Set an axis up for a variable, and return each row's coordinate on it."""
    axis.set_label_text(label, **_AS_TEXT)
    if not pd.api.types.is_numeric_dtype(variable):
        codes, names = _levels(variable)
        _name_ticks(axis, names)
        return codes.astype(float)
    places = variable.to_numpy(float)
    if (places % 1 == 0).all():
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    return places


def _name_ticks(axis: Axis, names: Sequence[str], starts: Sequence[float] = (0,)) -> None:
    """Label every tick, once from each of the `starts`. If there are too many, label some at even steps."""
    step = -(-len(names) * len(starts) // MOST_LABELS)
    step = step if step == 1 else -(-len(names) * len(starts) // _MOST_TICKS)
    places = [*range(0, len(names) - step, step), len(names) - 1]
    shown = [_shorten(names[place]) for place in places] * len(starts)
    style: dict[str, Any] = {"fontsize": 7} if len(shown) > _MOST_TICKS else {}
    room = _LETTERS_ACROSS * (1.5 if style else 1)
    if isinstance(axis, XAxis) and len(shown) * (1 + max(map(len, shown))) > room:
        style |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axis.set_ticks([start + place for start in starts for place in places], shown, **style, **_AS_TEXT)


def _paint(data: PlotData, cells: _Cells, series: pd.Series | None, ax: Axes | None) -> Axes:
    """Colour the cells, and write their numbers if there is room. The panels share their axes and colours."""
    codes, titles = (np.zeros(len(cells.rows), int), [""]) if series is None else _levels(series)
    height, width = len(cells.row_names), len(cells.column_names)
    if len(titles) * height * width > _MOST_CELLS:
        raise InputError(f"a heat map of {height:,} by {width:,} cells is too large to draw")
    panels = np.full((len(titles), height, width), np.nan)
    panels[codes, cells.rows, cells.columns] = data.values

    across = len(titles) if len(titles) <= 3 else math.ceil(math.sqrt(len(titles)))
    lefts = [1.1 * width * column for column in range(across)]
    tops = [1.2 * height * row for row in range(math.ceil(len(titles) / across))]
    if series is not None:
        ax = _axes(ax, (2.4 + 2.6 * across, 1.6 + 2.4 * len(tops)))
    else:
        ax = _axes(ax, (7.6, 1.8 + 0.37 * height)) if cells.names else _axes(ax)
    colours, norm = _colour_scale(panels)
    for panel, title, (top, left) in zip(panels, titles, itertools.product(tops, lefts), strict=False):
        extent = (left - 0.5, left + width - 0.5, top + height - 0.5, top - 0.5)
        image = ax.imshow(panel, colours, norm, aspect="auto", interpolation="nearest", extent=extent)
        if series is not None:
            caption = f"{_shorten(data.label(series), 20)} = {_shorten(title, 20)}"
            ax.text(left + (width - 1) / 2, top - 0.5, caption, fontsize=9, ha="center", va="bottom", **_AS_TEXT)
        elif max(height, width) <= _MOST_WRITTEN_CELLS:
            _write_cells(ax, data, panel, cells.names, image)
    if series is not None:
        ax.set(xlim=(-0.5, lefts[-1] + width - 0.5), ylim=(tops[-1] + height - 0.5, -0.5 - 0.15 * height))
        ax.spines[:].set_visible(False)
    _name_ticks(ax.xaxis, cells.column_names, lefts)
    _name_ticks(ax.yaxis, cells.row_names, tops)
    ax.tick_params(left=any(cells.row_names))

    bar = ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1) if data.percent else None)
    widest = np.nanmax(data.errors, initial=0)
    reach = f"{100 * widest:.3g}%" if data.percent else f"{widest:.3g}"
    kind = "exact" if data.exact else f"95% intervals within ± {reach}"
    bar.set_label(f"{_shorten(data.name)}\n({kind})", **_AS_TEXT)
    _add_title(ax, data)
    ax.grid(visible=False)
    return ax


def _colour_scale(panels: npt.NDArray[np.float64]) -> tuple[Colormap, Normalize]:
    """The colours for some cells. If they diverge, a blank cell is grey, so that it does not look like 0."""
    if (panels < 0).any() and (panels > 0).any():
        colours = colormaps[_DIVERGING_COLOUR_MAP].with_extremes(bad="#bbbbbb")
        return colours, CenteredNorm(0, float(np.nanmax(np.abs(panels))))
    norm = Normalize()
    norm.autoscale(np.ma.masked_invalid(panels))
    return colormaps[_COLOUR_MAP], norm


def _write_cells(
    ax: Axes, data: PlotData, cells: npt.NDArray[np.float64], names: Mapping[tuple[int, int], str], image: AxesImage
) -> None:
    """Write each cell's number, below its name if it has one. All but a share of 0 have the same decimals."""
    largest = float(np.nanmax(np.abs(cells), initial=0))
    factor, decimals = (100, 1 if largest >= 0.1 else 2) if data.percent else (1, cell_decimals(largest))
    is_dark = np.asarray(image.to_rgba(cells))[..., :3] @ _LUMA < 0.48
    for row, column in np.argwhere(~np.isnan(cells)).tolist():
        value = cells[row, column]
        number = "0" if data.percent and not value else f"{factor * value:z.{decimals}f}"
        number = (data.percent and percent_bound(100 * value, decimals)) or number
        text = f"{names.get((row, column), '')}\n{number}".strip()
        colour = "white" if is_dark[row, column] else "black"
        ax.text(column, row, text, color=colour, fontsize=7, ha="center", va="center", in_layout=False)


def _write(value: float, data: PlotData) -> str:
    return f"{write_share(value, 2):>7}" if data.percent else f"{value:.4g}"


def _add_title(ax: Axes, data: PlotData) -> None:
    """Add the title and the remarks, in place of those of an earlier plot on the same axes."""
    for earlier in [text for text in ax.texts if text.get_gid() == _REMARKS]:
        earlier.remove()
    remarks = (printable(shortened(" ".join(remark.split()), _LONGEST_REMARK)) for remark in data.remarks)
    lines = [line for remark in remarks for line in textwrap.wrap(remark, _LETTERS_ACROSS, break_on_hyphens=False)]
    if lines:
        style = {"xycoords": "axes fraction", "textcoords": "offset points", "ha": "center", "va": "bottom", **_AS_TEXT}
        ax.annotate("\n".join(lines), (0.5, 1), (0, 4), fontsize=8, color="#555555", gid=_REMARKS, **style)
    title = textwrap.fill(_shorten(data.title, 2 * _LONGEST_TITLE), _LONGEST_TITLE - 15, break_on_hyphens=False)
    ax.set_title(title, pad=6 + 10.5 * len(lines) + 2 * bool(lines), **_AS_TEXT)


def _finish(ax: Axes, data: PlotData) -> Axes:
    """Add the title, the label of the vertical axis and the grid lines."""
    kind = "exact" if data.exact else "95% intervals"
    ax.set_ylabel(f"{_shorten(data.name)} ({kind})", **_AS_TEXT)
    _add_title(ax, data)
    if data.percent:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    ax.set_axisbelow(True)
    return ax


def _shorten(text: str, longest: int = _LONGEST_LABEL) -> str:
    return shortened_in_middle(printable(text), longest)
