"""Read and write Parquet files. Arrow is given open files, since it takes a path's `~` or bytes in its own way."""

import contextlib
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardsim.errors import InputError, printable, quote
from cardsim.results.writing import atomic_file

_READING = {"page_checksum_verification": True, "pre_buffer": False}
"""Buffering would hold all of a file that is read in parts."""
_FEW_ROWS = 2**12
"""Arrow converts rows faster than we do, but first imports pandas, which would take a quarter of a short run."""


@contextlib.contextmanager
def reading(path: Path, columns: Collection[str] = ()) -> Iterator[Any]:
    """A `ParquetFile` with at least these columns. Any failure in reading it is an `InputError`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as source, pq.ParquetFile(source, **_READING) as file:
            if not (lacking := [name for name in columns if name not in file.schema_arrow.names]):
                yield file
                return
            cause = f"it has no column {quote(lacking[0])}"
    except (OSError, ValueError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
    raise InputError(f"cannot read '{printable(str(path))}': {cause}. Running the study again rewrites it")


@contextlib.contextmanager
def writing(path: Path, schema: Any, **options: Any) -> Iterator[Any]:
    """A `ParquetWriter` for a file that appears once it is whole. Each page has a checksum, so that damage shows."""
    import pyarrow.parquet as pq

    with atomic_file(path) as file, pq.ParquetWriter(file, schema, write_page_checksum=True, **options) as writer:
        yield writer


def read_arrow(path: Path, columns: Collection[str] = ()) -> Any:
    """A whole file, with at least these columns, as an Arrow table."""
    with reading(path, columns) as file:
        return file.read(use_threads=False)


def first_rows(path: Path, most: int) -> list[dict[str, Any]]:
    """So many rows from the start of a file."""
    with reading(path) as file:
        batches = file.iter_batches(most, use_threads=False)
        return list(itertools.islice((row for batch in batches for row in batch.to_pylist()), most))


def as_arrow(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str]) -> Any:
    """Rows as an Arrow table with these columns and types. What a row leaves out is null."""
    import pyarrow as pa

    schema = pa.schema([(name, pa.type_for_alias(kind)) for name, kind in columns.items()])
    if len(rows) > _FEW_ROWS:
        return pa.Table.from_pylist(rows, schema)
    arrays = [_column([row.get(field.name) for row in rows], field.type) for field in schema]
    return pa.Table.from_arrays(arrays, schema=schema)


def _column(values: Sequence[Any], kind: Any) -> Any:
    """Text or numbers, laid out as Arrow specifies."""
    import numpy as np
    import pyarrow as pa

    present = np.packbits(np.array([value is not None for value in values], bool), bitorder="little")
    if kind == pa.string():
        texts = [(value or "").encode() for value in values]
        parts = [np.array([0, *itertools.accumulate(map(len, texts))], np.int32), b"".join(texts)]
    else:
        parts = [np.array([0 if value is None else value for value in values], str(kind))]
    return pa.Array.from_buffers(kind, len(values), list(map(pa.py_buffer, [present, *parts])))
