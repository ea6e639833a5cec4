"""Matplotlib plots of a study's DataFrames.

`selection` finds the rows that a plot is asked for, and the variables that tell them apart, and `options` those
of a comparison. This module asks `chart_choice` what kind of chart suits them, and `drawing` draws it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from cardsim.errors import InputError, offer, quote
from cardsim.model.plan import write_number
from cardsim.model.scales import NUMBER
from cardsim.report.chart_choice import (
    MATPLOTLIB,
    MOST_LABELS,
    MOST_PANELS,
    ChartKind,
    Point,
    choose_for_estimates,
    choose_for_histograms,
    choose_histogram,
    fills_grid,
    is_share,
    needs_sorting,
)
from cardsim.report.distribution import weighted_scenarios
from cardsim.report.plots import drawing
from cardsim.report.plots.drawing import PlotData
from cardsim.report.plots.options import choose_figure
from cardsim.report.plots.selection import Selection, Variable, bin_variable, rows_of_group
from cardsim.report.rows import describe_bins
from cardsim.results.structure import Dimension, Structure

_LONGEST_HAND = 19
_OPTIONS = "options compared"
"""The variable for the options of a comparison. No sweep can have this name."""
_INTERVAL = ("ci_low", "ci_high", "exact")


class Plotter:
    """Plots the tables. The methods of `Results` explain the arguments."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], structure: Structure, title: str = "") -> None:
        self._scenarios, self._equity = tables["scenarios"], tables["equity"]
        self._averages, self._frequencies = tables["averages"], tables["frequencies"]
        self._comparisons, self._structure, self._title = tables["comparisons"], structure, title
        self._select = Selection(self._scenarios, structure)

    def first(self, scenario: str | None, ax: Axes | None) -> Axes:
        """Plot a scenario's first histogram, average or comparison, or else its equity or its probability."""
        name = self._select.named(scenario)[0] if scenario is not None else self._scenarios["scenario"].iloc[0]
        if len(measures := self._frequencies.loc[self._frequencies["scenario"] == name, "measure"]):
            return self.frequency(measures.iloc[0], scenario, None, ax)
        if len(measures := self._averages.loc[self._averages["scenario"] == name, "measure"]):
            return self.average(measures.iloc[0], scenario, None, None, ax)
        if len(measures := self._comparisons.loc[self._comparisons["scenario"] == name, "measure"]):
            return self.comparison(measures.iloc[0], scenario, None, None, None, None, ax)
        if (self._equity["scenario"] == name).any():
            return self.equity(scenario, None, None, None, ax)
        return self.probability(scenario, None, ax)

    def probability(self, scenario: str | None, x: str | None, ax: Axes | None) -> Axes:
        """Plot the probability of each scenario's condition."""
        rows = self._select.rows(self._scenarios, scenario, "probability")
        conditions = {"; ".join(self._structure[name].condition) for name in rows["scenario"]}
        data = self._data(rows, "probability", "probability", conditions.pop() if len(conditions) == 1 else "")
        return self._estimates(data, self._select.variables(rows), x, ax)

    def average(self, measure: str | None, scenario: str | None, group: object, x: str | None, ax: Axes | None) -> Axes:
        """Plot a measure's mean."""
        rows = self._select.measure(self._averages, measure, scenario, "average")
        x = self._select.variable_name(x)
        rows = rows_of_group(rows, group, each=x == "group")
        label, is_test = rows["measure"].iloc[0], self._select.is_test(rows, "average")
        name = f"how often {label}" if is_test else f"mean of {label}"
        data = self._data(rows, "mean", name, self._select.measured(rows, "average"), percent=is_test)
        return self._estimates(data, self._select.variables(rows), x, ax)

    def comparison(
        self,
        measure: str | None,
        scenario: str | None,
        scoring: str | None,
        against: str | None,
        group: object,
        x: str | None,
        ax: Axes | None,
    ) -> Axes:
        """Plot one figure for each option of a comparison: best first, or over a sweep or over groups."""
        scores = self._select.measure(self._comparisons, measure, scenario, "comparison")
        x = self._select.variable_name(x)
        scores = rows_of_group(scores, group, each=x == "group")
        figure = choose_figure(scores, scoring, against)
        # A sweep may be called `option`, so the options are kept apart from the rows that have the sweeps' columns.
        options = figure.rows["option"].astype(str).rename(_OPTIONS)
        rows = self._select.with_sweeps(figure.rows[["scenario", "group", "matches", "mean", *_INTERVAL]])
        percent = is_share(figure.scoring, of_tests=self._select.is_test(scores, "compare"))
        data = self._data(rows, "mean", figure.name, self._select.measured(scores, "compare"), percent=percent)
        data = data._replace(remarks=[*data.remarks, figure.remark])
        if (variables := self._select.variables(rows)) or x:
            ax = self._estimates(data, [*variables, Variable.of(options)], x, ax, prefer_first=True)
        else:
            ranked = options[rows["mean"].sort_values(ascending=False, kind="stable").index].tolist()
            best = ranked[:MOST_LABELS]
            places = options[options.isin(best)].astype(pd.CategoricalDtype(best))
            if len(best) < len(ranked):
                places = places.rename(f"the best {len(best)} of {len(ranked)} options")
            ax = drawing.curves(data._replace(rows=rows.loc[places.index]), places, None, ax, joined=False)
        if figure.even is not None and not ax.images:
            ax.axhline(figure.even, color="#777777", linewidth=0.8, zorder=1)
        return ax

    def equity(self, scenario: str | None, player: int | None, group: object, x: str | None, ax: Axes | None) -> Axes:
        """Plot the equity of every player if each can have a point or a curve, and otherwise that of the first."""
        x = self._select.variable_name(x)
        rows = rows_of_group(self._select.rows(self._equity, scenario, "equity"), group, each=x == "group")
        variables, players = self._select.variables(rows), rows["player"].unique().tolist()
        if player is not None and (isinstance(player, bool) or player not in players):
            raise InputError(f"there is no player {player!r}: they are numbered from 1 to {max(players)}")
        setup = self._setup(rows)
        if player is None and _has_room_for_players(variables, len(players)):
            data = self._data(rows, "equity", "equity", setup)
            return self._estimates(data, [*variables, _players(rows)], x, ax, prefer_first=True)
        rows = rows[rows["player"] == (player or 1)]
        data = self._data(rows, "equity", f"equity of {_players(rows).values.iloc[0]}", setup)
        return self._estimates(data, self._select.variables(rows), x, ax)

    def frequency(self, measure: str | None, scenario: str | None, group: object, ax: Axes | None) -> Axes:
        """Plot a histogram's shares, for each of the scenarios or groups that are chosen."""
        rows = self._select.measure(self._frequencies, measure, scenario, "frequency")
        first_scenario, measure = rows["scenario"].iloc[0], str(rows["measure"].iloc[0])
        axes = self._structure[first_scenario].histograms[measure]
        all_axes = {name: self._structure[name].histograms[measure] for name in rows["scenario"].unique()}
        rows = rows[rows["scenario"].isin([name for name, own in all_axes.items() if len(own) == len(axes)])]
        rows = rows_of_group(rows, group)
        widths = {tuple(axis.width for axis in all_axes[name]) for name in rows["scenario"].unique()}
        if len(axes) == 2:
            names = [axis.title or name for axis, name in zip(axes, ("first value", "second value"), strict=True)]
        else:
            names = [measure]
        titles = [
            name + (describe_bins([axis]) if len(widths) == 1 else " (bin widths differ)")
            for name, axis in zip(names, axes, strict=True)
        ]
        data = self._data(rows, "share", "share of matches", self._select.measured(rows, "frequency"))
        variables = self._select.variables(rows)
        return _plot_histograms(data, axes, titles, _combined(variables) if variables else None, ax)

    def _setup(self, rows: pd.DataFrame) -> str:
        """What the scenarios of some equities deal. If a sweep changes that, the players' hands that stay the same."""
        scenarios = self._scenarios[self._scenarios["scenario"].isin(rows["scenario"])]
        if "setup_text" in scenarios and len(setups := scenarios["setup_text"].dropna().unique()) == 1:
            return str(setups[0])
        return "; ".join(
            f"p{seat}: {own['hand'].iloc[0]}"
            for seat, own in rows.groupby("player")
            if own["hand"].nunique() == 1 and own["scenario"].nunique() == len(scenarios)
        )

    def _data(
        self, rows: pd.DataFrame, column: str, name: str, measured: str = "", *, percent: bool = True
    ) -> PlotData:
        title = ": ".join(filter(None, [self._title, self._select.title(rows)]))
        remarks = [measured, self._select.note(rows)]
        return PlotData(rows, column, name, title, self._select.group_title(rows), percent, remarks)

    def _estimates(
        self,
        data: PlotData,
        variables: Sequence[Variable],
        x: str | None,
        ax: Axes | None,
        *,
        prefer_first: bool = False,
    ) -> Axes:
        """Plot one estimate for each row. `x` names the variable to put along the bottom, if the user chose one.

        With `prefer_first`, the last variable tells the curves apart, however many values it has.
        """
        if x == "scenario" or not (variables or x):
            within_scenario = [one for one in variables if one.name in ("group", "player", _OPTIONS)]
            variables, x = [Variable.of(data.rows["scenario"]), *within_scenario], "scenario"
        names = [one.name for one in variables]
        if x is not None and x not in names:
            choices = dict.fromkeys([*names, "scenario"])
            raise InputError(f"this plot cannot run along {quote(str(x))}{offer(str(x), choices)}")
        scales, points = [one.scale for one in variables], _points(variables)
        choice = choose_for_estimates(scales, points, MATPLOTLIB, None if x is None else names.index(x))
        if prefer_first and x is None and choice.main == len(variables) - 1:
            choice = choose_for_estimates(scales, points, MATPLOTLIB, 0)
        main, others = variables[choice.main], [variables[index] for index in choice.others]
        series = _combined(others) if others else None
        if choice.kind is ChartKind.LABEL_GRID:
            return drawing.label_grid(data, main.values, main.scale, series, ax)
        if choice.kind is ChartKind.DISTRIBUTION:
            return drawing.distribution(data, main.values, series, self._weights(data, main), ax)
        if choice.kind is ChartKind.HEAT_MAP:
            return drawing.heat_map(data, main.values, _combined(others), None, ax)
        return drawing.curves(data, main.values, series, ax, joined=choice.kind is ChartKind.CURVES)

    def _weights(self, data: PlotData, variable: Variable) -> list[float] | None:
        """How often each row's deals turn up, beside those of the variable's other values. None if not known."""
        counts = data.rows["deals" if data.column == "probability" else "matches"]
        if counts.isna().any():
            return None
        if variable.name == "group":
            return [float(count) for count in counts]
        scenarios = self._scenarios[self._scenarios["scenario"].isin(data.rows["scenario"])]
        records: list[Any] = scenarios.astype(object).where(scenarios.notna(), None).to_dict("records")
        if not (found := weighted_scenarios(records, self._structure)):
            return None
        return [found[name].weight(int(count)) for name, count in zip(data.rows["scenario"], counts, strict=True)]


