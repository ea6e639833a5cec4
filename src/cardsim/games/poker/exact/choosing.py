"""Choose how to enumerate a table, from what the scenario's functions declare that they look at."""

from collections.abc import Collection

from cardsim.games.poker.aspects import Distinctions
from cardsim.games.poker.exact.by_deals import enumerate_deals
from cardsim.games.poker.exact.enumeration import TableEnumeration
from cardsim.games.poker.table import Table
from cardsim.query.functions import Aspect
from cardsim.query.game import NotEnumerableError


def quickest_enumeration(table: Table, aspects: Collection[Aspect], clash_free_share: float) -> TableEnumeration:
    """The quickest method that applies. If none does, `NotEnumerableError` gives the reason of the general one.

    `clash_free_share` is the share of the ways to take a hand from each range in which no card is used twice.
    """
    distinctions = Distinctions.of(aspects)
    by_boards = _by_boards_if_possible(table, distinctions)
    try:
        by_deals = enumerate_deals(table, distinctions, clash_free_share)
    except NotEnumerableError:
        if by_boards is None:
            raise
        return by_boards
    return by_boards if by_boards and by_boards.seconds < by_deals.seconds else by_deals


def _by_boards_if_possible(table: Table, distinctions: Distinctions) -> TableEnumeration | None:
    """That method needs two players with two cards each, some of them unknown, and no question about the cards."""
    is_heads_up = len(table.hands) == table.variant.hole == 2 and not table.course
    any_unknown = any(isinstance(slot, int) for hand in table.hands for slot in hand)
    if distinctions.cards or not (is_heads_up and any_unknown):
        return None
    from cardsim.games.poker.exact.by_boards import enumerate_boards  # it needs NumPy

    try:
        return enumerate_boards(table)
    except NotEnumerableError:
        return None
