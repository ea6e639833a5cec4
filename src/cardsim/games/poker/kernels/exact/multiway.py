"""Play three or more hold'em ranges against each other on a block of boards. `Multiway` gives the methods."""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import Multiway, SumOverOneRange, SumOverTwoRanges
from cardsim.games.poker.kernels.exact.kinds import find_kinds, meet_range, rank_kinds, strength_of, weight_of_range
from cardsim.games.poker.kernels.exact.spans import place_in_span
from cardsim.games.poker.kernels.exact.weights import add_weight, clear_weights, keep_weighted
from cardsim.jit.intrinsics import cast, lane_numbers, load, lowest_bit, mask_bits, popcount, splat, store, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.program import DIGIT_BITS, LANES

_LOSS, _TIE = range(2)
"""How a combo stands against the hero's."""
_ALL_COMBOS = 52
"""In `card_sums`, this comes after the cards."""


def sum_over_one_range(call: SumOverOneRange, block: Block) -> None:
    """Go through this block's share of the tuples, on each vector of boards."""
    flush_suit, first, end = _open_block(call, block)
    for v in range(block.vectors):
        rank_kinds(call, flush_suit, v)
        rivals = weight_of_range(call, call.seat_order[len(call.winners) - 1])
        for number in range(first, end):
            _play_against_one(call, number, rivals, cast(call.board_weight[v], np.int32))
    _close_block(call, block)


@inline
def _play_against_one(call: SumOverOneRange, number: int, rivals: Lanes, weight: Lanes) -> None:
    """Add the deals with one tuple. `rivals` is the weight of the widest range on each board, and `weight` its own."""
    used, factor, best, tied = 0, 1, splat(-(2**31), np.int32), splat(0, np.int32)
    for turn in range(len(call.winners) - 1):
        seat = call.seat_order[turn]
        number, combo = _take_combo(call, seat, number)
        if used & _cards_of(call, combo):
            return
        used, factor = used | _cards_of(call, combo), factor * call.combos[combo].weight
        strength, weight = strength_of(call, combo), where(load(call.combo_weights, LANES * combo) != 0, weight, 0)
        tied = where(strength > best, 1 << seat, where(strength == best, tied | 1 << seat, tied))
        best = where(strength > best, strength, best)

    widest, cards = call.seat_order[len(call.winners) - 1], used
    beaten, level = meet_range(call, best, widest)
    while cards:
        card, cards = lowest_bit(cards), cards & (cards - 1)
        for at in range(call.holder_starts[card], call.holder_starts[card + 1]):
            combo = call.holders[at]
            if _cards_of(call, combo) & cards == 0:  # a combo with two of the cards is subtracted for the later
                theirs, clashing = strength_of(call, combo), load(call.combo_weights, LANES * combo)
                rivals, beaten = rivals - clashing, beaten - where(best > theirs, clashing, 0)
                level -= where(best == theirs, clashing, 0)
    store(call.tied_seats, 0, tied)
    add_weight(call.weight_digits, 1 << widest, total(_product(rivals - beaten - level, weight)), factor, 0)
    for result in range(2):
        amount = level if result == _TIE else beaten
        _add_outcomes(call, cast(amount, np.int64), where(amount != 0, weight, 0), result << widest, factor)


def sum_over_two_ranges(call: SumOverTwoRanges, block: Block) -> None:
    """Go through this block's share of the tuples, on each vector of boards."""
    flush_suit, first, end = _open_block(call, block)
    for v in range(block.vectors):
        rank_kinds(call, flush_suit, v)
        hero = start = 0
        for number in range(first, end):
            while number >= call.tuple_ends[hero]:
                hero, start = hero + 1, call.tuple_ends[hero]
            _play_against_two(call, hero, number - start, cast(call.board_weight[v], np.int32))
    _close_block(call, block)


@inline
def _play_against_two(call: SumOverTwoRanges, hero: int, number: int, weight: Lanes) -> None:
    """Add the deals with one tuple in which the hero is the first winner. `weight` is that of each board."""
    players = len(call.winners)
    used, factor, own, tied = 0, 1, splat(0, np.int32), splat(0, np.int32)
    for turn in range(players - 2):
        seat = call.seat_orders[players * hero + turn]
        number, combo = _take_combo(call, seat, number)
        cards = _cards_of(call, combo)
        if used & cards:
            return
        used, factor, strength = used | cards, factor * call.combos[combo].weight, strength_of(call, combo)
        own = strength if turn == 0 else own
        in_play = (load(call.combo_weights, LANES * combo) != 0) & (strength < own + np.int64(seat >= hero))
        weight, tied = where(in_play, weight, 0), where(strength == own, tied | 1 << seat, tied)
    if not mask_bits(weight != 0):
        return
    store(call.tied_seats, 0, tied)

    first, second = call.seat_orders[players * hero + players - 2], call.seat_orders[players * hero + players - 1]
    ties = 0
    for side in range(2):
        ties |= _sum_range(call, hero, side, own, used) << side
    for first_result in range(1 + (ties & 1)):
        for second_result in range(1 + (ties >> 1)):
            pairs = _count_pairs(call, call.shared_cards[hero] & ~used, first_result, second_result)
            _add_outcomes(call, pairs, weight, first_result << first | second_result << second, factor)


