"""Expand a scenario's `sweep` into one scenario for each combination of values."""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from cardsim.errors import did_you_mean, quote
from cardsim.games import GAMES
from cardsim.model.columns import COLUMNS
from cardsim.query.game import ReadFile
from cardsim.query.parsing.tokens import NAME
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text

REFERENCE = re.compile(r"\$\{((?:[^}$]|\$(?!\{))*+)\}")
_WEIGHT = "weight"
_LISTS = {name: values for game in GAMES.values() for name, values in game.sweeps.items()}
_COLUMN_NAMES = {name for columns in COLUMNS.values() for name in columns}

Labels: TypeAlias = tuple[str, ...]
"""A combination: the label of one value for each name."""


class Point(NamedTuple):
    """One combination."""

    labels: dict[str, str]
    entries: Mapping[str, Entry]
    weight: int | None = None
    """How many cases it stands for, if its values come from a game's lists."""

    @property
    def columns(self) -> dict[str, str]:
        """What it adds to the tables."""
        return self.labels | {_WEIGHT: str(self.weight)} if self.weight else self.labels

    @property
    def suffix(self) -> str:
        """What follows the scenario's name: `[a=1,b=2]`."""
        return f"[{','.join(f'{name}={label}' for name, label in self.labels.items())}]" if self.labels else ""


class Sweep:
    """The combinations that a scenario's `sweep` stands for. With no `sweep` there is one."""

    def __init__(self, entries: Mapping[str, Entry], read_file: ReadFile) -> None:
        self._written = written = entries["sweep"].fields() if "sweep" in entries else {}
        self._weights = {name: _list(entry, entries, read_file) for name, entry in written.items()}
        if any(self._weights.values()) and _WEIGHT in written:
            raise written[_WEIGHT].key.error(f"a sweep cannot be called '{_WEIGHT}' here: another one adds that column")
        self.size = math.prod(len(self._weights[name]) or _length(entry) for name, entry in written.items())
        """How many there are. It is known before their values are made."""

    @property
    def typed(self) -> bool:
        """Whether the user typed all its values, so that they do not depend on the scenario."""
        return not any(self._weights.values())

    @functools.cached_property
    def values(self) -> Mapping[str, Mapping[str, Entry]]:
        """By name, and then by label."""
        return {name: _values(entry, self._weights[name]) for name, entry in self._written.items()}

    @property
    def first(self) -> Labels:
        """The first combination."""
        return tuple(next(iter(values)) for values in self.values.values())

    def combinations(self) -> Iterator[Labels]:
        """All of them, the last name varying fastest."""
        return itertools.product(*self.values.values())

    def variations(self) -> Iterator[Labels]:
        """The first combination with each other value that the user typed, in turn. These show most mistakes."""
        first = self.first
        for place, (name, values) in enumerate(self.values.items()):
            for label in () if self._weights[name] else itertools.islice(values, 1, None):
                yield (*first[:place], label, *first[place + 1 :])

    def point(self, entries: Mapping[str, Entry], labels: Labels) -> Point:
        """A scenario's entries with a combination put in."""
        chosen = dict(zip(self.values, labels, strict=True))
        values = {name: self.values[name][label] for name, label in chosen.items()}
        weights = [self._weights[name][label] for name, label in chosen.items() if self._weights[name]]
        filled = {key: _substitute(entry, values) for key, entry in entries.items() if key != "sweep"}
        return Point(chosen, filled, math.prod(weights) if weights else None)


def _length(sweep: Entry) -> int:
    return max(1, len(sweep.content if isinstance(sweep.content, Mapping) else sweep.items()))


def _list(sweep: Entry, entries: Mapping[str, Entry], read_file: ReadFile) -> Mapping[str, int]:
    """The weight of each value, if a sweep names one of the games' lists."""
    name = sweep.content.plain().value.strip() if isinstance(sweep.content, Text) else ""
    if name not in _LISTS and NAME.fullmatch(name) and (hint := did_you_mean(name, _LISTS)):
        raise sweep.error(f"there is no list called {quote(name)}{hint} For a sweep of one value, write it in [ ]")
    return _LISTS[name](entries, read_file) if name in _LISTS else {}


def _values(sweep: Entry, listed: Iterable[str]) -> Mapping[str, Entry]:
    """A sweep's values by their labels."""
    name = sweep.key
    if not NAME.fullmatch(name.value):
        raise name.error(f"{name.quoted} cannot name a sweep: use a letter, then letters, digits or _")
    if name.value.lower() in _COLUMN_NAMES:
        raise name.error(f"a sweep cannot be called {name.quoted}, since the tables have a column of that name")
    if sweep.blank or not sweep.content:
        raise name.error(f"the sweep {name.quoted} has no values")
    if isinstance(sweep.content, Mapping):
        return sweep.content
    file, line = sweep.at.source.file, sweep.at.line
    if texts := [Text.of(Source(label, file, line)) for label in listed]:
        return {text.value: Entry(name, text, text) for text in texts}
    values: dict[str, Entry] = {}
    for value in sweep.items():
        if isinstance(value.content, Mapping):
            raise value.error(f"to label the values of {name.quoted}, write 'label: value' pairs, with no dashes")
        label = "" if value.blank else " ".join(word for text in value.texts() for word in text.value.split())
        if label in values:
            raise value.error(f"the sweep {name.quoted} has the value {quote(label)} twice")
        values[label] = value
    return values


def _substitute(entry: Entry, values: Mapping[str, Entry]) -> Entry:
    content = entry.content
    if isinstance(content, Text):
        if "${" not in content.value:
            return entry
        if whole := REFERENCE.fullmatch(content.value.strip()):
            value = _value(whole[1], content, values)
            return Entry(entry.key, value.content, value.at)
        text = _fill(content, values)
        return Entry(entry.key, text, text)
    if isinstance(content, Mapping):
        fields = {}
        for field in content.values():
            key = _fill(field.key, values)
            if key.value in fields:
                raise key.error(f"the sweep makes a duplicate key {key.quoted}")
            filled = _substitute(field, values)
            fields[key.value] = Entry(key, filled.content, filled.at)
        return Entry(entry.key, fields, entry.at)
    if content is None:
        return entry
    items: list[Entry] = []
    for item in content:
        filled = _substitute(item, values)
        items += filled.items() if isinstance(item.content, Text) else [filled]  # a list in a list joins it
    return Entry(entry.key, tuple(items), entry.at)


def _fill(text: Text, values: Mapping[str, Entry]) -> Text:
    def written(reference: re.Match[str]) -> str:
        at = Text(text.source, *reference.span())
        value = _value(reference[1], at, values)
        if not isinstance(value.content, Text):
            raise at.error(f"{at.quoted} is not a single value, so it cannot be part of {text.quoted}")
        return value.content.value

    if "${" not in text.value:
        return text
    return Text.of(text.source._replace(content=REFERENCE.sub(written, text.value)))


def _value(name: str, at: Text, values: Mapping[str, Entry]) -> Entry:
    if name not in values:
        raise at.error(f"{at.quoted} names no sweep of this scenario{did_you_mean(name, values)}")
    return values[name]
