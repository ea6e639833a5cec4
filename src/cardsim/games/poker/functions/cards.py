"""The functions of some cards by themselves, whether a player's or the board's: their texture, and single cards."""

from functools import partial
from typing import Any

from cardsim.games.poker import scales
from cardsim.games.poker.aspects import ALL_SUITS, named_suit
from cardsim.games.poker.functions.arguments import board_on_street, read_holder, read_street
from cardsim.games.poker.functions.deal_view import DealView, board_card_aspects
from cardsim.games.poker.kernels.declarations import CountSuitsAndRanks, Texture
from cardsim.games.poker.notation.cards import read_cards
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import Aspect, Function, word_argument
from cardsim.query.parsing.syntax import Call, Number


def card_functions(table: Table) -> dict[str, Function]:
    """The textures, `card`, `value` and `suit`; and where there is a board, `on_board`."""

    def of_cards(name: str, build: Any, hint: str = "") -> Function:
        usage = f"{name}(flop) or {name}(p1)" if table.board else f"{name}(p1)"
        return Function(usage, [1], build, lambda call: read_holder(table, call).aspects, hint=hint)

    def has_suit_of(length: int, deal: DealView, call: Call) -> Value:
        return deal.graph.between(_counts(deal, call).longest_suit, length, 9)

    functions = {
        "paired": of_cards("paired", lambda deal, call: _texture(deal, call).paired),
        "suits": of_cards("suits", lambda deal, call: _texture(deal, call).suits),
        "high_card": of_cards(
            "high_card", lambda deal, call: _texture(deal, call).high_card, "the ranking is called 'nothing'"
        ),
        "ranks": of_cards("ranks", lambda deal, call: _counts(deal, call).ranks),
        "low_ranks": of_cards("low_ranks", lambda deal, call: _counts(deal, call).low_ranks),
        "longest_suit": of_cards("longest_suit", lambda deal, call: _counts(deal, call).longest_suit),
        "suited": of_cards("suited", partial(has_suit_of, 2)),
        "card": Function(
            "card(turn) or card(p1, 1) or card(flop, 1)" if table.board else "card(p1, 1)",
            [1, 2] if table.board else [2],
            _card,
            partial(_card_aspects, table),
            labels=scales.CARDS,
        ),
        "value": Function("value(card(p1, 1))", [1], _value, [], operands=(0,), operand_labels=scales.CARDS),
        "suit": Function("suit(card(p1, 1))", [1], _suit, [], scales.SUITS, operands=(0,), operand_labels=scales.CARDS),
    }
    if not table.board:
        return functions
    return functions | {
        "straight_possible": of_cards("straight_possible", _straight_possible)._replace(
            usage="straight_possible(flop)"
        ),
        "on_board": Function(
            "on_board(As) or on_board(As, flop)",
            [1, 2],
            _on_board,
            looks_at=lambda call: [named_suit(_read_card(call).suit), *board_on_street(table, 1, call)],
        ),
    }


def _texture(deal: DealView, call: Call) -> Any:
    """All the outputs of `Texture`, for the cards that a call names."""
    cards = deal.cards_of(read_holder(deal.table, call))
    return deal.call(Texture, cards=cards, paired=(0, 1), suits=(1, 4), high_card=(2, 14))


def _counts(deal: DealView, call: Call) -> Any:
    """All the outputs of `CountSuitsAndRanks`, for the cards that a call names."""
    holder = read_holder(deal.table, call)
    size = len(deal.table.hands[holder.seat] if holder.seat is not None else deal.table.board[: holder.street])
    return deal.call(
        CountSuitsAndRanks,
        cards=deal.cards_of(holder),
        lowest_rank=deal.table.variant.lowest_value - 2,
        longest_suit=(1, size),
        ranks=(1, size),
        low_ranks=(0, size),
        three_to_a_straight=(0, 1),
    )


def _straight_possible(deal: DealView, call: Call) -> Value:
    if read_holder(deal.table, call).seat is not None:
        raise call.text.marked_error("straight_possible is about the board: give it a street, such as flop")
    possible: Value = _counts(deal, call).three_to_a_straight
    return possible


def _card(deal: DealView, call: Call) -> Value:
    if len(call.arguments) == 1:
        return deal.board_card(_read_position(call))
    cards, place = deal.sorted_cards(read_holder(deal.table, call)), call.arguments[1]
    if not (isinstance(place, Number) and isinstance(place.value, int) and 1 <= place.value <= len(cards)):
        raise place.text.marked_error(f"{place.text.quoted} is not a card's place here: give 1 to {len(cards)}")
    return cards[place.value - 1]


def _card_aspects(table: Table, call: Call) -> list[Aspect]:
    if len(call.arguments) == 1:
        return board_card_aspects(_read_position(call))
    return [*read_holder(table, call).aspects, *ALL_SUITS]


def _value(deal: DealView, _: Call, card: Value) -> Value:
    return deal.graph.scale(deal.graph.divide(card, deal.graph.constant(4)), 1, 2)


def _suit(deal: DealView, _: Call, card: Value) -> Value:
    graph = deal.graph
    return graph.constant(card.low % 4) if card.low == card.high else graph.remainder(card, graph.constant(4))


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
    what = "a street of one card; for another card give its place too, as in card(flop, 1)"
    return word_argument(call, 0, {"turn": 3, "river": 4}, what)
