"""Enumerate any table, deal by deal."""

import array
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.functions import Scrutiny
from cardsim.games.poker.kernels.declarations import ListDeals
from cardsim.games.poker.notation.cards import BINOMIAL_TABLE, Slot, card_set
from cardsim.games.poker.table import Table
from cardsim.model.program import LANES
from cardsim.query.compiling.graph import Graph, Value, digit_ranges
from cardsim.text.entry import MAX_COUNT

MOST_WEIGHT = 2**46
"""A digit times a range's weight must fit a word."""

_LISTING_SECONDS = 2e-9
_WHEELS_SECONDS = 1e-7
"""Roughly the time to list and weigh a deal, and to set all the wheels but the last."""
_PASSING_SECONDS = 1e-11
"""What is passed over still takes up chunks."""


class Listed(NamedTuple):
    """What an enumeration puts in a graph."""

    cards: Sequence[Value]
    winners: Sequence[Value]
    weights: Sequence[Value]


class EnumerationMethod(NamedTuple):
    """A way to go through a table's deals."""

    order: object
    """Plain data that tells its order of deals from any other."""
    places: int
    place_seconds: float
    """Roughly the most that one of those takes."""
    outcomes: float
    seconds: float
    build: Callable[[Graph], Listed]


def enumerate_deals(table: Table, scrutiny: Scrutiny, sound_share: float) -> EnumerationMethod | str:
    """Every deal that the questions can tell apart, or the reason why not. Ranges clash but for a share of draws."""
    ranges = list(table.ranges.values())
    *piles, inner = sorted(_piles(table, scrutiny), key=len) or [[]]
    choices = [sum(hands.sizes) for hands in ranges]
    left = 52 - table.gone.bit_count() - sum(hands.cards for hands in ranges)
    for pile in piles:
        choices.append(math.comb(left, len(pile)))
        left -= len(pile)
    settings, places = math.prod(choices), math.prod(choices) * math.comb(left, len(inner))
    sets = [card_set(slots) for slots in (table.board, table.dead, *table.hands)]
    sets += [card_set(slots[:cards]) for cards in scrutiny.streets for slots in _in_order(table)]
    symmetry = Symmetry.of(sets, [*ranges, *scrutiny.ranges.values()], scrutiny.suits)
    # Some deals are left as they are by some exchanges, so folding never gains all that it might.
    kept = sound_share / max(1, min(symmetry.ways * 0.7, math.sqrt(settings)))
    each = _LISTING_SECONDS + len(table.hands) * table.variant.hand_seconds
    seconds = places * (kept * each + _PASSING_SECONDS) + settings * _WHEELS_SECONDS * math.sqrt(kept)
    if places <= MAX_COUNT and not all(hands.listed for hands in ranges):
        return "a range has too many hands to list"
    if max((max(hands.whole_weights) for hands in ranges), default=0) > MOST_WEIGHT:
        return "a range's weights have too many digits"

    def build(graph: Graph) -> Listed:
        digits = digit_ranges(symmetry.ways * math.prod(max(hands.whole_weights) for hands in ranges))
        listed = graph.call(
            ListDeals,
            suit_exchanges=symmetry.ways,
            twins=symmetry.twins,
            known_cards=table.gone,
            place_count=places,
            wheel_cards=[*(hands.cards for hands in ranges), *map(len, piles)],
            wheel_choices=choices,
            last_wheel_cards=len(inner),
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
        slots = [*range(sum(hands.cards for hands in ranges)), *(slot for pile in (*piles, inner) for slot in pile)]
        by_slot = dict(zip(slots, listed.cards, strict=True))
        return Listed([by_slot[slot] for slot in range(table.dealt)], (), listed.weight_digits)

    place_seconds = each + _WHEELS_SECONDS * settings / places
    return EnumerationMethod(
        ("deals", piles, inner, symmetry), places, place_seconds, places * sound_share, seconds, build
    )


def _in_order(table: Table) -> Sequence[tuple[Slot, ...]]:
    """What comes street by street."""
    return [table.board] if table.board else table.hands


def _piles(table: Table, scrutiny: Scrutiny) -> list[list[int]]:
    """The dealt cards that no range gives, in piles within which their order makes no difference."""
    holders = [*table.hands, table.board]
    holders += [slots[:cards] for cards in sorted(scrutiny.streets) for slots in _in_order(table)]
    piles: dict[tuple[bool, ...], list[int]] = {}
    for slot in range(sum(hands.cards for hands in table.ranges.values()), table.dealt):
        piles.setdefault(tuple(slot in slots for slots in holders), []).append(slot)
    return list(piles.values())
