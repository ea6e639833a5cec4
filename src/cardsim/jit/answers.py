"""Let a kernel that calls an outside solver use earlier answers, and pass on its new ones to be saved."""

import collections
import contextlib
import threading
from collections.abc import Iterator

from cardsim.model.answers import Bounds, find_answer, narrowed

_MOST_REMEMBERED = 200_000
"""The process remembers this many of the latest answers, for scenarios that share deals and chunks that are redone."""

_remembered: collections.OrderedDict[bytes, Bounds] = collections.OrderedDict()
_of_thread = threading.local()


class ChunkAnswers:
    """The answers that one chunk can use, and those that it has used."""

    def __init__(self, saved: bytes = b"") -> None:
        """`saved` are the results folder's answers, as `merge_answers` makes them."""
        self._saved = saved
        self.unsaved: dict[bytes, Bounds] = {}
        """The answers that it has used and that the folder lacks."""
        self.solves_avoided = 0
        """How often it had no need of the solver. The kernel counts this."""

    def bounds(self, key: bytes, widest: Bounds) -> Bounds:
        """All that is known of a question."""
        return narrowed(narrowed(widest, find_answer(self._saved, key)), _remembered.get(key))

    def add(self, key: bytes, bounds: Bounds) -> None:
        """Take an answer that the kernel has used, whether the solver has just given it or `bounds` did."""
        if bounds != find_answer(self._saved, key):
            self.unsaved[key] = _remembered[key] = bounds
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.popitem(last=False)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Offer these to the kernels that this thread runs."""
        _of_thread.answers = self
        try:
            yield
        finally:
            del _of_thread.answers


def chunk_answers() -> ChunkAnswers:
    """The answers of the chunk that this thread is dealing."""
    return getattr(_of_thread, "answers", None) or ChunkAnswers()


def forget_answers() -> None:
    """Forget what the process remembers, so that a test or a benchmark starts as a new process would."""
    _remembered.clear()
