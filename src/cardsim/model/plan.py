"""A scenario's questions once compiled: the program to run, and what its tallies mean."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.program import Program
from cardsim.model.scales import NUMBERS, Scale
from cardsim.model.version import OLDEST_STREAM_VERSION
from cardsim.text.located import Text

Notation: TypeAlias = Callable[[Sequence[Any], int], Mapping[str, Any]]
"""Writes kept deals as Arrow columns of text. It takes a NumPy column for each card value, and the number of deals."""


def as_number(value: int | Fraction) -> int | float:
    """An integer as it is, and a fraction as the nearest float."""
    return value if isinstance(value, int) else float(value)


def write_number(value: float) -> str:
    """A value of a measure as text, with as many decimals as it needs.

    >>> write_number(3), write_number(3.0), write_number(-2.5), write_number(0.000001)
    ('3', '3', '-2.5', '0.000001')
    """
    return str(int(value)) if value == int(value) else f"{Decimal(repr(float(value))):f}"


class Axis(NamedTuple):
    """An expression of `by`, or one axis of a histogram. Each is one part of a tally's key."""

    labels: Scale | None = None
    """The names of its values, if they have names."""
    bounds: range | None = None
    """The key of each bin that the user asked to see."""
    unit: int | Fraction = 1
    """A key stands for `origin + key * unit`. The unit is a `Fraction` if the axis has fractions, even whole ones."""
    origin: int | Fraction = 0
    binned: bool = False
    """Whether a key stands for all the values from its own up to the next key's."""

    @property
    def scale(self) -> Scale:
        """What kind of values it has."""
        return self.labels or NUMBERS

    def number(self, key: int) -> int | float:
        """The value that a key stands for, as the tables have it."""
        return as_number(self.origin + key * self.unit)

    def label(self, key: int) -> str:
        """The same as text: its label, if it has one."""
        return self.labels.labels[key] if self.labels else write_number(self.number(key))

    def bins(self) -> list[int]:
        """The key of each bin within `bounds`, with one before them for all lower values and one after for higher."""
        return [self.bounds.start - 1, *self.bounds, self.bounds[-1] + self.bounds.step] if self.bounds else []


class Average(NamedTuple):
    """A mean to report."""

    label: str
    table: str
    """The name of its table in a tally."""
    span: tuple[int, int]
    """The lowest and the highest integer that can be tallied."""
    reach: tuple[int, int] | None = None
    """The same among the matches. It is None if the values have no natural bound, so `span` is only a storage limit."""
    unit: int | Fraction = 1
    """A tallied integer stands for `offset + integer * unit`. The unit is a `Fraction` if the measure is a fraction."""
    offset: int | Fraction = 0
    rounded: bool = False
    """It depends on a rounded quotient, so no exact value is claimed for it."""


class MeasureText(NamedTuple):
    """A measure as the study wrote it. Each expression is on one line, without comments."""

    kind: str
    """`average`, `frequency` or `compare`."""
    label: str
    expressions: tuple[str, ...]
    """That of an average, one for each axis of a histogram, or one for each option of a comparison."""
    options: tuple[str, ...] = ()
    """The names of a comparison's options, in the order of the expressions."""
    where: str | None = None
    """The measure's own filter."""
    is_test: bool = False
    """Whether all its expressions are true or false, so that their means are shares."""


class Score(NamedTuple):
    """One row of a comparison."""

    option: str
    against: str | None
    """Another option, or None for all the others."""
    scoring: str
    """`value` for the option's own mean, `difference`, `matchpoints`, or one of the game's."""
    average: Average


class Comparison(NamedTuple):
    """Options that are measured on the same deals, and scored against each other."""

    label: str
    scores: tuple[Score, ...]


class Frequency(NamedTuple):
    """A histogram to report, with one axis or two."""

    label: str
    table: str
    axes: tuple[Axis, ...]
    expressions: tuple[str, ...]
    rounded: bool = False


@dataclass(frozen=True)
class EqualParts:
    """The shares of a pot that is cut into `count` equal parts. The index is how many parts a player takes."""

    count: int

    def __getitem__(self, parts: int) -> Fraction:
        return Fraction(parts, self.count)


Shares: TypeAlias = tuple[Fraction, ...] | EqualParts


