"""Expand a scenario's `rows` and `sweep` into one scenario for each combination of a row and values."""

import dataclasses
import functools
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from cardsim.errors import abridged, did_you_mean, quote
from cardsim.games import GAMES
from cardsim.model.columns import ARROW_TYPES, COLUMNS, ROW
from cardsim.model.scales import LABEL, NUMBER, NUMBERS, PLAIN_LABELS, Scale
from cardsim.query.game import ReadFile
from cardsim.query.parsing.tokens import NAME
from cardsim.study.bounds import MAX_SPANS
from cardsim.study.keys import ANY_GAME
from cardsim.study.references import EmptyCell, find_references, substitute
from cardsim.study.rows import Column, Rows
from cardsim.study.spans import Values, common_numbers, has_step, is_span, read_span, span_with
from cardsim.text.entry import Entry
from cardsim.text.located import Text
from cardsim.text.warnings import note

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

_SAMPLE_LABELS = {int: "1", float: "0.5", str: "text"}
_SPAN_BEFORE, _SPAN_AFTER = re.compile(r"(?:[-.]|\bto)\s*$"), re.compile(r"\s*(?:[-.]|to\b)")

Combination: TypeAlias = tuple[str, ...]
"""The label of one value from each of a scenario's sweeps. If it has `rows`, the row's number comes first."""


