"""Read cards as people write them: numbers, or playing cards such as `K`, `Qh` and `10♠`, in any kind of list.

An ace counts 1, a jack 11, a queen 12 and a king 13. Suits play no part.
"""

import itertools
import re
from collections.abc import Container, Iterable, Sequence
from typing import TypeAlias

from cardsim.errors import InputError, plural, quote
from cardsim.games.arithmetic.rules.bounds import MAX_CARDS, MAX_VALUE, checked_integer
from cardsim.games.arithmetic.rules.ruleset import PRESETS
from cardsim.model.cards import SUIT_SYMBOLS, Card
from cardsim.text.entry import read_number, whole_number
from cardsim.text.located import Source, Text
from cardsim.text.warnings import warn

CardLike: TypeAlias = int | str | Card
"""A card as a Python program may give it."""
Cards: TypeAlias = str | Iterable[CardLike]

LETTERS = {"A": 1, "T": 10, "J": 11, "Q": 12, "K": 13}

_MOST_WORDS = 2000
_SUIT = f"[shdcSHDC{SUIT_SYMBOLS}]"
_LETTER = "[ATJQKatjqk]"
_SUITED_RANK = f"(1[0-3]|[0-9]|{_LETTER})"
_FORMS = [re.compile(form) for form in (f"(10|[2-9]|{_LETTER})", _SUITED_RANK + _SUIT, _SUIT + _SUITED_RANK)]
"""A card with no suit, with the suit after it, and with the suit before it. One word must keep to one form."""
_RUN_TOGETHER = re.compile(f"10|[1-9]|{_LETTER}")

_LISTED_NUMBER = r"[1-9][0-9]{0,2}(?:,[0-9]{3}){0,2}?,0[0-9]{2}(?:,[0-9]{3}){0,2}(?![0-9])"
"""A number with thousands separators. `1,000` in a list is one number, since nobody writes a card as `000`."""
_ITEM = rf"""(?:{_LISTED_NUMBER}|[^\s,;()\[\]{{}}'"]++(?:'[0-9]++)*+)"""
_WORD = re.compile(rf"{_ITEM}(?:[^\S\n]*+(?:-|\.\.|(?<=\s)to|(?<=-)|(?<=\.\.))[^\S\n]*+(?=[0-9]|{_LETTER}\b){_ITEM})?")
_END = rf"(?:-?[0-9]|{_LETTER})"
_SPAN = re.compile(rf"\s*+({_END}[^-]{{0,40}}?)\s*+(?:(?<![eE])-|\.\.|to)\s*+({_END}.{{0,40}}?)\s*+")


def playing_cards(word: str) -> list[int]:
    """The values of the playing cards in one word. The list is empty if the word is not made of cards.

    >>> [playing_cards(word) for word in ("K", "10h", "A2JK", "AsKd", "jack")]
    [[13], [10], [1, 2, 11, 13], [1, 13], []]
    """
    for form in _FORMS:
        if not form.sub("", word):
            # cardsim writes the ten of diamonds as 0d.
            return [LETTERS.get(rank.upper()) or int(rank) or 10 for rank in form.findall(word)]
    return []


def list_words(texts: Iterable[Text]) -> list[Text]:
    """Split texts into the items of a list, dropping commas, brackets and quotes. A span such as `1-10` is one item."""
    found = (word for text in texts for _, word in text.plain().find_all(_WORD))
    if len(words := list(itertools.islice(found, _MOST_WORDS + 1))) > _MOST_WORDS:
        raise words[-1].error(f"a list may have {_MOST_WORDS:,} items, and this has more")
    return words


def read_value(text: Text, what: str, least: int, most: int) -> int:
    """Read a whole number, or the value of one playing card."""
    written = text.plain().value.strip()
    if read_number(written) is not None:
        return whole_number(text, what, least, most)
    if len(values := playing_cards(written)) != 1:
        raise text.error(f"{what} must be a whole number or a playing card, such as 7, K or Qh, not {text.quoted}")
    return values[0]


