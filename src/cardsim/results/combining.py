"""Combine the rows of a sweep's scenarios into overall figures with their errors. `weights` says what each counts for.

A figure is a weighted mean within each slice, and the plain mean of the slices. Its error has that of each scenario's
figure and, by the delta method, that of each scenario's weight. The distances to the ends of the 95% intervals are
combined as the errors are, so an interval keeps its width where a sample saw no variation.
"""

import functools
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from cardsim.model.columns import HI_LO_COLUMNS
from cardsim.model.estimates import Z_95
from cardsim.results.rows import HIGH, LOW, Row
from cardsim.results.structure import Structure
from cardsim.results.tables import Tables
from cardsim.results.weights import Member, describe_weights, members

_ERROR_BARS = ("stderr", "ci_low", "ci_high", "exact")
_BIN = ("value", "value2", "label", "label2")
COMBINED_COLUMNS = {
    "scenarios": ("scenarios", "probability", *_ERROR_BARS),
    "equity": ("player", "hand", "group", "scenarios", "win", "tie", "equity", *_ERROR_BARS),
    "averages": ("measure", "group", "scenarios", "mean", *_ERROR_BARS, "min", "max"),
    "frequencies": ("measure", "group", *_BIN, "scenarios", "share", *_ERROR_BARS),
    "comparisons": ("measure", "option", "against", "scoring", "group", "scenarios", "mean", *_ERROR_BARS),
}
"""The columns of the combined tables. `scenarios` is how many of them have matches for the row."""

_LARGEST_DENOMINATOR = 10**300
"""A sum of fractions that outgrows this is given only as a float."""


class CombinedRows(NamedTuple):
    """A sweep's overall figures."""

    tables: Tables
    """The rows of each table, with `COMBINED_COLUMNS`. In hi-lo, those of `equity` have `HI_LO_COLUMNS` too."""
    note: str
    """Says how the scenarios were weighted, and names any histogram that was left out."""


def combine(
    tables: Tables, structure: Structure, over: Collection[str] | None = None, *, fractions: bool = True
) -> CombinedRows:
    """Combine the scenarios of one sweep, or raise `NotCombinableError`.

    Args:
        tables: The rows of those scenarios, and of no others.
        structure: That of the study.
        over: The sweeps to combine, if not all. The scenarios must then agree in the others.
        fractions: Whether to fill in `exact`, which takes most of the time.
    """
    scenarios = tables["scenarios"]
    found = members(scenarios, structure, over)

    def mean(rows: Sequence[Row], column: str, *others: str, count: str = "matches") -> Row:
        weights = _Weights(found, {row["scenario"]: row[count] for row in rows if row[column] is not None})
        plain = {other: weights.mean(rows, other) for other in others}
        return plain | weights.estimate(rows, column, fractions=fractions)

    combined: dict[str, list[Row]] = {name: [] for name in COMBINED_COLUMNS}
    combined["scenarios"].append(mean(scenarios, "probability", count="deals"))
    for key, rows in _grouped(tables["equity"], "player", "group"):
        shares = ["win", "tie", *(name for name in HI_LO_COLUMNS if all(row.get(name) is not None for row in rows))]
        hand = rows[0]["hand"] if all(row["hand"] == rows[0]["hand"] for row in rows) else None
        combined["equity"].append(key | {"hand": hand} | mean(rows, "equity", *shares))
    for key, rows in _grouped(tables["averages"], "measure", "group"):
        seen = [row for row in rows if row["mean"] is not None]
        extremes = {pick.__name__: pick((row[pick.__name__] for row in seen), default=None) for pick in (min, max)}
        combined["averages"].append(key | mean(rows, "mean") | extremes)
    for key, rows in _grouped(tables["comparisons"], "measure", "option", "against", "scoring", "group"):
        combined["comparisons"].append(key | mean(rows, "mean"))
    notes = [describe_weights(structure, scenarios[0]["scenario"], over)]
    for key, rows in _grouped(tables["frequencies"], "measure"):
        if _have_equal_bins(rows, structure):
            combined["frequencies"] += _histograms(rows, found, fractions=fractions)
        else:
            notes.append(f"The histogram '{key['measure']}' is left out, since its bins differ between scenarios.")
    return CombinedRows(combined, " ".join(notes))


