"""Workers on this machine: joblib threads around kernels that do not hold the interpreter lock."""

import logging
import queue
import threading
from collections.abc import Iterator, Sequence

from cardsim.engine.chunk import Chunk, Outcome
from cardsim.engine.cores import granted_cores
from cardsim.errors import RunError
from cardsim.model.kernel import Kernel
from cardsim.model.program import LazyTable

MAX_WORKERS = 4096

_log = logging.getLogger(__name__)


class Threads:
    """joblib's generators have no back-pressure, so each of its tasks is a loop that drains a queue."""

    chunk_seconds = 0.2
    """Long enough that Python's part is slight on many cores, and short enough to stop at once."""

    def __init__(self, count: int | None = None) -> None:
        import joblib

        wanted = count or granted_cores()
        with joblib.parallel_config("threading"):
            self.count: int = joblib.effective_n_jobs(wanted)
        if self.count < wanted:
            _log.warning("dealing on one thread: JOBLIB_MULTIPROCESSING is 0, or this system has no semaphores")
        self._chunks: queue.SimpleQueue[tuple[int, Chunk] | None] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[tuple[int, Outcome] | Exception] = queue.SimpleQueue()
        self._dealing = threading.Condition()
        self._in_hand = 0
        self._started = self._closed = False

    def prepare(self, kernels: Sequence[type[Kernel]], tables: Sequence[LazyTable]) -> Iterator[None]:
        """Make the tables, and load or compile the kernels, so that the threads never do."""
        from cardsim.jit.cache import kernel_address
        from cardsim.jit.machine import interpreter
        from cardsim.jit.precompiling import precompiling
        from cardsim.jit.tables import make_table

        kernels = [interpreter(), *kernels] if kernels else []
        with precompiling(kernels, min(self.count, granted_cores()) - 1):
            for table in tables:
                yield from make_table(table)
                yield
            for kernel in kernels:
                kernel_address(kernel)
                yield

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk."""
        if not self._started:
            self._started = True
            # A lone job runs in the thread that calls joblib, so that cannot be this one.
            threading.Thread(target=self._run_loops, daemon=True).start()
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
        with self._dealing:
            self._closed = True
            for _ in range(self.count):
                self._chunks.put(None)
            self._dealing.wait_for(lambda: not self._in_hand)

    def _run_loops(self) -> None:
        from joblib import Parallel, delayed

        try:
            Parallel(self.count, "threading", pre_dispatch="all")(delayed(self._work)() for _ in range(self.count))
        except Exception:  # the loops raise nothing, so the pool itself failed
            self._outcomes.put(RunError(f"cannot start {self.count:,} threads: ask for fewer workers"))

    def _work(self) -> None:
        while job := self._chunks.get():
            with self._dealing:
                if self._closed:
                    return
                self._in_hand += 1
            try:
                from cardsim.engine.dealing import deal_chunk

                self._outcomes.put((job[0], deal_chunk(job[1])))
            except Exception as error:
                self._outcomes.put(error)
            finally:
                with self._dealing:
                    self._in_hand -= 1
                    self._dealing.notify()
