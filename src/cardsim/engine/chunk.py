"""The units of work, which are chunks and parts of tables; their results; and the interface of the workers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from cardsim.model.kernel import Kernel
from cardsim.model.program import Program, SlowTable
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
    answers: bytes = b""
    """The solver's saved answers, as `merge_answers` makes them. They save time, and change no result."""


class ChunkResult(NamedTuple):
    """The result of dealing a chunk."""

    tally: Tally
    fault: int
    """0, or which of `Plan.divisions` (from 1) divided by zero. That was in the deal after the tally's last."""
    kept: Any
    """None, or a NumPy array with a row for each kept match: the deal's number, then the program's kept values."""
    seconds: float
    carry: bytes = b""
    answers: bytes = b""
    """The solver's answers that it used, apart from the saved ones."""
    solves_avoided: int = 0


class TablePart(NamedTuple):
    """A range of a slow table's rows."""

    table: SlowTable
    start: int
    stop: int


class PartResult(NamedTuple):
    """The result of solving a part of a table."""

    rows: Any
    """A NumPy array."""
    seconds: float


Work: TypeAlias = Chunk | TablePart
WorkResult: TypeAlias = ChunkResult | PartResult


class Task(NamedTuple):
    """What a worker is handed at one time: a part of a table, a chunk, or many small chunks."""

    work: Sequence[Work]
    seconds: float
    """Once it has taken this much processor time, the worker returns the results that it has, and leaves the rest."""


class Workers(Protocol):
    """Something that does tasks in parallel: `Threads` or a Dask `Cluster`."""

    @property
    def chunk_seconds(self) -> float:
        """How long a task should take."""

    @property
    def count(self) -> int:
        """The number of threads in all."""

    @property
    def free_threads(self) -> int:
        """How many threads would share the next task, or 0 if every worker has enough tasks."""

    def prepare(self, kernels: Sequence[type[Kernel]]) -> Iterable[None]:
        """Load the kernels that the chunks will use. It yields between steps, so that the caller can stop."""

    def submit(self, ticket: int, task: Task) -> None:
        """Queue a task. The ticket is a number by which the caller will recognise its results."""

    def collect(self, timeout: float) -> tuple[int, list[WorkResult]] | None:
        """Wait for any task to finish, and return its ticket and results. Return None after the timeout."""

    def close(self) -> None:
        """Cancel the queued tasks, and release the workers."""
