"""cardsim: deal many times, keep the deals that meet a condition, and measure them.

>>> import cardsim
>>> study = {"seed": 1, "scenarios": [{"game": "poker", "players": ["AsAh", "KsKh"]}]}
>>> cardsim.run(study).equity["equity"].round(2).tolist()
[0.83, 0.17]
"""

import importlib
from typing import TYPE_CHECKING

from cardsim.model.cards import Card, HandRanking, Suit
from cardsim.model.errors import InputError, RunError
from cardsim.model.version import VERSION

if TYPE_CHECKING:
    from cardsim.api import Results, load, run

__all__ = ["Card", "HandRanking", "InputError", "Results", "RunError", "Suit", "load", "run"]
__version__ = VERSION


def __getattr__(name: str) -> object:
    """The engine is imported on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'cardsim' has no attribute '{name}'")
    return getattr(importlib.import_module("cardsim.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
