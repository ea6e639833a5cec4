"""Bridge's kernels. `cardsim.lanes.kernel` explains their arguments.

A holding is a seat's cards in one suit, with a bit for each rank and the two lowest. A deal is 16 holdings:
North's spades, hearts, diamonds and clubs, then East's, South's and West's.
"""
