"""Deal one chunk: run its program, and read the tallies and the kept deals out of the machine's memory."""

import hashlib
import itertools
import time
from collections.abc import Iterable

import numpy as np

from cardsim.engine.chunk import Chunk, ChunkResult
from cardsim.jit.linking import Words
from cardsim.jit.machine import Machine
from cardsim.model.program import DIGIT_BITS, DRAIN_ENTRIES, HALF_BITS, Program, TallyLayout
from cardsim.model.tally import MAX_CELLS, Key, Moments, Tally


def deal_chunk(chunk: Chunk) -> ChunkResult:
    """Deal a chunk and return its result. This is safe to call from any thread."""
    program = chunk.program
    machine = Machine(program)  # this may compile kernels or build tables, so it is not timed
    began, block = time.perf_counter(), machine.block
    block["key"] = np.frombuffer(hashlib.sha256(chunk.key.encode()).digest(), "<u8")
    block["produce"] = produce = chunk.produce or chunk.stop - chunk.start
    block["keep"] = chunk.keep
    if chunk.carry:
        block["carry"] = np.frombuffer(chunk.carry, np.uint32)

    tally, kept = Tally(), []
    # The machine pauses when a workspace is nearly full, and goes on once that has been read.
    while (start := chunk.start + tally.deals) < chunk.stop and tally.matches < produce and not block["fault"]:
        machine.run(start, chunk.stop)
        tally += _read_tally(machine, program, int(block["stop"]) - start, int(block["matches"]) - tally.matches)
        if chunk.keep and program.kept_values:
            kept.append(_read_kept(machine, program))
        if tally.cells > MAX_CELLS:
            break
    rows = np.concatenate(kept) if len(kept) > 1 else kept[0] if kept else None
    carry = block["carry"].tobytes() if program.serial else b""
    return ChunkResult(tally, int(block["fault"]), rows, time.perf_counter() - began, carry)


def _read_tally(machine: Machine, program: Program, deals: int, matches: int) -> Tally:
    """Read all the program's tallies. Those of an enumeration hold weights, which are stored in several digits."""
    counts, moments = {}, {}
    for layout in program.tallies:
        if layout.digits and layout.moments:
            moments[layout.name] = _as_moments(_read_weights(machine, layout))
        elif layout.digits:
            counts[layout.name] = _read_weights(machine, layout)
        elif layout.moments:
            moments[layout.name] = _read_moments(machine, layout)
        else:
            counts[layout.name] = _read_counts(machine, layout)
    return Tally(deals, matches, counts, moments)


def _read_counts(machine: Machine, layout: TallyLayout) -> dict[Key, int]:
    cells = machine.workspace(layout.instruction, "totals")
    used = cells.nonzero()[0]
    return dict(zip(_keys(machine, layout, used), cells[used].tolist(), strict=False))


def _read_moments(machine: Machine, layout: TallyLayout) -> dict[Key, Moments]:
    cells = machine.workspace(layout.instruction, "totals")
    used = cells["count"].nonzero()[0]
    read = _joined_long_moments if "sum_high" in (cells.dtype.names or ()) else _joined_moments
    return dict(zip(_keys(machine, layout, used), itertools.starmap(read, cells[used].tolist()), strict=False))


def _joined_moments(count: int, total: int, squares_low: int, squares_high: int, least: int, greatest: int) -> Moments:
    """The moments in a record of `MOMENTS`."""
    return Moments(count, total, squares_low + (squares_high << 32), least, greatest)


def _joined_long_moments(count: int, *parts: int) -> Moments:
    """The moments in a record of `LONG_MOMENTS`."""
    *halves, least, greatest = parts
    total, low_low, low_high, high_high = map(_joined, halves[1::2], halves[::2])
    return Moments(count, total, _joined(_joined(high_high, 2 * low_high), low_low), least, greatest)


def _joined(high: int, low: int) -> int:
    return (high << HALF_BITS) + low


def _read_weights(machine: Machine, layout: TallyLayout) -> dict[Key, int]:
    """Read a tally of weights, joining each cell's digits into one Python integer."""
    cells = machine.workspace(layout.instruction, "totals").reshape(-1, layout.digits)
    used = np.flatnonzero(cells.any(axis=1))
    weights = (sum(part << DIGIT_BITS * place for place, part in enumerate(cell)) for cell in cells[used].tolist())
    return dict(zip(_keys(machine, layout, used), weights, strict=False))


def _read_kept(machine: Machine, program: Program) -> Words:
    last, width = len(program.instructions) - 1, 1 + program.kept_values
    (count,) = machine.workspace(last, "count")
    return machine.workspace(last, "store")[: count * width].reshape(-1, width).copy()


def _keys(machine: Machine, layout: TallyLayout, cells: Words) -> Iterable[Key]:
    """Turn the numbers of a tally's cells back into its keys.

    In a dense tally the parts of a key are the digits of the cell's number, in mixed radix. In a sparse one they are
    looked up in the hash tables that numbered them.
    """
    parts = []
    for values in reversed(layout.ranges):
        cells, part = np.divmod(cells, len(values))
        parts.append((part + values.start).tolist())
    for index in reversed(layout.indexes):
        part, cells = np.divmod(machine.workspace(index, "pairs")[cells], DRAIN_ENTRIES)
        parts.append(part.tolist())
    parts.reverse()
    for place in layout.split_parts:
        parts[place : place + 2] = [list(map(_joined, *parts[place : place + 2]))]
    return zip(*parts, strict=True) if parts else itertools.repeat(())


def _as_moments(weights: dict[Key, int]) -> dict[Key, Moments]:
    """Compute each group's moments from the weight of each value in that group."""
    groups: dict[Key, Moments] = {}
    for key, weight in weights.items():
        group, value = key[:-1], key[-1]
        moments = Moments(weight, weight * value, weight * value * value, value, value)
        groups[group] = groups[group] + moments if group in groups else moments
    return groups
