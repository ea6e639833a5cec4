"""Workers on a Dask cluster. They are sent their inputs and return their tallies, so they need no shared disk."""

import collections
import contextlib
import logging
import pickle
import queue
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cardsim.engine.chunk import Task, WorkResult
from cardsim.engine.shipping import Input, Packer
from cardsim.errors import InputError, RunError, quote
from cardsim.model.kernel import Kernel
from cardsim.model.version import VERSION, source_digest

_log = logging.getLogger(__name__)
_dask_log = logging.getLogger("distributed.client")
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_SILENT_SECONDS = 10
"""If the scheduler has not answered for this long, a warning is logged. The run waits, as it may only be busy."""
_MAX_LOST_TASKS = 20
"""A task that fails, or whose worker leaves, is submitted again, until that has happened about this often in a row."""
_CANNOT_DEAL = "cardsim cannot deal"
"""Marks a worker's error as one that sending the task again would not cure."""
_MIN_TASK_SECONDS, _MAX_TASK_SECONDS = 2.0, 10.0
"""A run that stops does not wait for its tasks. It saves at least every 20 seconds, and may lose 30 seconds in all."""
_TASKS_PER_SECOND = 20
"""Each task costs the client and the scheduler some milliseconds. Tasks are lengthened to keep to this rate."""


def task_seconds(workers: int) -> float:
    """How long a task should take on a cluster of this many worker processes."""
    return min(max(_MIN_TASK_SECONDS, workers / _TASKS_PER_SECOND), _MAX_TASK_SECONDS)


class _SentTask(NamedTuple):
    future: Any
    address: str
    """The only worker that may run it. If that one leaves, the task is sent again."""
    payload: bytes
    inputs: list[Input]


class _Loads:
    """The workers, and how many tasks each has. A worker gets two, so that it never waits for the next.

    Dask would place a task as if it took one thread, but ours take all of a worker's.
    """

    def __init__(self) -> None:
        self.threads: dict[str, int] = {}
        """By each worker's address."""
        self._tasks: collections.Counter[str] = collections.Counter()
        self._with_load: tuple[dict[str, None], ...] = ({}, {})  # the workers that have no task, and those with one

    def set_workers(self, threads: dict[str, int]) -> None:
        self.threads, self._with_load = threads, ({}, {})
        for address in threads:
            self.add(address, 0)

    def add(self, address: str, tasks: int) -> None:
        self._tasks[address] += tasks
        for load, workers in enumerate(self._with_load):
            workers.pop(address, None)
            if load == self._tasks[address] and address in self.threads:
                workers[address] = None

    def freest(self) -> str | None:
        return next(iter(self._with_load[0] or self._with_load[1]), None)


