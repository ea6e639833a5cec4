"""Compile each kernel once, keep its machine code on disk, and hand out its address.

Each combination of source, compiler, Numba's settings and processor has a folder of its own. So an edit to anything
that a kernel uses takes effect, and nodes that share a disk never load each other's code.
"""

import contextlib
import functools
import hashlib
import importlib.metadata
import logging
import os
import secrets
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

import llvmlite
import platformdirs

from cardsim.errors import RunError
from cardsim.jit.callbacks import callback_address
from cardsim.jit.native import compile_kernel, link_kernel, processor
from cardsim.jit.settings import numba_settings
from cardsim.model.digest import digest
from cardsim.model.kernel import Kernel, function_name
from cardsim.model.version import source_digest

_KERNEL_LAYERS = ("games", "query", "jit", "model")
"""The packages whose source can affect a kernel's code."""
_SETTINGS = [
    "BOUNDSCHECK", "DEBUGINFO", "DISABLE_INTEL_SVML", "ENABLE_AVX", "ENABLE_PROFILING", "EXTEND_VARIABLE_LIFETIMES",
    "LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE",
]  # fmt: skip
"""Those of Numba's variables that change the code that it makes, besides the two that name a processor."""
_UNUSED_SECONDS = 30 * 86400
"""A folder that no run has used for so long is removed when a new one is made."""

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_addresses: dict[type[Kernel], int] = {}


def kernel_address(kernel: type[Kernel]) -> int:
    """Where a kernel's machine code starts. It is compiled if need be."""
    if kernel not in _addresses:
        with _lock:
            if kernel not in _addresses:
                address = callback_address(kernel) if kernel.in_python else link_kernel(kernel, _machine_code(kernel))
                _addresses[kernel] = address
    return _addresses[kernel]


def needs_compiling(kernel: type[Kernel]) -> bool:
    """Whether a kernel is missing from the cache, and there is a cache to keep it in."""
    folder = None if kernel in _addresses or kernel.in_python else _cache_folder()
    return folder is not None and not _entry(folder, kernel).exists()


def _entry(folder: Path, kernel: type[Kernel]) -> Path:
    return folder / function_name(kernel).replace(":", ".")


def _machine_code(kernel: type[Kernel]) -> bytes:
    """Load a kernel's code, or compile and store it. An entry has a checksum, so a damaged one is compiled again."""
    folder = _cache_folder()
    if folder is None:
        _announce("compiling kernels for this run alone: set NUMBA_CACHE_DIR to a folder in which to keep them")
        return _compile(kernel)
    path = _entry(folder, kernel)
    with contextlib.suppress(OSError):
        entry = path.read_bytes()
        if entry[:32] == hashlib.sha256(entry[32:]).digest():
            return entry[32:]
    _announce(f"compiling kernels for this processor; later runs load them from {folder.parent}")
    code, partial = _compile(kernel), folder / f".{secrets.token_hex(8)}"
    with contextlib.suppress(OSError):  # a full disk must not stop the run
        try:
            partial.write_bytes(hashlib.sha256(code).digest() + code)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return code


def _compile(kernel: type[Kernel]) -> bytes:
    try:
        return compile_kernel(kernel)
    except ValueError:
        if not (settings := _code_settings()):
            raise
        raise RunError(f"cardsim's kernels do not compile under {', '.join(settings)}: run without it") from None


def _code_settings() -> dict[str, str]:
    settings = numba_settings()
    return {name: str(settings[name]) for name in (f"NUMBA_{name}" for name in _SETTINGS) if name in settings}


@functools.cache
def _announce(message: str) -> None:
    _log.info(message)


@functools.cache
def _cache_folder() -> Path | None:
    """The folder for this source and processor: under `NUMBA_CACHE_DIR`, the user's cache or a temporary folder."""
    compiler = sys.version_info[:2], importlib.metadata.version("numba"), llvmlite.__version__, _code_settings()
    leaf = digest(source_digest(_KERNEL_LAYERS), compiler, processor())[:16]
    user, chosen = os.getuid() if hasattr(os, "getuid") else None, os.environ.get("NUMBA_CACHE_DIR")
    roots = [Path(chosen, "cardsim")] if chosen else []
    with contextlib.suppress(OSError, RuntimeError):  # there may be no home
        roots.append(platformdirs.user_cache_path("cardsim").expanduser())
    with contextlib.suppress(OSError):
        roots.append(Path(tempfile.gettempdir(), f"cardsim-{user}"))
    for root in roots:
        with contextlib.suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if user in (None, root.stat().st_uid):  # entries are code: take none from another user
                if not (root / leaf).is_dir():
                    (root / leaf).mkdir(exist_ok=True)
                    _remove_unused(root)
                if os.access(root / leaf, os.W_OK):
                    os.utime(root / leaf)
                    return root / leaf
    return None


def _remove_unused(root: Path) -> None:
    for folder in root.glob("[0-9a-f]" * 16):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)
