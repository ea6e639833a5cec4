"""Expand a scenario's `sweep` into one scenario for each combination of values."""

import dataclasses
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from cardsim.games import GAMES
from cardsim.model.columns import COLUMNS
from cardsim.model.entry import Entry
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Source, Text
from cardsim.query.tokens import NAME

MAX_SCENARIOS = 200_000
_WEIGHT = "weight"
_LISTS = {name: values for game in GAMES.values() for name, values in game.sweeps.items()}
_REFERENCE = re.compile(r"\$\{([^}]*)\}")
_COLUMN_NAMES = {name for columns in COLUMNS.values() for name in columns}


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


def expand(entries: Mapping[str, Entry], room: int) -> Iterator[Point]:
    """The scenario with each combination put in, the last name varying fastest. At most `room` are allowed."""
    written = entries["sweep"].fields() if "sweep" in entries else {}
    lists = {name: _list(entry, entries) for name, entry in written.items()}
    sweeps = {name: _values(entry, lists[name]) for name, entry in written.items()}
    if any(lists.values()) and _WEIGHT in written:
        raise written[_WEIGHT].key.error(f"a sweep cannot be called '{_WEIGHT}' here: another one adds that column")
    if (size := math.prod(map(len, sweeps.values()))) > room:
        at = entries.get("sweep") or next(iter(entries.values()))
        raise at.key.error(f"with these {size:,} the study has more than {MAX_SCENARIOS:,} scenarios")
    for labels in itertools.product(*sweeps.values()):
        chosen = dict(zip(sweeps, labels, strict=True))
        values = {name: sweeps[name][label] for name, label in chosen.items()}
        weights = [lists[name][label] for name, label in chosen.items() if lists[name]]
        filled = {key: _substitute(entry, values) for key, entry in entries.items() if key != "sweep"}
        yield Point(chosen, filled, math.prod(weights) if weights else None)


def _list(sweep: Entry, entries: Mapping[str, Entry]) -> Mapping[str, int]:
    """The weight of each value, if a sweep names one of the games' lists."""
    name = sweep.content.value.strip() if isinstance(sweep.content, Text) else ""
    if name not in _LISTS and NAME.fullmatch(name) and (hint := did_you_mean(name, _LISTS)):
        raise sweep.error(f"there is no list called '{name}'{hint} For a sweep of one value, write it in [ ]")
    return _LISTS[name](entries) if name in _LISTS else {}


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
    if texts := [Text.of(Source(label, sweep.at.source.file, sweep.at.line)) for label in listed]:
        return {text.value: Entry(name, text, text) for text in texts}
    values: dict[str, Entry] = {}
    for value in sweep.items():
        if isinstance(value.content, Mapping):
            raise value.error(f"to label the values of {name.quoted}, write 'label: value' pairs, with no dashes")
        label = "" if value.blank else " ".join(word for text in value.texts() for word in text.value.split())
        if label in values:
            raise value.error(f"the sweep {name.quoted} has the value '{label}' twice")
        values[label] = value
    return values


def _substitute(entry: Entry, values: Mapping[str, Entry]) -> Entry:
    content = entry.content
    if isinstance(content, Text):
        if whole := _REFERENCE.fullmatch(content.value.strip()):
            return dataclasses.replace(_value(whole[1], content, values), key=entry.key)
        text = _fill(content, values)
        return entry if text is content else Entry(entry.key, text, text)
    if isinstance(content, Mapping):
        fields = {}
        for field in content.values():
            key = _fill(field.key, values)
            if key.value in fields:
                raise key.error(f"the sweep makes a duplicate key {key.quoted}")
            fields[key.value] = dataclasses.replace(_substitute(field, values), key=key)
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
    return Text.of(text.source._replace(content=_REFERENCE.sub(written, text.value)))


def _value(name: str, at: Text, values: Mapping[str, Entry]) -> Entry:
    if name not in values:
        raise at.error(f"{at.quoted} names no sweep of this scenario{did_you_mean(name, values)}")
    return values[name]
