"""Read and write Parquet files.

Arrow is always given an open file and never a path, because it would expand a `~` in the path, and refuses some
bytes that Python allows.
"""

import contextlib
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardsim.errors import InputError, is_out_of_memory, printable, quote
from cardsim.results.writing import atomic_file

_READ_OPTIONS = {"page_checksum_verification": True, "pre_buffer": False}
"""With `pre_buffer`, a file that we read in batches would still be held in memory as a whole."""


def unreadable(path: Path, cause: str = "it is damaged") -> InputError:
    """The error for a table that cannot be read."""
    return InputError(f"cannot read '{printable(str(path))}': {cause}. Running the study again rewrites it")


@contextlib.contextmanager
def reading(path: Path, columns: Collection[str] = ()) -> Iterator[Any]:
    """Open a `ParquetFile` that must have at least these columns. Any failure to read it raises `InputError`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as source, pq.ParquetFile(source, **_READ_OPTIONS) as file:
            if not (missing := [name for name in columns if name not in file.schema_arrow.names]):
                yield file
                return
            cause = f"it has no column {quote(missing[0])}"
    except (OSError, ValueError, pa.ArrowException) as error:
        if is_out_of_memory(error):
            raise
        cause = getattr(error, "strerror", None) or "it is damaged"
    raise unreadable(path, cause)


@contextlib.contextmanager
def writing(path: Path, schema: Any, **options: Any) -> Iterator[Any]:
    """Open a `ParquetWriter`. The file appears only once it is complete, and each of its pages has a checksum."""
    import pyarrow.parquet as pq

    with atomic_file(path) as file, pq.ParquetWriter(file, schema, write_page_checksum=True, **options) as writer:
        yield writer


def read_arrow(path: Path, columns: Collection[str] = ()) -> Any:
    """Read a whole file as an Arrow table. It must have at least these columns."""
    with reading(path, columns) as file:
        return file.read(use_threads=False)


def first_rows(path: Path, most: int) -> list[dict[str, Any]]:
    """Read up to `most` rows from the start of a file."""
    with reading(path) as file:
        batches = file.iter_batches(most, use_threads=False)
        return list(itertools.islice((row for batch in batches for row in batch.to_pylist()), most))


def arrow_schema(columns: Mapping[str, str]) -> Any:
    """The schema of a table with these columns and types."""
    import pyarrow as pa

    return pa.schema([(name, pa.type_for_alias(kind)) for name, kind in columns.items()])


def as_arrow(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str]) -> Any:
    """Convert rows to an Arrow table with these columns and types. A column that a row leaves out is null there."""
    import pyarrow as pa

    from cardsim.results.arrays import arrow_array

    arrays = [arrow_array([row.get(name) for row in rows], kind) for name, kind in columns.items()]
    return pa.Table.from_arrays(arrays, schema=arrow_schema(columns))
