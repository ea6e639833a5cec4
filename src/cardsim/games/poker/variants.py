"""The rules of each kind of poker, as data. The same kernels serve them all."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from cardsim.errors import offer
from cardsim.model.cards import Card, HandRanking, Suit
from cardsim.text.entry import Entry
from cardsim.text.keys import WORD_SEPARATOR
from cardsim.text.located import Text, plain

CLASSES = range(-4 << 13, 4 << 13, 1 << 13)
"""The top three bits of a strength's `major` value, for each ranking from a pair up. No pair shares the first."""

_USUAL = tuple(reversed(HandRanking))
_SHORT = (*_USUAL[:5], HandRanking.FULL_HOUSE, HandRanking.FLUSH, *_USUAL[7:])
_SHORT_TRIPS = (*_SHORT[:3], HandRanking.STRAIGHT, HandRanking.THREE_OF_A_KIND, *_SHORT[5:])


class Variant(NamedTuple):
    """A kind of poker: its deck, the cards that are dealt, how a hand is made and ranked, and how the pot is split."""

    title: str
    hole: int
    """The number of cards that each player has."""
    board: int = 5
    """The number of shared cards."""
    hand: Literal["best five", "two and three", "ace to five", "badugi"] = "best five"
    """`two and three` is Omaha's rule of exactly two hole cards. `ace to five` ignores straights and flushes."""
    order: tuple[HandRanking, ...] = _USUAL
    """The rankings, from the lowest."""
    lowest_value: int = 2
    """The lowest card in the deck: 6 in short deck."""
    lowball: bool = False
    """The lowest hand wins. The ace is then always high or always low, so it cannot make both kinds of straight."""
    split: bool = False
    """Half of the pot goes to the best low of eight or better, if there is one."""
    ordering: str | None = None
    """The file in `ranges/orderings` that ranks its starting hands for top percentages, if it has one."""

    @property
    def is_stud(self) -> bool:
        """Whether each player gets seven cards of their own, whose order matters."""
        return self.hole == 7

    @property
    def is_omaha(self) -> bool:
        """Whether exactly two hole cards must play."""
        return self.hand == "two and three"

    @property
    def aces_low(self) -> bool:
        """Whether the ace is always the lowest card."""
        return self.hand in ("ace to five", "badugi")

    @property
    def stripped(self) -> list[Card]:
        """The cards that its deck lacks."""
        return [Card(value, suit) for value in range(2, self.lowest_value) for suit in Suit]

    @property
    def rankings(self) -> tuple[str, ...]:
        """The names of the rankings, from the worst to hold. In lowball that is the reverse of `order`."""
        if self.hand == "badugi":
            return ("ONE_CARD", "TWO_CARDS", "THREE_CARDS", "BADUGI")
        return tuple(ranking.name for ranking in self.order[:: -1 if self.lowball else 1])

    @property
    def rules(self) -> dict[str, int]:
        """The arguments that the ranking kernels need for this variant: the fields of `RankingRules`."""
        movable = {
            "trips_class": HandRanking.THREE_OF_A_KIND,
            "straight_class": HandRanking.STRAIGHT,
            "flush_class": HandRanking.FLUSH,
            "full_house_class": HandRanking.FULL_HOUSE,
        }
        classes = {name: CLASSES[self.order.index(ranking) - 1] for name, ranking in movable.items()}
        return {"low_ace": 0 if self.lowball else 1 << (self.lowest_value - 2), **classes}

    @property
    def hand_seconds(self) -> float:
        """Roughly what it takes to rank one hand."""
        return 4e-9 if self.is_omaha else 1e-9


VARIANTS = {
    "holdem": Variant("hold'em", 2, ordering="holdem"),
    "short_deck": Variant("short deck", 2, order=_SHORT, lowest_value=6, ordering="short_deck"),
    "short_deck_trips_beat_straight": Variant(
        "short deck (trips beat a straight)",
        2,
        order=_SHORT_TRIPS,
        lowest_value=6,
        ordering="short_deck_trips_beat_straight",
    ),
    "omaha": Variant("Omaha", 4, hand="two and three", ordering="omaha"),
    "omaha_five": Variant("five-card Omaha", 5, hand="two and three", ordering="omaha"),
    "omaha_six": Variant("six-card Omaha", 6, hand="two and three", ordering="omaha"),
    "omaha_hi_lo": Variant("Omaha hi-lo", 4, hand="two and three", split=True, ordering="omaha_hi_lo"),
    "omaha_five_hi_lo": Variant("five-card Omaha hi-lo", 5, hand="two and three", split=True, ordering="omaha_hi_lo"),
    "courchevel": Variant("Courchevel", 5, hand="two and three", ordering="omaha"),
    "courchevel_hi_lo": Variant("Courchevel hi-lo", 5, hand="two and three", split=True, ordering="omaha_hi_lo"),
    "stud": Variant("stud", 7, 0, ordering="stud"),
    "stud_hi_lo": Variant("stud hi-lo", 7, 0, split=True, ordering="stud_hi_lo"),
    "razz": Variant("razz", 7, 0, hand="ace to five", lowball=True, ordering="razz"),
    "deuce_seven": Variant("deuce-to-seven", 5, 0, lowball=True),
    "five_card_draw": Variant("five-card draw", 5, 0),
    "ace_five": Variant("ace-to-five", 5, 0, hand="ace to five", lowball=True),
    "badugi": Variant("badugi", 4, 0, hand="badugi", lowball=True),
}
HOLDEM = VARIANTS["holdem"]

_OTHER_NAMES = {
    "holdem": "nlhe nlh lhe flhe texas_holdem",
    "short_deck": "six_plus",
    "omaha": "plo plo4 omaha4 omaha_hi",
    "omaha_five": "plo5 omaha5",
    "omaha_six": "plo6 omaha6",
    "omaha_hi_lo": "plo8 o8 flo8 omaha8",
    "omaha_five_hi_lo": "big_o",
    "stud": "seven_card_stud",
    "stud_hi_lo": "stud8",
    "deuce_seven": "deuce_to_seven",
    "ace_five": "ace_to_five",
}
VARIANT_NAMES = VARIANTS | {other: VARIANTS[name] for name, others in _OTHER_NAMES.items() for other in others.split()}
"""Every variant under its own name, and under the other names that players use."""
_BY_LETTERS = {name.replace("_", ""): variant for name, variant in VARIANT_NAMES.items()}


def find_variant(name: str) -> Variant | None:
    """The variant that has a name, ignoring case and the punctuation between its words.

    >>> find_variant("PLO-8") == find_variant("Omaha Hi/Lo") == VARIANTS["omaha_hi_lo"]
    True
    """
    return _BY_LETTERS.get(re.sub(WORD_SEPARATOR, "", plain(name).strip().lower()))


def read_variant(text: Text) -> Variant:
    """The variant that a text names."""
    if variant := find_variant(text.value):
        return variant
    raise text.error(f"unknown variant {text.quoted}{offer(text.value.strip(), VARIANT_NAMES)}")


def variant_of(entries: Mapping[str, Entry]) -> Variant:
    """A scenario's variant, which by default is hold'em."""
    return read_variant(entries["variant"].text()) if "variant" in entries else HOLDEM
