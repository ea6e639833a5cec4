"""Draw hands from ranges, and find whether a hand lies in one. `ranges.subsets` explains hands, sets and indexes."""

import numpy as np

from cardsim.games.poker.kernels.declarations import DrawCombos, DrawHands, FindInList, FindInTable
from cardsim.jit.intrinsics import as_scalars, cast, lowest_bit, popcount, scalars, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import Streams, bits_at, draw_below, first_counter, next_bits, number_below, open_streams
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import LANES


def draw_combos(call: DrawCombos, block: Block) -> None:
    """Draw candidates for the lanes that are still empty, and keep those with no clash, until all are filled."""
    seats, streams, filled = len(call.combo_counts), open_streams(block, 1), 0
    while filled < block.vectors * LANES:
        vectors = block.vectors - filled // LANES
        for seat in range(seats):
            streams = _draw_candidates(call, seat, vectors, streams)
        for v in range(vectors):
            call.accepted[v] = _no_clash(call.candidates, v)
        # To avoid a branch, every candidate is written, and the end moves on only if it was accepted. The last round
        # may write past the block's deals, for which a row has room.
        end = filled
        for seat in range(seats):
            kept, combos, end = scalars(call.positions[2 * seat]), scalars(call.candidates[seat]), filled
            for lane in range(vectors * LANES):
                kept[end] = combos[lane]
                end += scalars(call.accepted)[lane]
        filled = end
    for seat in range(seats):  # split each combo into its two cards
        for v in range(block.vectors):
            combo = call.positions[2 * seat][v]
            call.positions[2 * seat][v], call.positions[2 * seat + 1][v] = combo & 255, combo >> 8


@inline
def _draw_candidates(call: DrawCombos, seat: int, vectors: int, streams: Streams) -> Streams:
    """Draw a combo for one seat in each lane: choose an entry evenly, and with weights then use the alias method."""
    size, drawn = call.combo_counts[seat], call.candidates[seat]
    surplus, combos = 65536 % size, as_scalars(drawn, np.uint16)
    for v in range(vectors):
        streams, drawn[v] = draw_below(streams, size, surplus)
    if not call.is_weighted[seat]:
        for lane in range(vectors * LANES):
            combos[lane] = call.combos[seat][combos[lane]]
        return streams
    for v in range(vectors):
        streams, low = next_bits(streams)
        streams, high = next_bits(streams)
        call.coin_low[v], call.coin_high[v] = cast(low, np.int16), cast(high, np.int16)
    for lane in range(vectors * LANES):
        column = call.alias_tables[seat][combos[lane]]
        coin = as_scalars(call.coin_low, np.uint16)[lane] + 65536 * as_scalars(call.coin_high, np.uint16)[lane]
        # XOR with the difference turns one combo into the other. A branch here would often be mispredicted.
        is_other = coin >= column.threshold_low + 65536 * column.threshold_high
        combos[lane] = column.combo ^ (column.combo ^ column.other_combo) * is_other
    return streams


@inline
def _no_clash(combos: list[Row], v: int) -> Lanes:
    clear: Lanes = splat(1, np.int16)
    for seat in range(1, len(combos)):
        a, b = combos[seat][v] & 255, combos[seat][v] >> 8
        for other in range(seat):
            c, d = combos[other][v] & 255, combos[other][v] >> 8
            clear = where((a == c) | (a == d) | (b == c) | (b == d), 0, clear)
    return clear


def draw_hands(call: DrawHands, block: Block) -> None:
    """Go round the table for each lane, and start again from the first seat whenever a draw fails.

    `counter` numbers the random words of one deal, so that each draw uses new ones. `first` and `choices` are the part
    of the table of choices that is open to the next seat that draws from its list.
    """
    known = call.known_cards
    for lane in range(block.vectors * LANES):
        counter, seat, first, choices, used = first_counter(block, lane), 0, 0, call.first_seat_choices, known
        while seat < len(call.hand_sizes):
            cards = call.hand_sizes[seat]
            if call.from_pack[seat]:
                counter, held = _deal(block, counter, cards, used)
                chance = call.level_chances[seat][call.level_tables[seat][_set_index(held, call.binomials)]]
                hand, accepted = as_hand(held), bits_at(block, counter + 1) >> 1 < chance
            else:
                while choices > 1:  # a binary search for the first threshold above the random number
                    half = choices // 2
                    passed = bits_at(block, counter + 1) >> 1 >= call.choices[first + half - 1].threshold
                    first, choices = first + half * passed, choices - half
                choice = call.choices[first]
                counter, offset = number_below(block, counter + 2, choice.hands)
                hand = call.hand_lists[seat][choice.first_hand + offset]
                first, choices, held = choice.first_next_choice, choice.next_choices, as_set(hand, cards)
                accepted = held & used == 0
            counter += 2
            if accepted:
                for k in range(cards):
                    # A card's position in the pack is its code, less the number of known cards below it.
                    card = hand >> 8 * k & 63
                    scalars(call.positions[call.first_cards[seat] + k])[lane] = card - popcount(
                        known & ((1 << card) - 1)
                    )
                seat, used = seat + 1, used | held
            else:
                seat, first, choices, used = 0, 0, call.first_seat_choices, known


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


def find_in_table(call: FindInTable, block: Block) -> None:
    """Look each hand up by the index of its set."""
    for lane in range(block.vectors * LANES):
        held = 0
        for k in range(len(call.cards)):
            held |= 1 << scalars(call.cards[k])[lane]
        scalars(call.found)[lane] = call.levels[_set_index(held, call.binomials)] != 0


def find_in_list(call: FindInList, block: Block) -> None:
    """Find each hand by a binary search. Its first two cards are sorted, since their order does not matter."""
    for lane in range(block.vectors * LANES):
        hand = as_hand(1 << scalars(call.cards[0])[lane] | 1 << scalars(call.cards[1])[lane])
        for k in range(2, len(call.cards)):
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
def _set_index(held: int, binomials: list[int]) -> int:
    """A set's position among all the sets of its size, in the combinatorial number system."""
    index = count = 0
    while held:
        count += 1
        index, held = index + binomials[64 * count + lowest_bit(held)], held & (held - 1)
    return index
