import importlib.metadata
import os
import sys
import time

import psutil
import pytest

from cardsim.lanes import cache, warming
from tests.support import ROOT, cli

POKER = ("poker", ROOT / "configs" / "three_hands.txt", "--seed", 1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Find the cache's folder as a new process would."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return cache._cache_folder.__wrapped__


def test_kernels_are_compiled_once_even_with_no_home_and_again_if_they_are_damaged(tmp_path, write):
    blocked = str(write("not a folder", "file"))
    env = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), blocked) | {"TMPDIR": str(tmp_path)}
    first, second = cli(*POKER, env=env), cli(*POKER, env=env)
    assert "compiling kernels" in first.stderr
    assert f"{tmp_path}/cardsim-" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert first.stdout == cli(*POKER).stdout

    entry = min(tmp_path.glob("cardsim-*/*/*"), key=lambda path: path.stat().st_size)
    entry.write_bytes(entry.read_bytes()[:100])
    assert cli(*POKER, env=env).stdout == first.stdout


def test_all_that_decides_the_code_decides_the_folder(folder, tmp_path, monkeypatch, write):
    folders = [folder()]
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert (folder(), folders[0].parent) == (folders[0], tmp_path / "cardsim")
    for change in (
        lambda: monkeypatch.setenv("NUMBA_OPT", "1"),
        lambda: write("loop_vectorize: 0", ".numba_config.yaml"),
        lambda: monkeypatch.setattr(importlib.metadata, "version", lambda _: "99.0"),
        lambda: monkeypatch.setattr(cache, "processor", lambda: ("another", "processor", "")),
        lambda: monkeypatch.setattr(cache, "source_digest", lambda _: "edited"),
    ):
        change()
        assert folder() not in folders
        folders.append(folder())


def test_a_new_folder_clears_away_those_that_have_long_been_unused(folder, tmp_path, monkeypatch):
    used = folder()
    unused, not_ours = used.with_name("0123456789abcdef"), used.with_name("notes")
    for old in (used, unused, not_ours):
        old.mkdir(exist_ok=True)
        (old / "entry").touch()
        os.utime(old, (time.time() - 31 * 86400,) * 2)
    folder()
    monkeypatch.setenv("NUMBA_OPT", "1")
    assert {folder(), used, not_ours} == set(used.parent.iterdir())


def test_another_process_fills_the_cache_from_the_end_and_nothing_depends_on_it(folder, monkeypatch):
    monkeypatch.setattr(cache, "_cache_folder", folder)
    monkeypatch.setattr(cache, "_addresses", {})
    names = ["count_matches", "keep_if", "stop_at_fault", "run_blocks", "open_block", "skip_all"]
    kernels = [f"cardsim.query.kernels.selection:{name}" for name in names]
    monkeypatch.setattr(warming, "_KERNELS_EACH", 3)
    with warming.compiling_aside(kernels, 1):
        patience = time.monotonic() + 100
        while cache.is_awaited(kernels[-1]) and time.monotonic() < patience:
            time.sleep(0.01)
        others = [child for child in psutil.Process().children() if warming.__name__ in child.cmdline()]
    assert (cache.is_awaited(kernels[-1]), [other.is_running() for other in others]) == (False, [False])

    monkeypatch.setattr(warming, "_KERNELS_EACH", 1)
    monkeypatch.setattr(sys, "executable", "no such program")
    with warming.compiling_aside(kernels, 1):
        assert cache.kernel_address(kernels[0])


def test_a_setting_that_spoils_the_kernels_is_named(tmp_path):
    done = cli(*POKER, env={"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_BOUNDSCHECK": "1"})
    assert (done.returncode, "do not compile under NUMBA_BOUNDSCHECK" in done.stderr) == (1, True)
