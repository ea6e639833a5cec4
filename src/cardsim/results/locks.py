"""Who is running in a folder. File locks are not used, since network file systems may not honour them.

No result depends on this: it only keeps two runs from wasting each other's time, and feeds `status`.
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
"""A process on another host is taken for dead once its mark is this old. A live one renews it as it saves."""


class LockHolder(NamedTuple):
    """A process that writes to the folder."""

    writer: str
    """`run`, `merge`, or `shard-I-of-N`."""
    token: str
    host: str
    pid: int
    born: float
    """When the process started, which tells it from a later one with its number."""

    def lock_file(self, folder: Folder) -> Path:
        """The file that says that it is running."""
        return folder.running / f"{self.writer}.{self.token}.json"


@contextlib.contextmanager
def hold_lock(folder: Folder, writer: str) -> Iterator[LockHolder]:
    """Be present in a folder. Shards may run beside shards and a merge; a whole run needs it alone."""
    me = LockHolder(writer, secrets.token_hex(6), socket.gethostname(), os.getpid(), _born(psutil.Process()))
    try:
        for last_try in (False, False, True):
            write_text(me.lock_file(folder), json.dumps(me._asdict()))
            others = lock_holders(folder, "*" if writer == "run" else "run")
            rival = next((other for other in others if other.token != me.token), None)
            if not rival:
                break
            if last_try:
                wait = "" if rival.host == me.host else f", or if it has died, wait {SILENT_SECONDS} s"
                raise RunError(
                    f"another cardsim is running in '{folder}' (process {rival.pid} on {rival.host}): "
                    f"let it finish, or choose another folder{wait}"
                )
            remove(me.lock_file(folder))
            time.sleep(secrets.randbelow(200) / 1000)  # two that started together must not both give way
        if writer == "run":
            for mark in set(folder.running.glob("*.json")) - {
                other.lock_file(folder) for other in lock_holders(folder)
            }:
                remove(mark)
        yield me
    finally:
        with contextlib.suppress(RunError):
            remove(me.lock_file(folder))


def renew(folder: Folder, runner: LockHolder) -> None:
    """Show other hosts that a runner is still alive."""
    with contextlib.suppress(OSError):
        os.utime(runner.lock_file(folder))


def lock_holders(folder: Folder, writer: str = "*") -> list[LockHolder]:
    """The live processes in a folder."""
    alive = []
    for mark in sorted(folder.running.glob(f"{writer}.*.json")):
        with contextlib.suppress(OSError, ValueError, TypeError, psutil.Error):
            runner = LockHolder(**json.loads(mark.read_bytes()))
            if runner.host != socket.gethostname():
                lives = time.time() - mark.stat().st_mtime < SILENT_SECONDS
            else:
                process = psutil.Process(runner.pid)
                lives = process.status() != psutil.STATUS_ZOMBIE and abs(_born(process) - runner.born) < 2
            if lives and runner.lock_file(folder) == mark:
                alive.append(runner)
    return alive


def _born(process: psutil.Process) -> float:
    """A time that setting the clock does not change: Linux records it from the boot, and other systems as a date."""
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)
