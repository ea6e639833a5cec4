"""Double-dummy tricks and par, from the DDS library that endplay ships. These kernels run in Python.

DDS's own batch functions take at most 200 boards, start threads of their own, and may not be called by two
threads at once. `SolveBoard` may, if each gives a different thread number, below the count that DDS set up. So
each of our workers takes a number, and solves the deals of its block that are still alive.

Each number has its own transposition table, which takes 6 MB at first and grows to about 100 MB.
"""

import contextlib
import ctypes
import functools
import importlib.util
import sys
import threading
from collections.abc import Iterator
from ctypes import c_int
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.errors import RunError

_CACHED_BOARDS = 20_000
"""Results are kept for so many boards, so that a chunk that is replayed or explained is not solved again."""
_NEW_SEARCH, _SAME_TABLE = 1, 2
"""`SolveBoard`'s modes. In the first, DDS decides whether to reuse its transposition table; in the second it must."""
_DDS_VULNERABILITY = (0, 2, 3, 1)
"""DDS's numbers for none, NS, EW and both."""


class _DdsBoard(ctypes.Structure):
    _fields_ = (("trump", c_int), ("leader", c_int), ("trick", c_int * 6), ("holdings", ctypes.c_uint * 16))


class _DdsAnswer(ctypes.Structure):
    _fields_ = (("nodes", c_int), ("cards", c_int), ("plays", c_int * 39), ("tricks", c_int * 13))


class _DdsParContract(ctypes.Structure):
    _fields_ = tuple((name, c_int) for name in ("under", "over", "level", "strain", "seats"))


class _DdsPar(ctypes.Structure):
    _fields_ = (("score", c_int), ("count", c_int), ("contracts", _DdsParContract * 10))


class _DdsInformation(ctypes.Structure):
    _fields_ = (("version", c_int * 6), ("system", c_int * 6), ("threads", c_int), ("texts", ctypes.c_char * 1152))


def solve_deal(call: Any) -> None:
    """The code of `SolveDeal`."""
    for row in call.tricks:
        row[:] = 0
    deals, seats = np.column_stack(call.holdings), tuple(seat for seat in (0, 2, 1, 3) if call.wanted[seat])
    for lane in call.alive.nonzero()[0]:
        for seat, taken in _declarers_tricks(tuple(deals[lane].tolist()), call.strain, seats).items():
            call.tricks[seat][lane] = taken


@functools.lru_cache(maxsize=_CACHED_BOARDS)
def _declarers_tricks(deal: tuple[int, ...], strain: int, seats: tuple[int, ...]) -> dict[int, int]:
    """The tricks that each of some seats takes as declarer."""
    board, tricks = _DdsBoard(strain, holdings=tuple(holding << 2 for holding in deal)), dict[int, int]()
    with _thread_numbers.borrow() as thread:
        guess = None  # North-South's tricks with the last leader, which are usually those with the next
        for seat in seats:
            board.leader = (seat + 1) % 4
            defence = _leaders_tricks(board, thread, guess if guess is None or seat % 2 else 13 - guess)
            tricks[seat], guess = 13 - defence, defence if seat % 2 else 13 - defence
    return tricks


def find_par(call: Any) -> None:
    """The code of `FindPar`."""
    for row in (call.score, call.level, call.strain, call.doubled, call.seats):
        row[:] = 0
    tables = np.column_stack(call.tricks)
    for lane in call.alive.nonzero()[0]:
        score, first = _par_of(tables[lane].tolist(), call.vulnerable, call.dealer)
        if score:
            call.score[lane], call.level[lane], call.strain[lane] = score, first.level, first.strain
            call.doubled[lane], call.seats[lane] = first.under > 0, first.seats


