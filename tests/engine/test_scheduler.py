"""How work is put into tasks. The workers here do a task when it is collected, and report fixed times."""

import collections
import gc
import itertools

import pytest

from cardsim.engine import slow_tables
from cardsim.engine.chunk import Chunk, TablePart
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.tasks import Worker, take_results
from cardsim.jit import tables
from cardsim.model.partial_result import PartialResult
from cardsim.results import solved_tables
from cardsim.results.folder import Folder
from cardsim.results.solved_tables import SolvedTables
from tests.support import forget_tables, planned

BRIDGE = {"game": "bridge", "average": "hcp(south)"}
HANDS = {"game": "arithmetic", "cards": 5, "values": "1-8", "target": 24, "average": "solvable", "trials": 50_000}
ROWS = 784


class InTurn:
    chunk_seconds = 0.02

    def __init__(self, count=2, seconds=0.0):
        self.count, self.tasks, self.done = count, [], []
        self._seconds, self._queue, self._worker = seconds, collections.deque(), Worker()

    @property
    def free_threads(self):
        return int(len(self._queue) < 2 * self.count)

    @property
    def rows_solved(self):
        return sum(work.stop - work.start for work in self.done if isinstance(work, TablePart))

    def prepare(self, kernels):
        return ()

    def submit(self, ticket, task):
        self.tasks.append(task)
        self._queue.append((ticket, task))

    def collect(self, timeout):
        ticket, task = self._queue.popleft()
        return ticket, take_results(map(self._do, task.work), task.seconds)

    def _do(self, work):
        self.done.append(work)
        seconds = self._seconds if isinstance(work, Chunk) else (work.stop - work.start) * work.table.row_seconds * 10
        return self._worker.do(work)._replace(seconds=seconds)


def begun(key="key", **keys):
    return ScenarioRun(planned(**keys), key, PartialResult(key))


def finish(runs, workers, store=None):
    collections.deque(advance(runs, workers, store=store))
    assert all(run.stopped_by for run in runs)
    return [run.done.tally for run in runs]


@pytest.fixture(autouse=True)
def no_tables_yet(monkeypatch):
    monkeypatch.setattr(slow_tables, "_WORTH_SAVING_SECONDS", 0)
    monkeypatch.setattr(slow_tables, "_MIN_PART_SECONDS", 0)
    monkeypatch.setattr(slow_tables, "_RELOAD_SECONDS", 0)
    forget_tables()


@pytest.fixture
def expected():
    """The tally of `HANDS`, from a table that was solved in one go."""
    tally = Worker().do(Chunk(planned(**HANDS).plan.program, "key", 0, HANDS["trials"], None, 0)).tally
    forget_tables()
    return tally


def solve_some(store, steps=8):
    """Begin the table, save it, and return how many rows are done."""
    run = begun(**HANDS)
    collections.deque(itertools.islice(advance([run], InTurn(), store=store), steps))
    store.save()
    return run.table_progress().rows_done


def test_small_chunks_share_a_task_and_every_worker_gets_some():
    workers = InTurn(count=4)
    finish([begun(**BRIDGE, trials=1000) for _ in range(200)], workers)
    assert len(workers.done) == 200
    assert max(len(task.work) for task in workers.tasks) == 25


def test_a_task_that_takes_longer_than_expected_gives_back_the_rest():
    def runs():
        return [begun(str(key), **BRIDGE, trials=1000) for key in range(40)]

    slow = InTurn(seconds=0.015)
    assert finish(runs(), slow) == finish(runs(), InTurn())
    assert len(slow.done) == 40 < sum(len(task.work) for task in slow.tasks)


def test_a_scenario_waits_only_for_its_own_tables(expected):
    runs, workers = [begun(**HANDS), begun(**BRIDGE, trials=1000), begun(**HANDS | {"cards": 2})], InTurn()
    steps = advance(runs, workers)
    while not (runs[1].stopped_by and runs[2].stopped_by):
        next(steps)
    assert runs[0].table_progress().rows_done < runs[0].table_progress().rows == ROWS
    assert sum(isinstance(task.work[0], TablePart) for task in workers.tasks[:4]) >= 2
    collections.deque(steps)
    assert (runs[0].done.tally, runs[0].table_progress()) == (expected, None)


def test_a_table_is_solved_once_for_all_scenarios_and_later_calls(expected):
    workers = InTurn()
    assert finish([begun(**HANDS), begun(**HANDS)], workers) + finish([begun(**HANDS)], workers) == [expected] * 3
    assert workers.rows_solved == ROWS


def test_a_sweep_holds_a_table_only_while_it_is_needed(monkeypatch):
    monkeypatch.setattr(tables, "_MOST_SLOW_BYTES", 0)
    monkeypatch.setattr("cardsim.jit.machine._MOST_KEPT_MACHINES", 0)
    runs, workers = [begun(**HANDS | {"cards": 3, "target": target}) for target in range(10, 16)], InTurn()
    finish(runs, workers)
    gc.collect()
    assert workers.rows_solved == 6 * 120
    assert sum(tables.find_table(run.slow_tables[0]) is not None for run in runs) == 1


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_table_resumes(tmp_path, expected, is_saved, monkeypatch):
    store, workers = SolvedTables(Folder(tmp_path)), InTurn()
    if not is_saved:
        monkeypatch.setattr(store, "save", lambda: None)
    done = solve_some(store)
    store = SolvedTables(Folder(tmp_path)) if is_saved else store
    assert 0 < done == begun(**HANDS).table_progress(store).rows_done < ROWS
    assert (finish([begun(**HANDS)], workers, store), workers.rows_solved) == ([expected], ROWS - done)


@pytest.mark.parametrize("damage", ["altered", "truncated", "emptied", "renamed"])
def test_damaged_rows_are_solved_again(tmp_path, expected, damage, caplog):
    done, workers = solve_some(SolvedTables(Folder(tmp_path))), InTurn()
    (path,) = Folder(tmp_path).solved.glob("*/*")
    content = path.read_bytes()
    if damage == "renamed":
        path.rename(path.with_stem(f"1-{done + 1}"))
    else:
        path.write_bytes({"altered": b"\x7f" + content[1:], "truncated": content[:-12], "emptied": b""}[damage])
    assert finish([begun(**HANDS)], workers, SolvedTables(Folder(tmp_path))) == [expected]
    assert (workers.rows_solved, "are damaged" in caplog.text) == (ROWS, True)


def test_rows_are_not_used_for_another_table_or_by_another_solver(tmp_path, monkeypatch):
    store = SolvedTables(Folder(tmp_path))
    assert solve_some(store)
    for change in ({"target": 25}, {"intermediates": "integers"}, {"average": "solutions"}):
        assert begun(**HANDS | change).table_progress(store).rows_done == 0
    monkeypatch.setattr(solved_tables, "source_digest", lambda sources: "edited")
    assert begun(**HANDS).table_progress(store).rows_done == 0


def test_shards_share_the_solving(tmp_path, expected):
    stores = [SolvedTables(Folder(tmp_path), number / 4) for number in range(4)]
    runs, workers = [begun(**HANDS) for _ in stores], [InTurn(count=1) for _ in stores]
    shards = [advance([run], own, store=store) for run, own, store in zip(runs, workers, stores, strict=True)]
    for _ in itertools.zip_longest(*shards):
        for store in stores:
            store.save()
    assert [run.done.tally for run in runs] == [expected] * 4
    assert ROWS <= sum(own.rows_solved for own in workers) < 1.5 * ROWS
