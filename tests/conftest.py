import collections
import gc
import os
import sys
from pathlib import Path
from unittest import mock

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")
# As in the command: NumPy's idle threads would spin on the other tests' cores, and most objects live on.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000, 100)

_Solve = collections.namedtuple("_Solve", "holdings strain declarers thresholds")


def pytest_configure(config):
    """A plugin's hooks, unlike this file's, also reach the doctests in src."""
    config.pluginmanager.import_plugin("tests.skips")


@pytest.fixture(autouse=True, scope="module")
def quick_garbage_collection():
    """Set aside what imports and earlier files have left. Each full collection would take half a second over it."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def without_waiting_for_the_disk():
    """Only a power cut would show the difference. The commands that tests start do wait."""
    with mock.patch.object(os, "fsync", lambda _: None):
        yield


@pytest.fixture(autouse=True)
def checked_kernels(request):
    """The tests of games and of expressions run in checked mode, so they also test each kernel's declaration."""
    # Asking for the `monkeypatch` fixture here would keep each test's patches in force while its other fixtures end.
    with pytest.MonkeyPatch.context() as patch:
        if any(request.path.is_relative_to(Path(__file__).with_name(folder)) for folder in ("games", "query")):
            patch.setenv("CARDSIM_CHECKED", "1")
        yield


@pytest.fixture(autouse=True, scope="session")
def compiled_the_quick_way():
    """A kernel that `jit/hooks` cannot compile still works, so nothing else would show that first runs got slower."""
    yield
    pipeline = sys.modules.get("cardsim.jit.pipeline")
    assert pipeline is None or pipeline._hooks_in_use, "a kernel needs a part of Numba that jit/hooks leaves out"


@pytest.fixture
def write(tmp_path):
    """Write a file in the test's folder, and give its path."""

    def write_file(content, name="study.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The contents of a plain run of the mixed study."""
    import cardsim
    from tests.support import contents, mixed_study

    return contents(cardsim.run(mixed_study(), tmp_path_factory.mktemp("unbroken"), workers=1).folder)


@pytest.fixture
def dealt(monkeypatch):
    """A list that gains the key and the number of deals of each chunk that threads deal."""
    from cardsim.engine import dealing

    chunks, deal_chunk = [], dealing.deal_chunk

    def counting(chunk):
        chunks.append((chunk.key, chunk.stop - chunk.start))
        return deal_chunk(chunk)

    monkeypatch.setattr(dealing, "deal_chunk", counting)
    return chunks


@pytest.fixture
def solves(monkeypatch):
    """A list that gains each request to the double-dummy solver. No earlier test's answers are remembered."""
    from cardsim.games.bridge.solver import processes
    from cardsim.jit.answers import forget_answers

    requests, settle = [], processes.settle

    def counting(holdings, strain, questions):
        declarers, thresholds = zip(*((one.declarer, tuple(one.open_thresholds)) for one in questions), strict=True)
        requests.append(_Solve(tuple(holdings), strain, declarers, thresholds))
        settle(holdings, strain, questions)

    monkeypatch.setattr(processes, "settle", counting)
    forget_answers()
    yield requests
    forget_answers()
