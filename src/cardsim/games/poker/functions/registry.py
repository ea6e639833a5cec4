"""Gather the functions that make sense at a table."""

from cardsim.games.poker.functions.board import board_functions
from cardsim.games.poker.functions.hole_cards import RangeArguments, hole_card_functions
from cardsim.games.poker.functions.made_hands import made_hand_functions
from cardsim.games.poker.functions.pot import pot_functions
from cardsim.games.poker.table import Table
from cardsim.query.functions import Function


def poker_functions(table: Table, ranges: RangeArguments) -> dict[str, Function]:
    """The functions by name. Each `build` takes a `DealView` first. The first is the example in some messages."""
    declared = made_hand_functions(table) | pot_functions(table) | board_functions(table)
    return declared | hole_card_functions(table, ranges)
