"""Write boards as text, by a template from `cardsim.games.bridge.boards.layouts`."""

from cardsim.games.bridge.boards.layouts import PartKind
from cardsim.games.bridge.kernels.declarations import PrintBoards
from cardsim.jit.intrinsics import copy_32_bytes
from cardsim.jit.kernel import Block, inline
from cardsim.model.cards import VALUE_LETTERS

_SPACE, _DASH, _ZERO = b" -0"
_RANK_LETTERS = tuple(VALUE_LETTERS.encode())


def print_boards(call: PrintBoards, block: Block) -> None:
    """Write each part of the template for each board."""
    text, letters, end = call.text, call.template_text, 0
    for board in range(call.board_count):
        for number in range(call.part_count):
            part = call.parts[number]
            kind, value = part.kind, call.boards[board * call.column_count + part.column]
            if kind == PartKind.TEXT or (kind == PartKind.CHOICE and value == part.size):
                start, length = part.text_start, part.text_length
                for place in range(0, length, 32):  # what is copied past the end is overwritten
                    copy_32_bytes(text, end + place, letters, start + place)
                end += length
            elif kind == PartKind.NUMBER:
                end = _number(text, end, value, part.size)
            elif kind == PartKind.HOLDING:
                end = _holding(text, end, value, 1)
            elif kind == PartKind.CELL:
                copy_32_bytes(text, end, letters, 0)
                stop = _holding(text, end, value, 2)
                text[stop] = _SPACE if value else _DASH
                end = max(stop, end + max(part.size, 2))
            elif kind == PartKind.SUIT and value:
                text[end] = letters[part.text_start]
                end = _holding(text, end + 1, value, 1) + 1
                text[end - 1] = letters[part.text_start + part.text_length - 1]
            elif kind == PartKind.REPLACE:
                text[end - 1] = letters[part.text_start]
    call.text_length[0] = end


@inline
def _holding(text: list[int], end: int, holding: int, step: int) -> int:
    """Write a holding's ranks, `step` bytes apart, and return the new end of the text.

    Every rank is written, but the end moves on only for those that are held, so there is no branch to mispredict.
    """
    for rank in range(12, -1, -1):
        text[end] = _RANK_LETTERS[rank]
        end += step * (holding >> rank & 1)
    return end


@inline
def _number(text: list[int], end: int, value: int, width: int) -> int:
    """Write a number, aligned to the right of a width, and return the new end of the text."""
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
