"""`cardsim.solve`, which solves one hand of the arithmetic game."""

from cardsim.errors import reporting_out_of_memory
from cardsim.games.arithmetic.rules.notation import CardLike, Cards
from cardsim.games.arithmetic.rules.ruleset import STANDARD, Rules
from cardsim.games.arithmetic.solver.puzzle import Found, Puzzle
from cardsim.games.arithmetic.solver.search import DEFAULT_STEPS
from cardsim.text.warnings import collect_warnings


@reporting_out_of_memory()
@collect_warnings()
def solve(
    cards: Cards,
    target: CardLike,
    rules: Rules | str = STANDARD.rules,
    *,
    limit: int | None = None,
    max_steps: int = DEFAULT_STEPS,
) -> Found[str]:
    """Every distinct way to make a target from an arithmetic hand, the simplest first. `Puzzle` does more.

    The list's `caveat` is empty, or says which bound may have kept more from it.

    >>> solve([1, 3, 4, 6], 24)
    ['6 / (1 - 3 / 4)']
    >>> solve("A 2 J K", 24, limit=1)
    ['11 + 13 * (2 - 1)']

    Args:
        cards: Numbers, `Card`s or texts such as `K` and `Qh`; or one text that lists them. An ace counts 1.
        target: A number or a card.
        rules: `Rules`, or the name of a preset.
        limit: Give only so many solutions. With more than six cards, the search ends as soon as it has them.
        max_steps: The search stops after so many steps. A million take about a second.

    Raises:
        InputError: An argument is at fault.
    """
    puzzle = Puzzle(cards, target, rules if isinstance(rules, Rules) else str(rules))
    return puzzle.solutions(limit=limit, max_steps=max_steps)
