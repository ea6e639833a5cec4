"""The functions that say what a player has: a ranking, a low, a pair, a draw or the nuts."""

from functools import partial
from typing import Any

from cardsim.games.poker.functions.arguments import hand_on_street, read_seat, read_street, street_names
from cardsim.games.poker.functions.corrections import respell_straight_draw
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.kernels.declarations import Draws, Pairings
from cardsim.games.poker.scales import ranking_scale
from cardsim.games.poker.table import Table
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import Function, word_argument
from cardsim.query.parsing.syntax import Call


def made_hand_functions(table: Table) -> dict[str, Function]:
    """`rank` in every game, `low` in a split game, and the rest where there is a board."""
    variant, streets, looks_at = table.variant, street_names(table), partial(hand_on_street, table)
    usage = f"rank(p1) or rank(p1, {next(iter(streets))})" if streets else "rank(p1)"
    functions = {"rank": Function(usage, [1, 2] if streets else [1], _rank, looks_at, ranking_scale(variant))}
    if variant.split:
        functions["low"] = Function("low(p1)", [1], _low, looks_at)
    if not table.board:
        return functions
    functions |= {
        "top_pair": Function("top_pair(p1, flop)", [2], lambda deal, call: _pairings(deal, call).top_pair, looks_at),
        "overpair": Function("overpair(p1, flop)", [2], lambda deal, call: _pairings(deal, call).overpair, looks_at),
        "set": Function(
            "set(p1, flop)",
            [2],
            lambda deal, call: _pairings(deal, call).set,
            looks_at,
            hint="the ranking is called 'trips'",
        ),
        "flush_draw": Function("flush_draw(p1, flop)", [2], lambda deal, call: _draws(deal, call).flush_draw, looks_at),
        "straight_draw": Function(
            "straight_draw(p1, flop)",
            [2],
            lambda deal, call: _draws(deal, call).straight_draw,
            looks_at,
            respell=partial(respell_straight_draw, variant),
        ),
        "nuts": Function("nuts(p1) or nuts(p1, flop)", [1, 2], partial(_nuts, low=False), looks_at),
    }
    if variant.split:
        functions["nut_low"] = Function("nut_low(p1) or nut_low(p1, flop)", [1, 2], partial(_nuts, low=True), looks_at)
    return functions


def _rank(deal: DealView, call: Call) -> Value:
    return deal.ranking(read_seat(deal.table, call), read_street(deal.table, 1, call))


def _low(deal: DealView, call: Call) -> Value:
    return deal.graph.truth(deal.low(read_seat(deal.table, call)))


def _nuts(deal: DealView, call: Call, *, low: bool) -> Value:
    return deal.nuts(read_seat(deal.table, call), read_street(deal.table, 1, call), low=low)


def _pairings(deal: DealView, call: Call) -> Any:
    """All the outputs of `Pairings`, for the player and the street of a call."""
    seat, street = read_seat(deal.table, call), read_street(deal.table, 1, call)
    return deal.call(
        Pairings, hole=deal.hole_cards(seat), board=deal.board(street), top_pair=(0, 1), overpair=(0, 1), set=(0, 1)
    )


def _draws(deal: DealView, call: Call) -> Any:
    """Both outputs of `Draws`, for the player and the street of a call."""
    street = word_argument(call, 1, {"flop": 3, "turn": 4}, "a street with a card to come")
    variant = deal.table.variant
    return deal.call(
        Draws,
        hole=deal.hole_cards(read_seat(deal.table, call)),
        board=deal.board(street),
        is_omaha=variant.hand == "two and three",
        lowest_rank=variant.lowest_value - 2,
        flush_draw=(0, 1),
        straight_draw=(0, 13),
    )