def _par_of(tricks: list[int], vulnerable: int, dealer: int) -> tuple[int, _DdsParContract]:
    """North-South's par score, and the first par contract.

    In rare deals it matters which side bids first. The dealer's side then does, or North-South if there is no dealer.
    """
    library, table, sides = _library(), (c_int * 20)(*tricks), (_DdsPar * 2)()
    _check(library.SidesParBin(table, sides, _DDS_VULNERABILITY[vulnerable]))
    if dealer >= 0 and sides[0].score != -sides[1].score:
        dealt = _DdsPar()
        _check(library.DealerParBin(table, ctypes.byref(dealt), int(dealer), _DDS_VULNERABILITY[vulnerable]))
        if dealt.score == -sides[1].score:
            return dealt.score, sides[1].contracts[0]
    return sides[0].score, sides[0].contracts[0]


def _leaders_tricks(board: _DdsBoard, thread: int, guess: int | None) -> int:
    """The tricks that the side on lead can take.

    A guess means that the deal has just been solved for another leader. Then the transposition table is reused, and DDS
    is only asked whether given numbers of tricks can be reached, starting at the guess.
    """
    library, answer = _library(), _DdsAnswer()
    if guess is None:
        _check(library.SolveBoard(board, -1, 1, _NEW_SEARCH, ctypes.byref(answer), thread))
        return int(answer.tricks[0])
    low, high, target = 0, 13, guess
    while low < high:
        target = min(max(target, low + 1), high)
        _check(library.SolveBoard(board, target, 1, _SAME_TABLE, ctypes.byref(answer), thread))
        low, high = (target, high) if answer.cards and answer.tricks[0] > 0 else (low, target - 1)
    return low


class _ThreadNumbers:
    """Lends out DDS's thread numbers, and has it set up no more of them than the workers need."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._free: list[int] = []
        self._count = self._count_asked_for = 0
        self._workers = self._most_workers = 0

    @contextlib.contextmanager
    def borrow(self) -> Iterator[int]:
        """Lend a thread number. The one returned last is preferred, since its table is already in memory."""
        with self._changed:
            self._workers += 1
            self._most_workers = max(self._most_workers, self._workers)
            self._changed.wait_for(self._can_lend)
            if self._most_workers > self._count_asked_for:
                self._count, self._count_asked_for = _set_up_threads(self._most_workers), self._most_workers
                self._free = list(reversed(range(self._count)))
                self._changed.notify_all()
            number = self._free.pop()
        try:
            yield number
        finally:
            with self._changed:
                self._workers -= 1
                self._free.append(number)
                self._changed.notify_all()

    def _can_lend(self) -> bool:
        """Whether a worker can go on. Setting up more threads frees every table, so that waits until none is in use."""
        return len(self._free) == self._count if self._most_workers > self._count_asked_for else bool(self._free)


_thread_numbers = _ThreadNumbers()


def _set_up_threads(wanted: int) -> int:
    """Ask DDS for some threads, and return how many it grants. The cores and the free memory limit that."""
    library, information = _library(), _DdsInformation()
    library.SetMaxThreads(0 if "endplay._dds" in sys.modules else wanted)  # 0 is all: endplay's own calls use them
    library.GetDDSInfo(ctypes.byref(information))
    if information.threads < 1:
        raise RunError("there is too little free memory for the double-dummy solver")
    return int(information.threads)


@functools.cache
def _library() -> Any:
    """Load DDS. The library is opened directly, since importing endplay takes a second."""
    package = importlib.util.find_spec("endplay")
    name = {"win32": "dds.dll", "darwin": "libdds.dylib"}.get(sys.platform, "libdds.so")
    try:
        return ctypes.CDLL(str(Path((package and package.origin) or "endplay/_").parent / "_dds" / name))
    except OSError as error:
        raise RunError(f"cannot load endplay's double-dummy solver ({error}): install cardsim's 'dds' extra") from None


def _check(code: int) -> None:
    if code != 1:
        message = ctypes.create_string_buffer(80)
        _library().ErrorMessage(code, message)
        raise RunError(f"the double-dummy solver failed: {message.value.decode()}")
