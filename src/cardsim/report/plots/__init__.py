"""Matplotlib plots of a study's DataFrames.

`selection` finds the rows that a plot is asked for, and the variables that tell them apart. This module asks
`chart_choice` what kind of chart suits them, and `drawing` draws it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from cardsim.errors import InputError, offer, quote
from cardsim.model.plan import write_number
from cardsim.report.chart_choice import (
    MATPLOTLIB,
    ChartKind,
    Point,
    choose_for_estimates,
    choose_for_histograms,
    choose_histogram,
    fills_grid,
)
from cardsim.report.plots import drawing
from cardsim.report.plots.drawing import PlotData
from cardsim.report.plots.selection import OVERALL, Selection, Variable, bin_variable, rows_of_group
from cardsim.report.ranking import Ranking
from cardsim.report.rows import describe_bins
from cardsim.results.structure import Structure


class Plotter:
    """Plots the tables. The methods of `Results` explain the arguments."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], structure: Structure) -> None:
        self._scenarios, self._equity = tables["scenarios"], tables["equity"]
        self._averages, self._frequencies = tables["averages"], tables["frequencies"]
        self._comparisons, self._structure = tables["comparisons"], structure
        self._select = Selection(self._scenarios, structure)

    def first(self, scenario: str | None, ax: Axes | None) -> Axes:
        """Plot a scenario's first histogram, average or comparison, or else its equity or its probability."""
        name = self._select.named(scenario)[0] if scenario is not None else self._scenarios["scenario"].iloc[0]
        if len(measures := self._frequencies.loc[self._frequencies["scenario"] == name, "measure"]):
            return self.frequency(measures.iloc[0], scenario, None, ax)
        if len(measures := self._averages.loc[self._averages["scenario"] == name, "measure"]):
            return self.average(measures.iloc[0], scenario, None, None, ax)
        if len(measures := self._comparisons.loc[self._comparisons["scenario"] == name, "measure"]):
            return self.comparison(measures.iloc[0], scenario, ax)
        if (self._equity["scenario"] == name).any():
            return self.equity(scenario, None, None, None, ax)
        return self.probability(scenario, None, ax)

    def probability(self, scenario: str | None, x: str | None, ax: Axes | None) -> Axes:
        """Plot the probability of each scenario's condition."""
        rows = self._select.rows(self._scenarios, scenario, "probability")
        return _plot_estimates(self._data(rows, "probability", "probability"), self._select.variables(rows), x, ax)

    def average(self, measure: str | None, scenario: str | None, group: object, x: str | None, ax: Axes | None) -> Axes:
        """Plot a measure's mean."""
        rows = self._select.measure(self._averages, measure, scenario, "average")
        x = self._select.variable_name(x)
        rows = rows_of_group(rows, group, each=x == "group")
        data = self._data(rows, "mean", f"mean of {rows['measure'].iloc[0]}")
        return _plot_estimates(data, self._select.variables(rows), x, ax)

    def comparison(self, measure: str, scenario: str | None, ax: Axes | None) -> Axes:
        """Plot the means of a comparison's options: best first, or as a curve each over a sweep or over groups."""
        scores = rows_of_group(self._select.measure(self._comparisons, measure, scenario, "comparison"), None)
        means = scores[scores["scoring"] == "value"]
        # A sweep may be called `option`, so the options are kept apart from the rows that have the sweeps' columns.
        options = means["option"].astype(str).rename(f"option of {measure}")
        rows = self._select.with_sweeps(means[["scenario", "group", "mean", "ci_low", "ci_high", "exact"]])
        data = self._data(rows, "mean", f"mean of {measure}")
        if variables := self._select.variables(rows):
            return _plot_estimates(data, [*variables, Variable.of(options)], variables[0].name, ax)
        records: list[Any] = scores.astype(object).where(scores.notna(), None).to_dict("records")
        ranked = Ranking(records).options
        best = ranked[: drawing.MOST_TICKS]
        shown = options.isin(best)
        places = options[shown].astype(pd.CategoricalDtype(best))
        if len(best) < len(ranked):
            places = places.rename(f"the best {len(best)} of {len(ranked)} options")
        return drawing.curves(data._replace(rows=rows[shown]), places, None, ax, joined=False)

    def equity(self, scenario: str | None, player: int | None, group: object, x: str | None, ax: Axes | None) -> Axes:
        """Plot the equity of every player if each can have a point or a curve, and otherwise that of the first."""
        x = self._select.variable_name(x)
        rows = rows_of_group(self._select.rows(self._equity, scenario, "equity"), group, each=x == "group")
        variables, players = self._select.variables(rows), rows["player"].unique().tolist()
        if player is not None and (isinstance(player, bool) or player not in players):
            raise InputError(f"there is no player {player!r}: they are numbered from 1 to {max(players)}")
        if player is None and _has_room_for_players(variables, len(players)):
            x = variables[0].name if variables and x is None else x
            return _plot_estimates(self._data(rows, "equity", "equity"), [*variables, _players(rows)], x, ax)
        rows = rows[rows["player"] == (player or 1)]
        data = self._data(rows, "equity", f"equity of {_players(rows).values.iloc[0]}")
        return _plot_estimates(data, self._select.variables(rows), x, ax)

    def frequency(self, measure: str | None, scenario: str | None, group: object, ax: Axes | None) -> Axes:
        """Plot a histogram's shares. A 2-D histogram is drawn for one scenario and one group only."""
        rows = self._select.measure(self._frequencies, measure, scenario, "frequency")
        first_scenario, measure = rows["scenario"].iloc[0], str(rows["measure"].iloc[0])
        axes = self._structure[first_scenario].histograms[measure]
        if len(axes) == 2:
            rows = rows_of_group(rows[rows["scenario"] == first_scenario], OVERALL if group is None else group)
            unnamed = ("first value", "second value")
            titles = [(axis.title or name) + describe_bins([axis]) for axis, name in zip(axes, unnamed, strict=True)]
        else:
            rows = rows_of_group(rows[rows["value2"].isna() & rows["label2"].isna()], group)
            widths = {self._structure[name].histograms[measure][0].width for name in rows["scenario"].unique()}
            titles = [measure + (describe_bins(axes) if len(widths) == 1 else " (bin widths differ)")]
        bins = [bin_variable(rows, index, title, axes[index].scale) for index, title in enumerate(titles)]
        data = self._data(rows, "share", "share of matches")
        if variables := self._select.variables(rows):
            series = _combined(variables)
            kind = choose_for_histograms(series.nunique(), bins[0].values.nunique(), MATPLOTLIB)
            draw = drawing.curves if kind is ChartKind.CURVES else drawing.heat_map
            return draw(data, bins[0].values, series, ax)
        kind = choose_histogram([one.scale for one in bins], _points(bins), MATPLOTLIB)
        if kind is ChartKind.HEAT_MAP:
            return drawing.heat_map(data, bins[1].values, bins[0].values, ax)
        if kind is ChartKind.LABEL_GRID:
            return drawing.label_grid(data, bins[0].values, bins[0].scale, ax)
        return drawing.histogram(data, bins[0].values, axes[0].width, ax)

    def _data(self, rows: pd.DataFrame, column: str, name: str) -> PlotData:
        return PlotData(rows, column, name, self._select.title(rows), self._select.group_title(rows))


