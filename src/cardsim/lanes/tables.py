"""Tables that take work to make. Each process makes one when a program first needs it, and all its threads share it."""

import importlib
import threading
from collections.abc import Iterator
from typing import Any

import numpy.typing as npt

from cardsim.model.program import Recipe

_MOST_BYTES = 2_000_000_000
"""Past this, the tables that were used longest ago are let go."""

_lock = threading.RLock()
_tables: dict[Recipe, npt.NDArray[Any]] = {}


def make_table(recipe: Recipe) -> Iterator[None]:
    """Make a table unless it is there, pausing now and then. The caller may leave at any pause."""
    if recipe in _tables:
        return
    module, _, function = recipe.function.partition(":")
    for table in getattr(importlib.import_module(module), function)(*recipe.args):
        if table is None:
            yield
            continue
        with _lock:
            _tables[recipe] = table
            while len(_tables) > 1 and sum(kept.nbytes for kept in _tables.values()) > _MOST_BYTES:
                del _tables[next(iter(_tables))]


def table_of(recipe: Recipe) -> npt.NDArray[Any]:
    """A table, made if need be."""
    with _lock:
        for _ in make_table(recipe):
            pass
        table = _tables[recipe] = _tables.pop(recipe)
        return table
