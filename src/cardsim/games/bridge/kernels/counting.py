"""Count the cards of hands."""

from cardsim.games.bridge.kernels.declarations import CountCards
from cardsim.jit.intrinsics import lowest_bit, popcount
from cardsim.jit.kernel import Block


def count_cards(call: CountCards, block: Block) -> None:
    """How many cards of some ranks the holdings have."""
    result, ranks, holdings = call.count, call.ranks, call.holdings
    if len(holdings) == 1:
        holding = holdings[0]
        for v in range(block.vectors):
            result[v] = popcount(holding[v] & ranks)
    elif ranks & (ranks - 1) == 0:  # a single rank, as in `hcp`: add the four bits, and shift once
        s, h, d, c = holdings[0], holdings[1], holdings[2], holdings[3]
        for v in range(block.vectors):
            result[v] = (s[v] & ranks) + (h[v] & ranks) + (d[v] & ranks) + (c[v] & ranks) >> lowest_bit(ranks)
    else:
        s, h, d, c = holdings[0], holdings[1], holdings[2], holdings[3]
        for v in range(block.vectors):
            majors = popcount(s[v] & ranks) + popcount(h[v] & ranks)
            result[v] = majors + popcount(d[v] & ranks) + popcount(c[v] & ranks)
