"""Matplotlib plots of a study's DataFrames. This file chooses what each shows."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from cardsim.errors import InputError, offer, quote
from cardsim.report.plots import drawing
from cardsim.report.plots.drawing import Picture
from cardsim.report.plots.selection import OVERALL, Selection, bins_of, groups_of, varying
from cardsim.report.rows import written
from cardsim.report.starting_hands import fills_grid
from cardsim.results.tables import TEXT_SEPARATOR


class Plots:
    """The plots of four tables. `Results` explains the arguments."""

    def __init__(
        self, scenarios: pd.DataFrame, equity: pd.DataFrame, averages: pd.DataFrame, frequencies: pd.DataFrame
    ) -> None:
        self._scenarios, self._equity, self._averages, self._frequencies = scenarios, equity, averages, frequencies
        self._select = Selection(scenarios)

    def first(self, scenario: str | None, ax: Axes | None) -> Axes:
        """What a scenario most plainly asks for."""
        name = self._select.named(scenario)[0] if scenario is not None else self._scenarios["scenario"].iloc[0]
        if len(measures := self._frequencies.loc[self._frequencies["scenario"] == name, "measure"]):
            return self.frequency(measures.iloc[0], scenario, None, ax)
        if len(measures := self._averages.loc[self._averages["scenario"] == name, "measure"]):
            return self.average(measures.iloc[0], scenario, None, None, ax)
        if (self._equity["scenario"] == name).any():
            return self.equity(scenario, None, None, None, ax)
        return self.probability(scenario, None, ax)

    def probability(self, scenario: str | None, x: str | None, ax: Axes | None) -> Axes:
        """That of each scenario's condition."""
        rows = self._select.rows(self._scenarios, scenario, "probability")
        return _compare(self._picture(rows, "probability", "probability"), self._select.parts(rows), x, ax)

    def average(self, measure: str | None, scenario: str | None, group: object, x: str | None, ax: Axes | None) -> Axes:
        """A measure's mean."""
        rows = self._select.measure(self._averages, measure, scenario, "average")
        rows = groups_of(rows, group, each=x == "group")
        picture = self._picture(rows, "mean", f"mean of {rows['measure'].iloc[0]}")
        return _compare(picture, self._select.parts(rows), x, ax)

    def equity(self, scenario: str | None, player: int | None, group: object, x: str | None, ax: Axes | None) -> Axes:
        """All the players' if each can have a point or a curve, and else the first's."""
        rows = groups_of(self._select.rows(self._equity, scenario, "equity"), group, each=x == "group")
        parts, players = self._select.parts(rows), rows["player"].unique().tolist()
        if player is not None and (isinstance(player, bool) or player not in players):
            raise InputError(f"there is no player {player!r}: they are numbered from 1 to {max(players)}")
        crowded = len(parts) > 1 or len(players) > drawing.MOST_CURVES or any(map(_by_starting_hand, parts))
        if player is None and parts and crowded:
            player = 1
        if player is not None:
            rows = rows[rows["player"] == player]
        seats = _seats(rows)
        name = "equity" if player is None else f"equity of {seats.iloc[0]}"
        picture, parts = self._picture(rows, "equity", name), self._select.parts(rows)
        if player is None and parts and x is None:
            x = str(parts[0].name)
        return _compare(picture, [*parts, seats] if player is None else parts, x, ax)

    def frequency(self, measure: str | None, scenario: str | None, group: object, ax: Axes | None) -> Axes:
        """A histogram's shares."""
        rows = self._select.measure(self._frequencies, measure, scenario, "frequency")
        name, two_axes = rows["measure"].iloc[0], rows["value2"].notna() | rows["label2"].notna()
        if two_axes.iloc[0]:
            rows = groups_of(rows[rows["scenario"] == rows["scenario"].iloc[0]], OVERALL if group is None else group)
            picture = self._picture(rows, "share", "share of matches")
            axes = rows["axes_text"].iloc[0] if "axes_text" in rows else "first value; second value"
            down, _, across = axes.partition(TEXT_SEPARATOR)
            return drawing.heat_map(picture, bins_of(rows, "2").rename(across), bins_of(rows, "").rename(down), ax)
        rows = groups_of(rows[~two_axes], group)
        picture, bins = self._picture(rows, "share", "share of matches"), bins_of(rows, "")
        if parts := self._select.parts(rows):
            return _curves(picture, bins.rename(name), parts, ax)
        draw = drawing.hand_grid if _by_starting_hand(bins) else drawing.histogram
        return draw(picture, bins.rename(name), ax)

    def _picture(self, rows: pd.DataFrame, column: str, name: str) -> Picture:
        return Picture(rows, column, name, self._select.title(rows), self._select.by(rows))


def _compare(picture: Picture, parts: Sequence[pd.Series], x: str | None, ax: Axes | None) -> Axes:
    """One of the parts that tell the rows apart runs along the bottom, and the others tell the curves apart."""
    names, scenarios = [str(part.name) for part in parts], varying(picture.rows["scenario"])
    if x == "scenario" or not (parts or x):
        return _curves(picture, scenarios, [part for part in parts if part.name in ("group", "player")], ax)
    if x is None and len(parts) == 1 and _by_starting_hand(parts[0]):
        return drawing.hand_grid(picture, parts[0], ax)
    if x is None:
        x = str(max(parts, key=lambda part: (pd.api.types.is_numeric_dtype(part), part.nunique())).name)
    if x not in names:
        choices = dict.fromkeys([*names, "scenario"])
        raise InputError(f"this plot cannot run along {quote(str(x))}{offer(str(x), choices)}")
    return _curves(picture, parts[names.index(x)], [part for part in parts if part.name != x], ax)


def _curves(picture: Picture, x: pd.Series, parts: Sequence[pd.Series], ax: Axes | None) -> Axes:
    if not parts:
        return drawing.curves(picture, x, None, ax)
    series = parts[0]
    if len(parts) > 1:
        texts = [", ".join(map(written, values)) for values in zip(*parts, strict=True)]
        series = varying(pd.Series(texts, x.index, name=", ".join(str(part.name) for part in parts)))
    draw = drawing.curves if series.nunique() <= drawing.MOST_CURVES else drawing.heat_map
    return draw(picture, x, series, ax)


def _seats(rows: pd.DataFrame) -> pd.Series:
    """`p1 AsAh`, or `p1` for a player whose hand varies."""
    hands = rows.groupby("player")["hand"].unique()
    names = {seat: f"p{seat} {held[0]}" if len(held) == 1 else f"p{seat}" for seat, held in hands.items()}
    return varying(rows["player"].map(names))


def _by_starting_hand(part: pd.Series) -> bool:
    return fills_grid(list(part.unique()))
