"""Ways into the tables' rows that the reports share."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from cardsim.results.tables import HIGH, LOW, Row, Tables

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


def split(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """The items with each key, in the order in which the keys turn up."""
    parts: dict[_Key, list[_Item]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return parts


def by_scenario(tables: Tables) -> list[dict[str, list[Row]]]:
    """The rows of `equity`, of `averages` and of `frequencies`, each by their scenario's name."""
    return [split(tables[name], lambda row: row["scenario"]) for name in ("equity", "averages", "frequencies")]


def base_name(scenario: str, sweeps: Iterable[str]) -> str:
    """The name that a scenario was written under, before its sweeps added their values.

    >>> base_name("fit[n=1][length=4,n=2]", ["n", "length"]), base_name("fit[n=1][n=2]", ["n"])
    ('fit[n=1]', 'fit[n=1]')
    """
    starts = [start for sweep in sweeps if (start := scenario.rfind(f"[{sweep}=")) >= 0]
    return scenario[: max(starts, default=None)]


def written(value: object) -> str:
    """A sweep's value as the study had it. A whole number is a float in a column that has nulls or decimals.

    >>> written(3.0), written(0.000001), written(100)
    ('3', '0.000001', '100')
    """
    return f"{value:f}".rstrip("0").removesuffix(".") if isinstance(value, float) else str(value)


def bin_name(row: Row, axis: str = "") -> str:
    """What a histogram's row is called on its first axis, or on the axis `2`. It is empty if there is no such axis."""
    value = row.get(f"value{axis}")
    return row.get(f"label{axis}") or ("" if value is None else str(value))


def bin_names(rows: Iterable[Row], axis: str = "") -> list[str]:
    """The names along an axis, in order."""
    ends = {LOW: -math.inf, HIGH: math.inf, "": 0}
    places = {bin_name(row, axis): row.get(f"value{axis}") for row in rows}
    return sorted(places, key=lambda name: ends[name] if (place := places[name]) is None else place)
