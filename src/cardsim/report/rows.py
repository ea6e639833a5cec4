"""Ways into the tables' rows that the reports share."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from cardsim.results.tables import Row

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


def split(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """The items with each key, in the order in which the keys turn up."""
    parts: dict[_Key, list[_Item]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return parts


def bin_name(row: Row, axis: str = "") -> str:
    """What a histogram's row is called on its first axis, or on the axis `2`. It is empty if there is no such axis."""
    value = row.get(f"value{axis}")
    return row.get(f"label{axis}") or ("" if value is None else str(value))


def bin_names(rows: Iterable[Row], axis: str = "") -> list[str]:
    """The names along an axis, in order."""
    ends = {"Low": -math.inf, "High": math.inf, "": 0}
    places = {bin_name(row, axis): row.get(f"value{axis}") for row in rows}
    return sorted(places, key=lambda name: ends[name] if (place := places[name]) is None else place)
