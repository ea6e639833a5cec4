"""The order in which the deals of several groups are mixed."""

from collections.abc import Sequence
from typing import Any

from cardsim.model.digest import digest


def mixed_order(counts: Sequence[int], key: str) -> Any:
    """An order for the deals of some groups, as indices into all of them laid end to end.

    A group with n deals has one, at a random place, in each nth part of the whole. So any first few deals have about
    the groups' proportions. The same key gives the same order.
    """
    import numpy as np

    bits = np.random.PCG64(int(digest(key, "mixed"), 16)).random_raw(sum(counts))  # NumPy never changes this stream
    parts = np.concatenate([np.arange(count) for count in counts])
    return np.argsort((parts + (bits >> 40) / 2**24) / np.repeat(counts, counts), kind="stable")
