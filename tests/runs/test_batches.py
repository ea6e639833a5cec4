"""A study's `rows` in batches, against the same rows as scenarios of their own."""

import random
import signal

import pytest

import cardsim
from cardsim import InputError
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.shards import Shard
from cardsim.errors import RunError
from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.results.folder import Folder
from cardsim.results.tables import read_table
from cardsim.runs import batch_tables
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.runs.status import StoredWork
from cardsim.study import jobs
from cardsim.study.reading import read_study
from tests.support import contents

COLUMNS = ["hero", "third", "villain", "flop", "turn", "out", "position", "id"]
ODD_ROWS = [
    ["AsAh", "", "KsKh", "2c 3c 4d", "", "", "1", "a"],
    ["KhKs", "", "ah as", "[4d 3c 2c]", "", "", "2", "a"],
    ["A♠ 10♥", "7c7d", "Ks", "2c,3c,4d", "9h", "Jd ?? Js", "", "AKs"],
    ["", "random", "KsKh", "2c ?? 4d", "9h", "", "3", ""],
    ["?? As", "", "KsKh", "2c3c4d", "9h ??", "", "4", "b"],
    ["AsKs", "", "AhKh", "2c3c4d", "9d9c", "", "5", "c"],
    ["AsAh", "", "2s2h", "AcAdKd", "9d", "", "5", "c"],
    ["QQ+", "", "KsKh", "2c3c4d", "", "", "6", "d"],
    ["AsAh", "", "KsKh", "", "", "", "7", "e"],
]
SPOTS = {"name": "spots", "game": "poker", "players": ["${hero}", "${third}", "${villain}"]}
SPOTS |= {"board": ["${flop}", "${turn}"], "dead": "${out}"}


def study_of(rows, **keys):
    first = {"name": "first", "game": "poker", "players": ["AA", "KK"], "trials": 10, "sweep": {"k": ["x"]}}
    table = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    return {"seed": 1, "scenarios": [first, SPOTS | {"rows": table} | keys]}


def flops(count):
    rng = random.Random(count)
    deals = ("".join(rng.sample(CARD_LETTERS, 7)) for _ in range(count))
    return [[cards[:4], "", cards[4:8], cards[8:], "", "", "1", "a"] for cards in deals]


def batched(study):
    """How many of a study's scenarios are in batches."""
    return sum(job.size for job in read_study(study).jobs() if isinstance(job, jobs.BatchJob))


def everything(path):
    scenarios, equity = (read_table(Folder(path), name) for name in ("scenarios", "equity"))
    status = StoredWork(Folder(path)).status()["scenarios"]
    return (
        contents(path),
        scenarios.schema,
        equity.schema,
        scenarios.schema.metadata,
        [state["scenario"] for state in status],
    )


@pytest.mark.parametrize(
    ("keys", "in_batches"),
    [
        ({}, 6),
        ({"method": "exact", "name": "hand ${id}", "replicate": 2}, 8),
        ({"name": "${id}", "sweep": {"k": ["1e6", "100"]}, "trials": "${k}"}, 6 + 1),
        ({"sweep": {"card": {"low": "5s", "high": "Qd"}}, "dead": "${out} ${card}", "name": None}, 12),
        ({"players": ["${hero}", "6s6h"], "board": "${flop} ${turn}", "variant": "NLHE", "precision": 1e-3}, 6),
        ({"method": "sample", "trials": 100}, 0),
        ({"average": "rank(p1)", "trials": 100}, 0),
    ],
)
def test_the_tables_are_those_of_the_same_rows_as_scenarios(tmp_path, monkeypatch, keys, in_batches):
    study = study_of([row for row in ODD_ROWS if row[0] or "players" not in keys], **keys)
    cardsim.run(study, tmp_path / "alone")
    expected = everything(tmp_path / "alone")
    monkeypatch.setattr(jobs, "MOST_UNBATCHED", 0)
    monkeypatch.setattr(batch_tables, "_ROWS_AT_ONCE", 1)
    assert batched(study) == in_batches
    cardsim.run(study, tmp_path / "batched")
    assert everything(tmp_path / "batched") == expected


