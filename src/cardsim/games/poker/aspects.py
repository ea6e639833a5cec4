"""What a poker function can look at, and what that obliges an enumeration to tell apart.

Every function declares its aspects in `Function.looks_at`. The less that a scenario's functions look at, the more
deals an enumeration may count as one:

| a function declares | so an enumeration must                                         |
|---------------------|----------------------------------------------------------------|
| `POT`               | find who wins. It may sum over the ranges and deal no hands    |
| `hand(seat)`        | deal that hand, but may ignore order and the names of suits    |
| `BOARD`             | deal the board, likewise                                       |
| `CARDS`             | deal every hand and the board, likewise                        |
| `street(3)`         | keep the flop apart from the rest, which it does not look at   |
| `named_suit(suit)`  | never exchange that suit for another                           |
| `membership(hands)` | exchange only the suits that the range treats alike            |
| anything else       | go through every order of the cards, and exchange no suits     |
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cardsim.model.cards import Suit
from cardsim.query.functions import Aspect

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

POT = Aspect("who takes the pot")
CARDS = Aspect("the cards of the hands and the board, whatever their order and the names of their suits")
BOARD = Aspect("the cards of the board, whatever their order and the names of their suits")


@dataclass(frozen=True)
class _Hand(Aspect):
    seat: int


@dataclass(frozen=True)
class _Street(Aspect):
    cards: int


@dataclass(frozen=True)
class _NamedSuit(Aspect):
    suit: Suit


@dataclass(frozen=True)
class _Membership(Aspect):
    hands: "Range"


def hand(seat: int) -> Aspect:
    """The cards of one player, whatever their order and the names of their suits."""
    return _Hand(f"the cards of p{seat + 1}", seat)


def street(cards: int) -> Aspect:
    """Which cards come first: so many of the board, or of each hand in a game with no board. The flop is 3."""
    return _Street(f"which cards are the first {cards}", cards)


def named_suit(suit: Suit) -> Aspect:
    """Which cards are of one particular suit."""
    return _NamedSuit(f"which cards are {suit.name.lower()}", suit)


def membership(hands: "Range") -> Aspect:
    """Whether a hand lies in a range. That names whichever suits the range treats differently."""
    return _Membership("whether a hand lies in this range", hands)


ALL_SUITS = frozenset(map(named_suit, Suit))


def board_depth(calls: Iterable[Collection[Aspect]], board_cards: int) -> int:
    """How many of the board's cards some calls look at, given the aspects of each. A street is as far as one looks."""
    depth = 0
    for aspects in calls:
        distinctions = Distinctions.of(aspects)
        if distinctions.sees_board or POT in aspects:
            depth = max(depth, *(distinctions.streets or [board_cards]))
    return min(depth, board_cards)


class Distinctions(NamedTuple):
    """What an enumeration must tell apart, so that each function has one value for all the deals it counts as one."""

    cards: bool
    """False if nothing matters but who takes the pot."""
    streets: tuple[int, ...]
    """The number of cards on each street that matters, in rising order."""
    suits: frozenset[Suit]
    """The suits that must not be exchanged."""
    ranges: "tuple[Range, ...]"
    """The ranges that an exchange of suits must leave as they are."""
    order: bool
    """True if the position of every card matters."""
    holders: frozenset[Aspect]
    """Whose cards matter: `CARDS`, or any of `BOARD` and `hand`."""

    @property
    def sees_board(self) -> bool:
        """Whether the board's cards matter."""
        return not self.holders.isdisjoint((CARDS, BOARD))

    def sees_hand(self, seat: int) -> bool:
        """Whether a player's cards matter."""
        return not self.holders.isdisjoint((CARDS, hand(seat)))

    @classmethod
    def of(cls, aspects: Collection[Aspect]) -> "Distinctions":
        """The distinctions that some aspects need. `WHOLE_DEAL`, or an aspect not defined here, needs them all."""
        streets, suits, ranges, holders = set[int](), set[Suit](), [], set[Aspect]()
        for aspect in aspects:
            if isinstance(aspect, _Street):
                streets.add(aspect.cards)
            elif isinstance(aspect, _NamedSuit):
                suits.add(aspect.suit)
            elif isinstance(aspect, _Membership):
                ranges.append(aspect.hands)
            elif isinstance(aspect, _Hand) or aspect in (CARDS, BOARD):
                holders.add(aspect)
            elif aspect != POT:
                return cls(True, (), frozenset(Suit), (), order=True, holders=frozenset([CARDS]))
        cards = any(aspect != POT for aspect in aspects)
        return cls(cards, tuple(sorted(streets)), frozenset(suits), tuple(ranges), False, frozenset(holders))