class Sweep:
    """The combinations that a scenario's `rows` and `sweep` stand for. With neither there is one.

    The rows count as the first sweep, whose name is `row` and whose values are 1, 2, 3 and so on.
    """

    def __init__(self, entries: Mapping[str, Entry], read_file: ReadFile, rows: Rows | None = None) -> None:
        self._entries, self.rows = entries, rows
        self._written = written = entries["sweep"].fields() if "sweep" in entries else {}
        self._weights = {name: _named_list(entry, entries, read_file) for name, entry in written.items()}
        for name, is_added in ((_WEIGHT, any(self._weights.values())), (ROW, rows)):
            if is_added and name in written:
                by = "'rows'" if name == ROW else "another one"
                raise written[name].key.error(f"a sweep cannot be called '{name}' here: {by} adds that column")
        self._spans = {name: _spans(entry, entries) for name, entry in written.items()}
        lengths = (len(self._weights[name]) or _length(entry, self._spans[name]) for name, entry in written.items())
        self.per_row = math.prod(lengths)
        """The number of combinations that each row has."""
        self.size = self.per_row * (len(rows) if rows else 1)
        """The number of combinations. It is known before any is made, so that a huge sweep can be refused."""

    @property
    def typed(self) -> bool:
        """Whether the user typed all its values, so that none comes from a game's list."""
        return not any(self._weights.values())

    @functools.cached_property
    def lists(self) -> Mapping[str, str]:
        """The name of the game's list that each sweep goes over, for those that go over one."""
        return {name: one.text().plain().value.strip() for name, one in self._written.items() if self._weights[name]}

    @property
    def list_values(self) -> Mapping[str, Mapping[str, int]]:
        """By the name of each of those lists, its values and how many cases each stands for."""
        return {listed: self._weights[name] for name, listed in self.lists.items()}

    def cases(self, labels: Combination) -> dict[str, int]:
        """By the name of each of those lists, how many cases a combination's value from it stands for."""
        chosen = dict(zip(self.values, labels, strict=True))
        return {listed: self._weights[name][chosen[name]] for name, listed in self.lists.items()}

    @property
    def fits_any_scenario(self) -> bool:
        """Whether its values do not depend on the scenario's other keys."""
        return self.typed and not any(map(_may_be_spans, self._written.values()))

    @functools.cached_property
    def values(self) -> Mapping[str, Values]:
        """The values, by the name of their sweep and then by their label."""
        values = {name: _values(entry, self._weights[name], self._spans[name]) for name, entry in self._written.items()}
        return (
            {ROW: Values({"1": self._entries["rows"]}, [range(1, len(self.rows) + 1)]), **values}
            if self.rows
            else values
        )

    @functools.cached_property
    def scales(self) -> Mapping[str, Scale]:
        """What kind of values each sweep has, by its name."""
        return {name: _scale(values) for name, values in self.values.items()}

    @functools.cached_property
    def row_columns(self) -> Mapping[str, Column]:
        """The columns of its `rows`, by the names with which they come back in the table of scenarios.

        Readers of a folder take the names from that table, and `added_columns` fits them to each of the others.
        """
        taken = [*COLUMNS["scenarios"], *self.values, *([] if self.typed else [_WEIGHT])]
        return self.rows.table_names(taken) if self.rows else {}

    def column(self, name: str) -> Column | None:
        """The column of its `rows` that `${name}` stands for, if it stands for one."""
        found = self.rows.find(name) if self.rows and name not in self._written else ()
        return found[0] if len(found) == 1 else None

    def combination(self, number: int) -> Combination:
        """The combination with a number, counted from 0. The last sweep varies fastest."""
        labels = []
        for values in reversed(list(self.values.values())):
            number, place = divmod(number, len(values))
            labels.append(values.label(place))
        return tuple(reversed(labels))

    def variations(self, most: int) -> Iterator[int]:
        """The numbers of the combinations that differ from the first in one value that the user typed, or in the row.

        They are few, and planning them finds most mistakes. A long sweep gives only its first `most` and its last.
        """
        stride = self.size
        for name, values in self.values.items():
            stride //= len(values)
            places = dict.fromkeys([*range(1, min(len(values), most)), len(values) - 1])
            yield from (place * stride for place in places if place and not self._weights.get(name))

    def column_labels(self) -> Mapping[str, Iterable[str]]:
        """For each column that it adds to the tables, enough of its labels to tell the column's type."""
        return {
            **{name: values.outline() for name, values in self.values.items()},
            **({} if self.typed else {_WEIGHT: [_SAMPLE_LABELS[int]]}),
            **{name: [_SAMPLE_LABELS[column.kind]] for name, column in self.row_columns.items()},
        }

    def columns(self, labels: Combination) -> dict[str, str]:
        """The text of each column that a combination adds to the tables. An empty cell is left out.

        If a value comes from a game's list, `weight` is how many cases it stands for: `AKs` stands for four combos.
        """
        chosen = dict(zip(self.values, labels, strict=True))
        if weights := [self._weights[name][label] for name, label in chosen.items() if self._weights.get(name)]:
            chosen[_WEIGHT] = str(math.prod(weights))
        return chosen | {name: cell for name, cells in self.row_columns.items() if (cell := cells[int(labels[0]) - 1])}

    def suffix(self, labels: Combination) -> str:
        """What follows a combination's scenario's name: `[a=1,b=2]`."""
        return f"[{','.join(map('='.join, zip(self.values, labels, strict=True)))}]" if labels else ""

    def read_suffix(self, name: str) -> Combination | None:
        """The combination whose `suffix` a scenario's name ends with, if there is one."""
        labels, rest = [], name.removesuffix("]")
        for place, sweep in reversed(list(enumerate(self.values))):
            rest, found, label = rest.rpartition(f"{',' if place else '['}{sweep}=")
            if not found or label not in self.values[sweep]:
                return None
            labels.append(label)
        return tuple(reversed(labels))

    def suffixes(self, numbers: Iterable[int]) -> list[str]:
        """The `suffix` of many combinations, by their numbers."""
        if self.rows and not self._written:
            return [f"[{ROW}={number + 1}]" for number in numbers]
        return [self.suffix(self.combination(number)) for number in numbers]

    def table_columns(self, numbers: Sequence[int], types: Mapping[str, type]) -> dict[str, Any]:
        """The `columns` of many combinations, as Arrow arrays of the given types. An empty cell is null."""
        import numpy as np
        import pyarrow as pa
        import pyarrow.compute as pc

        wanted, stride, columns = np.asarray(numbers, np.int64), self.size, {}
        weights = np.ones(len(wanted), np.int64)
        for name, values in self.values.items():
            stride //= len(values)
            if self.rows and name == ROW:
                columns[name] = pa.array(wanted // stride + 1)
                continue
            places, inverse = np.unique(wanted // stride % len(values), return_inverse=True)
            labels = list(map(values.label, places.tolist()))
            columns[name] = pa.array(labels, pa.string()).take(inverse)
            if self._weights[name]:
                weights *= np.array([self._weights[name][label] for label in labels], np.int64)[inverse]
        columns |= {} if self.typed else {_WEIGHT: pa.array(weights)}
        for name, column in self.row_columns.items():
            cells = column.cells.take(wanted // self.per_row)
            columns[name] = pc.if_else(pc.equal(cells, ""), None, cells)
        return {name: column.cast(ARROW_TYPES[types[name]]) for name, column in columns.items()}

    def chosen(self, labels: Combination, names: Collection[str]) -> tuple[str, ...]:
        """What tells apart the values that some references have in one combination from those in another."""
        by_name = dict(zip(self.values, labels, strict=True))
        if self.rows and self.rows.has_only_text:
            row = int(labels[0]) - 1
            return tuple(column[row] if (column := self.column(name)) else by_name.get(name, "") for name in names)
        return tuple(by_name.get(ROW if self.column(name) else name, "") for name in names)

    def fill(self, entries: Mapping[str, Entry], labels: Combination) -> dict[str, Entry]:
        """Put a combination's values into some of a scenario's entries. Those that are empty cells are left out."""

        def lookup(name: str, at: Text, in_expression: bool) -> Entry | EmptyCell:
            if self.rows and (column := self.column(name)):
                return self.rows.value(int(labels[0]) - 1, column, in_expression=in_expression)
            self.check_name(name, at)
            return self.values[name][labels[list(self.values).index(name)]]

        return substitute({key: entry for key, entry in entries.items() if key not in ("sweep", "rows")}, lookup)

    def text_of(self, name: str, labels: Combination) -> str:
        """What `${name}` stands for in a note. A value that is a list or a mapping goes by its label."""
        if column := self.column(name):
            return column[int(labels[0]) - 1]
        label = labels[list(self.values).index(name)]
        value = None if self.rows and name == ROW else self.values[name][label].content
        return value.value if isinstance(value, Text) else label

    def check_name(self, name: str, at: Text) -> None:
        """Raise `InputError` unless `${name}` stands for one sweep or one column."""
        if name in self.values or self.column(name):
            return
        if not self.rows:
            raise at.error(f"{at.quoted} names no sweep of this scenario{did_you_mean(name, self.values)}")
        if self.rows.find(name):
            raise at.error(f"{abridged(self.rows.file)} has several columns called {quote(name)}: rename all but one")
        names = [column.name for column in self.rows.columns]
        hint = did_you_mean(name, [*names, *self.values]) or f", whose columns are {abridged(', '.join(names))}"
        raise at.error(f"{at.quoted} names no sweep, and no column of {abridged(self.rows.file)}{hint}")

    def whereabouts(self, labels: Combination, names: Collection[str]) -> str:
        """Which combination an error is in, with the cells that some references stand for."""
        if not self.rows:
            return f"in the sweep, at {abridged(self.suffix(labels))}"
        row, columns = int(labels[0]) - 1, dict.fromkeys(filter(None, map(self.column, names)))
        cells = [f"{abridged(one.name)} is {quote(one[row]) if one[row] else 'empty'}" for one in columns]
        where = f", where {abridged(', '.join(cells))}" if cells else ""
        return f"in {self.rows.place(row)}{where}" + (f", at {abridged(self.suffix(labels))}" if self._written else "")


def _scale(values: Values) -> Scale:
    """The scale of a sweep. Numbers have an order of their own, so those of a span need not be listed."""
    if values.spans and all(map(_LOSSLESS_FORMS[int].fullmatch, values.outline())):
        return NUMBERS
    return sweep_scale(tuple(values))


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


def _length(sweep: Entry, spans: Mapping[int, range]) -> int:
    written = len(sweep.content if isinstance(sweep.content, Mapping) else sweep.items())
    return max(1, written + sum(len(span) - 1 for span in spans.values()))


def _may_be_spans(sweep: Entry) -> dict[int, Entry]:
    """The items of a sweep that may be spans, by their places. `[1..10]`, a list of one, is one value."""
    if isinstance(sweep.content, Mapping) or (len(sweep.items()) == 1 and not isinstance(sweep.content, Text)):
        return {}
    return {place: item for place, item in enumerate(sweep.items()) if is_span(item)}


def _spans(sweep: Entry, entries: Mapping[str, Entry]) -> dict[int, range]:
    """The spans among a sweep's items, by their places."""
    items = _may_be_spans(sweep)
    if items and (key := _key_that_reads_spans(sweep.key.value, entries)):
        if isinstance(sweep.content, Text) and not has_step(sweep):
            note(
                sweep.at.place,
                f"'{key}' takes {sweep.content.quoted} as a whole, so this is one scenario; "
                f"for one with each number, write {quote(f'{sweep.content.value} step 1')}",
            )
        items = {place: item for place, item in items.items() if has_step(item)}
    if len(items) > MAX_SPANS:
        raise sweep.error(f"a sweep may have {MAX_SPANS} spans, and this has {len(items):,}")
    return {place: read_span(item) for place, item in items.items()}


def _key_that_reads_spans(name: str, entries: Mapping[str, Entry]) -> str | None:
    """The key that gives a sweep's `1..10` a meaning of its own. In `1-${name}` a span can have none."""
    reading = {key: entry for key, entry in entries.items() if key in ANY_GAME and ANY_GAME[key].reads_spans}
    for one in find_references(reading):
        if one.name == name and not (_SPAN_BEFORE.search(one.before) or _SPAN_AFTER.match(one.after)):
            return one.key
    return None


def _named_list(sweep: Entry, entries: Mapping[str, Entry], read_file: ReadFile) -> Mapping[str, int]:
    """The values and their weights, if a sweep names a game's list such as `all_flops`. Otherwise it is empty."""
    name = sweep.content.plain().value.strip() if isinstance(sweep.content, Text) else ""
    if name not in _LISTS and NAME.fullmatch(name) and (hint := did_you_mean(name, _LISTS)):
        raise sweep.error(f"there is no list called {quote(name)}{hint} For a sweep of one value, write it in [ ]")
    return _LISTS[name](entries, read_file) if name in _LISTS else {}


def _values(sweep: Entry, listed: Iterable[str], spans: Mapping[int, range]) -> Values:
    """Check a sweep, and give its values by their labels. `listed` has the values of the game's list that it names."""
    name = sweep.key
    if not NAME.fullmatch(name.value):
        raise name.error(f"{name.quoted} cannot name a sweep: use a letter, then letters, digits or _")
    if name.value.lower() in _COLUMN_NAMES:
        raise name.error(f"a sweep cannot be called {name.quoted}, since the tables have a column of that name")
    if sweep.blank or not sweep.content:
        raise name.error(f"the sweep {name.quoted} has no values")
    if isinstance(sweep.content, Mapping):
        return Values(sweep.content)
    if texts := [sweep.at.replaced_by(label) for label in listed]:
        return Values({text.value: Entry(name, text, text) for text in texts})
    written: dict[str, Entry] = {}
    parts: list[range | str] = []
    for place, value in enumerate(sweep.items()):
        if isinstance(value.content, Mapping):
            raise value.error(f"to label the values of {name.quoted}, write 'label: value' pairs, with no dashes")
        if span := spans.get(place):
            shared = (common_numbers(span, other) for earlier, other in spans.items() if earlier < place)
            label, twice = str(span[0]), next((str(numbers[0]) for numbers in shared if numbers), None)
        else:
            label = "" if value.blank else " ".join(word for text in value.texts() for word in text.value.split())
            twice = label if label in written or span_with(spans.values(), label) else None
        if twice is not None:
            raise value.error(f"the sweep {name.quoted} has the value {quote(twice)} twice")
        written[label] = value
        parts.append(span or label)
    return Values(written, parts)
