"""Play each combo of one player against the other's range. `CompareEachCombo` gives the method."""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import CompareEachCombo
from cardsim.games.poker.kernels.exact.kinds import find_kinds, meet_range, rank_kinds, strength_of, weight_of_range
from cardsim.games.poker.kernels.exact.spans import place_in_span, skip_rest_of_span, starts_span
from cardsim.games.poker.kernels.exact.weights import keep_weighted
from cardsim.jit.intrinsics import cast, lane_numbers, load, lowest_bit, mask_bits, scalars, splat, store, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.program import BLOCK_VECTORS, DIGIT_BITS, LANES

_OUTCOMES = 3
"""A loss, a tie and a win."""


def compare_each_combo(call: CompareEachCombo, block: Block) -> None:
    """Find a span's sums if that has not been done, and write this block's share of its deals."""
    if starts_span(block, call.blocks_per_span):
        _find_sums(call, block)
    hands = call.first_combos[1] if call.sees_hand else 1
    per_arrangement = call.board_vectors[0] * hands * _OUTCOMES
    end, written = per_arrangement * len(call.orders) * max(call.image_count, 1), 0
    first = place_in_span(block, call.blocks_per_span) * BLOCK_VECTORS
    arrangement, rest = first // per_arrangement, first % per_arrangement
    v, combo, outcome = rest // (hands * _OUTCOMES), rest // _OUTCOMES % hands, rest % _OUTCOMES
    for _ in range(first, min(first + BLOCK_VECTORS, end)):
        written += _write_deals(call, written, arrangement, v, combo, outcome)
        outcome += 1  # count on, as an odometer does
        if outcome == _OUTCOMES:
            outcome, combo = 0, combo + 1
            if combo == hands:
                combo, v = 0, v + 1
                if v == call.board_vectors[0]:
                    v, arrangement = 0, arrangement + 1
    keep_weighted(call.weight_digits, call.alive, written, block)
    if first + BLOCK_VECTORS >= end:
        skip_rest_of_span(block, call.blocks_per_span)


@inline
def _sums_at(call: CompareEachCombo, v: int, combo: int, outcome: int) -> int:
    hands = call.first_combos[1] if call.sees_hand else 1
    return int(LANES * ((v * call.sees_board * hands + combo * call.sees_hand) * _OUTCOMES + outcome))


@inline
def _find_sums(call: CompareEachCombo, block: Block) -> None:
    flush_suit, call.board_vectors[0] = find_kinds(call), block.vectors if call.sees_board else 1
    for at in range(0, _sums_at(call, call.board_vectors[0] - 1, call.first_combos[1] - 1, _OUTCOMES), LANES):
        store(call.sums, at, splat(0, np.int64))
    for v in range(block.vectors):
        rank_kinds(call, flush_suit, v)
        _meet_each_combo(call, v)
        if call.sees_board:
            _note_cards(call, v)
    if not call.sees_board:
        _share_within_orbits(call)


@inline
def _meet_each_combo(call: CompareEachCombo, v: int) -> None:
    """Add the results on one vector of boards to the sums."""
    for kind in range(call.first_kinds[1]):
        won, tied = meet_range(call, load(call.kind_strengths, LANES * kind), 1)
        store(call.kind_sums, 2 * LANES * kind, won)
        store(call.kind_sums, 2 * LANES * kind + LANES, tied)
    # A board that is shown in each of its images stands only for itself.
    board_weight = cast(call.board_weight[v], np.int32)
    board_weight = cast(board_weight != 0, np.int32) if call.image_count else board_weight
    rivals, first_clash = weight_of_range(call, 1), 0
    for combo in range(call.first_combos[1]):
        own, at = strength_of(call, combo), 2 * LANES * call.kind_of_combo[combo]
        met, won, tied = rivals, load(call.kind_sums, at), load(call.kind_sums, at + LANES)
        for clash in range(first_clash, call.clash_ends[combo]):
            other = call.clashes[clash].other
            theirs, weight = strength_of(call, other), load(call.combo_weights, LANES * other)
            met, won, tied = met - weight, won - where(own > theirs, weight, 0), tied - where(own == theirs, weight, 0)
        first_clash, weight = call.clash_ends[combo], load(call.combo_weights, LANES * combo)
        # If the combos stay apart, their own weights come in when the deals are written.
        factor = cast((cast(weight != 0, np.int32) if call.sees_hand else weight) * board_weight, np.int64)
        for outcome, amount in enumerate((met - won - tied, tied, won)):
            at = _sums_at(call, v, combo, outcome)
            store(call.sums, at, load(call.sums, at) + cast(amount, np.int64) * factor)


