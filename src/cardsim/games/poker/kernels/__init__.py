"""Poker's kernels. `cardsim.lanes.kernel` explains their arguments.

A card is `4 * rank + suit`, with the two as rank 0. A set of cards is four rows, one for each suit, with a bit
for each rank. A hand's strength is a pair of values, compared in turn, and a better hand's is greater. The
first has a class in its top three bits, above the ranks that are grouped; a hand with nothing is in the class
of a pair, with no pair. The second has the ranks that break ties.
"""
