"""Parse YAML into entries that keep their raw text and their lines, and explain YAML's usual pitfalls."""

import itertools
import re
from typing import Any, NamedTuple

import yaml

from cardsim.errors import PLUS_HINT, InputError
from cardsim.study.bounds import MAX_CHARACTERS, MAX_DEPTH, MAX_LINES, MAX_PUNCTUATION, MAX_VALUES, PUNCTUATION
from cardsim.study.plain_entries import to_plain
from cardsim.study.yaml_repair import repair_yaml
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("null", "Null", "NULL", "~")
_LINE_END = re.compile("[\n\x85\u2028\u2029]")
_COLON = re.compile(r"\s*:")
_WORD_START = re.compile(r"\S")
_TABBED = re.compile(r"^[ -]*+\t[ \t-]*+", re.MULTILINE)
_TAB_WIDTHS = (2, 4, 8)
_HINTED_LENGTH = 500
_HINTS = (
    (re.compile(r'"[^"]*\\'), "in double quotes a backslash starts an escape: use single quotes, or /"),
    (re.compile(r"[\[{].*\$\{"), "inside [ ] or { }, a value with ${...} needs quotes"),
    (re.compile(r"^[ -]*\w+:[^\s]"), "a colon needs a space after it"),
    (re.compile(r"^ *-\w"), "a dash needs a space after it"),
    (re.compile(r"\?.*:|: +[!&*%@|>].|: +\[[0-9.]+\].|[\[,] *\?|\] *\["), "this value needs quotes"),
)
"""Patterns for a line that YAML rejects, each with the likely cause."""


def read_yaml(text: Text) -> Entry:
    """Parse the only document in a YAML file."""
    if text.value.count("\n") > MAX_LINES:
        raise InputError(f"{text.source.file}:{MAX_LINES + 1}: the study has more than {MAX_LINES:,} lines")
    if (punctuation_count := sum(map(text.value.count, PUNCTUATION))) > MAX_PUNCTUATION:
        raise text.error(
            f"the study has more than {MAX_PUNCTUATION:,} colons, commas, dashes and brackets; "
            "a sweep says as much in fewer"
        )
    try:
        return _parse(repair_yaml(text, punctuation_count), text.source.file)
    except InputError:
        if "(" not in text.value and "${" not in text.value:
            raise
    # Perhaps a comma has split something like `min(a, b)`, or there is a `${name}` inside brackets. Only a second
    # attempt mends those, so that it can never change the meaning of a file that is sound as it stands.
    return _parse(repair_yaml(text, punctuation_count, quote_values=True), text.source.file)


def _parse(content: str, file: str) -> Entry:
    reader = _YamlReader(content, file)
    try:
        return reader.document()
    except yaml.YAMLError as error:
        if _TABBED.search(content):
            return _read_with_tabs(content, file)
        raise reader.explain(error) from None


def _read_with_tabs(content: str, file: str) -> Entry:
    """Parse YAML that is indented with tabs. Each usual tab width is tried, and all that parse must agree."""
    documents, mistakes = list[Entry](), list[InputError]()
    for width in _TAB_WIDTHS:
        reader = _YamlReader(_expand_tabs(content, width), file)
        try:
            documents.append(reader.document())
        except yaml.YAMLError as error:
            mistakes.append(reader.explain(error))
    if not documents and len(set(map(str, mistakes))) == 1:
        raise mistakes[0]
    if not documents or any(to_plain(other) != to_plain(documents[0]) for other in documents[1:]):
        _, tab = next(Text.of(Source(content, file)).find_all(_TABBED))
        raise tab.error("what this line belongs to depends on how wide a tab is: indent with spaces, not tabs")
    return documents[0]


def _expand_tabs(content: str, width: int) -> str:
    return _TABBED.sub(lambda lead: lead[0].expandtabs(width), content)


