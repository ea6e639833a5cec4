"""Turn instructions into frames: the words that each kernel reads as `call`.

A field has one word in its kernel's frame, with its value or its address. A list has two: the address of its items,
and their number. The addresses differ for each machine, so the rest is laid out once and they are filled in later.
"""

import array
import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.kernel import Kernel, MemoryField, RowField, Workspace
from cardsim.model.program import Instruction

KERNEL_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
"""A kernel as C sees it: it takes the addresses of a frame and of the block."""

Words: TypeAlias = "array.array[int]"


class MemoryUse(NamedTuple):
    """A table or a workspace of one instruction."""

    instruction: int
    field: MemoryField[Any]
    source: Any
    """As the instruction gives it."""


class LinkedFrames(NamedTuple):
    """Frames that kernels can be called with, for as long as this and the memory that they point to last."""

    words: Words
    items: Words
    """The items of all the lists."""
    addresses: list[int]
    """The address of each frame."""


_slots_of: dict[type[Kernel], list[tuple[Any, bool, bool, bool]]] = {}


def _slots(kernel: type[Kernel]) -> list[tuple[Any, bool, bool, bool]]:
    """Each field, with whether it is a list, whether it is a row, and whether it is a table or a workspace."""
    if kernel not in _slots_of:
        _slots_of[kernel] = [
            (field, field.is_list, isinstance(field, RowField), isinstance(field, MemoryField))
            for field in kernel.fields.values()
        ]
    return _slots_of[kernel]


class Frames:
    """The frames of some instructions, without their addresses."""

    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self.memory: list[MemoryUse] = []
        self.workspaces: dict[tuple[int, str], int] = {}
        """The place in `memory` of each workspace, by its instruction and its name."""
        items: list[int] = []
        frames: list[int] = []
        # The words that are to hold addresses: of rows, of tables and workspaces, and of the items of lists.
        self._row_items: list[int] = []
        self._row_fields: list[int] = []
        self._memory_words: list[tuple[bool, int]] = []  # whether each is an item, and its place
        self._list_fields: list[int] = []
        self._starts: list[int] = []
        for number, (kernel, values, _) in enumerate(instructions):
            self._starts.append(len(frames))
            for (field, is_list, is_row, is_memory), value in zip(_slots(kernel), values, strict=True):
                if is_list:
                    self._list_fields.append(len(frames))
                    frames += 8 * len(items), len(value)
                    places = range(len(items), len(items) + len(value))
                    items += [0] * len(value) if is_memory else value
                    if is_row:
                        self._row_items += places
                    elif is_memory:
                        self._memory_words += [(True, place) for place in places]
                        self.memory += [MemoryUse(number, field, item) for item in value]
                elif is_memory:
                    if isinstance(field, Workspace):
                        self.workspaces[number, field.name] = len(self.memory)
                    self._memory_words.append((False, len(frames)))
                    self.memory.append(MemoryUse(number, field, value))
                    frames.append(0)
                else:
                    if is_row:
                        self._row_fields.append(len(frames))
                    frames.append(value)
        self._items, self._frames = items, frames

    def link(self, rows: Sequence[int], memory: Sequence[int]) -> LinkedFrames:
        """Fill in the address of each row, and of each use of memory."""
        items, frames = self._items.copy(), self._frames.copy()
        for place in self._row_items:
            items[place] = rows[items[place]]
        for place in self._row_fields:
            frames[place] = rows[frames[place]]
        for (is_item, place), address in zip(self._memory_words, memory, strict=True):
            (items if is_item else frames)[place] = address
        item_words = array.array("q", items)
        first_item, _ = item_words.buffer_info()
        for place in self._list_fields:
            frames[place] += first_item
        frame_words = array.array("q", frames)
        first_frame, _ = frame_words.buffer_info()
        return LinkedFrames(frame_words, item_words, [first_frame + 8 * start for start in self._starts])
