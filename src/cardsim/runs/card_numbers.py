"""Turn the hands of kept deals from text into a column of `Card.number` for each card."""

import itertools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError, quote
from cardsim.model.cards import VALUE_LETTERS, Suit
from cardsim.model.columns import free_name

_SUIT_SIZE = len(VALUE_LETTERS)


def _lookup(numbers: dict[str, int]) -> Any:
    """An array with each letter's number at its ASCII code."""
    table = np.zeros(256, np.int16)
    table[list(map(ord, numbers))] = list(numbers.values())
    return table


_RANKS = _lookup({letter: VALUE_LETTERS.index(letter.replace("0", "T")) for letter in VALUE_LETTERS + "0"})
_SUITS = _lookup({suit.letter: suit.value for suit in Suit})


def _letters(hands: Any) -> Any:
    """A matrix with the ASCII codes of each hand in a row. The hands of one column all have the same length."""
    text = pc.binary_join(pa.LargeListArray.from_arrays([0, len(hands)], hands.combine_chunks()), "")[0].as_buffer()
    return np.frombuffer(text, np.uint8).reshape(len(hands), -1)


def _poker_numbers(hands: Any) -> Any:
    """Hands such as `AsTh`, or `As 0h` in the course's format. With no deals, the number of cards is not known."""
    if not len(hands):
        return np.empty((0, 0), np.int16)
    letters = _letters(hands)
    letters = letters[:, letters[0] != ord(" ")]
    return _SUITS[letters[:, 1::2]] * _SUIT_SIZE + _RANKS[letters[:, ::2]]


def _bridge_numbers(hands: Any) -> Any:
    """Hands such as `AQ8.AQ5.QJT.AQ52`, in which the suits come in the order of their numbers."""
    if not len(hands):
        return np.empty((0, _SUIT_SIZE), np.int16)
    letters = _letters(hands)
    is_dot = letters == ord(".")
    numbers = is_dot.cumsum(axis=1, dtype=np.int16) * _SUIT_SIZE + _RANKS[letters]
    return numbers[~is_dot].reshape(len(hands), -1)


class _Notation(NamedTuple):
    """How a game's kept deals have their cards."""

    column: re.Pattern[str]
    """The names of the columns of hands, which come straight after `deal`."""
    numbers: Callable[[Any], Any]
    """From such a column to a matrix with a row for each deal and a column for each card."""


_NOTATIONS = {
    "poker": _Notation(re.compile("p[0-9]+|board[0-9]*"), _poker_numbers),
    "bridge": _Notation(re.compile("north|east|south|west"), _bridge_numbers),
}


def with_card_numbers(deals: Any, game: str, scenario: str) -> Any:
    """An Arrow table of kept deals, with `north_1`, `north_2` and so on in place of `north`, and likewise each hand."""
    if game not in _NOTATIONS:
        raise InputError(
            f"cards='numbers' is for poker and bridge, and {quote(scenario)} is of the game {quote(game)}, "
            "whose cards have no Card.number: leave it out"
        )
    notation = _NOTATIONS[game]
    first, *others = deals.column_names
    hands = list(
        itertools.takewhile(lambda name: notation.column.fullmatch(name) and deals[name].type == "string", others)
    )
    columns = {first: deals[first]}
    for hand in hands:
        for place, numbers in enumerate(np.ascontiguousarray(notation.numbers(deals[hand]).T), 1):
            columns[free_name(f"{hand}_{place}", others)] = numbers
    columns |= {name: deals[name] for name in others[len(hands) :]}
    return pa.table(columns, metadata=deals.schema.metadata)
