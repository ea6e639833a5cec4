"""Walker's alias method, by which a weighted draw takes constant time.

Each entry has a column whose height is its weight, scaled so that the mean is 1. Each short column is then filled up
to 1 from a tall one. To draw, choose a column evenly, and then one of its two entries by its threshold.
"""

import numpy as np

from cardsim.games.poker.kernels.ranges.declarations import ALIAS, ALIAS_BITS
from cardsim.games.poker.ranges.subsets import Array

_FULL = 1 << ALIAS_BITS


def alias_tables(entries: Array, weights: Array, table_of: Array) -> bytes:
    """Several tables, one after another. `table_of` has the number of each entry's table, in rising order.

    The short columns take from the tall ones in order. A tall one that has given too much takes from the next. Running
    sums of what they lack and what they can spare so show who gives to whom, in all the tables at once.
    """
    heights, donors = _heights(weights, table_of), np.arange(len(entries))
    short, tall = np.flatnonzero(heights < _FULL), np.flatnonzero(heights > _FULL)
    lacking, spare = np.append(0, np.cumsum(_FULL - heights[short])), np.cumsum(heights[tall] - _FULL)
    donors[short] = tall[np.searchsorted(spare, lacking[:-1], "right")]
    donors[tall[:-1]] = tall[1:]
    heights[tall] = _FULL - (lacking[np.searchsorted(lacking, spare)] - spare)
    return ALIAS.pack(threshold=heights, entries=entries | entries[donors] << 32)


def _heights(weights: Array, table_of: Array) -> Array:
    """Whole numbers in proportion to the weights, whose mean in each table is exactly `_FULL`."""
    counts, totals = np.bincount(table_of), np.bincount(table_of, weights)
    heights = np.round(weights / totals[table_of] * counts[table_of] * _FULL).astype(np.int64)
    # What rounding has left over goes to one of a table's tallest columns, where it matters least.
    starts = (counts.cumsum() - counts)[counts > 0]
    sizes = counts[counts > 0]
    tallest = np.flatnonzero(heights == np.repeat(np.maximum.reduceat(heights, starts), sizes))
    heights[tallest[np.searchsorted(tallest, starts)]] += sizes * _FULL - np.add.reduceat(heights, starts)
    return heights
