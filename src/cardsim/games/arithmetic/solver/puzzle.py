"""`Puzzle`: some cards, a target, and the questions that can be asked about them."""

import dataclasses
import random
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from cardsim.games.arithmetic.rules.bounds import MAX_CARDS, checked_integer
from cardsim.games.arithmetic.rules.checker import Verdict, check
from cardsim.games.arithmetic.rules.notation import CardLike, Cards, hand_from_argument, target_from_argument
from cardsim.games.arithmetic.rules.ruleset import STANDARD, Rules, preset_named
from cardsim.games.arithmetic.solver.formulas import Formula
from cardsim.games.arithmetic.solver.search import (
    DEFAULT_STEPS,
    MAX_STEPS,
    SolutionSearch,
    keep_simplest,
    simplified_rules,
)

MAX_LIMIT = 10**9
_MOST_CARDS_LISTED_IN_FULL = 6
"""Listing all the solutions of this many cards takes about a second. With more cards it may take hours."""
_NEAR_MISS_DISTANCE = 100
"""With a large hand, the numbers this close to the target are tried before all reachable numbers are listed."""

_Item = TypeVar("_Item")


class Found(list[_Item], Generic[_Item]):
    """A list of what a search found.

    Attributes:
        caveat: Empty if the search was complete. Otherwise it says which bound cut the search short.
        out_of_steps: Whether a higher `max_steps` might find more.
        left_out: How many more were found, and then cut by a `limit`.
    """

    def __init__(self, items: Iterable[_Item], search: SolutionSearch, limit: int | None = None) -> None:
        super().__init__(items)
        self.caveat, self.out_of_steps = ", and ".join(search.bounds), search.out_of_steps
        self.left_out = 0 if limit is None else max(0, len(self) - limit)
        del self[len(self) - self.left_out :]


class Miss(NamedTuple):
    """A whole number near the target, and a simple way to make it."""

    value: int
    solution: str


@dataclasses.dataclass(frozen=True)
class Puzzle:
    """Operands, a target, and the `Rules` or the name of a preset. Bad ones raise `InputError`.

    A card is a number, a `Card` or text such as `K` or `Qh`, and the operands may be one text. Each search stops after
    `max_steps`, which by default is some seconds.

    >>> puzzle = Puzzle([1, 3, 4, 6], 24)
    >>> puzzle.solutions()
    ['6 / (1 - 3 / 4)']
    >>> puzzle.check("4 * 6")
    Verdict(right=False, reason='it leaves out the 1 and the 3')
    >>> Puzzle("As 2h Jd Kc", 24).operands
    (1, 2, 11, 13)
    """

    operands: tuple[int, ...]
    target: int
    rules: Rules

    def __init__(self, operands: Cards, target: CardLike, rules: Rules | str = STANDARD.rules) -> None:
        object.__setattr__(self, "target", target_from_argument(target))
        object.__setattr__(self, "rules", rules if isinstance(rules, Rules) else Rules.preset(rules))
        preset = None if isinstance(rules, Rules) else rules
        object.__setattr__(self, "operands", hand_from_argument(operands, self.target, preset))

    @classmethod
    def random(cls, cards: int | None = None, rules: Rules | str = STANDARD.rules, seed: int | None = None) -> "Puzzle":
        """Cards and a target from four each of 1 to 10; or from a preset's deck, if `rules` names one."""
        deck, rules = (STANDARD.deck, rules) if isinstance(rules, Rules) else preset_named(rules)
        if cards is not None:
            deck = dataclasses.replace(deck, cards=checked_integer(cards, 1, MAX_CARDS, "the number of cards"))
        deck.check()
        deal = deck.deal(random.Random(seed).randrange)
        return cls(deal.cards, deal.target, rules)

    def solutions(self, *, limit: int | None = None, max_steps: int = DEFAULT_STEPS) -> Found[str]:
        """Every distinct solution, the simplest first. With a `limit`, at most that many.

        With more than six cards the search stops as soon as it reaches the limit. So `limit=1` is quick, but may not
        give the simplest solution.
        """
        limit = None if limit is None else checked_integer(limit, 1, MAX_LIMIT, "the limit")
        large = len(self.operands) > _MOST_CARDS_LISTED_IN_FULL
        found: dict[int, Formula] = {}
        if large and simplified_rules(self.rules) != self.rules:
            search = self._search(simplified_rules(self.rules), max_steps, limit or 1)
            keep_simplest(found, search.solutions(self._hand, self.target))
        ended_early = limit is not None and len(found) >= limit
        if not ended_early:
            search = self._search(self.rules, max_steps, limit if large else None)
            keep_simplest(found, search.solutions(self._hand, self.target))
            ended_early = search.ended_early
        solutions = Found([formula.text for formula in sorted(found.values())], search, limit)
        if ended_early and not search.out_of_steps:
            solutions.caveat, solutions.left_out = "the search ended at the limit", 0
        return solutions

    def targets(self, *, limit: int | None = None, max_steps: int = DEFAULT_STEPS) -> Found[int]:
        """Every whole number that the operands can make, in ascending order. With a `limit`, at most that many."""
        limit = None if limit is None else checked_integer(limit, 1, MAX_LIMIT, "the limit")
        search = self._search(self.rules, max_steps)
        return Found(search.targets(self._hand), search, limit)

    def nearest_misses(self, *, max_steps: int = DEFAULT_STEPS) -> Found[Miss]:
        """The nearest whole number to the target that can be made, or both if two tie.

        That may be the target itself.
        """
        large = len(self.operands) > _MOST_CARDS_LISTED_IN_FULL
        if large and ((misses := self._near_misses(max_steps)) or misses.out_of_steps):
            return misses
        search = self._search(self.rules, max_steps)
        targets = search.targets(self._hand)
        least = min((abs(value - self.target) for value in targets), default=0)
        nearest = [value for value in targets if abs(value - self.target) == least]
        enough = 1 if large else None
        ways = {value: self._search(self.rules, max_steps, enough).solutions(self._hand, value) for value in nearest}
        return Found([Miss(value, found[0].text) for value, found in ways.items() if found], search)

    def check(self, answer: str) -> Verdict:
        """Judge an answer with exact arithmetic. The verdict is truthy if the answer is right, and has a `reason`."""
        return check(answer, self.operands, self.target, self.rules)

    @property
    def _hand(self) -> tuple[int, ...]:
        return tuple(sorted(self.operands))

    @staticmethod
    def _search(rules: Rules, max_steps: int, enough: int | None = None) -> SolutionSearch:
        return SolutionSearch(rules, checked_integer(max_steps, 1, MAX_STEPS, "max_steps"), enough)

    def _near_misses(self, max_steps: int) -> Found[Miss]:
        """Try the numbers around the target, the nearest first.

        A large hand makes too many numbers to list them all, but it seldom misses by much.
        """
        search, misses = self._search(self.rules, max_steps, 1), list[Miss]()
        for distance in range(_NEAR_MISS_DISTANCE):
            for value in sorted({self.target - distance, self.target + distance}):
                misses += [Miss(value, formula.text) for formula in search.solutions(self._hand, value)[:1]]
            if misses or search.out_of_steps:
                break
        return Found(misses, search)
