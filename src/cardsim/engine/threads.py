"""Workers on this machine: a pool of threads. Kernels release the interpreter lock, so the threads run in parallel.

joblib decides how many threads may be used, but the pool is the standard library's. Which chunk comes next depends on
the results so far, and `joblib.Parallel` cannot be fed that way. Given a generator of tasks, it stalls until it can
draw one for every thread. Called once for each round, it polls, and a task of 1 ms took 11 ms, against 1.2 ms here
(joblib 1.6, two threads).
"""

import logging
import queue
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from cardsim.engine.chunk import Chunk, ChunkResult
from cardsim.engine.cores import granted_cores
from cardsim.errors import RunError
from cardsim.model.kernel import Kernel
from cardsim.model.program import LazyTable

_log = logging.getLogger(__name__)


class Threads:
    """Deals chunks on `count` threads, by default one for each core that the process may use."""

    chunk_seconds = 0.2
    """Long enough that Python's overhead is small even on many cores, and short enough that Ctrl-C acts at once."""

    def __init__(self, count: int | None = None) -> None:
        self.count = _allowed_threads(count or granted_cores())
        self._executor = ThreadPoolExecutor(self.count, "cardsim")
        self._finished: queue.SimpleQueue[tuple[int, ChunkResult] | Exception] = queue.SimpleQueue()

    def prepare(self, kernels: Sequence[type[Kernel]], tables: Sequence[LazyTable]) -> Iterator[None]:
        """Build the tables and load or compile the kernels in the calling thread, yielding after each step."""
        from cardsim.jit.cache import kernel_address
        from cardsim.jit.machine import interpreter
        from cardsim.jit.precompiling import precompiling
        from cardsim.jit.tables import make_table

        kernels = [interpreter(), *kernels] if kernels else []
        spare_cores = min(self.count, granted_cores()) - 1 if self.count > 1 else 0
        with precompiling(kernels, spare_cores):
            for table in tables:
                yield from make_table(table)
                yield
            for kernel in kernels:
                kernel_address(kernel)
                yield

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk."""
        try:
            self._executor.submit(self._deal, ticket, chunk)
        except RuntimeError as error:
            if "interpreter shutdown" not in str(error):
                raise RunError(f"cannot start {self.count:,} threads: ask for fewer workers") from None
            # Executors refuse work once the main thread has ended, but a run in another thread must still finish.
            threading.Thread(target=self._deal, args=(ticket, chunk)).start()

    def collect(self, timeout: float) -> tuple[int, ChunkResult] | None:
        """Return a finished chunk's ticket and result, or None after the timeout. A thread's error is raised here."""
        try:
            finished = self._finished.get(timeout=timeout)
        except queue.Empty:
            return None
        if isinstance(finished, Exception):
            raise finished
        return finished

    def close(self) -> None:
        """Cancel the queued chunks, and wait for those that are being dealt."""
        self._executor.shutdown(cancel_futures=True)

    def _deal(self, ticket: int, chunk: Chunk) -> None:
        try:
            from cardsim.engine.dealing import deal_chunk  # it needs NumPy, which a run with nothing to deal does not

            self._finished.put((ticket, deal_chunk(chunk)))
        except Exception as error:
            self._finished.put(error)


def _allowed_threads(wanted: int) -> int:
    """The number wanted, unless joblib's settings turn parallel work off."""
    if wanted == 1:
        return 1
    import joblib

    with joblib.parallel_config("threading"):
        allowed: int = joblib.effective_n_jobs(wanted)
    if allowed < wanted:
        _log.warning("dealing on one thread: JOBLIB_MULTIPROCESSING is 0, or this system has no semaphores")
    return allowed
