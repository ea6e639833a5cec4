"""Find the ways to make a target from some cards, in plain Python with exact fractions.

- `puzzle`: `Puzzle`, the public class.
- `search`: the search for solutions and for reachable numbers.
- `formulas`: how a solution is written, and when two solutions count as the same.
- `arrangements`: combinations and permutations of a hand in which values repeat.
"""
