"""The rules of a whole game, apart from any screen or clock."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cardsim.errors import InputError, offer, quote
from cardsim.games.arithmetic.rules import STANDARD, Deck, Rules, operation_named, within
from cardsim.games.arithmetic.rules.checker import Verdict, check
from cardsim.games.arithmetic.rules.notation import CardLike, Cards, given_hand, given_target
from cardsim.games.arithmetic.solver.puzzle import Puzzle
from cardsim.games.arithmetic.solver.search import Search, plain_rules

ENDINGS = ("one_loser", "elimination")
MAX_PLAYERS = 12
MAX_LIMIT = 100
_MOST_DEALS_TRIED = 5000
_MOST_STEPS_IN_ALL = 2_000_000
_MOST_STEPS_A_DEAL = 200_000
"""Where only solvable deals will do, one that takes longer to solve is passed over."""

Phase = Literal["between rounds", "knocking", "picking", "answering", "over"]


@dataclass(eq=False)
class Player:
    """Someone at the table, with their penalty points."""

    name: str
    points: int = 0


@dataclass(frozen=True)
class Settings:
    """How a game is played. Bad ones raise `InputError`.

    Attributes:
        ending: `one_loser` ends the game when anyone reaches the limit. With `elimination` they are out.
        limit: Of penalty points.
        timer: The seconds that a round may last. Whoever keeps the clock calls `Game.time_up`.
        barred: For each round, in a cycle or `at_random`, the operations that it does not allow.
        face_down: How many cards stay hidden until someone must answer.
        spare: There is one more card, which the player who must answer may turn up and use.
        solvable_only: Deal again until the cards can make the target, without the spare and the barred operations.
    """

    ending: str = "one_loser"
    limit: int = 3
    timer: float | None = None
    barred: Sequence[Sequence[str]] = ((),)
    at_random: bool = False
    face_down: int = 0
    spare: bool = False
    rules: Rules = STANDARD.rules
    deck: Deck = STANDARD.deck
    solvable_only: bool = False

    def __post_init__(self) -> None:
        if self.ending not in ENDINGS:
            raise InputError(f"unknown ending {quote(str(self.ending))}{offer(str(self.ending), ENDINGS)}")
        if self.timer is not None and not self.timer > 0:
            raise InputError(f"the timer must be a number of seconds above 0, not {self.timer!r}")
        within(self.limit, 1, MAX_LIMIT, "the limit")
        within(self.face_down, 0, self.deck.cards, "the number of cards face down")
        self.deck.check(spare=self.spare)
        rounds = ([names] if isinstance(names, str) else names for names in self.barred)
        object.__setattr__(self, "barred", tuple(tuple(map(operation_named, names)) for names in rounds) or ((),))


class Outcome(NamedTuple):
    """How a round ended."""

    verdict: Verdict | None
    """None if nobody knocked."""
    penalised: tuple[Player, ...]


@dataclass
class Round:
    """One deal, as far as it has gone."""

    number: int
    """From 1."""
    puzzle: Puzzle
    """Its rules lack the barred operations."""
    barred: tuple[str, ...]
    spare: int | None
    face_down: int
    """So many of the last cards are still hidden."""
    knocks: list[Player] = field(default_factory=list)
    """In their order."""
    picker: Player | None = None
    picked: Player | None = None
    spare_shown: bool = False
    outcome: Outcome | None = None


class Game:
    """A game among two or more players. A move that the rules do not allow raises `InputError`.

    >>> game = Game(["Ann", "Bo", "Cy"])
    >>> _ = game.deal([1, 2, 3, 4], 10)
    >>> game.knock("Ann")
    >>> game.player_count, game.waiting_count
    (3, 2)
    >>> game.knock("Cy")
    >>> game.pick("Ann")
    >>> game.answer("1 + 2 + 3 + 4").penalised
    (Player(name='Bo', points=1),)
    """

    def __init__(
        self, players: Iterable[Player | str], settings: Settings | None = None, seed: int | None = None
    ) -> None:
        self.players = [player if isinstance(player, Player) else Player(player) for player in players]
        self.settings = settings or Settings()
        self.phase: Phase = "between rounds"
        self.round: Round | None = None
        self.below: Callable[[int], int] = random.Random(seed).randrange
        """Draws a number from 0 up to its argument."""
        within(len(self.players), 2, MAX_PLAYERS, "the number of players")
        if len({player.name for player in self.players}) < len(self.players):
            raise InputError("two players have the same name")

    @property
    def active(self) -> list[Player]:
        """Those who are below the limit."""
        return [player for player in self.players if player.points < self.settings.limit]

    @property
    def waiting(self) -> list[Player]:
        """Those of them who have not knocked in this round."""
        return [player for player in self.active if not (self.round and player in self.round.knocks)]

    @property
    def player_count(self) -> int:
        """How many players are still in."""
        return len(self.active)

    @property
    def waiting_count(self) -> int:
        """How many of them have not yet knocked."""
        return len(self.waiting)

    @property
    def winners(self) -> list[Player]:
        """Nobody until the game is over."""
        return self.active if self.phase == "over" else []

    def deal(self, cards: Cards | None = None, target: CardLike | None = None) -> Round:
        """Start a round. Cards or a target that are given take the place of those that are dealt.

        With `solvable_only`, it raises `InputError` if some seconds of search find no solvable deal. Where both the
        cards and the target are given, they stand as they are.
        """
        if self.phase != "between rounds":
            raise InputError(f"cards cannot be dealt while the game is {self.phase}")
        settings, number = self.settings, self.round.number + 1 if self.round else 1
        barred = settings.barred[
            self.below(len(settings.barred)) if settings.at_random else (number - 1) % len(settings.barred)
        ]
        target = None if target is None else given_target(target)
        hand = None if cards is None else given_hand(cards, target)
        puzzle, spare = self._draw(hand, target, settings.rules.without(*barred))
        self.round = Round(number, puzzle, tuple(barred), spare, min(settings.face_down, len(puzzle.operands)))
        self.phase = "knocking"
        return self.round

    def knock(self, player: Player | str) -> None:
        """Claim to have a solution. When only one has not, that player must pick."""
        this, player = self._during("knocking", "knock"), self._player(player)
        if player not in self.waiting:
            raise InputError(f"{quote(player.name)} has knocked already, or is out")
        this.knocks.append(player)
        if self.waiting_count == 1:
            self.time_up()

    def time_up(self) -> None:
        """End the knocking: the timer has run out, or the table gives up.

        If nobody has knocked, the round is void. Otherwise all who have not are in danger, and one of them picks:
        the first from the seat that has the lead, which moves on with each round.
        """
        this = self._during("knocking", "stop the knocking")
        if not this.knocks:
            self._end_round(this, Outcome(None, ()))
            return
        this.picker = min(self.waiting, key=lambda one: (self.players.index(one) + 1 - this.number) % len(self.players))
        self.phase = "picking"

    def pick(self, player: Player | str) -> None:
        """Choose who must answer. Any cards that were face down are turned up."""
        this, player = self._during("picking", "pick"), self._player(player)
        if player not in this.knocks:
            raise InputError(f"{quote(player.name)} has not knocked, so cannot be picked")
        this.picked, this.face_down, self.phase = player, 0, "answering"

    def show_spare(self) -> int:
        """Turn up the spare card. The answer may then use it as well as the others."""
        this = self._during("answering", "turn up the spare card")
        if this.spare is None:
            raise InputError("this game has no spare card")
        this.spare_shown = True
        return this.spare

    def check(self, text: str) -> Verdict:
        """Judge an answer without giving it. One that is not `readable` can then go back to its player."""
        this = self._during("answering", "answer")
        puzzle, spare = this.puzzle, this.spare if this.spare_shown else None
        return check(text, puzzle.operands, puzzle.target, puzzle.rules, spare)

    def answer(self, text: str) -> Outcome:
        """A right answer costs each player who did not knock a point. A wrong one, or none, costs the one picked."""
        return self._settle(self.check(text))

    def mark(self, *, right: bool) -> Outcome:
        """Take the table's word on an answer that was given aloud. It costs what a typed one would."""
        return self._settle(Verdict(bool(right), "the table marked it so"))

    def _draw(self, hand: Sequence[int] | None, target: int | None, rules: Rules) -> tuple[Puzzle, int | None]:
        """A puzzle, and the spare card."""
        settings, steps = self.settings, 0
        for _ in range(_MOST_DEALS_TRIED):
            dealt = settings.deck.deal(self.below, spare=settings.spare)
            puzzle = Puzzle(hand or dealt.cards, dealt.target if target is None else target, rules)
            if not settings.solvable_only or (hand and target is not None):
                return puzzle, dealt.spare
            for tried in dict.fromkeys((plain_rules(rules), rules)):
                search = Search(tried, _MOST_STEPS_A_DEAL, enough=1)
                if search.solutions(tuple(sorted(puzzle.operands)), puzzle.target):
                    return puzzle, dealt.spare
                steps += search.steps
            if steps > _MOST_STEPS_IN_ALL:
                break
        raise InputError("no solvable deal was found: try again, change the rules, or allow any deal")

    def _settle(self, verdict: Verdict) -> Outcome:
        this = self._during("answering", "answer")
        return self._end_round(this, Outcome(verdict, tuple(self.waiting if verdict else filter(None, [this.picked]))))

    def _end_round(self, this: Round, outcome: Outcome) -> Outcome:
        this.outcome, this.face_down = outcome, 0
        for player in outcome.penalised:
            player.points += 1
        needed = len(self.players) if self.settings.ending == "one_loser" else 2
        self.phase = "between rounds" if self.player_count >= needed else "over"
        return outcome

    def _during(self, phase: Phase, move: str) -> Round:
        if self.phase != phase or not self.round:
            raise InputError(f"nobody can {move} while the game is {self.phase}")
        return self.round

    def _player(self, wanted: Player | str) -> Player:
        for player in self.players:
            if wanted in (player, player.name):
                return player
        raise InputError(f"there is no player {quote(str(getattr(wanted, 'name', wanted)))} in this game")