class Cluster:
    """The workers of a Dask cluster, reached by a scheduler's address or through the user's own client."""

    def __init__(self, client: Any) -> None:
        self._owns_client = isinstance(client, str)
        self._client = _connect(client) if self._owns_client else _check_client(client)
        if self._owns_client:
            _dask_log.addFilter(_drop_log_record)
        self._task = _remote_task()
        self._finished: queue.SimpleQueue[tuple[int, Any, Any]] = queue.SimpleQueue()
        self._pending: dict[int, _SentTask] = {}
        self._lost: dict[int, _SentTask] = {}  # these wait for a worker that has room
        self._packer, self._loads = Packer(self._upload), _Loads()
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

    @property
    def chunk_seconds(self) -> float:
        """How long a task should take. That grows with the cluster."""
        return task_seconds(len(self._loads.threads))

    @property
    def free_threads(self) -> int:
        """The threads of the worker that gets the next task, or 0 if every worker has enough tasks."""
        address = None if self._lost else self._loads.freest()
        return self._loads.threads[address] if address else 0

    def prepare(self, kernels: Sequence[type[Kernel]]) -> Iterable[None]:
        """Do nothing: workers may join at any time, so each loads kernels on first use."""
        return ()

    def submit(self, ticket: int, task: Task) -> None:
        """Queue a task. It is sent as pickled bytes, so the scheduler does not need cardsim installed."""
        payload, inputs = self._packer.pack(task)
        address = self._loads.freest() or ""
        self._send(ticket, address, payload, inputs, [one for one in inputs if address not in one.holders])

    def collect(self, timeout: float) -> tuple[int, list[WorkResult]] | None:
        """Return a finished task's ticket and results, or None after the timeout. A lost task is submitted again."""
        while self._lost and (address := self._loads.freest()):
            lost = self._lost.pop(ticket := min(self._lost))
            self._send(ticket, address, lost.payload, lost.inputs, lost.inputs)
        try:
            ticket, future, answer = self._finished.get(timeout=timeout)
        except queue.Empty:
            return None
        if ticket not in self._pending or self._pending[ticket].future is not future:
            return None  # it has been given up for lost
        sent = self._take_back(ticket)
        if isinstance(answer, bytes):
            self._lost_tasks = 0
            for one in sent.inputs:
                one.holders.add(sent.address)
            return ticket, pickle.loads(answer)
        if answer is not None:  # None means that the worker lacks an input
            self._count_failure(answer)
        self._lost[ticket] = sent
        return None

    def close(self) -> None:
        """Cancel the queued tasks. The client is closed only if it was made here."""
        for ticket in list(self._pending):
            self._take_back(ticket)
        self._lost.clear()
        self._packer.clear()
        if self._owns_client:
            with contextlib.suppress(Exception):  # a failure to disconnect does not affect the results
                self._client.close(timeout=0.5)
            _dask_log.removeFilter(_drop_log_record)

    def _take_back(self, ticket: int) -> _SentTask:
        sent = self._pending.pop(ticket)
        sent.future.release()
        self._loads.add(sent.address, -1)
        return sent

    def _set_workers(self, threads: dict[str, int]) -> None:
        """Take the scheduler's list of workers, and give up the tasks of those that have left."""
        self._loads.set_workers(threads)
        if tickets := [ticket for ticket, sent in self._pending.items() if sent.address not in threads]:
            self._lost |= {ticket: self._take_back(ticket) for ticket in tickets}
            self._count_failure(RuntimeError("a worker left before it finished its task"))

    def _count_failure(self, answer: BaseException) -> None:
        """Raise `RunError` if there is no use in sending a failed task again."""
        if isinstance(answer, RuntimeError) and answer.args[:1] == (_CANNOT_DEAL,):
            raise RunError(answer.args[1])
        self._lost_tasks += 1
        if self._lost_tasks > _MAX_LOST_TASKS + 2 * self._threads:
            raise RunError(f"Dask's workers keep failing: {answer!r}")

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
                self._set_workers(self._count_request.result())
                threads = sum(self._loads.threads.values())
                if not threads and self._threads:
                    _log.warning("the Dask cluster has no workers; waiting for one to join")
                self._threads = threads
            self._count_request, self._counted_at = None, now
        elif now > self._overdue_at:
            _log.warning("the Dask scheduler does not answer; waiting for it, with the work so far saved")
            self._overdue_at = float("inf")

    async def _count_threads(self) -> dict[str, int]:
        return dict(await self._client.nthreads())

    def _upload(self, key: str, content: bytes) -> Any:
        """Put a large input on the cluster. It goes as a task, which unlike scattered data outlives its workers."""
        return self._submit(bytes, content, key=key)

    def _submit(self, *arguments: Any, **options: Any) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return self._client.submit(*arguments, pure=False, **options)
        except Exception as error:  # Dask raises a bare Exception once its connection has closed
            raise RunError(f"the Dask scheduler stopped answering; the work so far is saved ({error})") from None

    def _send(self, ticket: int, address: str, payload: bytes, inputs: list[Input], attached: list[Input]) -> None:
        import asyncio

        async def fetch() -> None:
            try:
                self._finished.put((ticket, future, await future))
            except (Exception, asyncio.CancelledError) as error:
                self._finished.put((ticket, future, error))

        # Dask would take a string that equals a task's key for that task's result, so the keys go as one pickle.
        keys, contents = pickle.dumps([one.key for one in attached]), [one.content for one in attached]
        arguments = VERSION, source_digest(), payload, keys, *contents
        future = self._submit(self._task, *arguments, workers=[address])
        self._pending[ticket] = _SentTask(future, address, payload, inputs)
        self._loads.add(address, 1)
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


def _remote_task() -> Callable[..., bytes | RuntimeError | None]:
    """Make the function that the workers run.

    It is a local function so that Dask pickles its code, not its name. It can then run, and report the problem, on a
    worker that has another version of cardsim or none. For the same reason its errors are of a built-in class. It
    returns them, since a worker would log a traceback for one that is raised.
    """

    def deal(version: str, source: str, payload: bytes, keys: bytes, *contents: bytes) -> Any:
        import pickle

        from distributed import get_worker

        try:
            from cardsim.model import version as theirs

            found = f"cardsim {theirs.VERSION} ({theirs.source_digest()[:8]})"
        except ImportError:
            found = "no cardsim"
        address, threads = get_worker().address, get_worker().state.nthreads
        worker = f"the Dask worker at {address}"
        if found != (wanted := f"cardsim {version} ({source[:8]})"):
            advice = "install the same version on every worker"
            return RuntimeError(_CANNOT_DEAL, f"{worker} has {found}, and this run needs {wanted}: {advice}")
        from cardsim import errors
        from cardsim.engine.cluster_worker import do_packed_task

        try:
            attached = dict(zip(pickle.loads(keys), contents, strict=True))
            with errors.reporting_out_of_memory():
                return do_packed_task(payload, attached, address, threads)
        except (errors.InputError, errors.RunError) as error:  # sending it again would not help
            return RuntimeError(_CANNOT_DEAL, f"{worker} cannot deal: {error}")

    return deal
