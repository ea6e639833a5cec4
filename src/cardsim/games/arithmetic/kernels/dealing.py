"""Deal hands or go through them all, and look up what is known of each. A hand is its row in the table of hands."""

import numpy as np

from cardsim.lanes.intrinsics import as_scalars, part_of, where
from cardsim.lanes.kernel import Block, Integers, Rows
from cardsim.lanes.streams import FIRST_PURPOSE, number_below
from cardsim.model.program import DIGIT_BITS, LANES


def sort_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Put cards in rising order. args: how many."""
    for v in range(block.vectors):
        for k in range(args[0]):
            card = rows[k][v]
            for j in range(k):
                other = out[j][v]
                out[j][v], card = where(card < other, card, other), where(card < other, other, card)
            out[k][v] = card


def find_hands(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """From rising places in the pack to the wide hand. args: how many cards; the size of the pack.

    data: in 32 bits, each card's term for each place; each number's hand.
    """
    hands, terms = as_scalars(out[0], np.int32), as_scalars(part_of(data, 0), np.int32)
    for lane in range(block.vectors * LANES):
        hands[lane] = terms[as_scalars(rows[0], np.uint16)[lane]]
    for k in range(1, args[0]):
        places, start = as_scalars(rows[k], np.uint16), k * args[1]
        for lane in range(block.vectors * LANES):
            hands[lane] += terms[start + places[lane]]
    numbered = as_scalars(part_of(data, 1), np.int32)
    for lane in range(block.vectors * LANES):
        hands[lane] = numbered[hands[lane]]


def draw_any_hand(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """A wide hand, each as likely as any other. args: how many there are."""
    for lane in range(block.vectors * LANES):
        as_scalars(out[0], np.int32)[lane] = number_below(block, lane, FIRST_PURPOSE, args[0])[1]


def list_deals(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Go through each hand with each target. rows: `alive`. out, all wide: the hand; the target's place; the digits.

    args: the hands; their cards; the targets; the digits; whether hands have weights, and whether a hand's cards lessen
    the targets of their value. data: the hands; the targets; the ways to deal each target.
    """
    hands, targets, ways, alive = part_of(data, 0), part_of(data, 1), part_of(data, 2), as_scalars(rows[0], np.int16)
    hand, column, count = block.first // args[2], block.first % args[2], 0
    for lane in range(block.vectors * LANES):
        at, weight = hand * (1 + 2 * args[1]), ways[column]
        for card in range(args[1] if args[5] else 0):
            weight -= hands[at + 1 + card] == targets[column]
        weight *= hands[at] if args[4] else 1
        as_scalars(out[0], np.int32)[lane], as_scalars(out[1], np.int32)[lane] = hand, column
        for digit in range(args[3]):
            as_scalars(out[2 + digit], np.int32)[lane] = weight >> DIGIT_BITS * digit & (2**DIGIT_BITS - 1)
        alive[lane] &= weight != 0
        count, column = count + alive[lane], column + 1
        if column == args[2]:
            hand, column = min(hand + 1, args[0] - 1), 0
    block.alive = count


def look_up(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """A wide entry of a table of 32 bits. rows: the wide hand; the column. args: the entries for each hand."""
    result, hands, columns = (
        as_scalars(out[0], np.int32),
        as_scalars(rows[0], np.uint32),
        as_scalars(rows[1], np.uint16),
    )
    table, width = as_scalars(data, np.int32), args[0]
    for lane in range(block.vectors * LANES):
        result[lane] = table[np.int64(hands[lane]) * width + columns[lane]]
