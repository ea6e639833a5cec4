"""The tables are the same in whatever order and batches their rows are made."""

import contextlib
import dataclasses
import gc
import random
import tempfile
import weakref

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cardsim.errors import RunError
from cardsim.model.columns import COLUMNS
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.plan import Plan
from cardsim.model.tally import Tally
from cardsim.results import batches, spool, tables
from cardsim.results.folder import Folder
from cardsim.results.structure import scenario_structure
from cardsim.results.tables import TableWriter, build_tables
from cardsim.runs.loading import load_tables
from cardsim.runs.single import run_scenario
from cardsim.study.reading import read_study
from tests.support import planned

BRIDGE = {"game": "bridge", "method": "sample", "trials": 300}
POKER = {"game": "poker", "players": ["AA,KQs", "random"], "method": "sample", "trials": 300}
SCENARIOS = [
    {"name": "whole", **BRIDGE, "by": {"a": "aces(north)", "b": "kings(north)", "c": "tens(north)"},
     "average": "hcp(south)", "frequency": {"n": "spades(south) + ${k}"}, "sweep": {"k": [0, 1, 2]}},
    {"name": "plain", **BRIDGE, "frequency": {"wide": "hcp(north) * 100003", "both": ["hcp(east)", "clubs(east)"]}},
    {"name": "none", **BRIDGE, "condition": "hcp(north) > 36", "by": "aces(east)",
     "frequency": {"free": "hcp(south)", "bounded": {"of": "hcp(south)", "from": 5, "to": 8}}},
    {"name": "sparse", **BRIDGE, "by": "aces(east)", "frequency": {"two": ["hcp(north) * -9001", "hcp(west)"]}},
    {"name": "exact", "game": "bridge", "method": "exact", "by": "hearts(north)", "frequency": "spades(south)"},
    {"name": "labels", **POKER, "by": {"z": "suits(flop)", "b": "rank(p1)"}, "frequency": {"made": "rank(p2)"},
     "sweep": {"who": ["é", "you"]}},
    {"name": "halves", **BRIDGE, "by": {"b": "0.5 * kings(north)", "a": "0.25 * aces(north)"},
     "average": "0.1 * hcp(south)", "frequency": {"f": {"of": "0.5 * hcp(south)", "from": 2, "to": 6, "width": 1.5}},
     "compare": {"longer": {"s": "spades(north)", "h": "hearts(north)"}}},
]  # fmt: skip
SWEEPS = {"k": int, "who": str}


@pytest.fixture(scope="module")
def results():
    return [run_scenario(one, one.deals_key(1)) for one in planned_study({"scenarios": SCENARIOS})]


@pytest.fixture(scope="module")
def expected(results, tmp_path_factory):
    return written(tmp_path_factory.mktemp("expected"), enumerate(results))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 60_000)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1)
    monkeypatch.setattr(spool, "ROW_GROUP_ROWS", 700)


def planned_study(study):
    return [job.plan() for item in read_study(study).items for job in item.jobs()]


def written(path, results):
    path.mkdir(exist_ok=True)
    with contextlib.closing(TableWriter(Folder(path), SWEEPS)) as writer:
        for position, result in results:
            writer.add(position, result)
        writer.write()
    return {name: pq.read_table(Folder(path).table(name)) for name in COLUMNS}


def assert_same(found, expected):
    for name, table in expected.items():
        assert found[name].equals(table, check_metadata=True), name


def test_the_tables_have_the_rows_that_are_built_in_memory(results, expected):
    for name, rows in build_tables(results).items():
        assert rows
        assert expected[name].select(list(COLUMNS[name])).to_pylist() == rows


