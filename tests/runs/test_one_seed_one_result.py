import json

import pytest

import cardsim
from cardsim.engine.shards import Shard
from cardsim.results.folder import Folder
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.runs.status import StoredWork
from cardsim.study.reading import read_study
from tests.support import cli, contents, mixed_study


def run_shard(out, number, of, study=None, **options):
    return run_study(read_study(study or mixed_study()), out, Options(shard=Shard(number, of), **options))


def test_the_mixed_study_meets_every_limit(unbroken):
    assert unbroken["scenarios.parquet"]["stopped_by"] == [
        *["trials"] * 3,
        "exhausted",
        "trials",
        "produce",
        "precision",
        "error",
    ]


@pytest.mark.parametrize("workers", [2, 7])
def test_on_any_number_of_workers(tmp_path, unbroken, workers):
    assert contents(cardsim.run(mixed_study(), tmp_path, workers).folder) == unbroken


def test_on_a_generic_processor(tmp_path, write, unbroken):
    env = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    done = cli("run", write(json.dumps(mixed_study())), "--out", tmp_path / "out", env=env)
    assert "compiling" in done.stderr
    assert contents(tmp_path / "out") == unbroken


def test_whatever_the_other_scenarios(unbroken):
    study = mixed_study()
    study["scenarios"] = [{"game": "bridge"}, *study["scenarios"][:0:-1]]
    ours = cardsim.run(study).averages.set_index("scenario")["mean"].to_dict()
    assert ours == dict(zip(*map(unbroken["averages.parquet"].get, ("scenario", "mean")), strict=True))


def test_only_a_seed_or_a_replicate_gives_other_deals():
    scenarios = [
        {"game": "bridge", "method": "sample", "average": "hcp(north)", "replicate": number} for number in (0, 0, 1)
    ]
    means = [mean for seed in (1, 2) for mean in cardsim.run({"seed": seed, "scenarios": scenarios}).averages["mean"]]
    assert [means.index(mean) for mean in means] == [0, 0, 2, 3, 3, 5]


@pytest.mark.parametrize("shards", [1, 3, 7])
def test_in_any_number_of_shards(tmp_path, unbroken, shards):
    for number in reversed(range(shards)):
        run_shard(tmp_path, number, shards)
    assert not list(tmp_path.glob("*.parquet"))
    assert len(merge(tmp_path).failures) == 1
    assert contents(tmp_path) == unbroken


def test_large_tallies_are_packed_in_checkpoints_and_add_up_across_shards(tmp_path):
    scenario = {"game": "poker", "players": ["AsAh", "random"], "trials": 1e5, "method": "sample"}
    study = {"seed": 1, "scenarios": [scenario | {"by": ["combo(p2)", "rank(p2)"]}]}
    for number in range(2):
        run_shard(tmp_path, number, 2, study)
    assert any(b'"columns"' in path.read_bytes() for path in Folder(tmp_path).checkpoints.iterdir())
    merge(tmp_path)
    assert contents(tmp_path) == contents(cardsim.run(study, tmp_path / "whole").folder)


def test_a_shard_that_ran_twice_counts_once(tmp_path, unbroken):
    for number in range(3):
        run_shard(tmp_path / "a", number, 3)
    run_shard(tmp_path / "a", 2, 3)
    run_shard(tmp_path / "b", 1, 3)
    for path in Folder(tmp_path / "b").checkpoints.iterdir():
        path.rename(Folder(tmp_path / "a").checkpoints / path.name)
    merge(tmp_path / "a")
    assert contents(tmp_path / "a") == unbroken


def test_a_merge_names_the_missing_shards_and_a_whole_run_finishes_them(tmp_path, unbroken, dealt):
    study = mixed_study()
    for number in (0, 4, 6):
        run_shard(tmp_path, number, 7)
    with pytest.raises(cardsim.RunError, match=r"(?s)4 shards of 7 .*: 1-3,5\..*--shard 5/7.*--array=1-3,5"):
        merge(tmp_path)
    status = StoredWork(Folder(tmp_path)).status()
    assert (status["state"], status["shards"]["missing"]) == ("unfinished", [1, 2, 3, 5])

    merge(tmp_path, partial=True)
    course = cardsim.load(tmp_path).scenarios.iloc[2]
    assert (course["stopped_by"], course["deals"]) == ("interrupted", pytest.approx(3e6 * 3 / 7, abs=3000))

    dealt.clear()
    cardsim.run(study, tmp_path)
    key = read_study(study).scenarios[2].key(study["seed"])
    assert sum(deals for other, deals in dealt if other == key) == 3e6 - course["deals"]
    assert contents(tmp_path) == unbroken


def test_shards_agree_on_a_seed_and_refuse_anything_else(tmp_path):
    study = mixed_study(seed=None)
    for number in range(2):
        run_shard(tmp_path / "shards", number, 2, study)
    for arguments, options, words in [
        ((0, 3, study), {}, "into 2 shards, not 3"),
        ((0, 2, study), {"seed": 1}, "with the seed"),
        ((0, 2, study), {"fresh": True}, "--fresh would remove"),
    ]:
        with pytest.raises(cardsim.InputError, match=words):
            run_shard(tmp_path / "shards", *arguments, **options)
    merge(tmp_path / "shards")
    whole = cardsim.run(mixed_study(seed=cardsim.load(tmp_path / "shards").seed))
    assert contents(tmp_path / "shards") == contents(whole.folder)


@pytest.mark.parametrize("method", ["sample", "exact"])
def test_a_partial_merge_tells_of_a_later_shards_division_by_zero(tmp_path, method):
    scenario = {"game": "poker", "players": ["AsAh", "KsKh", "7d6d"], "method": method, "trials": 2**20}
    study = read_study({"seed": 1, "scenarios": [scenario | {"average": "100 / (rank(p1) - straight_flush)"}]})
    run_study(study, tmp_path, Options(shard=Shard(1, 2)))
    (failure,) = merge(tmp_path, partial=True).failures
    row = cardsim.load(tmp_path).scenarios.iloc[0]
    assert (row["stopped_by"], row["message"] in failure) == ("error", True)
    assert "division by zero" in failure
