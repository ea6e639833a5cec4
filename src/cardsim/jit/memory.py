"""The memory that a program runs in: its rows, its tables and its workspaces."""

import ctypes
import functools
import itertools
import mmap
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.linking import MemoryUse
from cardsim.jit.tables import table_of
from cardsim.model.kernel import Cache, MemoryField, Workspace
from cardsim.model.program import BLOCK_DEALS, LazyTable

ALIGNMENT = 128
"""The alignment of the widest vector, in bytes."""
_ROW_SLACK_BYTES = 128
"""A kernel may store a whole vector that starts at a row's end. The gap also spreads rows over the cache's sets."""
_LEAST_MAPPED_BYTES = 1 << 23
"""Zeroed memory of this size is mapped straight from the system, which supplies a page only once it is used."""


def row_bytes(bits: int) -> int:
    """The size of a row."""
    return BLOCK_DEALS * bits // 8 + _ROW_SLACK_BYTES


def address_of(array: npt.NDArray[Any]) -> int:
    """Where an array starts. The first way is several times as quick as NumPy's own."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type, unused-ignore]
    except (TypeError, ValueError):  # it is read-only, or empty
        return array.ctypes.data


def aligned_bytes(size: int, *, zeroed: bool = False) -> npt.NDArray[np.uint8]:
    """Memory at an address that suits any vector. One that straddled two cache lines would be slower to load."""
    if zeroed and size >= _LEAST_MAPPED_BYTES:
        return _mapped_zeros(size)
    memory = (np.zeros if zeroed else np.empty)(size + ALIGNMENT, np.uint8)
    start = -address_of(memory) % ALIGNMENT
    return memory[start : start + size]


def _mapped_zeros(size: int) -> npt.NDArray[np.uint8]:
    try:
        pages = mmap.mmap(-1, size) if sys.platform == "win32" else mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    except OSError:
        raise MemoryError from None
    return np.frombuffer(pages, np.uint8)


@functools.cache
def entry_type(field: MemoryField[Any]) -> np.dtype[Any]:
    """The type of an entry of a table or a workspace."""
    entry: np.dtype[Any] = np.dtype(field.dtype)
    return entry


def existing_array(use: MemoryUse, supplied: Mapping[str, Any]) -> npt.NDArray[Any]:
    """The array for a use that is not a new workspace."""
    source, entry = supplied[use.source] if isinstance(use.source, str) else use.source, entry_type(use.field)
    if isinstance(source, bytes):
        return np.frombuffer(source, entry)
    array: npt.NDArray[Any] = table_of(source) if isinstance(source, LazyTable) else source
    if array.dtype != entry or not array.flags.c_contiguous:
        raise TypeError(f"'{use.field.name}' must be a contiguous array of {use.field.dtype}, not of {array.dtype}")
    return array


class Memory:
    """The memory of a program on one thread.

    It takes only two allocations: one for the workspaces that start as zeros, and one for the rows and the others.
    """

    def __init__(self, row_bits: Sequence[int], uses: Sequence[MemoryUse], supplied: Mapping[str, Any]) -> None:
        """`supplied` has the arrays that instructions give by name."""
        self._uses = uses
        self._arrays: dict[int, npt.NDArray[Any]] = {}  # by the number of a use
        self._places: dict[int, tuple[bool, int]] = {}  # of each new workspace: whether it is zeroed, and its offset
        self._to_clear: list[npt.NDArray[Any]] = []  # the zeroed workspaces that lie in arrays of their own
        self.addresses = [0] * len(uses)
        """One for each of the uses."""
        *row_offsets, rows_end = itertools.accumulate(map(row_bytes, row_bits), initial=0)
        sizes = [rows_end, 0]
        for number, use in enumerate(uses):
            _, field, source = use
            if isinstance(source, bytes):  # a `c_char_p` points into the bytes themselves, which `uses` keeps alive
                self.addresses[number] = ctypes.c_void_p.from_buffer(ctypes.c_char_p(source)).value or 0
            elif isinstance(source, int) and isinstance(field, Cache):
                self._use_array(number, np.zeros(source, entry_type(field)))
            elif isinstance(source, int) and isinstance(field, Workspace):
                self._places[number] = field.zeroed, sizes[field.zeroed]
                sizes[field.zeroed] += -(-source * entry_type(field).itemsize // ALIGNMENT) * ALIGNMENT
            else:
                self._use_array(number, existing_array(use, supplied))
        self._areas = aligned_bytes(sizes[False]), aligned_bytes(sizes[True], zeroed=True)
        starts = list(map(address_of, self._areas))
        for number, (zeroed, offset) in self._places.items():
            self.addresses[number] = starts[zeroed] + offset
        self.row_addresses = [starts[False] + offset for offset in row_offsets]
        self.nbytes = sum(sizes) + sum(array.nbytes for array in self._arrays.values())
        """How much it keeps alive, besides the program."""
        self._is_unused = True

    def array(self, number: int) -> npt.NDArray[Any]:
        """The workspace of one of the uses."""
        if number not in self._arrays:
            (_, field, entries), (zeroed, offset) = self._uses[number], self._places[number]
            self._arrays[number] = np.ndarray(entries, entry_type(field), self._areas[zeroed], offset)
        return self._arrays[number]

    def clear(self) -> None:
        """Reset the `zeroed` workspaces for a new run."""
        if not self._is_unused:  # new memory is zero already, and to fill it would touch pages that may never be needed
            self._areas[True].fill(0)
        self._is_unused = False
        for array in self._to_clear:
            array.view(np.uint8).fill(0)

    def _use_array(self, number: int, array: npt.NDArray[Any]) -> None:
        self._arrays[number], self.addresses[number] = array, address_of(array)
        if isinstance(field := self._uses[number].field, Workspace) and field.zeroed:
            self._to_clear.append(array)
