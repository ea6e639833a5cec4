"""Draw estimates on Matplotlib axes: curves, histograms, heat maps and the grid of starting hands."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cardsim.errors import InputError, printable
from cardsim.report.rows import written
from cardsim.report.starting_hands import PLACES, VALUES

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777", "#882255")
"""Okabe and Ito's, with a grey and a wine in place of their yellow. Each curve also has a marker of its own."""
_MARKERS = "os^DvPX*h"
_COLOUR_MAP = "cividis"
"""It grows lighter evenly, and looks much the same to the colour-blind."""
MOST_CURVES = len(_COLOURS)

_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
_MOST_TICKS = 26
_LETTERS_ACROSS = 72
"""Ticks' names that take more room are slanted."""
_MOST_MARKERS = 60
_MOST_BARS = 200
_MOST_WRITTEN_CELLS = 15
"""Along each side of a heat map."""
_MOST_CELLS = 4_000_000
_LONGEST_LABEL = 32
_LONGEST_TITLE = 70


class Picture(NamedTuple):
    """Rows with error bars, the column of their estimate, its name for people, and a title."""

    rows: pd.DataFrame
    column: str
    name: str
    title: str
    by: str
    """What the groups are values of."""

    def label(self, part: pd.Series) -> str:
        """A part's name for people."""
        return _short(self.by if part.name == "group" else str(part.name), _LONGEST_TITLE)

    @property
    def exact(self) -> bool:
        """Whether no estimate was sampled."""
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


