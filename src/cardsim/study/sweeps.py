"""Expand a scenario's `sweep` into one scenario for each combination of values."""

import dataclasses
import functools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from cardsim.errors import did_you_mean, quote
from cardsim.games import GAMES
from cardsim.model.columns import COLUMNS
from cardsim.model.scales import LABEL, NUMBER, PLAIN_LABELS, Scale
from cardsim.query.game import ReadFile
from cardsim.query.parsing.tokens import NAME
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text

REFERENCE = re.compile(r"\$\{((?:[^}$]|\$(?!\{))*+)\}")
"""`${name}`, which stands for a sweep's value."""
_WEIGHT = "weight"
_LISTS = {name: values for game in GAMES.values() for name, values in game.sweeps.items()}
_GAME_SCALES = [scale for game in GAMES.values() for scale in game.sweep_scales]
_COLUMN_NAMES = {name for table, columns in COLUMNS.items() if table != "comparisons" for name in columns}
"""A sweep may not have these names. It may have one that only `comparisons` uses, and gets `_2` in that table."""
_NUMERAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_LOSSLESS_FORMS = {
    int: re.compile(r"0|-?[1-9][0-9]{0,14}"),
    float: re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?"),
}
"""The numerals that a column of each type gives back exactly as they were written. `01` and `1.50` are not such."""

Combination: TypeAlias = tuple[str, ...]
"""The label of one value from each of a scenario's sweeps."""


class Sweep:
    """The combinations that a scenario's `sweep` stands for. With no `sweep` there is one."""

    def __init__(self, entries: Mapping[str, Entry], read_file: ReadFile) -> None:
        self._written = written = entries["sweep"].fields() if "sweep" in entries else {}
        self._weights = {name: _named_list(entry, entries, read_file) for name, entry in written.items()}
        if any(self._weights.values()) and _WEIGHT in written:
            raise written[_WEIGHT].key.error(f"a sweep cannot be called '{_WEIGHT}' here: another one adds that column")
        self.size = math.prod(len(self._weights[name]) or _length(entry) for name, entry in written.items())
        """The number of combinations. It is known before any is made, so that a huge sweep can be refused."""

    @property
    def typed(self) -> bool:
        """Whether the user typed all its values, so that they do not depend on the scenario."""
        return not any(self._weights.values())

    @functools.cached_property
    def values(self) -> Mapping[str, Mapping[str, Entry]]:
        """The values, by the name of their sweep and then by their label."""
        return {name: _values(entry, self._weights[name]) for name, entry in self._written.items()}

    @functools.cached_property
    def scales(self) -> Mapping[str, Scale]:
        """What kind of values each sweep has, by its name."""
        return {name: sweep_scale(tuple(values)) for name, values in self.values.items()}

    def combination(self, number: int) -> Combination:
        """The combination with a number, counted from 0. The last sweep varies fastest."""
        labels = []
        for choices in reversed(self._labels):
            number, place = divmod(number, len(choices))
            labels.append(choices[place])
        return tuple(reversed(labels))

    @functools.cached_property
    def _labels(self) -> list[list[str]]:
        return [list(values) for values in self.values.values()]

    def variations(self, most: int) -> Iterator[int]:
        """The numbers of the combinations that differ from the first in one value that the user typed.

        They are few, and planning them finds most mistakes. A long sweep gives only its first `most` and its last.
        """
        stride = self.size
        for name, values in self.values.items():
            stride //= len(values)
            places = dict.fromkeys([*range(1, min(len(values), most)), len(values) - 1])
            yield from (place * stride for place in places if place and not self._weights[name])

    def column_labels(self) -> Mapping[str, Iterable[str]]:
        """For each column that it adds to the tables, enough of its labels to tell the column's type."""
        return {**self.values, **({} if self.typed else {_WEIGHT: ["1"]})}

    def columns(self, labels: Combination) -> dict[str, str]:
        """The text of each column that a combination adds to the tables.

        If a value comes from a game's list, `weight` is how many cases it stands for: `AKs` stands for four combos.
        """
        chosen = dict(zip(self.values, labels, strict=True))
        weights = [self._weights[name][label] for name, label in chosen.items() if self._weights[name]]
        return chosen | {_WEIGHT: str(math.prod(weights))} if weights else chosen

    def suffix(self, labels: Combination) -> str:
        """What follows a combination's scenario's name: `[a=1,b=2]`."""
        return f"[{','.join(map('='.join, zip(self.values, labels, strict=True)))}]" if labels else ""

    def fill(self, entries: Mapping[str, Entry], labels: Combination) -> dict[str, Entry]:
        """Put a combination's values into some of a scenario's entries."""
        values = {name: choices[label] for (name, choices), label in zip(self.values.items(), labels, strict=True)}
        return {key: _substitute(entry, values) for key, entry in entries.items() if key != "sweep"}


