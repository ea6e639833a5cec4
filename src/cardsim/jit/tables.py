"""Tables that take work to make. Each process makes one when a program first needs it, and all its threads share it."""

import importlib
import threading
from collections.abc import Iterator
from typing import Any

import numpy.typing as npt

from cardsim.model.program import LazyTable

_MOST_BYTES = 2_000_000_000
"""Past this, the tables that were used longest ago are let go."""

_lock = threading.RLock()
_tables: dict[LazyTable, npt.NDArray[Any]] = {}


def make_table(wanted: LazyTable) -> Iterator[None]:
    """Make a table unless it is there, pausing now and then. The caller may leave at any pause."""
    if wanted in _tables:
        return
    module, _, function = wanted.function.partition(":")
    for table in getattr(importlib.import_module(module), function)(*wanted.args):
        if table is None:
            yield
            continue
        with _lock:
            _tables[wanted] = table
            while len(_tables) > 1 and sum(kept.nbytes for kept in _tables.values()) > _MOST_BYTES:
                del _tables[next(iter(_tables))]


def table_of(wanted: LazyTable) -> npt.NDArray[Any]:
    """A table, made if need be."""
    with _lock:
        for _ in make_table(wanted):
            pass
        table = _tables[wanted] = _tables.pop(wanted)
        return table
