"""Cards and placeholders, from text and back to it."""

import array
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.cards import SUIT_SYMBOLS, VALUE_LETTERS, Card, Suit
from cardsim.text.located import Text

Slot: TypeAlias = Card | int
"""A known card, or the number of one that is dealt."""

MAX_NOTATION = 200_000
"""The characters of one range, or of one file of hands. A weight for each hold'em combo takes a tenth of that."""
CARD_LETTERS = [value + suit for value in VALUE_LETTERS for suit in "shdc"]
"""By `card_code`."""
SPADES = sum(1 << code for code in range(0, 52, 4))
"""As a set, with a bit for each card. Shifted by a suit's number, it is that suit."""
BINOMIAL_TABLE = array.array("q", (math.comb(n, k) for k in range(10) for n in range(64))).tobytes()
"""Word `64 * k + n` is the number of ways to choose k cards of n. Sets of cards are numbered by these."""

RANK = "(?ai:10|[02-9TJQKA])"
CARD = rf"(?:{RANK}(?ai:[shdc]| ?[{SUIT_SYMBOLS}]))"
"""A pattern for one card."""

UNKNOWN_CARD = rf"(?:\?\?|\?(?={CARD}|(?![0-9]))|\.\.|__|[._](?!{CARD})|\*\*?|[xX]{{1,2}})"
"""A pattern for the mark of one card that is not known. The mark may stand twice, for the value and the suit.

One point or underscore just before a card may only part the cards, so it is no mark.
"""

_JUNK = r"""[^\s,;\[\]{}()/|"'-][^\s,;]*"""
_PLACEHOLDER = r"\?(?P<number>[0-9]{1,100})(?![0-9])"
_TOKEN = re.compile(rf"(?P<card>{CARD})|{_PLACEHOLDER}|{_JUNK}")
_TOKEN_OR_MARK = re.compile(rf"(?P<card>{CARD})|(?P<mark>{UNKNOWN_CARD})|{_PLACEHOLDER}|{_JUNK}")
_ONLY_SLOTS = re.compile(rf"(?:{CARD}|\?[0-9]++|[\s,])*+")
_IN_QUOTES = re.compile(r"""\s*+(['"])([^'"]*+)\1\s*+""")


class Token(NamedTuple):
    """A card or a placeholder, as it was written."""

    slot: Slot
    text: Text


def pasted(text: Text) -> Text:
    """Cards or a range in plain characters, without the quotes that a shell on Windows leaves around them."""
    if text.stop - text.start > MAX_NOTATION:
        raise text.error(f"cards or a range may have {MAX_NOTATION:,} characters, and {text.quoted} has more")
    text = text.plain()
    quoted = _IN_QUOTES.fullmatch(text.source.content, text.start, text.stop)
    return Text(text.source, *quoted.span(2)) if quoted else text


def is_cards(text: Text) -> bool:
    """Whether a text has nothing but cards and placeholders, and blanks or commas."""
    return bool(_ONLY_SLOTS.fullmatch(text.value))


def read_tokens(text: Text) -> Iterator[Token]:
    """Cards and `?n` placeholders, with or without blanks or punctuation between them: `[Kc 7d 2h] [5s]`."""
    for match, at in text.find_all(_TOKEN):
        yield Token(_slot(match, at, text), at)


def read_marked(text: Text) -> Iterator[tuple[Slot | None, Text]]:
    """As `read_tokens`, with None for the mark of an unknown card: `Kc 7d 2h ?? 5s`."""
    for match, at in text.find_all(_TOKEN_OR_MARK):
        yield None if match["mark"] else _slot(match, at, text), at


def _slot(match: re.Match[str], at: Text, whole: Text) -> Slot:
    if match["card"]:
        return Card.from_letters(match["card"])
    if match["number"]:
        return int(match["number"])
    if match[0].startswith("?"):
        raise at.error(f"the placeholder in {whole.quoted} needs a number, as in ?0")
    within = "" if at.value == whole.value.strip() else f" in {whole.quoted}"
    raise at.error(f"{at.quoted}{within} is not a card: write a value and a suit, such as As, Td or 0d")


def card_code(card: Card) -> int:
    """A card as the kernels know it."""
    return 4 * (card.value - 2) + card.suit


def card_set(slots: Iterable[Slot | None]) -> int:
    """The known cards among some slots, with a bit for each."""
    return sum({1 << card_code(slot) for slot in slots if isinstance(slot, Card)})


def write_cards(codes: Iterable[int]) -> str:
    """`AhKd`."""
    return "".join(CARD_LETTERS[code] for code in codes)


def write_hands(hands: Mapping[str, Sequence[Slot]], course: bool, dealt: Sequence[Any], deals: int) -> dict[str, Any]:
    """A column of text for each hand, from a column of codes for each dealt card."""
    import pyarrow as pa
    import pyarrow.compute as pc

    spec, separator = ("", " ") if course else ("T", "")
    pack = pa.array([format(Card(value, suit), spec) for value in range(2, 15) for suit in Suit])

    def column(slot: Slot) -> Any:
        return pa.repeat(format(slot, spec), deals) if isinstance(slot, Card) else pack.take(dealt[slot])

    return {name: pc.binary_join_element_wise(*map(column, slots), separator) for name, slots in hands.items()}
