"""Each scenario's rows in the tables, and a sweep's overall figures in the same form, for the text and the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardsim.report.rows import group_by
from cardsim.results.combining import combine
from cardsim.results.rows import Row
from cardsim.results.structure import ScenarioStructure, Structure
from cardsim.results.tables import Tables

_MEASURE_TABLES = ("equity", "averages", "frequencies", "comparisons")
_MOST_PLAYERS_SUMMARISED = 3


@dataclass
class ScenarioRows:
    """One scenario, with its rows in each table."""

    row: Row
    structure: ScenarioStructure
    equity: Sequence[Row]
    averages: Sequence[Row]
    frequencies: Sequence[Row]
    comparisons: Sequence[Row]

    @property
    def name(self) -> str:
        """The scenario's full name."""
        return str(self.row["scenario"])

    @property
    def main_players(self) -> list[Row]:
        """The overall equities that a summary shows. Of two players, the second has just the rest of the pot."""
        players = ungrouped(self.equity)
        return players[: 1 if len(players) == 2 else _MOST_PLAYERS_SUMMARISED]


def scenario_rows(tables: Tables, structure: Structure) -> list[ScenarioRows]:
    """All the scenarios, in the study's order."""
    rows, names = tables["scenarios"], [row["scenario"] for row in tables["scenarios"]]
    by_scenario = (group_by(tables[table], lambda row: row["scenario"]) for table in _MEASURE_TABLES)
    own = ([table.get(name, ()) for name in names] for table in by_scenario)
    return list(map(ScenarioRows, rows, map(structure.__getitem__, names), *own))


def combine_sweep(
    scenarios: Sequence[ScenarioRows], *, frequencies: Iterable[Row], comparisons: Iterable[Row]
) -> tuple[ScenarioRows, str]:
    """A sweep's overall figures, without groups, and a note on how its scenarios are weighted.

    The caller chooses the rows of histograms and comparisons that it can show. This may raise `NotCombinableError`.
    """
    tables = {
        "scenarios": [one.row for one in scenarios],
        "equity": ungrouped(row for one in scenarios for row in one.equity),
        "averages": ungrouped(row for one in scenarios for row in one.averages),
        "frequencies": ungrouped(frequencies),
        "comparisons": ungrouped(comparisons),
    }
    combined, note = combine(tables, {one.name: one.structure for one in scenarios}, fractions=False)
    return ScenarioRows(
        combined["scenarios"][0], scenarios[0].structure, *map(combined.__getitem__, _MEASURE_TABLES)
    ), note


def ungrouped(rows: Iterable[Row]) -> list[Row]:
    """The rows that are about all the matches, and not about one group of `by`."""
    return [row for row in rows if row["group"] is None]
