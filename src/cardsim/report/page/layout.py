"""The geometry of the page's charts: bars, plots over an axis of numbers, and heat maps. `parts.html` draws them."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardsim.report.chart_choice import cell_decimals, sideways_shift
from cardsim.report.page.estimates import RoundedEstimate

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 428, 10, 190
"""The edges of the plotting area, within an SVG picture of 440 by 232."""
_SHADES = 9
_LONGEST_IN_GRID = 5
_LONGEST_TICK = 7
"""How many characters fit to the left of a plot. Longer numbers are written as their distance from the lowest."""


class Bar(NamedTuple):
    """One row in a table of bars."""

    label: str
    estimate: RoundedEstimate | None
    remark: str = ""
    cards: str = ""
    measured: Sequence[str] = ()
    """The lines that say what was measured."""


class Bars(NamedTuple):
    """A table of estimates, each drawn as a bar with its interval."""

    title: str
    bars: Sequence[Bar]
    note: str = ""
    drawn: bool = True
    """False if the estimates are in different units, so that only their digits are shown."""
    full_scale: float = 0
    """The full width stands for at least this value."""
    measured: Sequence[str] = ()
    """The lines that say what was measured."""

    def spans(self) -> list[tuple[float, ...]]:
        """For each bar, its two ends and then those of its interval, in percent of the width."""
        estimates = [bar.estimate for bar in self.bars if bar.estimate]
        low = min([0, *(estimate.low for estimate in estimates)])
        high = max([self.full_scale, *(estimate.high for estimate in estimates)])

        def span(estimate: RoundedEstimate) -> tuple[float, ...]:
            ends = (*sorted((0, estimate.value)), estimate.low, estimate.high)
            return tuple(round(100 * (end - low) / (high - low or 1), 1) for end in ends)

        return [span(bar.estimate) if bar.estimate else () for bar in self.bars]


class PlotPoint(NamedTuple):
    """An estimate's coordinates in a picture, with the heights of the two ends of its interval."""

    x: float
    y: float
    low: float
    high: float


def polyline(points: Sequence[PlotPoint]) -> str:
    """The `points` of an SVG line through some points."""
    return "".join([f"{x},{y} " for x, y, _, _ in points])


def error_bars(points: Sequence[PlotPoint]) -> str:
    """The SVG path of some points' intervals."""
    return "".join([f"M{x} {low}h-2h4h-2V{high}h-2h4" for x, _, low, high in points if low != high])


def error_band(points: Sequence[PlotPoint]) -> str:
    """The `points` of an SVG polygon around some points' intervals. It is empty if they are all exact."""
    if all(low == high for _, _, low, high in points):
        return ""
    return " ".join([f"{x},{high}" for x, _, _, high in points] + [f"{x},{low}" for x, _, low, _ in points[::-1]])


class XYPlot(NamedTuple):
    """Curves, or the columns of a histogram."""

    title: str
    x_label: str
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    curves: Mapping[str, Sequence[PlotPoint]]
    column_width: float
    """It is 0 for curves."""
    numbers: Bars | None = None
    """The same estimates as a table, which the reader can unfold."""
    ends: Sequence[Bars] = ()
    """For a distribution, the highest and the lowest estimates of each curve. Its intervals are drawn as a band."""
    measured: Sequence[str] = ()
    """The lines that say what was measured."""


def xy_plot(
    title: str,
    x_label: str,
    curves: Mapping[str, Mapping[float, RoundedEstimate]],
    *,
    columns: bool = False,
    width: float | None = None,
) -> XYPlot:
    """Lay out some curves. Each must have at least one point. Columns fill their `width`, or else the least gap."""
    xs = sorted({x for curve in curves.values() for x in curve})
    gap = width or min((after - before for before, after in itertools.pairwise(xs)), default=1)
    margin = gap / 2 if columns else (xs[-1] - xs[0]) / 40 or 1
    left, right = xs[0] - margin, xs[-1] + margin

    x_ticks = _ticks(left, right, gap) if width else _ticks(xs[0], xs[-1], gap)
    slack = (right - left) * 1e-9  # a tick at the very edge must survive rounding

    estimates = [estimate for curve in curves.values() for estimate in curve.values()]
    unit, lowest = estimates[0].unit, 0 if columns else min(estimate.low for estimate in estimates)
    y_ticks = _ticks(lowest, max(estimate.high for estimate in estimates), 0)
    bottom, top = min(y_ticks), max(y_ticks)
    if bottom and max(map(len, y_ticks.values())) > _LONGEST_TICK:
        title = f"{title}, counted from {y_ticks[bottom]}{unit}"
        y_ticks = {y: f"+{y - bottom:.3g}" for y in y_ticks}

    def x_at(x: float, shift: float = 0) -> float:
        place = _LEFT + shift + (_RIGHT - _LEFT) * (x - left) / (right - left)
        return round(10 * place) / 10  # quicker than round(…, 1)

    def y_at(y: float) -> float:
        return round(10 * (_BOTTOM - (_BOTTOM - _TOP) * (y - bottom) / (top - bottom))) / 10

    has_errors = any(estimate.low < estimate.high for estimate in estimates)

    def points(number: int, curve: Mapping[float, RoundedEstimate]) -> list[PlotPoint]:
        shift = sideways_shift(number, len(curves), len(xs), has_errors=has_errors)
        return [
            PlotPoint(x_at(x, shift), y_at(one.value), y_at(one.low), y_at(one.high))
            for x, one in sorted(curve.items())
        ]

    return XYPlot(
        title,
        x_label,
        x_ticks=[(x_at(x), text) for x, text in x_ticks.items() if left - slack <= x <= right + slack],
        y_ticks=[(y_at(y), text + unit) for y, text in y_ticks.items()],
        curves={name: points(number, curve) for number, (name, curve) in enumerate(curves.items())},
        column_width=max(0.5, round(0.85 * (_RIGHT - _LEFT) * gap / (right - left), 1)) if columns else 0,
    )


