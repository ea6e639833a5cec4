"""The arithmetic game's kernels. `cardsim.lanes.kernel` explains their arguments.

A hand is its cards in rising order, each as its place among the deck's values. Hands of one size are numbered by
adding a term for each card: see `hands.numbering`.
"""
