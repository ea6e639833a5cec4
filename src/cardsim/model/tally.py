"""The counts and sums that dealing produces. They are integers, so they add exactly and in any order."""

import abc
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

Key: TypeAlias = tuple[int, ...]
"""One cell of a table: the values of `by`, followed by a histogram's values or a player's outcome."""

MAX_CELLS = 1_000_000
"""The most bins, over all its groups and measures, that one scenario may fill."""

OUTCOMES, MATCHES = "outcomes", "matches"
"""The names of two tables in an enumeration: the total weight of all the deals, and that of the matches."""


class Moments(NamedTuple):
    """The count, sum, sum of squares and extremes of some values: enough for their mean and its error."""

    matches: int
    total: int
    squares: int
    least: int
    greatest: int

    def __add__(self, other: "Moments") -> "Moments":  # type: ignore[override]
        return Moments(
            self.matches + other.matches,
            self.total + other.total,
            self.squares + other.squares,
            min(self.least, other.least),
            max(self.greatest, other.greatest),
        )


Cell = TypeVar("Cell", int, Moments)


class LargeTable(Mapping[Key, Cell]):
    """A table that is held as arrays. `tally_arrays` has the code, so that small tables need no NumPy."""

    @property
    @abc.abstractmethod
    def key_length(self) -> int:
        """How many parts a key has."""

    @abc.abstractmethod
    def plus(self, other: Mapping[Key, Cell]) -> "LargeTable[Cell]":
        """The sum of two tables."""

    @abc.abstractmethod
    def overall(self, group_parts: int) -> "LargeTable[Cell]":
        """The groups added together: a table whose keys lack their first `group_parts`."""

    @abc.abstractmethod
    def by_group(self, group_parts: int) -> dict[Key, dict[Key, Cell]]:
        """A dict for each group, whose keys lack their first `group_parts`."""


@dataclass(frozen=True)
class Tally:
    """The totals of some deals. `counts` and `moments` are tables by name, with only the keys that turned up.

    A table is a dict or a `LargeTable`. Tallies share their tables, so nothing may change one.
    """

    deals: int = 0
    matches: int = 0
    counts: Mapping[str, Mapping[Key, int]] = field(default_factory=dict)
    moments: Mapping[str, Mapping[Key, Moments]] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.deals + other.deals,
            self.matches + other.matches,
            _add_tables(self.counts, other.counts),
            _add_tables(self.moments, other.moments),
        )

    def by_weight(self) -> "Tally":
        """An enumeration's tally in which `deals` and `matches` are weighted.

        An enumeration visits one deal for each class of equivalent deals, and the weight is the size of the class.
        """
        deals, matches = (self.counts.get(name, {}).get((), 0) for name in (OUTCOMES, MATCHES))
        return Tally(deals, matches, self.counts, self.moments)

    @property
    def cells(self) -> int:
        """How many keys the tables hold in all."""
        return sum(map(len, self.counts.values())) + sum(map(len, self.moments.values()))


def _add_tables(
    ours: Mapping[str, Mapping[Key, Cell]], theirs: Mapping[str, Mapping[Key, Cell]]
) -> dict[str, Mapping[Key, Cell]]:
    tables = dict(ours)
    for name, table in theirs.items():
        tables[name] = _add_table(ours[name], table) if name in ours else table
    return tables


def _add_table(ours: Mapping[Key, Cell], theirs: Mapping[Key, Cell]) -> Mapping[Key, Cell]:
    if isinstance(ours, LargeTable):
        return ours.plus(theirs)
    if isinstance(theirs, LargeTable):
        return theirs.plus(ours)
    merged = dict(ours)
    for key, cell in theirs.items():
        merged[key] = merged[key] + cell if key in merged else cell
    return merged
