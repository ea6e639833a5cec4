"""A scenario's questions once compiled: the program to run, and what its tallies mean."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.program import Program
from cardsim.model.scales import Scale
from cardsim.text.located import Text

Notation: TypeAlias = Callable[[Sequence[Any], int], Mapping[str, Any]]
"""From a NumPy column for each of a game's card values, and the number of deals, to Arrow columns of text."""


class Axis(NamedTuple):
    """One part of a tally's key."""

    labels: Scale | None = None
    """A name for each value that can turn up, if the values have names."""
    bounds: range | None = None
    """The lowest value of each bin that the user asked to see."""

    def bins(self) -> list[int]:
        """The keys of those bins, between one for all lower values and one for all higher."""
        return [self.bounds.start - 1, *self.bounds, self.bounds[-1] + self.bounds.step] if self.bounds else []


class Average(NamedTuple):
    """A mean to report."""

    label: str
    table: str
    span: tuple[int, int]
    """No value can lie outside these two."""
    reach: tuple[int, int] | None = None
    """The least and the greatest that a match may really have, unless the span is only a limit of storage."""


class Frequency(NamedTuple):
    """A histogram to report, with one axis or two."""

    label: str
    table: str
    axes: tuple[Axis, ...]
    expressions: tuple[str, ...]


class Player(NamedTuple):
    """Someone with a claim on the pot."""

    hand: str
    table: str
    shares: tuple[Fraction, ...]
    """The part of the pot that each counted outcome stands for."""


class Keeping(NamedTuple):
    """How the stored values of a kept deal become columns."""

    notation: Notation
    cards: int
    """How many values describe the cards. They come first."""
    values: tuple[str, ...]
    """A digest of the expression behind each further value."""
    columns: tuple[tuple[str, str], ...]
    """For each measure, its label and one of those digests."""
    tags: tuple[tuple[str, str], ...] = ()
    """Columns that are the same for every deal."""


@dataclass(frozen=True)
class Plan:
    """What to deal and measure, with nothing about how long."""

    fingerprint: str
    """Equal for plans that deal and measure the same, whatever their labels, order and spacing."""
    summary: str
    details: Callable[[], list[str]]
    """Further lines for people, which may take a while to work out."""
    program: Program
    conditions: tuple[str, ...]
    """As they were written, but for comments and spacing."""
    definitions: tuple[str, ...]
    """Those that the conditions use, as `name = expression`."""
    by: tuple[str, ...]
    always: bool | None
    """True if every deal matches, False if none can, and None if only dealing will tell."""
    groups: tuple[Axis, ...]
    players: tuple[Player, ...]
    averages: tuple[Average, ...]
    frequencies: tuple[Frequency, ...]
    divisions: tuple[Text, ...]
    """The divisions that might be by zero. A fault's number counts in these from 1."""
    keeping: Keeping
    size: int | None = None
    """How many deals there are, if they can run out."""
    caveat: str | None = None
    direct_program: Program | None = None
    """The program for the deals after the first `plain_deals`. It passes over those that cannot match."""
    plain_deals: int = 0
    approach: str = ""
    """What `direct_program` does, for people."""

    @property
    def condition(self) -> str:
        """The conditions as one."""
        return " and ".join(f"({part})" if len(self.conditions) > 1 else part for part in self.conditions)

    def program_at(self, deal: int) -> Program:
        """The program that makes a deal."""
        return self.direct_program if self.direct_program and deal >= self.plain_deals else self.program
