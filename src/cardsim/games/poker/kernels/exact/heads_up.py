"""Play two hold'em ranges against each other on a block of boards. The declarations give each kernel's method."""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import STRENGTH_SLOTS, CompareKinds, SweepCombos
from cardsim.games.poker.kernels.exact.kinds import as_one_number, find_kinds, meet_ranges, rank_kinds
from cardsim.games.poker.kernels.exact.weights import add_weight, clear_weights, keep_weighted
from cardsim.games.poker.kernels.ranking import best_five, rules_of
from cardsim.jit.intrinsics import cast, load, scalars, splat, store, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import LANES

_BLOCKED = -(2**31)
"""The strength of a combo that has a card of the board."""


def compare_kinds(call: CompareKinds, block: Block) -> None:
    """Sort the combos into kinds, and then for each vector of boards rank, count and compare the kinds."""
    flush_suit = find_kinds(call)
    losses = ties = wins = 0
    for v in range(block.vectors):
        rank_kinds(call, flush_suit, v)
        lost, tied, won = meet_ranges(call, 0, 1, 0, call.clash_count)
        weight = cast(call.board_weight[v], np.int32)
        losses, ties, wins = losses + total(lost * weight), ties + total(tied * weight), wins + total(won * weight)

    _open_outcomes(call.winners, call.weight_digits)
    for outcome, amount in enumerate((losses, ties, wins)):
        add_weight(call.weight_digits, outcome, amount, 1, 0)
    keep_weighted(call.weight_digits, call.alive, 1, block)


def sweep_combos(call: SweepCombos, block: Block) -> None:
    """For each board, rank the combos, sort them by strength and sweep past them."""
    for combo in range(call.own_combo_count):
        call.sums[combo].met = call.sums[combo].not_lost = call.sums[combo].won = 0
    for lane in range(block.alive):
        _rank_combos(call, lane)
        _sweep(call, _chain_by_strength(call), scalars(call.board_weight)[lane])

    _open_outcomes(call.winners, call.weight_digits)
    for combo in range(call.own_combo_count):
        sums = call.sums[combo]
        for outcome, amount in enumerate((sums.met - sums.not_lost, sums.not_lost - sums.won, sums.won)):
            add_weight(call.weight_digits, outcome, amount, call.combos[combo].own_weight, 0)
    keep_weighted(call.weight_digits, call.alive, 1, block)


@inline
def _rank_combos(call: SweepCombos, lane: int) -> None:
    """Find the strength of every combo on one board, a vector of combos at a time."""
    s, h, d, c = (
        _board_suit(call, 0, lane),
        _board_suit(call, 1, lane),
        _board_suit(call, 2, lane),
        _board_suit(call, 3, lane),
    )
    suits = call.combo_suits
    for at in range(0, call.combo_count, LANES):
        own_s, own_h, own_d, own_c = load(suits[0], at), load(suits[1], at), load(suits[2], at), load(suits[3], at)
        shared = cast((s & own_s) | (h & own_h) | (d & own_d) | (c & own_c), np.int32)
        strength = best_five(s | own_s, h | own_h, d | own_d, c | own_c, 2, 2, rules_of(call))
        store(call.strengths, at, where(shared != 0, _BLOCKED, as_one_number(strength)))


@inline
def _board_suit(call: SweepCombos, suit: int, lane: int) -> Lanes:
    holding: Lanes = splat(scalars(call.dealt_board[suit])[lane] | call.known_board[suit], np.int16)
    return holding


@inline
def _chain_by_strength(call: SweepCombos) -> int:
    """Link the combos of each strength into a list, or chain, and sort the chains. Returns how many there are.

    The chains are found through a hash table with linear probing, and are kept in order by insertion sort.
    """
    strengths, heads, order, chains = call.strengths, call.chain_heads, call.chain_order, 0
    for combo in range(call.combo_count):
        if strengths[combo] == _BLOCKED:
            continue
        slot = (strengths[combo] * 0x9E3779B1 >> 24) % STRENGTH_SLOTS  # Fibonacci hashing
        while heads[slot] and strengths[heads[slot] - 1] != strengths[combo]:
            slot = (slot + 1) % STRENGTH_SLOTS
        if heads[slot] == 0:
            position, entry = chains, strengths[combo] * STRENGTH_SLOTS + slot
            while position and order[position - 1] > entry:
                order[position] = order[position - 1]
                position -= 1
            order[position], chains = entry, chains + 1
        call.next_in_chain[combo], heads[slot] = heads[slot] - 1, combo + 1
    return chains


@inline
def _sweep(call: SweepCombos, chains: int, weight: int) -> None:
    """Go through the chains from the weakest, and add one board's results to each combo's sums.

    Each chain is walked three times: to count what its combos beat, which is all that was passed before it; to add its
    own weights to what has been passed; and to count what its combos beat or tie.
    """
    combos, following, passed = call.combos, call.next_in_chain, 0
    for card in range(52):
        call.passed_with_card[card] = 0
    for chain in range(chains):
        slot = call.chain_order[chain] % STRENGTH_SLOTS
        combo = first = call.chain_heads[slot] - 1
        call.chain_heads[slot] = 0
        while combo >= 0:
            call.sums[combo].won += weight * (passed - _blocked_by(call, combo))
            combo = following[combo]
        combo = first
        while combo >= 0:
            call.passed_with_card[combos[combo].high] += combos[combo].other_weight
            call.passed_with_card[combos[combo].low] += combos[combo].other_weight
            passed, combo = passed + combos[combo].other_weight, following[combo]
        combo = first
        while combo >= 0:  # the same combo in the other range has both cards, so it was subtracted twice
            call.sums[combo].not_lost += weight * (passed - _blocked_by(call, combo) + combos[combo].other_weight)
            combo = following[combo]
    for combo in range(call.own_combo_count):
        met = passed - _blocked_by(call, combo) + combos[combo].other_weight
        call.sums[combo].met += weight * met * (call.strengths[combo] != _BLOCKED)


@inline
def _blocked_by(call: SweepCombos, combo: int) -> int:
    """The weight of the passed combos that hold this combo's high card, plus that of those that hold its low card."""
    return int(call.passed_with_card[call.combos[combo].high] + call.passed_with_card[call.combos[combo].low])


@inline
def _open_outcomes(winners: list[Row], digits: list[Row]) -> None:
    """Make lanes 0, 1 and 2 the first player's loss, tie and win, with no weight yet."""
    winners[0][0] = winners[1][0] = splat(0, np.int16)
    clear_weights(digits, 1)
    first, second = scalars(winners[0]), scalars(winners[1])
    first[1], first[2], second[0], second[1] = 2, 1, 1, 2
