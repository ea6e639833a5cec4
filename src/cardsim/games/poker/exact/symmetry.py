"""Which suits an enumeration need not tell apart."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardsim.games.poker.notation.cards import SPADES

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range


class Symmetry(NamedTuple):
    """Classes of suits, such that exchanging any within a class changes no answer."""

    twins: tuple[int, ...]
    """For each suit, the one before it in its class, or -1."""
    ways: int
    """How many exchanges there are, that of nothing included."""

    @classmethod
    def of(cls, sets: Sequence[int], ranges: Iterable["Range"], named: Iterable[int] = ()) -> "Symmetry":
        """What leaves some sets of cards and some ranges as they are, and moves no suit that is named."""
        pairs = {(a, b) for b in range(4) for a in range(b) if all((s >> a ^ s >> b) & SPADES == 0 for s in sets)}
        pairs = {pair for pair in pairs if not set(pair) & set(named)}
        for hands in ranges:
            pairs = pairs and pairs & hands.alike_suits
        earlier = [[a for a, b in pairs if b == suit] for suit in range(4)]
        return cls(tuple(max(alike, default=-1) for alike in earlier), math.prod(1 + len(alike) for alike in earlier))
