"""Double-dummy tricks and par, from the DDS library that endplay ships. These are hosted kernels.

DDS's own batch functions take at most 200 boards, start threads of their own, and may not be called by two
threads at once. `SolveBoard` may, if each gives a different thread number, below the count that DDS set up. So
each of our workers takes a number, and solves the deals of its block that are still alive.
"""

import contextlib
import ctypes
import functools
import importlib.util
import queue
import sys
import threading
from collections.abc import Iterator
from ctypes import c_int
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.lanes.hosting import HostedCall
from cardsim.model.errors import RunError

_REMEMBERED = 20_000
"""Results are kept for so many boards, so that a chunk that is replayed or explained is not solved again."""
_NEW_SEARCH, _SAME_TABLE = 1, 2
"""`SolveBoard`'s modes: DDS decides whether its table of positions still serves; or we vouch that it does."""
_DDS_VULNERABILITY = (0, 2, 3, 1)
"""DDS's numbers for none, NS, EW and both."""

_lock = threading.Lock()


class _Board(ctypes.Structure):
    _fields_ = (("trump", c_int), ("leader", c_int), ("trick", c_int * 6), ("holdings", ctypes.c_uint * 16))


class _Answer(ctypes.Structure):
    _fields_ = (("nodes", c_int), ("cards", c_int), ("plays", c_int * 39), ("tricks", c_int * 13))


class _ParContract(ctypes.Structure):
    _fields_ = tuple((name, c_int) for name in ("under", "over", "level", "strain", "seats"))


class _Par(ctypes.Structure):
    _fields_ = (("score", c_int), ("count", c_int), ("contracts", _ParContract * 10))


class _Information(ctypes.Structure):
    _fields_ = (("version", c_int * 6), ("system", c_int * 6), ("threads", c_int), ("texts", ctypes.c_char * 1152))


def solve(call: HostedCall) -> None:
    """Each declarer's tricks in one strain. rows: alive, the deal. args: the strain; which declarers are wanted."""
    strain, *wanted = call.args(5)
    tricks = [call.output(seat) for seat in range(4)]
    for row in tricks:
        row[:] = 0
    deals = np.column_stack([call.input(1 + holding) for holding in range(16)])
    for lane in call.input(0).nonzero()[0]:
        seats = [seat for seat in (0, 2, 1, 3) if wanted[seat]]
        for seat, taken in _declarers_tricks(tuple(deals[lane].tolist()), strain, tuple(seats)).items():
            tricks[seat][lane] = taken


@functools.lru_cache(maxsize=_REMEMBERED)
def _declarers_tricks(deal: tuple[int, ...], strain: int, seats: tuple[int, ...]) -> dict[int, int]:
    board, tricks = _Board(strain, holdings=tuple(holding << 2 for holding in deal)), dict[int, int]()
    with _thread_number() as thread:
        guess = None  # of North-South's tricks, which seldom depend on who leads
        for seat in seats:
            board.leader = (seat + 1) % 4
            defence = _leaders_tricks(board, thread, guess if guess is None or seat % 2 else 13 - guess)
            tricks[seat], guess = 13 - defence, defence if seat % 2 else 13 - defence
    return tricks


def par(call: HostedCall) -> None:
    """North-South's par score; and the first par contract's level, strain, whether it is doubled, and its seats.

    In the rare deals where it matters who bids first, North-South do.
    rows: alive, and the tricks of each strain's four declarers. args: the vulnerability.
    """
    results = [call.output(number) for number in range(5)]
    for row in results:
        row[:] = 0
    tables = np.column_stack([call.input(1 + number) for number in range(20)])
    for lane in call.input(0).nonzero()[0]:
        sides = (_Par * 2)()
        _check(_library()[0].SidesParBin((c_int * 20)(*tables[lane]), sides, _DDS_VULNERABILITY[call.args(1)[0]]))
        if score := sides[0].score:
            first = sides[0].contracts[0]
            for row, value in zip(
                results, (score, first.level, first.strain, first.under > 0, first.seats), strict=True
            ):
                row[lane] = value


def _leaders_tricks(board: _Board, thread: int, guess: int | None) -> int:
    """With a guess, the deal has just been solved for another leader, and the search goes on from its table."""
    library, answer = _library()[0], _Answer()
    if guess is None:
        _check(library.SolveBoard(board, -1, 1, _NEW_SEARCH, ctypes.byref(answer), thread))
        return int(answer.tricks[0])
    low, high, target = 0, 13, guess
    while low < high:
        target = min(max(target, low + 1), high)
        _check(library.SolveBoard(board, target, 1, _SAME_TABLE, ctypes.byref(answer), thread))
        low, high = (target, high) if answer.cards and answer.tricks[0] > 0 else (low, target - 1)
    return low


@contextlib.contextmanager
def _thread_number() -> Iterator[int]:
    numbers = _library()[1]
    number = numbers.get()
    try:
        yield number
    finally:
        numbers.put(number)


def _library() -> tuple[Any, "queue.SimpleQueue[int]"]:
    with _lock:
        return _load()


@functools.cache
def _load() -> tuple[Any, "queue.SimpleQueue[int]"]:
    """The library is opened directly, since importing endplay takes a second."""
    package = importlib.util.find_spec("endplay")
    name = {"win32": "dds.dll", "darwin": "libdds.dylib"}.get(sys.platform, "libdds.so")
    try:
        library = ctypes.CDLL(str(Path((package and package.origin) or "endplay/_").parent / "_dds" / name))
    except OSError as error:
        raise RunError(f"cannot load endplay's double-dummy solver ({error}): install cardsim's 'dds' extra") from None
    library.SetMaxThreads(0)
    information, numbers = _Information(), queue.SimpleQueue[int]()
    library.GetDDSInfo(ctypes.byref(information))
    if information.threads < 1:  # DDS sets up only as many as the free memory holds
        raise RunError("there is too little free memory for the double-dummy solver")
    for number in range(information.threads):
        numbers.put(number)
    return library, numbers


def _check(code: int) -> None:
    if code != 1:
        message = ctypes.create_string_buffer(80)
        _library()[0].ErrorMessage(code, message)
        raise RunError(f"the double-dummy solver failed: {message.value.decode()}")