class Halves(NamedTuple):
    """How many players share each half of a hi-lo pot, or 0 if this player takes none of it or there is no low."""

    high: int
    low: int

    @property
    def tests(self) -> tuple[bool, ...]:
        """Whether the player wins the high half alone, ties for it, wins the low half alone, and ties for that."""
        return self.high == 1, self.high > 1, self.low == 1, self.low > 1


class Equity(NamedTuple):
    """One player's equity to report."""

    hand: str
    table: str
    shares: Shares
    """The part of the pot that each counted outcome stands for."""
    halves: tuple[Halves | None, ...] = ()
    """In hi-lo on one board, what each outcome says of the two halves, if it tells them apart."""


class KeptColumn(NamedTuple):
    """A column of kept deals that has the values of an expression."""

    name: str
    stored: str
    """Which of `KeptLayout.values` it has."""
    axis: Axis
    """What the stored integers stand for."""
    where: str | None = None
    """Another of those values. The column is null where that is 0."""


class KeptLayout(NamedTuple):
    """How the stored values of a kept deal become columns."""

    notation: Notation
    cards: int
    """How many values describe the cards. They come first."""
    values: tuple[str, ...]
    """A digest of the expression behind each further value."""
    columns: tuple[KeptColumn, ...]
    """The columns of the measures."""
    groups: tuple[KeptColumn, ...] = ()
    """The columns of the expressions of `by` that have names."""
    tags: tuple[tuple[str, str], ...] = ()
    """The name and the text of each column that is the same for every deal."""


@dataclass(frozen=True)
class Plan:
    """What to deal and measure. How long to go on is up to the scenario's limits."""

    fingerprint: str
    """Equal for plans that deal and measure the same, whatever their labels, order and spacing."""
    deals_fingerprint: str
    """Equal for plans that deal the same under the same condition, whatever they measure."""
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
    by_names: tuple[str | None, ...]
    """For each of those, the name of its column if it has one."""
    always: bool | None
    """True if every deal matches, False if none can, and None if only dealing will tell."""
    groups: tuple[Axis, ...]
    players: tuple[Equity, ...]
    averages: tuple[Average, ...]
    frequencies: tuple[Frequency, ...]
    comparisons: tuple[Comparison, ...]
    divisions: tuple[Text, ...]
    """The divisions that might be by zero. A program reports a failed one by its position here, counted from 1."""
    keeping: KeptLayout
    rounded: bool = False
    """The condition or the groups depend on a rounded quotient, so no exact value is claimed for any result."""
    size: int | None = None
    """How many deals there are, if they can run out."""
    caveat: str | None = None
    """Anything that a reader of the results must be told."""
    stream: int = OLDEST_STREAM_VERSION
    """The last version of the deal stream that changed how its cards are drawn."""
    direct_program: Program | None = None
    """The program for the deals after the first `plain_deals`. It skips the deals that cannot match."""
    plain_deals: int = 0
    approach: str = ""
    """Tells people what `direct_program` draws directly."""
    measures: tuple[MeasureText, ...] = ()
    """The averages, histograms and comparisons, as they were written."""
    measure_definitions: tuple[str, ...] = ()
    """The definitions that those and `by` use, as `name = expression`, apart from those in `definitions`."""

    @classmethod
    @functools.cache
    def empty(cls) -> "Plan":
        """A plan with no program and no measures. It only gives a row in `scenarios`."""
        nothing: dict[str, Any] = dict.fromkeys(
            ("conditions", "definitions", "by", "by_names", "groups", "players"), ()
        )
        nothing |= dict.fromkeys(("averages", "frequencies", "comparisons", "divisions"), ())
        keeping = KeptLayout(lambda *_: {}, 0, (), ())
        return cls("", "", "", list, Program((), ()), always=None, keeping=keeping, **nothing)

    @property
    def table_bytes(self) -> int:
        """The size of its programs' tables, which is most of the memory of a large plan."""
        return self.program.table_bytes + (self.direct_program.table_bytes if self.direct_program else 0)

    @property
    def condition(self) -> str:
        """All the conditions as one expression."""
        return " and ".join(f"({part})" if len(self.conditions) > 1 else part for part in self.conditions)

    def program_at(self, deal: int) -> Program:
        """The program that makes the deal with this number."""
        return self.direct_program if self.direct_program and deal >= self.plain_deals else self.program
