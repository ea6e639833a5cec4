"""Choose how to enumerate a table, from what the scenario's functions declare that they look at."""

import contextlib

from cardsim.games.poker.aspects import Distinctions, board_depth
from cardsim.games.poker.exact.by_deals import enumerate_deals
from cardsim.games.poker.exact.enumeration import TableEnumeration
from cardsim.games.poker.table import Table
from cardsim.query.game import Needs, NotEnumerableError

_LOOK_UP_SECONDS = 2e-8
"""Roughly the time to find one deal's equity in a cache."""


def possible_enumerations(table: Table, needs: Needs, clash_free_share: float) -> list[TableEnumeration]:
    """The methods that apply, the quickest first. If none does, `NotEnumerableError` says why `by_deals` does not.

    `clash_free_share` is the share of the ways to take a hand from each range in which no card is used twice.
    """
    distinctions, found = Distinctions.of(needs.aspects), list[TableEnumeration]()
    if not table.has_pot:
        table = table.up_to(board_depth(needs.looks_at.values(), len(table.board)))
    elif not needs.as_format_1 or (len(table.hands) == 2 and not distinctions.cards):
        with contextlib.suppress(NotEnumerableError):
            found += filter(None, [_by_boards(table, distinctions, clash_free_share)])
    try:
        found.insert(0, enumerate_deals(table, distinctions, clash_free_share))
    except NotEnumerableError:
        if not found:
            raise
    return sorted((_with_costly_calls(one, needs) for one in found), key=lambda enumeration: enumeration.seconds)


def _with_costly_calls(enumeration: TableEnumeration, needs: Needs) -> TableEnumeration:
    """Add the time of any equities within a deal. Those that fit their cache are worked out once for each case."""
    deals, seconds = min(enumeration.outcomes, enumeration.positions), 0.0
    for call in needs.costly_calls:
        seconds += deals * _LOOK_UP_SECONDS + min(deals, call.cached_cases or deals) * call.nanoseconds * 1e-9
    position_seconds = enumeration.position_seconds + seconds / enumeration.positions
    return enumeration._replace(seconds=enumeration.seconds + seconds, position_seconds=position_seconds)


def _by_boards(table: Table, distinctions: Distinctions, clash_free_share: float) -> TableEnumeration | None:
    """A method that goes board by board, if one applies. The players must have two cards each, some of them unknown.

    These methods need NumPy, so they are imported only here.
    """
    unknown = [seat for seat, hand in enumerate(table.hands) if any(isinstance(slot, int) for slot in hand)]
    if table.variant.hole != 2 or table.course or not unknown or distinctions.order:
        return None
    if table.other_boards or table.board_range:
        return None
    if len(table.hands) > 2:
        from cardsim.games.poker.exact.multiway import MAX_PLAYERS, enumerate_multiway

        applies = not distinctions.cards and len(table.hands) <= MAX_PLAYERS
        return enumerate_multiway(table, clash_free_share) if applies else None
    if not distinctions.cards:
        from cardsim.games.poker.exact.heads_up import enumerate_heads_up

        return enumerate_heads_up(table)
    from cardsim.games.poker.exact.one_player import enumerate_for_one_player

    seen = [seat for seat in unknown if distinctions.sees_hand(seat)]
    seat = seen[0] if seen else int(unknown == [0])  # if neither hand is seen, a known one has the fewest combos
    return enumerate_for_one_player(table, distinctions, seat, clash_free_share) if len(seen) < 2 else None
