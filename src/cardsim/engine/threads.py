"""Workers on this machine: joblib threads around kernels that do not hold the interpreter lock."""

import os
import queue
from collections.abc import Iterator

from cardsim.engine.chunk import Chunk, Outcome
from cardsim.model.program import Recipe

MAX_WORKERS = 4096


def granted_cores() -> int:
    """The cores that this process may use, by its affinity, its cgroup and Slurm."""
    import joblib

    slurm = os.environ.get("SLURM_CPUS_PER_TASK", "")
    cores: int = joblib.cpu_count()
    return min(cores, int(slurm)) if slurm.isdecimal() and int(slurm) else cores


class Threads:
    """joblib's generators have no back-pressure, so each of its tasks is a loop that drains a queue."""

    chunk_seconds = 0.2
    """Long enough that Python's part is slight on many cores, and short enough to stop at once."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or granted_cores()
        self._chunks: queue.SimpleQueue[tuple[int, Chunk] | None] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[tuple[int, Outcome] | Exception] = queue.SimpleQueue()
        self._loops: Iterator[None] | None = None
        self._closed = False

    def prepare(self, need: str | Recipe) -> Iterator[None]:
        """Load or compile a kernel, or make a table, so that the threads never do."""
        from cardsim.lanes.cache import kernel_address
        from cardsim.lanes.tables import make_table

        if isinstance(need, Recipe):
            yield from make_table(need)
        else:
            kernel_address(need)
        yield

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk."""
        if self._loops is None:
            from joblib import Parallel, delayed

            # With one job, joblib would run the loop in the caller's thread.
            pool = Parallel(max(2, self.count), backend="threading", return_as="generator", pre_dispatch="all")
            self._loops = pool(delayed(self._work)() for _ in range(self.count))
        self._chunks.put((ticket, chunk))

    def collect(self, timeout: float) -> tuple[int, Outcome] | None:
        """Any finished chunk's ticket and outcome, or None if there is none in time."""
        try:
            finished = self._outcomes.get(timeout=timeout)
        except queue.Empty:
            return None
        if isinstance(finished, Exception):
            raise finished
        return finished

    def close(self) -> None:
        """Drop what is queued, and wait for the chunks in hand."""
        self._closed = True
        for _ in range(self.count):
            self._chunks.put(None)
        list(self._loops or ())

    def _work(self) -> None:
        from cardsim.engine.machine import deal_chunk

        while (job := self._chunks.get()) and not self._closed:
            try:
                self._outcomes.put((job[0], deal_chunk(job[1])))
            except Exception as error:
                self._outcomes.put(error)
