"""Solve a puzzle without freezing the window.

A long search runs in a process of its own. A thread could not be stopped, and would slow every call to Tk by holding
the interpreter lock.
"""

import contextlib
import multiprocessing
import signal
from collections.abc import Callable
from typing import NamedTuple

from cardsim.games.arithmetic.rules.bounds import MAX_CARDS
from cardsim.games.arithmetic.solver.puzzle import Miss, Puzzle

_MOST_QUICK_CARDS = 4
"""A hand of up to this many cards is solved on the spot, which takes less time than starting a process."""


class SearchResult(NamedTuple):
    """What a search found. Each caveat is empty, or says why there may be more than was found."""

    solutions: tuple[str, ...] = ()
    caveat: str = ""
    misses: tuple[Miss, ...] = ()
    misses_caveat: str = ""


class BackgroundSearch:
    """A search that starts at once, for all the solutions or for `limit` of them.

    With `misses`, a search that finds no solution goes on to look for the nearest misses.
    """

    def __init__(self, puzzle: Puzzle, *, misses: bool = False, limit: int | None = None) -> None:
        self._result: SearchResult | None = None
        if len(puzzle.operands) <= _MOST_QUICK_CARDS:
            self._result = _find(puzzle, misses, limit)
            return
        context = multiprocessing.get_context("spawn")  # a fork would share the connection to the display
        self._pipe, far_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_find_and_send, args=(puzzle, misses, limit, far_end.send), daemon=True)
        with far_end:
            try:
                self._process.start()
            except OSError as error:
                self._result = SearchResult(caveat=f"the search could not start ({error.strerror})")

    def poll(self) -> SearchResult | None:
        """The result, or None while the search is still running."""
        if self._result is None:
            try:
                if self._pipe.poll():
                    self._end(self._pipe.recv())
            except (EOFError, OSError):
                self.stop()
        return self._result

    def stop(self) -> None:
        """Stop the search if it is still running."""
        if self._result is None:
            self._end(SearchResult(caveat="the search was stopped before it ended"))

    def _end(self, result: SearchResult) -> None:
        self._result = result
        self._process.kill()
        self._process.join()
        self._pipe.close()


def with_spare(puzzle: Puzzle, spare: int) -> Puzzle:
    """The puzzle with the spare card among the others, if the solver can take one more."""
    return Puzzle((*puzzle.operands, spare)[:MAX_CARDS], puzzle.target, puzzle.rules)


def _find(puzzle: Puzzle, misses: bool, limit: int | None) -> SearchResult:
    solutions = puzzle.solutions(limit=limit)
    if solutions or not misses:
        return SearchResult(tuple(solutions), solutions.caveat)
    nearest = puzzle.nearest_misses()
    return SearchResult((), solutions.caveat, tuple(nearest), nearest.caveat)


def _find_and_send(puzzle: Puzzle, misses: bool, limit: int | None, send: Callable[[SearchResult], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the window too, which ends this
    with contextlib.suppress(BrokenPipeError):
        send(_find(puzzle, misses, limit))
