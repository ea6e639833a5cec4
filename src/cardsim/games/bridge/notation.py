"""Seats, holdings and point counts as a dealer script writes them."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from cardsim.model.cards import VALUE_LETTERS, Card, Suit
from cardsim.model.entry import whole_number
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Text
from cardsim.query.graph import INT32

SEATS = {"north": 0, "east": 1, "south": 2, "west": 3}
SUITS = {name: suit.value for suit in Suit for name in (suit.name.lower(), suit.name.lower()[:-1])}
ALL_RANKS = 2**13 - 1

_WORD = re.compile(r"[^\s,]+")
_HOLDING = re.compile(f"[SHDC][{VALUE_LETTERS}]*")
_CARD = re.compile(f"[{VALUE_LETTERS}][SHDC]")


def read_predeal(texts: Sequence[Text]) -> list[int]:
    """The 16 holdings that a predeal fixes, North's spades first: `south SAK, HQ2 north D432`."""
    holdings = [0] * 16
    seat = None
    for text in texts:
        for _, word in text.find_all(_WORD):
            if word.value in SEATS:
                seat = word.value
                continue
            if not _HOLDING.fullmatch(word.value):
                hint = did_you_mean(word.value, SEATS) or ": write the suit, then its ranks, as in SAKT2"
                raise word.error(f"{word.quoted} in the predeal is neither a seat nor a holding{hint}")
            if seat is None:
                raise word.error(f"the predeal needs a seat before {word.quoted}, as in 'south {word.value}'")
            for letter in word.value[1:]:
                card = Card.from_letters(letter, word.value[0])
                if any(held & rank_bit(card) for held in holdings[card.suit :: 4]):
                    raise word.error(f"predeal {text.quoted} gives the {card.name} twice")
                holdings[4 * SEATS[seat] + card.suit] |= rank_bit(card)
            if sum(held.bit_count() for held in hand_of(holdings, SEATS[seat])) > 13:
                raise word.error(f"with {word.quoted} the predeal gives {seat} more than 13 cards")
    if texts and not any(holdings):
        raise texts[0].error(f"predeal {texts[0].quoted} names no cards: write it as 'south SAK, HQ2'")
    return holdings


def read_pointcount(texts: Sequence[Text]) -> list[int]:
    """The points for each rank, from the ace down. Ranks that are left out count nothing."""
    words = [word for text in texts for _, word in text.find_all(_WORD)]
    if len(words) > 13:
        raise words[13].error(f"the pointcount has {len(words)} values, and there are only 13 ranks")
    return [whole_number(word, "a point count", *INT32) for word in words] + [0] * (13 - len(words))


def read_card(text: Text) -> Card:
    """A card in an expression: `AS`, `TC`."""
    if not _CARD.fullmatch(text.value):
        raise text.marked_error(f"{text.quoted} is not a card: write its rank, then its suit, as in AS or TC")
    return Card.from_letters(text.value)


def rank_bit(card: Card) -> int:
    """The card's bit in a holding."""
    return 1 << (card.value - 2)


def hand_of(holdings: Sequence[Any], seat: int) -> Sequence[Any]:
    """One seat's four of the 16 holdings."""
    return holdings[4 * seat : 4 * seat + 4]


def write_holding(holding: int) -> str:
    """The ranks of a holding, from the top: `AQ2`."""
    return "".join(VALUE_LETTERS[rank] for rank in range(12, -1, -1) if holding >> rank & 1)


def write_hands(holdings: Sequence[Any], deals: int) -> dict[str, Any]:
    """A column of dotted hands for each seat, `AQ8.AQ5.QJT.AQ52`, from a column for each holding."""
    import pyarrow.compute as pc

    return {
        name: pc.binary_join_element_wise(*map(_all_holdings().take, hand_of(holdings, seat)), ".")
        for name, seat in SEATS.items()
    }


@functools.cache
def _all_holdings() -> Any:
    import pyarrow as pa

    return pa.array([write_holding(holding) for holding in range(ALL_RANKS + 1)])
