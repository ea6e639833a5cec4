"""Read the rows of a CSV file, as a spreadsheet saves it or a person types it."""

import array
import csv
import functools
import io
import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from cardsim.errors import InputError, plural, quote
from cardsim.study.bounds import MAX_COLUMNS
from cardsim.study.rows import Column, Rows, all_match, column_key
from cardsim.study.rows_numbers import ColumnUses, with_plain_numbers
from cardsim.text.located import Text

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
"""Stands for the delimiter of a file with one column, whose cells may then have commas."""
_DECLARED_DELIMITER = re.compile(r'\A"?sep=([^\w"\n])"?[,;\t ]*\n', re.IGNORECASE | re.ASCII)
_HEAD_ROWS, _HEAD_CHARACTERS = 100, 1_000_000
"""How far into the file the header is looked for."""
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LETTER = re.compile(r"[^\W\d]")


class _Header(NamedTuple):
    delimiter: str
    cells: list[str]
    last_line: int
    """The number of lines up to the end of the header."""


def read_csv(text: Text, uses: ColumnUses) -> Rows:
    """Read a decoded file. The names that the scenario uses help to tell its header from a title."""
    import pyarrow.compute as pc

    header, file = _find_header(text, uses.all), text.source.file
    if len(header.cells) > MAX_COLUMNS:
        raise InputError(f"{file}:{header.last_line}: a table may have {MAX_COLUMNS:,} columns, and this has more")
    cells, lines = _read_regular(text, header) or _read_irregular(text, header)
    cells = [pc.utf8_trim_whitespace(column) for column in cells]
    is_filled = functools.reduce(pc.or_, (pc.binary_length(column).cast("bool") for column in cells))
    kept = pc.indices_nonzero(is_filled.combine_chunks())
    if not len(kept):
        raise InputError(f"{file}:{header.last_line}: there are no rows below this header")
    named = [
        (column_key(name) or f"column_{number}", column.take(kept).combine_chunks())
        for number, (name, column) in enumerate(zip(header.cells, cells, strict=True), 1)
        if name.strip() or not all_match(column, "^$")
    ]
    columns = [Column(name, column) for name, column in named]
    columns = with_plain_numbers(columns, header.delimiter, uses)
    return Rows(file, columns, lambda row: lines[kept[row].as_py()])


def _records(content: str, delimiter: str) -> Any:
    """A reader of the standard library, which does not copy the whole content."""
    lines = (match[0] for match in _LINE.finditer(content))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _find_header(text: Text, wanted: Collection[str]) -> _Header:
    """The header, and with it the delimiter. It is the line that has most of the wanted names."""
    head, declared = text.value[:_HEAD_CHARACTERS], _DECLARED_DELIMITER.match(text.value)
    head = "\n" + head[declared.end() :] if declared else head
    candidates = [one for delimiter in (declared[1] if declared else _DELIMITERS) for one in _headers(head, delimiter)]
    if not candidates:
        raise text.error("there is no table here: it needs a header, and then a line for each row")

    def likelihood(candidate: tuple[_Header, int]) -> tuple[int, ...]:
        header, rows_that_fit = candidate
        return len({*map(column_key, header.cells)} & {*wanted}), rows_that_fit

    header = max(candidates, key=likelihood)[0]
    return header._replace(delimiter=_NO_DELIMITER) if len(header.cells) == 1 else header


def _headers(head: str, delimiter: str) -> Iterator[tuple[_Header, int]]:
    """Each line that could be the header, with a count of the cells that it would give a name to."""
    reader, records = _records(head, delimiter), list[_Header]()
    try:
        filled = (cells for cells in reader if any(map(str.strip, cells)))
        for cells in itertools.islice(filled, _HEAD_ROWS):
            records.append(_Header(delimiter, cells, reader.line_num))
    except csv.Error:  # reading the rows reports it
        pass
    widths = [max(place for place, cell in enumerate(one.cells, 1) if cell.strip()) for one in records]
    for index, record in enumerate(records):
        names = sum(bool(_LETTER.search(cell)) for cell in record.cells)
        fitting = sum(width <= len(record.cells) for width in widths[index + 1 :])
        yield record, names * fitting


def _read_regular(text: Text, header: _Header) -> tuple[list[Any], Sequence[int]] | None:
    """Read the rows quickly, if each is one line with all its cells. Otherwise give None."""
    import pyarrow as pa

    body = text.value.split("\n", header.last_line)[header.last_line :]
    if not body or ' "' in body[0]:
        return None
    try:
        columns = _parse(body[0], header.delimiter, len(header.cells))
    except pa.ArrowInvalid:
        return None
    is_regular = len(columns[0]) == body[0].count("\n") + (not body[0].endswith("\n")) and body[0].count('"') % 2 == 0
    return (columns, range(header.last_line + 1, text.stop + 2)) if is_regular else None


def _read_irregular(text: Text, header: _Header) -> tuple[list[Any], Sequence[int]]:
    """Read rows that may be short or take several lines. Also give the line on which each starts."""
    # Only a cell whose quote is never closed takes in the blank line that is added here.
    reader, width = _records(text.value + "\n\n", header.delimiter), len(header.cells)
    last_line = text.value.count("\n") + 1
    regular, lines, line = io.StringIO(), array.array("q"), 1
    writer = csv.writer(regular, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow([""] * width)  # so that there is something to parse
    lines.append(0)
    try:
        for cells in reader:
            if line > header.last_line and any(map(str.strip, cells)):
                place = f"{text.source.file}:{line}, row {len(lines)}"
                if any(map(str.strip, cells[width:])):
                    raise InputError(
                        f"{place}: it has {plural(len(cells), 'cell')}, and the header has {width}; "
                        f"a cell with {quote(header.delimiter) if header.delimiter.strip() else 'a tab'} in it needs "
                        "double quotes around it"
                    )
                if reader.line_num > last_line:
                    raise InputError(f"{place}: a quote is left open, so its cell runs to the end of the file")
                writer.writerow(cells[:width] + [""] * (width - len(cells)))
                lines.append(line)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{text.source.file}:{line}, row {len(lines)}: a cell is longer than {csv.field_size_limit():,} "
            "characters; is a quote left open?"
        ) from None
    return _parse(regular.getvalue(), ",", width), lines


def _parse(body: str, delimiter: str, width: int) -> list[Any]:
    """The columns of rows that all have the same number of cells, as Arrow arrays of text."""
    import pyarrow as pa
    import pyarrow.csv as arrow_csv

    names, encoded = list(map(str, range(width))), body.encode()
    table = arrow_csv.read_csv(
        pa.BufferReader(encoded),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(encoded) + 1),
        arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return list(table.columns)
