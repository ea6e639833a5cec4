"""The unit of work, and what any kind of worker must do with it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from cardsim.model.kernel import Kernel
from cardsim.model.program import LazyTable, Program
from cardsim.model.tally import Tally

MAX_CHUNK_DEALS = 2**30
"""The kernels' 64-bit sums are safe up to here. Deals that are passed over do not count."""


class Chunk(NamedTuple):
    """A range of a scenario's deals. Its outcome depends on nothing but these fields."""

    program: Program
    key: str
    start: int
    stop: int
    produce: int | None
    """End early, just after this many matches."""
    keep: int
    """Store this many of the first matches."""
    carry: bytes = b""
    """For a serial program, the state that the chunk before left."""


class Outcome(NamedTuple):
    """What came of a chunk."""

    tally: Tally
    fault: int
    """If not 0, the number of the division by zero in the deal after the tally's last."""
    kept: Any
    """A NumPy row for each stored match: its deal's number, then the program's kept values. Or None."""
    seconds: float
    carry: bytes = b""


class Workers(Protocol):
    """Threads, or a cluster."""

    chunk_seconds: float
    """How long a chunk should take."""

    @property
    def count(self) -> int:
        """How many chunks can be dealt at once."""

    def prepare(self, kernels: Sequence[type[Kernel]], tables: Sequence[LazyTable]) -> Iterable[None]:
        """Get ready for chunks that use some kernels and tables, pausing now and then."""

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk."""

    def collect(self, timeout: float) -> tuple[int, Outcome] | None:
        """Any finished chunk's ticket and outcome, or None if there is none in time."""

    def close(self) -> None:
        """Drop what is queued, and let go of the workers."""
