"""How a method of enumeration describes itself: its size, its cost, and what it adds to a graph."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cardsim.query.compiling.graph import Graph, Value


class EnumeratedValues(NamedTuple):
    """The values that an enumeration adds to a graph."""

    cards: Mapping[int, Value]
    """The dealt cards, by their numbers in the table. Those of a hand that is summed over are missing."""
    winners: Sequence[Value]
    """For each seat, what `FindWinners` would give, if the method sums over any hands."""
    weights: Sequence[Value]
    """How many deals each listed one stands for, as digits from the lowest."""


class TableEnumeration(NamedTuple):
    """One way to go through a table's deals.

    The engine sees it as a numbered sequence of positions, which it cuts into chunks as it does sampled deals. Some
    positions are skipped, because they use a card twice or because another one stands for them.
    """

    identity: object
    """Plain data that tells this sequence from any other. Stored work is found by it."""
    positions: int
    position_seconds: float
    """Roughly the most time that one position takes."""
    outcomes: float
    """About how many deals the positions stand for."""
    seconds: float
    """Roughly the time that it all takes on one core."""
    build: Callable[[Graph], EnumeratedValues]
