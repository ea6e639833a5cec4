"""Some cards and a target."""

import dataclasses
import random
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from cardsim.games.arithmetic.rules import MAX_CARDS, STANDARD, Rules, preset_named, within
from cardsim.games.arithmetic.rules.checker import Verdict, check
from cardsim.games.arithmetic.rules.notation import CardLike, Cards, given_hand, given_target
from cardsim.games.arithmetic.solver.formulas import Formula
from cardsim.games.arithmetic.solver.search import DEFAULT_STEPS, MAX_STEPS, Search, keep_best, plain_rules

MAX_LIMIT = 10**9
_MOST_CARDS_LISTED_IN_FULL = 6
"""All the solutions of so many cards take about a second to list. Those of more may take hours."""
_NEAR = 100
"""A large hand is searched for misses of less than this before all its targets are listed."""

_Item = TypeVar("_Item")


class Found(list[_Item], Generic[_Item]):
    """A list of what a search found.

    Attributes:
        caveat: Empty, or says which bound may have kept more from the search.
        out_of_steps: Whether a higher `max_steps` might find more.
        left_out: How many more were found, and then cut by a `limit`.
    """

    def __init__(self, items: Iterable[_Item], search: Search, limit: int | None = None) -> None:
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
        object.__setattr__(self, "target", given_target(target))
        object.__setattr__(self, "rules", rules if isinstance(rules, Rules) else Rules.preset(rules))
        preset = None if isinstance(rules, Rules) else rules
        object.__setattr__(self, "operands", given_hand(operands, self.target, preset))

    @classmethod
    def random(cls, cards: int | None = None, rules: Rules | str = STANDARD.rules, seed: int | None = None) -> "Puzzle":
        """Cards and a target from four each of 1 to 10; or from a preset's deck, if `rules` names one."""
        deck, rules = (STANDARD.deck, rules) if isinstance(rules, Rules) else preset_named(rules)
        if cards is not None:
            deck = dataclasses.replace(deck, cards=within(cards, 1, MAX_CARDS, "the number of cards"))
        deck.check()
        deal = deck.deal(random.Random(seed).randrange)
        return cls(deal.cards, deal.target, rules)

    def solutions(self, *, limit: int | None = None, max_steps: int = DEFAULT_STEPS) -> Found[str]:
        """Every distinct solution, the simplest first; or with a `limit`, only so many.

        With more than six cards the search ends at the limit, so `limit=1` is quick, but may not give the simplest.
        """
        limit = None if limit is None else within(limit, 1, MAX_LIMIT, "the limit")
        large = len(self.operands) > _MOST_CARDS_LISTED_IN_FULL
        found: dict[int, Formula] = {}
        if large and plain_rules(self.rules) != self.rules:
            search = self._search(plain_rules(self.rules), max_steps, limit or 1)
            keep_best(found, search.solutions(self._hand, self.target))
        ended_early = limit is not None and len(found) >= limit
        if not ended_early:
            search = self._search(self.rules, max_steps, limit if large else None)
            keep_best(found, search.solutions(self._hand, self.target))
            ended_early = search.ended_early
        solutions = Found([formula.text for formula in sorted(found.values())], search, limit)
        if ended_early and not search.out_of_steps:
            solutions.caveat, solutions.left_out = "the search ended at the limit", 0
        return solutions

    def targets(self, *, limit: int | None = None, max_steps: int = DEFAULT_STEPS) -> Found[int]:
        """Every whole number that the operands can make, rising; or with a `limit`, only so many."""
        limit = None if limit is None else within(limit, 1, MAX_LIMIT, "the limit")
        search = self._search(self.rules, max_steps)
        return Found(search.targets(self._hand), search, limit)

    def nearest_misses(self, *, max_steps: int = DEFAULT_STEPS) -> Found[Miss]:
        """The whole numbers nearest the target that can be made: two if they tie, and the target if it can be."""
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
        """Judge an answer exactly. The verdict is true if it is right, and has the `reason`."""
        return check(answer, self.operands, self.target, self.rules)

    @property
    def _hand(self) -> tuple[int, ...]:
        return tuple(sorted(self.operands))

    @staticmethod
    def _search(rules: Rules, max_steps: int, enough: int | None = None) -> Search:
        return Search(rules, within(max_steps, 1, MAX_STEPS, "max_steps"), enough)

    def _near_misses(self, max_steps: int) -> Found[Miss]:
        """Try the numbers around the target in turn. A large hand makes too many to list, but seldom misses by much."""
        search, misses = self._search(self.rules, max_steps, 1), list[Miss]()
        for distance in range(_NEAR):
            for value in sorted({self.target - distance, self.target + distance}):
                misses += [Miss(value, formula.text) for formula in search.solutions(self._hand, value)[:1]]
            if misses or search.out_of_steps:
                break
        return Found(misses, search)
