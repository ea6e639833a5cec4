"""Fill a template with boards, fast enough to stream millions."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np
import numpy.typing as npt

from cardsim.games.bridge.boards.layouts import BOARD, DEALER, VALUES, VULNERABLE, PartKind, Template, TemplatePart
from cardsim.games.bridge.kernels.declarations import TEMPLATE_PART, PrintBoards
from cardsim.jit.machine import KernelCall

_BUFFER_BYTES = 1 << 20
_MOST_FIELD_BYTES = 32


def board_table(
    holdings: Any, values: Any, first: Any, dealer: Any = -1, vulnerable: Any = -1
) -> npt.NDArray[np.int64]:
    """The table that templates print from, with the columns that `layouts` describes.

    The boards are numbered from `first`. That may be an array, with an entry for each row, to make the numbers jump. A
    dealer or vulnerability of -1 follows the usual rotation of duplicate boards.
    """
    table = np.empty((len(holdings), VALUES + values.shape[1]), np.int64)
    turn = np.arange(len(holdings)) + (first - 1)
    table[:, BOARD], table[:, 1:DEALER], table[:, VALUES:] = turn + 1, holdings, values
    table[:, DEALER] = np.where(np.less(dealer, 0), turn & 3, dealer)
    table[:, VULNERABLE] = np.where(np.less(vulnerable, 0), (turn + (turn >> 2)) & 3, vulnerable)
    return table


class Printer:
    """Prints boards by one template."""

    def __init__(self, template: Template) -> None:
        parts: list[TemplatePart] = []
        for is_text, run in itertools.groupby(template, lambda item: isinstance(item, str)):
            if is_text:  # neighbouring texts are printed as one
                parts.append(TemplatePart(PartKind.TEXT, text="".join(map(str, run))))
            else:
                parts += cast(Iterable[TemplatePart], run)
        kinds, columns, sizes, texts = zip(*parts, strict=True) if parts else ((), (), (), ())
        encoded = [text.encode(errors="surrogateescape") for text in texts]
        lengths = list(map(len, encoded))
        starts = list(itertools.accumulate(lengths, initial=_MOST_FIELD_BYTES))[:-1]
        self._template = {
            "part_count": len(parts),
            "parts": TEMPLATE_PART.pack(kind=kinds, column=columns, size=sizes, text_start=starts, text_length=lengths),
            "template_text": b"".join([b" " * _MOST_FIELD_BYTES, *encoded, bytes(_MOST_FIELD_BYTES)]),
        }
        self._board_bytes = sum(lengths) + _MOST_FIELD_BYTES * (len(parts) + 1)
        self._buffer = np.empty(max(_BUFFER_BYTES, self._board_bytes), np.uint8)
        # One call serves every page: the boards are copied into its array, and it leaves the text's length in another.
        self._call: KernelCall | None = None
        self._boards, self._length = np.empty((0, 0), np.int64), np.zeros(1, np.int64)

    def pages(self, table: npt.NDArray[np.int64]) -> Iterator[memoryview]:
        """The text of a table's boards, in pieces. They share a buffer, so use each before asking for the next."""
        step = len(self._buffer) // self._board_bytes
        if self._call is None or self._boards.shape[1] != table.shape[1]:
            self._boards = np.empty((step, table.shape[1]), np.int64)
            arrays = {"boards": self._boards, "text": self._buffer, "text_length": self._length}
            self._call = KernelCall(PrintBoards, **self._template, **arrays, board_count=0, column_count=table.shape[1])
        for start in range(0, len(table), step):
            boards = table[start : start + step]
            self._boards[: len(boards)] = boards
            self._call.set_argument("board_count", len(boards))
            self._call.run()
            yield self._buffer[: self._length[0]].data
