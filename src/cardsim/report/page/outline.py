"""The page's scenarios with their estimates, in sets by the sweep that made them."""

import collections
import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.errors import plural
from cardsim.report.captions import describe_ending, describe_point, named_groups
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.ranking import Ranking, rank_comparisons
from cardsim.report.scenario_rows import ScenarioRows, scenario_rows
from cardsim.results.rows import Row
from cardsim.results.structure import Dimension, ScenarioStructure, Structure
from cardsim.results.tables import Tables
from cardsim.results.weights import find_sweeps

_BADGES = {"error": "failed", "interrupted": "partial", "time": "partial"}
"""By the value of `stopped_by`."""


def badge(method: str, stopped_by: str) -> str:
    """The word shown beside a scenario's name: `failed`, `partial` or `exact`. A finished sample has none."""
    return _BADGES.get(stopped_by, "exact" if method == "exact" else "")


@dataclass
class PageScenario(ScenarioRows):
    """One scenario, with its estimates rounded for the page."""

    number: int
    """Its place in the study, from 1. The overall figures of a sweep have 0."""

    @property
    def badge(self) -> str:
        """The word shown beside its name, if any."""
        return badge(self.row["method"], self.row["stopped_by"])

    @property
    def ending(self) -> str:
        """Why no more deals were made."""
        return describe_ending(self.row["stopped_by"], self.row["method"])

    @property
    def named_groups(self) -> list[str]:
        """What the names in its `by` stand for."""
        return named_groups(self.structure)

    @property
    def probability(self) -> RoundedEstimate | None:
        """The probability of its condition, if it has a condition."""
        has_condition = self.structure.condition or self.row["probability"] != 1
        return RoundedEstimate.of(self.row, "probability") if has_condition else None

    def mean(self, row: Row) -> RoundedEstimate | None:
        """The estimate in one of its rows of `averages`. That of a test is a percentage."""
        return RoundedEstimate.of(row, "mean", percent=self.structure.is_test("average", row["measure"]))

    def estimate_name(self, measure: str) -> str:
        """What `estimates` calls an average."""
        return f"{'how often' if self.structure.is_test('average', measure) else 'average'} {measure}"

    def counted(self, name: str) -> int:
        """How many deals one of its `estimates` was made from."""
        for row in self.averages:
            if row["group"] is None and self.estimate_name(row["measure"]) == name:
                return int(row["matches"])
        return int(self.row["deals" if name == "probability" else "matches"])

    @functools.cached_property
    def rankings(self) -> dict[str, dict[str | None, Ranking]]:
        """Its comparisons, by measure and then by group. The rows of a comparison of tests are marked `is_test`."""
        tests = {one.label for one in self.structure.measures if one.kind == "compare" and one.is_test}
        return rank_comparisons(row | {"is_test": True} if row["measure"] in tests else row for row in self.comparisons)

    @functools.cached_property
    def estimates(self) -> dict[str, RoundedEstimate]:
        """Its overall estimates by name, with the most important first."""
        estimates = {}
        for row in self.main_players:
            if estimate := RoundedEstimate.of(row, "equity"):
                estimates[f"equity of p{row['player']}"] = estimate
        for row in self.averages:
            if row["group"] is None and (estimate := self.mean(row)):
                estimates[self.estimate_name(row["measure"])] = estimate
        if estimate := self.probability:
            estimates["probability"] = estimate
        return estimates


class ScenarioSet(NamedTuple):
    """The scenarios that one item of the study stands for: those of its sweep, or a single one."""

    name: str
    scenarios: Sequence[PageScenario]
    may_be_cut: bool = False
    """Whether it is the last set that is listed, of a study that goes on."""

    @property
    def sweeps(self) -> Sequence[Dimension]:
        """Its sweeps. There are none if it has only one scenario, since there is then nothing to compare."""
        return self.scenarios[0].structure.sweeps if len(self.scenarios) > 1 else ()

    @property
    def sweep_names(self) -> list[str]:
        """The names of those sweeps."""
        return [sweep.title for sweep in self.sweeps]

    @property
    def description(self) -> str:
        """How many scenarios a sweep has here, and what varies."""
        count = plural(len(self.scenarios), "scenario")
        return f"{'The first ' * self.may_be_cut}{count}, over {' and '.join(self.sweep_names)}"

    @property
    def note(self) -> str:
        """The note that its scenarios share. If a sweep changes the note, each scenario shows its own."""
        notes = {one.structure.note for one in self.scenarios}
        return notes.pop() if len(notes) == 1 else ""

    @property
    def definitions(self) -> list[str]:
        """The definitions that the measures of all its scenarios use alike."""
        all_used = {one.structure.definitions for one in self.scenarios}
        return [line for line in self.scenarios[0].structure.definitions if all(line in used for used in all_used)]

    @property
    def setup(self) -> str:
        """What its first scenario deals, as an example of them all."""
        first = self.scenarios[0]
        text = first.row.get("setup_text") or first.row["game"]
        is_shared = all(one.row.get("setup_text") == first.row.get("setup_text") for one in self.scenarios)
        return str(text if is_shared else f"For example, with {describe_point(first.structure)}: {text}")

    def measured(self, lines_of: Callable[[ScenarioStructure], Sequence[str]]) -> list[str]:
        """Some lines about each scenario. If a sweep changes them, they are those of the first, and say so."""
        first, *others = self.scenarios
        lines = list(lines_of(first.structure))
        if lines and any(list(lines_of(one.structure)) != lines for one in others):
            lines.append(f"(shown for {describe_point(first.structure)})")
        return lines

    @property
    def estimate_names(self) -> list[str]:
        """The estimates to compare. If the number of players varies, the seats that some lack are left out."""
        counts = collections.Counter(itertools.chain.from_iterable([one.estimates for one in self.scenarios]))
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
            for measure, groups in scenario.rankings.items() if scenario.comparisons else ():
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
    rows = scenario_rows(tables, structure)
    by_name = {one.name: PageScenario(**vars(one), number=number) for number, one in enumerate(rows, 1)}
    sets = ([by_name[name] for name in names] for names in find_sweeps(structure))
    return [ScenarioSet(one[0].structure.item_name if len(one) > 1 else one[0].name, one) for one in sets]
