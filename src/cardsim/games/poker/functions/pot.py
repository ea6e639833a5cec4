"""The functions that say who takes the pot."""

from cardsim.games.poker.aspects import POT
from cardsim.games.poker.functions.arguments import read_seat
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.table import Table
from cardsim.query.compiling.graph import Value, pack
from cardsim.query.functions import Function
from cardsim.query.parsing.syntax import Call

_SHARE_ROUNDING = (
    "is rounded down to a whole percent, so a third of the pot counts as 33 and the mean is biased; "
    "work it out from the player's row in the equity table, which is not rounded"
)


def pot_functions(table: Table) -> dict[str, Function]:
    """`wins`, `ties`, `scoops` and `share`."""
    rounding = _SHARE_ROUNDING if len(table.hands) > 2 else ""  # two players split a pot into quarters at most
    return {
        "wins": Function("wins(p1)", [1], _wins, [POT]),
        "ties": Function("ties(p1)", [1], _ties, [POT]),
        "scoops": Function("scoops(p1)", [1], _scoops, [POT]),
        "share": Function("share(p1)", [1], _share, [POT], rounding=rounding),
    }


def _wins(deal: DealView, call: Call) -> Value:
    return deal.graph.between(deal.winners(read_seat(deal.table, call)), 1, 1)


def _ties(deal: DealView, call: Call) -> Value:
    return deal.graph.between(deal.winners(read_seat(deal.table, call)), 2, len(deal.table.hands))


def _scoops(deal: DealView, call: Call) -> Value:
    return deal.graph.between(_share(deal, call), 100, 100)


def _share(deal: DealView, call: Call) -> Value:
    claim = deal.claim(read_seat(deal.table, call))
    return deal.graph.look_up(claim.outcome, pack(int(100 * share) for share in claim.shares))
