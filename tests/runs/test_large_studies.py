"""Studies that do not fit in one window. The windows are made small here, so that the studies can be."""

import json
import signal

import pytest

import cardsim
from cardsim import InputError
from cardsim.results import checkpoints
from cardsim.results.folder import Folder
from cardsim.runs import dealing
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.runs.status import StoredWork
from cardsim.study import jobs
from cardsim.study.reading import read_study
from tests.support import contents, mixed_study


def sweep(size, **keys):
    scenario = {"name": "s", "game": "bridge", "method": "sample", "trials": 2000, "average": "hcp(north) + ${k}"}
    return {"seed": 1, "scenarios": [scenario | {"sweep": {"k": list(range(size))}} | keys]}


@pytest.fixture
def small_windows(monkeypatch):
    monkeypatch.setattr(dealing, "MAX_CACHED_PLANS", 3)
    monkeypatch.setattr(dealing, "_MOST_NEW_PLANS", 3)
    monkeypatch.setattr(jobs, "MAX_CACHED_PLANS", 3)
    monkeypatch.setattr(checkpoints, "_FULL_LINES", 4)


@pytest.fixture
def plans(monkeypatch):
    """A list that gains an item for each scenario that is planned."""
    made, plan_request = [], jobs.plan_request
    monkeypatch.setattr(jobs, "plan_request", lambda *given: made.append(1) or plan_request(*given))
    return made


def test_windows_and_short_turns_change_no_result(tmp_path, unbroken, small_windows, monkeypatch):
    monkeypatch.setattr(dealing, "_FIRST_TURN_SECONDS", 0.002)
    monkeypatch.setattr(dealing, "_SHORTEST_TURN_SECONDS", 0)
    monkeypatch.setattr(dealing, "_TURN_PER_PLANNING", 0)
    run_study(read_study(mixed_study(), most_plans=0), tmp_path, Options())
    assert contents(tmp_path) == unbroken


def test_every_window_gets_a_turn_at_scenarios_that_never_end(tmp_path, small_windows, monkeypatch):
    monkeypatch.setattr(dealing, "_SHORTEST_TURN_SECONDS", 0.1)
    cardsim.run(sweep(1))  # the kernels are loaded
    summary = run_study(read_study(sweep(7, trials=1e15)), tmp_path, Options(seconds=2))
    assert not summary.finished
    assert (cardsim.load(tmp_path).scenarios["deals"] > 0).all()


def test_a_finished_study_is_not_dealt_again_and_its_checkpoints_do_not_grow(tmp_path, small_windows, dealt):
    def stored():
        return sorted(
            line
            for path in Folder(tmp_path).checkpoints.glob("*.a.jsonl")
            for line in path.read_text().splitlines()[1:]
        )

    cardsim.run(sweep(11), tmp_path)
    before, tables = stored(), contents(tmp_path)
    dealt.clear()
    cardsim.run(sweep(11), tmp_path)
    assert (dealt, stored(), contents(tmp_path)) == ([], before, tables)
    cardsim.run(sweep(11, trials=3000), tmp_path)
    assert sum(deals for _, deals in dealt) == 11 * 1000
    assert len(stored()) == len(before) == 11
    assert len(list(Folder(tmp_path).checkpoints.glob("*.a.jsonl"))) > 1


def test_a_late_mistake_fails_only_its_scenario(tmp_path):
    study = sweep(3, sweep={"k": ["1", "nonsense", "2"]})
    with pytest.raises(InputError, match="unknown name 'nonsense'"):
        read_study(study)
    summary = run_study(read_study(study, most_plans=1), tmp_path, Options())
    table = cardsim.load(tmp_path).scenarios
    assert list(table["stopped_by"]) == ["trials", "error", "trials"]
    assert "unknown name 'nonsense'" in table["message"][1]
    assert (len(summary.failures), summary.finished) == (1, True)
    assert StoredWork(Folder(tmp_path)).status()["state"] == "finished"
    assert len(merge(tmp_path).failures) == 1


def test_a_huge_sweep_is_checked_in_part_and_its_last_value_too(plans):
    assert read_study(sweep(20_000)).size == 20_000
    assert len(plans) < 300
    with pytest.raises(InputError, match="unknown name 'last'"):
        read_study(sweep(1, sweep={"k": [*range(5000), "last"]}))


def test_status_plans_nothing_that_is_finished_or_not_begun(tmp_path, small_windows, plans, monkeypatch):
    settle = dealing.StudyDealer._settle

    def interrupting(self, *given, **named):
        signal.raise_signal(signal.SIGUSR1)
        return settle(self, *given, **named)

    monkeypatch.setattr(dealing.StudyDealer, "_settle", interrupting)
    run_study(read_study(sweep(30), most_plans=0), tmp_path, Options())
    assert len(plans) <= 4
    assert list(cardsim.load(tmp_path).scenarios["stopped_by"]) == ["trials"] * 3 + ["interrupted"] * 27
    plans.clear()
    states = StoredWork(Folder(tmp_path)).status()["scenarios"]
    assert [state["deals"] for state in states] == [2000] * 3 + [0] * 27
    assert "average" in states[0]["estimate"]
    assert not plans


def test_a_file_that_is_read_late_is_stored_for_the_merge(tmp_path, write):
    scripts = [write(f"condition hcp(north) > {points}", f"{points}.dlr") for points in (10, 12)]
    study = {
        "seed": 1,
        "scenarios": [{"game": "bridge", "file": "${f}", "trials": 999, "sweep": {"f": list(map(str, scripts))}}],
    }
    run_study(read_study(study, most_plans=1), tmp_path / "out", Options())
    tables = contents(tmp_path / "out")
    for script in scripts:
        script.unlink()
    merge(tmp_path / "out")
    assert contents(tmp_path / "out") == tables


def test_the_manifest_of_a_large_study_has_it_as_written(tmp_path):
    results = cardsim.run(sweep(201, trials=10, average="hcp(north)", replicate="${k}"), tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (len(manifest["study"]["scenarios"]), manifest["keys"]) == (1, {})
    assert cardsim.run(manifest["study"]).averages.equals(results.averages)
