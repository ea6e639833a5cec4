"""A range in ProPokerTools' notation once it has been parsed."""

from typing import NamedTuple, TypeAlias

from cardsim.games.poker.ranges.ordering import Band
from cardsim.text.located import Text


class Place(NamedTuple):
    """What one card of a pattern must be."""

    cards: int
    """The set of those that will do."""
    rank: str = ""
    """Places with one letter have one rank, and those with different letters differ."""
    suit: str = ""
    braces: int = 0
    """Places within the same braces differ in rank."""


class Patterns(NamedTuple):
    """The hands that fit any of some patterns."""

    text: Text
    patterns: tuple[tuple[Place, ...], ...]


class Narrowed(NamedTuple):
    """The hands of a first part that lie in each later one, or outside it."""

    text: Text
    first: "Node"
    rest: tuple[tuple[bool, "Node"], ...]


class Either(NamedTuple):
    """The hands that lie in any part."""

    parts: tuple["Node", ...]


Node: TypeAlias = Patterns | Narrowed | Either | Band | str
"""A `str` is one of `HAND_MACROS`."""
