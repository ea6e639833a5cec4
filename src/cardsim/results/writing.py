"""Write files atomically, so that a reader, or a run after a power cut, sees either all of a file or none of it."""

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from cardsim.errors import RunError, printable

TEMPORARY_FILES = ".*.partial"
"""The glob pattern of files that are still being written. Parquet readers skip names that start with a dot."""

_IN_USE = (5, 32)
"""Windows' error codes for replacing, and for moving or removing, a file that some process has open."""
_PAUSES_SECONDS = (0.01, 0.03, 0.1, 0.3, 0.6, 1, 1, 2)
"""The waits between tries.

They outlast a virus scanner or a `cardsim status`, but not a program that keeps a file open.
"""


@contextlib.contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    """Turn an `OSError` within the block into a `RunError` that names the path."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        if _is_in_use(error):
            cause = f"{cause} (another program may have it open)"
        raise RunError(
            f"cannot write '{printable(str(path))}': {cause}. Saved work is safe: fix this and run again"
        ) from None


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file to write. At the end of the block it is flushed to disk and renamed to `path`."""
    temporary = _temporary_path(path)
    with reporting_write_errors(path):
        _make_folder(path.parent)
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _retry_while_in_use(lambda: temporary.replace(path))
        finally:
            with contextlib.suppress(OSError):
                temporary.unlink()
        _sync_folder(path.parent)


def write_text(path: Path, text: str) -> None:
    """Write a text file atomically."""
    with atomic_file(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def remove(path: Path) -> None:
    """Remove a file, if it is there."""
    with reporting_write_errors(path):
        _retry_while_in_use(lambda: path.unlink(missing_ok=True))


def write_if_first(path: Path, text: str) -> None:
    """Write a file that is alone in its folder, unless another process has already written it.

    The file is written in a temporary folder, which is then renamed. Renaming a folder onto one that is not empty fails
    atomically, even on NFS, so this needs no lock and no hard link.
    """
    temporary = _temporary_path(path.parent)
    try:
        write_text(temporary / path.name, text)
        with reporting_write_errors(path):
            with contextlib.suppress(OSError):
                path.parent.rmdir()  # Windows renames nothing onto a folder, even an empty one
            try:
                _retry_while_in_use(lambda: temporary.rename(path.parent))
            except OSError:
                if not path.exists():
                    raise
            _sync_folder(path.parent.parent)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def _retry_while_in_use(change: Callable[[], object]) -> None:
    """Rename or remove a file, trying again for a while if Windows refuses because some process has it open."""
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


def _temporary_path(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.partial")


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    """Flush a folder's entries to disk, so that a new name survives a power cut.

    Windows and some network file systems cannot.
    """
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
