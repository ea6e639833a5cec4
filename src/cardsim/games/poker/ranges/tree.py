"""The syntax tree of a range in ProPokerTools' notation. `patterns` makes it, and `expansion` finds its hands."""

from typing import NamedTuple, TypeAlias

from cardsim.games.poker.ranges.ordering import PercentBand
from cardsim.text.located import Text


class CardPattern(NamedTuple):
    """What one card of a pattern must be. A pattern, such as `AxKxRR`, is a tuple of these."""

    cards: int
    """The set of the cards that it allows, before its variables are taken into account."""
    rank: str = ""
    """Its rank variable, such as `R`. Cards with the same variable have the same rank; with different ones, not."""
    suit: str = ""
    """Its suit variable, such as `x`, which works in the same way."""
    braces: int = 0
    """A number for the pair of braces that it stands in, or 0. Cards within the same braces differ in rank."""


class Patterns(NamedTuple):
    """The hands that fit any of some patterns. A span such as `KK+` has several."""

    text: Text
    patterns: tuple[tuple[CardPattern, ...], ...]


class Narrowed(NamedTuple):
    """A part followed by `:` or `!` and further parts, as in `AA:xx!K`."""

    text: Text
    first: "Node"
    rest: tuple[tuple[bool, "Node"], ...]
    """Each further part, with True if a hand must lie in it (`:`) and False if it must not (`!`)."""


class UnionOf(NamedTuple):
    """The hands that lie in any of some parts, which are written with commas between them."""

    parts: tuple["Node", ...]


Node: TypeAlias = Patterns | Narrowed | UnionOf | PercentBand | str
"""A `str` is the name of one of the `HAND_MACROS`, such as `$ds`."""
