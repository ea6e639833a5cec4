"""Draw from ranges of any size, seat by seat.

Each step is a loop of its own over the attempts, with no branch that depends on them. The processor can then wait for
many reads of a large table at once.
"""

import numpy as np

from cardsim.games.poker.kernels.ranges.combos import from_alias_table
from cardsim.games.poker.kernels.ranges.declarations import SUIT_DIGITS, DrawHands
from cardsim.games.poker.kernels.ranges.lookup import as_hand, as_set, set_index
from cardsim.jit.intrinsics import popcount, scalars, take_digit
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import Streams, bits_at, fill_with_bits, open_streams
from cardsim.model.program import BLOCK_DEALS, LANES


def draw_hands(call: DrawHands, block: Block) -> None:
    """Send attempts round the table until enough of them have come through to fill the block."""
    streams, filled, wanted = open_streams(block, 1), 0, block.vectors * LANES
    while filled < wanted:
        count = min(BLOCK_DEALS, (wanted - filled) * call.attempts_per_vector // LANES + 8)
        for k in range(count):
            scalars(call.attempt)[k], scalars(call.state)[k], scalars(call.used)[k] = k, 0, call.known_cards
        for seat in range(len(call.hand_sizes)):
            streams = _new_words(call, count, streams)
            if call.from_pack[seat]:
                count = _deal_and_test(call, seat, count, block)
            else:
                _choose_ways(call, seat, count)
                streams = _new_words(call, count, streams)
                _choose_slots(call, seat, count)
                count = _take_hands(call, seat, count)
        count = min(count, wanted - filled)
        _write_positions(call, count, filled)
        filled += count


@inline
def _new_words(call: DrawHands, count: int, streams: Streams) -> Streams:
    return fill_with_bits(streams, call.words, (4 * count + LANES - 1) // LANES)


@inline
def _choose_ways(call: DrawHands, seat: int, count: int) -> None:
    """Put a way in each attempt's `choice`, and move the attempt to the state that this leads to."""
    states, columns, bits = call.states[seat], call.columns[seat], call.way_bits[seat]
    for k in range(count):
        state = states[scalars(call.state)[k]]
        entry = from_alias_table(columns, state.first_column, state.columns, scalars(call.words)[k])
        scalars(call.choice)[k], scalars(call.state)[k] = entry & (1 << bits) - 1, entry >> bits


@inline
def _choose_slots(call: DrawHands, seat: int, count: int) -> None:
    """Follow each attempt's way, as `WAY` describes. `choice` becomes a place in the list, or -1 for a failure."""
    ways, parts = call.ways[seat], call.parts[seat]
    for k in range(count):
        way, word, used, suiting = ways[scalars(call.choice)[k]], scalars(call.words)[k], scalars(call.used)[k], 0
        for card in range(call.dealt_suits[seat]):
            digit, word = take_digit(word, SUIT_DIGITS)
            spade = way.ranks >> 8 * card & 63
            suit = call.unused_suits[16 * (used >> spade & 15) + digit]
            used, suiting = used | 1 << spade + suit, suiting | suit << 2 * card
        part = parts[way.first_part + (suiting & way.last_suiting)]
        slot, word = take_digit(word, way.slots)
        fails = (slot >= part.hands) | (np.uint64(word) < np.uint64(way.surplus))
        scalars(call.choice)[k] = part.first_hand + slot | -np.int64(fails)


@inline
def _take_hands(call: DrawHands, seat: int, count: int) -> int:
    """Give each attempt its chosen hand, and return how many are left without a failure or a clash."""
    hands, left = call.hand_lists[seat], 0
    for k in range(count):
        scalars(call.words)[k] = hands[max(scalars(call.choice)[k], 0)]
    for k in range(count):
        hand = scalars(call.words)[k]
        held = as_set(hand, call.hand_sizes[seat])
        is_accepted = (scalars(call.choice)[k] >= 0) & (held & scalars(call.used)[k] == 0)
        _go_on(call, seat, k, left, hand, held)
        left += is_accepted
    return left


@inline
def _go_on(call: DrawHands, seat: int, k: int, to: int, hand: int, held: int) -> None:
    """Note the hand of attempt `k`, and move that attempt forward. One that has failed is overwritten by the next."""
    attempt = scalars(call.attempt)[k]
    scalars(call.hands[seat])[attempt], scalars(call.attempt)[to] = hand, attempt
    scalars(call.state)[to], scalars(call.used)[to] = scalars(call.state)[k], scalars(call.used)[k] | held


@inline
def _deal_and_test(call: DrawHands, seat: int, count: int, block: Block) -> int:
    """Deal each attempt a hand from the pack, and return how many the range accepts."""
    left = 0
    for k in range(count):
        counter, held = _deal(block, scalars(call.words)[k], call.hand_sizes[seat], scalars(call.used)[k])
        chance = call.level_chances[seat][call.level_tables[seat][set_index(held, call.binomials)]]
        _go_on(call, seat, k, left, as_hand(held), held)
        left += bits_at(block, counter) >> 1 < chance
    return left


@inline
def _deal(block: Block, counter: int, cards: int, used: int) -> tuple[int, int]:
    """Deal some unused cards. Returns the next `counter`, and the set of the cards.

    A random word is cut into ten numbers of six bits. Each names a card, which is taken if it is free and still needed.
    """
    free = pack = (2**52 - 1) & ~used
    while cards:
        bits = bits_at(block, counter)
        for part in range(10):
            card = bits >> 6 * part & 63
            taken = free >> card & (cards > 0)
            free, cards = free ^ taken << card, cards - taken
        counter += 1
    return counter, pack ^ free


@inline
def _write_positions(call: DrawHands, count: int, first_lane: int) -> None:
    """Write the cards of the attempts that are left. A card's position is its code, less the known cards below it."""
    for seat in range(len(call.hand_sizes)):
        for place in range(call.hand_sizes[seat]):
            positions = scalars(call.positions[call.first_cards[seat] + place])
            for k in range(count):
                card = scalars(call.hands[seat])[scalars(call.attempt)[k]] >> 8 * place & 63
                positions[first_lane + k] = card - popcount(call.known_cards & (1 << card) - 1)
