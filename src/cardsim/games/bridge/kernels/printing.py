"""Write boards as text, by a template from `cardsim.games.bridge.boards.layouts`."""

import numpy as np

from cardsim.games.bridge.boards.layouts import PartKind
from cardsim.games.bridge.kernels.declarations import LOW_RANKS, PrintBoards
from cardsim.jit.intrinsics import copy_32_bytes, popcount
from cardsim.jit.kernel import Block, at_address, inline

_SPACE, _DASH, _DOT, _ZERO = b" -.0"
_TEN = np.uint64(10)
"""It has no sign, which makes dividing by it quicker."""


def print_boards(call: PrintBoards, block: Block) -> None:
    """Write each part of the template for each board. What is copied past the end of the text is overwritten later."""
    text, letters, end = call.text, call.template_text, 0
    boards = at_address(call.boards_address, np.int64)
    for board in range(call.board_count):
        for number in range(call.part_count):
            part = call.parts[number]
            cell = board * call.column_count + part.column
            kind, value, start, length = part.kind, boards[cell], part.text_start, part.text_length
            if kind == PartKind.HAND:
                for suit in range(4):
                    end = _holding(text, end, boards[cell + suit], call.ranks_text, 1) + 1
                    text[end - 1] = _DOT
                end -= 1
            elif kind == PartKind.HOLDING:
                end = _holding(text, end, value, call.ranks_text, 1)
            elif kind == PartKind.CHOICE:
                if value != part.size:
                    continue
            elif kind == PartKind.NUMBER:
                end = _number(text, end, value, part.size)
            elif kind == PartKind.CELL:
                stop = _holding(text, end, value, call.spaced_ranks_text, 2)
                copy_32_bytes(text, stop, letters, 0)
                text[stop] = _SPACE if value else _DASH
                end = max(stop, end + max(part.size, 2))
            elif kind == PartKind.SUIT:
                if not value:
                    continue
                text[end] = part.size
                end = _holding(text, end + 1, value, call.ranks_text, 1)
            elif kind == PartKind.REPLACE:
                end -= 1
            copy_32_bytes(text, end, letters, start)
            place = 32
            while place < length:
                copy_32_bytes(text, end + place, letters, start + place)
                place += 32
            end += length
    call.text_length[0] = end


@inline
def _holding(text: list[int], end: int, holding: int, ranks_text: list[int], step: int) -> int:
    """Write a holding's high ranks and then its low ones, `step` bytes each, and return the new end of the text."""
    high, low = holding >> LOW_RANKS, holding & 2**LOW_RANKS - 1
    copy_32_bytes(text, end, ranks_text, 32 * (2**LOW_RANKS + high))
    copy_32_bytes(text, end + step * popcount(high), ranks_text, 32 * low)
    return int(end + step * popcount(holding))


@inline
def _number(text: list[int], end: int, value: int, width: int) -> int:
    """Write a number, aligned to the right of a width, and return the new end of the text."""
    length, rest, power = 1 + (value < 0), np.uint64(abs(value)), _TEN
    while power <= rest:
        length, power = length + 1, power * _TEN
    while width > length:
        text[end] = _SPACE
        end, width = end + 1, width - 1
    for place in range(length - 1, -1, -1):
        text[end + place], rest = _ZERO + int(np.int64(rest % _TEN)), rest // _TEN
    if value < 0:
        text[end] = _DASH
    return end + length
