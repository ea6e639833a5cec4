import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

import cardsim
from cardsim.results.folder import Folder
from cardsim.runs.status import StoredWork
from tests.support import COMMAND, cli, run_one

ENDLESS = {"name": "it", "game": "bridge", "condition": "hcp(north) > 20", "average": "hcp(south)", "trials": 1e15}
ENDLESS |= {"method": "sample"}
HURRY = """
from cardsim.runs import dealing
from cardsim.cli import console, main
dealing.SAVE_SECONDS, console._FIRST_LINE_SECONDS = (0.05, 0.05, 0.05), 0.5
main()
"""
HURRIED = [sys.executable, "-c", HURRY]
"""The command, saving and logging sooner."""


@pytest.fixture
def study(write):
    run_one(**ENDLESS | {"trials": 1})  # compiles the kernels
    return write(json.dumps({"seed": 1, "scenarios": [ENDLESS]}))


@contextlib.contextmanager
def running(command, out, **options):
    """A process that has saved some work."""
    with subprocess.Popen(
        list(map(str, command)), **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    ) as process:
        try:
            while not list(Folder(out).checkpoints.glob("*.b.jsonl")) or not StoredWork(Folder(out)).status()["deals"]:
                assert process.poll() is None
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_saves_and_writes_tables_marked_as_interrupted(tmp_path, study, number):
    with running([*HURRIED, "run", study, "--out", tmp_path / "out"], tmp_path / "out") as process:
        process.send_signal(number)
        _, notes = process.communicate(timeout=60)
    assert (process.returncode, b"the work is saved" in notes) == (128 + number, True)
    results = cardsim.load(tmp_path / "out")
    deals = results.scenarios["deals"][0]
    assert results.scenarios["stopped_by"][0] == "interrupted"
    assert StoredWork(Folder(tmp_path / "out")).status()["deals"] >= deals  # it counts chunks saved out of order too
    assert results.averages.equals(run_one(**ENDLESS | {"trials": deals}).averages)


def test_ctrl_c_in_python_saves_and_then_raises(tmp_path, study):
    code = "import sys, signal, cardsim; signal.signal(2, signal.default_int_handler); cardsim.run(*sys.argv[1:])"
    with running([sys.executable, "-c", code, study, tmp_path / "out"], tmp_path / "out") as process:
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
    assert cardsim.load(tmp_path / "out").scenarios["stopped_by"][0] == "interrupted"


def test_a_running_folder_shows_its_status_and_takes_no_second_run(tmp_path, study):
    out = tmp_path / "out"
    with running([*HURRIED, "run", study, "--out", out, "--workers", 1], out) as process:
        status = json.loads(cli("status", out, "--json").stdout)
        assert (status["state"], status["processes"][0]["pid"]) == ("running", process.pid)
        assert status["scenarios"][0]["deals"] > 0
        for arguments in (
            ["run", study, "--out", out, "--fresh"],
            ["run", study, "--out", out, "--shard", "0/2"],
            ["merge", out],
        ):
            second = cli(*arguments)
            assert (second.returncode, f"process {process.pid}" in second.stderr) == (1, True)
    assert "unfinished" in cli("status", out).stdout
    assert "resuming" in cli("run", study, "--out", out, "--time", "100ms").stderr


def test_a_terminal_gets_a_bar_with_the_rate_the_time_left_and_the_estimate(tmp_path, study):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    command = [*COMMAND, "run", study, "--out", tmp_path / "out", "--workers", 1]
    with running(command, tmp_path / "out", stderr=theirs, env=env):
        shown = b""
        while "±".encode() not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert all(words in shown for words in (b"M deals/s", b"days left", b"it: average 'hcp(south)' "))


def test_under_a_time_bound_every_scenario_gets_an_answer(tmp_path, write, study):
    sweep = write(json.dumps({"scenarios": [ENDLESS | {"sweep": {"n": list(range(40))}, "replicate": "${n}"}]}))
    command = [*HURRIED, "run", sweep, "--out", tmp_path / "out", "--time", "3s", "--workers", "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert (done.returncode, "M deals/s" in done.stderr, "\x1b" in done.stderr) == (0, True, False)
    scenarios = cardsim.load(tmp_path / "out").scenarios
    assert set(scenarios["stopped_by"]) == {"time"}
    assert scenarios["matches"].min() > 0
