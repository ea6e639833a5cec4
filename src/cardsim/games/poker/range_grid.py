"""Count the first player's combos, and draw them on the 13 by 13 grid of starting hands."""

import collections
import math
from fractions import Fraction

import numpy as np

from cardsim.games.poker.exact.combos import ranges_of
from cardsim.games.poker.notation.cards import card_set, write_cards
from cardsim.games.poker.scales import STARTING_HANDS, count_combos, starting_hand_of
from cardsim.games.poker.table import Table


def weighted_combos(table: Table) -> tuple[Fraction, int]:
    """The sum of the weights of the combos that no known card blocks, and how many a player could hold at all."""
    known = card_set(table.hands[0]).bit_count()
    left, cards = 52 - table.removed.bit_count(), table.variant.hole
    if not (hands := table.ranges.get(0)):
        return Fraction(math.comb(left, cards - known)), math.comb(left + known, cards)
    sizes = sum(np.bincount(levels, minlength=len(hands.weights)) for _, levels in hands.members(table.removed))
    combos = sum(weight * size for weight, size in zip(hands.weights, np.asarray(sizes).tolist(), strict=True))
    return Fraction(combos), math.perm(left, hands.cards) // math.factorial(hands.unordered)


def grid_lines(table: Table) -> list[str]:
    """The grid for a range of two cards. A star marks a starting hand that is only partly in it."""
    hands, weights = ranges_of(table)[0], collections.defaultdict[str, Fraction](Fraction)
    for hand, level in zip(hands.hands.tolist(), hands.levels.tolist(), strict=True):
        weights[starting_hand_of(write_cards([hand & 255, hand >> 8]))] += hands.weights[level]
    is_partial = {label for label, weight in weights.items() if weight < count_combos(label)}
    assert STARTING_HANDS.grid
    size = 15 - table.variant.lowest_value
    cells = [
        [label + "*" * (label in is_partial) if label in weights else "." for label in row[:size]]
        for row in STARTING_HANDS.grid.rows[:size]
    ]
    lines = ["  " + "".join(f"{cell:<5}" for cell in row).rstrip() for row in cells]
    return lines + ["  * only some of its combos, or at less than full weight"] * bool(is_partial)
