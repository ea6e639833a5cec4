"""Work out how large defaults and sweeps would make a study, without expanding them."""

import collections
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cardsim.study.bounds import (
    MAX_CHARACTERS,
    MAX_SCENARIO_CHARACTERS,
    MAX_SCENARIO_VALUES,
    MAX_SCENARIOS,
    MAX_SWEPT_VALUES,
)
from cardsim.study.references import REFERENCE
from cardsim.study.spans import Values
from cardsim.study.sweeps import Sweep
from cardsim.text.entry import Entry
from cardsim.text.located import Text


class _Size(NamedTuple):
    """The size of an entry before a sweep's values are substituted into it."""

    values: int
    """The number of keys and values."""
    characters: int
    references: Mapping[str, int]
    """How many times each `${name}` occurs."""


def count_scenarios(before: int, sweep: Sweep, at: Text) -> int:
    """The number of scenarios once another sweep is added to those `before` it. Too many raise `InputError`."""
    if before + sweep.size > MAX_SCENARIOS:
        these = f"these {sweep.size:,}" if 1 < sweep.size < 10**30 else "this"
        raise at.error(f"with {these} the study has more than {MAX_SCENARIOS:,} scenarios")
    return before + sweep.size


class ExpandedSize:
    """A running total of the study's size, with the largest scenario of each sweep standing for the sweep."""

    def __init__(self) -> None:
        self._values = self._characters = 0
        self._sizes: dict[int, tuple[object, _Size]] = {}
        """Sizes by the `id` of the content, which defaults and aliases share. Keeping the content stops id reuse."""

    def add(self, entries: Iterable[Entry], sweep: Sweep, at: Text) -> None:
        """Add one sweep. Raise `InputError` if its largest scenario, or the total, exceeds a bound."""
        values, characters, references = self._total(entries, keyed=True)
        for name, choices in sweep.values.items():
            uses, sizes = references.get(name, 0), self._largest(choices)
            values += 1 + uses * sizes.values
            characters += len(name) + (uses + 1) * sizes.characters
        for name, uses in references.items():
            if column := sweep.column(name):
                characters += uses * column.longest
                values += 0 if sweep.rows and sweep.rows.has_only_text else uses * column.longest
        self._values += values
        self._characters += characters
        for whole, size, most, unit in (
            ("a scenario", values, MAX_SCENARIO_VALUES, "keys and values"),
            ("a scenario", characters, MAX_SCENARIO_CHARACTERS, "characters"),
            ("the study", self._values, MAX_SWEPT_VALUES, "keys and values"),
            ("the study", self._characters, MAX_CHARACTERS, "characters"),
        ):
            if size > most:
                raise at.error(f"with defaults and sweeps put in, {whole} has more than {most:,} {unit}")

    def _largest(self, choices: Values) -> _Size:
        """The size of a sweep's largest value. A label counts as a value too."""
        if id(choices) not in self._sizes:
            sizes = {label: self._size(choice) for label, choice in choices.outline().items()}
            characters = max(max(len(label), size.characters) for label, size in sizes.items())
            self._sizes[id(choices)] = choices, _Size(max(size.values for size in sizes.values()), characters, {})
        return self._sizes[id(choices)][1]

    def _size(self, entry: Entry) -> _Size:
        content = entry.content
        if content is None:
            return _Size(1, 0, {})
        if isinstance(content, Text) and "${" not in content.value:
            return _Size(1, content.stop - content.start, {})
        if id(content) not in self._sizes:
            if isinstance(content, Text):
                size = _Size(1, len(content.value), collections.Counter(REFERENCE.findall(content.value)))
            elif isinstance(content, Mapping):
                size = self._total(content.values(), keyed=True)
            else:
                size = self._total(content, keyed=False)
            self._sizes[id(content)] = content, size
        return self._sizes[id(content)][1]

    def _total(self, entries: Iterable[Entry], *, keyed: bool) -> _Size:
        """The size of a list, or of a mapping if `keyed`, in which case the keys count too."""
        values, characters, references = 1, 0, dict[str, int]()
        for entry in entries:
            size = self._size(entry)
            values, characters = values + size.values + keyed, characters + size.characters
            for name, uses in size.references.items():
                references[name] = references.get(name, 0) + uses
            if keyed:
                characters += len(key := entry.key.value)
                for name in REFERENCE.findall(key) if "${" in key else ():
                    references[name] = references.get(name, 0) + 1
        return _Size(values, characters, references)
