"""Enumerate many spots through one program, so that each costs microseconds and not the planning of a scenario.

A *spot* is a showdown with no ranges: the known cards of each player, a board and dead cards. Its *run-outs* are the
ways to deal the cards that are unknown. Spots have the same *shape* if they have equal numbers of cards everywhere.

- `cells` reads columns of cards in bulk.
- `folding` finds the spots that have the same answer.
- `shapes` builds the program for the spots of one shape, in which each lane is one run-out of one spot.
- `batches` divides the rows of a table among such programs, and reads their tallies.

These files need NumPy and Arrow, so they are imported only when they are used.
"""
