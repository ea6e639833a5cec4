"""A scenario ends in the same place however its chunks are cut, and in whatever order they come back."""

import random

import numpy as np
import pytest

from cardsim.engine import precision
from cardsim.engine.chunk import ChunkResult
from cardsim.engine.dealing import deal_chunk
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.model.partial_result import PartialResult
from cardsim.model.tally import Tally
from tests.support import planned, run_one

BRIDGE = {"game": "bridge", "average": "hcp(south)", "condition": "hcp(north) > 14"}
FAILING = BRIDGE | {"condition": "100 / (hcp(north) - 28) < 0"}


def finish(scenario, seed=0, stored=()):
    """Run a scenario on workers that answer at random, and report random times."""
    chance, run = random.Random(seed), ScenarioRun(scenario, "key", PartialResult("key"), stored=stored)
    out, kept, dealt = [], [], 0
    while not run.stopped_by:
        while len(out) < 1 + seed % 7 and (chunk := run.next_chunk(0.1, 3)):
            out.append(chunk)
        chunk = out.pop(chance.randrange(len(out)))
        outcome = deal_chunk(chunk)._replace(seconds=chance.uniform(0.02, 0.3))
        dealt += outcome.tally.deals
        kept += [deals.rows for deals in run.receive(chunk, outcome, 3)]
    return run, np.concatenate(kept).tolist() if kept else [], dealt


@pytest.mark.parametrize(
    ("keys", "stopped_by"),
    [
        (BRIDGE | {"trials": 300_001}, "trials"),
        (BRIDGE | {"produce": 40_001, "trials": 10**9}, "produce"),
        (BRIDGE | {"precision": 0.01}, "precision"),
        (FAILING | {"trials": 10**9}, "error"),
    ],
)
def test_the_order_of_outcomes_changes_nothing(keys, stopped_by):
    runs = [finish(planned(**keys, keep=5000), seed) for seed in range(8)]
    for run, kept, _ in runs:
        assert (run.stopped_by, run.done.tally, kept) == (stopped_by, runs[0][0].done.tally, runs[0][1])
    same_deals = finish(planned(**keys | {"trials": run.done.stop, "produce": None, "precision": None}))[0]
    assert (same_deals.stopped_by, same_deals.done.tally) == ("trials", run.done.tally)


def test_an_error_past_the_cut_does_not_count():
    failed = finish(planned(**FAILING, trials=10**9))[0].done
    assert failed.fault == f"division by zero in '100 / (hcp(north) - 28)', in deal {failed.stop + 1:,}"
    assert finish(planned(**FAILING, produce=failed.tally.matches))[0].stopped_by == "produce"
    assert finish(planned(**FAILING, produce=failed.tally.matches + 1))[0].stopped_by == "error"
    assert finish(planned(**FAILING, trials=failed.stop), stored=[failed])[0].stopped_by == "trials"


LIMITS = [{"trials": 100_000}, {"trials": 777_777}, {"produce": 9000}, {"produce": 50_000}]
LIMITS += [{"precision": 0.03}, {"precision": 0.015}, {"precision": "0.5%"}]


@pytest.mark.parametrize("before", LIMITS, ids=str)
def test_any_change_of_limits_gives_what_a_fresh_run_would(before):
    stored = finish(planned(**BRIDGE, **before))[0].partials
    for after in [*LIMITS, {"produce": stored[0].tally.matches}]:
        fresh = finish(planned(**BRIDGE, **after))[0]
        resumed, _, dealt = finish(planned(**BRIDGE, **after), stored=stored)
        assert (resumed.stopped_by, resumed.done.tally) == (fresh.stopped_by, fresh.done.tally)
        if after.keys() == before.keys() != {"precision"} and fresh.done.stop >= stored[0].stop:
            assert dealt == fresh.done.stop - stored[0].stop


def test_stored_results_further_on_are_not_dealt_again():
    scenario = planned(**BRIDGE, trials=500_000)
    middle = ScenarioRun(scenario, "key", PartialResult("key", 200_000), 300_000)
    while chunk := middle.next_chunk(1, 1):
        middle.receive(chunk, deal_chunk(chunk), 1)
    run, _, dealt = finish(scenario, stored=[middle.done, middle.done])
    assert (dealt, run.done.tally) == (400_000, finish(scenario)[0].done.tally)


def test_precision_is_met_and_not_much_exceeded():
    results = run_one(game="poker", players=["AsAh", "KsKh"], precision=1e-4, average={"flush": "rank(p1) == flush"})
    assert results.scenarios["stopped_by"][0] == "precision"
    assert 0.95e-4 < results.equity["stderr"].max() <= 1e-4


@pytest.mark.parametrize("wanted", ["20%", 0.01])
def test_precision_waits_for_a_rare_event(wanted):
    results = run_one(game="bridge", average={"rare": "hcp(north) >= 29"}, precision=wanted)
    assert results.averages["mean"][0] > 0
    results = run_one(game="bridge", condition="hcp(north) >= 27", precision=wanted)
    assert results.scenarios["matches"][0] >= precision.MIN_MATCHES


def test_precision_does_not_wait_for_ever_on_a_player_who_cannot_win():
    results = run_one(game="poker", players=["AsAh", "2c2d"], board="Ad Ac 7h", precision=0.01)
    assert results.scenarios["deals"][0] == precision.DEALS_TO_CALL_CONSTANT


def test_a_scenario_that_time_stopped_equals_one_with_its_deals_as_trials():
    timed = run_one(**BRIDGE, time="0.2s")
    assert timed.scenarios["stopped_by"][0] == "time"
    assert timed.averages.equals(run_one(**BRIDGE, trials=timed.scenarios["deals"][0]).averages)


def test_too_many_bins_are_an_error_in_that_scenario(monkeypatch):
    monkeypatch.setattr("cardsim.engine.scenario_run.MAX_CELLS", 500)
    results = run_one(game="bridge", frequency={"both": ["hcp(north)", "hcp(south) * 40 + hcp(east)"]})
    assert results.scenarios[["stopped_by", "deals"]].iloc[0].tolist() == ["error", 0]
    assert "more than 500 bins" in results.scenarios["message"][0]


def test_chunks_that_finish_behind_a_stuck_one_are_saved_and_do_not_hold_up_the_rest():
    scenario = planned(**BRIDGE, trials=1_000_000)
    run = ScenarioRun(scenario, "key", PartialResult("key"))
    stuck = run.next_chunk(1e-9, 1)
    while chunks := [chunk for _ in range(3) if (chunk := run.next_chunk(1e-3, 1))]:
        for chunk in reversed(chunks):
            run.receive(chunk, deal_chunk(chunk), 1)
    assert [(partial.start, partial.stop) for partial in run.partials] == [(stuck.stop, 1_000_000)]
    resumed, _, dealt = finish(scenario, stored=run.partials)
    run.receive(stuck, deal_chunk(stuck), 1)
    assert (dealt, resumed.done.tally, run.done.tally) == (stuck.stop, *[finish(scenario)[0].done.tally] * 2)


def test_chunks_grow_again_after_one_was_held_up():
    run = ScenarioRun(planned(**BRIDGE, trials=10**9), "key", PartialResult("key"))
    for seconds in [60] + [1e-4] * 100:
        chunk = run.next_chunk(0.2, 1)
        if chunk.stop - chunk.start > 10**6:
            break
        run.receive(chunk, ChunkResult(Tally(chunk.stop - chunk.start), 0, None, seconds), 1)
    assert chunk.stop - chunk.start > 10**6
