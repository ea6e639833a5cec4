"""Ask DDS how many tricks declarer takes, with as few searches as the question needs.

Run as a program, this answers requests from its standard input, one JSON line each. It imports only the standard
library, so that it starts in a few milliseconds.
"""

import ctypes
import json
import os
import queue
import sys
import threading
from collections.abc import Sequence
from ctypes import c_int
from dataclasses import dataclass
from typing import Any

BEST_LEAD = 52
"""In place of a card: whichever lead is best for the defence. Cards are numbered as by `Card.number`."""

_COUNT = -1
"""The target that asks for the most tricks that can be taken."""
_ONE_CARD, _CARDS_THAT_REACH, _ALL_CARDS = 1, 2, 3
_NEW_SEARCH, _SAME_TABLE = 1, 2
"""`SolveBoard`'s modes. In the first, DDS decides whether to reuse its transposition table; in the second it must."""
_MOST_SINGLE_SEARCHES = 3
"""With more thresholds than this to settle, it is quicker to have DDS count the tricks."""
_MOST_SINGLE_LEADS = 2
"""With more leads than this, it is quicker to have DDS go through them all."""
_IDLE_SECONDS = 30
"""A process ends if it has had no request for so long, since its transposition table may hold 100 MB."""


class SolverError(Exception):
    """DDS has refused a call."""


@dataclass
class Question:
    """How many tricks a declarer takes after a lead. The answer is known to be from `low` to `high`."""

    declarer: int
    lead: int
    low: int
    high: int
    thresholds: int
    """Bit `n` is set if it matters whether declarer takes at least `n` tricks."""

    @property
    def open_thresholds(self) -> list[int]:
        """The thresholds that the bounds do not settle."""
        return [tricks for tricks in range(self.low + 1, self.high + 1) if self.thresholds >> tricks & 1]

    def narrow(self, threshold: int, *, is_reached: bool) -> None:
        """Take in whether declarer takes at least so many tricks."""
        if is_reached:
            self.low = max(self.low, threshold)
        else:
            self.high = min(self.high, threshold - 1)


class _Board(ctypes.Structure):
    _fields_ = (
        ("trump", c_int),
        ("leader", c_int),
        ("trick_suits", c_int * 3),
        ("trick_ranks", c_int * 3),
        ("holdings", ctypes.c_uint * 16),
    )


class _Cards(ctypes.Structure):
    _fields_ = (
        ("nodes", c_int),
        ("count", c_int),
        *((name, c_int * 13) for name in ("suits", "ranks", "equals", "tricks")),
    )


class Search:
    """The searches of one deal in one strain. They share DDS's transposition table."""

    def __init__(self, library: Any, holdings: Sequence[int], strain: int) -> None:
        self._library, self._holdings, self._strain = library, holdings, strain
        self._mode = _NEW_SEARCH
        self._north_south_tricks: int | None = None  # in the last answer, which is a good guess at the next

    def settle(self, questions: Sequence[Question]) -> None:
        """Narrow the bounds of each question until none of its thresholds is open."""
        for declarer in (0, 2, 1, 3):
            own = [one for one in questions if one.declarer == declarer]
            leads = [one for one in own if one.lead != BEST_LEAD and one.open_thresholds]
            if len(leads) > _MOST_SINGLE_LEADS:
                self._settle_leads(declarer, leads)
            for question in own:
                self._settle_one(question)

    def _settle_one(self, question: Question) -> None:
        board = self._board(question.declarer, question.lead)
        defence_plays, is_east_west = question.lead == BEST_LEAD, question.declarer % 2
        if self._north_south_tricks is None and len(question.open_thresholds) > _MOST_SINGLE_SEARCHES:
            tricks = self._solve(board, _COUNT, _ONE_CARD).tricks[0]
            question.low = question.high = 13 - tricks if defence_plays else tricks
        while thresholds := question.open_thresholds:
            threshold = thresholds[len(thresholds) // 2]
            if (last := self._north_south_tricks) is not None:
                guess = 13 - last if is_east_west else last
                threshold = next((one for one in thresholds if one >= guess), thresholds[-1])
            cards = self._solve(board, 14 - threshold if defence_plays else threshold, _ONE_CARD)
            succeeds = bool(cards.count and cards.tricks[0] > 0)
            question.narrow(threshold, is_reached=succeeds != defence_plays)
        if question.low == question.high:
            self._north_south_tricks = 13 - question.low if is_east_west else question.low

    def _settle_leads(self, declarer: int, questions: Sequence[Question]) -> None:
        board = self._board(declarer, BEST_LEAD)
        thresholds = sorted({threshold for one in questions for threshold in one.open_thresholds})
        if len(thresholds) > _MOST_SINGLE_SEARCHES:
            defence = _tricks_by_card(self._solve(board, _COUNT, _ALL_CARDS))
            for question in questions:
                question.low = question.high = 13 - defence[question.lead]
            return
        for threshold in thresholds:
            defence = _tricks_by_card(self._solve(board, 14 - threshold, _CARDS_THAT_REACH))
            for question in questions:
                question.narrow(threshold, is_reached=defence.get(question.lead, 0) <= 0)

    def _board(self, declarer: int, lead: int) -> _Board:
        """The deal before the opening lead, or just after it. DDS numbers ranks from 2."""
        leader = (declarer + 1) % 4
        board = _Board(self._strain, leader, holdings=tuple(holding << 2 for holding in self._holdings))
        if lead != BEST_LEAD:
            suit, rank = divmod(lead, 13)
            board.trick_suits[0], board.trick_ranks[0] = suit, rank + 2
            board.holdings[4 * leader + suit] &= ~(4 << rank)
        return board

    def _solve(self, board: _Board, target: int, solutions: int) -> _Cards:
        cards = _Cards()
        check(self._library, self._library.SolveBoard(board, target, solutions, self._mode, ctypes.byref(cards), 0))
        self._mode = _SAME_TABLE
        return cards


def _tricks_by_card(cards: _Cards) -> dict[int, int]:
    """DDS lists only the highest of touching cards, with a bit for each of the others."""
    return {
        13 * cards.suits[place] + rank - 2: cards.tricks[place]
        for place in range(cards.count)
        for rank in range(2, 15)
        if rank == cards.ranks[place] or cards.equals[place] >> rank & 1
    }


def check(library: Any, code: int) -> None:
    """Raise `SolverError` if a call of DDS has failed."""
    if code != 1:
        message = ctypes.create_string_buffer(80)
        library.ErrorMessage(code, message)
        raise SolverError(message.value.decode())


def _read_requests(requests: "queue.SimpleQueue[bytes]") -> None:
    """The input closes when the parent ends, however it ends. A search that is under way must then stop too."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def _serve(library_path: str) -> None:
    """Answer each request `[holdings, strain, questions]` with the new bounds, or with the text of an error."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # DDS prints some of its complaints
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()
    library = None
    while True:
        try:
            holdings, strain, listed = json.loads(requests.get(timeout=_IDLE_SECONDS))
        except queue.Empty:
            os._exit(0)
        questions = [Question(*fields) for fields in listed]
        try:
            if not library:
                library = ctypes.CDLL(library_path)
                library.SetMaxThreads(1)
            Search(library, holdings, strain).settle(questions)
            answer: object = [(one.low, one.high) for one in questions]
        except (SolverError, OSError) as error:
            answer = str(error)
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