def _ticks(low: float, high: float, least_step: float) -> dict[float, str]:
    """A few round numbers that enclose a range, each with its text. The step is 1, 2 or 5 times a power of ten.

    >>> list(_ticks(0.3, 11, 0).values()), list(_ticks(1, 2, 1).values())
    (['0', '2', '4', '6', '8', '10', '12'], ['1', '2'])
    """
    low, high = (low - 1, high + 1) if low == high else (low, high)
    rough_step = max((high - low) / (6 if max(-low, high) < 1e5 else 3), least_step)
    power = math.floor(math.log10(rough_step))
    step = next(size * 10**power for size in (1, 2, 5, 10) if size * 10**power >= rough_step * (1 - 1e-9))
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    # Large numbers are shortened, unless that would make two of them look the same.
    can_shorten = len({f"{tick:.3g}" for tick in ticks}) == len(ticks)
    return {tick: f"{tick:.3g}" if can_shorten and abs(tick) >= 1e6 else f"{tick:z,.{decimals}f}" for tick in ticks}


class HeatMapCell(NamedTuple):
    """One estimate in a heat map."""

    estimate: RoundedEstimate
    text: str
    shade: int
    """0 is the lightest. In a heat map that has values on both sides of 0, it has the sign of the value."""


class HeatMap(NamedTuple):
    """A table of shaded cells, each of which also shows its number."""

    title: str
    down: Sequence[str]
    across: Sequence[str]
    cells: Mapping[tuple[str, str], HeatMapCell]
    note: str
    cell_names: Mapping[tuple[str, str], str] | None = None
    """In a label grid, the label to write in each cell. The rows and columns then have no headings."""
    collapsed: bool = False
    """Whether only its title shows until the reader opens it."""
    measured: Sequence[str] = ()
    """The lines that say what was measured."""

    @property
    def text_scale(self) -> float:
        """How much smaller the text of a label grid must be, for its longest number to fit in a cell."""
        return round(min(1, _LONGEST_IN_GRID / max(len(cell.text) for cell in self.cells.values())), 2)


def heat_map(
    title: str,
    down: Sequence[str],
    across: Sequence[str],
    estimates: Mapping[tuple[str, str], RoundedEstimate],
    shared_range: Sequence[float] = (),
) -> HeatMap:
    """Shade some estimates, given by their row and column. There must be at least one.

    Heat maps that are to be compared get the same shades if `shared_range` has the extremes of them all.
    """
    values = shared_range or [estimate.value for estimate in estimates.values()]
    least, most = min(values), max(values)
    decimals, diverges = cell_decimals(max(most, -least)), least < 0 < most
    lightest, reach = (0, max(most, -least)) if diverges else (least, most - least or 1)
    cells = {
        place: HeatMapCell(
            estimate,
            estimate.write(estimate.value, decimals),
            round((_SHADES - 1) * (estimate.value - lightest) / reach),
        )
        for place, estimate in estimates.items()
    }
    return HeatMap(title, down, across, cells, _heat_map_note(list(estimates.values()), diverges=diverges))


def _heat_map_note(estimates: Sequence[RoundedEstimate], *, diverges: bool) -> str:
    unit = "In percent. " if estimates[0].unit else ""
    if error := max(estimate.high - estimate.low for estimate in estimates) / 2:
        accuracy = f"The widest 95% interval is ±{float(f'{error:.2g}'):g}."
    else:
        accuracy = f"All are {'exact' if all(estimate.fraction for estimate in estimates) else 'certain'}."
    shades = "Blue is above 0 and red is below, and darker is further from 0." if diverges else "Darker is greater."
    return f"{unit}{shades} {accuracy}"
