"""Defer the signals that ask a run to stop, such as Ctrl-C, so that the run can save its work first."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_STOP_NAMES = ("SIGINT", "SIGTERM", "SIGUSR1", "SIGHUP", "SIGBREAK")
STOP_SIGNALS = [getattr(signal, name) for name in _STOP_NAMES if hasattr(signal, name)]
"""The stop signals that this system has. SIGBREAK is Ctrl-Break on Windows, which lacks SIGUSR1 and SIGHUP."""


@contextlib.contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Within the block, append each stop signal to the yielded list instead of acting on it.

    Python handles signals only in the main thread, so in any other thread the list stays empty.
    """
    arrived: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            handler = signal.getsignal(number)
            # nohup ignores a hang-up on purpose, and None is a handler that Python could not put back.
            if handler is not None and not (number.name == "SIGHUP" and handler == signal.SIG_IGN):
                handlers[number] = signal.signal(number, lambda number, _: arrived.append(number))
    try:
        yield arrived
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def deferred_interrupt() -> Iterator[list[int]]:
    """The same for the first Ctrl-C only. A second acts at once, since the block may be stuck writing to a pipe."""
    arrived: list[int] = []
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or handler in (None, signal.SIG_IGN):
        yield arrived
        return

    def defer(number: int, _: object) -> None:
        arrived.append(number)
        signal.signal(signal.SIGINT, handler)

    signal.signal(signal.SIGINT, defer)
    try:
        yield arrived
    finally:
        signal.signal(signal.SIGINT, handler)
