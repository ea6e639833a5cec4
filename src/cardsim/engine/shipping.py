"""Pack tasks for Dask's workers, so that each program, file of deals and solved table reaches a worker only once.

Those are a task's *inputs*. A task names them by their keys, and has attached only the ones that its worker is not
known to hold. A worker that lacks one after all says so, and gets the task again with all of them.
"""

import collections
import dataclasses
import io
import itertools
import pickle
import secrets
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from cardsim.engine.chunk import Chunk, Task
from cardsim.model.program import Program, SlowTable

_LARGE_BYTES = 100_000
"""An input of this size is uploaded to the cluster once, and the workers copy it from one another."""
_RECENT_TABLES = 4
"""This many tables stay on the cluster after their programs have gone, for the scenarios that come next."""


@dataclasses.dataclass(eq=False)
class Input:
    """A pickled program, or the bytes of a table, with the addresses of the workers that hold it."""

    key: str
    content: Any
    """The bytes, or if they are large, a Dask future of them."""
    tables: list["Input"] = dataclasses.field(default_factory=list)
    """For a program, its tables that are sent apart from it."""
    holders: set[str] = dataclasses.field(default_factory=set)


class PackedTask(NamedTuple):
    """A task without its inputs."""

    task: Task
    """Its chunks have None for their programs, and no answers."""
    programs: list[str]
    """The key of each chunk's program. It is empty for a part of a table."""
    tables: dict[SlowTable, str]
    answers: str
    """The key of the solver's saved answers, which all its chunks share. It is empty if there are none."""
    keys: list[str]
    """The keys of all its inputs."""


class Packer:
    """Packs the tasks of one run. It forgets a program when the run does."""

    def __init__(self, upload: Callable[[str, bytes], Any]) -> None:
        """`upload` puts some bytes on the cluster under a key, and returns their future."""
        self._upload = upload
        self._keys = map(f"cardsim-input-{secrets.token_hex(8)}{{:016x}}".format, itertools.count())
        self._programs: weakref.WeakKeyDictionary[Program, Input] = weakref.WeakKeyDictionary()
        self._tables: weakref.WeakValueDictionary[bytes | SlowTable, Input] = weakref.WeakValueDictionary()
        self._recent_tables: collections.deque[Input] = collections.deque(maxlen=_RECENT_TABLES)

    def pack(self, task: Task) -> tuple[bytes, list[Input]]:
        """Return a pickled `PackedTask`, and its inputs."""
        work, keys, answers = list[Any](), [], ""
        tables, inputs = dict[SlowTable, str](), dict[Input, None]()
        for one in task.work:
            if isinstance(one, Chunk):
                program = self._programs.get(one.program) or self._add_program(one.program)
                inputs |= dict.fromkeys([program, *program.tables])
                tables |= {table: self._tables[table].key for table in one.program.slow_tables}
                if one.answers:
                    saved = self._table(one.answers)
                    inputs[saved], answers = None, saved.key
                work.append(one._replace(program=None, answers=b""))  # type: ignore[arg-type]
                keys.append(program.key)
            else:
                work.append(one)
                keys.append("")
        packed = PackedTask(Task(work, task.seconds), keys, tables, answers, [one.key for one in inputs])
        return pickle.dumps(packed), list(inputs)

    def clear(self) -> None:
        """Forget all the inputs, so that the cluster frees those that were uploaded."""
        self._programs.clear()
        self._recent_tables.clear()

    def _add_program(self, program: Program) -> Input:
        file = io.BytesIO()
        pickler = _ProgramPickler(file, self._table)
        pickler.dump(program)
        self._programs[program] = added = self._new_input(file.getvalue())
        added.tables = [*pickler.tables, *map(self._table, program.slow_tables)]
        return added

    def _table(self, table: bytes | SlowTable) -> Input:
        from cardsim.jit.tables import table_of

        if not (found := self._tables.get(table)):
            content = table if isinstance(table, bytes) else table_of(table).astype("<i4", copy=False).tobytes()
            self._tables[table] = found = self._new_input(content)
            self._recent_tables.append(found)
        return found

    def _new_input(self, content: bytes) -> Input:
        key = next(self._keys)
        return Input(key, content if len(content) < _LARGE_BYTES else self._upload(key, content))


class _ProgramPickler(pickle.Pickler):
    """Writes a key in place of each large table, such as a file of deals, which many programs may share."""

    def __init__(self, file: io.BytesIO, input_of: Callable[[bytes], Input]) -> None:
        super().__init__(file)
        self._input_of = input_of
        self.tables: list[Input] = []

    def persistent_id(self, value: Any) -> str | None:
        if type(value) is not bytes or len(value) < _LARGE_BYTES:
            return None
        self.tables.append(self._input_of(value))
        return self.tables[-1].key
