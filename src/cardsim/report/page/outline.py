"""Regroup the tables' rows by scenario, and the scenarios by the sweep that made them."""

import collections
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.model.columns import COLUMNS
from cardsim.report.page.figures import Figure
from cardsim.report.rows import base_name, by_scenario, written
from cardsim.results.tables import Row, Tables

_MARKS = {"error": "failed", "interrupted": "partial", "time": "partial"}


@dataclass
class Entry:
    """One scenario, with its rows in each table."""

    number: int
    row: Row
    equity: Sequence[Row]
    averages: Sequence[Row]
    frequencies: Sequence[Row]

    @property
    def name(self) -> str:
        """The scenario's."""
        return str(self.row["scenario"])

    @property
    def mark(self) -> str:
        """`failed`, `partial`, `exact`, or nothing for a finished sample."""
        return _MARKS.get(self.row["stopped_by"], "exact" if self.row["method"] == "exact" else "")

    @functools.cached_property
    def swept(self) -> dict[str, str]:
        """The label of each sweep that its name shows, which leaves out the weights."""
        values = {name: value for name, value in self.row.items() if name not in COLUMNS["scenarios"]}
        return {
            name: written(value)
            for name, value in values.items()
            if value is not None and (f"[{name}=" in self.name or f",{name}=" in self.name)
        }

    @property
    def probability(self) -> Figure | None:
        """That of its condition, if it has one."""
        asked = self.row.get("condition_text") or self.row["probability"] != 1
        return Figure.of(self.row, "probability") if asked else None

    @functools.cached_property
    def figures(self) -> dict[str, Figure]:
        """Its overall figures by name, the leading one first. The second of two players only mirrors the first."""
        players = [row for row in self.equity if row["group"] is None]
        figures = {
            **{
                f"equity of p{row['player']}": Figure.of(row, "equity")
                for row in players[: 1 if len(players) == 2 else 3]
            },
            **{f"average {row['measure']}": Figure.of(row, "mean") for row in self.averages if row["group"] is None},
            "probability": self.probability,
        }
        return {name: figure for name, figure in figures.items() if figure}


class Family(NamedTuple):
    """The scenarios of one sweep, or a scenario on its own."""

    name: str
    entries: Sequence[Entry]

    @property
    def sweeps(self) -> list[str]:
        """Their names, unless there is nothing to compare."""
        return list(self.entries[0].swept) if len(self.entries) > 1 else []

    @property
    def figure_names(self) -> list[str]:
        """Those to compare. Where the number of players varies, that leaves out the later seats."""
        counts = collections.Counter(name for entry in self.entries for name in entry.figures)
        first = counts["equity of p1"]
        return [name for name, count in counts.items() if count == first or not name.startswith("equity")]

    def rising_figures(self, name: str) -> list[Figure]:
        """One figure of each scenario that has it, from the least."""
        figures = (entry.figures[name] for entry in self.entries if name in entry.figures)
        return sorted(figures, key=lambda figure: figure.value)

    @property
    def marks(self) -> list[str]:
        """Those of its scenarios. It is exact only if all are."""
        marks = {entry.mark for entry in self.entries}
        return sorted(marks - {""} - ({"exact"} if len(marks) > 1 else set()))


def families(tables: Tables) -> list[Family]:
    """All the scenarios, in their order."""
    parts = by_scenario(tables)
    entries = [
        Entry(number, row, *(part.get(row["scenario"], ()) for part in parts))
        for number, row in enumerate(tables["scenarios"], 1)
    ]
    groups = [(base, list(members)) for (base, _), members in itertools.groupby(entries, _family_of)]
    return [Family(base if len(members) > 1 else members[0].name, members) for base, members in groups]


def _family_of(entry: Entry) -> tuple[str, list[str]]:
    return base_name(entry.name, entry.swept), list(entry.swept)
