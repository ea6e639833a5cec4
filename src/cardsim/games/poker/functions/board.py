"""The functions of the board alone: its texture, and its single cards."""

from functools import partial
from typing import Any

from cardsim.games.poker import scales
from cardsim.games.poker.aspects import named_suit
from cardsim.games.poker.functions.arguments import board_on_street, read_street
from cardsim.games.poker.functions.deal_view import DealView, board_card_aspects
from cardsim.games.poker.kernels.declarations import BoardTexture
from cardsim.games.poker.notation.cards import read_cards
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import Function, word_argument
from cardsim.query.parsing.syntax import Call


def board_functions(table: Table) -> dict[str, Function]:
    """`paired`, `suits`, `high_card`, `on_board` and `card`, in a game that has a board."""
    if not table.board:
        return {}
    looks_at = partial(board_on_street, table, 0)
    return {
        "paired": Function("paired(flop)", [1], lambda deal, call: _texture(deal, call).paired, looks_at),
        "suits": Function("suits(flop)", [1], lambda deal, call: _texture(deal, call).suits, looks_at),
        "high_card": Function(
            "high_card(flop)",
            [1],
            lambda deal, call: _texture(deal, call).high_card,
            looks_at,
            hint="the ranking is called 'nothing'",
        ),
        "on_board": Function(
            "on_board(As) or on_board(As, flop)",
            [1, 2],
            _on_board,
            looks_at=lambda call: [named_suit(_read_card(call).suit), *board_on_street(table, 1, call)],
        ),
        "card": Function(
            "card(turn)",
            [1],
            lambda deal, call: deal.board_card(_read_position(call)),
            looks_at=lambda call: board_card_aspects(_read_position(call)),
            labels=scales.CARDS,
        ),
    }


def _texture(deal: DealView, call: Call) -> Any:
    """All the outputs of `BoardTexture`, for the street of a call."""
    board = deal.board(read_street(deal.table, 0, call))
    return deal.call(BoardTexture, board=board, paired=(0, 1), suits=(1, 4), high_card=(2, 14))


def _on_board(deal: DealView, call: Call) -> Value:
    return deal.board_has(_read_card(call), read_street(deal.table, 1, call))


def _read_card(call: Call) -> Card:
    text = call.arguments[0].text
    slots = [written.slot for written in read_cards(text)]
    if len(slots) != 1 or not isinstance(card := slots[0], Card):
        raise text.marked_error(f"{text.quoted} is not one card, such as As")
    return card


def _read_position(call: Call) -> int:
    """The position on the board, from 0, of the turn or the river."""
    return word_argument(call, 0, {"turn": 3, "river": 4}, "a street of one card")
