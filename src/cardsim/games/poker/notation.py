"""Cards and placeholders, from text and back to it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.cards import Card, Suit
from cardsim.model.text import Text

Slot: TypeAlias = Card | int
"""A known card, or the number of one that is dealt."""

_TOKEN = re.compile(
    r"(?P<card>(?:10|[02-9TJQKA])[shdc♠♥♦♣♤♡♢♧])\ufe0f?|\?(?P<number>[0-9]{1,100})|[^\s,]+", re.IGNORECASE
)


class Token(NamedTuple):
    """A card or a placeholder, as it was written."""

    slot: Slot
    text: Text


def is_cards(text: Text) -> bool:
    """Whether a text has nothing but cards and placeholders."""
    return all(match["card"] or match["number"] for match, _ in text.find_all(_TOKEN))


def read_tokens(text: Text) -> list[Token]:
    """Cards and `?n` placeholders, with or without blanks or commas between them."""
    tokens = []
    for match, at in text.find_all(_TOKEN):
        if match["card"]:
            tokens.append(Token(Card.from_letters(match["card"]), at))
        elif match["number"]:
            tokens.append(Token(int(match["number"]), at))
        elif match[0].startswith("?"):
            raise at.error(f"the placeholder in {text.quoted} needs a number, as in ?0")
        else:
            within = "" if at.value == text.value.strip() else f" in {text.quoted}"
            raise at.error(f"{at.quoted}{within} is not a card: write a value and a suit, such as As, Td or 0d")
    return tokens


def card_code(card: Card) -> int:
    """A card as the kernels know it."""
    return 4 * (card.value - 2) + card.suit


def write_hands(hands: Mapping[str, Sequence[Slot]], course: bool, dealt: Sequence[Any], deals: int) -> dict[str, Any]:
    """A column of text for each hand, from a column of codes for each dealt card."""
    import pyarrow as pa
    import pyarrow.compute as pc

    spec, separator = ("", " ") if course else ("T", "")
    pack = pa.array([format(Card(value, suit), spec) for value in range(2, 15) for suit in Suit])

    def column(slot: Slot) -> Any:
        return pa.repeat(format(slot, spec), deals) if isinstance(slot, Card) else pack.take(dealt[slot])

    return {name: pc.binary_join_element_wise(*map(column, slots), separator) for name, slots in hands.items()}
