"""Run a game for the table: keep the clock, move for the computers, and say what is happening."""

import random
from collections.abc import Iterable
from typing import Literal, NamedTuple

from cardsim.errors import printable
from cardsim.games.arithmetic.knock.game import Game, Player, Round
from cardsim.games.arithmetic.knock.models import MOST_SOLUTIONS, PATIENCE_MS
from cardsim.games.arithmetic.rules.checker import Verdict
from cardsim.gui.computer import Computer
from cardsim.gui.search import Search, with_spare
from cardsim.gui.setup import Chosen, Setup

PAUSE_MS = 2000
"""A computer waits so long before it picks or answers, so that people can follow."""
HURRY = 5
"""The clock runs so many times as fast once only computers have yet to knock."""
_MOST_SHOWN_CHARACTERS = 140
_TYPED = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^", "root": "root(2, 9)"}


class News(NamedTuple):
    """What the table is told."""

    headline: str
    detail: str = ""
    tone: Literal["plain", "right", "wrong"] = "plain"


class Host:
    """Each move is passed to `game`, which has the rules."""

    def __init__(self, setup: Setup, seed: int | None) -> None:
        self.setup = setup
        self.game = Game((seat.name for seat in setup.seats), setup.settings, seed)
        self.seats = dict(zip(self.game.players, setup.seats, strict=True))
        # The computers draw from a stream of their own, so that a seed deals the same cards whoever plays.
        below = random.Random(None if seed is None else f"computers {seed}").randrange
        self.computers = {player: Computer(seat.style, below) for player, seat in self.seats.items() if seat.style}
        self.elapsed_ms = 0
        self.aloud = False
        """Whether the human who must answer says it, rather than types it."""
        self._paused_ms = 0
        self._search: Search | None = None
        self._answer: str | None = ""
        """The last answer; None if it was given aloud."""
        self._returned: News | None = None
        """Why the answer that was last typed went back to its player."""

    @property
    def dealing(self) -> bool:
        """The cards stay down and the clock stands until the computers have the solutions that their model needs."""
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
    def tally(self) -> str:
        """A few words on the game so far."""
        settings = self.game.settings
        fate = "loses" if settings.ending == "one_loser" else "is out"
        return f"Whoever reaches {settings.limit} {fate}"

    def deal(self, chosen: Chosen) -> None:
        """Start a round. If only solvable deals will do and none is found, raise `InputError`."""
        this = self.game.deal(*chosen)
        self._returned = None
        self.elapsed_ms = self._paused_ms = 0
        if any(player in self.computers for player in self.game.active):
            self._search = Search(this.puzzle, limit=MOST_SOLUTIONS)
            self.advance(0)

    def knock(self, player: Player) -> None:
        """A human's knock. One that is early, late or repeated is passed over, as it would be at a table."""
        if self.game.phase == "knocking" and not self.dealing and player in self._humans_waiting:
            self.game.knock(player)

    def pick(self, player: Player) -> None:
        """A human's pick. One who did not knock is passed over."""
        if self.choosing and player in self._round.knocks:
            self._pick(player)

    def give_up(self) -> None:
        """End the knocking, as the timer would."""
        self.game.time_up()

    def answer(self, text: str) -> None:
        """Give the answer of the player who was picked. One that cannot be parsed goes back, and costs nothing."""
        if text and not (verdict := self.game.check(text)).readable:
            self._returned = unreadable(verdict)
        else:
            self._answer = text.strip()
            self.game.answer(text)

    def mark(self, *, right: bool) -> None:
        """Take the table's word on an answer that was given aloud."""
        self._answer = None
        self.game.mark(right=right)

    def answer_aloud(self, aloud: bool) -> None:
        """Change between saying this answer and typing it."""
        self.aloud, self._returned = aloud, None

    def advance(self, ms: int) -> None:
        """Let time pass."""
        if self.dealing:
            self._show_computers()
        elif self.game.phase == "knocking":
            self._run_clock(ms if self._humans_waiting else ms * HURRY)
        elif self.game.phase in ("picking", "answering") and not (self.choosing or self.answering):
            self._paused_ms += ms
            if self._paused_ms >= PAUSE_MS:
                self._move_computer()

    def stop(self) -> None:
        """End any search."""
        if self._search:
            self._search.stop()

    @property
    def news(self) -> News:
        """What has just happened, or what must happen next."""
        this = self.game.round
        if this is None:
            return News("Ready to play", "Knock with your key when you can make the target, or dare to pretend.")
        if self.dealing:
            return News("Shuffling…")
        if this.outcome:
            return self._result(this)
        if this.picked:
            if self.answering:
                question = f"{this.picked.name}, how do you make {this.puzzle.target}?"
                return self._returned or News(question, self._how_to_answer)
            return News(
                f"{this.picked.name} turns up the spare card…"
                if this.spare_shown
                else f"{this.picked.name} must answer…"
            )
        if this.picker:
            if self.choosing:
                return News(f"{this.picker.name}, pick who must answer", "Click a player, or press their number.")
            return News(f"{this.picker.name} is picking…")
        knocked = f"Knocked: {', '.join(player.name for player in this.knocks)}" if this.knocks else ""
        return News(f"Who can make {this.puzzle.target}?", knocked or "Knock with your key.")

    @property
    def _round(self) -> Round:
        assert self.game.round
        return self.game.round

    @property
    def _how_to_answer(self) -> str:
        if self.aloud:
            return "Say it aloud. The table marks it right or wrong."
        signs = [_TYPED[name] for name in self._round.puzzle.rules.operations if name in _TYPED]
        return (
            f"Type your answer below, with  {'  '.join(signs)}  and brackets." if signs else "Type your answer below."
        )

    @property
    def _humans_waiting(self) -> list[Player]:
        return [player for player in self.game.waiting if player not in self.computers]

    def _pick(self, player: Player) -> None:
        self.game.pick(player)
        self.aloud = self.seats[player].aloud

    def _show_computers(self) -> None:
        if self._search and (findings := self._search.poll()):
            self._search = None
            for computer in self.computers.values():
                computer.look(findings.solutions, len(self._round.puzzle.operands), self._round.face_down)

    def _run_clock(self, ms: int) -> None:
        timer = self.game.settings.timer
        end = round(timer * 1000) if timer else None if self._humans_waiting else max(PATIENCE_MS, self.elapsed_ms)
        now = self.elapsed_ms + ms if end is None else min(self.elapsed_ms + ms, end)
        plans = {one: self.computers[one].thoughts.knock for one in self.game.waiting if one in self.computers}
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
        this = self._round
        if this.picked is None:
            assert this.picker
            self._pick(self.computers[this.picker].pick(this.knocks))
        elif self._search:
            if not (findings := self._search.poll()):
                return
            self._search = None
            self.answer(self.computers[this.picked].answer_with_spare(findings.solutions))
        elif (text := self.computers[this.picked].answer(self.elapsed_ms)) or this.spare is None:
            self.answer(text)
        else:
            self._search = Search(with_spare(this.puzzle, self.game.show_spare()), limit=MOST_SOLUTIONS)
        self._paused_ms = 0

    def _result(self, this: Round) -> News:
        assert this.outcome
        verdict, penalised = this.outcome
        if verdict is None or this.picked is None:
            return News("Nobody knocked", "The round does not count.")
        name = this.picked.name
        if self._answer is None:
            said, judged = f"{name} answers aloud", f"The table marks it {'right' if verdict else 'wrong'}. "
        elif self._answer:
            said = f"{name} answers {as_shown(self._answer)}"
            judged = f"{'Right' if verdict else 'Wrong'}: {verdict.reason}. "
        else:
            said, judged = f"{name} {'was bluffing' if this.picked in self.computers else 'has no answer'}", ""
        judged += f"A penalty point for {_names(penalised)}."
        if winners := self.game.winners:
            losers = [player for player in self.game.players if player not in winners]
            ending = f"{_names(winners)} {'wins' if len(winners) == 1 else 'win'}!"
            if len(winners) > 2:
                ending = f"{_names(losers)} {'loses' if len(losers) == 1 else 'lose'}, and the rest win!"
            return News(ending, f"{said}. {judged}")
        if out := [player for player in penalised if player not in self.game.active]:
            judged += f" {_names(out)} {'is' if len(out) == 1 else 'are'} out."
        return News(said, judged, "right" if verdict else "wrong")


def unreadable(verdict: Verdict) -> News:
    """What to tell a player whose answer cannot be parsed."""
    return News(
        "That cannot be read", f"{verdict.reason[0].upper()}{verdict.reason[1:]}. Change it: this costs nothing."
    )


def as_shown(answer: str) -> str:
    """An answer on one line, cut only if it is too long to read."""
    line = printable(" ".join(answer.split()))
    return line if len(line) <= _MOST_SHOWN_CHARACTERS else line[:_MOST_SHOWN_CHARACTERS] + "…"


def _names(players: Iterable[Player]) -> str:
    *others, last = (player.name for player in players)
    return f"{', '.join(others)} and {last}" if others else last
