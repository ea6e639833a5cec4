"""What a Dask worker does with a task. `shipping` is the client's side of this."""

import functools
import io
import pickle
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cardsim.engine.chunk import Chunk, Task, Work, WorkResult
from cardsim.engine.shipping import PackedTask
from cardsim.engine.splitting import join, split
from cardsim.engine.tasks import Worker, take_results
from cardsim.jit.tables import add_table, rows_from_bytes

_MOST_CACHED_BYTES = 500_000_000

_lock = threading.Lock()


class _InputCache:
    """The programs, files of deals and tables that this worker was sent, by their keys."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}  # the one that was used longest ago is first
        self._bytes = 0

    def look_up(self, keys: Sequence[str], attached: Mapping[str, bytes]) -> dict[str, bytes] | None:
        """Add a task's attachments, and return all its inputs, or None if one is missing."""
        for key, content in attached.items():
            if key not in self._contents:
                self._contents[key] = content
                self._bytes += len(content)
        found = {key: self._contents.pop(key) for key in keys if key in self._contents}
        while self._bytes > _MOST_CACHED_BYTES and self._contents:
            self._bytes -= len(self._contents.pop(next(iter(self._contents))))
        self._contents |= found
        return found if len(found) == len(keys) else None


_cache = _InputCache()


class _ProgramUnpickler(pickle.Unpickler):
    """Reads a program, and puts back the large tables that were sent apart from it."""

    def __init__(self, key: str, inputs: Mapping[str, bytes]) -> None:
        super().__init__(io.BytesIO(inputs[key]))
        self._inputs = inputs

    def persistent_load(self, key: Any) -> bytes:
        return self._inputs[key]


def do_packed_task(payload: bytes, attached: Mapping[str, bytes], address: str, threads: int) -> bytes | None:
    """Do a task on all the worker's threads, and return its pickled results, or None if an input is missing."""
    packed: PackedTask = pickle.loads(payload)
    with _lock:
        inputs, pool = _cache.look_up(packed.keys, attached), _thread_pool(address, threads)
    if inputs is None:
        return None
    held = [add_table(table, rows_from_bytes(table, inputs[key])) for table, key in packed.tables.items()]
    programs = {key: _ProgramUnpickler(key, inputs).load() for key in set(packed.programs) if key}
    work: list[Work] = [
        one._replace(program=programs[key], answers=inputs.get(packed.answers, b"")) if isinstance(one, Chunk) else one
        for one, key in zip(packed.task.work, packed.programs, strict=True)
    ]
    results = _do_in_parallel(Task(work, packed.task.seconds), pool, threads)
    held.clear()  # until now, no other task could push these tables out of memory
    return pickle.dumps(results)


def _do_in_parallel(task: Task, pool: ThreadPoolExecutor, threads: int) -> list[WorkResult]:
    worker, ranges = Worker(), [split(work, threads) for work in task.work]
    with _lock:  # so that one task's work is all queued before the next task's
        futures = [[pool.submit(worker.do, one) for one in of_work] for of_work in ranges]
    try:
        results = ((future.result() for future in of_work) for of_work in futures)
        return take_results(map(join, ranges, results), task.seconds)
    finally:
        running = [future for of_work in futures for future in of_work if not future.cancel()]
        for future in running:
            future.exception()  # wait, since it may be using the task's tables


@functools.cache
def _thread_pool(address: str, threads: int) -> ThreadPoolExecutor:
    """A worker's tasks share one pool. So together they use all its threads, and no more than those."""
    return ThreadPoolExecutor(threads, "dask-cardsim")