def test_types_are_settled_by_the_whole_study(expected):
    averages = expected["averages"]
    types = [(field.name, str(field.type)) for field in averages.schema][-8:]
    assert types == [
        *[("min", "double"), ("max", "double"), ("k", "int64"), ("who", "string")],
        *[("a", "double"), ("b", "string"), ("c", "int64"), ("z", "int64")],
    ]
    for row in averages.to_pylist():
        labels = row["group"].split(", ") if row["group"] else None
        if labels and row["scenario"] == "halves":
            assert (row["b"], row["a"], row["c"]) == (labels[0], float(labels[1]), None)
        elif labels:
            assert (row["a"], row["b"], row["c"]) == (float(labels[0]), labels[1], int(labels[2]))


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("large", [-1, 100, 10**9])
def test_order_batches_and_arrays_change_nothing(results, expected, tmp_path, monkeypatch, large):
    monkeypatch.setattr(tables, "LARGE_HISTOGRAM", large)
    shuffled = [(3 * position, result) for position, result in enumerate(results)]
    random.Random(large).shuffle(shuffled)
    assert_same(written(tmp_path, shuffled), expected)
    assert pq.read_metadata(tmp_path / "frequencies.parquet").num_row_groups > 3
    assert sorted(path.stem for path in tmp_path.iterdir()) == sorted(COLUMNS)


def test_arrays_hold_counts_beyond_64_bits(tmp_path, monkeypatch):
    scenario = planned(game="bridge", method="exact", by="aces(north)", frequency="aces(south)")
    counts = {(0, 0): 2**62, (1, 0): 2**62, (1, 2): 2**90 + 1}
    tally = Tally(sum(counts.values()), sum(counts.values()), {scenario.plan.frequencies[0].table: counts})
    monkeypatch.setattr(tables, "LARGE_HISTOGRAM", 0)
    result = Result(scenario, PartialResult("key", tally=tally), "exact")
    found = written(tmp_path, [(0, result)])["frequencies"].select(list(COLUMNS["frequencies"])).to_pylist()
    assert found == build_tables([result])["frequencies"]
    assert [row["count"] for row in found] == [None, 0, None, 2**62, 0, 0, 2**62, 0, None]


@pytest.mark.usefixtures("small_batches")
def test_many_scenarios_may_come_as_tables(tmp_path):
    study = planned_study({"scenarios": [POKER | {"sweep": {"k": list(range(9))}}]})
    results = [run_scenario(one, f"key {one.name}") for one in study]
    expected = written(tmp_path / "expected", enumerate(results))
    chosen = [7, 0, 4, 2]
    together = {}
    for name, each in (("scenarios", 1), ("equity", 2)):
        rows = [each * position + offset for position in chosen for offset in range(each)]
        table = expected[name].take(rows).drop_columns("who")
        together[name] = table.append_column("position", pa.array([row // each for row in rows]))
    with contextlib.closing(TableWriter(Folder(tmp_path), SWEEPS)) as writer:
        writer.add(8, results[8])
        writer.add_tables(chosen, together, [scenario_structure(results[0])] * len(chosen))
        for position in (1, 3, 5, 6):
            writer.add(position, results[position])
        writer.write()
    assert_same({name: pq.read_table(Folder(tmp_path).table(name)) for name in COLUMNS}, expected)
    assert [one.point for one in load_tables(Folder(tmp_path), {}).structure.values()] == [(k,) for k in "012345678"]


def test_a_scenario_without_a_plan_gets_only_its_row(results, tmp_path):
    scenario = dataclasses.replace(results[0].scenario, plan=Plan.empty())
    found = written(tmp_path, [(5, Result(scenario, PartialResult(""), "error", "a mistake"))])
    assert [len(table) for table in found.values()] == [1, 0, 0, 0, 0]
    assert found["scenarios"].select(["deals", "probability", "message", "k"]).to_pylist() == [
        {"deals": 0, "probability": None, "message": "a mistake", "k": 0}
    ]


def test_nothing_of_a_result_is_kept(results, tmp_path):
    result = results[-1]
    plan, tally = dataclasses.replace(result.scenario.plan), dataclasses.replace(result.total.tally)
    references = [weakref.ref(plan), weakref.ref(tally)]
    with contextlib.closing(TableWriter(Folder(tmp_path), {})) as writer:
        writer.add(0, Result(dataclasses.replace(result.scenario, plan=plan), PartialResult("", 0, tally), "trials"))
        del plan, tally
        gc.collect()
        assert [reference() for reference in references] == [None, None]


@pytest.mark.usefixtures("small_batches")
def test_a_full_disk_is_a_sentence(results, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", fail)
    with pytest.raises(RunError, match=r"cannot write '.*\.parquet': No space left on device"):
        written(tmp_path, enumerate(results))
