"""What the page shows of a scenario, and of a sweep."""

from collections.abc import Iterator, Sequence

from cardsim.report.page.charts import MOST_CELLS_DOWN, Chart, compare, histogram, histograms
from cardsim.report.page.drawings import Bar, Bars
from cardsim.report.page.figures import Figure
from cardsim.report.page.outline import Entry, Family
from cardsim.report.rows import split
from cardsim.results.tables import GROUP_SEPARATOR, TEXT_SEPARATOR, Row


def scenario_charts(entry: Entry) -> Iterator[Chart]:
    """Its equities, averages and histograms: overall, and then by group."""
    by = (entry.row.get("by_text") or "group").split(TEXT_SEPARATOR)
    players = split(entry.equity, lambda row: row["player"])
    if players:
        yield Bars("Equity", [_player(rows[0]) for rows in players.values()], whole=100)
    for player, rows in list(players.items())[: 1 if len(players) == 2 else None]:
        yield from _by_group(f"Equity of p{player}", by, rows, "equity")
    averages = split(entry.averages, lambda row: row["measure"])
    if averages:
        yield Bars("Averages", [_average(rows[0]) for rows in averages.values()], drawn=False)
    for measure, rows in averages.items():
        yield from _by_group(measure, by, rows, "mean")
    for measure, rows in split(entry.frequencies, lambda row: row["measure"]).items():
        groups = split(rows, lambda row: row["group"])
        yield histogram(measure, groups.pop(None))
        yield from histograms(measure, " and ".join(by), groups)


def sweep_charts(family: Family) -> Iterator[Chart]:
    """Each overall figure, and each histogram, over the sweep's values."""
    entries = {tuple(entry.swept.values()): entry for entry in family.entries}
    for name in family.figure_names:
        figures = {labels: entry.figures[name] for labels, entry in entries.items() if name in entry.figures}
        if len(figures) > 1:
            yield from compare(name, family.sweeps, figures)
    if len(entries) <= MOST_CELLS_DOWN:
        overall = [(labels, row) for labels, entry in entries.items() for row in entry.frequencies if not row["group"]]
        for measure, pairs in split(overall, lambda pair: pair[1]["measure"]).items():
            comma = " / " if any(", " in label for labels in entries for label in labels) else ", "
            parts = {comma.join(labels): part for labels, part in split(pairs, lambda pair: pair[0]).items()}
            rows = {labels: [row for _, row in part] for labels, part in parts.items()}
            yield from histograms(measure, " and ".join(family.sweeps), rows)


def _player(row: Row) -> Bar:
    equity = Figure.of(row, "equity")
    shares = (
        [f"{verb}s\N{NO-BREAK SPACE}{equity.write(100 * row[verb], 2)}%" for verb in ("win", "tie")] if equity else []
    )
    return Bar(f"p{row['player']}", equity, ", ".join(shares), row["hand"])


def _average(row: Row) -> Bar:
    spread = f"standard deviation {row['stddev']:.3g}, " if row["stddev"] is not None else ""
    span = f"from {row['min']:,} to {row['max']:,}" if row["min"] is not None else ""
    return Bar(row["measure"], Figure.of(row, "mean"), spread + span)


def _by_group(title: str, by: Sequence[str], rows: Sequence[Row], column: str) -> Iterator[Chart]:
    """The first row is the overall one."""
    figures = {
        tuple(row["group"].split(GROUP_SEPARATOR, len(by) - 1)): figure
        for row in rows[1:]
        if (figure := Figure.of(row, column))
    }
    return compare(title, by, figures)
