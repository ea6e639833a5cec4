"""The different hands that a deck can deal, and the tables that say what each of them makes."""

import array
import functools
import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from cardsim.errors import InputError
from cardsim.games.arithmetic.rules import Deck, Rules
from cardsim.model.program import LazyTable

BOUND = 2_000_000_000
"""In a study, no numerator or denominator on the way may pass this. Two such still multiply within a word."""
NO_NUMBER = -(2**31)
"""The nearest whole number of a hand that makes none."""
MOST_CARDS = 7
MOST_VALUE = 30_000
MOST_PACK = 1000

_TABLES = "cardsim.games.arithmetic.tables"
_MOST_NUMBERS = 5_000_000
_MOST_ENTRIES = 100_000_000
_MOST_SECONDS = 1800
_HAND_SECONDS = (0, 1e-7, 3e-7, 1e-6, 6e-6, 1e-4, 3e-3, 0.1)
"""Roughly the time to solve so many cards with four operations and fractions."""


class AnswerRow(NamedTuple):
    """A row of answers has an entry for each target, and then these two."""

    row_length: int
    reachable_column: int
    bounded_column: int


class DistinctHands(NamedTuple):
    """Hands of one size, and the targets that they are solved for."""

    cards: int
    values: tuple[int, ...]
    copies: tuple[int, ...] | None
    targets: tuple[int, ...] | range

    @classmethod
    def of(cls, deck: Deck, *, spare: bool = False) -> "DistinctHands":
        """A deck's. Chosen cards are a deck of their own, from which all are dealt."""
        if not deck.operands:
            return cls(deck.cards + spare, deck.values, deck.copies, deck.targets or deck.values)
        values = tuple(sorted(set(deck.operands)))
        return cls(len(deck.operands), values, tuple(map(deck.operands.count, values)), deck.targets or deck.values)

    @property
    def size(self) -> int:
        """How many there are."""
        return _count(self.cards, self.copies or (self.cards,) * len(self.values))

    @property
    def numbers(self) -> int:
        """How many there would be with no end to the copies. Each has a number below this."""
        return math.comb(len(self.values) + self.cards - 1, self.cards)

    @property
    def answer_row(self) -> "AnswerRow":
        """The layout of each hand's row in a table of `answers`."""
        return AnswerRow(len(self.targets) + 2, len(self.targets), len(self.targets) + 1)

    def numbering(self) -> list[list[int]]:
        """For each place in a hand, the term that each value adds to its number."""
        return [[math.comb(value + k, k + 1) for value in range(len(self.values))] for k in range(self.cards)]

    def table(self, name: str) -> LazyTable:
        """One of `tables` that needs no rules."""
        return LazyTable(f"{_TABLES}:{name}", (self._replace(targets=()),))

    def answers(self, rules: Rules, *, counted: bool) -> LazyTable:
        """What each makes of each target: its nearest number, or its `counted` solutions. Too much work is an error."""
        steps = sum(2 - (name in ("add", "multiply")) for name in rules.operations)
        seconds = self.size * _HAND_SECONDS[self.cards] * max(1, steps / 6) ** (self.cards - 2)
        seconds *= (4 if counted else 1) / (1 if rules.intermediates == "fractions" else 8)
        if self.numbers > _MOST_NUMBERS or self.size * len(self.targets) > _MOST_ENTRIES or seconds > _MOST_SECONDS:
            raise InputError(
                f"{self.size:,} different hands of {self.cards} cards, for {len(self.targets):,} targets, are too many "
                "to solve: take fewer cards, values, targets or operations"
            )
        return LazyTable(f"{_TABLES}:answers", (self, rules, counted))

    def may_be_bounded(self, rules: Rules) -> bool:
        """Whether a search could be cut. A step's numerator and denominator add up to at most its operands' product."""
        joins, copies = "concatenate" in rules.operations, self.copies or [self.cards] * len(self.values)
        sizes = (
            [10 ** len(str(value)) if joins else value + 1] * n for value, n in zip(self.values, copies, strict=True)
        )
        largest = math.prod(sorted(itertools.chain(*sizes))[-self.cards :])
        return "power" in rules.operations or largest > BOUND or self.cards + (len(rules.operations) > 4) >= MOST_CARDS


def words(numbers: Iterable[int]) -> bytes:
    """A table of 64-bit entries."""
    return array.array("q", numbers).tobytes()


@functools.lru_cache(maxsize=64)
def _count(cards: int, copies: tuple[int, ...]) -> int:
    ways = [1] + [0] * cards
    for most in copies:
        ways = [sum(ways[max(0, size - most) : size + 1]) for size in range(cards + 1)]
    return ways[cards]
