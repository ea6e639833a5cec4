"""A computer player in the window. It behaves as the model in `games/arithmetic/knock/models.py` says."""

from collections.abc import Sequence

from cardsim.games.arithmetic.knock.game import Player
from cardsim.games.arithmetic.knock.models import ANSWER_MS, NEVER, RandomBelowFunction, RoundPlan, Style, has_answer


class ComputerPlayer:
    """One computer player. The model decides whether it has an answer, and the answer itself comes from the solver."""

    def __init__(self, style: Style, below: RandomBelowFunction) -> None:
        self._style, self._below = style, below
        self._solutions: Sequence[str] = ()
        self._cards, self._face_down = 1, 0
        self.plan = RoundPlan(NEVER, NEVER)

    def look(self, solutions: Sequence[str], cards: int, face_down: int) -> None:
        """Look at a new deal, and plan when to knock."""
        self._solutions, self._cards, self._face_down = solutions, cards, face_down
        self.plan = self._style.think(len(solutions), self._below, hidden=face_down > 0)

    def pick(self, knocks: Sequence[Player]) -> Player:
        """Choose at random among the players who knocked."""
        return knocks[self._below(len(knocks))]

    def answer(self, elapsed_ms: int) -> str:
        """A solution, or an empty string if the player has not found one in time."""
        found = has_answer(self.plan, elapsed_ms, self._cards, self._face_down)
        return self._one_of(self._solutions) if found else ""

    def answer_with_spare(self, solutions: Sequence[str]) -> str:
        """A solution that uses the spare card, or an empty string if the player finds none."""
        return self._one_of(solutions) if self._style.search(len(solutions), self._below) <= ANSWER_MS else ""

    def _one_of(self, solutions: Sequence[str]) -> str:
        # Taking the lesser of two draws favours the simplest solutions, which come first.
        return solutions[min(self._below(len(solutions)), self._below(len(solutions)))]
