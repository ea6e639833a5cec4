"""Draw or enumerate hands, and look them up in tables."""

import numpy as np

from cardsim.games.arithmetic.kernels.declarations import DrawAnyHand, FindHands, ListHands, LookUpHand, SortCards
from cardsim.jit.intrinsics import as_scalars, scalars, where
from cardsim.jit.kernel import Block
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

    A pair that cannot be dealt has a weight of 0, and its lane is marked as dead.
    """
    alive, columns = scalars(call.alive), len(call.targets)
    hand, column, count = block.first // columns, block.first % columns, 0
    for lane in range(block.vectors * LANES):
        weight = call.target_ways[column]
        for card in range(call.hand_size if call.targets_share_pack else 0):
            weight -= call.hand_cards[hand * call.hand_size + card] == call.targets[column]
        weight *= call.hand_ways[hand] if call.hands_have_weights else 1
        scalars(call.hand)[lane], scalars(call.column)[lane] = hand, column
        for digit in range(len(call.weight_digits)):
            scalars(call.weight_digits[digit])[lane] = weight >> DIGIT_BITS * digit & (2**DIGIT_BITS - 1)
        alive[lane] &= weight != 0
        count, column = count + alive[lane], column + 1
        if column == columns:
            hand, column = min(hand + 1, call.hand_count - 1), 0
    block.alive = count


def look_up_hand(call: LookUpHand, block: Block) -> None:
    """Look up an entry in each hand's row."""
    hands, columns = as_scalars(call.hand, np.uint32), as_scalars(call.column, np.uint16)
    for lane in range(block.vectors * LANES):
        scalars(call.entry)[lane] = call.table[np.int64(hands[lane]) * call.row_length + columns[lane]]
