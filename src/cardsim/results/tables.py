"""The four tables: make their rows from tallies, write them to a folder, and read them back."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from cardsim.model.columns import COLUMNS
from cardsim.model.estimates import Sample, add_moments, by_group, interval_at_last_match
from cardsim.model.partial_result import Result
from cardsim.model.plan import Axis, Frequency, Plan
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MAX_CELLS, Key, Tally
from cardsim.results.folder import Folder
from cardsim.results.parquet import as_arrow, read_arrow, unreadable, writing
from cardsim.results.structure import (
    GROUP_SEPARATOR,
    METADATA_KEY,
    Structure,
    decode_structure,
    encode_structure,
    group_labels,
)

Row: TypeAlias = dict[str, Any]
Tables: TypeAlias = Mapping[str, Sequence[Row]]

LOW, HIGH = "Low", "High"
"""The labels of the bins for values below and above a histogram's bounds."""
TEXT_SEPARATOR = "; "
"""Stands between the expressions in a column whose name ends in `_text`."""

_MOST_EMPTY_BINS = 2000
"""A histogram with no given bounds lists the empty bins between its extremes, unless there are more than this."""
_ARROW_TYPES = {int: "int64", float: "double", str: "string"}


def build_tables(results: Sequence[Result]) -> dict[str, list[Row]]:
    """The rows of each table. A row may leave out a column in which it is null."""
    tables: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for result in results:
        scenario, tally = result.scenario, result.total.tally
        shared = {"scenario": scenario.name, **scenario.sweep_columns}
        tables["scenarios"].append(shared | _scenario_row(result))
        tables["equity"] += (shared | row for row in _equity_rows(scenario, tally))
        tables["averages"] += (shared | row for row in _average_rows(scenario, tally))
        for frequency in scenario.plan.frequencies:
            tables["frequencies"] += (shared | row for row in _frequency_rows(scenario, frequency, tally))
    return tables


def write_tables(folder: Folder, tables: Tables, structure: Structure) -> None:
    """Write all four tables, even those with no rows. The structure goes in the metadata of `scenarios`."""
    sweep_columns = {
        name: _ARROW_TYPES[type(value)]
        for row in tables["scenarios"]
        for name, value in row.items()
        if name not in COLUMNS["scenarios"]
    }
    for name, columns in COLUMNS.items():
        table = as_arrow(tables[name], columns | sweep_columns)
        if name == "scenarios":
            table = table.replace_schema_metadata({METADATA_KEY: encode_structure(structure)})
        with writing(folder.table(name), table.schema) as writer:
            writer.write_table(table)


def read_table(folder: Folder, name: str) -> Any:
    """Read one table as Arrow. The `_text` columns are optional, because the earliest folders do not have them."""
    return read_arrow(folder.table(name), [column for column in COLUMNS[name] if not column.endswith("_text")])


def stored_structure(folder: Folder, scenarios: Any) -> Structure | None:
    """The structure in the metadata of a folder's `scenarios` table, or None if it was written without one."""
    stored = (scenarios.schema.metadata or {}).get(METADATA_KEY)
    try:
        return None if stored is None else decode_structure(stored)
    except ValueError:
        raise unreadable(folder.table("scenarios")) from None


def sweep_label(value: object) -> str:
    """A value in a sweep's column, as the study wrote it. In a column with nulls or decimals, 3 has become 3.0.

    >>> sweep_label(3.0), sweep_label(0.000001), sweep_label(100)
    ('3', '0.000001', '100')
    """
    return f"{value:f}".rstrip("0").removesuffix(".") if isinstance(value, float) else str(value)


def _scenario_row(result: Result) -> Row:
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


