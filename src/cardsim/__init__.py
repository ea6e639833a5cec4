"""cardsim: deal many times, keep the deals that meet a condition, and measure them.

>>> import cardsim
>>> study = {"seed": 1, "scenarios": [{"game": "poker", "players": ["AsAh", "KsKh"]}]}
>>> cardsim.run(study).equity["equity"].round(2).tolist()
[0.83, 0.17]
"""

import importlib
from typing import TYPE_CHECKING

from cardsim.errors import InputError, RunError
from cardsim.model.cards import Card, HandRanking, Suit
from cardsim.model.version import VERSION

if TYPE_CHECKING:
    from cardsim.api.arithmetic import solve
    from cardsim.api.bridge import deals
    from cardsim.api.equities import equities
    from cardsim.api.poker import equity, evaluate
    from cardsim.api.results import Results
    from cardsim.api.studies import load, run
    from cardsim.games.arithmetic.knock.game import Game, Player, Settings
    from cardsim.games.arithmetic.rules.ruleset import Rules
    from cardsim.games.arithmetic.solver.arrangements import all_combinations, all_permutations
    from cardsim.games.arithmetic.solver.puzzle import Puzzle

__all__ = [
    "Card", "Game", "HandRanking", "InputError", "Player", "Puzzle", "Results", "Rules", "RunError", "Settings", "Suit",
    "all_combinations", "all_permutations", "deals", "equities", "equity", "evaluate", "load", "run", "solve",
]  # fmt: skip
__version__ = VERSION

_HOMES = {
    "api.bridge": ("deals",),
    "api.equities": ("equities",),
    "api.poker": ("equity", "evaluate"),
    "api.arithmetic": ("solve",),
    "api.results": ("Results",),
    "api.studies": ("load", "run"),
    "games.arithmetic.solver.arrangements": ("all_combinations", "all_permutations"),
    "games.arithmetic.knock.game": ("Game", "Player", "Settings"),
    "games.arithmetic.solver.puzzle": ("Puzzle",),
    "games.arithmetic.rules.ruleset": ("Rules",),
}

if not TYPE_CHECKING:  # or a type checker would let any misspelt name pass

    def __getattr__(name: str) -> object:
        """These are imported on first use, so that the command starts quickly."""
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"cardsim.{module}"), name)
        raise AttributeError(f"module 'cardsim' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
