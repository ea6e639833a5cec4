"""Enumerate deals or boards. Each has a numbered position, so that a block can start anywhere in the sequence.

Both kernels fold suits, as `FoldedSuits` describes. They keep a mask `tied`, which has a bit for each suit whose cards
so far are the same as those of its twin.
"""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import ListBoards, ListDeals
from cardsim.games.poker.kernels.exact.spans import skip_rest_of_span, starts_span
from cardsim.games.poker.kernels.ranges.lookup import as_set
from cardsim.games.poker.notation.cards import SPADES
from cardsim.jit.intrinsics import load, scalars, splat, store
from cardsim.jit.kernel import Block, inline
from cardsim.model.kernel import Row
from cardsim.model.program import BLOCK_DEALS, DIGIT_BITS, LANES
from cardsim.query.kernels.selection import keep_first


def list_deals(call: ListDeals, block: Block) -> None:
    """Set all the wheels but the last for the current position, and then turn the last one.

    The deals that differ only in the last wheel's lowest card form a *run*, which is written a vector at a time.
    """
    last_cards, pile = call.last_wheel_cards, call.pile
    position, stop, count = max(block.start, block.first), min(block.stop, block.first + block.deals), 0
    while position < stop:
        used, turn, turns = _set_wheels(call, position)
        end = position + turns - turn
        if used < 0:  # skip every position that has these wheels
            position = end
            continue
        left = _choose_pile(call, turn, last_cards, used) if last_cards else 1
        while position < min(end, stop):
            lowest = pile[last_cards - 1] if last_cards else 0
            run = min((pile[last_cards - 2] if last_cards > 1 else left) - lowest, stop - position)
            _write_run(call, count, run, lowest)
            count, position = count + run, position + run
            if last_cards > 1:
                _next_run(pile, last_cards)

    _clear_from(call.cards, count)  # the lanes left over are dead, but must still hold cards
    _clear_from(call.weight_digits, count)
    keep_first(count, call.alive, block)
    if count == 0:  # the skipped positions may reach far beyond this block, so skip the whole blocks among them
        block.first += max(0, (position - block.first) // block.deals - 1) * block.deals


@inline
def _write_run(call: ListDeals, first_lane: int, run: int, lowest: int) -> None:
    """Write deals that differ only in the last wheel's lowest card."""
    last_cards, cards = call.last_wheel_cards, len(call.cards)
    for k in range(last_cards):
        call.current_cards[cards - last_cards + k] = call.pack[call.pile[k]]
    for lane in range(0, run, LANES):
        for k in range(cards):
            store(scalars(call.cards[k]), first_lane + lane, splat(call.current_cards[k], np.int16))
        for k in range(len(call.weight_digits)):
            store(scalars(call.weight_digits[k]), first_lane + lane, splat(call.current_weight[k], np.int16))
        if last_cards:
            store(scalars(call.cards[cards - 1]), first_lane + lane, load(call.pack, lowest + lane))


@inline
def _next_run(pile: list[int], cards: int) -> None:
    """Move a pile on to its next run, as in counting.

    Leaving the lowest card aside, raise the lowest that has room above it, and put those below it back at the bottom.
    """
    k = cards - 2
    while k > 0 and pile[k] + 1 == pile[k - 1]:
        k -= 1
    pile[k] += 1
    for later in range(k + 1, cards):
        pile[later] = cards - 1 - later


@inline
def _clear_from(rows: list[Row], lane: int) -> None:
    for k in range(len(rows)):
        store(scalars(rows[k]), lane, splat(0, np.int16))


@inline
def _set_wheels(call: ListDeals, position: int) -> tuple[int, int, int]:
    """Set the current cards of all the wheels but the last, and the current weight.

    Returns the set of the cards in use, the last wheel's choice, and its number of choices.

    If a wheel clashes with an earlier one, or makes a deal that another stands for, the first result is -1. The other
    two are then the offset within the positions that share those wheels, and their number, so that they can be skipped.
    """
    used, turn, turns, row, tied = call.known_cards, position, call.position_count, 0, 0
    for suit in range(4):
        tied |= (call.twins[suit] >= 0) << suit
    for digit in range(len(call.weight_digits)):
        call.current_weight[digit] = digit == 0
    for wheel in range(len(call.wheel_cards)):
        turns //= call.wheel_choices[wheel]
        cards, choice, turn, held = call.wheel_cards[wheel], turn // turns, turn % turns, 0
        if wheel < len(call.range_hands):
            hand = call.range_hands[wheel][choice]
            held = as_set(hand, cards)
            for k in range(cards):
                call.current_cards[row + k] = hand >> 8 * k & 63
            _multiply_weight(call, call.range_weights[wheel][call.range_levels[wheel][choice]])
        else:
            _choose_pile(call, choice, cards, used)
            for k in range(cards):
                call.current_cards[row + k] = call.pack[call.pile[k]]
                held |= 1 << call.current_cards[row + k]
        if held & used:
            return -1, turn, turns
        # The first wheel in which a suit differs from its twin decides their order. Only one order is listed.
        for suit in range(4):
            if tied >> suit & 1:
                own, twin = held >> suit & SPADES, held >> call.twins[suit] & SPADES
                if own < twin:
                    return -1, turn, turns
                tied ^= (own > twin) << suit
        used, row = used | held, row + cards
    _multiply_weight(call, call.suit_exchanges // _exchanges(tied, call.twins))
    return used, turn, turns


@inline
def _choose_pile(call: ListDeals, number: int, cards: int, used: int) -> int:
    """Fill `pack` with the unused cards, and `pile` with the combination of them that has this number.

    Combinations are numbered by the combinatorial number system. Returns the number of cards in the pack.
    """
    left = 0
    for card in range(52):
        call.pack[left] = card
        left += ~used >> card & 1  # a used card is overwritten by the next
    position = left
    for k in range(cards):
        position -= 1
        while call.binomials[64 * (cards - k) + position] > number:
            position -= 1
        call.pile[k] = position
        number -= call.binomials[64 * (cards - k) + position]
    return left


@inline
def _multiply_weight(call: ListDeals, factor: int) -> None:
    """Multiply the current weight by a factor, digit by digit."""
    carry = 0
    for digit in range(len(call.weight_digits)):
        carry += call.current_weight[digit] * factor
        call.current_weight[digit], carry = carry & (2**DIGIT_BITS - 1), carry >> DIGIT_BITS


@inline
def _exchanges(tied: int, twins: list[int]) -> int:
    """How many exchanges of suits leave a deal as it is. A group of n suits with the same cards gives n factorial."""
    ways = 1
    for suit in range(4):
        equals = 1
        while tied >> suit & 1:
            equals, suit = equals + 1, twins[suit]
        ways *= equals
    return ways


def list_boards(call: ListBoards, block: Block) -> None:
    """Choose a holding in each of the first three suits, and run through the holdings of clubs."""
    holdings, chosen, twins = call.holdings, call.chosen, call.twins
    if not (call.lists_again or starts_span(block, call.blocks_per_span)):
        _end_boards(call, 0)
        block.vectors = 1
        return
    # Find the span's pattern, and its position within that pattern.
    pattern, first = 0, block.first // (BLOCK_DEALS * call.blocks_per_span) * call.span
    position = first
    while first >= call.pattern_ends[pattern]:
        pattern, position = pattern + 1, first - call.pattern_ends[pattern]
    first_club, clubs, boards = call.first_holdings[4 * pattern + 3], call.holding_counts[4 * pattern + 3], 1
    for suit in range(4):
        boards *= call.holding_counts[4 * pattern + suit]

    stop, count = min(boards, position + call.span), 0
    while position < stop:
        rest, turn = position // clubs, position % clubs
        start, run = first_club + turn, min(clubs - turn, stop - position)
        position += run
        for suit in range(2, -1, -1):  # the position is a number with one digit for each suit
            choices = call.holding_counts[4 * pattern + suit]
            chosen[suit], rest = call.first_holdings[4 * pattern + suit] + rest % choices, rest // choices
        # Skip the run if a holding comes before its twin's, or has a card that is out of play.
        tied, possible = 0, True
        for suit in range(3):
            twin = chosen[twins[suit]] if twins[suit] >= 0 else -1
            tied |= (chosen[suit] == twin) << suit
            possible &= chosen[suit] >= twin and holdings[chosen[suit]] & call.out_of_play[suit] == 0
        if not possible:
            continue
        twin = chosen[twins[3]] if twins[3] >= 0 else -1
        weight_if_apart = call.suit_exchanges // _exchanges(tied, twins)
        weight_if_tied = call.suit_exchanges // _exchanges(tied | (twin >= 0) << 3, twins)
        spades, hearts, diamonds = holdings[chosen[0]], holdings[chosen[1]], holdings[chosen[2]]
        for last in range(max(start, twin), start + run):
            scalars(call.boards[0])[count], scalars(call.boards[1])[count] = spades, hearts
            scalars(call.boards[2])[count], scalars(call.boards[3])[count] = diamonds, holdings[last]
            scalars(call.weight)[count] = weight_if_tied if last == twin else weight_if_apart
            count += holdings[last] & call.out_of_play[3] == 0  # an impossible board is overwritten by the next

    _end_boards(call, count)
    keep_first(count, call.alive, block)
    if count == 0:
        skip_rest_of_span(block, call.blocks_per_span)


@inline
def _end_boards(call: ListBoards, count: int) -> None:
    _clear_from(call.boards, count)
    store(scalars(call.weight), count, splat(0, np.int16))
