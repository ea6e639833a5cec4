"""Play many ranges against one another on a block of boards."""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import CompareAllRanges
from cardsim.games.poker.kernels.exact.kinds import find_kinds, meet_ranges, rank_kinds
from cardsim.jit.intrinsics import cast, total
from cardsim.jit.kernel import Block


def compare_all_ranges(call: CompareAllRanges, block: Block) -> None:
    """Each combo is ranked once on each board, however many pairs of ranges it plays in."""
    flush_suit, ranges = find_kinds(call), len(call.first_combos) - 1
    for v in range(block.vectors):
        rank_kinds(call, flush_suit, v)
        weight, pair, first_clash = cast(call.board_weight[v], np.int32), 0, 0
        for first in range(ranges):
            for second in range(first, ranges):
                lost, tied, won = meet_ranges(call, first, second, first_clash, call.clash_ends[pair])
                call.totals[3 * pair] += total(lost * weight)
                call.totals[3 * pair + 1] += total(tied * weight)
                call.totals[3 * pair + 2] += total(won * weight)
                pair, first_clash = pair + 1, call.clash_ends[pair]
    block.vectors = 0
