"""Shards that share a scenario under `produce` or `precision`, plan only their own part, and take a changed study."""

import itertools
import random

import pytest

import cardsim
from cardsim.engine import taking_turns
from cardsim.engine.shards import Shard
from cardsim.engine.taking_turns import Turn, ranges_of
from cardsim.results import locks
from cardsim.results.checkpoints import write_checkpoint
from cardsim.results.folder import Folder
from cardsim.runs import sharding
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.runs.status import StoredWork
from cardsim.study import jobs
from cardsim.study.reading import read_study
from tests.support import contents, planned

BRIDGE = {"name": "it", "game": "bridge", "method": "sample", "condition": "hcp(north) >= 20", "average": "hcp(south)"}


def study(**keys):
    return {"seed": 5, "scenarios": [BRIDGE | keys]}


def run_shards(out, written, of, dealt, numbers=None):
    """Run shards one after another, and give the number of deals that each made."""
    counts = []
    for number in range(of) if numbers is None else numbers:
        dealt.clear()
        assert run_study(read_study(written, most_plans=1), out, Options(1, shard=Shard(number, of))).finished
        counts.append(sum(deals for _, deals in dealt))
    dealt.clear()
    return counts


def single(written):
    results = cardsim.run(written)
    return contents(results.folder), results.scenarios["deals"][0]


@pytest.mark.parametrize(
    "limits", [{"produce": 9}, {"precision": 1}, {"produce": 9, "precision": 1, "trials": 1e9 + 7}]
)
@pytest.mark.parametrize("shards", [2, 7, 100])
def test_the_ranges_of_all_shards_cover_each_deal_once(limits, shards):
    scenario = planned(**BRIDGE | limits)
    own = (
        itertools.takewhile(lambda deals: deals.start < 2**31, ranges_of(scenario, Turn(n, shards)))
        for n in range(shards)
    )
    ranges = sorted(itertools.chain(*own), key=lambda deals: deals.start)
    assert [deals.start for deals in ranges] == [0, *(deals.stop for deals in ranges[:-1])]
    assert ranges[-1].stop >= min(scenario.most_deals, 2**31)


@pytest.mark.parametrize(
    "keys",
    [
        {"produce": 100_000, "keep": 10_000, "by": "spades(north)"},
        {"precision": 0.01},
        {"produce": 150_000, "condition": "hcp(north) >= 29", "keep": 20},
    ],
)
def test_each_shard_deals_its_share_and_the_merge_little(tmp_path, dealt, keys):
    expected, deals = single(study(**keys))
    counts = run_shards(tmp_path, study(**keys), 8, dealt)
    assert StoredWork(Folder(tmp_path)).status()["state"] == "finished"
    merge(tmp_path)
    assert contents(tmp_path) == expected
    assert max(counts) + sum(deals for _, deals in dealt) < deals / 5
    assert run_shards(tmp_path, study(**keys), 8, dealt, [3]) == [0]
    merge(tmp_path)
    assert (dealt, contents(tmp_path)) == ([], expected)


@pytest.mark.parametrize("seed", range(6))
def test_any_limits_give_the_tables_of_a_single_run(tmp_path, dealt, monkeypatch, seed):
    """With no margin the shards often stop short, and the merge must fill their gaps."""
    monkeypatch.setattr(taking_turns.likely_end, "__defaults__", (0,))
    chance = random.Random(seed)
    keys = {"produce": chance.choice([16, 900, 20_000]), "keep": chance.choice([0, 5, 1e6]), "replicate": seed}
    keys |= chance.choice([{}, {"precision": 0.05}, {"trials": 700_001}, {"average": "100 / (hcp(north) - 28)"}])
    run_shards(tmp_path, study(**keys), chance.choice([2, 3, 5]), dealt)
    merge(tmp_path)
    assert contents(tmp_path) == single(study(**keys))[0]


def test_the_merge_names_a_shard_that_never_ran_or_stopped_far_short(tmp_path, dealt, monkeypatch):
    written = study(produce=60_000)
    run_shards(tmp_path, written, 4, dealt, [0, 1, 3])
    with pytest.raises(cardsim.RunError, match="1 shard of 4 missing or unfinished: 2"):
        merge(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(taking_turns, "likely_end", lambda *_: 1_000_000)
        run_shards(tmp_path, written, 4, dealt, [2])
    monkeypatch.setattr(sharding, "_LITTLE_SECONDS", 0)
    with pytest.raises(cardsim.RunError, match="--shard 2/4"):
        merge(tmp_path)
    merge(tmp_path, partial=True)
    assert 40_000 < cardsim.load(tmp_path).scenarios["matches"][0] < 60_000
    run_shards(tmp_path, written, 4, dealt, [2])
    merge(tmp_path)
    assert contents(tmp_path) == single(written)[0]


@pytest.mark.parametrize(
    ("before", "after"), [({"produce": 50_000}, {"produce": 75_000}), ({"trials": 4e6}, {"trials": 6e6})]
)
def test_a_changed_study_is_sharded_into_its_old_folder(tmp_path, dealt, before, after):
    run_shards(tmp_path, study(**before), 3, dealt)
    expected, deals = single(study(**after))
    assert sum(run_shards(tmp_path, study(**after), 4, dealt)) < 0.45 * deals
    merge(tmp_path)
    assert contents(tmp_path) == expected


def test_a_changed_study_waits_for_the_shards_of_the_old_one(tmp_path, dealt):
    run_shards(tmp_path, study(trials=1e6), 2, dealt, [0])
    with locks.hold_lock(Folder(tmp_path), "shard-1-of-2") as holder:
        write_checkpoint(Folder(tmp_path), f"{holder.writer}.{holder.token}", [])
        with pytest.raises(cardsim.InputError, match="shards of another study are running"):
            run_shards(tmp_path, study(trials=2e6), 2, dealt, [0])


def test_a_shard_plans_only_its_own_scenarios(tmp_path, dealt, monkeypatch):
    written = study(trials=1000, average="hcp(south) + ${k}", sweep={"k": list(range(40))})
    written["scenarios"].append(BRIDGE | {"name": "long", "trials": 2**21})
    expected, made, plan_request = single(written)[0], [], jobs.plan_request
    monkeypatch.setattr(jobs, "plan_request", lambda *given: made.append(1) or plan_request(*given))
    assert run_shards(tmp_path, written, 4, dealt) == [10 * 1000 + 2**19] * 4
    assert len(made) <= 4 * (10 + 2)
    merge(tmp_path)
    assert contents(tmp_path) == expected
