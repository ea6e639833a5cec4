"""Draw or enumerate hands, and look them up in tables."""

import numpy as np

from cardsim.games.arithmetic.kernels.declarations import DrawAnyHand, FindHands, ListHands, LookUpHand, SortCards
from cardsim.jit.intrinsics import as_scalars, lane_numbers, scalars, splat, store, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import first_counter, number_below
from cardsim.model.program import DIGIT_BITS, LANES


def sort_cards(call: SortCards, block: Block) -> None:
    """An insertion sort, in every lane at once."""
    for v in range(block.vectors):
        for k in range(len(call.cards)):
            card = call.cards[k][v]
            for j in range(k):
                other = call.ascending[j][v]
                call.ascending[j][v], card = where(card < other, card, other), where(card < other, other, card)
            call.ascending[k][v] = card


def find_hands(call: FindHands, block: Block) -> None:
    """Add up the terms of each hand's index, and look up the hand that has that index."""
    hands = scalars(call.hand)
    for lane in range(block.vectors * LANES):
        hands[lane] = call.terms[0][as_scalars(call.places[0], np.uint16)[lane]]
    for k in range(1, len(call.places)):
        for lane in range(block.vectors * LANES):
            hands[lane] += call.terms[k][as_scalars(call.places[k], np.uint16)[lane]]
    for lane in range(block.vectors * LANES):
        hands[lane] = call.hand_of_index[hands[lane]]


def draw_any_hand(call: DrawAnyHand, block: Block) -> None:
    """Draw a hand, each as likely as any other."""
    for lane in range(block.vectors * LANES):
        scalars(call.hand)[lane] = number_below(block, first_counter(block, lane), call.hand_count)[1]


def list_hands(call: ListHands, block: Block) -> None:
    """Give each lane the next pair of a hand and a target, with the targets varying fastest.

    The lanes of one hand are written a vector at a time. What spills past them is overwritten by the next hand.
    """
    hand, column, lane = block.first // len(call.targets), block.first % len(call.targets), 0
    while lane < block.vectors * LANES:
        count = min(LANES, len(call.targets) - column)
        store(scalars(call.hand), lane, splat(hand, np.int32))
        store(scalars(call.column), lane, lane_numbers(np.int16) + column)
        for digit in range(len(call.weight_digits)):
            ways = _digit_of(call.hand_ways[hand] if call.hands_have_weights else 1, digit)
            store(scalars(call.weight_digits[digit]), lane, splat(ways, np.int16))
        lane, column = lane + count, column + count
        if column == len(call.targets):
            hand, column = min(hand + 1, call.hand_count - 1), 0
    if len(call.target_ways):
        _weigh_targets(call, block)


@inline
def _weigh_targets(call: ListHands, block: Block) -> None:
    """Count in the ways to deal each target. A pair that cannot be dealt has a weight of 0, and its lane is dead."""
    alive, count = scalars(call.alive), 0
    for lane in range(block.vectors * LANES):
        hand, column = scalars(call.hand)[lane], scalars(call.column)[lane]
        weight = call.target_ways[column]
        for card in range(call.hand_size if call.targets_share_pack else 0):
            weight -= call.hand_cards[hand * call.hand_size + card] == call.targets[column]
        weight *= call.hand_ways[hand] if call.hands_have_weights else 1
        for digit in range(len(call.weight_digits)):
            scalars(call.weight_digits[digit])[lane] = _digit_of(weight, digit)
        alive[lane] &= weight != 0
        count += alive[lane]
    block.alive = count


@inline
def _digit_of(weight: int, digit: int) -> int:
    return weight >> DIGIT_BITS * digit & ((1 << DIGIT_BITS) - 1)


def look_up_hand(call: LookUpHand, block: Block) -> None:
    """Look up an entry in each hand's row."""
    hands, columns = as_scalars(call.hand, np.uint32), as_scalars(call.column, np.uint16)
    for lane in range(block.vectors * LANES):
        scalars(call.entry)[lane] = call.table[np.int64(hands[lane]) * call.row_length + columns[lane]]