def _marking_joined_items(items: list[Entry], events: list[Any]) -> tuple[Entry, ...]:
    """The items of a list, with `Source.joined_to` set where only a comma lies between two unquoted ones.

    A list that has no space after any of its commas is just written that way, so nothing in it is marked.
    """
    is_joined = [after.start_mark.index == before.end_mark.index + 1 for before, after in itertools.pairwise(events)]
    if all(is_joined):
        return tuple(items)
    for number in itertools.compress(itertools.count(1), is_joined):
        item, pair = items[number], events[number - 1 : number + 1]
        if isinstance(item.content, Text) and all(isinstance(one, yaml.ScalarEvent) and not one.style for one in pair):
            text = Text.of(item.at.source._replace(joined_to=pair[0].value))
            items[number] = Entry(item.key, text, text)
    return tuple(items)


class _Anchor(NamedTuple):
    """An entry that aliases may repeat, with the size and the depth that each alias of it adds to the study."""

    entry: Entry
    values: int
    characters: int
    levels: int


class _YamlReader:
    """Builds entries from PyYAML's events.

    Its own composer is not used: that has no depth limit, and accepts any tag.
    """

    def __init__(self, content: str, file: str) -> None:
        self._file, self._content = file, content
        self._lines = _LINE_END.split(content)
        self._anchors: dict[str, _Anchor] = {}
        self._values = self._characters = self._deepest = 0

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

    def explain(self, error: yaml.YAMLError) -> InputError:
        """Turn PyYAML's error into one that gives the line at fault and the likely cause."""
        if not isinstance(error, yaml.MarkedYAMLError):
            whole = Text.of(Source(self._content, self._file))
            _, at = next(whole.find_all(yaml.reader.Reader.NON_PRINTABLE), (None, whole))
            return at.error(f"{at.quoted} is a control character, which YAML does not allow")
        lines = [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
        if pasted := [self._line(n) for n, text in enumerate(self._lines[: lines[0] + 1]) if text.startswith("+ ")]:
            return pasted[0].error(f"{pasted[0].quoted} is not valid YAML here{PLUS_HINT}")
        unclosed = "flow" in (error.context or "") or "quoted" in (error.context or "")
        line = self._line(lines[-1] if unclosed or "simple key" in (error.context or "") else lines[0])
        usual = "is a bracket or a quote left open?" if unclosed else "check the indentation and the colons"
        hint = next((hint for pattern, hint in _HINTS if pattern.search(line.value[:_HINTED_LENGTH])), usual)
        return line.error(f"{line.quoted} is not valid YAML ({error.problem}); {hint}")

    def _line(self, index: int) -> Text:
        index = min(index, len(self._lines) - 1)
        return Text.of(Source(self._lines[index], self._file, index + 1))

    def _at(self, event: Any, content: str = "") -> Text:
        return Text(Source(content, self._file, event.start_mark.line + 1, ()), 0, len(content))

    def _count(self, event: Any, values: int, characters: int, depth: int) -> None:
        """Add to the size of the study, and check its bounds. An alias counts as all that it expands to."""
        self._values += values
        self._characters += characters
        if depth > self._deepest:
            self._deepest = depth
            if depth > MAX_DEPTH:
                raise self._at(event).error(f"lists and mappings are nested more than {MAX_DEPTH} deep")
        if self._values > MAX_VALUES:
            raise self._at(event).error(f"the aliases expand to more than {MAX_VALUES:,} keys and values")
        if self._characters > MAX_CHARACTERS:
            raise self._at(event).error(f"the aliases expand to more than {MAX_CHARACTERS:,} characters")

    def _entry(self, event: Any, key: Text, depth: int, *, in_flow: bool) -> Entry:
        """Build the entry that starts with an event. `in_flow` says that it stands inside `[ ]` or `{ }`."""
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                alias = self._at(event, f"*{event.anchor}")
                raise alias.error(f"{alias.quoted} refers to no earlier '&' anchor; if it is text, it needs quotes")
            entry, values, characters, levels = self._anchors[event.anchor]
            self._count(event, values, characters, depth + levels)
            return Entry(key, entry.content, entry.at)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest, scalar = 0, isinstance(event, yaml.ScalarEvent)
        self._count(event, 1, len(event.value) if scalar else 0, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            line = self._line(event.start_mark.line)
            raise line.error(f"YAML takes the '!' in {line.quoted} for a tag: write 'not', or quote the value")
        if scalar:
            entry = self._scalar(event, key, in_flow)
        elif isinstance(event, yaml.SequenceStartEvent):
            items, events = [], []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                items.append(self._entry(item, key, depth + 1, in_flow=bool(event.flow_style)))
                events.append(item)
            entry = Entry(key, _marking_joined_items(items, events), self._at(event))
        else:
            entry = self._mapping(event, key, depth)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(
                entry, self._values - values, self._characters - characters, self._deepest - depth
            )
        self._deepest = max(deepest, self._deepest)
        return entry

    def _scalar(self, event: Any, key: Text, in_flow: bool) -> Entry:
        text = self._at(event, value := event.value)
        if not event.style and value in _NULLS:
            return Entry(key, None, text)
        if event.style == "|":
            text = Text.of(Source(value, self._file, event.start_mark.line + 2))
        elif event.end_mark.line > event.start_mark.line:
            text = Text.of(text.source._replace(breaks=self._line_starts(event)))
        if in_flow and not event.style and "(" in value and value.count("(") > value.count(")"):
            raise text.error(
                f"inside [ ] or {{ }} the value ends after {text.quoted}: "
                "a round bracket is left open, or else the expression needs quotes"
            )
        return Entry(key, text, text)

    def _line_starts(self, event: Any) -> tuple[int, ...]:
        """The offset in a folded value at which each later line starts.

        Folding changes only the space between lines.
        """
        lines = self._lines[event.start_mark.line : event.end_mark.line]
        lines[0] = "" if event.style == ">" else lines[0][event.start_mark.column + bool(event.style) :]
        breaks, start = [], _WORD_START.search(event.value)
        for line in lines:
            if start and (length := len(line.strip())):
                start = _WORD_START.search(event.value, start.start() + length)
            if not start:
                break
            breaks.append(start.start())
        return tuple(breaks)

    def _mapping(self, start: Any, key: Text, depth: int) -> Entry:
        """Build a mapping. Braces with no colon inside are kept as text, such as the poker range `{QQ+, AKs}`."""
        first = next(self._events)
        words = []
        while start.flow_style and isinstance(first, yaml.ScalarEvent) and not self._has_colon(first):
            self._count(first, 1, len(first.value), depth + 1)
            words.append(first.value)
            next(self._events)  # its empty value
            first = next(self._events)
        if not words:
            return Entry(key, self._fields(first, depth + 1, start.flow_style), self._at(start))
        text = self._at(start, f"{{{', '.join(words)}}}")
        if not isinstance(first, yaml.MappingEndEvent):
            word = self._at(start, words[0])
            raise word.error(f"{word.quoted} has no colon and no value, unlike what follows it inside {{ }}")
        return Entry(key, text, text)

    def _fields(self, first: Any, depth: int, in_flow: bool) -> dict[str, Entry]:
        """Build a mapping's entries, starting at the event of its first key. `<<` merges in other mappings."""
        fields: dict[str, Entry] = {}
        bases: list[Entry] = []
        events = itertools.chain([first], self._events)
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._at(event).error("a key must be plain text")
            self._count(event, 1, len(event.value), depth)
            key = self._at(event, event.value)
            entry = self._entry(next(self._events), key, depth, in_flow=in_flow)
            if in_flow and (fields or "(" in event.value) and entry.blank and not self._has_colon(event):
                if re.match(r"\w+:\S", event.value):
                    raise key.error(f"{key.quoted} needs a space after its colon")
                raise key.error(
                    f"inside {{ }} a comma ends a value, so {key.quoted} is left over: the value needs quotes"
                )
            if event.value in fields:
                raise key.error(f"duplicate key {key.quoted}; it is also on line {fields[key.value].key.source.line}")
            if event.value == "<<":
                bases += entry.items()
            else:
                fields[event.value] = entry
        return {name: field for base in reversed(bases) for name, field in base.fields().items()} | fields

    def _has_colon(self, key: Any) -> bool:
        return bool(_COLON.match(self._line(key.end_mark.line).value, key.end_mark.column))
