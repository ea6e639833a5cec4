"""Fill a template with boards, fast enough to stream millions."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.games.bridge.layouts import BOARD, DEALER, VALUES, VULNERABLE, Field, Template
from cardsim.lanes.cache import kernel_address
from cardsim.lanes.hosting import KERNEL

_BUFFER_BYTES = 1 << 20
_MOST_FIELD_BYTES = 32


def board_table(
    holdings: Any, values: Any, first: Any, dealer: Any = -1, vulnerable: Any = -1
) -> npt.NDArray[np.int64]:
    """The table for boards numbered from `first`, which may differ by row to make the numbers jump.

    A dealer or vulnerability of -1 goes round as at a club.
    """
    table = np.empty((len(holdings), VALUES + values.shape[1]), np.int64)
    turn = np.arange(len(holdings)) + (first - 1)
    table[:, BOARD], table[:, 1:DEALER], table[:, VALUES:] = turn + 1, holdings, values
    table[:, DEALER] = np.where(np.less(dealer, 0), turn & 3, dealer)
    table[:, VULNERABLE] = np.where(np.less(vulnerable, 0), (turn + (turn >> 2)) & 3, vulnerable)
    return table


class Printer:
    """A template, laid out for the kernel."""

    def __init__(self, template: Template) -> None:
        text, fields, self._board_bytes = bytearray(b" " * 32), list[tuple[int, ...]](), _MOST_FIELD_BYTES
        for is_text, parts in itertools.groupby(template, lambda part: isinstance(part, str)):
            for part in ["".join(map(str, parts))] if is_text else parts:
                field, column, size, letters = (Field.TEXT, 0, 0, part) if isinstance(part, str) else part
                encoded = letters.encode(errors="surrogateescape")
                if field in (Field.TEXT, Field.CHOICE):
                    fields.append((field, column, len(text), len(encoded), size))
                    text += encoded
                else:
                    fields.append(
                        (field, column, encoded[0], encoded[-1], 0) if encoded else (field, column, size, 0, 0)
                    )
                self._board_bytes += len(encoded) + _MOST_FIELD_BYTES
        self._text, self._fields = np.frombuffer(text + bytes(_MOST_FIELD_BYTES), np.uint8), np.array(fields, np.int64)
        self._buffer = np.empty(max(_BUFFER_BYTES, self._board_bytes), np.uint8)

    def pages(self, table: npt.NDArray[np.int64]) -> Iterator[memoryview]:
        """The text of a table's boards, some at a time. Each page must be used before the next is asked for."""
        step = len(self._buffer) // self._board_bytes
        for start in range(0, len(table), step):
            part = np.ascontiguousarray(table[start : start + step])
            addresses = np.array([array.ctypes.data for array in (self._buffer, part, self._text)], np.int64)
            args = np.array([*part.shape, len(self._fields)], np.int64)
            kernel = KERNEL(kernel_address("cardsim.games.bridge.kernels.printing:print_boards"))
            kernel(addresses.ctypes.data, addresses[1:].ctypes.data, args.ctypes.data, self._fields.ctypes.data, None)
            yield self._buffer[: args[0]].data
