"""Decide which kind of chart shows some results best. `report.html` and the Matplotlib plots both ask here.

The results are described by the scale of each dimension along which they vary, and by one *point* for each estimate:
its label, or its number, in each dimension. The two renderers differ only as their `Medium` says.
"""

import enum
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple, TypeAlias

from cardsim.model.scales import NUMBER, Scale
from cardsim.results.rows import HIGH, LOW

Point: TypeAlias = tuple[Hashable, ...]

MOST_ROWS_ON_PAGE, _MOST_COLUMNS_ON_PAGE = 180, 60
"""The largest heat map on the page, where each cell shows its number."""
_FEWEST_IN_GRID = 10
"""Fewer labels than this read better as a list than scattered over their grid."""
_FEWEST_ON_CURVE = 3
_MOST_LISTED_BINS = 16


class ChartKind(enum.Enum):
    """The charts that there are."""

    BARS = enum.auto()
    """A table with a row, a horizontal bar and the digits for each estimate."""
    COLUMNS = enum.auto()
    """An upright histogram."""
    CURVES = enum.auto()
    HEAT_MAP = enum.auto()
    LABEL_GRID = enum.auto()
    """A heat map in the layout that a scale declares, such as the 13 by 13 grid of starting hands."""


class Medium(NamedTuple):
    """What a renderer can draw."""

    most_curves: int
    """How many curves it can tell apart by colour and marker."""
    is_document: bool
    """A document can hold tables of bars and any number of charts. Otherwise all must go on one pair of axes."""


PAGE = Medium(most_curves=8, is_document=True)
MATPLOTLIB = Medium(most_curves=9, is_document=False)


class ChartChoice(NamedTuple):
    """A kind of chart, and what each dimension does in it. Dimensions are given by their indexes."""

    kind: ChartKind
    main: int
    """The dimension that runs along the bottom, or that fills a label grid."""
    others: tuple[int, ...]
    """The dimensions that tell apart the curves, the rows of a heat map, or several label grids."""


def choose_for_estimates(
    scales: Sequence[Scale], points: Collection[Point], medium: Medium, along: int | None = None
) -> ChartChoice:
    """Choose the chart for one measure over some sweeps or groups. `along` is the user's choice of main dimension.

    The order of preference is a label grid, curves, a heat map, and bars. There must be at least one point.
    """
    labels = _distinct_labels(points)
    dimensions = range(len(scales))

    def choice(kind: ChartKind, main: int) -> ChartChoice:
        return ChartChoice(kind, main, tuple(index for index in dimensions if index != main))

    def suits_curve(index: int) -> bool:
        return scales[index].kind == NUMBER and (len(labels[index]) >= _FEWEST_ON_CURVE or not medium.is_document)

    if along is None:
        grids = [index for index in dimensions if fills_grid(scales[index], labels[index])]
        if grids and (medium.is_document or len(scales) == 1):
            return choice(ChartKind.LABEL_GRID, grids[0])
        along = max(dimensions, key=lambda index: (suits_curve(index), len(labels[index])))

    curves = len({point[:along] + point[along + 1 :] for point in points})
    if curves <= medium.most_curves and (suits_curve(along) or not medium.is_document):
        return choice(ChartKind.CURVES, along)
    if not medium.is_document:
        return choice(ChartKind.HEAT_MAP, along)

    # A page grows downwards, so the longer dimension of its heat map runs down.
    varied = sorted((index for index in dimensions if len(labels[index]) > 1), key=lambda index: -len(labels[index]))
    if len(varied) == 2 and len(points) > medium.most_curves and len(labels[varied[0]]) <= _MOST_COLUMNS_ON_PAGE:
        return ChartChoice(ChartKind.HEAT_MAP, varied[1], (varied[0],))
    return choice(ChartKind.BARS, along)


def choose_histogram(scales: Sequence[Scale], bins: Collection[Point], medium: Medium) -> ChartKind:
    """Choose the chart for one histogram, which has one axis or two and at least one bin."""
    labels = _distinct_labels(bins)
    if len(scales) == 2:
        return ChartKind.HEAT_MAP if _fits_heat_map(len(labels[0]), len(labels[1]), medium) else ChartKind.BARS
    if fills_grid(scales[0], labels[0]):
        return ChartKind.LABEL_GRID
    numbered = labels[0] - scales[0].positions.keys() - {LOW, HIGH}
    return ChartKind.BARS if medium.is_document and len(numbered) <= _MOST_LISTED_BINS else ChartKind.COLUMNS


def choose_for_histograms(histograms: int, bins: int, medium: Medium) -> ChartKind | None:
    """Choose the chart that compares several histograms of one axis. It is None if they are too large for any."""
    if not medium.is_document and histograms <= medium.most_curves:
        return ChartKind.CURVES
    return ChartKind.HEAT_MAP if _fits_heat_map(histograms, bins, medium) else None


def fills_grid(scale: Scale, labels: Collection[Hashable]) -> bool:
    """Whether the scale has a grid in which all these distinct labels have a place, and they are enough to draw it."""
    return scale.grid is not None and len(labels) >= _FEWEST_IN_GRID and scale.grid.places().keys() >= set(labels)


def _fits_heat_map(rows: int, columns: int, medium: Medium) -> bool:
    return not medium.is_document or (rows <= MOST_ROWS_ON_PAGE and columns <= _MOST_COLUMNS_ON_PAGE)


def _distinct_labels(points: Collection[Point]) -> list[set[Hashable]]:
    return [set(labels) for labels in zip(*points, strict=True)]
