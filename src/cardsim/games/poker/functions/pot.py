"""The functions that say who takes the pot, and how much of it they can expect on a street."""

from functools import partial

from cardsim.games.poker.aspects import BOARD, CARDS, POT, hand, membership
from cardsim.games.poker.functions.arguments import everyone_on_street, on_street, read_seat, read_street, with_street
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.functions.run_outs import MAX_TOTAL_WEIGHT, opposing_range
from cardsim.games.poker.table import Table
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Value, pack
from cardsim.query.functions import Aspect, Function
from cardsim.query.parsing.syntax import Call

_SHARE_ROUNDING = (
    "is rounded down to a whole percent, so a third of the pot counts as 33 and the mean is biased; "
    "use equity(p1), which is not rounded"
)


def pot_functions(table: Table) -> tuple[dict[str, Function], dict[str, str]]:
    """The functions that this table has; and for each of the others, why it does not."""
    has_small_shares = len(table.hands) > 2 or table.other_boards  # two players split a pot into quarters at most

    def looks_at(call: Call) -> list[Aspect]:
        return [POT] if len(call.arguments) == 1 else everyone_on_street(table, call)

    def of_winners(name: str, fewest: int, most: int, *, low: bool) -> Function:
        return Function(*with_street(table, name), partial(_among_winners, fewest, most, low=low), looks_at)

    functions = {
        "wins": of_winners("wins", 1, 1, low=False),
        "ties": of_winners("ties", 2, len(table.hands), low=False),
        "wins_low": of_winners("wins_low", 1, 1, low=True),
        "ties_low": of_winners("ties_low", 2, len(table.hands), low=True),
        "scoops": Function("scoops(p1)", [1], _scoops, [POT]),
        "share": Function("share(p1)", [1], _share, [POT], rounding=_SHARE_ROUNDING if has_small_shares else ""),
        "equity": Function(
            "equity(p1)" + " or equity(p1, flop) or equity(p1, turn)" * (len(table.boards) == 1 and bool(table.board)),
            [1, 2],
            _equity,
            lambda call: looks_at(call) if _equity_street(table, call) else [POT],
        ),
        "range_equity": Function(
            "range_equity(p1, flop) or range_equity(p1, river)",
            [2],
            _range_equity,
            partial(_range_equity_aspects, table),
            inexact=True,
        ),
        "chips": Function(
            "chips(p1)",
            [1],
            lambda deal, call: deal.chips(read_seat(table, call)),
            [POT, CARDS] if table.stakes and table.stakes.has_side_pot else [POT],
            meaning=lambda call: (read_seat(table, call), repr(table.stakes)),
        ),
    }
    lacking = {name: reason for name in functions if (reason := _why_lacking(name, table))}
    return {name: function for name, function in functions.items() if name not in lacking}, lacking


def _why_lacking(name: str, table: Table) -> str:
    if not table.has_pot:
        return "needs two players or more, since one player has no pot"
    if name.endswith("_low") and not table.variant.split:
        return f"is for hi-lo, and this is {table.title}"
    if name == "chips" and not table.stakes:
        return "needs the scenario to have 'stacks'"
    is_heads_up = len(table.hands) == table.variant.hole == 2 and table.board and not table.other_boards
    if name == "range_equity" and not is_heads_up:
        return "is for two players of hold'em or short deck, on one board"
    return ""


def _among_winners(fewest: int, most: int, deal: DealView, call: Call, *, low: bool) -> Value:
    winners = deal.winners(read_seat(deal.table, call), read_street(deal.table, 1, call), low=low)
    return deal.graph.between(winners, fewest, most)


def _scoops(deal: DealView, call: Call) -> Value:
    return deal.graph.between(_share(deal, call), 100, 100)


def _share(deal: DealView, call: Call) -> Value:
    graph, claim = deal.graph.exact, deal.claim(read_seat(deal.table, call))
    if isinstance(claim.shares, tuple):
        return graph.look_up(claim.outcome, pack(int(100 * share) for share in claim.shares))
    return graph.divide(graph.scale(claim.outcome, 100), graph.constant(claim.shares.count))


def _equity_street(table: Table, call: Call) -> int | None:
    """The street of a call of `equity`, or None if no card is to come."""
    street = read_street(table, 1, call)
    if street is None or street == (len(table.board) or table.variant.hole):
        return None
    if len(table.boards) > 1 or not table.board:
        lack = "there are several boards" if table.other_boards else f"{table.title} has no board"
        raise call.text.marked_error(f"equity on a street goes over the ways to finish one board, and {lack}")
    return street


def _equity(deal: DealView, call: Call) -> Scaled:
    return deal.equity(read_seat(deal.table, call), _equity_street(deal.table, call))


def _range_equity(deal: DealView, call: Call) -> Scaled:
    seat, street = read_seat(deal.table, call), read_street(deal.table, 1, call)
    if opposing_range(deal.table, seat).total_weight > MAX_TOTAL_WEIGHT:
        raise call.text.marked_error("the opponent's weights have too many digits for range_equity: give 10 at most")
    assert street
    return deal.range_equity(seat, street)


def _range_equity_aspects(table: Table, call: Call) -> list[Aspect]:
    seat = read_seat(table, call)
    return [hand(seat), BOARD, *on_street(read_street(table, 1, call)), membership(opposing_range(table, seat))]