class _Weights:
    """The weights of the scenarios for one figure, or for all the bins of one histogram."""

    def __init__(self, found: Mapping[str, Member], matches: Mapping[str, int]) -> None:
        """`matches` has how many each scenario counted. Those that counted none are not in it."""
        self._members, self._matches = found, matches
        own = {name: found[name].weight(count) for name, count in matches.items()}
        slices: dict[object, list[float]] = {}
        for name, weight in own.items():
            slices.setdefault(found[name].slice, []).append(weight)
        self._totals = {key: math.fsum(weights) for key, weights in slices.items()}
        self._shares = {name: weight / self._totals[found[name].slice] for name, weight in own.items()}
        """Each one's share of its slice."""
        self._variances = {name: found[name].weight_variance(count) for name, count in matches.items()}
        self._is_exact = not any(found[name].is_sampled for name in matches)

    def mean(self, rows: Iterable[Row], column: str) -> float | None:
        """The weighted mean of a column. A scenario that has no row counts as 0."""
        terms = (self._shares[row["scenario"]] * row[column] for row in rows if row["scenario"] in self._shares)
        return math.fsum(terms) / len(self._totals) if self._totals else None

    def estimate(self, rows: Sequence[Row], column: str, *, fractions: bool) -> Row:
        """The same with its error bars."""
        rows = [row for row in rows if row["scenario"] in self._shares]
        figures: Row = {"scenarios": len(self._shares), **dict.fromkeys((column, *_ERROR_BARS))}
        if (mean := self.mean(rows, column)) is None:
            return figures
        if self._is_exact:
            if (exact := self._fraction(rows) if fractions else None) is not None:
                mean, figures["exact"] = float(exact), str(exact)
            return figures | {column: mean, "stderr": 0.0, "ci_low": mean, "ci_high": mean}
        stderr, below, above = self._errors(rows, column)
        # A mean cannot lie beyond all the intervals that it is made from. A bin that has no row has the share 0.
        least = min([row["ci_low"] for row in rows] + [0.0] * (len(rows) < len(self._shares)))
        low, high = max(mean - below, least), min(mean + above, max((row["ci_high"] for row in rows), default=0.0))
        has_error = not any(row["stderr"] is None and self._members[row["scenario"]].ways is None for row in rows)
        return figures | {column: mean, "stderr": stderr if has_error else None, "ci_low": low, "ci_high": high}

    def _errors(self, rows: Sequence[Row], column: str) -> list[float]:
        """The standard error, and the distances to the ends of the interval."""
        by_name, slice_means = {row["scenario"]: row for row in rows}, dict.fromkeys(self._totals, 0.0)
        for name, row in by_name.items():
            slice_means[self._members[name].slice] += self._shares[name] * row[column]
        # Errors add up where scenarios have the same deals, and otherwise their squares do.
        sums: dict[object, list[float]] = {}
        for name, share in self._shares.items():
            member, row = self._members[name], by_name.get(name, {})
            value = row.get(column, 0.0)
            of_weight = abs(value - slice_means[member.slice]) * math.sqrt(self._variances[name])
            own = sums.setdefault(member.same_deals, [0.0, 0.0, 0.0])
            own[0] += share * math.hypot(row.get("stderr") or 0, of_weight)
            own[1] += share * math.hypot(value - row.get("ci_low", 0.0), Z_95 * of_weight)
            own[2] += share * math.hypot(row.get("ci_high", 0.0) - value, Z_95 * of_weight)
        squares = (math.fsum(error * error for error in errors) for errors in zip(*sums.values(), strict=True))
        return [math.sqrt(total) / len(self._totals) for total in squares]

    @functools.cached_property
    def _exact_shares(self) -> dict[str, Fraction]:
        own = {name: self._members[name].exact_weight(count) for name, count in self._matches.items()}
        totals = dict.fromkeys(self._totals, Fraction(0))
        for name, weight in own.items():
            totals[self._members[name].slice] += weight
        return {name: weight / totals[self._members[name].slice] for name, weight in own.items()}

    def _fraction(self, rows: Sequence[Row]) -> Fraction | None:
        total = Fraction(0)
        for row in rows:
            if row["exact"] is None or total.denominator > _LARGEST_DENOMINATOR:
                return None
            total += self._exact_shares[row["scenario"]] * Fraction(row["exact"])
        return total / len(self._totals)


def _histograms(rows: Sequence[Row], found: Mapping[str, Member], *, fractions: bool) -> Iterator[Row]:
    """One measure's combined bins, overall and in each group."""
    for key, bins in _grouped(rows, "measure", "group"):
        matches: dict[str, int] = {}
        for row in bins:
            if row["share"] is not None:  # a count is null only if it is huge, and then the weight does not need it
                matches[row["scenario"]] = matches.get(row["scenario"], 0) + (row["count"] or 0)
        weights = _Weights(found, matches)
        for names, alike in sorted(_grouped(bins, *_BIN), key=lambda pair: _bin_order(pair[0])):
            yield key | names | weights.estimate(alike, "share", fractions=fractions)


def _bin_order(names: Row) -> list[float]:
    ends = {LOW: -math.inf, HIGH: math.inf, None: 0}
    return [
        ends[names[f"label{axis}"]] if names[f"value{axis}"] is None else names[f"value{axis}"] for axis in ("", "2")
    ]


def _have_equal_bins(rows: Sequence[Row], structure: Structure) -> bool:
    """Whether a histogram's bins mean the same in all the scenarios. A sweep may change their width or bounds."""
    kinds = set()
    for key, bins in _grouped([row for row in rows if row["group"] is None], "scenario"):
        kind: list[object] = []
        for axis, suffix in zip(structure[key["scenario"]].histograms[rows[0]["measure"]], ("", "2"), strict=False):
            values = [row[f"value{suffix}"] for row in bins]
            bounded = frozenset(values) if None in values else None
            kind.append((axis.width, axis.scale.kind, hash(axis.scale.labels), bounded))
        kinds.add(tuple(kind))
    return len(kinds) <= 1


def _grouped(rows: Iterable[Row], *columns: str) -> Iterator[tuple[Row, list[Row]]]:
    """Each distinct combination of some columns' values, with the rows that have it."""
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(map(row.__getitem__, columns)), []).append(row)
    return ((dict(zip(columns, key, strict=True)), some) for key, some in groups.items())
