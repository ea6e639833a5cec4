import subprocess
import sys
import threading

import joblib
import pytest

import cardsim
from cardsim.engine import dealing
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


@pytest.mark.parametrize(("workers", "words"), [(50, "cannot start 50 threads"), (1, "ran out of memory")])
def test_a_limit_on_threads_is_named(workers, words, tmp_path, write, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(cardsim.RunError, match=words):
        cardsim.run(write(STUDY), tmp_path / "out", workers=workers)


def test_an_error_in_a_thread_reaches_the_caller_and_leaves_no_thread(monkeypatch):
    def fail(chunk):
        raise ZeroDivisionError

    monkeypatch.setattr(dealing, "deal_chunk", fail)
    with pytest.raises(ZeroDivisionError):
        run_one(game="bridge", trials=10**6)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("cardsim")]


OUTLIVING_MAIN = """
import threading, cardsim

def deal():
    return cardsim.equity("AA", "random", trials=1e5, method="sample", seed=1)

def deal_after_main():
    threading.main_thread().join()
    print(deal().equals(before))

before = deal()
threading.Thread(target=deal_after_main).start()
"""


def test_a_thread_can_deal_after_the_main_thread_has_ended():
    assert subprocess.check_output([sys.executable, "-c", OUTLIVING_MAIN], text=True, timeout=200) == "True\n"
