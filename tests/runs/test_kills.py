"""Kill runs in the middle of every kind of write. The tables must end as those of an unbroken run."""

import multiprocessing
import random
import re
import signal

import pyarrow.parquet as pq
import pytest

from cardsim.engine.shards import Shard
from cardsim.engine.tasks import Worker
from cardsim.results.folder import Folder
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.runs.status import StoredWork
from cardsim.study.reading import read_study
from tests.runs import victim
from tests.support import contents, forget_tables, spots_study

WRITES = ["running/*", "_cardsim/study.json", "manifest.json", "*.a.jsonl", "*.b.jsonl", "kept/*/*", "deals.parquet"]
WRITES += ["scenarios.parquet", "frequencies.parquet", "report.txt"]

forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(["tests.runs.warm_victim"])


def was_killed(out, step, pattern, count=1, shard=None, study=None):
    process = forks.Process(target=victim.run_and_die, args=(out, shard, step, pattern, count, study))
    process.start()
    process.join(100)
    assert process.exitcode in (0, -signal.SIGKILL)
    for table in out.rglob("*.parquet"):
        assert pq.ParquetFile(table).read().num_columns  # a reader never sees half a table
    return bool(process.exitcode)


@pytest.mark.parametrize("pattern", WRITES)
def test_a_kill_in_each_kind_of_write(tmp_path, unbroken, pattern):
    assert was_killed(tmp_path, "write", pattern)
    assert was_killed(tmp_path, "rename", pattern)
    run_study(victim.STUDY, tmp_path, Options())
    assert contents(tmp_path) == unbroken
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.parametrize("seed", range(3))
def test_kill_after_kill_at_random_points(tmp_path, unbroken, seed):
    chance, kills = random.Random(seed), 0
    while kills < 12 and was_killed(
        tmp_path, chance.choice(["write", "rename", "remove"]), "*", chance.randint(1, 5 + 2 * kills)
    ):
        kills += 1
    assert kills
    run_study(victim.STUDY, tmp_path, Options())
    assert contents(tmp_path) == unbroken


def test_kills_while_batches_are_dealt(tmp_path, dealt):
    study, out = spots_study(), tmp_path / "killed"
    run_study(read_study(study), tmp_path / "unbroken", Options())
    for step, pattern in (("rename", "*.a.jsonl"), ("write", "*.b.jsonl"), ("write", "equity.parquet")):
        assert was_killed(out, step, pattern, study=study)
    dealt.clear()
    run_study(read_study(study), out, Options())
    assert (dealt, contents(out)) == ([], contents(tmp_path / "unbroken"))


def test_saved_work_is_not_dealt_again(tmp_path, dealt):
    run_study(victim.STUDY, tmp_path / "whole", Options())
    everything = sum(deals for _, deals in dealt)
    assert was_killed(tmp_path / "killed", "rename", "*.a.jsonl", 2)
    assert was_killed(tmp_path / "killed", "write", "scenarios.parquet")
    dealt.clear()
    run_study(victim.STUDY, tmp_path / "killed", Options())
    assert (everything > 0, dealt) == (True, [])


@pytest.mark.parametrize("shards", [1, 3, 7])
def test_kills_in_shards_and_in_their_merge(tmp_path, unbroken, shards):
    chance = random.Random(shards)
    assert was_killed(tmp_path, "write", "*.partial/study.json", shard=Shard(shards - 1, shards))
    for shard in (Shard(number, shards) for number in range(shards)):
        assert was_killed(tmp_path, chance.choice(["write", "rename"]), "*.jsonl", chance.randint(1, 2), shard)
        run_study(victim.STUDY, tmp_path, Options(shard=shard))
    assert was_killed(tmp_path, "write", "equity.parquet", shard="merge")
    merge(tmp_path)
    assert contents(tmp_path) == unbroken


@pytest.mark.parametrize("shard", [None, Shard(1, 2)], ids=str)
def test_kills_while_a_table_is_solved(tmp_path, monkeypatch, shard):
    hands = {"game": "arithmetic", "cards": 5, "values": "1-13", "average": "solvable", "method": "sample"}
    study, out = {"seed": 1, "scenarios": [hands | {"trials": 10**6}]}, tmp_path / "killed"
    run_study(read_study(study), tmp_path / "unbroken", Options())
    forget_tables()
    assert was_killed(out, "write", "solved/*/*", 3, shard, study)
    (scenario,) = StoredWork(Folder(out)).status()["scenarios"]
    saved = int(re.fullmatch("(.*) of 6,175 hands solved", scenario["estimate"])[1].replace(",", ""))

    parts, solve = [], Worker._solve_part
    monkeypatch.setattr(Worker, "_solve_part", lambda self, part: parts.append(part) or solve(self, part))
    run_study(read_study(study), out, Options())
    assert contents(out) == contents(tmp_path / "unbroken")
    assert sum(part.stop - part.start for part in parts) == 6175 - saved < 6175