def _plot_histograms(
    data: PlotData, axes: Sequence[Dimension], titles: Sequence[str], series: pd.Series | None, ax: Axes | None
) -> Axes:
    """Plot one histogram, or one for each value of `series`."""
    if series is not None and len(axes) == 2:
        data, series = _keep_commonest(data, series, MOST_PANELS, "histograms")
    bins = [bin_variable(data.rows, index, title, axes[index].scale) for index, title in enumerate(titles)]
    values = bins[0].values
    if len(axes) == 2:
        return drawing.heat_map(data, bins[1].values, values, series, ax)
    if series is not None:
        kind = choose_for_histograms(axes[0].scale, series.nunique(), values.nunique(), MATPLOTLIB)
        if kind is ChartKind.CURVES:
            return drawing.curves(data, values, series, ax, joined=True)
        if kind is ChartKind.COLUMNS:
            return drawing.clustered_columns(data, values, series, ax)
        return drawing.heat_map(data, values, series, None, ax)
    if choose_histogram([bins[0].scale], _points(bins), MATPLOTLIB) is ChartKind.LABEL_GRID:
        return drawing.label_grid(data, values, bins[0].scale, None, ax)
    if axes[0].scale.kind != NUMBER:
        data, values = _keep_commonest(data, values, MOST_LABELS, "values")
    return drawing.histogram(data, values, axes[0].width, ax)


