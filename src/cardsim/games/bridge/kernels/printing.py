"""Write boards as text, by a template from `cardsim.games.bridge.layouts`."""

import numpy as np

from cardsim.games.bridge.layouts import Field
from cardsim.lanes.intrinsics import as_scalars, copy_32_bytes
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.model.cards import VALUE_LETTERS

_SPACE, _DASH, _ZERO = b" -0"
_RANK_LETTERS = tuple(VALUE_LETTERS.encode())


def print_boards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Fill the template for each board. The number of bytes written is left in the first arg.

    rows: a table of 64-bit values, with a row for each board; the template's text, which starts with 32
    blanks. args: the boards; the table's columns; the fields. data: each field's kind, column and three integers.
    """
    text, table, letters = as_scalars(out[0], np.uint8), as_scalars(rows[0], np.int64), as_scalars(rows[1], np.uint8)
    end = 0
    for board in range(args[0]):
        for at in range(0, 5 * args[2], 5):
            kind, value, a, b = data[at], table[board * args[1] + data[at + 1]], data[at + 2], data[at + 3]
            if kind == Field.TEXT or (kind == Field.CHOICE and value == data[at + 4]):
                for place in range(0, b, 32):  # what is copied past the end is overwritten
                    copy_32_bytes(text, end + place, letters, a + place)
                end += b
            elif kind == Field.NUMBER:
                end = _number(text, end, value, a)
            elif kind == Field.HOLDING:
                end = _holding(text, end, value, 1)
            elif kind == Field.CELL:
                copy_32_bytes(text, end, letters, 0)
                stop = _holding(text, end, value, 2)
                text[stop] = _SPACE if value else _DASH
                end = max(stop, end + max(a, 2))
            elif kind == Field.SUIT and value:
                text[end] = a
                end = _holding(text, end + 1, value, 1) + 1
                text[end - 1] = b
            elif kind == Field.REPLACE:
                text[end - 1] = a
    args[0] = end


@inline
def _holding(text: Integers, end: int, holding: int, step: int) -> int:
    """Every rank is written, and only those that are held are stepped past: there is no branch to mispredict."""
    for rank in range(12, -1, -1):
        text[end] = _RANK_LETTERS[rank]
        end += step * (holding >> rank & 1)
    return end


@inline
def _number(text: Integers, end: int, value: int, width: int) -> int:
    if 0 <= value <= 9 and width <= 1:
        text[end] = _ZERO + value
        return end + 1
    length, rest = 1 + (value < 0), abs(value) // 10
    while rest:
        length, rest = length + 1, rest // 10
    for _ in range(width - length):
        text[end] = _SPACE
        end += 1
    rest = abs(value)
    for place in range(length - 1, -1, -1):
        text[end + place], rest = _ZERO + rest % 10, rest // 10
    if value < 0:
        text[end] = _DASH
    return end + length
