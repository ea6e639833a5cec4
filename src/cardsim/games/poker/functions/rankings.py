"""The functions that say how strong a hand is: its ranking, its full strength, its low, and whether it is the nuts."""

import functools
import re
from collections.abc import Callable, Sequence
from functools import partial

from cardsim.games.poker.functions.arguments import (
    everyone_on_street,
    hand_on_street,
    player_names,
    read_holder,
    read_seat,
    read_street,
    with_street,
)
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.notation.cards import CARD, RANK, read_cards
from cardsim.games.poker.scales import ranking_scale
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import Card, Suit
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import Aspect, Function
from cardsim.query.parsing.syntax import Call, Name

_WINNER = "winner"


def ranking_functions(table: Table) -> dict[str, Function]:
    """`rank`, `strength` and `hand` in every game, the lows in a split game, and the nuts where there is a board."""
    variant, looks_at = table.variant, partial(hand_on_street, table)

    def of_anyone(name: str, build: Callable[[DealView, Call], Value]) -> Function:
        usage, counts = with_street(table, name)
        usage += f" or {name}({_WINNER})" + (f" or {name}(board) or {name}(flop)" if table.board else "")
        return Function(usage, counts, build, partial(_aspects, table))

    functions = {
        "rank": of_anyone("rank", _rank)._replace(labels=ranking_scale(variant)),
        "strength": of_anyone("strength", _strength),
        "hand": Function("hand(8643)" if variant.hand == "badugi" else "hand(AAAJJ)", [1], _constant_hand, []),
    }
    if variant.split:
        functions["low"] = Function(*with_street(table, "low"), _has_low, looks_at)
        functions["low_strength"] = Function(*with_street(table, "low_strength"), _low, looks_at)
    if table.board:
        functions["nuts"] = Function(*with_street(table, "nuts"), partial(_nuts, low=False), looks_at)
    if table.board and variant.split:
        functions["nut_low"] = Function(*with_street(table, "nut_low"), partial(_nuts, low=True), looks_at)
    return functions


def _names_winner(call: Call) -> bool:
    return isinstance(call.arguments[0], Name) and call.arguments[0].text.value == _WINNER


def _aspects(table: Table, call: Call) -> list[Aspect]:
    if _names_winner(call):
        return everyone_on_street(table, call)
    holder = read_holder(table, call)
    return holder.aspects if holder.seat is None else hand_on_street(table, call)


def _subjects(table: Table, call: Call) -> tuple[Sequence[int | None], int | None]:
    """The seats whose best hand a call asks for, with None for the board alone; and the street."""
    if _names_winner(call):
        return list(player_names(table).values()), read_street(table, 1, call)
    seat, street = read_holder(table, call)
    if seat is None and len(call.arguments) > 1:
        raise call.text.marked_error(f"for the board on a street, give only the street: {call.name.value}(flop)")
    return [seat], street if seat is None else read_street(table, 1, call)


def _rank(deal: DealView, call: Call) -> Value:
    seats, street = _subjects(deal.table, call)
    return functools.reduce(deal.graph.maximum, (deal.ranking(seat, street) for seat in seats))


def _strength(deal: DealView, call: Call) -> Value:
    seats, street = _subjects(deal.table, call)
    return functools.reduce(deal.graph.maximum, (deal.strength(seat, street) for seat in seats))


def _constant_hand(deal: DealView, call: Call) -> Value:
    return deal.strength_of(_read_hand(call, deal.table.variant))


def _read_hand(call: Call, variant: Variant) -> list[Card]:
    """Cards, or ranks alone. Those are given the suits in turn, so that they make no flush."""
    text, cards = call.arguments[0].text, list[Card]()
    if re.fullmatch(f"(?:{CARD})+", text.value):
        cards = [slot for slot, _ in read_cards(text) if isinstance(slot, Card)]
    elif re.fullmatch(f"(?:{RANK})+", text.value):
        values = sorted(Card.from_letters(letters + "s").value for letters in re.findall(RANK, text.value))
        cards = [Card(value, Suit(place % 4)) for place, value in enumerate(values)]
    if len(cards) not in (range(1, 5) if variant.hand == "badugi" else [5]):
        wanted = "up to four ranks, such as 8643" if variant.hand == "badugi" else "five ranks, such as AAAJJ"
        raise text.marked_error(f"{text.quoted} is not a hand: write {wanted}, or as many cards with their suits")
    if len(set(cards) - set(variant.stripped)) < len(cards):
        raise text.marked_error(f"the deck of {variant.title} has no such hand as {text.quoted}")
    return cards


def _low(deal: DealView, call: Call) -> Value:
    return deal.low(read_seat(deal.table, call), read_street(deal.table, 1, call))


def _has_low(deal: DealView, call: Call) -> Value:
    return deal.graph.truth(_low(deal, call))


def _nuts(deal: DealView, call: Call, *, low: bool) -> Value:
    return deal.nuts(read_seat(deal.table, call), read_street(deal.table, 1, call), low=low)
