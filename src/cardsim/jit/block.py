"""The state that kernels share while they work through blocks of deals."""

import numpy as np

from cardsim.model.program import BLOCK_DEALS

BLOCK_RECORD = np.dtype(
    [
        ("key", np.uint64, 4),  # decides the scenario's deals
        ("start", np.int64),  # the run covers the deals from start up to stop; a kernel may lower stop
        ("stop", np.int64),
        ("first", np.int64),  # the number of the current block's first deal
        ("deals", np.int64),  # how many deals each block stands for
        ("vectors", np.int64),  # how many vectors of each row are in use; 0 skips the rest of the program
        ("alive", np.int64),  # how many lanes hold a deal that may still match
        ("matches", np.int64),  # in the run so far
        ("produce", np.int64),  # the run stops at this many matches
        ("keep", np.int64),  # how many more matches to store
        ("fault", np.int64),  # if not 0, the number of what went wrong in deal `stop`
        ("sparse", np.int64),  # the lanes hold only some of the block's deals
        ("offsets", np.int64, BLOCK_DEALS),  # if so, each lane's deal, counted from `first`
        ("carry", np.uint32, 128),  # the state of a serial dealer, which passes from chunk to chunk
    ]
)
