"""Draw from tabulated distributions, by inverting their running totals with the help of a guide table."""

from collections.abc import Sequence

import numpy as np

from cardsim.games.bridge.features import Array
from cardsim.games.bridge.kernels.declarations import THRESHOLD_BITS, DrawOutcome
from cardsim.query.compiling.graph import Graph, Value

_MOST_GUIDE_BITS = 19
"""A guide has a few cells for each outcome, but for the sake of the processor's cache no more than about 2**this."""


def draw_outcome(
    graph: Graph, distribution: Value, weights: Array, columns: Sequence[Array], stream: int
) -> tuple[Value, ...]:
    """Draw an outcome for each deal, and return its entry in each of the columns.

    `weights` has a row for each value of `distribution`, with the relative chance of each outcome. No row may be all
    zeros. Each of the `columns` has a 16-bit entry for each weight, or broadcasts to that shape.
    """
    possible = weights > 0
    sizes = possible.sum(axis=1)
    running = weights.cumsum(axis=1, dtype=np.float64)
    thresholds = (running[possible] / np.repeat(running[:, -1], sizes) * 2**THRESHOLD_BITS).astype(np.int64)

    # A cell of the guide counts the outcomes that end no later than it starts, with those of all the earlier rows.
    bits = min(int(sizes.max()).bit_length() + 1, _MOST_GUIDE_BITS - (len(weights) - 1).bit_length())
    next_cells = np.repeat(np.arange(len(weights)) << bits, sizes) - (-thresholds >> THRESHOLD_BITS - bits)
    guide = np.bincount(next_cells)[:-1].cumsum(dtype=np.int32)

    entries = [np.broadcast_to(column, weights.shape)[possible].astype(np.int16) for column in columns]
    values: tuple[Value, ...] = graph.call(
        DrawOutcome,
        distribution=distribution,
        thresholds=thresholds.tobytes(),
        guide=guide.tobytes(),
        guide_bits=bits,
        columns=[column.tobytes() for column in entries],
        stream=stream,
        values=[(int(column.min()), int(column.max())) for column in entries],
    ).values
    return values
