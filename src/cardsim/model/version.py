"""The version of the package, the version of its random streams, and a hash of its source."""

import functools
import hashlib
from pathlib import Path

VERSION = "0.1.0"

STREAM_VERSION = 4
"""Increase this when a seed would give different deals than before, or `auto` would choose a different method.

A sample that was begun under an earlier version continues with the current one. An unfinished enumeration starts again.
"""
OLDEST_STREAM_VERSION = 3
"""The version for the scenarios whose deals no later one has changed. A `DealSource` says if one has."""


@functools.cache
def source_digest(layers: tuple[str, ...] = ("",)) -> str:
    """A hash of the package's source, or that of some of its layers. It changes with any edit."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    paths = [path for layer in layers for path in (package / layer).rglob("*.py")]
    for name in sorted(path.relative_to(package).as_posix() for path in paths):
        digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
