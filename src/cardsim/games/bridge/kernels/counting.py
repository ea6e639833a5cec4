"""Count the cards of hands."""

from cardsim.lanes.intrinsics import lowest_bit, popcount
from cardsim.lanes.kernel import Block, Integers, Rows


def count_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """How many cards of some ranks the holdings have. args: how many holdings, 1 or 4; the ranks."""
    result, ranks = out[0], args[1]
    if args[0] == 1:
        holding = rows[0]
        for v in range(block.vectors):
            result[v] = popcount(holding[v] & ranks)
    elif ranks & (ranks - 1) == 0:  # as for each honour of `hcp`: the four bits are added where they stand
        s, h, d, c = rows[0], rows[1], rows[2], rows[3]
        for v in range(block.vectors):
            result[v] = (s[v] & ranks) + (h[v] & ranks) + (d[v] & ranks) + (c[v] & ranks) >> lowest_bit(ranks)
    else:
        s, h, d, c = rows[0], rows[1], rows[2], rows[3]
        for v in range(block.vectors):
            majors = popcount(s[v] & ranks) + popcount(h[v] & ranks)
            result[v] = majors + popcount(d[v] & ranks) + popcount(c[v] & ranks)
