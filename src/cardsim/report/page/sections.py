"""Which results the page shows for a scenario, and for a sweep."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from cardsim.model.scales import PLAIN_LABELS
from cardsim.report.captions import measure_lines
from cardsim.report.chart_choice import MOST_ROWS_ON_PAGE, PAGE
from cardsim.report.distribution import weighted_scenarios
from cardsim.report.page.charts import Chart, estimate_charts, histogram_chart, stacked_histograms
from cardsim.report.page.comparisons import cross_tables, leaders_table, option_bars, option_estimate
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.layout import Bar, Bars
from cardsim.report.page.outline import PageScenario, ScenarioSet
from cardsim.report.ranking import Ranking
from cardsim.report.rows import (
    describe_bins,
    describe_filter,
    dimension_title,
    equity_shares,
    group_by,
    histogram_total,
    readable_group,
    short_number,
)
from cardsim.results.rows import Row
from cardsim.results.structure import GROUP_SEPARATOR, Dimension, ScenarioStructure

_Value = TypeVar("_Value")


def scenario_charts(scenario: PageScenario) -> Iterator[Chart]:
    """The charts of its equities, comparisons, averages and histograms. Each comes first overall, and then by group."""
    structure = scenario.structure
    players = group_by(scenario.equity, lambda row: row["player"])
    if players:
        yield Bars("Equity", [_player_bar(rows[0]) for rows in players.values()], full_scale=100)
    for player, rows in list(players.items())[: 1 if len(players) == 2 else None]:
        yield from _charts_by_group(
            f"Equity of p{player}", structure, rows, lambda row: RoundedEstimate.of(row, "equity")
        )

    for measure, rankings in scenario.rankings.items():
        overall = rankings[None]
        charts: list[Chart] = [*option_bars(measure, overall)]
        charts += cross_tables(_with_filter(measure, overall.matches, scenario), overall)
        yield from _captioned(charts, measure_lines(structure.measure("compare", measure)))
        if groups := _readable_groups(rankings, structure):
            yield leaders_table(measure, GROUP_SEPARATOR.join(map(dimension_title, structure.by)), groups)
            by_point = {structure.group_parts(group): one for group, one in rankings.items() if group is not None}
            yield from _option_means(measure, structure.by, by_point, by_matches=True)

    averages = group_by(scenario.averages, lambda row: row["measure"])
    if averages:
        yield Bars("Averages", [_average_bar(rows[0], scenario) for rows in averages.values()], drawn=False)
    for measure, rows in averages.items():
        by_group = _charts_by_group(measure, structure, rows, scenario.mean)
        yield from _captioned(by_group, measure_lines(structure.measure("average", measure)))

    for measure, rows in group_by(scenario.frequencies, lambda row: row["measure"]).items():
        histograms, axes = group_by(rows, lambda row: row["group"]), structure.histograms[measure]
        title, total = measure + describe_bins(axes), histogram_total(histograms[None])
        chart = histogram_chart(_with_filter(title, total, scenario), axes, histograms[None])
        yield from _captioned([chart], _histogram_lines(measure, structure))
        yield from stacked_histograms(title, structure.by, axes, _readable_groups(histograms, structure))


def sweep_charts(sweep: ScenarioSet) -> Iterator[Chart]:
    """The charts of each overall estimate, comparison and histogram, over the sweep's values."""
    scenarios = {scenario.structure.point: scenario for scenario in sweep.scenarios}
    by_name: dict[str, dict[tuple[str, ...], RoundedEstimate]] = {}
    averages: dict[str, str] = {}
    for point, scenario in scenarios.items():
        for name, estimate in scenario.estimates.items():
            by_name.setdefault(name, {})[point] = estimate
        averages |= {scenario.estimate_name(row["measure"]): row["measure"] for row in scenario.averages}
    found = weighted_scenarios(
        [one.row for one in sweep.scenarios], {one.name: one.structure for one in sweep.scenarios}
    )
    for name in sweep.estimate_names:
        if len(estimates := by_name.get(name, {})) > 1:
            lines = _sweep_lines(sweep, "average", averages[name]) if name in averages else []
            lines = sweep.measured(lambda structure: structure.condition) if name == "probability" else lines
            counted = (scenarios[point] for point in estimates if found)
            weights = {one.structure.point: found[one.name].weight(one.counted(name)) for one in counted}
            yield from _captioned(estimate_charts(name, sweep.sweeps, estimates, weights), lines)
    separator = " / " if any(", " in label for point in scenarios for label in point) else ", "
    for measure, rankings in sweep.rankings.items():
        labelled = {separator.join(point): ranking for point, ranking in rankings.items()}
        table = leaders_table(measure, separator.join(sweep.sweep_names), labelled)
        yield from _captioned([table], _sweep_lines(sweep, "compare", measure))
        yield from _option_means(measure, sweep.sweeps, rankings, by_matches=False)
    if len(scenarios) > MOST_ROWS_ON_PAGE:
        return

    # Histograms whose bins differ in width, or in their number of axes, cannot share a chart.
    histograms: dict[tuple[str, int], dict[str, list[Row]]] = {}
    measures: dict[tuple[str, int], tuple[str, tuple[Dimension, ...]]] = {}
    for point, scenario in scenarios.items():
        overall = (row for row in scenario.frequencies if row["group"] is None)
        for measure, rows in group_by(overall, lambda row: row["measure"]).items():
            axes = scenario.structure.histograms[measure]
            key = measure + describe_bins(axes), len(axes)
            measures.setdefault(key, (measure, axes))
            histograms.setdefault(key, {})[separator.join(point)] = rows
    for key, by_point in histograms.items():
        measure, axes = measures[key]
        charts = stacked_histograms(key[0], sweep.sweeps, axes, by_point)
        yield from _captioned(charts, _sweep_lines(sweep, "frequency", measure))


