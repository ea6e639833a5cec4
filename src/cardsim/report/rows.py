"""Helpers for the tables' rows that the reports share."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from cardsim.model.columns import HI_LO_COLUMNS
from cardsim.model.plan import write_number
from cardsim.model.scales import CATEGORY, LABEL, NUMBER, Scale
from cardsim.results.rows import HIGH, LOW, Row
from cardsim.results.structure import GROUP_SEPARATOR, Dimension, ScenarioStructure

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)
_MOST_LABELS_IN_ORDER = 20
_CONSTANT = re.compile("[A-Z][A-Z_]{2,}")


def group_by(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """Collect the items that have the same key. The keys stay in the order in which they first appear."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def short_number(value: float, separator: str = "") -> str:
    """A value of a measure for display. It has up to six decimals, not counting the first zeros of a small one.

    >>> [short_number(value, ",") for value in (1200.0, -2.5, 10 / 3, 0.00000025)]
    ['1,200', '-2.5', '3.333333', '0.00000025']
    """
    if value == int(value):
        return f"{int(value):{separator}}"
    decimals = 6 + max(0, -1 - math.floor(math.log10(abs(value))))
    return f"{value:{separator}.{decimals}f}".rstrip("0").removesuffix(".")


def equity_shares(row: Row) -> dict[str, str]:
    """The columns to show beside a player's equity, with their headings. In hi-lo they are about each half."""
    if row.get("win_high") is None:
        return {"win": "win", "tie": "tie"}
    return {column: column.replace("_", " ") for column in HI_LO_COLUMNS}


def readable_label(label: str, scale: Scale) -> str:
    """A label as the reports show it. A game's constants become words, and the user's own labels stay as written.

    >>> readable_label("TWO_PAIR", Scale("ranking")), readable_label("AA", Scale("starting hand"))
    ('Two pair', 'AA')
    >>> readable_label("TWO_PAIR", Scale(CATEGORY))
    'TWO_PAIR'
    """
    is_constant = scale.kind not in (NUMBER, LABEL, CATEGORY) and _CONSTANT.fullmatch(label)
    return label.replace("_", " ").capitalize() if is_constant else label


def has_order(scale: Scale) -> bool:
    """Whether values are best listed in their own order. A game's many labels, such as hands, are better sorted."""
    return scale.kind in (NUMBER, CATEGORY) or len(scale.labels) <= _MOST_LABELS_IN_ORDER


def readable_group(group: str, structure: ScenarioStructure) -> str:
    """A value of the `group` column, with `readable_label` applied to each of its parts."""
    parts = structure.group_parts(group)
    if len(parts) != len(structure.by):
        return group
    return GROUP_SEPARATOR.join(map(readable_label, parts, (dimension.scale for dimension in structure.by)))


def dimension_title(dimension: Dimension) -> str:
    """What to call a sweep or an expression of `by`: its name, if it has one."""
    return dimension.name or dimension.title


def describe_bins(axes: Sequence[Dimension]) -> str:
    """The words after a histogram's title that give the width of its bins. There are none if each bin is one value."""
    directions = (" down", " across") if len(axes) == 2 else ("",)
    widths = [write_number(axis.width) + way for axis, way in zip(axes, directions, strict=True) if axis.width]
    return f" (bin width {' and '.join(widths)})" if widths else ""


def describe_filter(counted: int | None, scenario: Row) -> str:
    """Say how many of a scenario's matches a measure counted. It is empty unless its `where` left some out."""
    matches = scenario["matches"]
    return f"{counted:,} of {matches:,} matches" if counted is not None and matches and counted < matches else ""


def histogram_total(rows: Iterable[Row]) -> int | None:
    """How many matches a histogram counted, or None if a count is too large for its column."""
    counts = [row["count"] for row in rows]
    return None if None in counts else sum(counts)


def bin_name(row: Row, suffix: str = "") -> str:
    """The label, or else the number, of a histogram's bin.

    With the suffix `2` it is that on the second axis, which is empty if the histogram has only one.
    """
    value = row.get(f"value{suffix}")
    return row.get(f"label{suffix}") or ("" if value is None else write_number(value))


def bin_names(rows: Iterable[Row], suffix: str = "") -> list[str]:
    """The names of all the bins along one axis, in order."""
    without_value = {LOW: -math.inf, HIGH: math.inf, "": 0}
    values = {bin_name(row, suffix): row.get(f"value{suffix}") for row in rows}
    return sorted(values, key=lambda name: without_value[name] if (value := values[name]) is None else value)
