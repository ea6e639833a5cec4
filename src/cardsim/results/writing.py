"""Write files so that a reader, or a run after a power cut, sees all of one or none of it."""

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from cardsim.errors import RunError, printable

PARTIAL = ".*.partial"
"""The pattern of unfinished files. Parquet readers skip a name that starts with a dot."""

_IN_USE = (5, 32)
"""Windows' codes for replacing, and for moving or removing, what some process has open."""
_PAUSES_SECONDS = (0.01, 0.03, 0.1, 0.3, 0.6, 1, 1, 2)
"""Together they outlast a virus scanner or a `cardsim status`, but not a program that keeps the file open."""


@contextlib.contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn the system's errors in writing to a path into a message."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        if _is_in_use(error):
            cause = f"{cause} (another program may have it open)"
        raise RunError(
            f"cannot write '{printable(str(path))}': {cause}. Saved work is safe: mend this and run again"
        ) from None


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once it is whole and on the disk."""
    partial = _partial(path)
    with explaining(path):
        _make_folder(path.parent)
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _patiently(lambda: partial.replace(path))
        finally:
            with contextlib.suppress(OSError):
                partial.unlink()
        _sync_folder(path.parent)


def write_text(path: Path, text: str) -> None:
    """Write a text file atomically."""
    with atomic_file(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def remove(path: Path) -> None:
    """Remove a file, if it is there."""
    with explaining(path):
        _patiently(lambda: path.unlink(missing_ok=True))


def publish(path: Path, text: str) -> None:
    """Write a file that is alone in its folder, unless somebody else does so first.

    Renaming a folder onto one that is not empty fails, atomically, on NFS too. It needs no lock and no link.
    """
    partial = _partial(path.parent)
    try:
        write_text(partial / path.name, text)
        with explaining(path):
            with contextlib.suppress(OSError):
                path.parent.rmdir()  # Windows renames nothing onto a folder, even an empty one
            try:
                _patiently(lambda: partial.rename(path.parent))
            except OSError:
                if not path.exists():
                    raise
            _sync_folder(path.parent.parent)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _patiently(change: Callable[[], object]) -> None:
    """On Windows a file keeps its name for as long as anybody reads it."""
    for pause in _PAUSES_SECONDS:
        try:
            change()
            return
        except OSError as error:
            if not _is_in_use(error):
                raise
        time.sleep(pause)
    change()


def _is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _IN_USE


def _partial(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.partial")


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    """Make a new name last. Windows, and some network file systems, cannot be asked to."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
