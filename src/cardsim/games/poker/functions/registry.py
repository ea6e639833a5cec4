"""Gather the functions that make sense at a table, and give each a checked view of the deal."""

import functools

from cardsim.games.poker.functions.board import board_functions
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.functions.hole_cards import RangeArguments, hole_card_functions
from cardsim.games.poker.functions.made_hands import made_hand_functions
from cardsim.games.poker.functions.pot import pot_functions
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.table import Table
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.functions import Function
from cardsim.query.parsing.syntax import Call


def poker_functions(graph: Graph, table: Table, showdown: Showdown, ranges: RangeArguments) -> dict[str, Function]:
    """The functions by name, as the binder calls them. The first is the example in some of its messages."""

    def build(function: Function, call: Call, *operands: Value) -> Value:
        return function.build(DealView(graph, table, showdown, function, call), call, *operands)

    declared = made_hand_functions(table) | pot_functions(table) | board_functions(table)
    declared |= hole_card_functions(table, ranges)
    return {name: function._replace(build=functools.partial(build, function)) for name, function in declared.items()}
