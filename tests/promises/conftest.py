import contextlib

import pytest

pytest.register_assert_rewrite("tests.promises.surface")

from tests.promises import surface  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "covers(lines): the test must use these lines of the release's surface")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    surface.used.clear()
    outcome = yield
    if lines := [line for mark in item.iter_markers("covers") for line in mark.args[0]]:
        assert surface.unused(lines, item.function) == []
    return outcome


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path):
    with contextlib.chdir(tmp_path):
        yield


@pytest.fixture
def cluster():
    """The client of a Dask cluster in this process, on loopback."""
    from distributed import Client

    pages = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    options = {"processes": False, "n_workers": 1, "threads_per_worker": 1, "set_as_default": False}
    with Client(host="127.0.0.1", protocol="tcp://", **options, **pages) as client:
        yield client
