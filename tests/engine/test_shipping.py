"""What goes to a Dask worker with each task, tested without a cluster."""

import pickle

import pytest

from cardsim.engine import cluster_worker, shipping
from cardsim.engine.chunk import Chunk, Task
from cardsim.engine.cluster import task_seconds
from cardsim.engine.cluster_worker import do_packed_task
from cardsim.engine.dealing import deal_chunk
from cardsim.engine.shipping import Packer
from cardsim.runs.dealing import SAVE_SECONDS
from tests.support import planned


@pytest.fixture
def uploads(monkeypatch):
    monkeypatch.setattr(shipping, "_LARGE_BYTES", 8000)
    monkeypatch.setattr(cluster_worker, "_cache", cluster_worker._InputCache())
    return []


def chunk_of(**keys):
    return Chunk(planned(**keys).plan.program, "key", 0, 50_000, None, 0)


def tallies(payload, inputs):
    results = do_packed_task(payload, {one.key: one.content for one in inputs}, "a worker", 2)
    return results and [result.tally for result in pickle.loads(results)]


@pytest.mark.parametrize(
    "keys",
    [{"game": "arithmetic", "average": "solvable"}, {"game": "bridge", "average": "cccc(north)"}],
    ids=["a solved table", "a table in the program"],
)
def test_a_table_is_uploaded_once_and_later_tasks_carry_no_inputs(uploads, keys):
    packer = Packer(lambda key, content: uploads.append(content) or content)
    chunks = [chunk_of(**keys), chunk_of(**keys, frequency=keys["average"])]
    payload, inputs = packer.pack(Task(chunks, 100))
    assert tallies(payload, []) is None
    assert tallies(payload, inputs) == [deal_chunk(chunk).tally for chunk in chunks]
    payload, again = packer.pack(Task(chunks[1:], 100))
    assert (len(payload) < 1500, set(again) < set(inputs)) == (True, True)
    assert tallies(payload, []) == [deal_chunk(chunks[1]).tally]
    assert len(uploads) == len(set(uploads)) > 0


def test_a_worker_lets_old_inputs_go_but_can_always_do_a_task_that_brings_its_own(uploads, monkeypatch):
    monkeypatch.setattr(cluster_worker, "_MOST_CACHED_BYTES", 0)
    packer, chunks = Packer(lambda key, content: content), [chunk_of(game="bridge", average=n) for n in "12"]
    first, second = (packer.pack(Task([chunk], 100)) for chunk in chunks)
    assert tallies(*first) and tallies(*second) and tallies(second[0], [])
    assert tallies(first[0], []) is None


def test_tasks_lengthen_with_the_cluster_within_the_work_that_may_be_lost():
    assert task_seconds(2) < task_seconds(100) < task_seconds(10**6) <= 30 - max(SAVE_SECONDS)
