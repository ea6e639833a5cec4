"""Seats, cards and point counts as a dealer script writes them."""

import functools
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from cardsim.model.cards import SUIT_SYMBOLS, VALUE_LETTERS, Card, Suit
from cardsim.query.compiling.graph import INT32
from cardsim.text.entry import exact_number
from cardsim.text.located import Text

SEATS = {"north": 0, "east": 1, "south": 2, "west": 3}
SUITS = {name: suit.value for suit in Suit for name in (suit.name.lower(), suit.name.lower()[:-1])}
STRAINS = SUITS | {"notrump": 4, "notrumps": 4, "NT": 4}
STRAIN_NAMES = ("spades", "hearts", "diamonds", "clubs", "notrump")
"""The usual name of each strain, by its number."""
SIDES = {"NS": 0, "EW": 1}
VULNERABILITIES = ("None", "NS", "EW", "All")
VULNERABLE = {"none": 0, "ns": 1, "NS": 1, "ew": 2, "EW": 2, "all": 3, "both": 3}
"""From a word in a script to an index into `VULNERABILITIES`."""
ALL_RANKS = 2**13 - 1
"""The holding with all 13 cards."""
SMALL_RANKS = 2**8 - 1
"""The ranks below the ten, for which a player writes `x`."""

_WORD = re.compile(r"[^\s,]+")
_RANK = f"(?:10|[{VALUE_LETTERS}])"
_CARD = re.compile(f"({_RANK})([SHDC{SUIT_SYMBOLS}])|([{SUIT_SYMBOLS}])({_RANK})", re.IGNORECASE)
_SUIT_MARKS = f"SHDC{SUIT_SYMBOLS}"
_SUIT_MARK = re.compile(f"([{_SUIT_MARKS}])", re.IGNORECASE)
_LAST_ARGUMENT = re.compile(r"[^,()]+(?=\)+$)")


def read_pointcount(texts: Sequence[Text]) -> list[int | Fraction]:
    """The points for each rank, from the ace down. They may have decimals."""
    words = [word for text in texts for _, word in text.plain().find_all(_WORD)]
    if len(words) > 13:
        raise words[13].error(f"the pointcount has {len(words)} values, and there are only 13 ranks")
    return [exact_number(word, "a point count", INT32[1]) for word in words]


def read_card(text: Text) -> Card:
    """A card in an expression: `AS`, `Tc`, `10h`, `A♠` or `♠A`."""
    if not (card := _card(text.value)):
        raise text.marked_error(f"{text.quoted} is not a card: write its rank, then its suit, as in AS or TC")
    return card


def with_plain_card(call: str) -> str:
    """Respell the card at the end of a call as dealer writes it, so that all spellings share their results.

    >>> with_plain_card("hascard(north,10♥)")
    'hascard(north,TH)'
    """
    return _LAST_ARGUMENT.sub(lambda written: f"{_card(written[0]):T}".upper(), call)


def _card(written: str) -> Card | None:
    match = _CARD.fullmatch(written)
    return match and Card.from_letters(match[1] or match[4], match[2] or match[3])


def rank_bit(card: Card) -> int:
    """The card's bit in a holding."""
    return 1 << (card.value - 2)


def hand_of(holdings: Sequence[Any], seat: int) -> Sequence[Any]:
    """One seat's four holdings, out of a deal's 16."""
    return holdings[4 * seat : 4 * seat + 4]


def write_holding(holding: int) -> str:
    """The ranks of a holding, from the top: `AQ2`."""
    return "".join(VALUE_LETTERS[rank] for rank in range(12, -1, -1) if holding >> rank & 1)


def write_hands(holdings: Sequence[Any], deals: int) -> dict[str, Any]:
    """Turn 16 Arrow columns of holdings into a column for each seat, with hands such as `AQ8.AQ5.QJT.AQ52`."""
    import pyarrow.compute as pc

    return {
        name: pc.binary_join_element_wise(*map(all_holdings().take, hand_of(holdings, seat)), ".")
        for name, seat in SEATS.items()
    }


def split_hand(hand: str) -> list[str] | None:
    """Split a hand into the text of each suit's ranks, or give None if its suits are neither dotted nor named.

    >>> split_hand("AK3.-.JT98.7") == split_hand("SAK3.H.DJT98.C7") == split_hand("♦ J T 9 8 ♠ A K 3 ♣ 7")
    True
    """
    before, *named = _SUIT_MARK.split(hand)
    if not named:
        return [ranks.strip("-") for ranks in hand.split(".")] if hand.count(".") == 3 else None
    suits = {
        _SUIT_MARKS.index(mark.upper()) % 4: "".join(ranks.split()).strip("-.,:")
        for mark, ranks in zip(named[::2], named[1::2], strict=True)
    }
    return None if before.strip() or 2 * len(suits) < len(named) else [suits.get(suit, "") for suit in range(4)]


@functools.lru_cache(maxsize=1 << 14)
def read_holding(ranks: str) -> int:
    """The holding for some ranks, written in any order; -1 if one is repeated or is not a rank."""
    letters = ranks.upper().replace("10", "T")
    if len(set(letters) & set(VALUE_LETTERS)) < len(letters):
        return -1
    return sum(1 << VALUE_LETTERS.index(letter) for letter in letters)


@functools.cache
def all_holdings() -> Any:
    """The text of each holding, as an Arrow array."""
    import pyarrow as pa

    return pa.array([write_holding(holding) for holding in range(ALL_RANKS + 1)])