def _plot_estimates(data: PlotData, variables: Sequence[Variable], x: str | None, ax: Axes | None) -> Axes:
    """Plot one estimate for each row. `x` names the variable to put along the bottom, if the user chose one."""
    if x == "scenario" or not (variables or x):
        within_scenario = [one for one in variables if one.name in ("group", "player")]
        variables, x = [Variable.of(data.rows["scenario"]), *within_scenario], "scenario"
    names = [one.name for one in variables]
    if x is not None and x not in names:
        choices = dict.fromkeys([*names, "scenario"])
        raise InputError(f"this plot cannot run along {quote(str(x))}{offer(str(x), choices)}")
    along = None if x is None else names.index(x)
    choice = choose_for_estimates([one.scale for one in variables], _points(variables), MATPLOTLIB, along)
    main, others = variables[choice.main], [variables[index] for index in choice.others]
    if choice.kind is ChartKind.LABEL_GRID:
        return drawing.label_grid(data, main.values, main.scale, ax)
    if choice.kind is ChartKind.HEAT_MAP:
        return drawing.heat_map(data, main.values, _combined(others), ax)
    return drawing.curves(data, main.values, _combined(others) if others else None, ax)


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
    return players <= MATPLOTLIB.most_curves and not fills_grid(variables[0].scale, set(variables[0].values))


def _players(rows: pd.DataFrame) -> Variable:
    """Each row's player, named as `p1 AsAh`, or as `p1` if the hand varies between the rows."""
    hands = rows.groupby("player")["hand"].unique()
    names = {seat: f"p{seat} {held[0]}" if len(held) == 1 else f"p{seat}" for seat, held in hands.items()}
    return Variable.of(rows["player"].map(names))
