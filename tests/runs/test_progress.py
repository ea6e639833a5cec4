"""Progress and the time left. Whole runs are simulated: no deal is made, and the clock moves by the stated costs."""

import collections
import itertools
import signal
import time
import types

import pytest

from cardsim.engine import scheduler
from cardsim.engine.chunk import ChunkResult
from cardsim.engine.shards import Shard
from cardsim.model.tally import MATCHES, OUTCOMES, Tally
from cardsim.results.folder import Folder, StudyRecord
from cardsim.results.saved_progress import SavedProgress, read_progress, save_progress
from cardsim.runs import dealing, progress, run, time_left
from cardsim.runs.forecast import Forecast
from cardsim.runs.pilots import CostProfile
from cardsim.runs.status import StoredWork
from cardsim.study import jobs
from cardsim.study.reading import read_study
from tests.support import planned

UNEVEN = {"game": "poker", "method": "exact", "players": ["AKo", "QQ+", "7c6c"], "condition": "top_pair(p1, flop)"}
OUTCOMES_AT_A_POSITION = 0.5


class Simulation:
    """One worker and the clock. `cost` takes a program and a range of its deals, and gives their seconds."""

    chunk_seconds, count = 0.2, 1

    def __init__(self, monkeypatch, cost, planning_seconds=0.0):
        self.now, self.cost, self._tasks, self.readings = 0.0, cost, collections.deque(), []
        clock = types.SimpleNamespace(**dict.fromkeys(("monotonic", "thread_time", "process_time"), lambda: self.now))
        for module in (scheduler, dealing, progress, run, time_left):
            monkeypatch.setattr(module, "time", types.SimpleNamespace(**vars(time) | vars(clock)))
        monkeypatch.setattr(run, "Threads", lambda count: self)
        monkeypatch.setattr(time_left, "forecast", self._forecast)
        plan_request = jobs.plan_request

        def plan_slowly(*given):
            self.now += planning_seconds
            return plan_request(*given)

        monkeypatch.setattr(jobs, "plan_request", plan_slowly)

    def run(self, scenarios, folder, on_reading=lambda reading: None, **options):
        study = read_study({"seed": 1, "scenarios": scenarios}, most_plans=0)

        def note(reading):
            self.readings.append((self.now, reading))
            on_reading(reading)

        self.now, self.readings = 0.0, []
        run.run_study(study, folder, run.Options(on_progress=note, **options))

    def assert_true_progress(self):
        for (_, before), (_, after) in itertools.pairwise(self.readings):
            assert before.fraction <= after.fraction <= 1
            assert before.deals <= after.deals and before.finished <= after.finished <= after.scenarios
        judged = [(when, one) for when, one in self.readings if 0.1 <= when / self.now <= 0.97]
        assert len(judged) >= 5
        for when, reading in judged:
            assert 0.5 <= reading.seconds_left / (self.now - when) <= 2, when / self.now
            assert abs(reading.fraction - when / self.now) < 0.2

    def _forecast(self, scenario, budget, **_):
        """A pilot that is a third too hopeful."""
        self.now += budget
        edges = sorted({scenario.most_deals * part // 500 for part in range(501)})
        profile = CostProfile(edges, [self.cost(scenario.plan.program, 0, edge) / 1.5 for edge in edges])
        return Forecast(scenario.most_deals, profile.seconds_to[-1], profile=profile if scenario.exact else None)

    @property
    def free_threads(self):
        return int(not self._tasks)

    def prepare(self, kernels):
        return ()

    def submit(self, ticket, task):
        self._tasks.append((ticket, task))

    def collect(self, timeout):
        ticket, task = self._tasks.popleft()
        return ticket, list(map(self._deal, task.work))

    def _deal(self, chunk):
        seconds, deals = self.cost(chunk.program, chunk.start, chunk.stop), chunk.stop - chunk.start
        self.now += seconds + 1e-4
        matches = min(chunk.stop // 1000 - chunk.start // 1000, chunk.produce) if chunk.produce else deals
        weights = {OUTCOMES: {(): int(deals * OUTCOMES_AT_A_POSITION)}, MATCHES: {}} if chunk.program.weighted else {}
        return ChunkResult(Tally(deals, matches, weights), 0, None, seconds)

    def close(self):
        pass


def even(program, start, stop):
    return (stop - start) * 1e-8


def dear_between(first, last):
    """A cost of 60 seconds, nearly all between two shares of the positions of `UNEVEN`."""
    positions = planned(**UNEVEN).most_deals

    def cost(program, start, stop):
        start, stop = start / positions, stop / positions
        return (stop - start) + 59 * max(0, min(stop, last) - max(start, first)) / (last - first)

    return cost


def sampled(name, trials, **keys):
    return {"name": name, "game": "bridge", "method": "sample", "trials": trials} | keys


@pytest.fixture
def small_windows(monkeypatch):
    monkeypatch.setattr(dealing, "MAX_CACHED_PLANS", 5)


@pytest.mark.parametrize("dear", [(0, 0.08), (0.5, 0.58), (0.92, 1)])
def test_an_enumeration_of_uneven_cost(tmp_path, monkeypatch, dear):
    simulation = Simulation(monkeypatch, dear_between(*dear))
    simulation.run([UNEVEN], tmp_path)
    simulation.assert_true_progress()
    deals = StoredWork(Folder(tmp_path)).status()["deals"]
    assert deals == pytest.approx(planned(**UNEVEN).most_deals * OUTCOMES_AT_A_POSITION)
    assert simulation.readings[-1][1].deals <= deals
    assert not list(Folder(tmp_path).progress.glob("*"))


def test_cheap_and_dear_scenarios_under_each_limit(tmp_path, monkeypatch):
    simulation = Simulation(monkeypatch, even)
    cheap = sampled("cheap", 1e7, replicate="${k}", sweep={"k": "1..40"})
    rare = sampled("rare", 1e12, condition="hcp(north) > 9", produce=2e6, direct=False)
    simulation.run([cheap, rare, sampled("timed", 1e13, time="10s", replicate=99), sampled("dear", 4e9)], tmp_path)
    simulation.assert_true_progress()


def test_dear_scenarios_after_many_windows_of_cheap_ones(tmp_path, monkeypatch, small_windows):
    simulation = Simulation(monkeypatch, even)
    cheap = [sampled(f"cheap{k}", 2e7, replicate=k) for k in range(100)]
    simulation.run([*cheap, sampled("dear", 4e9, replicate=100), sampled("last", 1e9, replicate=101)], tmp_path)
    simulation.assert_true_progress()


def test_a_sweep_that_grows_dearer_and_takes_several_rounds(tmp_path, monkeypatch, small_windows):
    simulation = Simulation(monkeypatch, even)
    simulation.run([sampled("s", "${k}e7", replicate="${k}", sweep={"k": "1..60 step 2"})], tmp_path)
    simulation.assert_true_progress()


def test_a_study_that_is_mostly_planning(tmp_path, monkeypatch, small_windows):
    simulation = Simulation(monkeypatch, even, planning_seconds=0.1)
    simulation.run([sampled("s", "${k}", sweep={"k": "1001..1150"})], tmp_path)
    simulation.assert_true_progress()


@pytest.mark.parametrize("keys", [{"trials": 1e12, "produce": 300}, {"replicate": "${k}", "sweep": {"k": "1..30"}}])
def test_a_solver_whose_processor_time_is_spent_in_other_processes(tmp_path, monkeypatch, small_windows, keys):
    """With `produce`, the scenario ends long before it would begin to sample directly."""
    simulation = Simulation(monkeypatch, lambda program, start, stop: (stop - start) * 1e-4)
    monkeypatch.setattr(progress.time, "process_time", lambda: simulation.now / 20)
    monkeypatch.setattr(progress, "Threads", Simulation)
    solved = sampled("s", 1e4, condition="hcp(north) > 20", average="tricks(north, notrump)")
    simulation.run([solved | keys], tmp_path)
    simulation.assert_true_progress()


def test_status_agrees_with_a_run_that_was_stopped_and_the_resumed_run_goes_on_from_there(tmp_path, monkeypatch):
    simulation = Simulation(monkeypatch, dear_between(0.9, 1))
    simulation.run([UNEVEN], tmp_path, lambda reading: simulation.now > 20 and signal.raise_signal(signal.SIGINT))
    status, last = StoredWork(Folder(tmp_path)).status(), simulation.readings[-1][1]
    assert status["deals"] == pytest.approx(last.deals, rel=0.01)
    assert [status["seconds_left"], last.seconds_left] == pytest.approx([40, 40], rel=0.1)
    assert status["scenarios"][0]["fraction"] == pytest.approx(1 / 3, abs=0.05)

    simulation.run([UNEVEN], tmp_path)
    assert 0.3 < simulation.readings[8][1].fraction < 0.6 and simulation.readings[-1][1].fraction > 0.95
    assert all(0.5 < one.seconds_left / (simulation.now - when) < 2 for when, one in simulation.readings[16:-8])


def test_status_counts_a_shard_that_has_not_begun_as_an_average_one(tmp_path, monkeypatch):
    simulation = Simulation(monkeypatch, even)
    simulation.run([sampled("s", 3e9)], tmp_path, shard=Shard(0, 3))
    simulation.run([sampled("s", 3e9)], tmp_path, shard=Shard(1, 3), seconds=4)
    assert StoredWork(Folder(tmp_path)).status()["seconds_left"] == pytest.approx(16, rel=0.1)
    for path in Folder(tmp_path).progress.iterdir():
        path.write_text("damaged")
    assert StoredWork(Folder(tmp_path)).status()["seconds_left"] == pytest.approx(16, rel=0.1)


def test_the_progress_of_another_study_with_the_same_seed_is_ignored(tmp_path):
    folder, saved = Folder(tmp_path), SavedProgress(1.0, 2.0, {})
    one, other = (StudyRecord(1, {"scenarios": [{"game": "bridge", "trials": n}]}, {}, "") for n in ("10", "20"))
    save_progress(folder, one, "run", saved)
    assert read_progress(folder, one) == {"run": saved}
    assert read_progress(folder, other) == {}
