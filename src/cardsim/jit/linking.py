"""Turn instructions into frames: the words that each kernel reads as `call`.

A field has one word in its kernel's frame, with its value or its address. A list has two: the address of its items,
and their number. The addresses differ for each chunk, so the rest is laid out once and they are filled in later.
"""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.model.kernel import Kind, MemoryField
from cardsim.model.program import Instruction

KERNEL_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
"""A kernel as C sees it: it takes the addresses of a frame and of the block."""

Words: TypeAlias = npt.NDArray[np.int64]
_MEMORY_KINDS = (Kind.TABLE, Kind.WORKSPACE)


class MemoryUse(NamedTuple):
    """A table or a workspace of one instruction."""

    instruction: int
    field: MemoryField[Any]
    source: Any
    """As the instruction gives it."""


class Frames:
    """The frames of some instructions, without their addresses."""

    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self.memory: list[MemoryUse] = []
        words, starts = list[int](), list[int]()
        row_words, list_words, memory_words = list[int](), list[int](), list[int]()
        items: tuple[Any, ...]
        for number, (kernel, values, _) in enumerate(instructions):
            starts.append(slot := len(words))
            words += [0] * kernel.frame_words
            for field, value in zip(kernel.fields.values(), values, strict=True):
                first, items = slot, (value,)
                if field.is_list:
                    first, items = len(words), value
                    list_words.append(slot)
                    words[slot : slot + 2] = 8 * first, len(items)
                slot += 1 + field.is_list
                if field.kind in _MEMORY_KINDS:
                    assert isinstance(field, MemoryField)
                    self.memory += (MemoryUse(number, field, item) for item in items)
                    memory_words += range(first, first + len(items))
                    items = (0,) * len(items)
                elif field.kind is not Kind.ARGUMENT:
                    row_words += range(first, first + len(items))
                words[first : first + len(items)] = items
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
