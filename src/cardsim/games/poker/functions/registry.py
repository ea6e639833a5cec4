"""Gather the functions that make sense at a table."""

import collections
import functools

from cardsim.games.poker.functions.arguments import ranking_names
from cardsim.games.poker.functions.cards import card_functions
from cardsim.games.poker.functions.hole_cards import RangeArguments, hole_card_functions
from cardsim.games.poker.functions.made_hands import made_hand_functions
from cardsim.games.poker.functions.pot import pot_functions
from cardsim.games.poker.functions.rankings import ranking_functions
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import VARIANTS
from cardsim.query.functions import Function

_LOW_FUNCTIONS = ("low", "low_strength", "nut_low")


class PokerFunctions(collections.UserDict[str, Function]):
    """The functions by name. They are made when first looked up, since many scenarios have no expression.

    Each `build` takes a `DealView` first. The first function is the example in some messages.
    """

    def __init__(self, table: Table, ranges: RangeArguments) -> None:
        self._table, self._ranges = table, ranges

    @functools.cached_property
    def data(self) -> dict[str, Function]:  # type: ignore[override]
        """The dictionary behind the mapping."""
        table = self._table
        declared = ranking_functions(table) | made_hand_functions(table) | pot_functions(table)[0]
        return declared | card_functions(table) | hole_card_functions(table, self._ranges)

    def why_lacking(self, name: str) -> str:
        """Why a name that a user might well call is no function at this table. It is empty for any other name."""
        table = self._table
        if name in ranking_names(table.variant):
            return f"is a ranking, not a function: write rank(p1) == {name}, or >= to count better hands too"
        if name in _LOW_FUNCTIONS and not table.variant.split:
            return f"is for hi-lo, and this is {table.title}"
        if not table.board and name in _with_board():
            return f"needs a board, and {table.title} has none"
        return pot_functions(table)[1].get(name, "")


@functools.cache
def _with_board() -> frozenset[str]:
    """The names of the functions of hands and boards, in a variant that has them all."""
    table = Table(((0, 1, 2, 3),), ("",), (4, 5, 6, 7, 8), (), VARIANTS["omaha_hi_lo"])
    return frozenset(ranking_functions(table) | made_hand_functions(table) | card_functions(table))
