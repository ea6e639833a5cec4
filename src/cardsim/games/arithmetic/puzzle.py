"""Some cards and a target."""

import dataclasses
import random
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from cardsim.games.arithmetic.checker import Verdict, check
from cardsim.games.arithmetic.rules import MAX_CARDS, MAX_VALUE, STANDARD, Rules, preset_named, within
from cardsim.games.arithmetic.solver import Search

_Item = TypeVar("_Item")


class Found(list[_Item], Generic[_Item]):
    """A list of what a search found. `caveat` is empty, or says which bound may have kept more from it."""

    def __init__(self, items: Iterable[_Item], bounds: Sequence[str]) -> None:
        super().__init__(items)
        self.caveat = ", and ".join(bounds)


class Miss(NamedTuple):
    """A whole number near the target, and the simplest way to make it."""

    value: int
    solution: str


@dataclasses.dataclass(frozen=True)
class Puzzle:
    """Operands, a target, and the `Rules` or the name of a preset. Bad ones raise `InputError`.

    >>> puzzle = Puzzle([1, 3, 4, 6], 24)
    >>> puzzle.solutions()
    ['6 / (1 - 3 / 4)']
    >>> puzzle.check("4 * 6")
    Verdict(right=False, reason='it leaves out the 1 and the 3')
    """

    operands: tuple[int, ...]
    target: int
    rules: Rules

    def __init__(self, operands: Iterable[int], target: int, rules: Rules | str = STANDARD.rules) -> None:
        cards = tuple(within(card, 0, MAX_VALUE, "a card") for card in operands)
        within(len(cards), 1, MAX_CARDS, "the number of cards")
        object.__setattr__(self, "operands", cards)
        object.__setattr__(self, "target", within(target, -MAX_VALUE, MAX_VALUE, "the target"))
        object.__setattr__(self, "rules", rules if isinstance(rules, Rules) else Rules.preset(rules))

    @classmethod
    def random(cls, cards: int | None = None, rules: Rules | str = STANDARD.rules, seed: int | None = None) -> "Puzzle":
        """Cards and a target from four each of 1 to 10; or from a preset's deck, if `rules` names one."""
        deck = STANDARD.deck if isinstance(rules, Rules) else preset_named(rules).deck
        if cards is not None:
            deck = dataclasses.replace(deck, cards=within(cards, 1, MAX_CARDS, "the number of cards"))
        deck.check()
        deal = deck.deal(random.Random(seed).randrange)
        return cls(deal.cards, deal.target, rules)

    def solutions(self) -> Found[str]:
        """Every distinct solution, the simplest first."""
        search = Search(self.rules)
        return Found([formula.text for formula in search.solutions(self._hand, self.target)], search.bounds)

    def targets(self) -> Found[int]:
        """Every whole number that the operands can make, rising."""
        search = Search(self.rules)
        return Found(search.targets(self._hand), search.bounds)

    def nearest_misses(self) -> Found[Miss]:
        """The whole numbers nearest the target that can be made: two if they tie, and the target if it can be."""
        targets = self.targets()
        least = min((abs(value - self.target) for value in targets), default=0)
        nearest = [value for value in targets if abs(value - self.target) == least]
        ways = {value: Search(self.rules).solutions(self._hand, value) for value in nearest}
        return Found([Miss(value, found[0].text) for value, found in ways.items() if found], [targets.caveat])

    def check(self, answer: str) -> Verdict:
        """Judge an answer exactly. The verdict is true if it is right, and has the `reason`."""
        return check(answer, self.operands, self.target, self.rules)

    @property
    def _hand(self) -> tuple[int, ...]:
        return tuple(sorted(self.operands))
