"""What dealing leaves behind: integers that add, exactly and in any order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

Key: TypeAlias = tuple[int, ...]
"""The values of `by`, then those that a histogram counts."""

MAX_CELLS = 1_000_000
"""The most bins, over all its groups and measures, that one scenario may fill."""

OUTCOMES, MATCHES = "outcomes", "matches"
"""In an enumeration, the tables with the weight of all the deals, and with that of the matches."""


class Moments(NamedTuple):
    """All that an average and its error need to know about a list of values."""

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


@dataclass(frozen=True)
class Tally:
    """The outcome of some deals. Tables go by name, and hold only the keys that turned up."""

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
        """An enumeration's tally, with the outcomes that it stands for in place of the places that it went through."""
        deals, matches = (self.counts.get(name, {}).get((), 0) for name in (OUTCOMES, MATCHES))
        return Tally(deals, matches, self.counts, self.moments)

    @property
    def cells(self) -> int:
        """How many keys the tables hold."""
        return sum(map(len, self.counts.values())) + sum(map(len, self.moments.values()))


_Cell = TypeVar("_Cell", int, Moments)


def _add_tables(
    ours: Mapping[str, Mapping[Key, _Cell]], theirs: Mapping[str, Mapping[Key, _Cell]]
) -> dict[str, Mapping[Key, _Cell]]:
    tables = dict(ours)
    for name, table in theirs.items():
        merged = dict(ours.get(name, ()))
        for key, cell in table.items():
            merged[key] = merged[key] + cell if key in merged else cell
        tables[name] = merged
    return tables
