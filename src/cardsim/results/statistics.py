"""The quantiles of a histogram and the correlation of a 2-D one, each with its error. These read only table rows."""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from cardsim.model.estimates import Z_95
from cardsim.results.rows import LOW, Row

BIN_COLUMNS = ("value", "value2", "label", "count", "share", "ci_low", "ci_high", "exact")
"""The columns of `frequencies` that the functions here need in each bin."""

_FEWEST_FOR_AN_ERROR = 4


def quantile_rows(bins: Sequence[Row], levels: Sequence[Fraction], width: float | None) -> Iterator[Row]:
    """For each level, the first bin at which the cumulative share reaches it, and a 95% interval for the quantile.

    The bins are those of one histogram, in order. `width` is theirs if each takes in several values. A sample's
    interval runs between two of its order statistics, so it assumes nothing about the distribution.
    """
    matches, is_exact = _matches(bins), _is_exact(bins)
    occupied = [one for one in bins if one["share"]]
    cumulative = list(itertools.accumulate(_weights(occupied)))
    values = [one["value"] for one in bins if one["value"] is not None]

    def bin_at(rank: Fraction | int) -> Row:
        return occupied[bisect.bisect_left(cumulative, rank)]

    def extent(one: Row | None) -> tuple[float, float]:
        """Bounds for the values in a bin. None stands for whatever the sample has not seen."""
        if one is None or not values:
            return -math.inf, math.inf
        if one["value"] is None:
            return (-math.inf, values[0]) if one["label"] == LOW else (values[-1] + (width or 0), math.inf)
        return one["value"], one["value"] + (width or 0)

    for level in levels:
        row: Row = {"quantile": float(level), "matches": matches, "width": width}
        if occupied:
            found = bin_at(level * cumulative[-1])
            ends: list[Row | None] = [found, found]
            if matches and not is_exact:
                ends = [bin_at(rank) if 1 <= rank <= matches else None for rank in _interval_ranks(matches, level)]
            row |= {"value": found["value"], "ci_low": extent(ends[0])[0], "ci_high": extent(ends[1])[1]}
            for column, one in zip(("label", "ci_low_label", "ci_high_label"), (found, *ends), strict=True):
                row[column] = one["label"] if one else None
        yield row


def _interval_ranks(matches: int, level: Fraction) -> tuple[int, int]:
    """The ranks in a sorted sample, from 1, between which a quantile lies at least 95% of the time.

    The number of values below the quantile is binomial. Its normal approximation is rounded outwards.

    >>> _interval_ranks(100, Fraction(1, 2))
    (40, 61)
    """
    expected, margin = matches * level, Fraction(Z_95 * math.sqrt(matches * level * (1 - level)))
    return math.floor(expected - margin), math.ceil(expected + margin) + 1


def correlation_row(bins: Sequence[Row]) -> Row:
    """Pearson's correlation between the two values of a 2-D histogram, or a `message` that says why there is none.

    The standard error is the delta method's, which does not assume a normal distribution. The interval is symmetric
    after Fisher's transformation.
    """
    matches, occupied = _matches(bins), [one for one in bins if one["share"]]
    row: Row = {"matches": matches}
    if not occupied:
        return row | {"message": "there are no matches"}
    if any(one["value"] is None or one["value2"] is None for one in occupied):
        return row | {"message": "some matches are in a Low or High bin: widen 'from' and 'to', or leave them out"}
    if any(len({one[column] for one in occupied}) == 1 for column in ("value", "value2")):
        return row | {"message": "one of the two values never varies"}
    shares = [one["share"] for one in occupied]
    xs, ys = (_standardised([one[column] for one in occupied], shares) for column in ("value", "value2"))
    points = list(zip(shares, xs, ys, strict=True))
    r = max(-1.0, min(1.0, math.fsum(share * x * y for share, x, y in points)))
    row["correlation"] = r
    if _is_exact(bins) or matches is None:
        return row | {"stderr": 0.0, "ci_low": r, "ci_high": r}
    if matches < _FEWEST_FOR_AN_ERROR or math.isclose(abs(r), 1, rel_tol=1e-12):
        return row | {"message": "the sample is too small, or lies on a line, so it gives no error"}
    variance = math.fsum(share * (x * y - r * (x * x + y * y) / 2) ** 2 for share, x, y in points)
    stderr = math.sqrt(variance / (matches - 3))
    centre, margin = math.atanh(r), Z_95 * stderr / (1 - r * r)
    return row | {"stderr": stderr, "ci_low": math.tanh(centre - margin), "ci_high": math.tanh(centre + margin)}


def _standardised(values: Sequence[float], shares: Sequence[float]) -> list[float]:
    """Each value's distance from the mean, in standard deviations."""
    values = [value - values[0] for value in values]  # so that large integers lose no digits as floats
    mean = math.fsum(share * value for share, value in zip(shares, values, strict=True))
    stddev = math.sqrt(math.fsum(share * (value - mean) ** 2 for share, value in zip(shares, values, strict=True)))
    return [(value - mean) / stddev for value in values]


def _matches(bins: Sequence[Row]) -> int | None:
    """The total count. As in the tables, it is null if it does not fit in 64 bits."""
    counts = [one["count"] for one in bins]
    return None if None in counts or sum(counts) >= 2**63 else sum(counts)


def _is_exact(bins: Sequence[Row]) -> bool:
    """Whether the shares are those of all the deals. A sampled share's interval always has a width."""
    return all(one["ci_low"] == one["ci_high"] for one in bins)


def _weights(bins: Sequence[Row]) -> list[Fraction | int]:
    """The bins' counts. If any is too large for the table, their shares instead, as exactly as the table has them."""
    if all(one["count"] is not None for one in bins):
        return [one["count"] for one in bins]
    return [Fraction(one["exact"] or one["share"]) for one in bins]