def read_span(text: Text, what: str, least: int, most: int) -> range:
    """Read one value, such as `7`, or a span in either direction, such as `1-10` or `K-A`."""
    text = text.plain()
    match = _SPAN.fullmatch(text.source.content, text.start, text.stop)
    ends = [Text(text.source, *match.span(end)) for end in (1, 2)] if match else [text]
    numbers = [read_value(end, what, least, most) for end in ends]
    return range(min(numbers), max(numbers) + 1)


def read_cards(words: Iterable[Text], most: int) -> list[int]:
    """Read the cards in a list. A word that can be a number is read as one: `25` is one card, and `2k` is 2,000."""
    cards = []
    for word in words:
        run_together = playing_cards(word.value) if read_number(word.value) is None else []
        cards += run_together or [read_value(word, "a card", 0, most)]
    return cards


def warn_of_hand_size(at: Text, words: Sequence[str], cards: Sequence[int], preset: str) -> None:
    """Warn of a hand that has more or fewer cards than its preset deals."""
    size = PRESETS[preset].deck.cards
    if len(cards) == size:
        return
    if len(separate_cards := _digits_as_cards(words)) == size:
        advice = f"write '{' '.join(separate_cards)}' if those are meant"
    else:
        advice = f"give {size}, or else give the rules without the preset's name"
    found = f"{quote(' '.join(words))} is {plural(len(cards), 'card')}"
    warn(at, "hand size", f"{found}, and a hand of {preset} has {size}: {advice}")


def warn_of_one_card(at: Text, words: Sequence[str], cards: Sequence[int], targets: Container[object]) -> None:
    """Warn of a hand such as `1346`: one card that is not the target, and whose digits were likely meant as cards."""
    if len(cards) == 1 and cards[0] not in targets and len(separate_cards := _digits_as_cards(words)) > 1:
        advice = f"write {quote(' '.join(separate_cards))} if those are meant"
        warn(at, "hand size", f"{quote(words[0])} is one card, worth {cards[0]:,}: {advice}")


def hand_from_argument(cards: Cards, target: int | None = None, preset: str | None = None) -> tuple[int, ...]:
    """Read the cards that a Python caller or the window passes: one text, or a list of numbers, texts and `Card`s."""
    if not isinstance(cards, Iterable):
        raise InputError(f"the cards are a list such as [1, 3, 4, 6], or text such as 'A 3 4 6', not {cards!r:.60}")
    values, words, typed = list[int](), list[str](), False
    for item in [cards] if isinstance(cards, str) else cards:
        if isinstance(item, str | Card):
            found = list_words([_argument_text(str(item), "cards")])
            if not found:
                raise InputError(f"cards: there is no card in {quote(str(item))}")
            values += read_cards(found, MAX_VALUE)
            words += [word.value for word in found]
            typed = True
        else:
            values.append(checked_integer(item, 0, MAX_VALUE, "a card"))
            words.append(str(values[-1]))
    checked_integer(len(values), 1, MAX_CARDS, "the number of cards")
    if preset:
        warn_of_hand_size(_argument_text("", "cards"), words, values, preset)
    elif typed:
        warn_of_one_card(_argument_text("", "cards"), words, values, [target])
    return tuple(values)


def target_from_argument(target: CardLike) -> int:
    """Read the target that a Python caller or the window passes."""
    if isinstance(target, str | Card):
        return read_value(_argument_text(str(target), "target"), "the target", -MAX_VALUE, MAX_VALUE)
    return checked_integer(target, -MAX_VALUE, MAX_VALUE, "the target")


def _argument_text(text: str, argument: str) -> Text:
    """Text whose errors name a function's argument in place of a file and a line."""
    return Text.of(Source(text, argument, None))


def _digits_as_cards(words: Sequence[str]) -> list[str]:
    """Read each digit or letter of the words as a card, and `10` as one card. The list is empty if that fails."""
    if any(_RUN_TOGETHER.sub("", word) for word in words):
        return []
    return [card for word in words for card in _RUN_TOGETHER.findall(word)]
