"""The four tables: from tallies to their rows, and those to a folder and back."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from cardsim.model.columns import COLUMNS
from cardsim.model.estimates import Sample, add_moments, by_group, interval_at_last_match
from cardsim.model.partial_result import Result
from cardsim.model.plan import Axis, Frequency, Plan
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MAX_CELLS, Key, Tally
from cardsim.results.folder import Folder
from cardsim.results.parquet import as_arrow, read_arrow, writing

Row: TypeAlias = dict[str, Any]
Tables: TypeAlias = Mapping[str, Sequence[Row]]

LOW, HIGH = "Low", "High"
"""The labels of the bins beyond a histogram's bounds."""
GROUP_SEPARATOR = ", "
"""Between the values of `by` in a group."""
TEXT_SEPARATOR = "; "
"""Between the expressions in a column whose name ends in `_text`."""

_MOST_EMPTY_BINS = 2000
"""A histogram that finds its own bounds lists the empty bins between them, unless there would be more."""
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?")


def build_tables(results: Sequence[Result]) -> dict[str, list[Row]]:
    """The rows of each table. A row may leave out a column in which it is null."""
    tables: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for result, swept in zip(results, swept_values([result.scenario for result in results]), strict=True):
        scenario, tally = result.scenario, result.total.tally
        shared = {"scenario": scenario.name, **swept}
        tables["scenarios"].append(shared | _scenario_row(result))
        tables["equity"] += (shared | row for row in _equity_rows(scenario, tally))
        tables["averages"] += (shared | row for row in _average_rows(scenario, tally))
        for frequency in scenario.plan.frequencies:
            tables["frequencies"] += (shared | row for row in _frequency_rows(scenario, frequency, tally))
    return tables


def swept_values(scenarios: Sequence[Scenario]) -> list[Row]:
    """Each scenario's sweep values. A sweep is numeric only if that loses nothing of how it was written."""
    kinds: dict[str, type] = {}
    for name in dict.fromkeys(name for scenario in scenarios for name in scenario.swept):
        labels = {scenario.swept[name] for scenario in scenarios if name in scenario.swept}
        numeric = (kind for kind, form in ((int, _INTEGER), (float, _DECIMAL)) if all(map(form.fullmatch, labels)))
        kinds[name] = next(numeric, str)
    return [{name: kinds[name](label) for name, label in scenario.swept.items()} for scenario in scenarios]


def write_tables(folder: Folder, tables: Tables) -> None:
    """Write all four tables, even those with no rows."""
    kinds = {int: "int64", float: "double", str: "string"}
    own = COLUMNS["scenarios"]
    swept = {name: kinds[type(value)] for row in tables["scenarios"] for name, value in row.items() if name not in own}
    for name, columns in COLUMNS.items():
        table = as_arrow(tables[name], columns | swept)
        with writing(folder.table(name), table.schema) as writer:
            writer.write_table(table)


def read_table(folder: Folder, name: str) -> Any:
    """One of a folder's tables, in Arrow. An early cardsim wrote no `_text` columns."""
    return read_arrow(folder.table(name), [column for column in COLUMNS[name] if not column.endswith("_text")])


def read_tables(folder: Folder) -> dict[str, list[Row]]:
    """The rows of a folder's four tables."""
    return {name: read_table(folder, name).to_pylist() for name in COLUMNS}


def _scenario_row(result: Result) -> Row:
    scenario, tally = result.scenario, result.total.tally
    sample = Sample.of_hits(tally.matches, tally.deals)
    if scenario.plan.always is not None:
        sample = sample._replace(span=(scenario.plan.always, scenario.plan.always))
    row = _estimate(scenario, "probability", sample)
    if result.stopped_by == "produce" and scenario.plan.always is None:
        row["ci_low"], row["ci_high"] = interval_at_last_match(tally.matches, tally.deals)
    return row | {
        "game": scenario.game,
        "method": scenario.method,
        "deals": _count(tally.deals),
        "matches": _count(tally.matches),
        "stopped_by": result.stopped_by,
        "message": result.message or scenario.plan.caveat,
        "setup_text": scenario.plan.summary,
        "condition_text": TEXT_SEPARATOR.join([scenario.plan.condition, *scenario.plan.definitions]) or None,
        "by_text": TEXT_SEPARATOR.join(scenario.plan.by) or None,
    }


