"""Draw estimates on Matplotlib axes: curves, histograms, heat maps and label grids.

A *variable* here is a Series with a value for each row: numbers, or categories in the order in which to draw them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import AutoLocator, MaxNLocator, PercentFormatter

from cardsim.errors import InputError, printable
from cardsim.model.scales import Scale
from cardsim.report.rows import short_number

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777", "#882255")
"""Okabe and Ito's palette, with a grey and a wine in place of their yellow. Each curve also has a marker of its own."""
_MARKERS = "os^DvPX*h"
_COLOUR_MAP = "cividis"
"""It grows lighter evenly, and looks much the same to the colour-blind."""

_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Keeps Matplotlib from reading a user's label as a formula."""
MOST_TICKS = 26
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

    def label(self, variable: pd.Series) -> str:
        """What to call a variable on an axis or in a legend."""
        return _shorten(self.group_title if variable.name == "group" else str(variable.name), _LONGEST_TITLE)

    @property
    def exact(self) -> bool:
        """Whether all the estimates are exact."""
        return bool(self.rows["exact"].notna().all())

    @property
    def percent(self) -> bool:
        """Whether the estimates are shares."""
        return self.column != "mean"

    @property
    def values(self) -> npt.NDArray[np.float64]:
        """The estimates; NaN where nothing matched."""
        return self.rows[self.column].to_numpy(float)

    @property
    def errors(self) -> npt.NDArray[np.float64]:
        """How far each interval reaches down, and how far up."""
        low, high = (self.rows[end].to_numpy(float) for end in ("ci_low", "ci_high"))
        return np.maximum([self.values - low, high - self.values], 0)


def curves(data: PlotData, x: pd.Series, series: pd.Series | None, ax: Axes | None, *, joined: bool = True) -> Axes:
    """Draw points with their intervals, one curve for each value of `series`. Players and scenarios stay apart."""
    ax, joined = _axes(ax), joined and x.name not in ("player", "scenario")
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
        handles.append(handle)
    if series is not None:
        _add_legend(ax, data.label(series), handles, names)
    if not joined:
        ax.set_xlim(places.min() - 0.5, places.max() + 0.5)
        if data.percent:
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
    caps = 3 if len(places) <= MOST_TICKS else 0
    ax.errorbar(places, data.values, data.errors, fmt="none", color="black", linewidth=few or 0.3, capsize=caps)
    ax.set_ylim(bottom=0)
    return _finish(ax, data)


def heat_map(data: PlotData, across: pd.Series, down: pd.Series, ax: Axes | None) -> Axes:
    """Draw a coloured cell for each estimate, with its number if there is room."""
    (columns, column_names), (rows, row_names) = _levels(across), _levels(down)
    if len(row_names) * len(column_names) > _MOST_CELLS:
        raise InputError(f"a heat map of {len(row_names):,} by {len(column_names):,} cells is too large to draw")
    cells = np.full((len(row_names), len(column_names)), np.nan)
    cells[rows, columns] = data.values
    ax = _axes(ax)
    _paint(ax, data, cells, {} if max(cells.shape) <= _MOST_WRITTEN_CELLS else None)
    for axis, variable, names in ((ax.xaxis, across, column_names), (ax.yaxis, down, row_names)):
        _name_ticks(axis, names)
        axis.set_label_text(data.label(variable), **_AS_TEXT)
    return ax


def label_grid(data: PlotData, labels: pd.Series, scale: Scale, ax: Axes | None) -> Axes:
    """Draw a heat map in the scale's own layout. The cell of a label that has no estimate stays blank."""
    grid = scale.grid
    assert grid, "a label grid is chosen only for a scale that has one"
    places = grid.places()
    cells = np.full((len(grid.headings), len(grid.headings)), np.nan)
    for label, value in zip(labels, data.values, strict=True):
        cells[places[label]] = value
    ax = _axes(ax, (7.6, 6.6))
    _paint(ax, data, cells, {place: label for label, place in places.items()})
    for axis in (ax.xaxis, ax.yaxis):
        _name_ticks(axis, grid.headings)
    ax.set_xlabel(f"{_shorten(data.label(labels))}: {grid.explanation}", **_AS_TEXT)
    return ax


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


def _name_ticks(axis: Axis, names: Sequence[str]) -> None:
    """Label every tick. If there are too many, label some at even steps, always with the first and the last."""
    step = -(-len(names) // MOST_TICKS)
    places = [*range(0, len(names) - step, step), len(names) - 1]
    shown = [_shorten(names[place]) for place in places]
    crowded = isinstance(axis, XAxis) and len(shown) * (1 + max(map(len, shown))) > _LETTERS_ACROSS
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(places, shown, **slant, **_AS_TEXT)


def _paint(ax: Axes, data: PlotData, cells: npt.NDArray[np.float64], names: dict[tuple[int, ...], str] | None) -> None:
    """Colour the cells. Unless `names` is None, also write each cell's number, below its name if it has one."""
    image = ax.imshow(cells, cmap=_COLOUR_MAP, aspect="auto", interpolation="nearest")
    bar = ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1) if data.percent else None)
    widest = np.nanmax(data.errors, initial=0)
    reach = f"{100 * widest:.3g}%" if data.percent else f"{widest:.3g}"
    kind = "exact" if data.exact else f"95% intervals within ± {reach}"
    bar.set_label(f"{_shorten(data.name)}\n({kind})", **_AS_TEXT)
    ax.set_title(_shorten(data.title, _LONGEST_TITLE), **_AS_TEXT)
    ax.grid(visible=False)
    if names is None:
        return
    least, greatest = image.get_clim()
    middle, digits = (least + greatest) / 2, 1 if greatest >= 0.1 else 2
    for row, column in np.argwhere(~np.isnan(cells)).tolist():
        value = cells[row, column]
        number = f"{100 * value:.{digits}f}" if data.percent else f"{value:.{3 if abs(value) < 1000 else 6}g}"
        text = f"{names.get((row, column), '')}\n{number if value else 0}".strip()
        colour = "white" if value < middle else "black"
        ax.text(column, row, text, color=colour, fontsize=7, ha="center", va="center", in_layout=False)


def _finish(ax: Axes, data: PlotData) -> Axes:
    """Add the title, the label of the vertical axis and the grid lines."""
    kind = "exact" if data.exact else "95% intervals"
    ax.set_ylabel(f"{_shorten(data.name)} ({kind})", **_AS_TEXT)
    ax.set_title(_shorten(data.title, _LONGEST_TITLE), **_AS_TEXT)
    if data.percent:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    ax.set_axisbelow(True)
    return ax


def _shorten(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Cut the middle out of a long text. The end is kept because that is where a sweep's scenarios differ."""
    text = printable(text)
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"
