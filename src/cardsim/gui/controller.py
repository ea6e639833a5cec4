"""Run a game for the window: keep the clock, move for the computer players, and announce what happens."""

import random
from collections.abc import Iterable
from typing import Literal, NamedTuple

from cardsim.errors import printable
from cardsim.games.arithmetic.knock.game import Game, Player, Round
from cardsim.games.arithmetic.knock.models import MOST_SOLUTIONS, PATIENCE_MS
from cardsim.games.arithmetic.rules.checker import Verdict
from cardsim.gui.background_search import BackgroundSearch, with_spare
from cardsim.gui.computer import ComputerPlayer
from cardsim.gui.setup import ChosenCards, GameSetup

PAUSE_MS = 2000
"""A computer waits this long before it picks or answers, so that people can follow the game."""
FAST_FORWARD = 5
"""The clock runs this many times as fast once only computers have yet to knock."""
_MOST_SHOWN_CHARACTERS = 140
_TYPED_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^", "root": "root(2, 9)"}


class Announcement(NamedTuple):
    """The message that is shown in the middle of the table."""

    headline: str
    detail: str = ""
    tone: Literal["plain", "right", "wrong"] = "plain"


class GameController:
    """Takes the players' moves and the passing of time, and applies them to `game`, which enforces the rules."""

    def __init__(self, setup: GameSetup, seed: int | None) -> None:
        self.game = Game((seat.name for seat in setup.seats), setup.settings, seed)
        self.seats = dict(zip(self.game.players, setup.seats, strict=True))
        # The computers draw from a stream of their own, so that a seed deals the same cards whoever plays.
        below = random.Random(None if seed is None else f"computers {seed}").randrange
        self.computers = {
            player: ComputerPlayer(seat.style, below) for player, seat in self.seats.items() if seat.style
        }
        self.elapsed_ms = 0
        self.aloud = False
        """Whether the human who must answer says it, rather than types it."""
        self._paused_ms = 0
        self._search: BackgroundSearch | None = None
        self._answer: str | None = ""
        """The last answer; None if it was given aloud."""
        self._rejection: Announcement | None = None
        """Why the last typed answer could not be parsed, if it could not."""

    @property
    def dealing(self) -> bool:
        """Whether the computers still wait for the solver.

        Until then the cards stay face down and the clock is stopped.
        """
        return self.game.phase == "knocking" and self._search is not None

    @property
    def answering(self) -> bool:
        """Whether a human must answer."""
        return self.game.phase == "answering" and self._round.picked not in self.computers

    @property
    def typing(self) -> bool:
        """Whether a human must type an answer."""
        return self.answering and not self.aloud

    @property
    def choosing(self) -> bool:
        """Whether a human must pick."""
        return self.game.phase == "picking" and self._round.picker not in self.computers

    @property
    def clock_runs(self) -> bool:
        """Whether time counts against the timer."""
        return self.game.phase == "knocking" and not self.dealing

    @property
    def score_line(self) -> str:
        """A few words about the score, for the top of the window."""
        settings = self.game.settings
        fate = "loses" if settings.ending == "one_loser" else "is out"
        return f"Whoever reaches {settings.limit} {fate}"

    def deal(self, chosen: ChosenCards) -> None:
        """Start a round. This raises `InputError` if the settings ask for a solvable deal and none is found."""
        current = self.game.deal(*chosen)
        self._rejection = None
        self.elapsed_ms = self._paused_ms = 0
        if any(player in self.computers for player in self.game.active):
            self._search = BackgroundSearch(current.puzzle, limit=MOST_SOLUTIONS)
            self.advance(0)

    def knock(self, player: Player) -> None:
        """Take a human's knock. A knock that is early, late or repeated is ignored, as it would be at a real table."""
        if self.game.phase == "knocking" and not self.dealing and player in self._humans_waiting:
            self.game.knock(player)

    def pick(self, player: Player) -> None:
        """Take a human's choice of who must answer. A player who did not knock is ignored."""
        if self.choosing and player in self._round.knocks:
            self._pick(player)

    def give_up(self) -> None:
        """End the knocking, as the timer would."""
        self.game.time_up()

    def answer(self, text: str) -> None:
        """Take the picked player's answer. One that cannot be parsed costs nothing, and may be typed again."""
        if text and not (verdict := self.game.check(text)).readable:
            self._rejection = announce_unreadable(verdict)
        else:
            self._answer = text.strip()
            self.game.answer(text)

    def mark(self, *, right: bool) -> None:
        """Record the players' verdict on an answer that was given aloud."""
        self._answer = None
        self.game.mark(right=right)

    def answer_aloud(self, aloud: bool) -> None:
        """Change between saying this answer and typing it."""
        self.aloud, self._rejection = aloud, None

    def advance(self, ms: int) -> None:
        """Advance the game by some milliseconds."""
        if self.dealing:
            self._give_computers_solutions()
        elif self.game.phase == "knocking":
            self._run_clock(ms if self._humans_waiting else ms * FAST_FORWARD)
        elif self.game.phase in ("picking", "answering") and not (self.choosing or self.answering):
            self._paused_ms += ms
            if self._paused_ms >= PAUSE_MS:
                self._move_computer()

    def stop(self) -> None:
        """Stop the background search, if one is running."""
        if self._search:
            self._search.stop()

    @property
    def announcement(self) -> Announcement:
        """What has just happened, or what must happen next."""
        current = self.game.round
        if current is None:
            return Announcement(
                "Ready to play", "Knock with your key when you can make the target, or dare to pretend."
            )
        if self.dealing:
            return Announcement("Shuffling…")
        if current.outcome:
            return self._announce_outcome(current)
        if current.picked:
            if self.answering:
                question = f"{current.picked.name}, how do you make {current.puzzle.target}?"
                return self._rejection or Announcement(question, self._how_to_answer)
            return Announcement(
                f"{current.picked.name} turns up the spare card…"
                if current.spare_shown
                else f"{current.picked.name} must answer…"
            )
        if current.picker:
            if self.choosing:
                return Announcement(
                    f"{current.picker.name}, pick who must answer", "Click a player, or press their number."
                )
            return Announcement(f"{current.picker.name} is picking…")
        knocked = f"Knocked: {', '.join(player.name for player in current.knocks)}" if current.knocks else ""
        return Announcement(f"Who can make {current.puzzle.target}?", knocked or "Knock with your key.")

    @property
    def _round(self) -> Round:
        assert self.game.round
        return self.game.round

    @property
    def _how_to_answer(self) -> str:
        if self.aloud:
            return "Say it aloud. The table marks it right or wrong."
        signs = [_TYPED_SIGNS[name] for name in self._round.puzzle.rules.operations if name in _TYPED_SIGNS]
        return (
            f"Type your answer below, with  {'  '.join(signs)}  and brackets." if signs else "Type your answer below."
        )

    @property
    def _humans_waiting(self) -> list[Player]:
        return [player for player in self.game.waiting if player not in self.computers]

    def _pick(self, player: Player) -> None:
        self.game.pick(player)
        self.aloud = self.seats[player].aloud

    def _give_computers_solutions(self) -> None:
        if self._search and (result := self._search.poll()):
            self._search = None
            for computer in self.computers.values():
                computer.look(result.solutions, len(self._round.puzzle.operands), self._round.face_down)

    def _run_clock(self, ms: int) -> None:
        """Advance the clock. Computers knock when their time comes, and the knocking ends at the deadline."""
        timer = self.game.settings.timer
        end = round(timer * 1000) if timer else None
        if end is None and not self._humans_waiting:
            end = max(PATIENCE_MS, self.elapsed_ms)
        now = self.elapsed_ms + ms if end is None else min(self.elapsed_ms + ms, end)
        plans = {one: self.computers[one].plan.knock for one in self.game.waiting if one in self.computers}
        for player in sorted(plans, key=plans.__getitem__):
            if plans[player] <= now:
                self.game.knock(player)
                if self.game.phase != "knocking":
                    self.elapsed_ms = plans[player]
                    return
        self.elapsed_ms = now
        if now == end:
            self.game.time_up()

    def _move_computer(self) -> None:
        """Make a computer's next move: pick, answer, turn up the spare card, or answer with it."""
        current = self._round
        if current.picked is None:
            assert current.picker
            self._pick(self.computers[current.picker].pick(current.knocks))
        elif self._search:
            if not (result := self._search.poll()):
                return
            self._search = None
            self.answer(self.computers[current.picked].answer_with_spare(result.solutions))
        elif (text := self.computers[current.picked].answer(self.elapsed_ms)) or current.spare is None:
            self.answer(text)
        else:
            self._search = BackgroundSearch(with_spare(current.puzzle, self.game.show_spare()), limit=MOST_SOLUTIONS)
        self._paused_ms = 0

    def _announce_outcome(self, current: Round) -> Announcement:
        assert current.outcome
        verdict, penalised = current.outcome
        if verdict is None or current.picked is None:
            return Announcement("Nobody knocked", "The round does not count.")
        name = current.picked.name
        if self._answer is None:
            said, judged = f"{name} answers aloud", f"The table marks it {'right' if verdict else 'wrong'}. "
        elif self._answer:
            said = f"{name} answers {as_shown(self._answer)}"
            judged = f"{'Right' if verdict else 'Wrong'}: {verdict.reason}. "
        else:
            said, judged = f"{name} {'was bluffing' if current.picked in self.computers else 'has no answer'}", ""
        judged += f"A penalty point for {_names(penalised)}."
        if winners := self.game.winners:
            losers = [player for player in self.game.players if player not in winners]
            ending = f"{_names(winners)} {'wins' if len(winners) == 1 else 'win'}!"
            if len(winners) > 2:
                ending = f"{_names(losers)} {'loses' if len(losers) == 1 else 'lose'}, and the rest win!"
            return Announcement(ending, f"{said}. {judged}")
        if out := [player for player in penalised if player not in self.game.active]:
            judged += f" {_names(out)} {'is' if len(out) == 1 else 'are'} out."
        return Announcement(said, judged, "right" if verdict else "wrong")


def announce_unreadable(verdict: Verdict) -> Announcement:
    """What to tell a player whose answer cannot be parsed."""
    return Announcement(
        "That cannot be read", f"{verdict.reason[0].upper()}{verdict.reason[1:]}. Change it: this costs nothing."
    )


def as_shown(answer: str) -> str:
    """An answer on one line, cut only if it is too long to read."""
    line = printable(" ".join(answer.split()))
    return line if len(line) <= _MOST_SHOWN_CHARACTERS else line[:_MOST_SHOWN_CHARACTERS] + "…"


def _names(players: Iterable[Player]) -> str:
    *others, last = (player.name for player in players)
    return f"{', '.join(others)} and {last}" if others else last
