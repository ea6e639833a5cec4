"""Work that is split among a worker's threads, and joined again, gives what it would have given whole."""

import numpy as np
import pytest

from cardsim.engine.chunk import MAX_CHUNK_DEALS, Chunk, TablePart
from cardsim.engine.splitting import join, split
from cardsim.engine.tasks import Worker
from tests.support import planned

BRIDGE = {"game": "bridge", "average": "hcp(south)", "condition": "hcp(north) > 20", "keep": 1}


@pytest.mark.parametrize("condition", ["hcp(north) > 20", "100 / (hcp(north) - 27) < -14"])
@pytest.mark.parametrize(("produce", "keep"), [(None, 0), (None, 700), (5, 5), (900, 10**6), (10**6, 3)])
def test_a_chunk(condition, produce, keep):
    chunk = Chunk(planned(**BRIDGE | {"condition": condition}).plan.program, "key", 777, 200_001, produce, keep)
    whole, ranges = Worker().do(chunk), split(chunk, 7)
    joined = join(ranges, map(Worker().do, ranges))
    assert (len(ranges), joined.tally, joined.fault) == (7, whole.tally, whole.fault)
    assert np.array_equal(joined.kept, whole.kept)


def test_a_chunk_that_ends_on_the_last_match_of_a_range():
    chunk = Chunk(planned(**BRIDGE).plan.program, "key", 0, 200_000, None, 0)
    matches = sum(Worker().do(one).tally.matches for one in split(chunk, 4)[:2])
    ranges = split(chunk._replace(produce=matches), 4)
    assert join(ranges, map(Worker().do, ranges)).tally == Worker().do(chunk._replace(produce=matches)).tally


def test_no_range_is_too_small_to_be_worth_a_thread_or_too_large_for_its_sums():
    program = planned(**BRIDGE).plan.program
    assert len(split(Chunk(program, "key", 0, 10_000, None, 0), 64)) == 1
    ranges = split(Chunk(program, "key", 5, 64 * MAX_CHUNK_DEALS, None, 0), 2)
    assert max(one.stop - one.start for one in ranges) <= MAX_CHUNK_DEALS


def test_a_part_of_a_table():
    (table,) = planned(game="arithmetic", average="solvable").plan.program.slow_tables
    ranges = split(part := TablePart(table, 100, 300), 3)
    assert (len(ranges), join(ranges, map(Worker().do, ranges)).rows.tolist()) == (3, Worker().do(part).rows.tolist())
