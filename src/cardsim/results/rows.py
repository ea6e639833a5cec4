"""Make the rows of the tables from a scenario's tally. Floats first appear here.

A study may have millions of rows, so each is a plain tuple. It has its table's columns in the order of `COLUMNS`,
without `scenario`. In place of the text of `group` it has the group's label for each expression of `by`.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from cardsim.model.estimates import Estimate, Sample, by_group, interval_at_last_match, overall_moments
from cardsim.model.partial_result import Result
from cardsim.model.plan import Average, Axis, Equity, Frequency, Plan
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MAX_CELLS, Key, Tally

Row: TypeAlias = dict[str, Any]
"""A row by the names of its columns, as the reports read it."""
RowValues: TypeAlias = tuple[Any, ...]
Figures: TypeAlias = tuple[float | None, float | None, float | None, float | None, str | None]
"""An estimate, followed by its `stderr`, `ci_low`, `ci_high` and `exact`."""

LOW, HIGH = "Low", "High"
"""The labels of the bins for values below and above a histogram's bounds."""
TEXT_SEPARATOR = "; "
"""Stands between the expressions in a column whose name ends in `_text`."""

_PLAIN_INTEGERS = (Axis(),)
"""The axes of the commonest kind of histogram, whose keys are its values."""
_MOST_EMPTY_BINS = 2000
"""A histogram with no given bounds lists the empty bins between its extremes, unless there are more than this."""


def scenario_row(result: Result) -> RowValues:
    """A scenario's row in `scenarios`."""
    scenario, plan, tally = result.scenario, result.scenario.plan, result.total.tally
    if scenario.only_fills_quotas:  # its deals are no random sample
        figures: Figures = (None, None, None, None, None)
    elif plan.always is None:
        figures = share_figures(tally.matches, tally.deals, scenario.exact, plan.rounded)
        if result.stopped_by == "produce":
            figures = (*figures[:2], *interval_at_last_match(tally.matches, tally.deals), figures[4])
    else:
        figures = share_figures(tally.matches, tally.deals, scenario.exact, plan.rounded, plan.always)
    return (
        scenario.game,
        scenario.method,
        as_int64(tally.deals),
        as_int64(tally.matches),
        *figures,
        result.stopped_by,
        result.message or plan.caveat,
        plan.summary,
        TEXT_SEPARATOR.join([plan.condition, *plan.definitions]) or None,
        TEXT_SEPARATOR.join(plan.by) or None,
    )


def equity_rows(scenario: Scenario, tally: Tally) -> Iterator[RowValues]:
    """Its rows in `equity`. Those of hi-lo end with the values of `HI_LO_COLUMNS`."""
    plan = scenario.plan
    for number, player in enumerate(plan.players, 1):
        for group, cells in by_group(tally.counts.get(player.table, {}), len(plan.groups)).items():
            counts = {outcome: count for (outcome,), count in cells.items()}
            wins = ties = 0
            for outcome, count in counts.items():
                part, whole = player.shares[outcome].as_integer_ratio()
                if part == whole:
                    wins += count
                elif part:
                    ties += count
            sample = Sample.of_shares(counts, player.shares)
            matches = sample.moments.matches
            shares = (wins / matches, ties / matches) if matches else (None, None)
            figures = _figures(_estimate(sample, scenario.exact), plan.rounded)
            hi_lo = (shares[0], *_shares_of_halves(player, counts)) if player.halves else ()
            yield number, player.hand, group_labels(plan, group), as_int64(matches), *shares, *figures, *hi_lo


def _shares_of_halves(player: Equity, counts: Mapping[int, int]) -> list[float | None]:
    """How often each of `Halves.tests` holds. That is not known for deals that a folder of format 1 has counted."""
    known = [(halves.tests, count) for outcome, count in counts.items() if (halves := player.halves[outcome])]
    if len(known) < len(counts) or not (matches := sum(counts.values())):
        return [None] * 4
    return [sum(count for tests, count in known if tests[place]) / matches for place in range(4)]


def average_rows(scenario: Scenario, tally: Tally) -> Iterator[RowValues]:
    """Its rows in `averages`."""
    plan = scenario.plan
    for average in plan.averages:
        for group, sample in _samples(plan, average, tally):
            estimate = _estimate(sample, scenario.exact)
            matches, _, _, least, greatest = sample.moments
            extremes: tuple[float | None, ...] = (least, greatest) if matches else (None, None)
            if matches and not isinstance(average.unit, int):
                extremes = least / sample.unit, greatest / sample.unit
            figures = _figures(estimate, average.rounded or plan.rounded)
            yield average.label, group_labels(plan, group), as_int64(matches), *figures, estimate.stddev, *extremes


def comparison_rows(scenario: Scenario, tally: Tally) -> Iterator[RowValues]:
    """Its rows in `comparisons`."""
    plan = scenario.plan
    for label, scores in plan.comparisons:
        for option, against, scoring, average in scores:
            for group, sample in _samples(plan, average, tally):
                figures = _figures(_estimate(sample, scenario.exact), average.rounded or plan.rounded)
                matches = as_int64(sample.moments.matches)
                yield label, option, against, scoring, group_labels(plan, group), matches, *figures


