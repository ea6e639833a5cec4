"""Ranges, as they are pasted from other tools. The variant says which notation they are in."""

import weakref

import numpy as np

from cardsim.games.poker.ranges.expansion import read_patterns
from cardsim.games.poker.ranges.holdem import read_combos, write_combos
from cardsim.games.poker.ranges.subsets import as_hands, as_sets
from cardsim.games.poker.ranges.weighted import Range
from cardsim.games.poker.variants import Variant
from cardsim.model.errors import plural
from cardsim.model.text import Text

__all__ = ["Range", "describe_range", "read_range"]

_EXAMPLES = 12
_in_use: weakref.WeakValueDictionary[tuple[str, Variant], Range] = weakref.WeakValueDictionary()
"""The scenarios of a sweep share their ranges, which may be large."""


def read_range(text: Text, variant: Variant) -> Range:
    """A range. An item that cannot be read is an error that names it."""
    if not (known := _in_use.get((text.value, variant))):
        known = _in_use[text.value, variant] = (read_combos if variant.hole == 2 else read_patterns)(text, variant)
    return known


def describe_range(hands: Range, gone: int) -> str:
    """How many of its combos some known cards leave, and what they are."""
    count, examples = 0, list[int]()
    for sets, _ in hands.members(gone):
        count += len(sets)
        examples += [] if hands.listed else as_hands(sets[:1], hands.cards).tolist()
    if hands.spelling:
        pool = hands.hands[as_sets(hands.hands, hands.cards) & gone == 0] if hands.listed else np.array(examples)
        shown = pool[np.linspace(len(pool) - 1, 0, min(len(pool), _EXAMPLES)).astype(int)].tolist()
        expansion = f"{hands.spelling}, {'namely' if len(shown) == count else 'such as'} "
        expansion += " ".join(map(hands.write, shown))
    else:
        expansion = write_combos(hands)
    return f"{plural(count, 'combo')}: {expansion}{hands.ordering and f' (percentages go by the {hands.ordering})'}"
