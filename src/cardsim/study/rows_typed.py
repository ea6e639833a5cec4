"""Read the rows of a source that has types: a Parquet file, a DataFrame, an Arrow table or a list of dicts.

Each is first written as text: a compressed Arrow stream, in Base64. A results folder stores that text as it does a CSV
file's, so the study can be restored without the original.
"""

import base64
import contextlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cardsim.errors import InputError, quote
from cardsim.study.bounds import MAX_COLUMNS, MAX_SCENARIOS, MAX_TABLE_BYTES
from cardsim.study.rows import Column, Rows
from cardsim.text.located import Text

STORED_PREFIX = "data:application/vnd.apache.arrow.stream;base64,"
_KINDS = {b"int": int, b"float": float, b"str": str}
_UNNAMED_INDEX = "__index_level_"
"""How pandas starts the name of a Parquet column that holds an index with no name."""


def is_table(value: object) -> bool:
    """Whether a Python value is a DataFrame or the like, or a list of dicts whose cells are single values."""
    if isinstance(value, list | tuple):
        if not value or not all(isinstance(row, Mapping) for row in value):
            return False
        kinds = {type(cell) for row in value for cell in row.values()}
        return not any(issubclass(kind, list | Mapping) or kind is tuple for kind in kinds)
    return hasattr(value, "columns") and hasattr(value, "__arrow_c_stream__")


def store_table(value: Any, name: str) -> str:
    """The stored text of a value for which `is_table` holds."""
    import pyarrow as pa

    columns: Iterable[tuple[object, Any]]
    if isinstance(value, list | tuple):
        keys = dict.fromkeys(key for row in value for key in row)
        _check_size(name, len(value), len(keys))
        columns = ((key, [row.get(key) for row in value]) for key in keys)
    elif hasattr(value, "iloc"):
        levels = [(key, value.index.get_level_values(level)) for level, key in enumerate(value.index.names)]
        columns = [*((key, cells) for key, cells in levels if key is not None and key not in value), *value.items()]
    else:
        table = pa.table(value)
        columns = zip(table.column_names, table.columns, strict=True)
    return _store(columns, name)


def is_parquet(path: Path) -> bool:
    """Whether a path is of a file that starts as Parquet files do."""
    with contextlib.suppress(OSError, ValueError):  # reading it as text reports that
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4) == b"PAR1"
    return False


def store_parquet(path: Path) -> str:
    """The stored text of a Parquet file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    name = str(path)
    try:
        with path.open("rb") as source, pq.ParquetFile(source) as file:
            facts = file.metadata
            size = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
            _check_size(name, facts.num_rows, facts.num_columns, size)
            table = file.read(use_threads=False)
        table.validate(full=True)
    except InputError:
        raise
    except (OSError, ValueError, pa.ArrowException):
        raise InputError(f"{name}: this Parquet file is damaged or cut short") from None
    columns = zip(table.column_names, table.columns, strict=True)
    return _store(((key, cells) for key, cells in columns if not key.startswith(_UNNAMED_INDEX)), name)


def read_stored(text: Text) -> Rows:
    """The rows of a stored text."""
    import pyarrow as pa

    try:
        table = pa.ipc.open_stream(base64.b64decode(text.value.removeprefix(STORED_PREFIX))).read_all()
        table.validate(full=True)
        columns = [
            Column(field.name, cells.chunk(0), _KINDS[field.metadata[b"kind"]])
            for field, cells in zip(table.schema, table.columns, strict=True)
        ]
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException):
        raise InputError(f"{text.source.file}: the stored copy of this table is damaged") from None
    return Rows(text.source.file, columns)


def _check_size(name: str, rows: int, columns: int, size: int = 0) -> None:
    if not rows or not columns:
        raise InputError(f"{name}: the table has no {'columns' if rows else 'rows'}")
    for count, most, unit in (
        (rows, MAX_SCENARIOS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (size, MAX_TABLE_BYTES, "bytes"),
    ):
        if count > most:
            raise InputError(f"{name}: a table may have {most:,} {unit}, and this has more")


def _store(columns: Iterable[tuple[object, Any]], name: str) -> str:
    import pyarrow as pa

    fields, arrays, size = list[Any](), [], 0
    for key, cells in columns:
        _check_size(name, len(cells), len(fields) + 1)
        try:
            texts, kind = _as_text(cells)
            fields.append(pa.field(str(key), texts.type, metadata={"kind": kind.__name__}))
        except (ValueError, pa.ArrowException):
            raise InputError(f"{name}: the column {quote(str(key))} cannot be read as text or numbers") from None
        arrays.append(texts)
        _check_size(name, len(cells), len(fields), size := size + texts.nbytes)
    _check_size(name, 1, len(fields))
    stream, schema = pa.BufferOutputStream(), pa.schema(fields)
    with pa.ipc.new_stream(stream, schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))
    return STORED_PREFIX + base64.b64encode(stream.getvalue()).decode()


def _as_text(cells: Any) -> tuple[Any, type]:
    """A column as an Arrow array of text with no nulls, and the type that it had."""
    import pyarrow as pa
    import pyarrow.compute as pc

    try:
        array = cells if isinstance(cells, pa.ChunkedArray) else pa.array(cells, from_pandas=True)
        array = array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array
        texts, kind = array.cast(pa.large_string()), _kind(array.type)
        if kind is float:
            texts = pc.replace_substring_regex(texts, "^-?nan$", "")
    except (pa.ArrowException, TypeError, OverflowError):  # mixed types, lists, or objects such as cards
        values = cells.to_pylist() if isinstance(cells, pa.ChunkedArray) else cells
        texts, kind = pa.array(map(_cell_text, values), pa.large_string()), str
    texts = pc.utf8_trim_whitespace(texts.fill_null("") if texts.null_count else texts)
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts, kind


def _kind(arrow_type: Any) -> type:
    import pyarrow as pa

    if pa.types.is_integer(arrow_type):
        return str if arrow_type == pa.uint64() else int  # the tables' integers are signed
    return float if pa.types.is_floating(arrow_type) or pa.types.is_decimal(arrow_type) else str


def _cell_text(value: Any) -> str:
    """A Python value as text. A list, such as the cards of a hand, is joined by spaces."""
    import numpy as np
    import pandas as pd

    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, list) or type(value) is tuple:
        return " ".join(map(str, value))
    return "" if pd.isna(value) is True else str(value)
