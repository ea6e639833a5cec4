"""Compile each kernel once, keep it on disk, and hand out its address.

Numba's own cache misses edits to a callee's file, and lets processors that share a disk overwrite each
other's entries. So each combination of source, Numba and processor gets a folder of its own.
"""

import functools
import hashlib
import importlib
import logging
import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.registry import cpu_target

from cardsim.lanes.kernel import OPTIONS, SIGNATURE
from cardsim.model.version import source_digest

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_loaded: dict[str, Any] = {}


def kernel_address(name: str) -> int:
    """Where the machine code of the kernel `module:function` starts. It is compiled if need be."""
    if name not in _loaded:
        with _lock:
            if name not in _loaded:
                _loaded[name] = _load(name)
    return int(_loaded[name].address)


def _load(name: str) -> Any:
    module, _, attribute = name.partition(":")
    function = getattr(importlib.import_module(module), attribute)
    if cache := cache_folder():
        folder = cache / f"{module}.{attribute}"
        if not any(folder.glob("*/*.nbc")):
            _announce(f"compiling kernels for this processor; later runs load them from {cache.parent}")
        try:
            return _compile_into(folder, function)
        except Exception:  # a damaged entry can raise anything, and a full disk must not stop the run
            shutil.rmtree(folder, ignore_errors=True)
    _announce("compiling kernels for this run alone: their cache is damaged or cannot be written")
    return numba.cfunc(SIGNATURE, **OPTIONS)(function)


def _compile_into(folder: Path, function: Any) -> Any:
    """Numba has one cache setting for the whole process, so it is borrowed and put back."""
    folder.mkdir(exist_ok=True)
    users_setting, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.cfunc(SIGNATURE, cache=True, **OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_setting


@functools.cache
def _announce(message: str) -> None:
    _log.info(message)


@functools.cache
def cache_folder() -> Path | None:
    """The first usable of `NUMBA_CACHE_DIR`, the user's cache and a private temporary folder."""
    machine = (source_digest(), sys.version, numba.__version__, cpu_target.target_context.codegen().magic_tuple())
    leaf = hashlib.sha256(repr(machine).encode()).hexdigest()[:16]
    user = os.getuid() if hasattr(os, "getuid") else None
    roots = [Path(numba.config.CACHE_DIR, "cardsim")] if numba.config.CACHE_DIR else []
    roots += [platformdirs.user_cache_path("cardsim"), Path(tempfile.gettempdir(), f"cardsim-{user}")]
    for root in roots:
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if user in (None, root.stat().st_uid):  # entries are code: take none from another user
                (root / leaf).mkdir(exist_ok=True)
                if os.access(root / leaf, os.W_OK):
                    return root / leaf
        except OSError:
            continue
    return None
