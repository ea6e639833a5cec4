"""A real Dask cluster, on loopback, started as users start one."""

import asyncio
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client

import cardsim
from cardsim.engine import cluster
from cardsim.engine.chunk_size import ChunkSizer
from cardsim.games.arithmetic import tables
from cardsim.results.folder import Folder
from tests.oracles import libraries
from tests.support import QUICK_TO_SOLVE, ROOT, cli, contents, forget_tables, mixed_study, spots_study

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def started(command, folder, **env):
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def scheduler(folder):
    file = str(folder / "scheduler.json")
    with (
        started([*DASK, "scheduler", *LOCAL, "--port", "0", "--scheduler-file", file], folder) as process,
        Client(scheduler_file=file, set_as_default=False, timeout=60) as client,
    ):
        yield client, process


def worker(client, folder, threads=1, **env):
    options = [*LOCAL, "--no-nanny", "--nthreads", str(threads)]
    return started([*DASK, "worker", client.scheduler.address, *options], folder, **env)


@pytest.fixture(scope="module")
def shared_client(tmp_path_factory):
    with scheduler(tmp_path_factory.mktemp("scheduler")) as (client, _):
        yield client


@pytest.fixture
def client(shared_client):
    """Its scheduler has no workers."""
    yield shared_client
    while shared_client.nthreads():
        time.sleep(0.01)


def when_dealing(client, action):
    """Do something once a worker has finished a few chunks."""

    def tasks():
        return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    def wait(enough):
        while tasks() < enough:
            time.sleep(0.01)
        action()

    threading.Thread(target=wait, args=[tasks() + 12], daemon=True).start()


def test_a_worker_killed_in_mid_run_changes_no_digit(client, tmp_path, write, unbroken, monkeypatch):
    monkeypatch.setattr(cluster, "_MAX_TASK_SECONDS", 0.05)  # so that many chunks follow the kill
    with worker(client, tmp_path) as doomed, worker(client, tmp_path, threads=3):
        client.wait_for_workers(2, timeout=60)
        when_dealing(client, doomed.kill)
        results = cardsim.run(mixed_study(), tmp_path / "client", client=client)
        assert doomed.poll() is not None
        assert contents(results.folder) == unbroken

        cli("run", write(json.dumps(mixed_study())), "--out", tmp_path / "flag", "--dask", client.scheduler.address)
        assert contents(tmp_path / "flag") == unbroken


def test_workers_read_a_library_themselves(client, tmp_path, write):
    library = write(libraries.zrd(libraries.random_deals(500)) * 200, "d.zrd")
    scenario = {"game": "bridge", "deals": str(library), "average": "hcp(north)"}
    study = {"seed": 1, "scenarios": [scenario | {"name": "all"}, scenario | {"name": "once", "distinct": True}]}
    with worker(client, tmp_path, threads=2):
        client.wait_for_workers(1, timeout=60)
        cardsim.run(study, tmp_path / "cluster", client=client)
    assert contents(tmp_path / "cluster") == contents(cardsim.run(study, tmp_path / "threads").folder)


def test_batches_of_spots_give_the_same_tables(client, tmp_path):
    with worker(client, tmp_path):
        client.wait_for_workers(1, timeout=60)
        cardsim.run(spots_study(), tmp_path / "cluster", client=client)
    assert contents(tmp_path / "cluster") == contents(cardsim.run(spots_study(), tmp_path / "threads").folder)


def test_a_table_is_solved_on_the_cluster_and_outlives_the_workers_that_had_it(client, tmp_path, monkeypatch):
    monkeypatch.setattr(ChunkSizer, "deals_in", lambda *_: 10_000)
    monkeypatch.setattr(cluster, "_RECOUNT_SECONDS", 0.1)
    hands = {"game": "arithmetic", "values": "1-12", "target": "1-50", "average": "solvable", "trials": 200_000}
    study, sent, send = {"seed": 1, "scenarios": [hands | {"method": "sample"}]}, [], cluster.Cluster._send

    def send_and_replace_the_worker(self, ticket, address, payload, inputs, attached):
        if inputs:
            sent.append((address, bool(attached)))
        if inputs and len(sent) == 6:
            first.kill()
            stack.enter_context(worker(client, tmp_path, threads=2))
        send(self, ticket, address, payload, inputs, attached)

    forget_tables()
    with contextlib.ExitStack() as stack, monkeypatch.context() as patch:
        first = stack.enter_context(worker(client, tmp_path))
        patch.setattr(cluster.Cluster, "_send", send_and_replace_the_worker)
        patch.setattr(tables, "solver", None)
        results = cardsim.run(study, client=client)
    forget_tables()
    assert results.averages.equals(cardsim.run(study).averages)
    assert [has_inputs for _, has_inputs in sent[:6]] == [True, True, False, False, False, False]
    assert sent[-1][0] != sent[0][0] and not sent[-1][1]


