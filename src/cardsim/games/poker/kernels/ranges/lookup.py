"""Find whether a hand lies in a range. `ranges.subsets` explains hands, sets and indexes."""

from cardsim.games.poker.kernels.ranges.declarations import FindInList, FindInTable
from cardsim.jit.intrinsics import lowest_bit, scalars
from cardsim.jit.kernel import Block, inline
from cardsim.model.program import LANES


def find_in_table(call: FindInTable, block: Block) -> None:
    """Look each hand up by the index of its set."""
    for lane in range(block.vectors * LANES):
        held = 0
        for k in range(len(call.cards)):
            held |= 1 << scalars(call.cards[k])[lane]
        scalars(call.found)[lane] = call.levels[set_index(held, call.binomials)] != 0


def find_in_list(call: FindInList, block: Block) -> None:
    """Find each hand by a binary search. Its first cards are sorted, since their order does not matter."""
    for lane in range(block.vectors * LANES):
        held = 0
        for k in range(call.unordered):
            held |= 1 << scalars(call.cards[k])[lane]
        hand = as_hand(held)
        for k in range(call.unordered, len(call.cards)):
            hand |= int(scalars(call.cards[k])[lane]) << 8 * k
        low, left = 0, call.hand_count
        while left > 1:
            low += left // 2 * (call.hands[low + left // 2] <= hand)
            left -= left // 2
        scalars(call.found)[lane] = call.hands[low] == hand


@inline
def as_set(hand: int, cards: int) -> int:
    """From a hand, with a card in each byte, to the set of its cards."""
    held = 0
    for k in range(cards):
        held |= 1 << (hand >> 8 * k & 63)
    return held


@inline
def as_hand(held: int) -> int:
    """From a set to a hand, with the highest card first. Each turn of the loop takes the lowest card out of the set."""
    hand = 0
    while held:
        hand, held = hand << 8 | lowest_bit(held), held & (held - 1)
    return hand


@inline
def set_index(held: int, binomials: list[int]) -> int:
    """A set's position among all the sets of its size, in the combinatorial number system."""
    index = count = 0
    while held:
        count += 1
        index, held = index + binomials[64 * count + lowest_bit(held)], held & (held - 1)
    return index
