"""Write the arrays of a large table compactly, as JSON data.

An array is a list of three: its least value, a width of 1, 2, 4 or 8 bytes, and a text. The text has each value's
excess over the least, as an unsigned little-endian integer of that width, compressed by zlib and written in base64.
"""

import base64
import zlib
from typing import Any

import numpy as np

from cardsim.model.integer_arrays import Integers, join_digits, split_digits
from cardsim.model.tally_arrays import ArrayTable


def pack_table(table: ArrayTable[Any]) -> dict[str, Any]:
    """A table as data that `json` can write."""
    return {
        "keys": list(map(_pack, table.key_parts)),
        "columns": [list(map(_pack, split_digits(column))) for column in table.columns],
    }


def unpack_table(data: dict[str, Any]) -> tuple[list[Integers], list[Integers]]:
    """The parts of the keys and the columns of the table that `pack_table` was given."""
    columns = [join_digits([_unpack(*digit) for digit in digits]) for digits in data["columns"]]
    return [_unpack(*part) for part in data["keys"]], columns


def _pack(values: Integers) -> tuple[int, int, str]:
    least, greatest = (int(values.min()), int(values.max())) if len(values) else (0, 0)
    width = np.min_scalar_type(greatest - least).itemsize
    excess = (values - least).astype(f"<u{width}")  # this may wrap, and the addition in `_unpack` then wraps back
    return least, width, base64.b64encode(zlib.compress(excess.tobytes(), level=1)).decode()


def _unpack(least: int, width: int, text: str) -> Integers:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), f"<u{width}").astype(np.int64) + least