def sweep_scale(labels: tuple[str, ...]) -> Scale:
    """The scale of a sweep with these labels: numbers, a game's own kind of value, or else plain labels.

    >>> [sweep_scale(labels).kind for labels in [("22", "0.5"), ("22", "AKs"), ("22", "any"), ("1.5", "1.50")]]
    ['number', 'starting hand', 'label', 'label']
    """
    if all(map(_NUMERAL.fullmatch, labels)) and len(set(map(float, labels))) == len(labels):
        return Scale(NUMBER, labels)
    for scale in _GAME_SCALES:
        if all(label in scale.positions for label in labels):
            return dataclasses.replace(scale, labels=labels)
    return Scale(LABEL, labels)


def name_scale(name: str) -> Scale:
    """The game's scale on which a scenario's name is a label, or else that of plain labels."""
    return next((scale for scale in _GAME_SCALES if name in scale.positions), PLAIN_LABELS)


def column_types(sweeps: Iterable[Sweep]) -> dict[str, type]:
    """The type of each column that a study's sweeps add to the tables.

    All the sweeps with one name share a column. It is numeric only if that loses nothing of how any label was written.
    """
    labels: dict[str, set[str]] = {}
    for sweep in dict.fromkeys(sweeps):
        for name, column in sweep.column_labels().items():
            labels.setdefault(name, set()).update(column)
    return {name: _column_type(column) for name, column in labels.items()}


def _column_type(labels: set[str]) -> type:
    return next((kind for kind, form in _LOSSLESS_FORMS.items() if all(map(form.fullmatch, labels))), str)


def _length(sweep: Entry) -> int:
    return max(1, len(sweep.content if isinstance(sweep.content, Mapping) else sweep.items()))


def _named_list(sweep: Entry, entries: Mapping[str, Entry], read_file: ReadFile) -> Mapping[str, int]:
    """The values and their weights, if a sweep names a game's list such as `all_flops`. Otherwise it is empty."""
    name = sweep.content.plain().value.strip() if isinstance(sweep.content, Text) else ""
    if name not in _LISTS and NAME.fullmatch(name) and (hint := did_you_mean(name, _LISTS)):
        raise sweep.error(f"there is no list called {quote(name)}{hint} For a sweep of one value, write it in [ ]")
    return _LISTS[name](entries, read_file) if name in _LISTS else {}


def _values(sweep: Entry, listed: Iterable[str]) -> Mapping[str, Entry]:
    """Check a sweep, and give its values by their labels. `listed` has the values of the game's list that it names."""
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
    """Replace each `${name}` in an entry. Where one stands alone, its value may be a whole list or mapping."""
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
        items += filled.items() if isinstance(item.content, Text) else [filled]  # a list's items are spliced in
    return Entry(entry.key, tuple(items), entry.at)


def _fill(text: Text, values: Mapping[str, Entry]) -> Text:
    """Replace each `${name}` within a text."""

    def replacement(reference: re.Match[str]) -> str:
        at = Text(text.source, *reference.span())
        value = _value(reference[1], at, values)
        if not isinstance(value.content, Text):
            raise at.error(f"{at.quoted} is not a single value, so it cannot be part of {text.quoted}")
        return value.content.value

    if "${" not in text.value:
        return text
    return Text.of(text.source._replace(content=REFERENCE.sub(replacement, text.value)))


def _value(name: str, at: Text, values: Mapping[str, Entry]) -> Entry:
    if name not in values:
        raise at.error(f"{at.quoted} names no sweep of this scenario{did_you_mean(name, values)}")
    return values[name]
