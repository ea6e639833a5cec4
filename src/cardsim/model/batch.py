"""Many small exact scenarios that are dealt as one: a row of a table each, with equities as their only results."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cardsim.model.plan import Plan
from cardsim.model.scenario import Limits, Scenario
from cardsim.model.tally import Tally

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

Integers: TypeAlias = "npt.NDArray[np.integer]"
IsWorthwhile: TypeAlias = Callable[[float, float], bool]
"""Says whether to enumerate a row, given fixed estimates of the seconds for that and for one sampled deal."""


class Pots(NamedTuple):
    """The results of a batch. Each array has a row for each of `Batch.rows`, and a column for each player.

    All the counts are below 2**53, so a quotient of two of them is the float nearest to the true fraction.
    """

    wins: Integers
    """In how many deals the player takes the whole pot."""
    ties: Integers
    """In how many the player takes a part of it."""
    parts: Integers
    """The player's takings over all the deals, where a whole pot is `unit`."""
    unit: int
    halves: "Integers | None" = None
    """In hi-lo, along a further axis, in how many deals each of `Halves.tests` holds."""


class RowTexts(NamedTuple):
    """How results show some rows, as Arrow arrays of text."""

    summaries: Any
    """Each one's `Plan.summary`."""
    hands: Sequence[Any]
    """For each of the table's players, their hand in each row, or null where they are absent."""


class Batch(NamedTuple):
    """Some rows of a table, which have equal numbers of players, and the one program that answers them."""

    rows: Integers
    """Their positions in the table, in rising order."""
    seats: Integers
    """For each row, and each column of `Pots`, which of the table's players that is, from 0."""
    deals: Integers
    """How many deals each row has."""
    plan: Callable[[], Plan]
    read: Callable[[Tally], Pots]
    """Takes the complete tally of that plan."""
    describe: Callable[[slice], RowTexts]
    """Takes a slice of `rows`."""
    weigh: Callable[[Mapping[str, Mapping[str, int]]], Sequence[Fraction]]
    """Takes the game's lists that are swept, by their names, with the cases that each of their values stands for. It
    gives `Weighting.per_deal` for each row, or raises `NotCombinableError`."""

    def scenario(self, game: str, name: str = "") -> Scenario:
        """Plan it. To the engine it is an ordinary enumeration."""
        return Scenario(name, game, self.plan(), Limits(), "exact", stands_for=len(self.rows))


def members_of_groups(group_of: Integers) -> "list[Integers]":
    """For each group from 0 up, the positions that belong to it, in rising order."""
    import numpy as np

    return list(np.split(np.argsort(group_of, kind="stable"), np.cumsum(np.bincount(group_of)))[:-1])
