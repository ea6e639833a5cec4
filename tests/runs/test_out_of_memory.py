"""Running out of memory gives a sentence, and loses no saved work."""

import errno
import itertools
import re
import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cardsim
from cardsim.errors import reporting_out_of_memory
from cardsim.jit.machine import Machine
from cardsim.model.tally import Tally
from tests.support import contents

SCENARIO = {"game": "bridge", "method": "sample", "trials": 3e6, "by": ["hcp(north)", "hcp(south)"]}
STUDY = {"seed": 1, "scenarios": [SCENARIO | {"average": {"spades": "spades(north)"}}]}


def fail(monkeypatch, owner, name, error, after=0):
    """Make a function raise an error, once it has worked so many times."""
    real, calls = getattr(owner, name), itertools.count()

    def failing(*arguments, **options):
        if next(calls) >= after:
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize(
    "planted",
    [
        (Machine, "run", MemoryError(), 2),
        (Tally, "__add__", MemoryError(), 1),
        (pq, "ParquetWriter", pa.ArrowMemoryError()),
    ],
    ids=["in a worker", "in adding", "in Arrow"],
)
def test_a_run_saves_its_work_and_goes_on_from_it(planted, monkeypatch):
    with monkeypatch.context() as patches, pytest.raises(cardsim.RunError, match="ran out of memory") as caught:
        fail(patches, *planted)
        cardsim.run(STUDY, workers=1)
    folder = re.search("saved work is in '(.*)'", str(caught.value))[1]
    starts, run = [], Machine.run
    monkeypatch.setattr(Machine, "run", lambda self, start, stop: run(self, starts.append(start) or start, stop))
    cardsim.run(STUDY, folder)
    assert 0 not in starts
    whole = cardsim.run(STUDY)
    assert contents(folder) == contents(whole.folder)
    shutil.rmtree(folder)


@pytest.mark.parametrize(
    "call",
    [
        lambda: cardsim.equity("AsAh", "KsKh"),
        lambda: cardsim.evaluate(["AsKsQsJsTs"]),
        lambda: cardsim.deals("condition hcp(north) > 20", 1),
    ],
)
def test_the_functions_raise_a_run_error(call, monkeypatch):
    fail(monkeypatch, Machine, "run", MemoryError())
    with pytest.raises(cardsim.RunError, match="ran out of memory"):
        call()


def test_a_table_that_does_not_fit_is_not_called_damaged(monkeypatch):
    results = cardsim.run(STUDY)
    fail(monkeypatch, pq, "ParquetFile", pa.ArrowMemoryError("malloc of size 64 failed"))
    with pytest.raises(cardsim.RunError, match="ran out of memory"):
        len(cardsim.load(results.folder).averages)


@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        ImportError("libarrow.so: failed to map segment from shared object"),
        pa.ArrowException("Unknown error: Failed to launch worker thread: Resource temporarily unavailable"),
    ],
)
def test_the_other_ways_in_which_memory_runs_out(error):
    with pytest.raises(cardsim.RunError, match="ran out of memory"), reporting_out_of_memory():
        raise error


@pytest.mark.parametrize(
    "error", [cardsim.InputError("no game is called 'std::bad_alloc'"), OSError(errno.ENOENT, "", "std::bad_alloc")]
)
def test_other_errors_pass(error):
    with pytest.raises(type(error)) as caught, reporting_out_of_memory():
        raise error
    assert caught.value is error


@pytest.mark.skipif(sys.platform != "linux", reason="other platform: it needs Linux's limit on address space")
def test_the_command_under_a_real_limit(tmp_path):
    """The limit leaves no room for the libraries that dealing needs."""
    (tmp_path / "study.yaml").write_text("scenarios: [{game: bridge, method: sample, trials: 1e6}]")
    limited = (
        "import pathlib, resource, cardsim.cli;"
        "size = int(pathlib.Path('/proc/self/statm').read_text().split()[0]) * resource.getpagesize() + 2**25;"
        "resource.setrlimit(resource.RLIMIT_AS, (size, size)); cardsim.cli.main()"
    )
    command = [sys.executable, "-c", limited, "run", tmp_path / "study.yaml", "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "cardsim ran out of memory" in done.stderr
