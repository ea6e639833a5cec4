"""Let a run that stops break off an outside solver, which may otherwise hold one of its threads for minutes."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError

_of_thread = threading.local()


class Cancellation:
    """Cancels the `cancellable` work of some threads."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.stops: set[Callable[[], None]] = set()
        """A function that ends each piece of work that is under way."""

    def cover_this_thread(self) -> None:
        """Have `cancel` apply to the calling thread's work."""
        _of_thread.cancellation = self

    def cancel(self) -> None:
        """End the work that is under way, and refuse any more."""
        self.is_cancelled = True
        for stop in list(self.stops):
            stop()


@contextlib.contextmanager
def cancellable(stop: Callable[[], None]) -> Iterator[None]:
    """Mark some work that another thread can end by calling `stop`. Once cancelled, this raises `CancelledError`."""
    cancellation = getattr(_of_thread, "cancellation", None) or Cancellation()
    cancellation.stops.add(stop)
    try:
        if not cancellation.is_cancelled:
            yield
    finally:
        cancellation.stops.discard(stop)
    if cancellation.is_cancelled:
        raise CancelledError
