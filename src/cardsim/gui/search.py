"""Solve a puzzle without holding up the window.

A long search has a process of its own. A thread could not be stopped, and each call to Tk would wait for its lock.
"""

import contextlib
import multiprocessing
import signal
from collections.abc import Callable
from typing import NamedTuple

from cardsim.games.arithmetic.rules import MAX_CARDS
from cardsim.games.arithmetic.solver.puzzle import Miss, Puzzle

_MOST_QUICK_CARDS = 4
"""So many are solved in less time than a process takes to start."""


class Findings(NamedTuple):
    """What a search found. A `caveat` says why there may be more."""

    solutions: tuple[str, ...] = ()
    caveat: str = ""
    misses: tuple[Miss, ...] = ()
    misses_caveat: str = ""


class Search:
    """A search that starts at once, for all the solutions or for `limit` of them.

    With `misses`, it goes on to the nearest if there is no solution.
    """

    def __init__(self, puzzle: Puzzle, *, misses: bool = False, limit: int | None = None) -> None:
        self._findings: Findings | None = None
        if len(puzzle.operands) <= _MOST_QUICK_CARDS:
            self._findings = _find(puzzle, misses, limit)
            return
        context = multiprocessing.get_context("spawn")  # a fork would share the connection to the display
        self._pipe, far_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_find_and_send, args=(puzzle, misses, limit, far_end.send), daemon=True)
        with far_end:
            try:
                self._process.start()
            except OSError as error:
                self._findings = Findings(caveat=f"the search could not start ({error.strerror})")

    def poll(self) -> Findings | None:
        """The findings, or None while it goes on."""
        if self._findings is None:
            try:
                if self._pipe.poll():
                    self._end(self._pipe.recv())
            except (EOFError, OSError):
                self.stop()
        return self._findings

    def stop(self) -> None:
        """End it, if it has not ended."""
        if self._findings is None:
            self._end(Findings(caveat="the search was stopped before it ended"))

    def _end(self, findings: Findings) -> None:
        self._findings = findings
        self._process.kill()
        self._process.join()
        self._pipe.close()


def with_spare(puzzle: Puzzle, spare: int) -> Puzzle:
    """The puzzle with the spare card among the others, if the solver can take one more."""
    return Puzzle((*puzzle.operands, spare)[:MAX_CARDS], puzzle.target, puzzle.rules)


def _find(puzzle: Puzzle, misses: bool, limit: int | None) -> Findings:
    solutions = puzzle.solutions(limit=limit)
    if solutions or not misses:
        return Findings(tuple(solutions), solutions.caveat)
    nearest = puzzle.nearest_misses()
    return Findings((), solutions.caveat, tuple(nearest), nearest.caveat)


def _find_and_send(puzzle: Puzzle, misses: bool, limit: int | None, send: Callable[[Findings], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the window too, which ends this
    with contextlib.suppress(BrokenPipeError):
        send(_find(puzzle, misses, limit))