def test_a_column_may_give_the_variant(monkeypatch):
    hands = {"plo8": ["As2sKdQd", "Ah2h9c9d", "3c4c8d"], "stud8": ["As ?? 3d4c5h9s", "QhQd7c7d2s2h9d", ""]}
    rows = [dict(zip("vabc", (name, *cells), strict=True)) for name, cells in hands.items()] * 5
    scenario = {"game": "poker", "rows": rows, "variant": "${v}", "players": ["${a}", "${b}"], "board": "${c}"}
    expected = cardsim.run(study := {"scenarios": [scenario]})
    monkeypatch.setattr(jobs, "MOST_UNBATCHED", 0)
    found = cardsim.run(study)
    assert batched(study) == 10
    assert found.scenarios.equals(expected.scenarios)
    assert found.equity.equals(expected.equity)


def test_only_the_first_row_is_planned_and_a_bad_row_is_found_before_the_run(monkeypatch):
    plans, plan_request = [], jobs.plan_request
    monkeypatch.setattr(jobs, "plan_request", lambda *given: plans.append(1) or plan_request(*given))
    rows = flops(2500)
    assert len(cardsim.run(study_of(rows)).equity) == 2 + 5000
    assert len(plans) == 2
    rows[1234][3] = "Kc Kc 2d"
    with pytest.raises(InputError, match=r"row 1235.*king of clubs twice"):
        read_study(study_of(rows))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A study with batches of several shapes and some other rows, and the results of an unbroken run."""
    study, path = study_of(flops(900) + ODD_ROWS), tmp_path_factory.mktemp("batches")
    cardsim.run(study, path)
    return study, contents(path)


def test_an_interrupted_batch_has_no_figures_and_goes_on_where_it_stopped(tmp_path, monkeypatch, large, dealt):
    study, expected = large
    receive = ScenarioRun.receive

    def interrupting(run, *given):
        if run.scenario.stands_for > 900:
            signal.raise_signal(signal.SIGUSR1)
        return receive(run, *given)

    with monkeypatch.context() as patch:
        patch.setattr(ScenarioRun, "receive", interrupting)
        assert not run_study(read_study(study), tmp_path, Options(workers=1)).finished
    results, states = cardsim.load(tmp_path), StoredWork(Folder(tmp_path)).status()["scenarios"]
    assert set(results.scenarios["stopped_by"][1:901]) == {"interrupted"}
    assert results.equity["equity"][2:1802].isna().all()
    assert [state["scenario"] for state in states] == expected["scenarios.parquet"]["scenario"]
    assert 0 < states[900]["deals"] < 990

    progress = []
    monkeypatch.setattr("cardsim.runs.run._PROGRESS_SECONDS", (0, 0, 0))
    run_study(read_study(study), tmp_path, Options(on_progress=progress.append))
    assert contents(tmp_path) == expected
    assert (progress[-1].finished, progress[-1].scenarios) == (910, 910)
    dealt.clear()
    cardsim.run(study, tmp_path)
    assert (dealt, contents(tmp_path)) == ([], expected)


def test_shards_share_a_batch_and_merge_to_the_same_tables(tmp_path, large):
    study, expected = large
    for number in (0, 2):
        run_study(read_study(study), tmp_path, Options(shard=Shard(number, 3)))
    assert 0 < StoredWork(Folder(tmp_path)).status()["scenarios"][1]["fraction"] < 1
    with pytest.raises(RunError, match="--shard 1/3"):
        merge(tmp_path)
    assert not merge(tmp_path, partial=True).finished
    run_study(read_study(study), tmp_path, Options(shard=Shard(1, 3)))
    merge(tmp_path)
    assert contents(tmp_path) == expected