def curves(picture: Picture, x: pd.Series, series: pd.Series | None, ax: Axes | None) -> Axes:
    """Points with their intervals, joined unless they are of different players or scenarios."""
    ax, joined = _axes(ax), x.name not in ("player", "scenario")
    places, values, errors = _lay_out(ax.xaxis, x, picture.label(x)), picture.values, picture.errors
    codes, names = (np.zeros(len(x), int), [""]) if series is None else _levels(series)
    handles = []
    for code, name in enumerate(names):
        chosen = np.flatnonzero(codes == code)
        chosen, style = chosen[places[chosen].argsort()], len(ax.containers) % MOST_CURVES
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
            label=_short(name).replace("$", r"\$") or None,
        )
        handles.append(handle)
    if series is not None:
        # The names go in afterwards, since a legend passes over those that start with an underscore.
        legend = ax.legend(handles, ["-"] * len(names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        legend.set_title(_short(picture.label(series)))
        legend.get_title().set(**_AS_TEXT)
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=_short(name), **_AS_TEXT)
    if not joined:
        ax.set_xlim(places.min() - 0.5, places.max() + 0.5)
        if picture.percent:
            ax.set_ylim(bottom=0)
    return _finish(ax, picture)


def histogram(picture: Picture, bins: pd.Series, ax: Axes | None) -> Axes:
    """Bars with their intervals."""
    ax = _axes(ax)
    places, colour = _lay_out(ax.xaxis, bins, picture.label(bins)), _COLOURS[0]
    few = len(places) <= _MOST_BARS
    if few:
        ax.bar(places, picture.values, 0.85 * min(np.diff(np.unique(places)), default=1), color=colour)
    else:
        ax.vlines(places, 0, picture.values, color=colour)
    caps = 3 if len(places) <= _MOST_TICKS else 0
    ax.errorbar(places, picture.values, picture.errors, fmt="none", color="black", linewidth=few or 0.3, capsize=caps)
    ax.set_ylim(bottom=0)
    return _finish(ax, picture)


def heat_map(picture: Picture, across: pd.Series, down: pd.Series, ax: Axes | None) -> Axes:
    """A cell for each estimate, with its figure if there is room."""
    (columns, column_names), (rows, row_names) = _levels(across), _levels(down)
    if len(row_names) * len(column_names) > _MOST_CELLS:
        raise InputError(f"a heat map of {len(row_names):,} by {len(column_names):,} cells is too large to draw")
    cells = np.full((len(row_names), len(column_names)), np.nan)
    cells[rows, columns] = picture.values
    ax = _axes(ax)
    _paint(ax, picture, cells, {} if max(cells.shape) <= _MOST_WRITTEN_CELLS else None)
    for axis, part, names in ((ax.xaxis, across, column_names), (ax.yaxis, down, row_names)):
        _name_ticks(axis, names)
        axis.set_label_text(picture.label(part), **_AS_TEXT)
    return ax


def hand_grid(picture: Picture, hands: pd.Series, ax: Axes | None) -> Axes:
    """The 13 by 13 grid, in which a hand with no estimate is blank."""
    cells = np.full((len(VALUES), len(VALUES)), np.nan)
    for hand, value in zip(hands, picture.values, strict=True):
        cells[PLACES[hand]] = value
    ax = _axes(ax, (7.6, 6.6))
    _paint(ax, picture, cells, {place: hand for hand, place in PLACES.items()})
    for axis in (ax.xaxis, ax.yaxis):
        _name_ticks(axis, list(VALUES))
    ax.set_xlabel(f"{_short(picture.label(hands))}: suited above the diagonal, offsuit below", **_AS_TEXT)
    return ax


def _axes(ax: Axes | None, inches: tuple[float, float] = (7.2, 4.6)) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=inches, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise InputError(f"'ax' is one Matplotlib Axes, not a {type(ax).__name__}")
    return ax


def _levels(part: pd.Series) -> tuple[npt.NDArray[np.intp], list[str]]:
    """The place of each row's value among the part's distinct values, and their names."""
    codes, values = pd.factorize(part, sort=True)
    return codes, list(map(written, values))


def _lay_out(axis: Axis, part: pd.Series, label: str) -> npt.NDArray[np.float64]:
    """Label an axis with a part, and give each row's place on it."""
    axis.set_label_text(label, **_AS_TEXT)
    if not pd.api.types.is_numeric_dtype(part):
        codes, names = _levels(part)
        _name_ticks(axis, names)
        return codes.astype(float)
    places = part.to_numpy(float)
    if (places % 1 == 0).all():
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    return places


def _name_ticks(axis: Axis, names: Sequence[str]) -> None:
    """Name every place, or else some at even steps from the first, and the last."""
    step = -(-len(names) // _MOST_TICKS)
    places = [*range(0, len(names) - step, step), len(names) - 1]
    shown = [_short(names[place]) for place in places]
    crowded = isinstance(axis, XAxis) and len(shown) * (1 + max(map(len, shown))) > _LETTERS_ACROSS
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(places, shown, **slant, **_AS_TEXT)


def _paint(
    ax: Axes, picture: Picture, cells: npt.NDArray[np.float64], names: dict[tuple[int, ...], str] | None
) -> None:
    """Colour the cells. Unless `names` is None, write in each its name, if it has one, and its figure."""
    image = ax.imshow(cells, cmap=_COLOUR_MAP, aspect="auto", interpolation="nearest")
    bar = ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1) if picture.percent else None)
    widest = np.nanmax(picture.errors, initial=0)
    reach = f"{100 * widest:.3g}%" if picture.percent else f"{widest:.3g}"
    kind = "exact" if picture.exact else f"95% intervals within ± {reach}"
    bar.set_label(f"{_short(picture.name)}\n({kind})", **_AS_TEXT)
    ax.set_title(_short(picture.title, _LONGEST_TITLE), **_AS_TEXT)
    ax.grid(visible=False)
    if names is None:
        return
    least, greatest = image.get_clim()
    middle, digits = (least + greatest) / 2, 1 if greatest >= 0.1 else 2
    for row, column in np.argwhere(~np.isnan(cells)).tolist():
        value = cells[row, column]
        figure = f"{100 * value:.{digits}f}" if picture.percent else f"{value:.{3 if abs(value) < 1000 else 6}g}"
        text = f"{names.get((row, column), '')}\n{figure if value else 0}".strip()
        colour = "white" if value < middle else "black"
        ax.text(column, row, text, color=colour, fontsize=7, ha="center", va="center", in_layout=False)


def _finish(ax: Axes, picture: Picture) -> Axes:
    kind = "exact" if picture.exact else "95% intervals"
    ax.set_ylabel(f"{_short(picture.name)} ({kind})", **_AS_TEXT)
    ax.set_title(_short(picture.title, _LONGEST_TITLE), **_AS_TEXT)
    if picture.percent:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    ax.set_axisbelow(True)
    return ax


def _short(text: str, longest: int = _LONGEST_LABEL) -> str:
    """The middle is left out, since a sweep's scenarios differ at their ends."""
    text = printable(text)
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"
