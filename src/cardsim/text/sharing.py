"""Let the scenarios of a study share what is slow to read: a file of deals, a script, a range or an expression.

The cache belongs to one study, as its warnings do. So a reader that is called through `shared` may warn: the study
would give each warning only once in any case, and the next study reads the text again.
"""

import collections
import contextlib
import contextvars
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

MAX_SHARED_BYTES = 100_000_000
"""Roughly how much is kept for later scenarios. What the last two scenarios used is kept whatever its size."""
BYTES_PER_CHARACTER = 100
"""Roughly the size of a syntax tree, for each character of its text."""
_LEAST_BYTES = 2000

_T = TypeVar("_T")


class SharedWork:
    """What has been read for one study. When it grows too large, what has gone unused for longest is dropped."""

    def __init__(self) -> None:
        self._values = collections.OrderedDict[Hashable, tuple[Any, int, int]]()
        """Each value, with its size and the last turn in which it was used."""
        self._bytes = self._turn = 0

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Make `shared` use this cache while one scenario is read."""
        self._turn += 1
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def get(self, key: Hashable, make: Callable[[], _T], size: Callable[[_T], int]) -> _T:
        """The value with a key, which is made if need be."""
        value: _T
        if key in self._values:
            value, taken, _ = self._values.pop(key)
        else:
            taken = _LEAST_BYTES + size(value := make())
            self._bytes += taken
        self._values[key] = value, taken, self._turn
        while self._bytes > MAX_SHARED_BYTES and next(iter(self._values.values()))[2] < self._turn - 1:
            self._bytes -= self._values.popitem(last=False)[1][1]
        return value


_current: contextvars.ContextVar[SharedWork | None] = contextvars.ContextVar("shared work", default=None)


def shared(key: Hashable, make: Callable[[], _T], size: Callable[[_T], int]) -> _T:
    """The result of `make`, which the study's other scenarios get too if they give an equal key. Do not change it.

    `size` gives roughly the bytes that a result holds.
    """
    work = _current.get()
    return work.get(key, make, size) if work else make()
