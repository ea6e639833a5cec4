"""Enumerate any table, deal by deal."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsim.games.poker.functions import Scrutiny
from cardsim.games.poker.notation import BINOMIAL_TABLE, Slot, card_set
from cardsim.games.poker.symmetry import Symmetry
from cardsim.games.poker.table import Table
from cardsim.model.entry import MAX_COUNT
from cardsim.query.graph import Graph, Value, digit_ranges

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


class Enumeration(NamedTuple):
    """A way to go through a table's deals."""

    order: object
    """Plain data that tells its order of deals from any other."""
    places: int
    place_seconds: float
    """Roughly the most that one of those takes."""
    outcomes: float
    seconds: float
    build: Callable[[Graph], Listed]


def enumerate_deals(table: Table, scrutiny: Scrutiny, sound_share: float) -> Enumeration | str:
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
        args = [table.gone, places, len(choices), len(inner), table.dealt, len(digits), symmetry.ways, *symmetry.twins]
        weights, data = list[int](), [BINOMIAL_TABLE]
        first_weight = len(args) + 4 * len(choices)
        for hands, count in zip(ranges, choices, strict=False):
            args += [hands.cards, count, len(data), first_weight + len(weights)]
            data += [hands.listing or b"", hands.levels.astype("uint16").tobytes()]
            weights += hands.whole_weights
        for pile, count in zip(piles, choices[len(ranges) :], strict=True):
            args += [len(pile), count, 0, 0]
        results = [(0, 51)] * table.dealt + digits + [(0, 1)]
        kernel = "cardsim.games.poker.kernels.listing:list_deals"
        *rows, _ = graph.call(kernel, graph.lanes()[:1], args + weights, results, data=tuple(data))
        slots = [*range(sum(hands.cards for hands in ranges)), *(slot for pile in (*piles, inner) for slot in pile)]
        by_slot = dict(zip(slots, rows, strict=False))
        return Listed([by_slot[slot] for slot in range(table.dealt)], (), rows[table.dealt :])

    place_seconds = each + _WHEELS_SECONDS * settings / places
    return Enumeration(("deals", piles, inner, symmetry), places, place_seconds, places * sound_share, seconds, build)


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
