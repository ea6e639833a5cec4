"""A computer player: the model of `models`, at the table."""

from collections.abc import Sequence

from cardsim.games.arithmetic.knock.game import Player
from cardsim.games.arithmetic.knock.models import ANSWER_MS, NEVER, Below, Style, Thoughts, has_answer


class Computer:
    """It sees only what the model does, and an answer that it gives is one that the solver found."""

    def __init__(self, style: Style, below: Below) -> None:
        self._style, self._below = style, below
        self._solutions: Sequence[str] = ()
        self._cards, self._face_down = 1, 0
        self.thoughts = Thoughts(NEVER, NEVER)

    def look(self, solutions: Sequence[str], cards: int, face_down: int) -> None:
        """Take in a new deal."""
        self._solutions, self._cards, self._face_down = solutions, cards, face_down
        self.thoughts = self._style.think(len(solutions), self._below, hidden=face_down > 0)

    def pick(self, knocks: Sequence[Player]) -> Player:
        """Any of those who knocked."""
        return knocks[self._below(len(knocks))]

    def answer(self, elapsed_ms: int) -> str:
        """A solution, or nothing if it has none in time."""
        found = has_answer(self.thoughts, elapsed_ms, self._cards, self._face_down)
        return self._one_of(self._solutions) if found else ""

    def answer_with_spare(self, solutions: Sequence[str]) -> str:
        """One of the solutions that the spare card gives, or nothing."""
        return self._one_of(solutions) if self._style.search(len(solutions), self._below) <= ANSWER_MS else ""

    def _one_of(self, solutions: Sequence[str]) -> str:
        # The lesser of two draws leans to the simplest, which come first.
        return solutions[min(self._below(len(solutions)), self._below(len(solutions)))]
