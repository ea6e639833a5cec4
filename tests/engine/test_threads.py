import threading

import joblib
import pytest

import cardsim
from tests.support import cli, run_one

STUDY = "scenarios: [{game: bridge, method: sample, trials: 1000}]"


def test_a_run_ends_where_joblib_allows_one_job(tmp_path, write):
    done = cli("run", write(STUDY), "--workers", 2, cwd=tmp_path, env={"JOBLIB_MULTIPROCESSING": "0"})
    assert (done.returncode, "dealing on one thread" in done.stderr) == (0, True)
    assert "1,000 deals" in done.stdout


def test_the_callers_joblib_settings_change_nothing(capfd):
    with joblib.parallel_config("sequential", verbose=100):
        assert run_one(game="bridge", trials=1000).scenarios["deals"][0] == 1000
    assert capfd.readouterr() == ("", "")


def test_a_limit_on_threads_is_named(tmp_path, write, monkeypatch):
    start = threading.Thread.start

    def start_only_from_main(thread):
        if threading.current_thread() is not threading.main_thread():
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_only_from_main)
    with pytest.raises(cardsim.RunError, match="cannot start 50 threads"):
        cardsim.run(write(STUDY), tmp_path / "out", workers=50)
