"""Which results the page shows for a scenario, and for a sweep."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cardsim.model.scales import PLAIN_LABELS
from cardsim.report.chart_choice import MOST_ROWS_ON_PAGE, PAGE
from cardsim.report.page.charts import Chart, estimate_charts, histogram_chart, stacked_histograms
from cardsim.report.page.comparisons import cross_tables, leaders_table, option_bars
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.layout import Bar, Bars
from cardsim.report.page.outline import ScenarioRows, ScenarioSet
from cardsim.report.ranking import Ranking
from cardsim.report.rows import (
    describe_bins,
    describe_filter,
    dimension_title,
    equity_shares,
    group_by,
    histogram_total,
    short_number,
)
from cardsim.results.rows import Row
from cardsim.results.structure import GROUP_SEPARATOR, Dimension, ScenarioStructure


def scenario_charts(scenario: ScenarioRows) -> Iterator[Chart]:
    """The charts of its equities, comparisons, averages and histograms. Each comes first overall, and then by group."""
    structure = scenario.structure
    players = group_by(scenario.equity, lambda row: row["player"])
    if players:
        yield Bars("Equity", [_player_bar(rows[0]) for rows in players.values()], full_scale=100)
    for player, rows in list(players.items())[: 1 if len(players) == 2 else None]:
        yield from _charts_by_group(f"Equity of p{player}", structure, rows, "equity")

    for measure, rankings in scenario.rankings.items():
        title = _with_filter(measure, rankings[None].matches, scenario)
        yield from option_bars(measure, rankings[None])
        yield from cross_tables(title, rankings[None])
        if groups := {group: ranking for group, ranking in rankings.items() if group is not None}:
            yield leaders_table(measure, GROUP_SEPARATOR.join(map(dimension_title, structure.by)), groups)

    averages = group_by(scenario.averages, lambda row: row["measure"])
    if averages:
        yield Bars("Averages", [_average_bar(rows[0], scenario.row) for rows in averages.values()], drawn=False)
    for measure, rows in averages.items():
        yield from _charts_by_group(measure, structure, rows, "mean")

    for measure, rows in group_by(scenario.frequencies, lambda row: row["measure"]).items():
        histograms, axes = group_by(rows, lambda row: row["group"]), structure.histograms[measure]
        title, overall = measure + describe_bins(axes), histograms.pop(None)
        yield histogram_chart(_with_filter(title, histogram_total(overall), scenario), axes, overall)
        yield from stacked_histograms(title, structure.by, axes, histograms)


def sweep_charts(sweep: ScenarioSet) -> Iterator[Chart]:
    """The charts of each overall estimate, comparison and histogram, over the sweep's values."""
    scenarios = {scenario.structure.point: scenario for scenario in sweep.scenarios}
    by_name: dict[str, dict[tuple[str, ...], RoundedEstimate]] = {}
    for point, scenario in scenarios.items():
        for name, estimate in scenario.estimates.items():
            by_name.setdefault(name, {})[point] = estimate
    for name in sweep.estimate_names:
        if len(estimates := by_name.get(name, {})) > 1:
            yield from estimate_charts(name, sweep.sweeps, estimates)
    separator = " / " if any(", " in label for point in scenarios for label in point) else ", "
    for measure, rankings in sweep.rankings.items():
        labelled = {separator.join(point): ranking for point, ranking in rankings.items()}
        yield leaders_table(measure, separator.join(sweep.sweep_names), labelled)
        yield from _option_means(measure, sweep.sweeps, rankings)
    if len(scenarios) > MOST_ROWS_ON_PAGE:
        return

    # Histograms whose bins differ in width, or in their number of axes, cannot share a chart.
    histograms: dict[tuple[str, int], dict[str, list[Row]]] = {}
    all_axes: dict[tuple[str, int], Sequence[Dimension]] = {}
    for point, scenario in scenarios.items():
        overall = (row for row in scenario.frequencies if row["group"] is None)
        for measure, rows in group_by(overall, lambda row: row["measure"]).items():
            axes = scenario.structure.histograms[measure]
            key = measure + describe_bins(axes), len(axes)
            all_axes.setdefault(key, axes)
            histograms.setdefault(key, {})[separator.join(point)] = rows
    for key, by_point in histograms.items():
        yield from stacked_histograms(key[0], sweep.sweeps, all_axes[key], by_point)


def _option_means(
    measure: str, sweeps: Sequence[Dimension], rankings: Mapping[tuple[str, ...], Ranking]
) -> Iterator[Chart]:
    """The chart of each option's mean over a single sweep, if the options are few enough to tell apart."""
    means = {
        (*point, option): mean
        for point, ranking in rankings.items()
        for option in ranking.options
        if (mean := RoundedEstimate.of(ranking.mean(option), "mean"))
    }
    if len(sweeps) == 1 and len({option for *_, option in means}) <= PAGE.most_curves:
        yield from estimate_charts(f"{measure}: mean", [*sweeps, Dimension("option", PLAIN_LABELS)], means)


def _with_filter(title: str, counted: int | None, scenario: ScenarioRows) -> str:
    return ", ".join(filter(None, [title, describe_filter(counted, scenario.row)]))


def _player_bar(row: Row) -> Bar:
    equity = RoundedEstimate.of(row, "equity")
    verbs = {column: re.sub(r"^\w+", r"\g<0>s", heading) for column, heading in equity_shares(row).items()}
    shares = [f"{verb}\N{NO-BREAK SPACE}{equity.write(100 * row[one], 2)}%" for one, verb in verbs.items() if equity]
    return Bar(f"p{row['player']}", equity, ", ".join(shares), row["hand"])


def _average_bar(row: Row, scenario: Row) -> Bar:
    remarks = [describe_filter(row["matches"], scenario)]
    if row["stddev"] is not None:
        remarks.append(f"standard deviation {row['stddev']:.3g}")
    if row["min"] is not None:
        remarks.append(f"from {short_number(row['min'], ',')} to {short_number(row['max'], ',')}")
    return Bar(row["measure"], RoundedEstimate.of(row, "mean"), ", ".join(filter(None, remarks)))


def _charts_by_group(title: str, structure: ScenarioStructure, rows: Sequence[Row], column: str) -> Iterator[Chart]:
    """Compare one measure's rows between the groups, leaving out its overall row."""
    groups = {structure.group_parts(row["group"]): row for row in rows if row["group"] is not None}
    estimates = {point: estimate for point, row in groups.items() if (estimate := RoundedEstimate.of(row, column))}
    matches = {point: row["matches"] for point, row in groups.items()}
    return estimate_charts(title, structure.by, estimates, None if None in matches.values() else matches)