@inline
def _sums_at(side: int, result: int, card: int) -> int:
    return LANES * ((2 * side + result) * (_ALL_COMBOS + 1) + card)


@inline
def _sum_range(call: SumOverTwoRanges, hero: int, side: int, own: Lanes, used: int) -> bool:
    """Fill the `card_sums` of one of the two widest ranges, and with the first also the `twin_sums`.

    Returns whether it has ties that count, which they do only if it sits after the hero.
    """
    players, sums, shared = len(call.winners), call.card_sums, call.shared_cards[hero] & ~used
    seat, twins = call.seat_orders[players * hero + players - 2 + side], call.seat_orders[players * hero + players - 1]
    may_tie = False
    if seat > hero:
        for kind in range(call.first_kinds[seat], call.first_kinds[seat + 1]):
            may_tie |= mask_bits(load(call.kind_strengths, LANES * kind) == own) != 0
    for result in range(1 + may_tie):
        cards, everything, twin_sum = shared, splat(0, np.int32), splat(0, np.int64)
        while cards:
            store(sums, _sums_at(side, result, lowest_bit(cards)), everything)
            cards &= cards - 1
        for combo in range(call.first_combos[seat], call.first_combos[seat + 1]):
            high, low = call.combos[combo].high, call.combos[combo].low
            if used & (1 << high | 1 << low):
                continue
            strength, weight = strength_of(call, combo), load(call.combo_weights, LANES * combo)
            weight = where(strength == own, weight, 0) if result == _TIE else where(strength < own, weight, 0)
            everything += weight
            for card in (high, low):
                if shared >> card & 1:
                    store(sums, _sums_at(side, result, card), load(sums, _sums_at(side, result, card)) + weight)
            twin_weight = call.weight_by_cards[twins][52 * high + low]
            if side == 0 and twin_weight:
                twin_sum += _product(weight, splat(twin_weight, np.int32))
        store(sums, _sums_at(side, result, _ALL_COMBOS), everything)
        if side == 0:
            store(call.twin_sums, LANES * result, twin_sum)
    return may_tie


@inline
def _product(a: Lanes, b: Lanes) -> Lanes:
    product: Lanes = cast(a, np.int64) * cast(b, np.int64)
    return product


@inline
def _count_pairs(call: SumOverTwoRanges, cards: int, first_result: int, second_result: int) -> Lanes:
    """The weight of the pairs of combos of the widest two that have these results, and share none of the `cards`."""
    sums = call.card_sums
    first, second = _sums_at(0, first_result, 0), _sums_at(1, second_result, 0)
    pairs = _product(load(sums, first + LANES * _ALL_COMBOS), load(sums, second + LANES * _ALL_COMBOS))
    while cards:
        at, cards = LANES * lowest_bit(cards), cards & (cards - 1)
        pairs -= _product(load(sums, first + at), load(sums, second + at))
    if first_result == second_result:  # equal combos have equal results
        pairs += load(call.twin_sums, LANES * first_result)
    return pairs


@inline
def _add_outcomes(call: Multiway, pairs: Lanes, weight: Lanes, winners: int, factor: int) -> None:
    """Add each board's pairs to the outcome that has `winners`, and the players of the tuple who tie on that board."""
    while mask_bits(weight != 0):
        tied = call.tied_seats[lowest_bit(mask_bits(weight != 0))]
        is_alike = load(call.tied_seats, 0) == tied
        taken, weight = where(is_alike, weight, 0), where(is_alike, 0, weight)
        for half in range(1 + call.is_heavy):  # two digits at a time, so that the sum fits
            part = cast(pairs >> 2 * DIGIT_BITS * half & 2 ** (2 * DIGIT_BITS) - 1, np.int32)
            add_weight(call.weight_digits, tied | winners, total(_product(part, taken)), factor, 2 * half)


@inline
def _open_block(call: Multiway, block: Block) -> tuple[int, int, int]:
    """Clear the outcomes. Returns the suit that can make a flush, and where this block's tuples start and end."""
    clear_weights(call.weight_digits, _outcome_vectors(call))
    first = place_in_span(block, call.blocks_per_span) * call.tuples_per_block
    return find_kinds(call), first, min(first + call.tuples_per_block, call.tuple_count)


@inline
def _outcome_vectors(call: Multiway) -> int:
    return int((1 << len(call.winners)) + LANES - 1) // LANES


@inline
def _close_block(call: Multiway, block: Block) -> None:
    """Replace the boards by the outcomes."""
    for v in range(_outcome_vectors(call)):
        outcome = lane_numbers(np.int16) + LANES * v & (1 << len(call.winners)) - 1
        for seat in range(len(call.winners)):
            call.winners[seat][v] = (outcome >> seat & 1) * popcount(outcome)
    keep_weighted(call.weight_digits, call.alive, _outcome_vectors(call), block)


@inline
def _take_combo(call: Multiway, seat: int, number: int) -> tuple[int, int]:
    """A tuple's number has a digit for each of its players. Returns what is left of it, and that player's combo."""
    size = call.first_combos[seat + 1] - call.first_combos[seat]
    rest = np.int64(np.uint64(number) // np.uint64(size))
    return int(rest), int(call.first_combos[seat] + number - rest * size)


@inline
def _cards_of(call: Multiway, combo: int) -> int:
    return int(1 << call.combos[combo].high | 1 << call.combos[combo].low)