def test_a_worker_with_another_version_is_named(client, tmp_path):
    version = shutil.copytree(ROOT / "src" / "cardsim", tmp_path / "other" / "cardsim") / "model" / "version.py"
    version.write_text(version.read_text().replace(f'"{cardsim.__version__}"', '"0.0.1"'))
    with worker(client, tmp_path, PYTHONPATH=str(tmp_path / "other")):
        client.wait_for_workers(1, timeout=60)
        with pytest.raises(
            cardsim.RunError, match=r"worker at tcp://127.0.0.1:\d+ has cardsim 0.0.1 .* this run needs"
        ):
            cardsim.run(mixed_study(), workers=client)


def test_a_worker_that_cannot_deal_says_why_at_once(client, tmp_path):
    with worker(client, tmp_path, NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR=str(tmp_path)):
        client.wait_for_workers(1, timeout=60)
        with pytest.raises(cardsim.RunError, match=r"worker at tcp://\S+ cannot deal: .*unset NUMBA_DISABLE_JIT"):
            cardsim.run(mixed_study(), client=client)


def test_a_client_that_cannot_be_used_is_refused(client):
    async def run_asynchronously():
        async with Client(client.scheduler.address, asynchronous=True, set_as_default=False) as asynchronous:
            cardsim.run(mixed_study(), client=asynchronous)

    with pytest.raises(cardsim.InputError, match="asynchronous"):
        asyncio.run(run_asynchronously())
    closed = Client(client.scheduler.address, set_as_default=False)
    closed.close()
    with pytest.raises(cardsim.InputError, match="Client is closed"):
        cardsim.run(mixed_study(), client=closed)
    with pytest.raises(cardsim.InputError, match="not a ThreadPoolExecutor"), ThreadPoolExecutor() as pool:
        cardsim.run(mixed_study(), workers=pool)


def test_a_scheduler_that_hangs_is_waited_for_with_a_note(client, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "_SILENT_SECONDS", 0)
    monkeypatch.setattr(client, "nthreads", lambda: asyncio.sleep(1, {}))
    workers = cluster.Cluster(client)
    while "does not answer" not in caplog.text:
        assert workers.count == 1
        assert "no workers" not in caplog.text


def test_a_scheduler_that_does_not_answer(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(cardsim.RunError, match="no Dask scheduler answers"):
            cardsim.run(mixed_study(), tmp_path / "out", client=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert not (tmp_path / "out").exists()


def test_a_scheduler_that_dies_leaves_the_work_saved(tmp_path, write):
    study = write("scenarios: [{game: bridge, method: sample, trials: 1e15}]")
    with scheduler(tmp_path) as (client, process), worker(client, tmp_path):
        client.wait_for_workers(1, timeout=60)
        address = client.scheduler.address
        when_dealing(client, lambda: (client.close(), process.kill()))
        done = cli("run", study, "--out", tmp_path / "out", "--dask", address)
    assert (done.returncode, "stopped answering" in done.stderr) == (1, True)
    assert json.loads(cli("status", tmp_path / "out", "--json").stdout)["deals"] > 0


def test_the_solvers_answers_come_back_from_the_workers_and_go_out_to_new_ones(client, tmp_path, solves):
    study, out = {"seed": 1, "scenarios": [{"name": "it", **QUICK_TO_SOLVE}]}, tmp_path / "out"
    with worker(client, tmp_path, threads=2):
        on_dask = contents(cardsim.run(study, out, client=client).folder)
    study["scenarios"][0]["frequency"] = "tricks(east, spades)"
    cardsim.run(study, out)
    assert not solves
    assert on_dask == contents(
        cardsim.run({"seed": 1, "scenarios": [{"name": "it", **QUICK_TO_SOLVE}]}, tmp_path / "b").folder
    )

    saved = {path: path.stat().st_mtime_ns for path in Folder(out).answers.iterdir()}
    study["scenarios"][0]["by"] = "spades(south)"
    with worker(client, tmp_path):
        cardsim.run(study, out, client=client)
    assert {path: path.stat().st_mtime_ns for path in Folder(out).answers.iterdir()} == saved
