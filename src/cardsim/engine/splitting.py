"""Split a chunk or a table's part among the threads of one Dask worker, and join their results.

The client then handles one result for each worker, however many threads that worker has.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from cardsim.engine import dealing
from cardsim.engine.chunk import Chunk, ChunkResult, PartResult, Work, WorkResult
from cardsim.engine.chunk_size import ChunkSizer
from cardsim.model.tally import MAX_CELLS, Tally


def split(work: Work, threads: int) -> list[Work]:
    """Cut some work into consecutive ranges: one for each thread, unless those would be too small or too large."""
    size, alignment = work.stop - work.start, 1
    count = min(threads, size)
    if isinstance(work, Chunk):
        if work.program.serial:
            return [work]
        sizer = ChunkSizer(work.program)
        alignment = sizer.alignment
        count = max(min(threads, size // max(sizer.min_deals, 1)), -(-size // sizer.max_deals))
    cuts = {(work.start + size * number // count) // alignment * alignment for number in range(1, count)}
    edges = [work.start, *sorted(cut for cut in cuts if cut > work.start), work.stop]
    return [work._replace(start=start, stop=stop) for start, stop in itertools.pairwise(edges)]


def join(ranges: Sequence[Work], results: Iterable[WorkResult]) -> WorkResult:
    """The result that the work would have had if it had not been split into these ranges."""
    if isinstance(ranges[0], Chunk):
        return _join_chunks(cast(Sequence[Chunk], ranges), cast(Iterable[ChunkResult], results))
    parts = cast(list[PartResult], list(results))
    return PartResult(np.concatenate([part.rows for part in parts]), sum(part.seconds for part in parts))


def _join_chunks(chunks: Sequence[Chunk], results: Iterable[ChunkResult]) -> ChunkResult:
    tally, kept, seconds = Tally(), [], 0.0
    answers, solves_avoided = [], 0
    produce, keep = chunks[0].produce, chunks[0].keep
    for chunk, dealt in zip(chunks, results, strict=True):
        result, solves_avoided = dealt, solves_avoided + dealt.solves_avoided
        answers.append(dealt.answers)
        if produce and tally.matches and tally.matches + dealt.tally.matches >= produce:
            # The whole chunk ends within this range, and only now is it known at which match.
            result = dealing.deal_chunk(chunk._replace(produce=produce - tally.matches))
        if result.kept is not None and tally.matches < keep:
            kept.append(result.kept[: keep - tally.matches])
        tally, seconds = tally + result.tally, seconds + result.seconds
        if result.fault or tally.matches == produce or tally.cells > MAX_CELLS:
            break
    rows = np.concatenate(kept) if kept else None
    return ChunkResult(tally, result.fault, rows, seconds, result.carry, b"".join(answers), solves_avoided)
