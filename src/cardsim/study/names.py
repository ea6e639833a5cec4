"""Refuse two scenarios with one name, without going through the scenarios of a large sweep."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from cardsim.errors import InputError, quote
from cardsim.study.jobs import Item
from cardsim.study.references import REFERENCE
from cardsim.text.located import Text

_MOST_LISTED = 2000
"""An item with no more scenarios than this has all their names listed. A larger one is asked about a name."""


def check_names(items: Sequence[Item]) -> None:
    """Raise `InputError` if two items give one name. Only items whose names start alike can do so."""
    groups: dict[str, list[Item]] = collections.defaultdict(list)
    any_swept = any("${" in _written_name(item) for item in items)
    for item in items:
        groups["" if any_swept else _written_name(item).partition("[")[0]].append(item)
    for group in groups.values():
        if len(group) > 1:
            _check_group(group)


def _check_group(items: Sequence[Item]) -> None:
    large = [item for item in items if item.sweep.size > _MOST_LISTED]
    owners: dict[str, Item] = {}
    for item in items:
        for name in (job.name for job in item.jobs()) if item.sweep.size <= _MOST_LISTED else ():
            if (other := owners.setdefault(name, item)) is not item:
                raise _named_twice(name, other, item)
    for item in large:
        for name, other in owners.items():
            if _gives_name(item, name):
                raise _named_twice(name, other, item)
    for one, other in itertools.combinations(large, 2):
        for name in _names_that_may_be_shared(one, other):
            if _gives_name(other, name):
                raise _named_twice(name, one, other)


def _written_name(item: Item) -> str:
    name = item.entries["name"].content if "name" in item.entries else None
    return name.value if isinstance(name, Text) else f"scenario_{item.number}"


def _gives_name(item: Item, name: str) -> bool:
    """Whether one of the scenarios of a sweep has a name."""
    labels = item.sweep.read_suffix(name)
    return labels is not None and item.name(labels) == name


def _names_that_may_be_shared(one: Item, other: Item) -> Iterator[str]:
    """The names of the scenarios of one sweep whose values the other has too."""
    first, second = (REFERENCE.split(_written_name(item)) for item in (one, other))
    start_alike = first[0].startswith(second[0]) or second[0].startswith(first[0])
    end_alike = first[-1].endswith(second[-1]) or second[-1].endswith(first[-1])
    if list(one.sweep.values) != list(other.sweep.values) or not (start_alike and end_alike):
        return
    common = (values.common(other.sweep.values[name]) for name, values in one.sweep.values.items())
    # Where neither name has a reference, one combination tells as much as all of them.
    most = 1 if len(first) == len(second) == 1 else None
    yield from map(one.name, itertools.product(*(itertools.islice(labels, most) for labels in common)))


def _named_twice(name: str, *items: Item) -> InputError:
    first, second = sorted(items, key=lambda item: item.number)
    at = second.entries.get("name", second.entry)
    return at.error(f"two scenarios are named {quote(name)}; the other is at {first.entry.at.place}")
