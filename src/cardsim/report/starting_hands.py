"""The customary grid of starting hands: pairs on the diagonal, suited hands above it and offsuit ones below."""

import itertools
from collections.abc import Collection

from cardsim.model.cards import VALUE_LETTERS

VALUES = VALUE_LETTERS[::-1]
"""Down the side and along the top."""


def _name(row: int, column: int) -> str:
    kind = "" if row == column else "s" if row < column else "o"
    return VALUES[min(row, column)] + VALUES[max(row, column)] + kind


PLACES = {_name(*place): place for place in itertools.product(range(len(VALUES)), repeat=2)}
"""The row and the column of each of the 169 hands, such as `AKs`."""

_FEWEST_HANDS = 10
"""Fewer read better as a list."""


def fills_grid(labels: Collection[object]) -> bool:
    """Whether some distinct labels are all starting hands, and enough of them to draw as a grid.

    >>> fills_grid(["AA", "AKs"]), fills_grid(PLACES), fills_grid(range(22, 100, 11))
    (False, True, False)
    """
    return len(labels) >= _FEWEST_HANDS and all(label in PLACES for label in labels)