def _equity_rows(scenario: Scenario, tally: Tally) -> Iterator[Row]:
    plan = scenario.plan
    for number, player in enumerate(plan.players, 1):
        for group, cells in by_group(tally.counts.get(player.table, {}), len(plan.groups)).items():
            counts = {outcome: count for (outcome,), count in cells.items()}
            matches = sum(counts.values())
            wins = sum(count for outcome, count in counts.items() if player.shares[outcome] == 1)
            ties = sum(count for outcome, count in counts.items() if player.shares[outcome]) - wins
            yield _estimate_columns(scenario, "equity", Sample.of_shares(counts, player.shares)) | {
                "player": number,
                "hand": player.hand,
                "group": _group_text(plan, group),
                "matches": _as_int64(matches),
                "win": wins / matches if matches else None,
                "tie": ties / matches if matches else None,
            }


def _average_rows(scenario: Scenario, tally: Tally) -> Iterator[Row]:
    plan = scenario.plan
    for average in plan.averages:
        cells = tally.moments.get(average.table, {})
        overall = (None, add_moments(list(cells.values())))
        for group, moments in [overall, *(sorted(cells.items()) if plan.groups else ())]:
            sample = Sample(moments, average.span, reach=average.reach)
            yield _estimate_columns(scenario, "mean", sample, with_stddev=True) | {
                "measure": average.label,
                "group": _group_text(plan, group),
                "matches": _as_int64(moments.matches),
                "min": moments.least if moments.matches else None,
                "max": moments.greatest if moments.matches else None,
            }


def _frequency_rows(scenario: Scenario, frequency: Frequency, tally: Tally) -> Iterator[Row]:
    plan = scenario.plan
    groups = by_group(tally.counts.get(frequency.table, {}), len(plan.groups))
    overall = groups[None]
    bins = [_bins(axis, [key[index] for key in overall]) for index, axis in enumerate(frequency.axes)]
    size = math.prod(map(len, bins))
    bins_were_given = all(axis.bounds or axis.labels for axis in frequency.axes)
    few_are_empty = size <= len(overall) + _MOST_EMPTY_BINS
    lists_empty_bins = (bins_were_given or few_are_empty) and size * len(groups) <= 2 * MAX_CELLS
    axes_text = TEXT_SEPARATOR.join(frequency.expressions)
    for group, counts in groups.items():
        matches = sum(counts.values())
        shared = {"measure": frequency.label, "group": _group_text(plan, group), "axes_text": axes_text}
        for key in itertools.product(*bins) if lists_empty_bins else sorted(counts):
            count = counts.get(key, 0)
            row = shared | _estimate_columns(scenario, "share", Sample.of_hits(count, matches))
            row["count"] = _as_int64(count)
            for suffix, axis, value in zip(("", "2"), frequency.axes, key, strict=False):
                row[f"value{suffix}"], row[f"label{suffix}"] = _value_and_label(axis, value)
            yield row


def _bins(axis: Axis, seen: Sequence[int]) -> Sequence[int]:
    """All the bins along one axis, empty or not."""
    if axis.bounds:
        return axis.bins()
    if axis.labels:
        return range(len(axis.scale.labels))
    return range(min(seen), max(seen) + 1) if seen else ()


def _value_and_label(axis: Axis, value: int) -> tuple[int | None, str | None]:
    """What the table says of one bin. Bounds may ask for bins beyond the values that have labels."""
    if axis.bounds and value not in axis.bounds:
        return None, LOW if value < axis.bounds.start else HIGH
    return value, axis.labels.labels[value] if axis.labels and 0 <= value < len(axis.labels.labels) else None


def _estimate_columns(scenario: Scenario, name: str, sample: Sample, *, with_stddev: bool = False) -> Row:
    """The sample's mean in the column `name`, and its error bars."""
    mean, stddev, stderr, ci_low, ci_high, exact = sample.exactly() if scenario.exact else sample.estimate()
    row: Row = {name: mean, "stderr": stderr, "ci_low": ci_low, "ci_high": ci_high}
    row["exact"] = None if exact is None else str(exact)
    return row | {"stddev": stddev} if with_stddev else row


def _group_text(plan: Plan, group: Key | None) -> str | None:
    return None if group is None else GROUP_SEPARATOR.join(group_labels(plan, group))


def _as_int64(count: int) -> int | None:
    """An enumeration's count may not fit in its column. It is then null."""
    return count if count < 2**63 else None
