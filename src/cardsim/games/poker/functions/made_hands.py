"""The functions that say what a player's hole cards make with the board, and what they draw to."""

from functools import partial
from typing import Any

from cardsim.games.poker.functions.arguments import (
    hand_on_street,
    ranking_names,
    read_drawing_street,
    read_seat,
    read_street,
    with_street,
)
from cardsim.games.poker.functions.corrections import respell_straight_draw
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.kernels.declarations import (
    CountHoleCardsUsed,
    CountOuts,
    FlushDraws,
    MadeHand,
    Pairings,
    StraightDraws,
)
from cardsim.games.poker.scales import MADE_HANDS, made_scale
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import CLASSES
from cardsim.query.compiling.graph import Value, pack
from cardsim.query.functions import Function, word_argument
from cardsim.query.parsing.syntax import Call


def made_hand_functions(table: Table) -> dict[str, Function]:
    """The functions by name. A game with no board has none."""
    if not table.board:
        return {}
    variant, looks_at = table.variant, partial(hand_on_street, table)

    def output(name: str, outputs: Any) -> Function:
        return Function(f"{name}(p1, flop)", [2], lambda deal, call: getattr(outputs(deal, call), name), looks_at)

    functions = {name: output(name, _pairings) for name in ("top_pair", "overpair", "set", "overcards", "hits")}
    functions |= {name: output(name, _flush_draws) for name in ("flush_draw", "nut_flush_draw", "backdoor_flush_draw")}
    return functions | {
        "set": functions["set"]._replace(hint="the ranking is called 'trips'"),
        "straight_draw": output("straight_draw", _straight_draws)._replace(
            respell=partial(respell_straight_draw, variant)
        ),
        "made": Function(*with_street(table, "made"), _made, looks_at, made_scale(variant)),
        "outs": Function("outs(p1, flop, straight) or outs(p1, turn, flush)", [3], _outs, looks_at),
        "hole_cards_used": Function(*with_street(table, "hole_cards_used"), _hole_cards_used, looks_at),
    }


def _sets(deal: DealView, call: Call, street: int | None) -> dict[str, Any]:
    """The fields of `WithBoard`."""
    return {"hole": deal.hole_cards(read_seat(deal.table, call), street), "board": deal.board(street)}


def _pairings(deal: DealView, call: Call) -> Any:
    sets, cards = _sets(deal, call, read_street(deal.table, 1, call)), (0, deal.table.variant.hole)
    return deal.call(Pairings, **sets, top_pair=(0, 1), overpair=(0, 1), set=(0, 1), overcards=cards, hits=cards)


def _flush_draws(deal: DealView, call: Call) -> Any:
    street = read_drawing_street(call)
    return deal.call(
        FlushDraws,
        **_sets(deal, call, street),
        dead=deal.dead_cards(),
        is_omaha=deal.table.variant.is_omaha,
        two_to_come=street == 3,
        **dict.fromkeys(("flush_draw", "nut_flush_draw", "backdoor_flush_draw"), (0, 1)),
    )


def _straight_draws(deal: DealView, call: Call) -> Any:
    variant, sets = deal.table.variant, _sets(deal, call, read_drawing_street(call))
    return deal.call(
        StraightDraws, **sets, is_omaha=variant.is_omaha, lowest_rank=variant.lowest_value - 2, straight_draw=(0, 13)
    )


def _made(deal: DealView, call: Call) -> Value:
    graph, variant, street = deal.graph, deal.table.variant, read_street(deal.table, 1, call)
    board_can_play = street in (None, 5) and not variant.is_omaha
    alone = deal.high_hand(None, street) if board_can_play else (graph.constant(CLASSES[0]), graph.constant(0))
    label: Value = deal.call(
        MadeHand,
        **_sets(deal, call, street),
        **variant.rules,
        **deal.high_hand(read_seat(deal.table, call), street)._asdict(),
        board_major=alone[0],
        board_minor=alone[1],
        label=(0, len(MADE_HANDS) - 1),
    ).label
    scale = made_scale(variant)
    return (
        label
        if scale.labels == MADE_HANDS
        else graph.look_up(label, pack(map(scale.positions.__getitem__, MADE_HANDS)))
    )


def _outs(deal: DealView, call: Call) -> Value:
    graph, variant, street = deal.graph, deal.table.variant, read_drawing_street(call)
    ranking = word_argument(call, 2, ranking_names(variant), "a ranking")
    outs = deal.call(
        CountOuts,
        **_sets(deal, call, street),
        **variant.rules,
        dead=deal.dead_cards(),
        board_cards=street,
        is_omaha=variant.is_omaha,
        lowest_rank=variant.lowest_value - 2,
        ranking=ranking,
        outs=(0, 52),
    ).outs
    is_lower = graph.between(deal.ranking(read_seat(deal.table, call), street), 0, ranking - 1)
    return graph.choose(is_lower, outs, graph.constant(0))


def _hole_cards_used(deal: DealView, call: Call) -> Value:
    variant, seat, street = deal.table.variant, read_seat(deal.table, call), read_street(deal.table, 1, call)
    if variant.is_omaha:
        return deal.graph.constant(2)
    fields = _sets(deal, call, street) | variant.rules | deal.high_hand(seat, street)._asdict()
    used: Value = deal.call(CountHoleCardsUsed, **fields, used=(0, 2)).used
    return used
