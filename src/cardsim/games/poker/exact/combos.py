"""Turn the players' ranges into the tables of combos that the board-by-board kernels read.

Those kernels rank the combos by *kinds*: groups of combos that have the same strength on a board. See `ByKinds`.
"""

import functools
import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import COMBO
from cardsim.games.poker.notation.cards import card_set
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array, as_sets
from cardsim.games.poker.table import Table
from cardsim.model.program import LANES
from cardsim.query.game import NotEnumerableError

MAX_TOTAL_WEIGHT = 2**30 - 1
"""The kernels that rank by kinds add up a range's weights in 32 bits."""
KIND_SECONDS, PAIR_SECONDS = 0.2e-9, 0.025e-9
"""Roughly the time to compare two ranges by kinds on one board: for each combo, and for each pair of combos."""


def ranges_of(table: Table) -> list[Range]:
    """Each player's range. A player with no range has that of the combos which their known cards allow."""
    seats = enumerate(table.hands)
    return [table.ranges.get(seat) or hand_as_range(card_set(hand), table.removed) for seat, hand in seats]


@functools.lru_cache(maxsize=256)
def hand_as_range(known: int, removed: int) -> Range:
    """The combos that a player may hold, given the set of their known cards, which may have two, one or none."""
    cards = [card for card in range(51, -1, -1) if (known | ~removed) >> card & 1]
    combos = ((high, low) for high, low in itertools.combinations(cards, 2) if known & ~(1 << high | 1 << low) == 0)
    return Range.of_combos(dict.fromkeys(combos, Fraction(1)))


def check_total_weights(ranges: Sequence[Range]) -> None:
    """Raise `NotEnumerableError` if a range's whole weights add up to more than the kernels can hold."""
    if any(hands.total_weight > MAX_TOTAL_WEIGHT for hands in ranges):
        raise NotEnumerableError("a range's weights have too many digits")


class Combos(NamedTuple):
    """The combos of one range, with those of the same ranks together."""

    hands: Array
    weights: Array

    @classmethod
    def of(cls, hands: Array, weights: Array) -> "Combos":
        """Sort some combos by their ranks."""
        order = (hands & 0xFCFC).argsort(kind="stable")  # the mask clears both suits
        return cls(hands[order], weights[order])

    @classmethod
    def of_range(cls, hands: Range) -> "Combos":
        """The combos of a range, with their whole weights."""
        return cls.of(hands.hands, np.array(hands.whole_weights)[hands.levels])


def fields_by_kinds(ranges: Sequence[Combos]) -> dict[str, Any]:
    """The fields of `ByKinds`."""
    hands, weights = map(np.concatenate, zip(*ranges, strict=True))
    return {
        "combos": COMBO.pack(high=hands & 255, low=hands >> 8, weight=weights),
        "first_combos": list(itertools.accumulate((len(one.hands) for one in ranges), initial=0)),
        "first_kinds": len(ranges) + 1,
        "kind_of_combo": len(hands),
        "kinds": len(hands) + 1,
        **dict.fromkeys(("combo_weights", "kind_weights", "kind_strengths"), LANES * len(hands)),
    }


def find_clashes(first: Array, second: Array) -> tuple[Array, ...]:
    """The places in two lists of combos of each pair that shares a card, in rising order."""
    return np.nonzero(as_sets(first, 2)[:, None] & as_sets(second, 2))
