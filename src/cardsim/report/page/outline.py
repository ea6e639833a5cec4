"""Regroup the tables' rows by scenario, and the scenarios by the sweep that made them."""

import collections
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.ranking import Ranking, rank_comparisons
from cardsim.report.rows import by_scenario
from cardsim.results.rows import Row
from cardsim.results.structure import Dimension, ScenarioStructure, Structure
from cardsim.results.tables import Tables

_BADGES = {"error": "failed", "interrupted": "partial", "time": "partial"}
"""By the value of `stopped_by`."""
_MOST_PLAYERS_SUMMARISED = 3


@dataclass
class ScenarioRows:
    """One scenario, with its rows in each table."""

    number: int
    structure: ScenarioStructure
    row: Row
    equity: Sequence[Row]
    averages: Sequence[Row]
    frequencies: Sequence[Row]
    comparisons: Sequence[Row]

    @property
    def name(self) -> str:
        """The scenario's full name."""
        return str(self.row["scenario"])

    @property
    def badge(self) -> str:
        """The word shown beside its name: `failed`, `partial` or `exact`. A finished sample has none."""
        return _BADGES.get(self.row["stopped_by"], "exact" if self.row["method"] == "exact" else "")

    @property
    def probability(self) -> RoundedEstimate | None:
        """The probability of its condition, if it has a condition."""
        has_condition = self.structure.condition or self.row["probability"] != 1
        return RoundedEstimate.of(self.row, "probability") if has_condition else None

    @functools.cached_property
    def rankings(self) -> dict[str, dict[str | None, Ranking]]:
        """Its comparisons, by measure and then by group."""
        return rank_comparisons(self.comparisons)

    @functools.cached_property
    def estimates(self) -> dict[str, RoundedEstimate]:
        """Its overall estimates by name, with the most important first.

        Of two players only the first is included, since the second has just the rest of the pot.
        """
        players = [row for row in self.equity if row["group"] is None]
        players = players[: 1 if len(players) == 2 else _MOST_PLAYERS_SUMMARISED]
        averages = [row for row in self.averages if row["group"] is None]
        estimates = {
            **{f"equity of p{row['player']}": RoundedEstimate.of(row, "equity") for row in players},
            **{f"average {row['measure']}": RoundedEstimate.of(row, "mean") for row in averages},
            "probability": self.probability,
        }
        return {name: estimate for name, estimate in estimates.items() if estimate}


class ScenarioSet(NamedTuple):
    """The scenarios that one item of the study stands for: those of its sweep, or a single one."""

    name: str
    scenarios: Sequence[ScenarioRows]

    @property
    def sweeps(self) -> Sequence[Dimension]:
        """Its sweeps. There are none if it has only one scenario, since there is then nothing to compare."""
        return self.scenarios[0].structure.sweeps if len(self.scenarios) > 1 else ()

    @property
    def sweep_names(self) -> list[str]:
        """The names of those sweeps."""
        return [sweep.title for sweep in self.sweeps]

    @property
    def estimate_names(self) -> list[str]:
        """The estimates to compare. If the number of players varies, the seats that some lack are left out."""
        counts = collections.Counter(name for scenario in self.scenarios for name in scenario.estimates)
        with_players = counts["equity of p1"]
        return [name for name, count in counts.items() if count == with_players or not name.startswith("equity")]

    def sorted_estimates(self, name: str) -> list[RoundedEstimate]:
        """The estimate with this name from each scenario that has one, lowest first."""
        estimates = (scenario.estimates[name] for scenario in self.scenarios if name in scenario.estimates)
        return sorted(estimates, key=lambda estimate: estimate.value)

    @property
    def rankings(self) -> dict[str, dict[tuple[str, ...], Ranking]]:
        """The overall ranking of each comparison, at each point of the sweep."""
        rankings: dict[str, dict[tuple[str, ...], Ranking]] = {}
        for scenario in self.scenarios:
            for measure, groups in scenario.rankings.items():
                rankings.setdefault(measure, {})[scenario.structure.point] = groups[None]
        return rankings

    @property
    def leaders(self) -> dict[str, list[tuple[str, int]]]:
        """For each comparison, the options that have the highest mean somewhere, and in how many scenarios."""
        return {
            measure: collections.Counter(one.leader for one in rankings.values() if one.counted).most_common()
            for measure, rankings in self.rankings.items()
        }

    @property
    def badges(self) -> list[str]:
        """The badges of its scenarios. It has `exact` only if they all do."""
        badges = {scenario.badge for scenario in self.scenarios}
        return sorted(badges - {""} - ({"exact"} if len(badges) > 1 else set()))


def scenario_sets(tables: Tables, structure: Structure) -> list[ScenarioSet]:
    """All the scenarios, in the study's order."""
    other_tables = by_scenario(tables)
    scenarios = [
        ScenarioRows(number, structure[row["scenario"]], row, *(rows.get(row["scenario"], ()) for rows in other_tables))
        for number, row in enumerate(tables["scenarios"], 1)
    ]
    sets = [(base_name, list(members)) for (base_name, _), members in itertools.groupby(scenarios, _origin)]
    return [ScenarioSet(base_name if len(members) > 1 else members[0].name, members) for base_name, members in sets]


def _origin(scenario: ScenarioRows) -> tuple[str, list[str]]:
    return scenario.structure.base_name, [sweep.title for sweep in scenario.structure.sweeps]
