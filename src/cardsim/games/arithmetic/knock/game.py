"""The rules of a whole game, as a state machine. It has no screen and keeps no time."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cardsim.errors import InputError, offer, quote
from cardsim.games.arithmetic.rules.bounds import checked_integer
from cardsim.games.arithmetic.rules.checker import Verdict, check
from cardsim.games.arithmetic.rules.deck import Deck
from cardsim.games.arithmetic.rules.notation import CardLike, Cards, hand_from_argument, target_from_argument
from cardsim.games.arithmetic.rules.ruleset import STANDARD, Rules, operation_named
from cardsim.games.arithmetic.solver.puzzle import Puzzle
from cardsim.games.arithmetic.solver.search import SolutionSearch, simplified_rules

ENDINGS = ("one_loser", "elimination")
MAX_PLAYERS = 12
MAX_LIMIT = 100
MAX_TIMER_SECONDS = 3600
"""The longest timer that a study or the window accepts."""
_MOST_DEALS_TRIED = 5000
_MOST_STEPS_IN_ALL = 2_000_000
_MOST_STEPS_A_DEAL = 200_000
"""With `solvable_only`, a deal that takes more steps than this to solve is skipped."""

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
        limit: The number of penalty points at which a player loses.
        timer: The seconds that a round may last. Whoever keeps the clock calls `Game.time_up`.
        barred: Sets of operations to forbid. Each round takes the next set, in a cycle.
        at_random: Each round draws its set of barred operations at random instead.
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
        checked_integer(self.limit, 1, MAX_LIMIT, "the limit")
        checked_integer(self.face_down, 0, self.deck.cards, "the number of cards face down")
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
    """The state of one round."""

    number: int
    """The first round is number 1."""
    puzzle: Puzzle
    """The cards and the target, with the rules of this round: the barred operations are left out."""
    barred: tuple[str, ...]
    spare: int | None
    face_down: int
    """How many cards, at the end of the hand, are still hidden."""
    knocks: list[Player] = field(default_factory=list)
    """The players who have knocked, in the order in which they did."""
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
        """The source of randomness: `below(n)` returns an integer in `range(n)`."""
        checked_integer(len(self.players), 2, MAX_PLAYERS, "the number of players")
        if len({player.name for player in self.players}) < len(self.players):
            raise InputError("two players have the same name")

    @property
    def active(self) -> list[Player]:
        """The players who are still in the game, because their points are below the limit."""
        return [player for player in self.players if player.points < self.settings.limit]

    @property
    def waiting(self) -> list[Player]:
        """The active players who have not knocked in this round."""
        return [player for player in self.active if not (self.round and player in self.round.knocks)]

    @property
    def player_count(self) -> int:
        """How many players are still in."""
        return len(self.active)

    @property
    def waiting_count(self) -> int:
        """How many active players have not yet knocked."""
        return len(self.waiting)

    @property
    def winners(self) -> list[Player]:
        """The players who won. The list is empty until the game is over."""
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
        target = None if target is None else target_from_argument(target)
        hand = None if cards is None else hand_from_argument(cards, target)
        puzzle, spare = self._draw(hand, target, settings.rules.without(*barred))
        self.round = Round(number, puzzle, tuple(barred), spare, min(settings.face_down, len(puzzle.operands)))
        self.phase = "knocking"
        return self.round

    def knock(self, player: Player | str) -> None:
        """Claim to have a solution. When only one has not, that player must pick."""
        current, player = self._during("knocking", "knock"), self._player(player)
        if player not in self.waiting:
            raise InputError(f"{quote(player.name)} has knocked already, or is out")
        current.knocks.append(player)
        if self.waiting_count == 1:
            self.time_up()

    def time_up(self) -> None:
        """End the knocking, because the timer has run out or the players give up.

        If nobody has knocked, the round is void. Otherwise everyone who has not knocked risks a point, and one of them
        picks who must answer. That is the first of them counting from the lead seat, which moves on by one each round.
        """
        current = self._during("knocking", "stop the knocking")
        if not current.knocks:
            self._end_round(current, Outcome(None, ()))
            return
        current.picker = min(
            self.waiting, key=lambda one: (self.players.index(one) + 1 - current.number) % len(self.players)
        )
        self.phase = "picking"

    def pick(self, player: Player | str) -> None:
        """Choose who must answer. Any cards that were face down are turned up."""
        current, player = self._during("picking", "pick"), self._player(player)
        if player not in current.knocks:
            raise InputError(f"{quote(player.name)} has not knocked, so cannot be picked")
        current.picked, current.face_down, self.phase = player, 0, "answering"

    def show_spare(self) -> int:
        """Turn up the spare card. The answer may then use it as well as the others."""
        current = self._during("answering", "turn up the spare card")
        if current.spare is None:
            raise InputError("this game has no spare card")
        current.spare_shown = True
        return current.spare

    def check(self, text: str) -> Verdict:
        """Judge an answer without giving it. One that is not `readable` can then go back to its player."""
        current = self._during("answering", "answer")
        puzzle, spare = current.puzzle, current.spare if current.spare_shown else None
        return check(text, puzzle.operands, puzzle.target, puzzle.rules, spare)

    def answer(self, text: str) -> Outcome:
        """A right answer costs each player who did not knock a point. A wrong one, or none, costs the one picked."""
        return self._settle(self.check(text))

    def mark(self, *, right: bool) -> Outcome:
        """Record the players' verdict on an answer that was given aloud. The penalty is the same as for a typed one."""
        return self._settle(Verdict(bool(right), "the table marked it so"))

    def _draw(self, hand: Sequence[int] | None, target: int | None, rules: Rules) -> tuple[Puzzle, int | None]:
        """Deal a puzzle and a spare card. With `solvable_only`, deal again until the puzzle has a solution."""
        settings, steps = self.settings, 0
        for _ in range(_MOST_DEALS_TRIED):
            dealt = settings.deck.deal(self.below, spare=settings.spare)
            puzzle = Puzzle(hand or dealt.cards, dealt.target if target is None else target, rules)
            if not settings.solvable_only or (hand and target is not None):
                return puzzle, dealt.spare
            for tried in dict.fromkeys((simplified_rules(rules), rules)):
                search = SolutionSearch(tried, _MOST_STEPS_A_DEAL, enough=1)
                if search.solutions(tuple(sorted(puzzle.operands)), puzzle.target):
                    return puzzle, dealt.spare
                steps += search.steps
            if steps > _MOST_STEPS_IN_ALL:
                break
        raise InputError("no solvable deal was found: try again, change the rules, or allow any deal")

    def _settle(self, verdict: Verdict) -> Outcome:
        current = self._during("answering", "answer")
        return self._end_round(
            current, Outcome(verdict, tuple(self.waiting if verdict else filter(None, [current.picked])))
        )

    def _end_round(self, current: Round, outcome: Outcome) -> Outcome:
        current.outcome, current.face_down = outcome, 0
        for player in outcome.penalised:
            player.points += 1
        needed = len(self.players) if self.settings.ending == "one_loser" else 2
        self.phase = "between rounds" if self.player_count >= needed else "over"
        return outcome

    def _during(self, phase: Phase, move: str) -> Round:
        """The current round, if the game is in the phase that the move needs. Otherwise raise `InputError`."""
        if self.phase != phase or not self.round:
            raise InputError(f"nobody can {move} while the game is {self.phase}")
        return self.round

    def _player(self, wanted: Player | str) -> Player:
        for player in self.players:
            if wanted in (player, player.name):
                return player
        raise InputError(f"there is no player {quote(str(getattr(wanted, 'name', wanted)))} in this game")
