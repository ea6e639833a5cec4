"""Workers on a Dask cluster. A chunk carries its program and returns its tally, so the workers need no shared disk."""

import contextlib
import logging
import pickle
import queue
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardsim.engine.chunk import Chunk, ChunkResult
from cardsim.errors import InputError, RunError, quote
from cardsim.model.kernel import Kernel
from cardsim.model.program import LazyTable
from cardsim.model.version import VERSION, source_digest

_log = logging.getLogger(__name__)
_dask_log = logging.getLogger("distributed.client")
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_SILENT_SECONDS = 10
"""If the scheduler has not answered for this long, a warning is logged. The run waits, as it may only be busy."""
_MAX_LOST_TASKS = 20
"""Dask gives up on a task after a few of its workers die. We submit it again, until about this many fail in a row."""
_CANNOT_DEAL = "cardsim cannot deal"
"""Marks a worker's error as one that sending the chunk again would not cure."""


class Cluster:
    """The workers of a Dask cluster, reached by a scheduler's address or through the user's own client."""

    chunk_seconds = 2.0
    """Each task costs the scheduler some milliseconds, so chunks are long. A run that stops does not wait for them."""

    def __init__(self, client: Any) -> None:
        self._owns_client = isinstance(client, str)
        self._client = _connect(client) if self._owns_client else _check_client(client)
        if self._owns_client:
            _dask_log.addFilter(_drop_log_record)
        self._task = _remote_task()
        self._finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        self._pending: dict[int, tuple[Any, bytes]] = {}
        self._threads, self._counted_at, self._lost_tasks = -1, -float("inf"), 0
        self._count_request: Any = None
        self._overdue_at = float("inf")

    @property
    def count(self) -> int:
        """The number of threads on all the workers, which may join and leave. This never waits for the scheduler."""
        if self._client.status != "running":
            raise RunError("the Dask scheduler stopped answering; the work so far is saved")
        self._update_thread_count()
        return max(1, self._threads)

    def prepare(self, kernels: Sequence[type[Kernel]], tables: Sequence[LazyTable]) -> Iterable[None]:
        """Do nothing: workers may join at any time, so each loads kernels and builds tables on first use."""
        return ()

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk. It is sent as pickled bytes, so the scheduler does not need cardsim installed."""
        self._send(ticket, pickle.dumps(chunk))

    def collect(self, timeout: float) -> tuple[int, ChunkResult] | None:
        """Return a finished chunk's ticket and result, or None after the timeout. A lost chunk is submitted again."""
        try:
            ticket, answer = self._finished.get(timeout=timeout)
        except queue.Empty:
            return None
        _, payload = self._pending.pop(ticket)
        if isinstance(answer, ChunkResult):
            self._lost_tasks = 0
            return ticket, answer
        if isinstance(answer, RuntimeError) and answer.args[:1] == (_CANNOT_DEAL,):
            raise RunError(answer.args[1])
        self._lost_tasks += 1
        if self._lost_tasks > _MAX_LOST_TASKS + 2 * self.count:
            raise RunError(f"Dask's workers keep failing: {answer!r}")
        self._send(ticket, payload)
        return None

    def close(self) -> None:
        """Cancel the queued chunks. The client is closed only if it was made here."""
        for future, _ in self._pending.values():
            future.release()
        if self._owns_client:
            with contextlib.suppress(Exception):  # a failure to disconnect does not affect the results
                self._client.close(timeout=0.5)
            _dask_log.removeFilter(_drop_log_record)

    def _update_thread_count(self) -> None:
        """Ask the scheduler for the count every few seconds, and take its answer once that has arrived."""
        now = time.monotonic()
        if self._count_request is None:
            if now <= self._counted_at + _RECOUNT_SECONDS:
                return
            import asyncio

            self._count_request = asyncio.run_coroutine_threadsafe(
                self._count_threads(), self._client.loop.asyncio_loop
            )
            self._overdue_at = now + _SILENT_SECONDS
        if self._count_request.done():
            if not self._count_request.exception():
                threads = self._count_request.result()
                if not threads and self._threads:
                    _log.warning("the Dask cluster has no workers; waiting for one to join")
                self._threads = threads
            self._count_request, self._counted_at = None, now
        elif now > self._overdue_at:
            _log.warning("the Dask scheduler does not answer; waiting for it, with the work so far saved")
            self._overdue_at = float("inf")

    async def _count_threads(self) -> int:
        return sum((await self._client.nthreads()).values())

    def _send(self, ticket: int, payload: bytes) -> None:
        import asyncio

        async def fetch() -> None:
            try:
                self._finished.put((ticket, await future))
            except (Exception, asyncio.CancelledError) as error:
                self._finished.put((ticket, error))

        try:
            future = self._client.submit(self._task, VERSION, source_digest(), payload, pure=False)
        except Exception as error:  # Dask raises a bare Exception once its connection has closed
            raise RunError(f"the Dask scheduler stopped answering; the work so far is saved ({error})") from None
        self._pending[ticket] = (future, payload)
        asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)


def _drop_log_record(_: logging.LogRecord) -> bool:
    """A logging filter that silences Dask's client, which logs tracebacks for failures that we report plainly."""
    return False


def _check_client(client: Any) -> Any:
    """Return the user's client, or raise `InputError` if a run cannot use it."""
    if not hasattr(client, "nthreads") or not hasattr(client, "submit"):
        raise InputError(f"'client' is a Dask Client or a scheduler's address, not a {type(client).__name__}")
    if client.asynchronous:
        raise InputError("a run would block an asynchronous Dask Client: give it client.scheduler.address instead")
    if client.status != "running":
        raise InputError(f"the Dask Client is {client.status}: make a new one")
    return client


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError("a cluster needs Dask: in cardsim's source folder, run pip install '.[cluster]'") from None
    try:
        get_address_host_port(address)  # checked first, since a Client with a bad address hangs when it is collected
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{quote(address)} is not a Dask address such as tcp://HOST:8786 ({error})") from None
    except (OSError, RuntimeError):
        raise RunError(f"no Dask scheduler answers at {quote(address)}; is 'dask scheduler' running there?") from None


def _remote_task() -> Callable[[str, str, bytes], ChunkResult | RuntimeError]:
    """Make the function that the workers run.

    It is a local function so that Dask pickles its code, not its name. It can then run, and report the problem, on a
    worker that has another version of cardsim or none. For the same reason its errors are of a built-in class. It
    returns them, since a worker would log a traceback for one that is raised.
    """

    def deal(version: str, source: str, payload: bytes) -> Any:
        import pickle

        from distributed import get_worker

        try:
            from cardsim.model import version as theirs

            found = f"cardsim {theirs.VERSION} ({theirs.source_digest()[:8]})"
        except ImportError:
            found = "no cardsim"
        worker = f"the Dask worker at {get_worker().address}"
        if found != (wanted := f"cardsim {version} ({source[:8]})"):
            advice = "install the same version on every worker"
            return RuntimeError(_CANNOT_DEAL, f"{worker} has {found}, and this run needs {wanted}: {advice}")
        from cardsim import errors
        from cardsim.engine.dealing import deal_chunk

        try:
            return deal_chunk(pickle.loads(payload))
        except (errors.InputError, errors.RunError) as error:  # sending it again would not help
            return RuntimeError(_CANNOT_DEAL, f"{worker} cannot deal: {error}")

    return deal
