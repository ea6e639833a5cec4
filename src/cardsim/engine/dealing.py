"""Deal one chunk: run its program, and read the tallies and the kept deals out of the machine's memory."""

import hashlib
import time

import numpy as np
import numpy.typing as npt

from cardsim.engine.chunk import Chunk, ChunkResult
from cardsim.engine.tally_reading import read_tally
from cardsim.jit.answers import ChunkAnswers
from cardsim.jit.machine import Machine, machine_for
from cardsim.model.answers import encode_answers
from cardsim.model.program import Program
from cardsim.model.tally import MAX_CELLS, Tally

_NO_DEALS = Tally()


def deal_chunk(chunk: Chunk) -> ChunkResult:
    """Deal a chunk and return its result. This is safe to call from any thread."""
    if not chunk.program.slow:
        return _deal(chunk)
    answers = ChunkAnswers(chunk.answers)
    with answers.in_use():
        result = _deal(chunk)
    return result._replace(answers=encode_answers(answers.unsaved), solves_avoided=answers.solves_avoided)


def _deal(chunk: Chunk) -> ChunkResult:
    program = chunk.program
    machine = machine_for(program)  # this may compile kernels or build tables, so it is not timed
    began, block = time.perf_counter(), machine.block
    block["key"] = np.frombuffer(hashlib.sha256(chunk.key.encode()).digest(), "<u8")
    block["produce"] = produce = chunk.produce or chunk.stop - chunk.start
    block["keep"] = chunk.keep
    if chunk.carry:
        block["carry"] = np.frombuffer(chunk.carry, np.uint32)

    tally, kept, fault = _NO_DEALS, [], 0
    # The machine pauses when a workspace is nearly full, and goes on once that has been read.
    while (start := chunk.start + tally.deals) < chunk.stop and tally.matches < produce and not fault:
        machine.run(start, chunk.stop)
        more = read_tally(machine, program, int(block["stop"]) - start, int(block["matches"]) - tally.matches)
        tally, fault = more if tally is _NO_DEALS else tally + more, int(block["fault"])
        if chunk.keep and program.kept_values:
            kept.append(_read_kept(machine, program))
        if tally.cells > MAX_CELLS:
            break
    rows = np.concatenate(kept) if len(kept) > 1 else kept[0] if kept else None
    carry = block["carry"].tobytes() if program.serial else b""
    return ChunkResult(tally, fault, rows, time.perf_counter() - began, carry)


def _read_kept(machine: Machine, program: Program) -> npt.NDArray[np.int64]:
    last, width = len(program.instructions) - 1, 1 + program.kept_values
    (count,) = machine.workspace(last, "count")
    return machine.workspace(last, "store")[: count * width].reshape(-1, width).copy()