@inline
def _note_cards(call: CompareEachCombo, v: int) -> None:
    """Fill `board_cards` for one vector of boards. A lane that has no board is left with other cards."""
    dealt, first = len(call.board), LANES * (len(call.board) + 1) * v
    for lane in range(LANES):
        at = first + lane
        for suit in range(4):
            ranks = np.int64(scalars(call.dealt_board[suit])[LANES * v + lane])
            while ranks:
                call.board_cards[at], at, ranks = 4 * lowest_bit(ranks) + suit, at + LANES, ranks & (ranks - 1)
    equal_suits = splat(0, np.int16)
    for b in range(4):
        for a in range(b):
            equal_suits |= where(call.dealt_board[a][v] == call.dealt_board[b][v], 1 << 4 * a + b, 0)
    store(call.board_cards, first + LANES * dealt, equal_suits)


@inline
def _share_within_orbits(call: CompareEachCombo) -> None:
    """Put each sum over all the boards in lane 0.

    A listed board stands for its images, on which other combos of an orbit have this one's results. So each combo's
    true sum is the mean of its orbit's.
    """
    sums = call.orbit_sums
    for at in range((_OUTCOMES + 1) * call.first_combos[1]):
        sums[at] = 0
    for combo in range(call.first_combos[1]):
        at = (_OUTCOMES + 1) * call.orbits[combo]
        sums[at + _OUTCOMES] += 1
        for outcome in range(_OUTCOMES):
            sums[at + outcome] += total(load(call.sums, _sums_at(call, 0, combo, outcome)))
    for combo in range(call.first_combos[1]):
        at = (_OUTCOMES + 1) * call.orbits[combo]
        for outcome in range(_OUTCOMES):
            mean = splat(sums[at + outcome] // sums[at + _OUTCOMES], np.int64)
            store(call.sums, _sums_at(call, 0, combo, outcome), where(lane_numbers(np.int16) == 0, mean, 0))


@inline
def _write_deals(call: CompareEachCombo, to: int, arrangement: int, v: int, combo: int, outcome: int) -> bool:
    """Write one vector of deals, unless none of them has any weight. Returns whether it did."""
    amount, first = load(call.sums, _sums_at(call, v, combo, outcome)), LANES * (len(call.board) + 1) * v
    order, image = call.orders[arrangement % len(call.orders)], call.images[arrangement // len(call.orders)]
    if image.inversions:  # if two suits have the same cards, the image that keeps their order is the same board
        amount = where(load(call.board_cards, first + LANES * len(call.board)) & image.inversions == 0, amount, 0)
    if not mask_bits(amount != 0):
        return False
    for place in range(len(call.board)):
        card = load(call.board_cards, first + LANES * (order >> 3 * place & 7))
        call.board[place][to] = _in_image(card, image.suits) if image.inversions else card
    for place in range(len(call.hand)):
        card = splat(call.combos[combo].low if place else call.combos[combo].high, np.int16)
        call.hand[place][to] = _in_image(card, image.suits) if image.inversions else card
    # Each player's winners are 0 for a loss, 2 for a tie and 1 for a win.
    call.winners[call.own_seat][to] = splat(2 * outcome % 3, np.int16)
    call.winners[1 - call.own_seat][to] = splat((outcome + 1) % 3, np.int16)
    _write_weights(call, to, amount, call.combos[combo].weight if call.sees_hand else 1)
    return True


@inline
def _in_image(card: Lanes, suits: int) -> Lanes:
    pair = where(card & 2 == 0, suits, suits >> 4)
    exchanged: Lanes = card & ~3 | where(card & 1 == 0, pair, pair >> 2) & 3
    return exchanged


@inline
def _write_weights(call: CompareEachCombo, to: int, amount: Lanes, factor: int) -> None:
    """Write `amount * factor` digit by digit, since it may not fit 64 bits."""
    rest, carry = cast(amount, np.uint64), splat(0, np.uint64)
    for digit in range(len(call.weight_digits)):
        carry += (rest & 2**DIGIT_BITS - 1) * (factor & 0xFFFFFFFF)
        call.weight_digits[digit][to] = cast(carry & 2**DIGIT_BITS - 1, np.int16)
        rest, carry = rest >> DIGIT_BITS, carry >> DIGIT_BITS
