"""List the ways to finish one deal's board."""

import numpy as np

from cardsim.games.poker.kernels.run_outs.declarations import MOST_RUN_OUTS, OverRunOuts
from cardsim.games.poker.kernels.sets import Suits
from cardsim.jit.intrinsics import load, lowest_bit, splat, store
from cardsim.jit.kernel import inline
from cardsim.model.program import LANES

_CARDS = 4 * MOST_RUN_OUTS


@inline
def list_run_outs(call: OverRunOuts) -> int:
    """Write every finished board of the deal in `key` to `run_outs`, and return how many there are."""
    lists, seen, count = call.run_outs, 0, 0
    for k in range(len(call.sets) // 4):
        seen |= call.key[k]
    for suit in range(4):
        unseen = 0x1FFF & ~(seen >> 16 * suit | call.out_of_play[suit])
        for other in range(4):
            store(lists, _CARDS + other * MOST_RUN_OUTS + count, splat(0, np.int16))
        while unseen:
            lists[_CARDS + suit * MOST_RUN_OUTS + count] = 1 << lowest_bit(unseen)
            unseen, count = unseen & (unseen - 1), count + 1

    listed = 1
    for suit in range(4):
        start, cards, board = suit * MOST_RUN_OUTS, _CARDS + suit * MOST_RUN_OUTS, call.key[0] >> 16 * suit & 0x1FFF
        first, rest = load(lists, cards) | board, load(lists, cards + LANES) | board
        if call.cards_to_come == 0:
            lists[start] = board
        elif call.cards_to_come == 1:
            store(lists, start, first)
            store(lists, start + LANES, rest)
            listed = count
        else:  # each card goes with those before it; what is stored past them is overwritten by the next
            listed = 0
            for card in range(1, count):
                store(lists, start + listed, first | lists[cards + card])
                store(lists, start + listed + LANES, rest | lists[cards + card])
                listed += card
    return listed


@inline
def boards_at(call: OverRunOuts, first: int) -> Suits:
    """A vector of those boards."""
    lists, size = call.run_outs, MOST_RUN_OUTS
    return load(lists, first), load(lists, size + first), load(lists, 2 * size + first), load(lists, 3 * size + first)


@inline
def unpacked(cards: int) -> Suits:
    """A packed set in every lane."""
    s, h = splat(cards & 0x1FFF, np.int16), splat(cards >> 16 & 0x1FFF, np.int16)
    return s, h, splat(cards >> 32 & 0x1FFF, np.int16), splat(cards >> 48 & 0x1FFF, np.int16)


@inline
def lanes_within(count: int, first: int) -> int:
    """A bit for each lane of the vector that starts at `first`, if it is among the first `count`."""
    return (1 << min(count - first, LANES)) - 1
