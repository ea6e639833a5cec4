"""Read YAML as entries that keep their raw text and their lines, and catch YAML's traps on the way."""

import dataclasses
import itertools
import re
from typing import Any

import yaml

from cardsim.model.entry import MAX_DEPTH, MAX_ENTRIES, Entry
from cardsim.model.errors import InputError
from cardsim.model.text import Source, Text

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("null", "Null", "NULL", "~")
_HINTS = (
    (re.compile(r"^ *\t"), "indent with spaces, not tabs"),
    (re.compile("^```"), "remove the ``` lines around the study"),
    (re.compile(r"[\[{].*\$\{"), "inside [ ] or { }, a value with ${...} needs quotes"),
    (re.compile(r"\?.*:|: +[!&*%@|>]."), "this value needs quotes"),
)


def read_yaml(text: Text) -> Entry:
    """The one document in a YAML file."""
    reader = _Reader(text)
    try:
        return reader.document()
    except yaml.MarkedYAMLError as error:
        for _, space in text.find_all(re.compile("(?m)(^ *|[:-])\xa0")):
            raise space.error("this line has a non-breaking space where YAML needs a plain one") from None
        marks = [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
        unclosed = "flow" in (error.context or "") or "quoted" in (error.context or "")
        line = reader.line(marks[-1] if unclosed or "simple key" in (error.context or "") else marks[0])
        usual = "is a bracket or a quote left open?" if unclosed else "check the indentation and the colons"
        hint = next((hint for pattern, hint in _HINTS if pattern.search(line.value)), usual)
        raise line.error(f"{line.quoted} is not valid YAML ({error.problem}); {hint}") from None
    except yaml.reader.ReaderError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text.value)
        at = Text(text.source, *found.span()) if found else text
        raise at.error(f"{at.quoted} is a control character, which YAML does not allow") from None


class _Reader:
    """Builds from PyYAML's events, because its composer has no bound on depth and accepts any tag."""

    def __init__(self, text: Text) -> None:
        self._file = text.source.file
        self._content = text.value
        self._lines = text.value.split("\n")
        self._anchors: dict[str, tuple[Entry, int]] = {}
        self._count = 0

    def document(self) -> Entry:
        self._events = yaml.parse(self._content, _LOADER)
        next(self._events)
        if isinstance(next(self._events), yaml.StreamEndEvent):
            raise InputError(f"{self._file}:1: the study is empty; it needs a list of 'scenarios'")
        entry = self._entry(next(self._events), Text.of(Source("study", self._file)), 0, in_flow=False)
        next(self._events)
        if not isinstance(event := next(self._events), yaml.StreamEndEvent):
            raise self._at(event).error("a second YAML document starts here, and a study is only one")
        return entry

    def line(self, index: int) -> Text:
        index = min(index, len(self._lines) - 1)
        return Text.of(Source(self._lines[index], self._file, index + 1))

    def _at(self, event: Any, content: str = "") -> Text:
        return Text.of(Source(content, self._file, event.start_mark.line + 1))

    def _after(self, event: Any) -> str:
        """The first character on its line after an event."""
        return self.line(event.end_mark.line).value[event.end_mark.column :].lstrip()[:1]

    def _entry(self, event: Any, key: Text, depth: int, *, in_flow: bool) -> Entry:
        before, at = self._count, self._at(event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise at.error(f"'*{event.anchor}' refers to no earlier '&' anchor; if it is text, it needs quotes")
            entry, size = self._anchors[event.anchor]
            self._count += size
            if self._count > MAX_ENTRIES:
                raise at.error(f"the aliases expand to more than {MAX_ENTRIES:,} values")
            return dataclasses.replace(entry, key=key)
        self._count += 1
        if depth > MAX_DEPTH:
            raise at.error(f"lists and mappings are nested more than {MAX_DEPTH} deep")
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            line = self.line(event.start_mark.line)
            raise at.error(f"YAML takes the '!' in {line.quoted} for a tag: write 'not', or quote the value")
        if isinstance(event, yaml.ScalarEvent):
            entry = self._scalar(event, key, in_flow)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                items.append(self._entry(item, key, depth + 1, in_flow=bool(event.flow_style)))
            entry = Entry(key, tuple(items), at)
        else:
            entry = Entry(key, self._fields(depth + 1, event.flow_style), at)
        if event.anchor:
            self._anchors[event.anchor] = (entry, self._count - before)
        return entry

    def _scalar(self, event: Any, key: Text, in_flow: bool) -> Entry:
        first, last, value = event.start_mark.line, event.end_mark.line, event.value
        if not event.style and value in _NULLS:
            return Entry(key, None, self._at(event, value))
        source = Source(value, self._file, first + 1, ())
        if event.style == "|":
            source = Source(value, self._file, first + 2)
        elif last > first:
            # Folding changes only white space, so counting the other characters finds each line's start.
            lines = [self._lines[first][event.start_mark.column + bool(event.style) :], *self._lines[first + 1 : last]]
            lines[0] = "" if event.style == ">" else lines[0]
            marks = [found.start() for found in re.finditer(r"\S", value)]
            counts = itertools.accumulate(len("".join(line.split())) for line in lines)
            source = source._replace(breaks=tuple(marks[count] for count in counts if count < len(marks)))
        text = Text.of(source)
        if in_flow and not event.style and value.count("(") > value.count(")"):
            raise text.error(
                f"inside [ ] or {{ }} a comma ends the value, which leaves {text.quoted}: the expression needs quotes"
            )
        return Entry(key, text, text)

    def _fields(self, depth: int, in_flow: bool) -> dict[str, Entry]:
        fields: dict[str, Entry] = {}
        merged: dict[str, Entry] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._at(event).error("a key must be plain text")
            key = self._at(event, event.value)
            entry = self._entry(next(self._events), key, depth, in_flow=in_flow)
            if in_flow and fields and entry.blank and self._after(event) != ":":
                raise key.error(
                    f"inside {{ }} a comma ends a value, so {key.quoted} is left over: the value needs quotes"
                )
            if key.value in fields:
                raise key.error(f"duplicate key {key.quoted}; it is also on line {fields[key.value].key.source.line}")
            if key.value == "<<":
                for item in entry.items():
                    merged = {**item.fields(), **merged}
            else:
                fields[key.value] = entry
        return merged | fields