def _captioned(charts: Iterable[Chart], lines: Sequence[str]) -> Iterator[Chart]:
    """A measure's charts, of which the first says what was measured."""
    for number, chart in enumerate(charts):
        yield chart if number else chart._replace(measured=lines)


def _sweep_lines(sweep: ScenarioSet, kind: str, measure: str) -> list[str]:
    return sweep.measured(lambda structure: measure_lines(structure.measure(kind, measure)))


def _histogram_lines(measure: str, structure: ScenarioStructure) -> list[str]:
    """What a histogram counts. The title of a heat map already names its two axes."""
    text = structure.measure("frequency", measure)
    return measure_lines(text._replace(expressions=(measure,)) if text and len(text.expressions) == 2 else text)


def _readable_groups(by_group: Mapping[str | None, _Value], structure: ScenarioStructure) -> dict[str, _Value]:
    """What belongs to each group, by its name as readers see it. What is overall is left out."""
    return {readable_group(group, structure): value for group, value in by_group.items() if group is not None}


def _option_means(
    measure: str, sweeps: Sequence[Dimension], rankings: Mapping[tuple[str, ...], Ranking], *, by_matches: bool
) -> Iterator[Chart]:
    """The chart of each option's mean over a single sweep or `by`, if the options are few enough to tell apart.

    With `by_matches` each point counts for its matches, as a group does. Otherwise they count equally.
    """
    means = {
        (*point, option): mean
        for point, ranking in rankings.items()
        for option in ranking.options
        if (mean := option_estimate(ranking.mean(option)))
    }
    if len(sweeps) == 1 and len({option for *_, option in means}) <= PAGE.most_curves:
        matches = {point: count for point in means if by_matches and (count := rankings[point[:-1]].matches)}
        dimensions = [*sweeps, Dimension("option", PLAIN_LABELS)]
        yield from estimate_charts(
            f"{measure}: mean", dimensions, means, matches if len(matches) == len(means) else None
        )


def _with_filter(title: str, counted: int | None, scenario: PageScenario) -> str:
    return ", ".join(filter(None, [title, describe_filter(counted, scenario.row)]))


def _player_bar(row: Row) -> Bar:
    equity = RoundedEstimate.of(row, "equity")
    verbs = {column: re.sub(r"^\w+", r"\g<0>s", heading) for column, heading in equity_shares(row).items()}
    shares = [f"{verb}\N{NO-BREAK SPACE}{equity.write(100 * row[one], 2)}%" for one, verb in verbs.items() if equity]
    return Bar(f"p{row['player']}", equity, ", ".join(shares), row["hand"])


def _average_bar(row: Row, scenario: PageScenario) -> Bar:
    text, remarks = (
        scenario.structure.measure("average", row["measure"]),
        [describe_filter(row["matches"], scenario.row)],
    )
    has_spread = not (text and text.is_test)
    if has_spread and row["stddev"] is not None:
        remarks.append(f"standard deviation {row['stddev']:.3g}")
    if has_spread and row["min"] is not None:
        remarks.append(f"from {short_number(row['min'], ',')} to {short_number(row['max'], ',')}")
    return Bar(row["measure"], scenario.mean(row), ", ".join(filter(None, remarks)), measured=measure_lines(text))


def _charts_by_group(
    title: str, structure: ScenarioStructure, rows: Sequence[Row], read: Callable[[Row], RoundedEstimate | None]
) -> Iterator[Chart]:
    """Compare one measure's rows between the groups, leaving out its overall row."""
    groups = {structure.group_parts(row["group"]): row for row in rows if row["group"] is not None}
    estimates = {point: estimate for point, row in groups.items() if (estimate := read(row))}
    matches = {point: row["matches"] for point, row in groups.items()}
    return estimate_charts(title, structure.by, estimates, None if None in matches.values() else matches)
