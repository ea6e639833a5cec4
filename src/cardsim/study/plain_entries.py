"""Convert a study that is given as Python dicts and lists to entries, and back."""

import numbers
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from cardsim.errors import InputError
from cardsim.model.cards import Card
from cardsim.study.bounds import MAX_CHARACTERS, MAX_DEPTH, MAX_VALUES
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text

_SCALARS = (str, int, numbers.Number, Card, os.PathLike)
_NOT_LISTS = (Text, bytes, set, frozenset)
"""These can be iterated, but do not stand for a list of values in order."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_BITS = 1000
"""A bound on integers, since Python refuses to convert one with thousands of digits to a string."""


def from_plain(study: object) -> Entry:
    """The entries of a dict. A dict has no lines, so errors give a path instead: `study['scenarios'][0]['board']`."""
    return _entry(_BoundedCopier().copy(study, 0), "study", "study")


class _BoundedCopier:
    """Copies any mappings, iterables and scalars to dicts, lists and strings, and checks the bounds as it goes.

    This is much quicker than building entries, so a study that is too large is refused early.
    """

    def __init__(self) -> None:
        self._values = self._characters = 0

    def copy(self, value: object, depth: int) -> object:
        self._values += 1
        if depth > MAX_DEPTH:
            raise InputError(f"study: lists and dicts are nested more than {MAX_DEPTH} deep")
        if self._values > MAX_VALUES:
            raise InputError(f"study: it has more than {MAX_VALUES:,} keys and values")
        if isinstance(value, int) and value.bit_length() > _MOST_BITS:
            raise InputError("study: it has a number of more than 300 digits")
        if isinstance(value, _SCALARS):
            self._characters += len(text := str(value))
            if self._characters > MAX_CHARACTERS:
                raise InputError(f"study: it has more than {MAX_CHARACTERS:,} characters")
            return text
        if isinstance(value, Mapping):
            self.copy(list(value), depth - 1)  # the keys count too, but stay as they are for the paths
            return {key: self.copy(field, depth + 1) for key, field in value.items()}
        if isinstance(value, Iterable) and not isinstance(value, _NOT_LISTS):
            if getattr(value, "ndim", 1) == 0:  # a 0-dimensional NumPy array cannot be iterated
                return str(value)
            return [self.copy(item, depth + 1) for item in value]
        return value


def _entry(value: object, key: str, path: str) -> Entry:
    def text(content: str) -> Text:
        located = Text.of(Source(content, path, None))
        if not content.isascii() and _SURROGATE.search(content):
            raise located.error(f"{located.quoted} is not valid Unicode")
        return located

    if isinstance(value, str | Text):
        content = text(value) if isinstance(value, str) else value
        return Entry(text(key), content, content)
    if value is None:
        return Entry(text(key), None, text("null"))
    if isinstance(value, dict):
        fields = {str(name): _entry(field, str(name), f"{path}[{name!r:.80}]") for name, field in value.items()}
        return Entry(text(key), fields, text(""))
    if isinstance(value, list):
        items = tuple(_entry(item, key, f"{path}[{place}]") for place, item in enumerate(value))
        located = items and not items[0].at.source.file.startswith(path)  # the items have places of their own
        return Entry(text(key), items, Text.of(Source("", key, None)) if located else text(""))
    raise text("").error(f"expected text, a number, a list or a dict, not a {type(value).__name__}")


def to_plain(entry: Entry) -> Any:
    """Dicts, lists and text from which `from_plain` makes the same entry again."""
    if isinstance(entry.content, Text):
        return entry.content.value
    if isinstance(entry.content, Mapping):
        return {name: to_plain(field) for name, field in entry.content.items()}
    return None if entry.content is None else [to_plain(item) for item in entry.content]
