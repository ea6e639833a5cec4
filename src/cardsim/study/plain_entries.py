"""Entries from Python's dicts and lists, and back."""

import itertools
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cardsim.model.cards import Card
from cardsim.model.entry import MAX_DEPTH, MAX_ENTRIES, Entry
from cardsim.model.text import Source, Text


def from_plain(study: object) -> Entry:
    """The entries of a dict. Having no lines, its errors give a path: `study['scenarios'][0]['board']`."""
    return _entry(study, "study", "study", 0, itertools.count())


def _entry(value: object, key: str, path: str, depth: int, counter: Iterator[int]) -> Entry:
    def text(content: str) -> Text:
        return Text.of(Source(content, path, None))

    if depth > MAX_DEPTH or next(counter) > MAX_ENTRIES:
        raise text("").error(f"a study may hold {MAX_ENTRIES:,} values, nested {MAX_DEPTH} deep, and this has more")
    if isinstance(value, Text):
        return Entry(text(key), value, value)
    if value is None:
        return Entry(text(key), None, text("null"))
    if isinstance(value, str | numbers.Number | Card | os.PathLike):
        content = text(str(value))
        if not content.value.isascii() and any("\ud800" <= letter <= "\udfff" for letter in content.value):
            raise content.error(f"{content.quoted} is not valid Unicode")
        return Entry(text(key), content, content)
    if isinstance(value, Mapping):
        fields = {str(k): _entry(v, str(k), f"{path}[{k!r}]", depth + 1, counter) for k, v in value.items()}
        return Entry(text(key), fields, text(""))
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        items = tuple(_entry(v, key, f"{path}[{n}]", depth + 1, counter) for n, v in enumerate(value))
        located = items and not items[0].at.source.file.startswith(path)  # its items say where they came from
        return Entry(text(key), items, Text.of(Source("", key, None)) if located else text(""))
    raise text("").error(f"expected text, a number, a list or a dict, not a {type(value).__name__}")


def to_plain(entry: Entry) -> Any:
    """Dicts, lists and text from which `from_plain` makes the same entry again."""
    if isinstance(entry.content, Text):
        return entry.content.value
    if isinstance(entry.content, Mapping):
        return {name: to_plain(field) for name, field in entry.content.items()}
    return None if entry.content is None else [to_plain(item) for item in entry.content]
