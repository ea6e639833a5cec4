"""Which results the page shows for a scenario, and for a sweep."""

from collections.abc import Iterator, Sequence

from cardsim.report.chart_choice import MOST_ROWS_ON_PAGE
from cardsim.report.page.charts import Chart, comparison_charts, histogram_chart, stacked_histograms
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.layout import Bar, Bars
from cardsim.report.page.outline import ScenarioRows, ScenarioSet
from cardsim.report.rows import group_by
from cardsim.results.rows import Row
from cardsim.results.structure import ScenarioStructure


def scenario_charts(scenario: ScenarioRows) -> Iterator[Chart]:
    """The charts of its equities, averages and histograms. Each comes first overall, and then by group."""
    structure = scenario.structure
    players = group_by(scenario.equity, lambda row: row["player"])
    if players:
        yield Bars("Equity", [_player_bar(rows[0]) for rows in players.values()], full_scale=100)
    for player, rows in list(players.items())[: 1 if len(players) == 2 else None]:
        yield from _charts_by_group(f"Equity of p{player}", structure, rows, "equity")

    averages = group_by(scenario.averages, lambda row: row["measure"])
    if averages:
        yield Bars("Averages", [_average_bar(rows[0]) for rows in averages.values()], drawn=False)
    for measure, rows in averages.items():
        yield from _charts_by_group(measure, structure, rows, "mean")

    for measure, rows in group_by(scenario.frequencies, lambda row: row["measure"]).items():
        groups = group_by(rows, lambda row: row["group"])
        yield histogram_chart(measure, structure.histograms[measure], groups.pop(None))
        yield from stacked_histograms(measure, structure.by, groups)


def sweep_charts(sweep: ScenarioSet) -> Iterator[Chart]:
    """The charts of each overall estimate, and of each histogram, over the sweep's values."""
    scenarios = {scenario.structure.point: scenario for scenario in sweep.scenarios}
    for name in sweep.estimate_names:
        estimates = {point: one.estimates[name] for point, one in scenarios.items() if name in one.estimates}
        if len(estimates) > 1:
            yield from comparison_charts(name, sweep.sweeps, estimates)
    if len(scenarios) > MOST_ROWS_ON_PAGE:
        return

    separator = " / " if any(", " in label for point in scenarios for label in point) else ", "
    histograms: dict[str, dict[str, list[Row]]] = {}
    for point, scenario in scenarios.items():
        overall = (row for row in scenario.frequencies if row["group"] is None)
        for measure, rows in group_by(overall, lambda row: row["measure"]).items():
            histograms.setdefault(measure, {})[separator.join(point)] = rows
    for measure, by_point in histograms.items():
        yield from stacked_histograms(measure, sweep.sweeps, by_point)


def _player_bar(row: Row) -> Bar:
    equity = RoundedEstimate.of(row, "equity")
    shares = (
        [f"{verb}s\N{NO-BREAK SPACE}{equity.write(100 * row[verb], 2)}%" for verb in ("win", "tie")] if equity else []
    )
    return Bar(f"p{row['player']}", equity, ", ".join(shares), row["hand"])


def _average_bar(row: Row) -> Bar:
    spread = f"standard deviation {row['stddev']:.3g}, " if row["stddev"] is not None else ""
    span = f"from {row['min']:,} to {row['max']:,}" if row["min"] is not None else ""
    return Bar(row["measure"], RoundedEstimate.of(row, "mean"), spread + span)


def _charts_by_group(title: str, structure: ScenarioStructure, rows: Sequence[Row], column: str) -> Iterator[Chart]:
    """Compare one measure's rows between the groups, leaving out its overall row."""
    estimates = {
        structure.group_parts(row["group"]): estimate
        for row in rows
        if row["group"] is not None and (estimate := RoundedEstimate.of(row, column))
    }
    return comparison_charts(title, structure.by, estimates)
