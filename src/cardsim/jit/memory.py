"""The memory that a program runs in: its rows, its tables and its workspaces."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.linking import MemoryUse, Words
from cardsim.jit.tables import table_of
from cardsim.model.kernel import Workspace
from cardsim.model.program import BLOCK_DEALS, LazyTable

ALIGNMENT = 128
"""That of the widest vector."""
_ROW_SLACK_BYTES = 128
"""A kernel may store a whole vector that starts at a row's end. The gap also spreads rows over the cache's sets."""


def row_bytes(bits: int) -> int:
    """The size of a row."""
    return BLOCK_DEALS * bits // 8 + _ROW_SLACK_BYTES


def aligned_bytes(size: int, *, zeroed: bool = False) -> npt.NDArray[np.uint8]:
    """Memory at an address that suits any vector. One that straddled two cache lines would be slower to load."""
    memory = (np.zeros if zeroed else np.empty)(size + ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % ALIGNMENT
    return memory[start : start + size]


class Memory:
    """That of one run of a program."""

    def __init__(self, row_bits: Sequence[int], uses: Sequence[MemoryUse], supplied: Mapping[str, Any]) -> None:
        """`supplied` has the arrays that instructions give by name."""
        self.row_addresses = self._make_rows(row_bits)
        self.arrays = [self._make_array(use, supplied) for use in uses]
        """One for each of the uses."""

    def _make_rows(self, row_bits: Sequence[int]) -> Words:
        *starts, end = itertools.accumulate(map(row_bytes, row_bits), initial=0)
        self._rows = aligned_bytes(end)
        return np.array(starts, np.int64) + self._rows.ctypes.data

    def _make_array(self, use: MemoryUse, supplied: Mapping[str, Any]) -> npt.NDArray[Any]:
        source = supplied[use.source] if isinstance(use.source, str) else use.source
        if isinstance(source, int) and isinstance(use.field, Workspace):
            entry = np.dtype(use.field.dtype)
            workspace: npt.NDArray[Any] = aligned_bytes(source * entry.itemsize, zeroed=use.field.zeroed).view(entry)
            return workspace
        if isinstance(source, bytes):
            return np.frombuffer(source, use.field.dtype)
        array: npt.NDArray[Any] = table_of(source) if isinstance(source, LazyTable) else source
        if array.dtype != np.dtype(use.field.dtype) or not array.flags.c_contiguous:
            raise TypeError(f"'{use.field.name}' must be a contiguous array of {use.field.dtype}, not of {array.dtype}")
        return array
