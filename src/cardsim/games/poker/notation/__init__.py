"""Read cards, hands and players as users write them. Ranges have a package of their own.

- `cards`: single cards and placeholders, and how cards are encoded for the kernels.
- `piles`: the known cards of a hand or a board, with no card used twice.
- `players`: decide whether a player's entry is one hand or a range.
- `course`: the course format, with one hand to a line.
- `arrays`: the hands that are given to `cardsim.evaluate`.
"""
