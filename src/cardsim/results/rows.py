"""Make the rows of the tables from a scenario's tally. Floats first appear here."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from cardsim.model.estimates import Sample, add_moments, by_group, interval_at_last_match
from cardsim.model.partial_result import Result
from cardsim.model.plan import Average, Axis, Frequency, Plan
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MAX_CELLS, Key, Tally

Row: TypeAlias = dict[str, Any]
GroupRows: TypeAlias = Iterator[tuple[Key | None, Row]]
"""Rows, each after its values of `by`. Those are None for a row of all the groups together."""

LOW, HIGH = "Low", "High"
"""The labels of the bins for values below and above a histogram's bounds."""
TEXT_SEPARATOR = "; "
"""Stands between the expressions in a column whose name ends in `_text`."""

_MOST_EMPTY_BINS = 2000
"""A histogram with no given bounds lists the empty bins between its extremes, unless there are more than this."""


def scenario_row(result: Result) -> Row:
    """A scenario's row in `scenarios`."""
    scenario, plan, tally = result.scenario, result.scenario.plan, result.total.tally
    sample = Sample.of_hits(tally.matches, tally.deals)
    if plan.always is not None:  # the probability is known to be 0 or 1, so its interval has no width
        sample = sample._replace(span=(plan.always, plan.always))
    row = _estimate_columns(scenario, "probability", sample)
    if result.stopped_by == "produce" and plan.always is None:
        row["ci_low"], row["ci_high"] = interval_at_last_match(tally.matches, tally.deals)
    return row | {
        "game": scenario.game,
        "method": scenario.method,
        "deals": _as_int64(tally.deals),
        "matches": _as_int64(tally.matches),
        "stopped_by": result.stopped_by,
        "message": result.message or plan.caveat,
        "setup_text": plan.summary,
        "condition_text": TEXT_SEPARATOR.join([plan.condition, *plan.definitions]) or None,
        "by_text": TEXT_SEPARATOR.join(plan.by) or None,
    }


def equity_rows(scenario: Scenario, tally: Tally) -> GroupRows:
    """Its rows in `equity`."""
    plan = scenario.plan
    for number, player in enumerate(plan.players, 1):
        for group, cells in by_group(tally.counts.get(player.table, {}), len(plan.groups)).items():
            counts = {outcome: count for (outcome,), count in cells.items()}
            matches = sum(counts.values())
            wins = sum(count for outcome, count in counts.items() if player.shares[outcome] == 1)
            ties = sum(count for outcome, count in counts.items() if player.shares[outcome]) - wins
            yield (
                group,
                _estimate_columns(scenario, "equity", Sample.of_shares(counts, player.shares))
                | {
                    "player": number,
                    "hand": player.hand,
                    "matches": _as_int64(matches),
                    "win": wins / matches if matches else None,
                    "tie": ties / matches if matches else None,
                },
            )


def average_rows(scenario: Scenario, tally: Tally) -> GroupRows:
    """Its rows in `averages`."""
    for average in scenario.plan.averages:
        for group, sample in _samples(scenario.plan, average, tally):
            row = _estimate_columns(scenario, "mean", sample, rounded=average.rounded, with_stddev=True)
            matches, _, _, least, greatest = sample.moments
            if matches:
                is_whole = isinstance(average.unit, int)
                row["min"], row["max"] = (
                    (least, greatest) if is_whole else (least / sample.unit, greatest / sample.unit)
                )
            yield group, {"min": None, "max": None} | row | {"measure": average.label, "matches": _as_int64(matches)}


def comparison_rows(scenario: Scenario, tally: Tally) -> GroupRows:
    """Its rows in `comparisons`."""
    for label, scores in scenario.plan.comparisons:
        for option, against, scoring, average in scores:
            shared = {"measure": label, "option": option, "against": against, "scoring": scoring}
            for group, sample in _samples(scenario.plan, average, tally):
                row = _estimate_columns(scenario, "mean", sample, rounded=average.rounded)
                yield group, shared | row | {"matches": _as_int64(sample.moments.matches)}


def _samples(plan: Plan, average: Average, tally: Tally) -> Iterator[tuple[Key | None, Sample]]:
    """An average's values: in all the groups together, and then in each."""
    cells = tally.moments.get(average.table, {})
    yield None, Sample.of_average(average, add_moments(list(cells.values())))
    for group, moments in sorted(cells.items()) if plan.groups else ():
        yield group, Sample.of_average(average, moments)


def frequency_rows(scenario: Scenario, tally: Tally) -> GroupRows:
    """Its rows in `frequencies`."""
    for frequency in scenario.plan.frequencies:
        yield from _histogram_rows(scenario, frequency, tally)


def _histogram_rows(scenario: Scenario, frequency: Frequency, tally: Tally) -> GroupRows:
    plan = scenario.plan
    groups = by_group(tally.counts.get(frequency.table, {}), len(plan.groups))
    overall = groups[None]
    bins = [_bins(axis, [key[index] for key in overall]) for index, axis in enumerate(frequency.axes)]
    size = math.prod(map(len, bins))
    bins_were_given = all(axis.bounds or axis.labels for axis in frequency.axes)
    few_are_empty = size <= len(overall) + _MOST_EMPTY_BINS
    lists_empty_bins = (bins_were_given or few_are_empty) and size * len(groups) <= 2 * MAX_CELLS
    shared = {"measure": frequency.label, "axes_text": TEXT_SEPARATOR.join(frequency.expressions)}
    for group, counts in groups.items():
        matches = sum(counts.values())
        for key in itertools.product(*bins) if lists_empty_bins else sorted(counts):
            count = counts.get(key, 0)
            row = shared | _estimate_columns(
                scenario, "share", Sample.of_hits(count, matches), rounded=frequency.rounded
            )
            row["count"] = _as_int64(count)
            for suffix, axis, value in zip(("", "2"), frequency.axes, key, strict=False):
                row[f"value{suffix}"], row[f"label{suffix}"] = _value_and_label(axis, value)
            yield group, row


def _bins(axis: Axis, seen: Sequence[int]) -> Sequence[int]:
    """All the bins along one axis, empty or not."""
    if axis.bounds:
        return axis.bins()
    if axis.labels:
        return range(len(axis.scale.labels))
    return range(min(seen), max(seen) + 1) if seen else ()


def _value_and_label(axis: Axis, value: int) -> tuple[float | None, str | None]:
    """What the table says of one bin. Bounds may ask for bins beyond the values that have labels."""
    if axis.bounds and value not in axis.bounds:
        return None, LOW if value < axis.bounds.start else HIGH
    return axis.number(value), axis.labels.labels[value] if axis.labels and 0 <= value < len(
        axis.labels.labels
    ) else None


def _estimate_columns(
    scenario: Scenario, name: str, sample: Sample, *, rounded: bool = False, with_stddev: bool = False
) -> Row:
    """The sample's mean in the column `name`, and its error bars."""
    mean, stddev, stderr, ci_low, ci_high, exact = sample.exactly() if scenario.exact else sample.estimate()
    row: Row = {name: mean, "stderr": stderr, "ci_low": ci_low, "ci_high": ci_high}
    row["exact"] = None if exact is None or rounded or scenario.plan.rounded else str(exact)
    return row | {"stddev": stddev} if with_stddev else row


def _as_int64(count: int) -> int | None:
    """An enumeration's count may not fit in its column. It is then null."""
    return count if count < 2**63 else None
