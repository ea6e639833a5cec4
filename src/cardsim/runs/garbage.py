"""Make Python's garbage collector run less often while cardsim works."""

import contextlib
import gc
from collections.abc import Iterator

_NEW_OBJECTS = 200_000


@contextlib.contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Raise the collector's thresholds within the block.

    Plans are many small, long-lived objects. With the default thresholds, scanning them takes most of the time.
    """
    before = gc.get_threshold()
    if not 0 < before[0] < _NEW_OBJECTS:  # collection is off, or is already rare, as during a run in another thread
        yield
        return
    gc.set_threshold(_NEW_OBJECTS, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)