def _equity_rows(scenario: Scenario, tally: Tally) -> Iterator[Row]:
    plan = scenario.plan
    for number, player in enumerate(plan.players, 1):
        for group, cells in by_group(tally.counts.get(player.table, {}), len(plan.groups)).items():
            counts = {outcome: count for (outcome,), count in cells.items()}
            matches = sum(counts.values())
            wins = sum(count for outcome, count in counts.items() if player.shares[outcome] == 1)
            ties = sum(count for outcome, count in counts.items() if player.shares[outcome]) - wins
            yield _estimate(scenario, "equity", Sample.of_shares(counts, player.shares)) | {
                "player": number,
                "hand": player.hand,
                "group": _group_text(plan, group),
                "matches": _count(matches),
                "win": wins / matches if matches else None,
                "tie": ties / matches if matches else None,
            }


def _average_rows(scenario: Scenario, tally: Tally) -> Iterator[Row]:
    plan = scenario.plan
    for average in plan.averages:
        cells = tally.moments.get(average.table, {})
        overall = (None, add_moments(list(cells.values())))
        for group, moments in [overall, *(sorted(cells.items()) if plan.groups else ())]:
            yield _estimate(scenario, "mean", Sample(moments, average.span, reach=average.reach), spread=True) | {
                "measure": average.label,
                "group": _group_text(plan, group),
                "matches": _count(moments.matches),
                "min": moments.least if moments.matches else None,
                "max": moments.greatest if moments.matches else None,
            }


def _frequency_rows(scenario: Scenario, frequency: Frequency, tally: Tally) -> Iterator[Row]:
    plan = scenario.plan
    groups = by_group(tally.counts.get(frequency.table, {}), len(plan.groups))
    spans = [_bins(axis, [key[part] for key in groups[None]]) for part, axis in enumerate(frequency.axes)]
    asked_for = all(axis.bounds or axis.labels for axis in frequency.axes)
    bins = math.prod(map(len, spans))
    complete = (asked_for or bins <= len(groups[None]) + _MOST_EMPTY_BINS) and bins * len(groups) <= 2 * MAX_CELLS
    written = TEXT_SEPARATOR.join(frequency.expressions)
    for group, counts in groups.items():
        matches = sum(counts.values())
        shared = {"measure": frequency.label, "group": _group_text(plan, group), "axes_text": written}
        for key in itertools.product(*spans) if complete else sorted(counts):
            count = counts.get(key, 0)
            row = shared | _estimate(scenario, "share", Sample.of_hits(count, matches)) | {"count": _count(count)}
            for suffix, axis, value in zip(("", "2"), frequency.axes, key, strict=False):
                if axis.bounds and value not in axis.bounds:
                    row[f"label{suffix}"] = LOW if value < axis.bounds.start else HIGH
                else:
                    row |= {f"value{suffix}": value, f"label{suffix}": axis.labels and axis.labels.label(value)}
            yield row


def _bins(axis: Axis, seen: Sequence[int]) -> Sequence[int]:
    if axis.bounds:
        return axis.bins()
    if axis.labels:
        return range(len(axis.labels.labels))
    return range(min(seen), max(seen) + 1) if seen else ()


def _estimate(scenario: Scenario, name: str, sample: Sample, *, spread: bool = False) -> Row:
    mean, stddev, stderr, ci_low, ci_high, exact = sample.exactly() if scenario.exact else sample.estimate()
    row: Row = {name: mean, "stderr": stderr, "ci_low": ci_low, "ci_high": ci_high}
    row["exact"] = None if exact is None else str(exact)
    return row | {"stddev": stddev} if spread else row


def _group_text(plan: Plan, group: Key | None) -> str | None:
    if group is None:
        return None
    return GROUP_SEPARATOR.join(
        axis.labels.label(part) if axis.labels else str(part) for axis, part in zip(plan.groups, group, strict=True)
    )


def _count(count: int) -> int | None:
    return count if count < 2**63 else None