def _keep_commonest(data: PlotData, variable: pd.Series, most: int, noun: str) -> tuple[PlotData, pd.Series]:
    """Keep the histograms' rows for the values of a variable that counted the most deals, and say so."""
    counts = data.rows["count"].astype(float).groupby(variable, observed=True).sum()
    if len(counts) <= most:
        return data, variable
    kept = variable.isin(counts.nlargest(most).index)
    remarks = [*data.remarks, f"These are the {most} commonest of {len(counts):,} {noun}."]
    return data._replace(rows=data.rows[kept], remarks=remarks), variable[kept]


def _points(variables: Sequence[Variable]) -> list[Point]:
    return list(zip(*(one.values for one in variables), strict=True))


def _combined(variables: Sequence[Variable]) -> pd.Series:
    """One column that names each row's curve, from the variables that tell the curves apart."""
    if len(variables) == 1:
        return variables[0].values
    points = [
        tuple(write_number(one) if isinstance(one, float) else str(one) for one in point)
        for point in _points(variables)
    ]
    names = [", ".join(point) for point in points]
    if len(set(names)) < len(set(points)):  # labels with commas of their own would merge two curves
        names = [" / ".join(point) for point in points]
    title = ", ".join(one.name for one in variables)
    return Variable.of(pd.Series(names, variables[0].values.index, name=title)).values


def _has_room_for_players(variables: Sequence[Variable], players: int) -> bool:
    """Whether each player can be a point, or a curve over the only variable."""
    if len(variables) != 1:
        return not variables
    scale, labels = variables[0].scale, set(variables[0].values)
    return players <= MATPLOTLIB.most_curves and not fills_grid(scale, labels) and not needs_sorting(scale, labels)


def _players(rows: pd.DataFrame) -> Variable:
    """Each row's player, named as `p1 AsAh`, or as `p1` if the hand is a long range or varies between the rows."""
    hands = rows.groupby("player")["hand"].unique()
    names = {
        seat: f"p{seat} {held[0]}" if len(held) == 1 and len(held[0]) <= _LONGEST_HAND else f"p{seat}"
        for seat, held in hands.items()
    }
    return Variable.of(rows["player"].map(names))
