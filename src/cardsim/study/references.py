"""Find each `${name}` in a scenario, and replace it with the value of a sweep or the cell of a row."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from cardsim.text.entry import Entry
from cardsim.text.located import Text

REFERENCE = re.compile(r"\$\{((?:[^}$]|\$(?!\{))*+)\}")
"""`${name}`, which stands for a sweep's value or a row's cell."""
EXPRESSION_KEYS = ("define", "condition", "average", "frequency", "compare", "by")


class Reference(NamedTuple):
    """One `${name}` in a scenario."""

    name: str
    key: str
    """The scenario's key below which it stands."""
    inner_key: str
    """The nearest key above it."""
    at: Text
    within: Text
    """The whole value or key that it is a part of."""

    @property
    def before(self) -> str:
        """The last few characters before it."""
        return self.within.source.content[max(self.within.start, self.at.start - 100) : self.at.start]

    @property
    def after(self) -> str:
        """The first few characters after it."""
        return self.within.source.content[self.at.stop : min(self.within.stop, self.at.stop + 100)]


class EmptyCell(NamedTuple):
    """The value of a cell with nothing in it. A key or an item of a list that is only such a cell is left out."""

    at: Text


Lookup: TypeAlias = Callable[[str, Text, bool], Entry | EmptyCell]
"""Gives the value of a name, or raises `InputError` at the text if there is none. The flag says that the
value goes into an expression."""


def find_references(entries: Mapping[str, Entry]) -> Iterator[Reference]:
    """Each reference in a scenario's entries."""
    for key, entry in entries.items():
        for inner_key, text in _texts(entry) if key not in ("sweep", "rows") else ():
            for match, at in text.find_all(REFERENCE):
                yield Reference(match[1], key, inner_key.value, at, text)


def _texts(entry: Entry) -> Iterator[tuple[Text, Text]]:
    """Every key and value below an entry, each after the key that it belongs to."""
    content = entry.content
    if isinstance(content, Text):
        yield entry.key, content
    elif isinstance(content, Mapping):
        for field in content.values():
            yield entry.key, field.key
            yield from _texts(field)
    else:
        for item in content or ():
            yield from _texts(item)


def substitute(entries: Mapping[str, Entry], lookup: Lookup) -> dict[str, Entry]:
    """Replace each reference in a scenario's entries."""
    filled = ((key, _substitute(entry, lookup, key in EXPRESSION_KEYS)) for key, entry in entries.items())
    return {key: entry for key, entry in filled if entry}


def _substitute(entry: Entry, lookup: Lookup, in_expression: bool) -> Entry | None:
    """Replace each `${name}` in an entry. Where one stands alone, its value may be a whole list or mapping.

    The result is None if the entry has nothing but empty cells.
    """
    content = entry.content
    if isinstance(content, Text):
        if "${" not in content.value:
            return entry
        if whole := REFERENCE.fullmatch(content.value.strip()):
            value = lookup(whole[1], content, in_expression)
            return None if isinstance(value, EmptyCell) else Entry(entry.key, value.content, value.at)
        text = _fill(content, lookup, in_expression)
        return Entry(entry.key, text, text) if text.value.strip() or not _has_empty_cell(content, lookup) else None
    if not content:
        return entry
    if isinstance(content, Mapping):
        fields = {}
        for field in content.values():
            key = _fill(field.key, lookup, in_expression=False)
            if key.value in fields:
                raise key.error(f"the sweep makes a duplicate key {key.quoted}")
            if filled := _substitute(field, lookup, in_expression):
                fields[key.value] = Entry(key, filled.content, filled.at)
        return Entry(entry.key, fields, entry.at) if fields else None
    items = [(item, filled) for item in content if (filled := _substitute(item, lookup, in_expression))]
    # A list that stands for one item is spliced in.
    spliced = (
        one for item, filled in items for one in (filled.items() if isinstance(item.content, Text) else [filled])
    )
    return Entry(entry.key, tuple(spliced), entry.at) if items else None


def _has_empty_cell(text: Text, lookup: Lookup) -> bool:
    return any(isinstance(lookup(match[1], at, False), EmptyCell) for match, at in text.find_all(REFERENCE))


def _fill(text: Text, lookup: Lookup, in_expression: bool) -> Text:
    """Replace each `${name}` within a text."""

    def replacement(reference: re.Match[str]) -> str:
        at = Text(text.source, *reference.span())
        value = lookup(reference[1], at, in_expression)
        if isinstance(value, EmptyCell):
            if in_expression:  # `${a} - 3` would silently be -3
                raise value.at.error(f"the cell is empty, and {text.quoted} needs a value there")
            return ""
        if not isinstance(value.content, Text):
            raise at.error(f"{at.quoted} is not a single value, so it cannot be part of {text.quoted}")
        return value.content.value

    if "${" not in text.value:
        return text
    return Text.of(text.source._replace(content=REFERENCE.sub(replacement, text.value)))
