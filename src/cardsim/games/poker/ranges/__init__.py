"""Ranges, as players paste them from other tools. This package needs NumPy, so others import it only when they must.

`reading` picks the notation and returns a `Range`, which `weighted` defines. There are three notations:

- Hold'em's: `holdem` parses the list, and `combos` expands each item, such as `TT+`.
- ProPokerTools', for Omaha, stud and draw: `patterns` parses it into a `tree`, and `expansion` finds the hands, with
  `fitting` for a single pattern and `macros` for `$ds` and the like.
- MonkerSolver's: `monker`.

`boards` reads a pattern for the board, in ProPokerTools' notation.

They share `weights` (`:0.5` and `@50`), `ordering` (`15%`), and `subsets`, which handles sets of cards in bulk.
`likely_mistakes` finds what deserves a warning, and `remarks` keeps warnings with a range so that they can be repeated.
"""

from cardsim.games.poker.ranges.reading import describe_range, read_range
from cardsim.games.poker.ranges.weighted import Range

__all__ = ["Range", "describe_range", "read_range"]
