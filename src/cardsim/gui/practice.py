"""Practice alone: the same deals, no penalties, and as many tries as it takes."""

import dataclasses

from cardsim.games.arithmetic.knock.game import MAX_LIMIT, Settings
from cardsim.gui.controller import Announcement, GameController, announce_unreadable, as_shown
from cardsim.gui.setup import ChosenCards, GameSetup, SeatSetup

_YOU, _TABLE = "You", "The table"


class PracticeController(GameController):
    """Runs a practice game. The rules need two players, so a dummy sits in, who never knocks and picks at once."""

    def __init__(self, settings: Settings, seed: int | None) -> None:
        super().__init__(
            GameSetup((SeatSetup(_YOU), SeatSetup(_TABLE)), dataclasses.replace(settings, limit=MAX_LIMIT)), seed
        )
        self.seats = {}
        self._solved = self._played = 0
        self._announcement = Announcement("Practice", "Combine the cards to make the target.")

    @property
    def clock_runs(self) -> bool:
        """The timer runs while the player types."""
        return self.game.phase in ("knocking", "answering")

    @property
    def score_line(self) -> str:
        """How many deals the player has solved."""
        return f"Solved {self._solved} of {self._played}"

    @property
    def announcement(self) -> Announcement:
        """The task, or the verdict on the last try."""
        return self._announcement

    def deal(self, chosen: ChosenCards) -> None:
        """Start a round."""
        super().deal(chosen)
        self._announcement = Announcement(
            f"Can you make {self._round.puzzle.target}?", "Turn up the other cards when you are ready."
        )
        if not self._round.face_down:
            self.turn_up()

    def turn_up(self) -> None:
        """Show the cards that are face down, and take answers."""
        self.game.knock(_YOU)
        self.game.pick(_YOU)
        self._announcement = self._announcement._replace(detail=self._how_to_answer)

    def answer_aloud(self, aloud: bool) -> None:
        """Change between saying answers and typing them. The choice lasts from deal to deal."""
        self.aloud = aloud
        self._announcement = Announcement(f"Can you make {self._round.puzzle.target}?", self._how_to_answer)

    def answer(self, text: str) -> None:
        """Judge a try. Only a right one ends the round."""
        verdict, said = self.game.check(text), as_shown(text)
        if verdict:
            self._end(
                Announcement(said, f"Right: {verdict.reason}, in {self.elapsed_ms / 1000:.0f} s.", "right"), solved=True
            )
        elif verdict.readable:
            self._announcement = Announcement(said, f"Wrong: {verdict.reason}. Try again.", "wrong")
        else:
            self._announcement = announce_unreadable(verdict)

    def mark(self, *, right: bool) -> None:
        """Record a listener's verdict on an answer that was given aloud."""
        if right:
            self._end(Announcement("Right!", f"You solved it in {self.elapsed_ms / 1000:.0f} s.", "right"), solved=True)
        else:
            self._announcement = Announcement("Not yet", f"Try again to make {self._round.puzzle.target}.", "wrong")

    def give_up(self) -> None:
        """End the round unsolved."""
        self._end(Announcement("You gave up", "Look at the solutions, or deal again."))

    def advance(self, ms: int) -> None:
        """Advance the timer by some milliseconds."""
        if self.clock_runs:
            self.elapsed_ms += ms
            if (timer := self.game.settings.timer) and self.elapsed_ms >= timer * 1000:
                self._end(Announcement("Time is up", "Look at the solutions, or deal again.", "wrong"))

    def _end(self, announcement: Announcement, *, solved: bool = False) -> None:
        if self.game.phase == "knocking":
            self.turn_up()
        for player in self.game.mark(right=solved).penalised:
            player.points = 0
        self._solved += solved
        self._played += 1
        self._announcement = announcement
