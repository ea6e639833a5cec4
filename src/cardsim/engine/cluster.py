"""Workers on a Dask cluster. A chunk carries its program and returns its tally, so they need no shared disk."""

import contextlib
import logging
import pickle
import queue
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardsim.engine.chunk import Chunk, Outcome
from cardsim.errors import InputError, RunError, quote
from cardsim.model.kernel import Kernel
from cardsim.model.program import LazyTable
from cardsim.model.version import VERSION, source_digest

_log = logging.getLogger(__name__)
_dask_log = logging.getLogger("distributed.client")
_CONNECT_SECONDS = 10
_CENSUS_SECONDS = 2
_SILENT_SECONDS = 10
"""Dask waits for ever on a scheduler that hangs. So do we, since it may only be busy, but after this we say so."""
_MOST_LOSSES = 20
"""Dask gives up on a task after a few of its workers die. It is sent again, but not for ever."""


class Cluster:
    """Dask's workers, by a scheduler's address or through the user's own client."""

    chunk_seconds = 2.0
    """Each task costs the scheduler milliseconds, so chunks are long. A run that stops does not wait for them."""

    def __init__(self, client: Any) -> None:
        self._owned = isinstance(client, str)
        self._client = _connect(client) if self._owned else _usable(client)
        if self._owned:
            _dask_log.addFilter(_mute)
        self._task = _remote_task()
        self._finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        self._out: dict[int, tuple[Any, bytes]] = {}
        self._threads, self._counted_at, self._losses = -1, -float("inf"), 0
        self._census: Any = None
        self._overdue_at = float("inf")

    @property
    def count(self) -> int:
        """The workers' threads. They may come and go; the count is renewed without waiting for it."""
        if self._client.status != "running":
            raise RunError("the Dask scheduler stopped answering; the work so far is saved")
        if self._census is None and time.monotonic() > self._counted_at + _CENSUS_SECONDS:
            import asyncio

            self._census = asyncio.run_coroutine_threadsafe(self._count_threads(), self._client.loop.asyncio_loop)
            self._overdue_at = time.monotonic() + _SILENT_SECONDS
        if self._census and not self._census.done() and time.monotonic() > self._overdue_at:
            _log.warning("the Dask scheduler does not answer; waiting for it, with the work so far saved")
            self._overdue_at = float("inf")
        if self._census and self._census.done():
            if not self._census.exception():
                if not self._census.result() and self._threads:
                    _log.warning("the Dask cluster has no workers; waiting for one to join")
                self._threads = self._census.result()
            self._census, self._counted_at = None, time.monotonic()
        return max(1, self._threads)

    def prepare(self, kernels: Sequence[type[Kernel]], tables: Sequence[LazyTable]) -> Iterable[None]:
        """Nothing is done beforehand: workers may join at any time, and each gets things as it needs them."""
        return ()

    def submit(self, ticket: int, chunk: Chunk) -> None:
        """Queue a chunk. It travels as bytes, so the scheduler needs no cardsim."""
        self._send(ticket, pickle.dumps(chunk))

    def collect(self, timeout: float) -> tuple[int, Outcome] | None:
        """Any finished chunk's ticket and outcome, or None if there is none in time."""
        try:
            ticket, answer = self._finished.get(timeout=timeout)
        except queue.Empty:
            return None
        _, payload = self._out.pop(ticket)
        if isinstance(answer, Outcome):
            self._losses = 0
            return ticket, answer
        self._losses += 1
        if isinstance(answer, str) or self._losses > _MOST_LOSSES + 2 * self.count:
            raise RunError(answer if isinstance(answer, str) else f"Dask's workers keep failing: {answer!r}")
        self._send(ticket, payload)
        return None

    def close(self) -> None:
        """Drop what is queued. A client that was given stays open."""
        for future, _ in self._out.values():
            future.release()
        if self._owned:
            with contextlib.suppress(Exception):  # nothing that goes wrong in parting matters to the results
                self._client.close(timeout=0.5)
            _dask_log.removeFilter(_mute)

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
        self._out[ticket] = (future, payload)
        asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)


def _mute(_: logging.LogRecord) -> bool:
    """Dask logs a traceback for what we report in a sentence."""
    return False


def _usable(client: Any) -> Any:
    """A user's own client."""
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
        get_address_host_port(address)  # a Client that is given a bad address hangs as it is cleared away
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{quote(address)} is not a Dask address such as tcp://HOST:8786 ({error})") from None
    except (OSError, RuntimeError):
        raise RunError(f"no Dask scheduler answers at {quote(address)}; is 'dask scheduler' running there?") from None


def _remote_task() -> Callable[[str, str, bytes], Outcome | str]:
    """A local function travels by value, so it can speak up on a worker that has another cardsim or none."""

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
            return f"{worker} has {found}, and this run needs {wanted}: install the same version on every worker"
        from cardsim import errors
        from cardsim.engine.dealing import deal_chunk

        try:
            return deal_chunk(pickle.loads(payload))
        except (errors.InputError, errors.RunError) as error:  # sending it again would not help
            return f"{worker} cannot deal: {error}"

    return deal
