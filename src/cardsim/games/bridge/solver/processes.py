"""Run DDS in child processes, one for each thread that is solving.

A search cannot be interrupted, and a hard one takes minutes. In a process of its own it can be killed, so a run stops
at once. DDS also writes a file and ends its process when it runs out of memory, which must not be ours.
"""

import atexit
import contextlib
import functools
import importlib.util
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from cardsim.errors import RunError
from cardsim.games.bridge.solver import dds
from cardsim.jit.cancelling import cancellable

_ATTEMPTS = 3
"""A process may end just as it is asked: it was idle too long, or a batch system sent a signal to the whole job."""

_idle: list["subprocess.Popen[bytes]"] = []


@functools.cache
def library_path() -> str:
    """Where DDS is. It is opened directly, since importing endplay takes a second."""
    package = importlib.util.find_spec("endplay")
    name = {"win32": "dds.dll", "darwin": "libdds.dylib"}.get(sys.platform, "libdds.so")
    path = Path((package and package.origin) or "endplay/_").parent / "_dds" / name
    if not path.is_file():
        raise RunError("cannot find endplay's double-dummy solver: install cardsim's 'dds' extra")
    return str(path)


def settle(holdings: Sequence[int], strain: int, questions: Sequence[dds.Question]) -> None:
    """Do `dds.Search.settle` in a solver process."""
    request = json.dumps([holdings, strain, [list(vars(one).values()) for one in questions]]).encode() + b"\n"
    line = next(filter(None, (_ask(request) for _ in range(_ATTEMPTS))), None)
    if not line:
        raise RunError("the double-dummy solver's process keeps ending; the machine may be out of memory")
    if isinstance(answer := json.loads(line), str):
        raise RunError(f"the double-dummy solver failed: {answer}")
    for question, bounds in zip(questions, answer, strict=True):
        question.low, question.high = bounds


def _ask(request: bytes) -> bytes:
    """Return a process's answer, or nothing if it ends before it has given one."""
    process, line = _take_process(), b""
    assert process.stdin
    assert process.stdout
    try:
        with cancellable(process.kill), contextlib.suppress(OSError):
            process.stdin.write(request)
            process.stdin.flush()
            line = process.stdout.readline()
    finally:
        if line.endswith(b"\n"):
            _idle.append(process)
        else:
            _end(process)
    return line if line.endswith(b"\n") else b""


def _take_process() -> "subprocess.Popen[bytes]":
    with contextlib.suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    command = [sys.executable, "-I", "-S", dds.__file__, library_path()]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    try:  # in a session of its own, it does not get the terminal's Ctrl-C
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True)
    except OSError as error:
        raise RunError(f"cannot start a process for the double-dummy solver: {error.strerror}") from None


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with contextlib.suppress(OSError), process:  # leaving it closes the pipes and waits
        pass


@atexit.register
def end_idle_processes() -> None:
    """End the processes that no thread is using."""
    while _idle:
        _end(_idle.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # they answer the parent
