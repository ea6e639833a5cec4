"""The table that a scenario's `rows` gives. Its cells are text, held in Arrow arrays until a row is planned."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, overload

from cardsim.errors import abridged, quote
from cardsim.model.columns import free_name
from cardsim.study.references import EmptyCell
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text, plain

_BATCH = 2**14
_NUMERALS = {int: r"^(0|-?[1-9][0-9]{0,14})?$", float: r"^(-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+][0-9]{1,2})?)?$"}
"""The cells that a column of each type may have. `0445` is text, since a number would lose its zero."""


def column_key(name: str) -> str:
    """A column's name without the differences that do not count: letter case, and spaces for `_`.

    >>> column_key(" Stack  Size ")
    'stack_size'
    """
    return "_".join(plain(name).lower().split())


def all_match(cells: Any, pattern: str) -> bool:
    """Whether every cell of an Arrow array matches a regular expression."""
    import pyarrow.compute as pc

    # Most columns that fail do so at once.
    return all(pc.all(pc.match_substring_regex(part, pattern), min_count=0).as_py() for part in (cells[:50], cells))


class Column(Sequence[str]):
    """The cells of one column, with no spaces around them. An empty cell is the empty string."""

    def __init__(self, name: str, cells: Any, kind: type | None = None) -> None:
        """`kind` is the type that the column had, if it comes from a source that has types."""
        self.name, self._kind = name, kind
        self.cells = cells
        """An Arrow array of strings, with no nulls."""

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return self.cells[index].to_pylist() if isinstance(index, slice) else self.cells[index].as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BATCH):
            yield from self[start : start + _BATCH]

    @functools.cached_property
    def kind(self) -> type:
        """The type in which it comes back in the tables: `int`, `float` or `str`."""
        if self._kind or not self.longest:
            return self._kind or str
        return next((kind for kind, form in _NUMERALS.items() if all_match(self.cells, form)), str)

    @functools.cached_property
    def longest(self) -> int:
        """The length of its longest cell, in bytes."""
        import pyarrow.compute as pc

        return int(pc.max(pc.binary_length(self.cells)).as_py())


class Rows:
    """A table with at least one row. Rows are counted from 0 here, and from 1 for the user."""

    def __init__(
        self,
        file: str,
        columns: Sequence[Column],
        line_of: Callable[[int], int] | None = None,
        written: Sequence[Entry] = (),
    ) -> None:
        """`line_of` gives a row's line in the file. `written` has the rows of a YAML list."""
        self.file, self.columns, self._line_of, self.written = file, columns, line_of, written
        self._by_key: dict[str, list[Column]] = {}
        for column in columns:
            self._by_key.setdefault(column_key(column.name), []).append(column)

    def __len__(self) -> int:
        return len(self.columns[0])

    def find(self, name: str) -> Sequence[Column]:
        """The columns that `${name}` may stand for. One that is spelt exactly so is preferred."""
        alike = self._by_key.get(column_key(name), [])
        return [column for column in alike if column.name == name] or alike

    def table_names(self, taken: Sequence[str]) -> dict[str, Column]:
        """The columns by their names in the tables. A name that is taken, also by an earlier column, gets `_2`."""
        named: dict[str, Column] = {}
        used = {*taken, *(column.name for column in self.columns)}
        for column in self.columns:
            is_taken = column.name in taken or column.name in named
            used.add(name := free_name(column.name, used) if is_taken else column.name)
            named[name] = column
        return named

    def place(self, row: int) -> str:
        """Where a row is, for a message: `spots.csv:14, row 12`."""
        if self.written:
            return f"{self.written[row].at.place}, row {row + 1}"
        line = f":{self._line_of(row)}" if self._line_of else ""
        return f"{abridged(self.file)}{line}, row {row + 1}"

    def value(self, row: int, column: Column, *, in_expression: bool = False) -> Entry | EmptyCell:
        """A cell, which reports an error with its file, row and column."""
        cell = column[row]
        if in_expression and column.kind is float and cell.removeprefix("-").isdigit():
            cell += ".0"  # so that `/` does not drop the remainder in just the rows whose number happens to be whole
        text = Text.of(Source(cell, f"{self.place(row)}, column {quote(column.name)}", None))
        entry = self.written[row].fields().get(column.name) if self.written else None
        if entry and isinstance(entry.content, Mapping | tuple) and not isinstance(entry.content, Text):
            return entry
        return Entry(text, text, text) if text.value else EmptyCell(text)

    @functools.cached_property
    def has_only_text(self) -> bool:
        """Whether no cell is a list or a mapping, as those of a YAML list may be."""
        return all(isinstance(cell.content, Text | None) for row in self.written for cell in row.fields().values())
