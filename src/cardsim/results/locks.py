"""Lock files, which say which processes are running in a results folder.

They are ordinary files, because network file systems may not honour the system's file locks. No result depends on them:
they only keep two runs from repeating each other's work, and tell `cardsim status` what is running.
"""

import contextlib
import json
import os
import secrets
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from cardsim.errors import RunError
from cardsim.results.folder import Folder
from cardsim.results.writing import remove, write_text

SILENT_SECONDS = 60
"""A process on another host is presumed dead once its lock file is this old. A live one renews it at each save."""


class LockHolder(NamedTuple):
    """A process that writes to the folder. The field names are the keys in its lock file."""

    writer: str
    """`run`, `merge`, or `shard-I-of-N`."""
    token: str
    """Random text that makes the names of this process's files unique."""
    host: str
    pid: int
    born: float
    """When the process started. This tells it apart from a later process with the same id."""

    def lock_file(self, folder: Folder) -> Path:
        """The path of its lock file."""
        return folder.running / f"{self.writer}.{self.token}.json"


@contextlib.contextmanager
def hold_lock(folder: Folder, writer: str) -> Iterator[LockHolder]:
    """Hold the folder's lock, or raise `RunError` if another live process has it.

    Shards and a merge share the lock with one another. An unsharded run needs it alone, and removes stale lock files.
    """
    me = LockHolder(writer, secrets.token_hex(6), socket.gethostname(), os.getpid(), _start_time(psutil.Process()))
    try:
        _acquire(folder, me)
        if writer == "run":
            live = {holder.lock_file(folder) for holder in lock_holders(folder)}
            for stale in set(folder.running.glob("*.json")) - live:
                remove(stale)
        yield me
    finally:
        with contextlib.suppress(RunError):
            remove(me.lock_file(folder))


def _acquire(folder: Folder, me: LockHolder) -> None:
    """Write the lock file, and then look for a conflicting one. On a conflict, back off and try again."""
    for last_try in (False, False, True):
        write_text(me.lock_file(folder), json.dumps(me._asdict()))
        others = lock_holders(folder, "*" if me.writer == "run" else "run")
        conflict = next((other for other in others if other.token != me.token), None)
        if not conflict:
            return
        if last_try:
            wait = "" if conflict.host == me.host else f", or if it has died, wait {SILENT_SECONDS} s"
            raise RunError(
                f"another cardsim is running in '{folder}' (process {conflict.pid} on {conflict.host}): "
                f"let it finish, or choose another folder{wait}"
            )
        remove(me.lock_file(folder))
        time.sleep(secrets.randbelow(200) / 1000)  # at random, so that one of two that started together gets in


def renew(folder: Folder, holder: LockHolder) -> None:
    """Update the time of a lock file, to show other hosts that its process is still alive."""
    with contextlib.suppress(OSError):
        os.utime(holder.lock_file(folder))


def lock_holders(folder: Folder, writer: str = "*") -> list[LockHolder]:
    """The live processes that hold a lock on the folder. `writer` is a glob pattern."""
    alive = []
    for path in sorted(folder.running.glob(f"{writer}.*.json")):
        with contextlib.suppress(OSError, ValueError, TypeError, psutil.Error):
            holder = LockHolder(**json.loads(path.read_bytes()))
            if holder.host != socket.gethostname():
                is_alive = time.time() - path.stat().st_mtime < SILENT_SECONDS
            else:
                process = psutil.Process(holder.pid)
                is_alive = process.status() != psutil.STATUS_ZOMBIE and abs(_start_time(process) - holder.born) < 2
            if is_alive and holder.lock_file(folder) == path:
                alive.append(holder)
    return alive


def _start_time(process: psutil.Process) -> float:
    """When a process started, in a form that setting the clock does not change. On Linux it counts from boot."""
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)
