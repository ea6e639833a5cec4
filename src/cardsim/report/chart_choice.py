"""Decide which kind of chart shows some results best. `report.html` and the Matplotlib plots both ask here.

The results are described by the scale of each dimension along which they vary, and by one *point* for each estimate:
its label, or its number, in each dimension. The two renderers differ only as their `Medium` says.
"""

import enum
import math
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple, TypeAlias

from cardsim.model.columns import ROW
from cardsim.model.scales import NUMBER, NUMBERS, PLAIN_LABELS, Scale
from cardsim.results.rows import HIGH, LOW
from cardsim.results.structure import Dimension

Point: TypeAlias = tuple[Hashable, ...]

MOST_ROWS_ON_PAGE, _MOST_COLUMNS_ON_PAGE = 180, 60
"""The largest heat map on the page, where each cell shows its number."""
MOST_LABELS = 40
"""How many labels a chart names one by one."""
MOST_PANELS = 12
"""How many heat maps of one measure are drawn side by side."""
_FEWEST_IN_GRID = 10
"""Fewer labels than this read better as a list than scattered over their grid, or as a distribution."""
_FEWEST_ON_CURVE = 3
_MOST_LISTED_BINS = 16
_EMPTY_BINS_FOR_EACH = 5
_MOST_CLUSTERED = 48
"""How many bars can stand side by side above their labels."""


class ChartKind(enum.Enum):
    """The charts that there are."""

    BARS = enum.auto()
    """A table with a row, a horizontal bar and the digits for each estimate."""
    COLUMNS = enum.auto()
    """An upright histogram."""
    CURVES = enum.auto()
    """Points that are joined by lines. Only numbers run along the bottom."""
    POINTS = enum.auto()
    """A point with its interval above each label, and no lines between them."""
    DISTRIBUTION = enum.auto()
    """The estimates from the highest down, each as wide as its weight, with those at both ends named."""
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
    """The dimension that runs along the bottom, fills a label grid, or is sorted into a distribution."""
    others: tuple[int, ...]
    """The dimensions that tell apart the curves, the rows of a heat map, or several label grids."""


def choose_for_estimates(
    scales: Sequence[Scale], points: Collection[Point], medium: Medium, along: int | None = None
) -> ChartChoice:
    """Choose the chart for one measure over some sweeps or groups. `along` is the user's choice of main dimension.

    The order of preference is a label grid, a distribution, curves or points, a heat map, and bars. There must be at
    least one point.
    """
    labels = _distinct_labels(points)
    dimensions = range(len(scales))

    def choice(kind: ChartKind, main: int) -> ChartChoice:
        return ChartChoice(kind, main, tuple(index for index in dimensions if index != main))

    def suits_curve(index: int) -> bool:
        return scales[index].kind == NUMBER and (len(labels[index]) >= _FEWEST_ON_CURVE or not medium.is_document)

    def series(main: int) -> int:
        return len({point[:main] + point[main + 1 :] for point in points})

    def suits_grids(index: int) -> bool:
        """Several grids that are mostly blank, such as those of the pairs alone, read worse than one heat map."""
        if not (grid := scales[index].grid) or not fills_grid(scales[index], labels[index]):
            return False
        is_full = len(labels[index]) >= len(grid.places()) / 4
        return series(index) == 1 or (is_full and (medium.is_document or series(index) <= MOST_PANELS))

    if along is None:
        for index in dimensions:
            if suits_grids(index):
                return choice(ChartKind.LABEL_GRID, index)
        for index in dimensions:
            if needs_sorting(scales[index], labels[index]) and series(index) <= medium.most_curves:
                return choice(ChartKind.DISTRIBUTION, index)
        along = max(dimensions, key=lambda index: (suits_curve(index), len(labels[index])))

    if series(along) <= medium.most_curves and (suits_curve(along) or not medium.is_document):
        return choice(ChartKind.CURVES if suits_curve(along) else ChartKind.POINTS, along)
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
        return ChartKind.HEAT_MAP if fits_heat_map(len(labels[0]), len(labels[1]), medium) else ChartKind.BARS
    if fills_grid(scales[0], labels[0]):
        return ChartKind.LABEL_GRID
    numbered = labels[0] - scales[0].positions.keys() - {LOW, HIGH}
    return ChartKind.BARS if medium.is_document and len(numbered) <= _MOST_LISTED_BINS else ChartKind.COLUMNS


