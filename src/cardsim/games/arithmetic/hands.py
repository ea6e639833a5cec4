"""The distinct hands that a deck can deal, and the lookup tables that say what each hand can make.

A hand is a multiset of values. Its *index* is its rank in the combinatorial number system: the sum of one binomial
coefficient for each card, taken in ascending order. Hands that need more copies of a value than the deck has are left
out of the tables, so a further table maps each index to the hand's row.
"""

import array
import functools
import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from cardsim.errors import InputError
from cardsim.games.arithmetic.rules.deck import Deck
from cardsim.games.arithmetic.rules.ruleset import Rules
from cardsim.model.program import LazyTable, SlowTable

BOUND = 2_000_000_000
"""In a study, no intermediate numerator or denominator may exceed this. The product of two then fits in 64 bits."""
NO_NUMBER = -(2**31)
"""Stands for the nearest whole number when a hand makes no whole number at all."""
MOST_CARDS, MOST_VALUE, MOST_PACK = 7, 30_000, 1000
"""A study's largest hand, card and pack. A single puzzle has the wider bounds in `rules/bounds.py`."""

_TABLES = "cardsim.games.arithmetic.tables"
_SOLVER_SOURCES = ("games/arithmetic", "jit")
_MOST_INDICES = 5_000_000
_MOST_ENTRIES = 100_000_000
_MOST_SECONDS = 1800
_HAND_SECONDS = (1e-7, 1e-7, 3e-7, 1e-6, 6e-6, 1e-4, 3e-3, 0.1)
"""By the number of cards, roughly the time to solve one hand with four operations and fractions."""
_QUICK_HAND_SECONDS = (1e-7, 1e-7, 2e-7, 5e-7, 2e-6, 1e-5, 5e-5, 1.5e-3)
"""The same for the solver's quick loops."""


class AnswerRow(NamedTuple):
    """The layout of a row of answers: a column for each target, and then two more columns."""

    row_length: int
    reachable_column: int
    bounded_column: int


class DistinctHands(NamedTuple):
    """All the distinct hands of one size from a deck, and the targets that they are solved for."""

    cards: int
    values: tuple[int, ...]
    copies: tuple[int, ...] | None
    targets: tuple[int, ...] | range

    @classmethod
    def of(cls, deck: Deck, *, spare: bool = False) -> "DistinctHands":
        """The hands of a deck. If the user chose the cards, those cards are the only hand."""
        if not deck.operands:
            return cls(deck.cards + spare, deck.values, deck.copies, deck.targets or deck.values)
        values = tuple(sorted(set(deck.operands)))
        return cls(len(deck.operands), values, tuple(map(deck.operands.count, values)), deck.targets or deck.values)

    @property
    def size(self) -> int:
        """How many distinct hands there are."""
        return _count_hands(self.cards, self.copies or (self.cards,) * len(self.values))

    @property
    def index_count(self) -> int:
        """How many hands there would be with unlimited copies. Every hand's index is less than this."""
        return math.comb(len(self.values) + self.cards - 1, self.cards)

    @property
    def answer_row(self) -> AnswerRow:
        """The layout of each hand's row in a table of `answers`."""
        return AnswerRow(len(self.targets) + 2, len(self.targets), len(self.targets) + 1)

    def index_terms(self) -> list[list[int]]:
        """What a card adds to its hand's index, by its position in the sorted hand and then by its value's position."""
        return [[math.comb(value + k, k + 1) for value in range(len(self.values))] for k in range(self.cards)]

    def table(self, name: str) -> LazyTable:
        """The table that the function of this name in `tables` makes.

        It depends on neither the rules nor the targets.
        """
        return LazyTable(f"{_TABLES}:{name}", (self._replace(targets=()),))

    def answers(self, rules: Rules, *, counted: bool) -> SlowTable:
        """The table of the nearest number that each hand makes to each target, or if `counted`, of its solutions.

        If making the table would take too much time or memory, this raises `InputError`.
        """
        steps = sum(2 - (name in ("add", "multiply")) for name in rules.operations)
        seconds = _HAND_SECONDS[self.cards] * (4 if counted else 1) / (1 if rules.intermediates == "fractions" else 8)
        if can_use_quick_loops(rules, counted=counted):
            seconds = _QUICK_HAND_SECONDS[self.cards]
        seconds *= self.size * max(1, steps / 6) ** (self.cards - 2)
        if self.index_count > _MOST_INDICES or self.size * len(self.targets) > _MOST_ENTRIES or seconds > _MOST_SECONDS:
            raise InputError(
                f"{self.size:,} different hands of {self.cards} cards, for {len(self.targets):,} targets, are too many "
                "to solve: take fewer cards, values, targets or operations"
            )
        shape = self.size, self.answer_row.row_length
        return SlowTable(f"{_TABLES}:solver", (self, rules, counted), *shape, seconds / self.size, _SOLVER_SOURCES)

    def may_be_bounded(self, rules: Rules) -> bool:
        """Whether `BOUND`, or the room that the solver has, could cut the search short for some hand.

        Take the size of a fraction to be its numerator plus its denominator. With + - * /, the size of a result is at
        most the product of the sizes of its operands, so the largest cards give a bound on every step.
        """
        joins, copies = "concatenate" in rules.operations, self.copies or [self.cards] * len(self.values)
        sizes = (
            [10 ** len(str(value)) if joins else value + 1] * n for value, n in zip(self.values, copies, strict=True)
        )
        largest = math.prod(sorted(itertools.chain(*sizes))[-self.cards :])
        return "power" in rules.operations or largest > BOUND or self.cards + (len(rules.operations) > 4) >= MOST_CARDS


def can_use_quick_loops(rules: Rules, *, counted: bool) -> bool:
    """Whether `kernels/solving_whole.py` applies. It needs whole steps, no powers or roots, and no counting."""
    return not (counted or rules.intermediates == "fractions" or {"power", "root"} & set(rules.operations))


def pack_int64(numbers: Iterable[int]) -> bytes:
    """The numbers as the bytes of a table of 64-bit integers."""
    return array.array("q", numbers).tobytes()


@functools.lru_cache(maxsize=64)
def _count_hands(cards: int, copies: tuple[int, ...]) -> int:
    """Count the multisets of a size that take no more than the given copies of each value."""
    ways = [1] + [0] * cards
    for most in copies:
        ways = [sum(ways[max(0, size - most) : size + 1]) for size in range(cards + 1)]
    return ways[cards]
