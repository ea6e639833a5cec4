import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
import time
from unittest import mock

import psutil
import pytest

from cardsim.errors import RunError
from cardsim.jit import cache, precompiling
from cardsim.query.kernels import declarations
from tests.support import ROOT, cli, planned, run_one

POKER = ("poker", ROOT / "configs" / "three_hands.txt", "--seed", 1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Find the cache's folder as a new process would."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return cache._cache_folder.__wrapped__


def test_a_missing_or_damaged_kernel_is_compiled_once(tmp_path):
    usual, env = cli(*POKER).stdout, {"NUMBA_CACHE_DIR": str(tmp_path)}
    kept = cache._cache_folder()
    copy = shutil.copytree(kept, tmp_path / "cardsim" / kept.name, ignore=shutil.ignore_patterns(".*"))
    kernels = planned(game="poker", file=POKER[1]).plan.program.kernels
    missing, damaged = (cache._entry(copy, kernel) for kernel in (kernels[0], kernels[-1]))
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:100])
    first, second = cli(*POKER, env=env), cli(*POKER, env=env)
    assert (first.stdout, "compiling kernels" in first.stderr) == (usual, True)
    assert (second.stdout, second.stderr) == (usual, "")
    assert missing.exists() and damaged.stat().st_size > 100


def test_with_no_home_the_folder_is_a_private_temporary_one(folder, tmp_path, monkeypatch, write):
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(write("not a folder", "file")))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert folder().parent == tmp_path / f"cardsim-{os.getuid()}"
    assert folder().parent.stat().st_mode & 0o777 == 0o700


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
    names = ["CountMatches", "Filter", "StopAtFault", "Widen", "OpenBlock", "SkipBlock"]
    kernels = [getattr(declarations, name) for name in names]
    monkeypatch.setattr(precompiling, "_KERNELS_EACH", 3)
    with precompiling.precompiling(kernels, 1):
        patience = time.monotonic() + 100
        while cache.needs_compiling(kernels[-1]) and time.monotonic() < patience:
            time.sleep(0.01)
        living = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
        others = [child for child in living if precompiling.__name__ in child.cmdline()]
    assert (cache.needs_compiling(kernels[-1]), [other.is_running() for other in others]) == (False, [False])

    monkeypatch.setattr(precompiling, "_KERNELS_EACH", 1)
    monkeypatch.setattr(sys, "executable", "no such program")
    with precompiling.precompiling(kernels, 1):
        assert cache.kernel_address(kernels[0])


def test_a_setting_that_spoils_the_kernels_is_named(folder, monkeypatch):
    monkeypatch.setattr(cache, "_cache_folder", folder)
    monkeypatch.setattr(cache, "_addresses", {})
    monkeypatch.setattr(cache, "compile_kernel", mock.Mock(side_effect=ValueError("does not stand alone")))
    with pytest.raises(ValueError, match="stand alone"):
        cache.kernel_address(declarations.SkipBlock)
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    with pytest.raises(RunError, match="do not compile under NUMBA_BOUNDSCHECK"):
        cache.kernel_address(declarations.SkipBlock)


def test_kernels_compile_in_numbas_usual_way_if_its_private_hooks_fail(tmp_path):
    code = """
from cardsim.jit import hooks, pipeline
hooks.passes._UnoptimisedLibrary._finalize_final_module = lambda self: self.an_attribute_that_was_renamed
import cardsim
scenario = {"game": "bridge", "method": "sample", "trials": 5000, "condition": "spades(north) == 4"}
print(cardsim.run({"seed": 1, "scenarios": [scenario]}, workers=1).scenarios["matches"][0], pipeline.give_up_hooks())
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True).stdout
    usual = run_one(game="bridge", trials=5000, condition="spades(north) == 4").scenarios["matches"][0]
    assert printed.split() == [str(usual), "False"]
