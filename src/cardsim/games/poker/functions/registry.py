"""Gather the functions that make sense at a table."""

import collections
import functools

from cardsim.games.poker.functions.board import board_functions
from cardsim.games.poker.functions.hole_cards import RangeArguments, hole_card_functions
from cardsim.games.poker.functions.made_hands import made_hand_functions
from cardsim.games.poker.functions.pot import pot_functions
from cardsim.games.poker.table import Table
from cardsim.query.functions import Function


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
        declared = made_hand_functions(table) | pot_functions(table) | board_functions(table)
        return declared | hole_card_functions(table, self._ranges)
