"""Read a column of hands, boards or dead cards. Each distinct cell is read once, and the usual spellings all at once.

Nothing is reported here. A cell that has a range or a mistake is only marked, and its row is read as a scenario later.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError
from cardsim.games.poker.notation.cards import CARD_LETTERS, card_set, pasted
from cardsim.games.poker.notation.piles import read_known_hand, read_pile, write_given_cards
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import VALUE_LETTERS
from cardsim.text.located import Source, Text

_CARD = "(?:[2-9TJQKAtjqka]|10)[shdcSHDC]"
_PILE_SEPARATORS = " ,[]"
"""A comma or a bracket can make a range of a player's cards, so in the usual spelling a hand has only spaces."""


class CardColumn(NamedTuple):
    """What each cell of a column holds."""

    cards: npt.NDArray[np.uint64]
    """The set of its known cards."""
    is_fixed: npt.NDArray[np.bool_]
    """Whether it is valid, and has only known and unknown cards. If not, the other fields mean nothing."""
    letters: Any
    """Its cards as results show them, in the order written, with `??` for an unknown one: an Arrow array of text."""


def read_hands(column: Any, variant: Variant) -> CardColumn:
    """Read an Arrow column of players. A null has no cards and stays null in `letters`."""
    return _read(column, variant, variant.hole, is_hand=True)


def read_piles(column: Any, variant: Variant, most_cards: int) -> CardColumn:
    """Read an Arrow column of boards or of dead cards. A null has no cards."""
    return _read(column.fill_null(""), variant, most_cards, is_hand=False)


def describe_piles(board: Any, dead: Any) -> list[Any]:
    """From the `letters` of boards and of dead cards to their parts of `Plan.summary`. Those with no card are null."""
    parts = []
    for name, cells, unknown in (("board", board, r"\?+$"), ("dead", dead, r"\?")):
        known = pc.replace_substring_regex(cells.cast(pa.string()), unknown, "")
        spaced = pc.replace_substring_regex(known, "..", r" \0")
        parts.append(pc.if_else(pc.equal(spaced, ""), None, pc.binary_join_element_wise(name, spaced, "")))
    return parts


def _read(column: Any, variant: Variant, most_cards: int, *, is_hand: bool) -> CardColumn:
    encoded = column.dictionary_encode()
    cells = encoded.dictionary.cast(pa.large_string())
    separators = " " if is_hand else _PILE_SEPARATORS
    gap = f"[{re.escape(separators)}]*"
    is_usual = pc.match_substring_regex(cells, f"^{gap}(?:{_CARD}{gap}){{{int(is_hand)},{most_cards}}}$")
    cards, is_fixed, letters = _read_usual(pc.if_else(is_usual, cells, ""), separators)

    unusual, others = pc.invert(is_usual), []
    for place in np.flatnonzero(unusual).tolist():
        found = _read_unusual(cells[place].as_py(), variant, most_cards, is_hand=is_hand)
        is_fixed[place], (cards[place], written) = found is not None, found or (0, "")
        others.append(written)
    if others:
        letters = pc.replace_with_mask(letters, unusual, pa.array(others, letters.type))
    is_fixed &= cards & np.uint64(card_set(variant.stripped)) == 0

    places = encoded.indices.fill_null(len(cells)).to_numpy()  # a null takes the entry that is appended below
    return CardColumn(
        np.append(cards, np.uint64(0))[places],
        np.append(is_fixed, True)[places],
        pa.DictionaryArray.from_arrays(encoded.indices, letters),
    )


def _read_usual(cells: Any, separators: str) -> CardColumn:
    """Read cells that are known to have only values, suits and separators."""
    for character in separators:
        cells = pc.replace_substring(cells, character, "")
    cells = pc.ascii_lower(pc.replace_substring(cells, "10", "t"))
    counts = pc.binary_length(cells).to_numpy() // 2
    ends = np.cumsum(counts)
    characters = np.frombuffer(cells.buffers()[2] or b"", np.uint8)[: 2 * counts.sum()]
    codes = 4 * _positions(VALUE_LETTERS.lower())[characters[::2]] + _positions("shdc")[characters[1::2]]

    # Each cell's set is the sum of its cards' bits. A card that is there twice carries, and leaves too few bits.
    running = np.append(np.uint64(0), np.cumsum(np.uint64(1) << codes))
    cards = running[ends] - running[ends - counts]
    spelt = np.array(CARD_LETTERS, "S2")[codes]
    offsets = pa.py_buffer(np.append(0, 2 * ends).astype(np.int64))
    letters = pa.LargeStringArray.from_buffers(len(cells), offsets, pa.py_buffer(spelt.tobytes()))
    return CardColumn(cards, np.bitwise_count(cards) == counts, letters)


def _positions(letters: str) -> npt.NDArray[np.uint8]:
    """A table from the byte of each letter to its position."""
    table = np.zeros(256, np.uint8)
    table[list(letters.encode())] = range(len(letters))
    return table


def _read_unusual(cell: str, variant: Variant, most_cards: int, *, is_hand: bool) -> tuple[int, str] | None:
    """The set and the letters of one cell, by the reader that scenarios use. It is None for a range or a mistake."""
    try:
        text = pasted(Text.of(Source(cell, "", None)))
        cards = read_known_hand(text, variant, {}) if is_hand else read_pile([text], "", {})
    except InputError:
        return None
    if cards is None or len(cards) > most_cards or (is_hand and not text.value.strip()):
        return None
    return card_set(cards), write_given_cards(cards, "")
