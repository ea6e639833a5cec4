"""A chunk, which is the unit of work; its result; and the interface of the workers that deal chunks."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from cardsim.model.kernel import Kernel
from cardsim.model.program import LazyTable, Program
from cardsim.model.tally import Tally

MAX_CHUNK_DEALS = 2**30
"""With at most this many deals in a chunk, the kernels' 64-bit sums cannot overflow. Skipped deals do not count."""


class Chunk(NamedTuple):
    """A range of a scenario's deals. Dealing it is a pure function of these fields."""

    program: Program
    key: str
    """Seeds the random streams. See `Scenario.deals_key`."""
    start: int
    stop: int
    produce: int | None
    """End early, just after this many matches."""
    keep: int
    """Store this many of the first matches."""
    carry: bytes = b""
    """Where each deal follows from the one before (`--classic`), the generator's state after the previous chunk."""


class ChunkResult(NamedTuple):
    """The result of dealing a chunk."""

    tally: Tally
    fault: int
    """0, or which of `Plan.divisions` (from 1) divided by zero. That was in the deal after the tally's last."""
    kept: Any
    """None, or a NumPy array with a row for each kept match: the deal's number, then the program's kept values."""
    seconds: float
    carry: bytes = b""


class Workers(Protocol):
    """Something that deals chunks in parallel: `Threads` or a Dask `Cluster`."""

    chunk_seconds: float
    """How long a chunk should take."""

    @property
    def count(self) -> int:
        """How many chunks can be dealt at once."""

    def prepare(self, kernels: Sequence[type[Kernel]], tables: Sequence[LazyTable]) -> Iterable[None]:
        """Load the kernels and build the tables that the chunks will use.

        It yields between steps, so that the caller can stop.
        """

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk. The ticket is a number by which the caller will recognise its result."""

    def collect(self, timeout: float) -> tuple[int, ChunkResult] | None:
        """Wait for any chunk to finish, and return its ticket and result. Return None after the timeout."""

    def close(self) -> None:
        """Cancel the queued chunks, and release the workers."""
