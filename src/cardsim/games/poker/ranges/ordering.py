"""Top percentages, such as `15%`. Hands are ranked by their equity against three random hands.

The files in `orderings/` give that equity for each class of starting hands, and `make orderings` works them out. An
Omaha hand of five or six cards is ranked by the mean over the four-card hands that it contains.
"""

import functools
import math
import re
from fractions import Fraction
from importlib import resources
from typing import NamedTuple

import numpy as np

from cardsim.errors import quote
from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.games.poker.ranges.subsets import Array, combine_subsets, set_index, suit_orders
from cardsim.games.poker.ranges.weights import NUMBER
from cardsim.games.poker.variants import Variant
from cardsim.text.located import Text

_BLANKS = r"[^\S\n]*+"
BAND = re.compile(
    rf"(?:top{_BLANKS})?(?:(?P<low>{NUMBER}){_BLANKS}%?{_BLANKS}-\s*+)?(?P<high>{NUMBER}){_BLANKS}%", re.IGNORECASE
)
"""`15%`, `top 15%`, `5%-10%` or `5-10%`."""


class PercentBand(NamedTuple):
    """A band of percentages: the hands that are in the top `high` of all hands, but not in the top `low`."""

    low: Fraction
    high: Fraction

    @classmethod
    def read(cls, item: Text, variant: Variant) -> "PercentBand":
        """Read a band from a text that starts with a match of `BAND`."""
        match = BAND.match(item.value)
        assert match
        if variant.ordering is None:
            raise item.marked_error(
                f"{variant.title} has no ordering for {item.quoted}: write patterns, as in [8-][8-]"
            )
        if rest := item.value[match.end() :]:
            raise item.marked_error(f"{item.quoted} {_why_not_a_band(match[0], rest)}")
        low, high = sorted(Fraction(match[end] or 0) / 100 for end in ("low", "high"))
        if high > 1 or low == high:
            raise item.marked_error(f"{item.quoted} is not a share of the hands: write 15%, or a band such as 5%-10%")
        return cls(low, high)

    def table(self, variant: Variant) -> Array:
        """Whether each starting hand lies in the band, by `set_index`.

        Hands with equal scores stay together. They are in a top share if the better hands alone do not fill it.
        """
        scores, at_least = _scores(variant)
        counts = [math.ceil(share * int(at_least[0])) for share in (self.high, self.low)]
        # For each end of the band, the highest score that at least so many hands reach.
        high_cutoff, low_cutoff = len(at_least) - np.searchsorted(at_least[::-1], counts) - 1
        within: Array = (scores >= int(high_cutoff)) & (scores < int(low_cutoff))
        return within


def _why_not_a_band(band: str, rest: str) -> str:
    """The cause and the remedy, for an item that has more text after its percentage."""
    if rest.startswith("%"):
        return f"has more than one % in a row: write {re.sub('%+', '%', band + rest)}"
    if re.fullmatch("(?i)[0-9]+h|vr", rest):  # as in ProPokerTools' 15%6h and 15%VR
        return f"names another program's ordering: write {band} for cardsim's"
    return f"has {quote(rest)} after its percentage: write {band}, and put a comma before any further item"


def ordered_cards(variant: Variant) -> int:
    """How many cards of a hand the ordering looks at: the hole cards, or the first three in stud."""
    return variant.hole if variant.board else 3


def ordering_name(variant: Variant) -> str:
    """The measure by which percentages rank hands, for `cardsim check`."""
    within = "the mean, over the four-card hands within, of the " if ordered_cards(variant) > 4 else ""
    return f"{within}equity against three random hands"


@functools.lru_cache(maxsize=2)
def _scores(variant: Variant) -> tuple[Array, Array]:
    """The score of each starting hand by `set_index`, and for each score the number of hands with at least that.

    A score is an equity in millionths. It is 0 for a hand with a card that the deck lacks, and those are not counted.
    """
    text = resources.files(__package__).joinpath("orderings", f"{variant.ordering}.txt").read_text("ascii")
    codes = {letters: code for code, letters in enumerate(CARD_LETTERS)}
    hands, equities = text.split()[::2], list(map(int, text.split()[1::2]))
    sets = np.array([sum(1 << codes[letters] for letters in re.findall("..", hand)) for hand in hands], np.int64)
    size = len(hands[0]) // 2
    scores = np.zeros(math.comb(52, size), np.int32)
    for exchanged in suit_orders(sets):
        scores[set_index(exchanged, size)] = equities
    for smaller in range(size, ordered_cards(variant)):
        scores = combine_subsets(scores, smaller, np.add)
        scores //= smaller + 1
    counts = np.zeros(int(scores.max()) + 2, np.int64)
    np.add.at(counts, scores, 1)
    counts[0] = 0
    return scores, counts[::-1].cumsum()[::-1]
