"""Suit isomorphism: which suits can be exchanged for one another without changing any answer."""

import itertools
import math
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardsim.games.poker.notation.cards import SPADES

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range


class Symmetry(NamedTuple):
    """The suits, in classes whose members are interchangeable. It is part of the key of stored work.

    With AsAh against KsKh, spades and hearts are interchangeable, and so are diamonds and clubs:

    >>> Symmetry.of([0b11 << 48, 0b11 << 44], [])
    Symmetry(twins=(-1, 0, -1, 2), ways=4)
    """

    twins: tuple[int, ...]
    """For each suit, its *twin*: the nearest earlier suit that it is interchangeable with, or -1 if there is none."""
    ways: int
    """How many permutations of the suits keep each within its class, counting the one that moves nothing."""

    @property
    def classes(self) -> list[int]:
        """For each suit, the first suit that it is interchangeable with, which may be itself."""
        classes: list[int] = []
        for suit, twin in enumerate(self.twins):
            classes.append(suit if twin < 0 else classes[twin])
        return classes

    @property
    def exchanges(self) -> list[tuple[int, ...]]:
        """Each permutation of the suits that keeps them within their classes, as the new suit of each."""
        classes = self.classes
        return [one for one in itertools.permutations(range(4)) if [classes[suit] for suit in one] == classes]

    @classmethod
    def of(cls, sets: Sequence[int], ranges: Iterable["Range"], named: Collection[int] = ()) -> "Symmetry":
        """The exchanges that leave each set of cards and each range as it is, and move none of the named suits."""
        pairs = {(a, b) for b in range(4) for a in range(b) if a not in named and b not in named}
        # Shifting a set by a suit's number puts that suit's cards where the spades were, so two suits can be compared.
        pairs = {(a, b) for a, b in pairs if all((cards >> a ^ cards >> b) & SPADES == 0 for cards in sets)}
        for hands in ranges:
            if pairs:  # finding a range's interchangeable suits takes time
                pairs &= hands.alike_suits
        earlier = [[a for a, b in pairs if b == suit] for suit in range(4)]
        return cls(tuple(max(alike, default=-1) for alike in earlier), math.prod(1 + len(alike) for alike in earlier))
