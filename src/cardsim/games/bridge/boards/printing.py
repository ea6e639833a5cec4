"""Fill a template with boards, fast enough to stream millions."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.games.bridge.boards.layouts import BOARD, DEALER, VALUES, VULNERABLE, PartKind, Template, TemplatePart
from cardsim.games.bridge.kernels.declarations import LOW_RANKS, TEMPLATE_PART, PrintBoards
from cardsim.jit.machine import KernelCall
from cardsim.jit.memory import address_of
from cardsim.model.cards import VALUE_LETTERS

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
    table[:, DEALER], table[:, VULNERABLE] = dealer, vulnerable
    if np.any(rotates := np.less(dealer, 0)):
        np.copyto(table[:, DEALER], turn & 3, where=rotates)
    if np.any(rotates := np.less(vulnerable, 0)):
        np.copyto(table[:, VULNERABLE], (turn + (turn >> 2)) & 3, where=rotates)
    return table


class Printer:
    """Prints boards by one template."""

    def __init__(self, template: Template) -> None:
        parts = _joined(template)
        kinds, columns, sizes, texts = zip(*parts, strict=True) if parts else ((), (), (), ())
        encoded = [text.encode(errors="surrogateescape") for text in texts]
        lengths = list(map(len, encoded))
        starts = list(itertools.accumulate(lengths, initial=_MOST_FIELD_BYTES))[:-1]
        self._template = {
            "part_count": len(parts),
            "parts": TEMPLATE_PART.pack(kind=kinds, column=columns, size=sizes, text_start=starts, text_length=lengths),
            "template_text": b"".join([b" " * _MOST_FIELD_BYTES, *encoded, bytes(_MOST_FIELD_BYTES)]),
            "ranks_text": _ranks_text(""),
            "spaced_ranks_text": _ranks_text(" "),
        }
        fields = len(parts) + kinds.count(PartKind.HAND)
        self._board_bytes = sum(lengths) + _MOST_FIELD_BYTES * (fields + 2)
        self._buffer = np.empty(max(_BUFFER_BYTES, self._board_bytes), np.uint8)
        self._length = np.zeros(1, np.int64)

    @functools.cached_property
    def _call(self) -> KernelCall:
        """One call serves every page. It is told where the boards are, and leaves the text's length in an array."""
        arrays = {"text": self._buffer, "text_length": self._length}
        return KernelCall(PrintBoards, **self._template, **arrays, boards_address=0, board_count=0, column_count=0)

    def pages(self, table: npt.NDArray[np.int64]) -> Iterator[memoryview]:
        """The text of a table's boards, in pieces. They share a buffer, so use each before asking for the next."""
        step = len(self._buffer) // self._board_bytes
        for start in range(0, len(table), step):
            boards = np.ascontiguousarray(table[start : start + step], np.int64)
            self._call.set_argument("boards_address", address_of(boards))
            self._call.set_argument("board_count", len(boards))
            self._call.set_argument("column_count", boards.shape[1])
            self._call.run()
            yield self._buffer[: self._length[0]].data


def _joined(template: Template) -> list[TemplatePart]:
    """The template in as few parts as possible: a text joins the part before it, unless that may be left out."""
    parts: list[TemplatePart] = []
    for is_text, run in itertools.groupby(template, lambda item: isinstance(item, str)):
        if not is_text:
            parts += (item for item in run if not isinstance(item, str))
            continue
        if not parts or parts[-1].kind in (PartKind.CHOICE, PartKind.SUIT):
            parts.append(TemplatePart(PartKind.TEXT))
        parts[-1] = parts[-1]._replace(text=parts[-1].text + "".join(map(str, run)))
    return parts


@functools.cache
def _ranks_text(gap: str) -> bytes:
    """`PrintBoards.ranks_text`, with a gap after each rank."""
    text = ""
    for letters in (VALUE_LETTERS[:LOW_RANKS], VALUE_LETTERS[LOW_RANKS:]):
        sets = [""]
        for letter in letters:
            sets += [letter + gap + lower for lower in sets]
        text += "".join(one.ljust(_MOST_FIELD_BYTES) for one in sets)
    return text.encode()