def _samples(plan: Plan, average: Average, tally: Tally) -> Iterator[tuple[Key | None, Sample]]:
    """An average's values: in all the groups together, and then in each."""
    cells = tally.moments.get(average.table, {})
    yield None, Sample.of_average(average, overall_moments(cells))
    for group, moments in sorted(cells.items()) if plan.groups else ():
        yield group, Sample.of_average(average, moments)


def histogram_rows(scenario: Scenario, frequency: Frequency, tally: Tally, most: float) -> list[RowValues] | None:
    """One histogram's rows in `frequencies`, or None if there are more than `most`. See `large_histograms`."""
    plan, cells = scenario.plan, tally.counts.get(frequency.table, {})
    if len(cells) > most:
        return None
    groups = by_group(cells, len(plan.groups))
    overall = groups[None]
    seen = [[key[index] for key in overall] for index in range(len(frequency.axes))]
    bins = listed_bins(frequency, seen, len(overall), len(groups))
    if bins and math.prod(map(len, bins)) * len(groups) > most:
        return None
    keys = itertools.product(*bins) if bins else sorted(overall)
    names = _bin_columns(frequency.axes, keys)
    measure, text = frequency.label, TEXT_SEPARATOR.join(frequency.expressions)
    exact, rounded = scenario.exact, frequency.rounded or plan.rounded
    rows = []
    for group, counts in groups.items():
        labels, matches = group_labels(plan, group), sum(counts.values())
        for key in names if bins else sorted(counts):
            count = counts.get(key, 0)
            figures = share_figures(count, matches, exact, rounded)
            rows.append((measure, labels, *names[key], as_int64(count), *figures, text))
    return rows


def listed_bins(
    frequency: Frequency, seen: Sequence[Sequence[int]], filled: int, histograms: int
) -> list[Sequence[int]] | None:
    """All the bins along each axis, or None if the histogram lists only those that are not empty.

    Args:
        frequency: The measure.
        seen: The values that turned up on each axis.
        filled: How many bins of the overall histogram are not empty.
        histograms: The number of groups, and one more for the overall histogram.
    """
    bins = list(map(_bins, frequency.axes, seen))
    size = math.prod(map(len, bins))
    bins_were_given = all(axis.bounds or axis.labels for axis in frequency.axes)
    few_are_empty = size <= filled + _MOST_EMPTY_BINS
    return bins if (bins_were_given or few_are_empty) and size * histograms <= 2 * MAX_CELLS else None


def _bins(axis: Axis, seen: Sequence[int]) -> Sequence[int]:
    """All the bins along one axis, empty or not."""
    if axis.bounds:
        return axis.bins()
    if axis.labels:
        return range(len(axis.scale.labels))
    return range(min(seen), max(seen) + 1) if seen else ()


def _bin_columns(axes: Sequence[Axis], keys: Iterable[Key]) -> dict[Key, RowValues]:
    """Each bin's `value`, `value2`, `label` and `label2`."""
    if axes == _PLAIN_INTEGERS and isinstance(axes[0].unit, int):
        return {key: (key[0], None, None, None) for key in keys}
    columns = {}
    for key in keys:
        value, label = value_and_label(axes[0], key[0])
        value2, label2 = value_and_label(axes[1], key[1]) if len(axes) == 2 else (None, None)
        columns[key] = value, value2, label, label2
    return columns


def value_and_label(axis: Axis, value: int) -> tuple[float | None, str | None]:
    """What the table says of one bin. Bounds may ask for bins beyond the values that have labels."""
    if axis.bounds and value not in axis.bounds:
        return None, LOW if value < axis.bounds.start else HIGH
    labels = axis.scale.labels
    return axis.number(value), labels[value] if 0 <= value < len(labels) else None


def group_labels(plan: Plan, group: Key | None) -> tuple[str, ...] | None:
    """The labels for the values that the expressions of `by` have in one group. None stands for all the groups."""
    return None if group is None else tuple(map(Axis.label, plan.groups, group))


@functools.lru_cache(maxsize=2**14)
def share_figures(hits: int, tries: int, exact: bool, rounded: bool, known: bool | None = None) -> Figures:
    """The figures of a share. If it is `known` to be 0 or 1, its interval has no width.

    They are cached because the same counts recur, in a histogram's empty bins and in the scenarios of a sweep.
    """
    sample = Sample.of_hits(hits, tries)
    return _figures(_estimate(sample if known is None else sample._replace(span=(known, known)), exact), rounded)


def _estimate(sample: Sample, exact: bool) -> Estimate:
    return sample.exactly() if exact else sample.estimate()


def _figures(estimate: Estimate, rounded: bool) -> Figures:
    mean, _, stderr, ci_low, ci_high, exact = estimate
    return mean, stderr, ci_low, ci_high, None if exact is None or rounded else str(exact)


def as_int64(count: int) -> int | None:
    """An enumeration's count may not fit in its column. It is then null."""
    return count if count < 2**63 else None
