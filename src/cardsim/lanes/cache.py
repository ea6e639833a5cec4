"""Compile each kernel once, keep its machine code on disk, and hand out its address.

Each combination of source, LLVM and processor has a folder of its own. So an edit to anything that a kernel
uses takes effect, and nodes that share a disk never load each other's code.
"""

import contextlib
import functools
import hashlib
import logging
import os
import secrets
import tempfile
import threading
from pathlib import Path

import llvmlite
import platformdirs

from cardsim.lanes.hosting import host
from cardsim.lanes.native import compile_kernel, link_kernel, processor
from cardsim.model.digest import digest
from cardsim.model.program import HOSTED
from cardsim.model.version import source_digest

_KERNEL_LAYERS = ("games", "query", "lanes", "model")
"""All that a kernel can import."""

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_addresses: dict[str, int] = {}


def kernel_address(name: str) -> int:
    """Where the machine code of the kernel `module:function` starts. It is compiled if need be."""
    if name not in _addresses:
        with _lock:
            if name not in _addresses:
                hosted = name.startswith(HOSTED)
                _addresses[name] = host(name.removeprefix(HOSTED)) if hosted else link_kernel(name, _machine_code(name))
    return _addresses[name]


def _machine_code(name: str) -> bytes:
    """An entry is a checksum and an object file, so one that is damaged or half written is compiled again."""
    folder = _cache_folder()
    if folder is None:
        _announce("compiling kernels for this run alone: set NUMBA_CACHE_DIR to a folder in which to keep them")
        return compile_kernel(name)
    path = folder / name.replace(":", ".")
    with contextlib.suppress(OSError):
        entry = path.read_bytes()
        if entry[:32] == hashlib.sha256(entry[32:]).digest():
            return entry[32:]
    _announce(f"compiling kernels for this processor; later runs load them from {folder.parent}")
    code, partial = compile_kernel(name), folder / f".{secrets.token_hex(8)}"
    with contextlib.suppress(OSError):  # a full disk must not stop the run
        try:
            partial.write_bytes(hashlib.sha256(code).digest() + code)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return code


@functools.cache
def _announce(message: str) -> None:
    _log.info(message)


@functools.cache
def _cache_folder() -> Path | None:
    """In the first usable of `NUMBA_CACHE_DIR`, the user's cache and a private temporary folder."""
    leaf = digest(source_digest(_KERNEL_LAYERS), llvmlite.__version__, processor())[:16]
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
                (root / leaf).mkdir(exist_ok=True)
                if os.access(root / leaf, os.W_OK):
                    return root / leaf
    return None
