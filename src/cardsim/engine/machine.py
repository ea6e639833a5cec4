"""Deal one chunk: link its program to memory, run it without the interpreter lock, and read the tallies."""

import hashlib
import itertools
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.engine.chunk import Chunk, Outcome
from cardsim.lanes.block import BLOCK_RECORD
from cardsim.lanes.cache import kernel_address
from cardsim.lanes.hosting import KERNEL, raise_hosted_error
from cardsim.lanes.tables import table_of
from cardsim.model.program import DIGIT_BITS, DRAIN_ENTRIES, MOMENT_WORDS, Data, Program, Recipe, Table
from cardsim.model.tally import MAX_CELLS, Key, Moments, Tally

_ALIGNMENT = 128

Words = npt.NDArray[np.int64]


def deal_chunk(chunk: Chunk) -> Outcome:
    """The outcome of a chunk. Any thread may call this."""
    kernels = list(map(kernel_address, chunk.program.kernels))
    made = {recipe: table_of(recipe) for recipe in chunk.program.recipes}
    began = time.perf_counter()
    machine = _Machine(chunk.program, kernels, made)
    block = np.zeros((), BLOCK_RECORD)
    block["key"] = np.frombuffer(hashlib.sha256(chunk.key.encode()).digest(), "<u8")
    block["produce"] = produce = chunk.produce or chunk.stop - chunk.start
    block["keep"], block["stop"] = chunk.keep, chunk.start
    block["deals"] = chunk.program.block_deals
    if chunk.carry:
        block["carry"] = np.frombuffer(chunk.carry, np.uint32)
    tally, kept = Tally(), []
    # The machine pauses when a table is nearly full, and goes on once that has been read.
    while block["stop"] < chunk.stop and tally.matches < produce and not block["fault"]:
        start = block["start"] = int(block["stop"])
        block["stop"] = chunk.stop
        machine.run(block)
        tally += machine.tally(int(block["stop"]) - start, int(block["matches"]) - tally.matches)
        if chunk.keep and chunk.program.kept_values:
            kept.append(machine.kept())
        if tally.cells > MAX_CELLS:
            break
    rows = np.concatenate(kept) if len(kept) > 1 else kept[0] if kept else None
    carry = block["carry"].tobytes() if chunk.program.serial else b""
    return Outcome(tally, int(block["fault"]), rows, time.perf_counter() - began, carry)


class _Machine:
    """A program with its memory."""

    def __init__(self, program: Program, kernels: list[int], made: dict[Recipe, npt.NDArray[Any]]) -> None:
        self._program, self._made = program, made
        self._interpreter = KERNEL(kernels[0])
        self._rows = np.empty(program.row_bytes + _ALIGNMENT, np.uint8)
        first_row = -(-self._rows.ctypes.data // _ALIGNMENT) * _ALIGNMENT
        self._written: list[Words] = []
        self._data = {at: self._memory(step.data) for at, step in enumerate(program.instructions) if step.data}
        # The code is a count, five addresses for each instruction, and then the lists that those point to.
        steps = program.instructions
        self._code = np.empty(1 + sum(5 + len(s.outputs) + len(s.inputs) + len(s.args) for s in steps), np.int64)
        address = self._code.ctypes.data + 8 * (1 + 5 * len(steps))
        heads, lists = [len(steps)], list[int]()
        for at, step in enumerate(steps):
            outputs = address + 8 * len(lists)
            inputs = outputs + 8 * len(step.outputs)
            data = self._data[at].ctypes.data if step.data else 0
            heads += (kernels[1 + at], outputs, inputs, inputs + 8 * len(step.inputs), data)
            lists += [first_row + row for row in step.outputs + step.inputs]
            lists += step.args
        self._code[:] = heads + lists

    def _memory(self, data: Data) -> npt.NDArray[Any]:
        if isinstance(data, tuple):
            return np.array([self._memory(part).ctypes.data for part in data], np.int64)
        if isinstance(data, Recipe):
            return self._made[data]
        if isinstance(data, bytes):
            return np.frombuffer(data, np.uint8)
        self._written.append(np.empty(data, np.int64))
        return self._written[-1]

    def run(self, block: npt.NDArray[Any]) -> None:
        for data in self._written:
            # The store of kept deals is large, and its first word says how much of it counts.
            data[: 1 if self._is_store(data) else None] = 0
        code = self._code.ctypes.data
        self._interpreter(None, None, code, code + 8, block.ctypes.data)
        raise_hosted_error()

    def tally(self, deals: int, matches: int) -> Tally:
        counts, moments = {}, {}
        for table in self._program.tables:
            if table.digits:
                weights = self._weights(table)
                if table.moments:
                    moments[table.name] = _as_moments(weights)
                else:
                    counts[table.name] = weights
                continue
            cells = self._data[table.instruction].reshape(-1, MOMENT_WORDS if table.moments else 1)
            used = cells[:, 0].nonzero()[0]
            keys = self._keys(table, used)
            if table.moments:
                moments[table.name] = {
                    key: Moments(count, total, low + (high << 32), least, greatest)
                    for key, (count, total, low, high, least, greatest) in zip(keys, cells[used].tolist(), strict=False)
                }
            else:
                counts[table.name] = dict(zip(keys, cells[used, 0].tolist(), strict=False))
        return Tally(deals, matches, counts, moments)

    def kept(self) -> Words:
        store, width = self._data[len(self._program.instructions) - 1], 1 + self._program.kept_values
        return store[1 : 1 + store[0] * width].reshape(-1, width).copy()

    def _weights(self, table: Table) -> dict[Key, int]:
        cells = self._data[table.instruction].reshape(-1, table.digits)
        used = np.flatnonzero(cells.any(axis=1))
        weights = (sum(part << DIGIT_BITS * place for place, part in enumerate(cell)) for cell in cells[used].tolist())
        return dict(zip(self._keys(table, used), weights, strict=False))

    def _is_store(self, data: npt.NDArray[Any]) -> bool:
        return bool(self._program.kept_values) and data is self._data[len(self._program.instructions) - 1]

    def _keys(self, table: Table, cells: Words) -> Iterable[Key]:
        """Undo the numbering of a table's keys, from their last part to their first."""
        parts = []
        for values in reversed(table.ranges):
            cells, part = np.divmod(cells, len(values))
            parts.append((part + values.start).tolist())
        for index in reversed(table.indexes):
            part, cells = np.divmod(self._data[index][1 + cells], DRAIN_ENTRIES)
            parts.append(part.tolist())
        return zip(*reversed(parts), strict=True) if parts else itertools.repeat(())


def _as_moments(weights: dict[Key, int]) -> dict[Key, Moments]:
    """From the weight of each value in each group to the groups' moments."""
    groups: dict[Key, Moments] = {}
    for key, weight in weights.items():
        group, value = key[:-1], key[-1]
        moments = Moments(weight, weight * value, weight * value * value, value, value)
        groups[group] = groups[group] + moments if group in groups else moments
    return groups
