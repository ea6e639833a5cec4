"""`report.txt`: each scenario's equities, averages and histograms as plain text."""

import itertools
from collections.abc import Iterator, Sequence

from cardsim.errors import display_width, plural, printable
from cardsim.model.estimates import write_estimate
from cardsim.report.rows import bin_name, bin_names, by_scenario, group_by
from cardsim.results.rows import Row
from cardsim.results.tables import Tables

_BAR_WIDTH = 40
_MOST_LINES = 200
"""A longer table is cut short, with a pointer to the Parquet file."""
_MOST_COLUMNS = 40
_LONGEST_FRACTION = 25


def text_report(tables: Tables, seed: int | None, warnings: Sequence[str] = ()) -> str:
    """The text of the whole report."""
    equity, averages, frequencies = by_scenario(tables)
    sections = [[("" if seed is None else f"Seed {seed}. ") + "A figure after ± is one standard error."]]
    sections += [list(map(printable, warnings))] if warnings else []
    for scenario in tables["scenarios"]:
        name = scenario["scenario"]
        sections.append(_heading(scenario))
        if name in equity:
            sections.append(_equity(equity[name]))
        if name in averages:
            sections.append(_averages(averages[name]))
        histograms = group_by(frequencies.get(name, ()), lambda row: (row["measure"], row["group"]))
        for (measure, group), rows in itertools.islice(histograms.items(), _MOST_LINES):
            title = printable(measure if group is None else f"{measure}, in group {group}")
            two_axes = bool(bin_name(rows[0], "2"))
            sections.append([f"  {title}", *(_grid(rows) if two_axes else _histogram(rows))])
        if len(histograms) > _MOST_LINES:
            sections.append([f"  ... and {len(histograms) - _MOST_LINES:,} more histograms in the Parquet table"])
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _heading(row: Row) -> list[str]:
    title = printable(row["scenario"])
    deals = "too many deals to count" if row["deals"] is None else plural(row["deals"], "deal")
    ending = "exact" if row["exact"] else f"stopped by {row['stopped_by']}"
    lines = [title, "=" * display_width(title), f"{row['game']}, {deals}, {ending}"]
    if row["ci_high"] == 0:
        lines.append("no deal can match")
    elif row["matches"] == 0 and row["deals"]:
        lines.append(f"no deal matches: the probability is at most {100 * row['ci_high']:.2g}%, with 95% confidence")
    elif row["probability"] not in (None, 1):
        matches = _count(row["matches"]) if row["matches"] else "some"
        lines.append(f"{matches} match: {_estimate(row, 'probability', percent=True)}")
    return [*lines, printable(row["message"])] if row["message"] else lines


def _equity(rows: Sequence[Row]) -> list[str]:
    grouped = _group_heading(rows)
    cells = [["", "hand", *grouped, "win", "tie", "equity"]]
    for row in rows:
        equity = _estimate(row, "equity", percent=True)
        cells.append(
            [f"p{row['player']}", row["hand"], *_group(row, rows), _percent(row["win"]), _percent(row["tie"]), equity]
        )
    return _align(cells, left=2 + bool(grouped))


def _averages(rows: Sequence[Row]) -> list[str]:
    grouped = _group_heading(rows)
    cells = [["average", *grouped, "mean", "stddev", "min", "max"]]
    for row in rows:
        spread = ["-" if row["stddev"] is None else f"{row['stddev']:.4g}", _count(row["min"]), _count(row["max"])]
        cells.append([row["measure"], *_group(row, rows), _estimate(row, "mean"), *spread])
    return _align(cells, left=1 + bool(grouped))


def _group_heading(rows: Sequence[Row]) -> list[str]:
    """The extra headings if there are groups. Groups follow their overall row, so the last row shows whether any do."""
    return ["group", "matches"] if rows[-1]["group"] is not None else []


def _group(row: Row, rows: Sequence[Row]) -> list[str]:
    return [row["group"] or "all", _count(row["matches"])] if _group_heading(rows) else []


def _histogram(rows: Sequence[Row]) -> list[str]:
    tallest = max(row["share"] or 0 for row in rows) or 1
    cells = [
        [bin_name(row), _count(row["count"]), _percent(row["share"], 3)]
        + ([] if row["exact"] else [f"± {_percent(row['stderr'], 3)}"])
        for row in rows
    ]
    lines = _align(cells, left=0, indent=4)
    bars = ["#" * round(_BAR_WIDTH * (row["share"] or 0) / tallest) for row in rows[:_MOST_LINES]]
    return [f"{line}  {bar}".rstrip() for line, bar in itertools.zip_longest(lines, bars, fillvalue="")]


def _grid(rows: Sequence[Row]) -> list[str]:
    """The counts of a 2-D histogram, with the first value down and the second across."""
    across = bin_names(rows, "2")
    if len(across) > _MOST_COLUMNS:
        return [f"    {len(rows):,} bins, too wide to show: they are in the Parquet table"]
    cells = [["", *across]]
    for down, line in group_by(rows, bin_name).items():
        counts = {bin_name(row, "2"): row["count"] for row in line}
        cells.append([down, *(_count(counts.get(name, 0)) for name in across)])
    return _align(cells, left=0, indent=4)


def _estimate(row: Row, column: str, *, percent: bool = False) -> str:
    """An estimate with its error, or an exact value with its fraction if that is short."""
    if not row["exact"] or "/" not in row["exact"]:
        return write_estimate(row[column], row["stderr"], percent=percent)
    rounded = f"{100 * row[column]:#.6g}%" if percent else f"{row[column]:#.6g}"
    return f"{rounded} = {row['exact']}" if len(row["exact"]) <= _LONGEST_FRACTION else rounded


def _percent(share: float | None, digits: int = 2) -> str:
    return "-" if share is None else f"{100 * share:.{digits}f}%"


def _count(count: int | None) -> str:
    return "-" if count is None else f"{count:,}"


def _align(cells: Sequence[Sequence[str]], *, left: int, indent: int = 2) -> list[str]:
    """Pad cells into columns. The first `left` columns are aligned to the left, and the rest to the right."""
    shown = [[printable(cell) for cell in line] for line in cells[:_MOST_LINES]]
    widths = [max(map(display_width, column)) for column in zip(*shown, strict=True)]

    def padded(line: Sequence[str]) -> Iterator[str]:
        for place, (cell, width) in enumerate(zip(line, widths, strict=True)):
            gap = " " * (width - display_width(cell))
            yield cell + gap if place < left else gap + cell

    lines = ["  ".join(padded(line)) for line in shown]
    if len(cells) > len(shown):
        lines.append(f"... and {len(cells) - len(shown):,} more rows in the Parquet table")
    return [" " * indent + line for line in lines]
