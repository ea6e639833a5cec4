"""Enumerate any table, deal by deal.

The cards that no range supplies are divided into *piles*: cards whose order makes no difference to any question, such
as the three of the flop. A deal is then one hand from each range and one combination of cards for each pile. The kernel
`ListDeals` counts through these as an odometer does, with a wheel for each range and each pile. The largest pile is
the last wheel, which turns fastest and is written a vector at a time.
"""

import array
import math
from collections.abc import Sequence

from cardsim.games.poker.aspects import Distinctions
from cardsim.games.poker.exact.enumeration import EnumeratedValues, TableEnumeration
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.kernels.exact.declarations import ListDeals
from cardsim.games.poker.notation.cards import BINOMIAL_TABLE, Slot, card_set
from cardsim.games.poker.table import Table
from cardsim.model.program import LANES
from cardsim.query.compiling.graph import Graph, digit_ranges
from cardsim.query.game import NotEnumerableError
from cardsim.text.entry import MAX_COUNT

_MAX_WEIGHT = 2**46
"""One digit of a deal's weight, times the weight of a hand, must fit 64 bits."""

_LISTING_SECONDS = 2e-9
"""Roughly the time to list one deal and weigh it."""
_WHEELS_SECONDS = 1e-7
"""Roughly the time to set all the wheels but the last."""
_SKIPPING_SECONDS = 1e-11
"""Roughly the time for a position that is skipped. It is not zero, because such positions still take up chunks."""


def enumerate_deals(table: Table, distinctions: Distinctions, clash_free_share: float) -> TableEnumeration:
    """Every deal that the questions can tell apart, or `NotEnumerableError`."""
    *piles, last_pile = sorted(find_piles(table, distinctions), key=len) or [[]]
    *wheel_choices, last_wheel_choices = _wheel_choices(table, [*piles, last_pile])
    settings = math.prod(wheel_choices)  # of all the wheels but the last
    positions = settings * last_wheel_choices
    _check_ranges(table, positions)
    symmetry = symmetry_of_questions(table, distinctions)

    # Some exchanges of suits leave a deal as it is, so folding saves less than the number of exchanges suggests.
    listed_share = clash_free_share / max(1, min(symmetry.ways * 0.7, math.sqrt(settings)))
    deal_seconds = _LISTING_SECONDS + table.ranking_seconds
    wheels_seconds = settings * _WHEELS_SECONDS * math.sqrt(listed_share)
    return TableEnumeration(
        identity=("deals", piles, last_pile, symmetry),
        positions=positions,
        position_seconds=deal_seconds + _WHEELS_SECONDS * settings / positions,
        outcomes=positions * clash_free_share,
        seconds=positions * (listed_share * deal_seconds + _SKIPPING_SECONDS) + wheels_seconds,
        build=lambda graph: _list_deals(graph, table, [*piles, last_pile], wheel_choices, positions, symmetry),
    )


def count_choices(table: Table, distinctions: Distinctions) -> int:
    """In how many ways a hand can be taken from each range, clashing or not, and the other cards be dealt."""
    return math.prod(_wheel_choices(table, find_piles(table, distinctions)))


def find_piles(table: Table, distinctions: Distinctions) -> list[list[int]]:
    """The dealt cards that no range supplies. Two share a pile if they belong to the same hands and streets."""
    slots = range(_cards_from_ranges(table), table.dealt)
    if distinctions.order:
        return [[slot] for slot in slots]
    holders = [*table.hands, *table.boards, *_streets(table, distinctions)]
    piles: dict[tuple[bool, ...], list[int]] = {}
    for slot in slots:
        piles.setdefault(tuple(slot in holder for holder in holders), []).append(slot)
    return list(piles.values())


def _streets(table: Table, distinctions: Distinctions) -> list[tuple[Slot, ...]]:
    """The cards so far on each street that matters: those of the board, or of each hand if there is no board."""
    dealt_by_street = [table.board] if table.board else table.hands
    return [slots[:cards] for cards in distinctions.streets for slots in dealt_by_street]


def _cards_from_ranges(table: Table) -> int:
    return sum(hands.cards for hands in table.drawn_ranges)


def _wheel_choices(table: Table, piles: Sequence[list[int]]) -> list[int]:
    """How many choices each wheel has: first the ranges, and then the piles."""
    choices = [sum(hands.sizes) for hands in table.drawn_ranges]
    cards_left = 52 - table.removed.bit_count() - _cards_from_ranges(table)
    for pile in piles:
        choices.append(math.comb(cards_left, len(pile)))
        cards_left -= len(pile)
    return choices


def _check_ranges(table: Table, positions: int) -> None:
    ranges = table.drawn_ranges
    # With more positions than that, the planner gives a better reason: how long it would take.
    if positions <= MAX_COUNT and not all(hands.listed for hands in ranges):
        raise NotEnumerableError("a range has too many hands to list")
    if any(max(hands.whole_weights) > _MAX_WEIGHT for hands in ranges):
        raise NotEnumerableError("a range's weights have too many digits")


def symmetry_of_questions(table: Table, distinctions: Distinctions) -> Symmetry:
    """The exchanges of suits that change neither the known cards, nor a range, nor the answer to a question."""
    known = [card_set(slots) for slots in (*table.boards, table.dead, *table.hands, *_streets(table, distinctions))]
    return Symmetry.of(known, [*table.drawn_ranges, *distinctions.ranges], distinctions.suits)


def _list_deals(
    graph: Graph, table: Table, piles: Sequence[list[int]], wheel_choices: list[int], positions: int, symmetry: Symmetry
) -> EnumeratedValues:
    ranges = table.drawn_ranges
    digits = digit_ranges(symmetry.ways * math.prod(max(hands.whole_weights) for hands in ranges))
    listed = graph.call(
        ListDeals,
        suit_exchanges=symmetry.ways,
        twins=symmetry.twins,
        known_cards=table.removed,
        position_count=positions,
        wheel_cards=[*(hands.cards for hands in ranges), *map(len, piles[:-1])],
        wheel_choices=wheel_choices,
        last_wheel_cards=len(piles[-1]),
        range_hands=[hands.listing or b"" for hands in ranges],
        range_levels=[hands.levels.astype("uint16").tobytes() for hands in ranges],
        range_weights=[array.array("q", hands.whole_weights).tobytes() for hands in ranges],
        binomials=BINOMIAL_TABLE,
        cards=[(0, 51)] * table.dealt,
        weight_digits=digits,
        current_cards=table.dealt,
        current_weight=len(digits),
        pack=52 + LANES,
        pile=table.dealt,
    )
    # The kernel gives the cards wheel by wheel, and the table wants them by their numbers.
    slots = [*range(_cards_from_ranges(table)), *(slot for pile in piles for slot in pile)]
    by_slot = dict(zip(slots, listed.cards, strict=True))
    return EnumeratedValues(dict(sorted(by_slot.items())), (), listed.weight_digits)
