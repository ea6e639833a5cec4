"""Make Arrow arrays from Python's values and NumPy's arrays, and back, without importing pandas.

Arrow imports pandas the first time that it converts anything itself. With PyArrow 27 that takes 0.4 s, which is a large
part of a short run. So the arrays are put together from their buffers.
"""

import array
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa

Integers: TypeAlias = npt.NDArray[np.int64]

_TYPE_CODES = {"int64": "q", "double": "d"}


def arrow_array(values: Sequence[Any], kind: str) -> Any:
    """An array of the type `int64`, `double` or `string`, in which None is null.

    >>> arrow_array(["♠A", None, ""], "string").to_pylist(), arrow_array([None, 3], "double").to_pylist()
    (['♠A', None, ''], [None, 3.0])
    """
    validity = None
    try:
        buffers = _buffers(values, kind)
    except TypeError:  # some are None. Trying first is quicker than looking
        valid = [value is not None for value in values]
        if not any(valid):
            return pa.nulls(len(values), pa.type_for_alias(kind))
        validity = pa.py_buffer(np.packbits(np.frombuffer(bytes(valid), np.uint8), bitorder="little"))
        blank = "" if kind == "string" else 0
        buffers = _buffers([blank if value is None else value for value in values], kind)
    return pa.Array.from_buffers(pa.type_for_alias(kind), len(values), [validity, *map(pa.py_buffer, buffers)])


def _buffers(values: Sequence[Any], kind: str) -> list[Any]:
    if kind != "string":
        return [array.array(_TYPE_CODES[kind], values)]
    text = "".join(values)
    content = text.encode()
    if len(content) >= 2**31:
        raise MemoryError("a column has too much text for one array")
    lengths = map(len, values if text.isascii() else map(str.encode, values))
    offsets = np.zeros(len(values) + 1, np.int32)
    offsets[1:] = np.fromiter(lengths, np.int32, len(values)).cumsum()
    return [offsets, content]


def repeated(value: Any, kind: str, times: int) -> Any:
    """An array that has the same value throughout."""
    return pa.repeat(arrow_array([value], kind)[0], times)


def take(source: Any, rows: Integers) -> Any:
    """Some rows of an Arrow array or table. Taking all in order is free, and spares importing `pyarrow.compute`."""
    if len(rows) == len(source) and np.array_equal(rows, np.arange(len(rows))):
        return source
    indices = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return source.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, indices]))


def integers(column: Any) -> Integers:
    """A column of an Arrow table as a NumPy array. It must have integers, and no nulls."""
    whole = pa.concat_arrays(column.cast(pa.int64()).chunks)
    return np.frombuffer(whole.buffers()[1], np.int64, len(whole), 8 * whole.offset)


def encoded(column: Any) -> tuple[Integers, list[Any]]:
    """An Arrow array as codes, and the distinct values that they stand for, in the order of first appearance."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    result = column.dictionary_encode(null_encoding="encode")
    return integers(pa.chunked_array([result.indices])), result.dictionary.to_pylist()
