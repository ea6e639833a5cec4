"""Turn instructions into frames: the words that each kernel reads as `call`.

A field has one word in its kernel's frame, with its value or its address. A list has two: the address of its items,
and their number. The addresses differ for each chunk, so the rest is laid out once and they are filled in later.
"""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.model.kernel import Kernel, MemoryField, RowField
from cardsim.model.program import Instruction

KERNEL_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
"""A kernel as C sees it: it takes the addresses of a frame and of the block."""

Words: TypeAlias = npt.NDArray[np.int64]


class MemoryUse(NamedTuple):
    """A table or a workspace of one instruction."""

    instruction: int
    field: MemoryField[Any]
    source: Any
    """As the instruction gives it."""


_slots_of: dict[type[Kernel], list[tuple[Any, int, bool, bool]]] = {}


def _slots(kernel: type[Kernel]) -> list[tuple[Any, int, bool, bool]]:
    """Each field, with its offset in the frame, whether it is a row, and whether it is a table or a workspace."""
    if kernel not in _slots_of:
        _slots_of[kernel] = [
            (field, kernel.offsets[name], isinstance(field, RowField), isinstance(field, MemoryField))
            for name, field in kernel.fields.items()
        ]
    return _slots_of[kernel]


class Frames:
    """The frames of some instructions, without their addresses."""

    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self.memory: list[MemoryUse] = []
        words, starts = list[int](), list[int]()
        row_words, list_words, memory_words = list[int](), list[int](), list[int]()
        for number, (kernel, values, _) in enumerate(instructions):
            starts.append(start := len(words))
            words += [0] * kernel.frame_words
            for (field, offset, is_row, is_memory), value in zip(_slots(kernel), values, strict=True):
                slot = start + offset
                if field.is_list:  # its items follow the frame
                    places = range(len(words), len(words) + len(value))
                    words[slot], words[slot + 1] = 8 * places.start, len(value)
                    list_words.append(slot)
                    words += [0] * len(value) if is_memory else value
                    if is_row:
                        row_words += places
                    elif is_memory:
                        memory_words += places
                        self.memory += (MemoryUse(number, field, item) for item in value)
                elif is_memory:
                    memory_words.append(slot)
                    self.memory.append(MemoryUse(number, field, value))
                else:
                    words[slot] = value
                    if is_row:
                        row_words.append(slot)
        self._words, self._starts = np.array(words, np.int64), 8 * np.array(starts, np.int64)
        self._row_words, self._list_words, self._memory_words = (
            np.array(places, np.intp) for places in (row_words, list_words, memory_words)
        )

    def link(self, rows: Words, memory: Sequence[int]) -> tuple[Words, Words]:
        """The words, given the address of each row and of each use of memory; and the address of each frame."""
        words = self._words.copy()
        words[self._row_words] = rows[words[self._row_words]]
        words[self._list_words] += words.ctypes.data
        words[self._memory_words] = memory
        return words, self._starts + words.ctypes.data
