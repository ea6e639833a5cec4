"""Turn the hands that are given to `cardsim.evaluate` into checked arrays of card numbers."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.errors import InputError, plural
from cardsim.games.poker.notation.cards import CARD_LETTERS, pasted, read_cards_and_unknowns
from cardsim.model.cards import Card
from cardsim.text.located import Source, Text

Numbers: TypeAlias = npt.NDArray[np.integer[Any]]
"""An array with a row for each hand, which holds the `Card.number` of each of its cards."""

_NUMBERS = {letters: Card.from_letters(letters).number for letters in CARD_LETTERS}


def read_hands(given: object, name: str) -> Numbers:
    """Read one hand or many. `name` is the argument that they came in, and an error gives it with the row at fault.

    >>> read_hands(["2s As", [Card.from_letters("Ac"), 13]], "hands").tolist()
    [[0, 12], [51, 13]]
    """
    if hasattr(given, "__array__") and (array := np.asarray(given)).dtype.kind not in "OUT":
        return _checked(array, name)
    items = [given] if isinstance(given, str) else _items(given, name)
    rows = [_numbers(item, f"{name}[{place}]" if items[0] is not given else name) for place, item in enumerate(items)]
    if rows and all(len(row) == 1 for row in rows):  # a list of single cards is one hand
        rows = [[number for (number,) in rows]]
    for place, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"{name}[{place}] has {plural(len(row), 'card')}, and {name}[0] has {len(rows[0])}: "
                "give those of each size in a call of their own"
            )
    return np.array(rows, np.int8).reshape(len(rows), len(rows[0]) if rows else 0)


def _checked(array: npt.NDArray[Any], name: str) -> Numbers:
    if array.dtype.kind not in "iu":
        raise InputError(f"{name}: card numbers are integers, and this array holds {array.dtype}")
    if array.ndim not in (1, 2):
        raise InputError(f"{name}: an array has a row for each hand, and this one has the shape {array.shape}")
    array = np.atleast_2d(array)
    if array.size and not 0 <= array.min() <= array.max() < 52:
        row, column = np.argwhere((array < 0) | (array >= 52))[0]
        raise InputError(f"{name}[{row}]: a card's number is from 0 to 51, not {array[row, column]}")
    return array


def _items(given: object, place: str) -> list[Any]:
    if hasattr(given, "__array__"):
        given = np.asarray(given).tolist()
    if not isinstance(given, Iterable) or isinstance(given, bytes | Mapping):
        raise InputError(f"{place}: expected cards, as text, Cards or their numbers, not {given!r:.60}")
    return list(given)


def _numbers(cards: object, place: str) -> list[int]:
    """The card numbers of one hand or one card, however it is given. `place` names it in errors."""
    if isinstance(cards, str):
        return _read_text(cards, place)
    if isinstance(cards, Card):
        return [cards.number]
    if isinstance(cards, numbers.Integral) and not isinstance(cards, bool):
        if not 0 <= int(cards) < 52:
            raise InputError(f"{place}: a card's number is from 0 to 51, not {cards}")
        return [int(cards)]
    items = _items(cards, place)
    if any(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        raise InputError(f"{place}: a hand is a list of cards, and this holds further lists")
    return [number for item in items for number in _numbers(item, place)]


def _read_text(text: str, place: str) -> list[int]:
    """The card numbers in a text. The usual spelling is looked up first, which is many times quicker than parsing."""
    try:
        return [_NUMBERS[word[at : at + 2]] for word in text.split() for at in range(0, len(word), 2)]
    except KeyError:
        found = []
        for slot, at in read_cards_and_unknowns(pasted(Text.of(Source(text, place, None)))):
            if not isinstance(slot, Card):
                raise at.error(f"{at.quoted} is a placeholder, and only known cards can be ranked") from None
            found.append(slot.number)
        return found
