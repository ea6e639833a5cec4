"""A scenario's questions once compiled: the program to run, and what its tallies mean."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.program import Program
from cardsim.model.scales import NUMBERS, Scale
from cardsim.text.located import Text

Notation: TypeAlias = Callable[[Sequence[Any], int], Mapping[str, Any]]
"""Writes kept deals as Arrow columns of text. It takes a NumPy column for each card value, and the number of deals."""


class Axis(NamedTuple):
    """An expression of `by`, or one axis of a histogram. Each is one part of a tally's key."""

    labels: Scale | None = None
    """The names of its values, if they have names."""
    bounds: range | None = None
    """The lowest value of each bin that the user asked to see."""

    @property
    def scale(self) -> Scale:
        """What kind of values it has."""
        return self.labels or NUMBERS

    def bins(self) -> list[int]:
        """The key of each bin within `bounds`, with one before them for all lower values and one after for higher."""
        return [self.bounds.start - 1, *self.bounds, self.bounds[-1] + self.bounds.step] if self.bounds else []


class Average(NamedTuple):
    """A mean to report."""

    label: str
    table: str
    """The name of its table in a tally."""
    span: tuple[int, int]
    """The lowest and the highest value that the expression can have."""
    reach: tuple[int, int] | None = None
    """The same among the matches. It is None if the values have no natural bound, and `span` is only what fits."""


class Frequency(NamedTuple):
    """A histogram to report, with one axis or two."""

    label: str
    table: str
    axes: tuple[Axis, ...]
    expressions: tuple[str, ...]


class Equity(NamedTuple):
    """One player's equity to report."""

    hand: str
    table: str
    shares: tuple[Fraction, ...]
    """The part of the pot that each counted outcome stands for."""


class KeptLayout(NamedTuple):
    """How the stored values of a kept deal become columns."""

    notation: Notation
    cards: int
    """How many values describe the cards. They come first."""
    values: tuple[str, ...]
    """A digest of the expression behind each further value."""
    columns: tuple[tuple[str, str], ...]
    """For each measure, its label and the digest of its value."""
    tags: tuple[tuple[str, str], ...] = ()
    """The name and the text of each column that is the same for every deal."""


@dataclass(frozen=True)
class Plan:
    """What to deal and measure. How long to go on is up to the scenario's limits."""

    fingerprint: str
    """Equal for plans that deal and measure the same, whatever their labels, order and spacing."""
    summary: str
    """One line that tells people what is dealt."""
    details: Callable[[], list[str]]
    """Returns further lines for `cardsim check`. They may take a while to work out."""
    program: Program
    conditions: tuple[str, ...]
    """The conditions as they were written, without comments and on one line each."""
    definitions: tuple[str, ...]
    """The definitions that the conditions use, as `name = expression`."""
    by: tuple[str, ...]
    """The expressions of `by`. `groups` has an axis for each."""
    always: bool | None
    """True if every deal matches, False if none can, and None if only dealing will tell."""
    groups: tuple[Axis, ...]
    players: tuple[Equity, ...]
    averages: tuple[Average, ...]
    frequencies: tuple[Frequency, ...]
    divisions: tuple[Text, ...]
    """The divisions that might be by zero. A program reports a failed one by its position here, counted from 1."""
    keeping: KeptLayout
    size: int | None = None
    """How many deals there are, if they can run out."""
    caveat: str | None = None
    """Anything that a reader of the results must be told."""
    direct_program: Program | None = None
    """The program for the deals after the first `plain_deals`. It skips the deals that cannot match."""
    plain_deals: int = 0
    approach: str = ""
    """Tells people what `direct_program` draws directly."""

    @property
    def condition(self) -> str:
        """All the conditions as one expression."""
        return " and ".join(f"({part})" if len(self.conditions) > 1 else part for part in self.conditions)

    def program_at(self, deal: int) -> Program:
        """The program that makes the deal with this number."""
        return self.direct_program if self.direct_program and deal >= self.plain_deals else self.program
