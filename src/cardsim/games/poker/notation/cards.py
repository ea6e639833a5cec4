"""Read and write cards and `?n` placeholders.

Inside poker a card is its *code*, `4 * rank + suit`, where the two is rank 0. A *set* of cards has a bit for each code.
"""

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
"""The most characters in one range or one file of hands. A weight for every hold'em combo takes a tenth of that."""
CARD_LETTERS = [value + suit for value in VALUE_LETTERS for suit in "shdc"]
"""The text of each card, by its code."""
SPADES = sum(1 << code for code in range(0, 52, 4))
"""The set of all the spades. Shifted left by a suit's number, it is the set of that suit."""
BINOMIAL_TABLE = array.array("q", (math.comb(n, k) for k in range(10) for n in range(64))).tobytes()
"""Entry `64 * k + n` is the number of ways to choose k cards from n. The index of a set is a sum of these."""

RANK = "(?ai:10|[02-9TJQKA])"
CARD = rf"(?:{RANK}(?ai:[shdc]| ?[{SUIT_SYMBOLS}]))"
"""A regular expression for one card."""

UNKNOWN_CARD = rf"(?:\?\?|\?(?={CARD}|(?![0-9]))|\.\.|__|[._](?!{CARD})|\*\*?|[xX]{{1,2}})"
"""A regular expression for one unknown card, such as `?` or `x`. The mark may be doubled, for the value and the suit.

A single point or underscore just before a card may be only a separator, so it is not taken for an unknown card.
"""

_JUNK = r"""[^\s,;\[\]{}()/|"'-][^\s,;]*"""
_PLACEHOLDER = r"\?(?P<number>[0-9]{1,100})(?![0-9])"
_TOKEN = re.compile(rf"(?P<card>{CARD})|{_PLACEHOLDER}|{_JUNK}")
_TOKEN_OR_MARK = re.compile(rf"(?P<card>{CARD})|(?P<mark>{UNKNOWN_CARD})|{_PLACEHOLDER}|{_JUNK}")
_ONLY_SLOTS = re.compile(rf"(?:{CARD}|\?[0-9]++|[\s,])*+")
_IN_QUOTES = re.compile(r"""\s*+(['"])([^'"]*+)\1\s*+""")


class WrittenCard(NamedTuple):
    """A card or a placeholder, with the text that it was read from."""

    slot: Slot
    text: Text


def pasted(text: Text) -> Text:
    """Clean up pasted cards or a range: use plain characters, and drop the quotes that a Windows shell leaves on."""
    if text.stop - text.start > MAX_NOTATION:
        raise text.error(f"cards or a range may have {MAX_NOTATION:,} characters, and {text.quoted} has more")
    text = text.plain()
    quoted = _IN_QUOTES.fullmatch(text.source.content, text.start, text.stop)
    return Text(text.source, *quoted.span(2)) if quoted else text


def is_cards(text: Text) -> bool:
    """Whether a text has nothing but cards and placeholders, and blanks or commas."""
    return bool(_ONLY_SLOTS.fullmatch(text.value))


def has_only_cards(text: Text) -> bool:
    """Whether `read_cards_and_unknowns` would find nothing else in a text."""
    return all(match.lastgroup for match, _ in text.find_all(_TOKEN_OR_MARK))


def read_cards(text: Text) -> Iterator[WrittenCard]:
    """Cards and `?n` placeholders, with or without blanks or punctuation between them: `[Kc 7d 2h] [5s]`."""
    for match, at in text.find_all(_TOKEN):
        yield WrittenCard(_slot(match, at, text), at)


def read_cards_and_unknowns(text: Text) -> Iterator[tuple[Slot | None, Text]]:
    """As `read_cards`, but also reads unknown cards, and gives None for them: `Kc 7d 2h ?? 5s`."""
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
    advice = (
        "a value of a sweep is written ${name}" if "$" in at.value else "write a value and a suit, such as As or Td"
    )
    raise at.error(f"{at.quoted}{within} is not a card: {advice}")


def card_code(card: Card) -> int:
    """A card's code, from 0 for the two of spades to 51 for the ace of clubs."""
    return 4 * (card.value - 2) + card.suit


def card_set(slots: Iterable[Slot | None]) -> int:
    """The set of the known cards among some slots."""
    return sum({1 << card_code(slot) for slot in slots if isinstance(slot, Card)})


def by_suit(cards: int) -> list[int]:
    """From a set of 52 bits to four holdings of 13 bits, one for each suit."""
    return [sum((cards >> 4 * rank + suit & 1) << rank for rank in range(13)) if cards else 0 for suit in range(4)]


def write_cards(codes: Iterable[int]) -> str:
    """The text of some cards, given their codes: `AhKd`."""
    return "".join(CARD_LETTERS[code] for code in codes)


def write_hands(hands: Mapping[str, Sequence[Slot]], course: bool, dealt: Sequence[Any], deals: int) -> dict[str, Any]:
    """For kept deals: make a column of text for each hand, given a column of codes for each dealt card."""
    import pyarrow as pa
    import pyarrow.compute as pc

    spec, separator = ("", " ") if course else ("T", "")
    pack = pa.array([format(Card(value, suit), spec) for value in range(2, 15) for suit in Suit])

    def column(slot: Slot) -> Any:
        return pa.repeat(format(slot, spec), deals) if isinstance(slot, Card) else pack.take(dealt[slot])

    return {name: pc.binary_join_element_wise(*map(column, slots), separator) for name, slots in hands.items()}
