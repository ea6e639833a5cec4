"""Top percentages: hands in the order of their equity against three random hands.

`orderings/` has that equity for each class of starting hands; `make orderings` works it out. A hand with more
cards than those goes by the mean over the smaller hands within it.
"""

import functools
import math
import re
from fractions import Fraction
from importlib import resources
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.games.poker.ranges.subsets import Array, grow, number, suit_orders
from cardsim.games.poker.ranges.weights import NUMBER
from cardsim.games.poker.variants import Variant
from cardsim.text.located import Text

_BLANKS = r"[^\S\n]*+"
BAND = re.compile(
    rf"(?:top{_BLANKS})?(?:(?P<low>{NUMBER}){_BLANKS}%?{_BLANKS}-\s*+)?(?P<high>{NUMBER}){_BLANKS}%", re.IGNORECASE
)
"""`15%`, `top 15%`, `5%-10%` or `5-10%`."""


class Band(NamedTuple):
    """The hands within one top share of all hands, but not within a smaller one."""

    low: Fraction
    high: Fraction

    @classmethod
    def read(cls, item: Text, variant: Variant) -> "Band":
        """The band that a text begins with."""
        match = BAND.match(item.value)
        assert match
        if variant.ordering is None:
            raise item.marked_error(
                f"{variant.title} has no ordering for {item.quoted}: write patterns, as in [8-][8-]"
            )
        if match.end() < len(item.value):
            raise item.marked_error(f"{item.quoted} names another program's ordering: write {match[0]} for cardsim's")
        low, high = sorted(Fraction(match[end] or 0) / 100 for end in ("low", "high"))
        if high > 1 or low == high:
            raise item.marked_error(f"{item.quoted} is not a share of the hands: write 15%, or a band such as 5%-10%")
        return cls(low, high)

    def table(self, variant: Variant) -> Array:
        """Whether each set of `ordered_cards` lies in it. A class is in if those above it fall short of the share."""
        scores, above = _scores(variant)
        counts = [math.ceil(share * int(above[0])) for share in (self.high, self.low)]
        least, beyond = len(above) - np.searchsorted(above[::-1], counts)
        within: Array = (scores >= int(least) - 1) & (scores < int(beyond) - 1)
        return within


def ordered_cards(variant: Variant) -> int:
    """How many cards a starting hand has."""
    return variant.hole if variant.board else 3


def ordering_name(variant: Variant) -> str:
    """What percentages go by."""
    within = "the mean, over the four-card hands within, of the " if ordered_cards(variant) > 4 else ""
    return f"{within}equity against three random hands"


@functools.lru_cache(maxsize=2)
def _scores(variant: Variant) -> tuple[Array, Array]:
    """A score for each set of cards, 0 where the deck lacks one; and how many hands reach each score."""
    text = resources.files(__package__).joinpath("orderings", f"{variant.ordering}.txt").read_text("ascii")
    codes = {letters: code for code, letters in enumerate(CARD_LETTERS)}
    hands, equities = text.split()[::2], list(map(int, text.split()[1::2]))
    sets = np.array([sum(1 << codes[letters] for letters in re.findall("..", hand)) for hand in hands], np.int64)
    size = len(hands[0]) // 2
    scores = np.zeros(math.comb(52, size), np.int32)
    for exchanged in suit_orders(sets):
        scores[number(exchanged, size)] = equities
    for smaller in range(size, ordered_cards(variant)):
        scores = grow(scores, smaller, np.add)
        scores //= smaller + 1
    counts = np.zeros(int(scores.max()) + 2, np.int64)
    np.add.at(counts, scores, 1)
    counts[0] = 0
    return scores, counts[::-1].cumsum()[::-1]
