"""No deal is solved twice, and a solver holds nothing up."""

import json
import os
import signal
import subprocess
import threading
import time

import pytest

import cardsim
from cardsim.games.bridge.solver import processes
from cardsim.games.bridge.solver.dds import BEST_LEAD, Question
from cardsim.jit.answers import forget_answers
from cardsim.model.answers import encode_answers, find_answer, merge_answers
from cardsim.results.folder import Folder
from tests.cli.test_long_runs import HURRIED
from tests.support import QUICK_TO_SOLVE, cli, contents, run_one

HARD = "N:Q853.AJ962.KT74. AJ962.KT74..Q853 KT74..Q853.AJ962 .Q853.AJ962.KT74"
"""Every seat has the same cards in other suits. It takes DDS minutes."""


def study(**keys):
    return {"seed": 1, "scenarios": [{"name": "it", **QUICK_TO_SOLVE, **keys}]}


def test_answers_to_one_question_narrow_each_other():
    a, b, absent = bytes(15), b"b" * 14 + b"\0", b"a" * 15
    merged = merge_answers([encode_answers({b: (0, 8), a: (3, 3)}), encode_answers({b: (5, 13)})])
    assert [find_answer(merged, key) for key in (a, b, absent, b"z" * 15)] == [(3, 3), (5, 8), None, None]


@pytest.mark.parametrize(
    "change",
    [
        {"average": "tricks(east, spades) >= 3"},
        {"by": "spades(south)"},
        {"compare": {"which": {"low": "score(nv, 1S, tricks(east, 1S))", "high": "score(vul, 2S, tricks(east, 2S))"}}},
    ],
)
def test_a_changed_question_costs_no_solving(solves, tmp_path, change):
    cardsim.run(study(), tmp_path / "out")
    forget_answers()
    solves.clear()
    changed = contents(cardsim.run(study(**change), tmp_path / "out").folder)
    assert not solves
    assert changed == contents(cardsim.run(study(**change), tmp_path / "fresh").folder)
    assert len(solves) >= 60


def test_a_count_goes_on_from_a_saved_threshold(solves, tmp_path):
    cardsim.run(study(average="tricks(east, spades) >= 3"), tmp_path, workers=1)
    forget_answers()
    solves.clear()
    counted = cardsim.run(study(), tmp_path, workers=1)
    assert solves
    assert not any(3 in solve.thresholds[0] for solve in solves[:40])
    forget_answers()
    assert counted.averages.equals(cardsim.run(study()).averages)


def test_scenarios_with_the_same_deals_share_their_solves(solves):
    cardsim.run(study(sweep={"k": [1, 2, 3]}, average="${k} * tricks(east, spades)"), workers=3)
    assert len(solves) == len(set(solves)) >= 60


def test_answers_that_the_process_remembers_are_saved_too(solves, tmp_path):
    cardsim.run(study())
    cardsim.run(study(), tmp_path)
    forget_answers()
    solves.clear()
    cardsim.run(study(by="spades(south)"), tmp_path)
    assert not solves


def test_kept_deals_bring_their_tricks_to_another_study(solves, tmp_path):
    both = {"east": "tricks(east, spades)", "north": "tricks(north, notrump)"}
    first = cardsim.run(study(keep=60, average=both), tmp_path)
    forget_answers()
    solves.clear()
    again = run_one(game="bridge", deals=str(tmp_path), average=both | {"new": "tricks(south, hearts)"})
    assert [solve.strain for solve in solves] == [1] * 60
    assert list(again.averages["mean"][:2]) == list(first.averages["mean"])


def test_damaged_answers_are_solved_again(solves, tmp_path, caplog):
    expected = cardsim.run(study(), tmp_path).averages["mean"][0]
    for path in Folder(tmp_path).answers.iterdir():
        path.write_bytes(path.read_bytes()[:-2] + bytes([13, 13]))
    forget_answers()
    solves.clear()
    assert cardsim.run(study(by="spades(south)"), tmp_path).averages["mean"][0] == expected
    assert len(solves) >= 60
    assert "are damaged" in caplog.text


def test_shards_give_an_unbroken_runs_result_and_leave_their_answers(solves, tmp_path, write):
    file, out = write(json.dumps(study())), tmp_path / "out"
    for shard in ("0/2", "1/2"):
        assert cli("run", file, "--out", out, "--shard", shard).returncode == 0
    assert cli("merge", out).returncode == 0
    merged = contents(out)
    cardsim.run(study(by="spades(south)"), out)
    assert not solves
    assert len(list(Folder(out).answers.iterdir())) == 1
    assert merged == contents(cardsim.run(file, tmp_path / "unbroken").folder)


def test_a_killed_run_keeps_its_answers(solves, tmp_path, write):
    file, out = write(json.dumps(study(produce=10**6))), tmp_path / "out"
    with subprocess.Popen([*HURRIED, "run", file, "--out", out], stderr=subprocess.DEVNULL) as process:
        while (saved := sum(path.stat().st_size // 17 for path in Folder(out).answers.glob("[0-9a-f]*"))) < 100:
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    longer = study(produce=saved + 50, by="spades(south)")
    resumed = contents(cardsim.run(longer, out).folder)
    assert 0 < len(solves) < saved + 50
    assert resumed == contents(cardsim.run(longer, tmp_path / "unbroken").folder)


def test_other_workers_pass_a_hard_deal_and_a_signal_ends_it(solves, tmp_path, write):
    """Without the first the signal is never sent, and without the second the run would take minutes."""
    easy = run_one(**QUICK_TO_SOLVE | {"average": "1", "produce": 300, "keep": 300}).deals("it")
    lines = [HARD, *("N:" + " ".join(hands) for hands in easy[["north", "east", "south", "west"]].to_numpy())]
    scenario = {"game": "bridge", "deals": write("\n".join(lines), "deals.txt"), "produce": 301}
    scenario |= {"average": "tricks(south, notrump)"}

    def interrupt():
        while len(solves) < 250 and not ended.wait(0.02):
            pass
        if not ended.is_set():
            os.kill(os.getpid(), signal.SIGINT)

    ended, earlier = threading.Event(), signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            cardsim.run({"scenarios": [scenario]}, tmp_path / "out", workers=2)
    finally:
        ended.set()
        signal.signal(signal.SIGINT, earlier)
    assert cardsim.load(tmp_path / "out").scenarios["deals"][0] == 0
    assert sum(path.stat().st_size // 17 for path in Folder(tmp_path / "out").answers.iterdir()) > 50


def test_a_solver_process_that_has_ended_is_replaced(solves):
    first = run_one(**QUICK_TO_SOLVE).averages
    assert processes._idle
    for process in processes._idle:
        process.kill()
    forget_answers()
    assert run_one(**QUICK_TO_SOLVE).averages.equals(first)


def test_a_failure_in_the_solver_is_a_plain_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # DDS writes a file about it
    processes.end_idle_processes()
    with pytest.raises(cardsim.RunError, match="solver failed: Zero cards"):
        processes.settle([0] * 16, 0, [Question(0, BEST_LEAD, 0, 13, 1 << 9)])
    processes.end_idle_processes()
