"""Helpers for the tables' rows that the reports share."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from cardsim.results.rows import HIGH, LOW, Row
from cardsim.results.tables import Tables

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


def group_by(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """Collect the items that have the same key. The keys stay in the order in which they first appear."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def by_scenario(tables: Tables) -> list[dict[str, list[Row]]]:
    """The rows of `equity`, of `averages` and of `frequencies`, each grouped by the name of their scenario."""
    return [group_by(tables[name], lambda row: row["scenario"]) for name in ("equity", "averages", "frequencies")]


def bin_name(row: Row, suffix: str = "") -> str:
    """The label, or else the number, of a histogram's bin.

    With the suffix `2` it is that on the second axis, which is empty if the histogram has only one.
    """
    value = row.get(f"value{suffix}")
    return row.get(f"label{suffix}") or ("" if value is None else str(value))


def bin_names(rows: Iterable[Row], suffix: str = "") -> list[str]:
    """The names of all the bins along one axis, in order."""
    without_value = {LOW: -math.inf, HIGH: math.inf, "": 0}
    values = {bin_name(row, suffix): row.get(f"value{suffix}") for row in rows}
    return sorted(values, key=lambda name: without_value[name] if (value := values[name]) is None else value)