def is_mostly_empty(bins: int, filled: int) -> bool:
    """Whether a long histogram has so few bins with any deals, as a payout's has, that a list of those says more."""
    return 0 < filled <= _MOST_LISTED_BINS < bins and bins > _EMPTY_BINS_FOR_EACH * filled


def choose_for_histograms(scale: Scale, histograms: int, bins: int, medium: Medium) -> ChartKind | None:
    """Choose the chart that compares several histograms of one axis. It is None if they are too large for any."""
    if (
        not medium.is_document
        and histograms <= medium.most_curves
        and (scale.kind == NUMBER or histograms * bins <= _MOST_CLUSTERED)
    ):
        return ChartKind.CURVES if scale.kind == NUMBER else ChartKind.COLUMNS
    return ChartKind.HEAT_MAP if fits_heat_map(histograms, bins, medium) else None


def fills_grid(scale: Scale, labels: Collection[Hashable]) -> bool:
    """Whether the scale has a grid in which all these distinct labels have a place, and they are enough to draw it."""
    return scale.grid is not None and len(labels) >= _FEWEST_IN_GRID and scale.grid.places().keys() >= set(labels)


def needs_sorting(scale: Scale, labels: Collection[Hashable]) -> bool:
    """Whether these distinct labels are too many to name, or are a fair part of a scale that has too many."""
    from_long_scale = len(scale.labels) > MOST_LABELS and len(labels) >= _FEWEST_IN_GRID
    return scale.kind != NUMBER and (len(labels) > MOST_LABELS or from_long_scale)


def charted_scale(sweep: Dimension) -> Scale:
    """The scale by which to chart a sweep. The numbers of a table's rows only name them, so they count as labels."""
    is_row_number = sweep.title == ROW and (sweep.scale.kind, sweep.scale.labels) == (NUMBERS.kind, NUMBERS.labels)
    return PLAIN_LABELS if is_row_number else sweep.scale


def choose_scoring(own_scorings: Sequence[str]) -> str:
    """Which of the options' own figures to draw: one that the game adds, such as `defeats`, or else their means."""
    return next(iter(own_scorings), "value")


def is_share(scoring: str, *, of_tests: bool) -> bool:
    """Whether a comparison's figures are shown in percent. `of_tests` says that each option is true or false."""
    return scoring in ("matchpoints", "defeats") or (of_tests and scoring in ("value", "difference"))


def fits_heat_map(rows: int, columns: int, medium: Medium) -> bool:
    """Whether a heat map of this size can be drawn."""
    return not medium.is_document or (rows <= MOST_ROWS_ON_PAGE and columns <= _MOST_COLUMNS_ON_PAGE)


def cell_decimals(largest: float) -> int:
    """How many decimals the cells of a heat map show, given the largest of their absolute values. That gets 3 digits.

    >>> [cell_decimals(largest) for largest in (0, 0.5, 11.8, 4200)]
    [0, 3, 1, 0]
    """
    return max(0, 2 - math.floor(math.log10(largest))) if largest else 0


def _distinct_labels(points: Collection[Point]) -> list[set[Hashable]]:
    return [set(labels) for labels in zip(*points, strict=True)]


def sideways_shift(curve: int, curves: int, points: int, *, has_errors: bool) -> float:
    """How far to move one of several curves, so that no error bar hides another.

    The unit is a pixel on the page, and 1/72 inch in Matplotlib. `points` is how many the curve has: with many points
    or curves there is no room, and each stays in place.

    >>> [sideways_shift(curve, 3, 5, has_errors=True) for curve in range(3)], sideways_shift(0, 3, 50, has_errors=True)
    ([-4.0, 0.0, 4.0], 0.0)
    """
    return 4 * (curve - (curves - 1) / 2) if has_errors and curves <= 4 and curves * points <= 40 else 0.0
