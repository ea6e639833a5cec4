"""What the whole study holds, where a report is given only some of its rows."""

import collections
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cardsim.errors import plural
from cardsim.results.tables import Tables

LARGE_STUDY, SHOWN_OF_LARGE_STUDY = 2000, 100
"""Of a study with more scenarios than the first number, a report shows only the second in full."""


class Coverage(NamedTuple):
    """Totals over all of a study's scenarios, and the rows that a report lacks."""

    endings: Mapping[tuple[str, str], int]
    """How many scenarios have each `method` and `stopped_by`."""
    sampled: int
    """How many deals were sampled in all."""
    left_out: Mapping[str, Mapping[str, int]]
    """By scenario and table, how many rows of histograms or groups were too many to read."""

    @classmethod
    def add_up(cls, scenarios: Iterable[tuple[str, str, int | None]]) -> "Coverage":
        """Add up the `method`, `stopped_by` and `deals` of every scenario."""
        endings, sampled = collections.defaultdict[tuple[str, str], int](int), 0
        for method, stopped_by, deals in scenarios:
            endings[method, stopped_by] += 1
            if deals and method != "exact":
                sampled += deals
        return cls(endings, sampled, {})

    @classmethod
    def of(cls, tables: Tables) -> "Coverage":
        """That of tables from which nothing is left out."""
        return cls.add_up((row["method"], row["stopped_by"], row["deals"]) for row in tables["scenarios"])

    @property
    def scenarios(self) -> int:
        """How many scenarios the study has."""
        return sum(self.endings.values())

    @property
    def is_exact(self) -> bool:
        """Whether no scenario is sampled, so that the seed and the errors need no mention."""
        return all(method == "exact" for method, _ in self.endings)

    @property
    def most_in_full(self) -> int:
        """How many scenarios a report may show in full."""
        return self.scenarios if self.scenarios <= LARGE_STUDY else SHOWN_OF_LARGE_STUDY

    def more_scenarios(self, shown: int, what: str = "report") -> str:
        """A sentence on the scenarios after the first few. It is empty if there are none."""
        if shown >= self.scenarios:
            return ""
        return (
            f"This {what} has the first {shown:,} of {self.scenarios:,} scenarios. "
            f"For the other {self.scenarios - shown:,}, see scenarios.parquet and the tables beside it."
        )

    def more_rows(self, scenario: str) -> str:
        """A sentence on the rows of a scenario that were left out. It is empty if there are none."""
        counts = self.left_out.get(scenario, {})
        places = " and ".join(f"{plural(count, 'more row')} in {table}.parquet" for table, count in counts.items())
        return (
            places and f"Some histograms or groups are left out to keep this report small: the scenario has {places}."
        )
