"""The shapes that the page draws, laid out: bars, plots over a numbered axis, and shaded grids."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardsim.report.page.figures import Figure

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 428, 10, 190
"""The edges of a plot, within its picture of 440 by 232."""
_SHADES = 9
_LONGEST_TICK = 7
"""What fits to the left of a plot. Longer numbers there are written as their distance from the lowest."""


class Bar(NamedTuple):
    """A line of a table: a label, perhaps a remark, and a figure."""

    label: str
    figure: Figure | None
    remark: str = ""
    cards: str = ""


class Bars(NamedTuple):
    """Figures side by side, each as a bar with its interval."""

    title: str
    bars: Sequence[Bar]
    note: str = ""
    drawn: bool = True
    """False where the figures have nothing in common."""
    whole: float = 0
    """The least that the full width stands for."""

    def spans(self) -> list[tuple[float, ...]]:
        """For each bar, in percent of the width: its two ends, and those of its interval."""
        figures = [bar.figure for bar in self.bars]
        low, high = min([0, *(f.low for f in figures if f)]), max([self.whole, *(f.high for f in figures if f)])
        return [
            tuple(round(100 * (x - low) / (high - low or 1), 1) for x in (*sorted((0, f.value)), f.low, f.high))
            if f
            else ()
            for f in figures
        ]


class Spot(NamedTuple):
    """A figure's place in a picture, with the heights of its interval."""

    x: float
    y: float
    low: float
    high: float


class Plot(NamedTuple):
    """Curves, or the columns of a histogram."""

    title: str
    across: str
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    curves: Mapping[str, Sequence[Spot]]
    column_width: float
    """0 for curves."""
    numbers: Bars | None = None


def plot(title: str, across: str, curves: Mapping[str, Mapping[float, Figure]], *, columns: bool = False) -> Plot:
    """Lay out some curves, none of them empty."""
    xs = sorted({x for curve in curves.values() for x in curve})
    figures = [figure for curve in curves.values() for figure in curve.values()]
    gap = min((b - a for a, b in itertools.pairwise(xs)), default=1)
    margin = gap / 2 if columns else (xs[-1] - xs[0]) / 40 or 1
    left, right = xs[0] - margin, xs[-1] + margin
    heights = _ticks(0 if columns else min(f.low for f in figures), max(f.high for f in figures), 0)
    bottom, top = min(heights), max(heights)
    if bottom and max(map(len, heights.values())) > _LONGEST_TICK:
        title = f"{title}, counted from {heights[bottom]}{figures[0].unit}"
        heights = {y: f"+{y - bottom:.3g}" for y in heights}

    def x_at(x: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (x - left) / (right - left), 1)

    def y_at(y: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (y - bottom) / (top - bottom), 1)

    return Plot(
        title,
        across,
        [(x_at(x), text) for x, text in _ticks(xs[0], xs[-1], gap).items() if left <= x <= right],
        [(y_at(y), text + figures[0].unit) for y, text in heights.items()],
        {
            name: [Spot(x_at(x), *map(y_at, (f.value, f.low, f.high))) for x, f in sorted(curve.items())]
            for name, curve in curves.items()
        },
        max(0.5, round(0.85 * (_RIGHT - _LEFT) * gap / (right - left), 1)) if columns else 0,
    )


def _ticks(low: float, high: float, least_step: float) -> dict[float, str]:
    """A few round numbers that enclose a span, and how to write them.

    >>> list(_ticks(0.3, 11, 0).values()), list(_ticks(1, 2, 1).values())
    (['0', '2', '4', '6', '8', '10', '12'], ['1', '2'])
    """
    low, high = (low - 1, high + 1) if low == high else (low, high)
    rough = max((high - low) / (6 if max(-low, high) < 1e5 else 3), least_step)
    power = math.floor(math.log10(rough))
    step = next(size * 10**power for size in (1, 2, 5, 10) if size * 10**power >= rough * (1 - 1e-9))
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    # Large numbers are shortened, unless that makes two of them alike.
    short = len({f"{tick:.3g}" for tick in ticks}) == len(ticks)
    return {tick: f"{tick:.3g}" if short and abs(tick) >= 1e6 else f"{tick:z,.{decimals}f}" for tick in ticks}


class Cell(NamedTuple):
    """A figure in a grid."""

    figure: Figure
    text: str
    shade: int
    """From 0, the lightest."""


class Grid(NamedTuple):
    """A heat map. Every cell shows its number too."""

    title: str
    down: Sequence[str]
    across: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]
    note: str
    hands: bool = False
    """It is the grid of starting hands."""
    folded: bool = False


def grid(title: str, down: Sequence[str], across: Sequence[str], figures: Mapping[tuple[str, str], Figure]) -> Grid:
    """Shade some figures, of which there is at least one."""
    least, most = (pick(figures.values(), key=lambda figure: figure.value) for pick in (min, max))
    span, size = most.value - least.value, max(most.value, -least.value)
    decimals = max(0, 2 - math.floor(math.log10(size))) if size else 0
    cells = {
        place: Cell(
            figure,
            figure.write(figure.value, decimals),
            round((_SHADES - 1) * (figure.value - least.value) / (span or 1)),
        )
        for place, figure in figures.items()
    }
    error = max(figure.high - figure.low for figure in figures.values()) / 2
    sure = "exact" if all(figure.fraction for figure in figures.values()) else "certain"
    within = f"The widest 95% interval is ±{float(f'{error:.2g}'):g}." if error else f"All are {sure}."
    return Grid(title, down, across, cells, f"{'In percent. ' * bool(most.unit)}Darker is greater. {within}")
