"""The public function that solves one hand of the arithmetic game."""

from collections.abc import Iterable

from cardsim.games.arithmetic.puzzle import Found, Puzzle
from cardsim.games.arithmetic.rules import STANDARD, Rules
from cardsim.model.errors import InputError


def solve(cards: Iterable[int], target: int, rules: Rules | str = STANDARD.rules) -> Found[str]:
    """Every distinct way to make a target from an arithmetic hand, the simplest first. `Puzzle` does more.

    The list's `caveat` is empty, or says which bound may have kept more from it.

    >>> solve([1, 3, 4, 6], 24)
    ['6 / (1 - 3 / 4)']

    Raises:
        InputError: An argument is at fault. `rules` are `Rules`, or the name of a preset.
    """
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise InputError(f"the cards are a list of whole numbers, such as [1, 3, 4, 6], not {cards!r:.60}")
    return Puzzle(cards, target, rules if isinstance(rules, Rules) else str(rules)).solutions()
