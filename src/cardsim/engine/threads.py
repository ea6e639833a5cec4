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
from typing import TYPE_CHECKING

from cardsim.engine.chunk import Task, WorkResult
from cardsim.engine.cores import granted_cores
from cardsim.errors import RunError
from cardsim.jit.cancelling import Cancellation
from cardsim.model.kernel import Kernel

if TYPE_CHECKING:
    from cardsim.engine.tasks import Worker

_log = logging.getLogger(__name__)


class Threads:
    """Does tasks on `count` threads, by default one for each core that the process may use."""

    chunk_seconds = 0.2
    """Long enough that Python's overhead is small even on many cores, and short enough that Ctrl-C acts at once."""

    def __init__(self, count: int | None = None) -> None:
        self.count = _allowed_threads(count or granted_cores())
        self._cancellation = Cancellation()
        self._executor = ThreadPoolExecutor(self.count, "cardsim", self._cancellation.cover_this_thread)
        self._finished: queue.SimpleQueue[tuple[int, list[WorkResult]] | Exception] = queue.SimpleQueue()
        self._pending = 0
        self._worker: Worker | None = None

    @property
    def free_threads(self) -> int:
        """A task takes one thread. Each thread has a second task queued, so that it never waits for the scheduler."""
        return int(self._pending < 2 * self.count)

    def prepare(self, kernels: Sequence[type[Kernel]]) -> Iterator[None]:
        """Load or compile the kernels in the calling thread, yielding after each."""
        from cardsim.jit.cache import kernel_address
        from cardsim.jit.machine import interpreter
        from cardsim.jit.precompiling import precompiling

        kernels = [interpreter(), *kernels] if kernels else []
        spare_cores = min(self.count, granted_cores()) - 1 if self.count > 1 else 0
        with precompiling(kernels, spare_cores):
            for kernel in kernels:
                kernel_address(kernel)
                yield

    def submit(self, ticket: int, task: Task) -> None:
        """Queue a task."""
        from cardsim.engine.tasks import Worker  # it needs NumPy, which a run with nothing to deal does not

        self._worker = worker = self._worker or Worker()
        self._pending += 1
        try:
            self._executor.submit(self._do, worker, ticket, task)
        except RuntimeError as error:
            if "interpreter shutdown" not in str(error):
                if self.count == 1:
                    raise  # there can be no fewer, so it is reported as a lack of memory for the thread's stack
                raise RunError(f"cannot start {self.count:,} threads: ask for fewer workers") from None
            # Executors refuse work once the main thread has ended, but a run in another thread must still finish.
            threading.Thread(target=self._do, args=(worker, ticket, task)).start()

    def collect(self, timeout: float) -> tuple[int, list[WorkResult]] | None:
        """Return a finished task's ticket and results, or None after the timeout. A thread's error is raised here."""
        try:
            finished = self._finished.get(timeout=timeout)
        except queue.Empty:
            return None
        self._pending -= 1
        if isinstance(finished, Exception):
            raise finished
        return finished

    def close(self) -> None:
        """Cancel the queued work, stop any solver, and wait for the chunks that are being dealt."""
        self._cancellation.cancel()
        self._executor.shutdown(cancel_futures=True)

    def _do(self, worker: "Worker", ticket: int, task: Task) -> None:
        from cardsim.engine.tasks import take_results

        try:
            results = (worker.do(work) for work in task.work if not self._cancellation.is_cancelled)
            self._finished.put((ticket, take_results(results, task.seconds)))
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
