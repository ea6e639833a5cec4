"""Playing cards, and the rankings of poker hands."""

import operator
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

from cardsim.errors import InputError, quote
from cardsim.text.located import plain

VALUE_LETTERS = "23456789TJQKA"
"""The letters of the card values, from the two up to the ace."""
SUIT_SYMBOLS = "♠♥♦♣♤♡♢♧"

_VALUE_NAMES = "two three four five six seven eight nine ten jack queen king ace"
_VALUES = {letter: value for value, letter in enumerate(VALUE_LETTERS, 2)} | {"0": 10, "10": 10}


class Suit(IntEnum):
    """The four suits, in the order in which cards are numbered."""

    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    @property
    def letter(self) -> str:
        """`s`, `h`, `d` or `c`."""
        return self.name[0].lower()

    @classmethod
    def from_letter(cls, letter: str) -> "Suit":
        """The suit with this letter, in either case, or this symbol."""
        if letter not in _SUITS:
            raise InputError(f"{quote(str(letter))} is not a suit: the suits are s, h, d and c")
        return _SUITS[letter]


_SUITS = {letter: Suit(n % 4) for n, letter in enumerate("shdcSHDC" + SUIT_SYMBOLS)}


class HandRanking(IntEnum):
    """The nine kinds of poker hand, numbered from the best, as in the course whose file format cardsim reads.

    So a better hand compares as less: `HandRanking.FLUSH < HandRanking.PAIR`. To compare hands, use `strength`. In
    expressions a better hand is greater, so `rank(p1)` gives the `strength`.
    """

    STRAIGHT_FLUSH = 0
    FOUR_OF_A_KIND = 1
    FULL_HOUSE = 2
    FLUSH = 3
    STRAIGHT = 4
    THREE_OF_A_KIND = 5
    TWO_PAIR = 6
    PAIR = 7
    NOTHING = 8

    @property
    def strength(self) -> int:
        """0 for nothing, up to 8 for a straight flush."""
        return HandRanking.NOTHING - self

    def to_string(self) -> str:
        """Its name, as the course's `ranking_to_string` gives it. `str` gives its number.

        >>> HandRanking.FULL_HOUSE.to_string()
        'FULL_HOUSE'
        """
        return self.name


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """A card: a value from 2 to 14, and a suit. Anything else raises `InputError`.

    >>> ten = Card(10, Suit.DIAMONDS)
    >>> print(Card(Card.ACE, Suit.SPADES), ten, f"{ten:T}")
    As 0d Td
    >>> Card.from_letters("Td") == Card.from_letters("0", "d") == Card.from_number(34) == ten
    True
    """

    JACK: ClassVar[int] = 11
    QUEEN: ClassVar[int] = 12
    KING: ClassVar[int] = 13
    ACE: ClassVar[int] = 14

    value: int
    suit: Suit

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", _within(self.value, range(2, 15), "a card's value"))
        object.__setattr__(self, "suit", Suit(_within(self.suit, range(4), "a card's suit")))

    @classmethod
    def from_letters(cls, letters: str, suit_letter: str = "") -> "Card":
        """The card with this value and suit, given as one string or as two. The ten is `0`, `T` or `10`."""
        both = "".join(plain(f"{letters}{suit_letter}").split())
        if both[:-1].upper() not in _VALUES or both[-1] not in _SUITS:
            raise InputError(f"{quote(both)} is not a card: write a value and a suit, such as As, Td or 0d")
        return cls(_VALUES[both[:-1].upper()], Suit.from_letter(both[-1]))

    @classmethod
    def from_number(cls, number: int) -> "Card":
        """The card with this number: 0 is the two of spades, 12 their ace, and 51 the ace of clubs."""
        suit, rank = divmod(_within(number, range(52), "a card's number"), 13)
        return cls(rank + 2, Suit(suit))

    @property
    def number(self) -> int:
        """The card's number from 0 to 51. The suits go spades, hearts, diamonds, clubs, each from the two up."""
        return 13 * self.suit + self.value - 2

    @property
    def value_letter(self) -> str:
        """`2` to `9`, `0` for the ten, `J`, `Q`, `K` or `A`."""
        return "0" if self.value == 10 else VALUE_LETTERS[self.value - 2]

    @property
    def suit_letter(self) -> str:
        """`s`, `h`, `d` or `c`."""
        return self.suit.letter

    @property
    def name(self) -> str:
        """The card in words: `king of clubs`."""
        return f"{_VALUE_NAMES.split()[self.value - 2]} of {self.suit.name.lower()}"

    def __str__(self) -> str:
        return self.value_letter + self.suit_letter

    def __format__(self, spec: str) -> str:
        """A format that ends in `T` writes the ten as `T` instead of `0`.

        The rest of the format is that of a string.
        """
        letters = str(self).replace("0", "T") if spec.endswith("T") else str(self)
        return format(letters, spec.removesuffix("T"))

    def __repr__(self) -> str:
        return f"Card({self.value}, Suit.{self.suit.name})"


def _within(number: int, allowed: range, what: str) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__") or operator.index(number) not in allowed:
        raise InputError(f"{what} is a whole number from {allowed[0]} to {allowed[-1]}, not {number!r}")
    return operator.index(number)
