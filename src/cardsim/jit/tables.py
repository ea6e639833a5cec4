"""The `LazyTable`s that this process has. All its threads share them."""

import pkgutil
import threading
import weakref
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.model.program import LazyTable, SlowTable

Array: TypeAlias = npt.NDArray[Any]

_MOST_QUICK_BYTES, _MOST_SLOW_BYTES = 1_000_000_000, 200_000_000
"""How much is cached of each kind of table. A run also holds on to the slow tables that it still needs."""

_lock = threading.Lock()
_making = threading.RLock()
_in_memory: "weakref.WeakValueDictionary[LazyTable, Array]" = weakref.WeakValueDictionary()
_recent_quick: dict[LazyTable, Array] = {}
_recent_slow: dict[LazyTable, Array] = {}


def table_of(table: LazyTable) -> Array:
    """A table's array. If it is not in memory, it is made in the calling thread."""
    if (array := find_table(table)) is not None:
        return array
    with _making:
        if (array := find_table(table)) is not None:
            return array
        made = pkgutil.resolve_name(table.function)(*table.args)
        return add_table(table, made(0, table.rows) if isinstance(table, SlowTable) else made)


def find_table(table: LazyTable) -> Array | None:
    """A table's array, or None if it is not in memory."""
    with _lock:
        array = _in_memory.get(table)
        if table in (recent := _recent_like(table)):
            recent[table] = recent.pop(table)
        return array


def add_table(table: LazyTable, array: Array) -> Array:
    """Cache a table, and return the process's one array of it. It can be found for as long as anything holds that."""
    with _lock:
        recent = _recent_like(table)
        recent[table] = array = _in_memory.setdefault(table, array)
        room = _MOST_SLOW_BYTES if recent is _recent_slow else _MOST_QUICK_BYTES
        excess = sum(kept.nbytes for kept in recent.values()) - room
        while excess > 0 and len(recent) > 1:
            excess -= recent.pop(next(iter(recent))).nbytes
        return array


def rows_from_bytes(table: SlowTable, content: bytes) -> Array:
    """Rows of a slow table, from the bytes in which they were saved or sent."""
    return np.frombuffer(content, "<i4").reshape(-1, table.row_length)


def _recent_like(table: LazyTable) -> dict[LazyTable, Array]:
    return _recent_slow if isinstance(table, SlowTable) else _recent_quick
