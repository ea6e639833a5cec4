"""Play two hold'em ranges against each other on a block of boards. The declarations give each kernel's method."""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import STRENGTH_SLOTS, CompareKinds, SweepCombos
from cardsim.games.poker.kernels.ranking import Strength, best_five, best_of, repeats, rules_of
from cardsim.games.poker.kernels.sets import joined_at
from cardsim.jit.intrinsics import cast, load, popcount, scalars, splat, store, total, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row
from cardsim.model.program import DIGIT_BITS, LANES

_BLOCKED = -(2**31)
"""The strength of a combo that has a card of the board."""


def compare_kinds(call: CompareKinds, block: Block) -> None:
    """Sort the combos into kinds, and then for each vector of boards rank, count and compare the kinds."""
    flush_suit = -1  # all the boards of a block have the same number of cards in each suit, so the first decides
    for suit in range(4):
        flush_suit = suit if popcount(scalars(call.dealt_board[suit])[0] | call.known_board[suit]) >= 3 else flush_suit
    own_kinds = _sort_into_kinds(call, 0, call.own_combo_count, flush_suit, 0)
    kinds = _sort_into_kinds(call, call.own_combo_count, call.combo_count, flush_suit, own_kinds)

    losses = ties = wins = 0
    for v in range(block.vectors):
        _rank_kinds(call, kinds, flush_suit, v)
        _count_kinds(call, kinds, v)
        met, won, tied = _meet_kinds(call, own_kinds, kinds)
        weight = cast(call.board_weight[v], np.int32)
        losses += total((met - won - tied) * weight)
        ties, wins = ties + total(tied * weight), wins + total(won * weight)

    _open_outcomes(call.winners, call.weight_digits)
    for outcome, amount in enumerate((losses, ties, wins)):
        _add_weight(call.weight_digits, outcome, amount, 1)
    _close_outcomes(call.weight_digits, call.alive, block)


@inline
def _sort_into_kinds(call: CompareKinds, start: int, stop: int, flush_suit: int, first: int) -> int:
    """Find the kinds of the combos from `start` to `stop`, numbering them from `first`. Returns the next number."""
    kinds, end = call.kinds, first
    for combo in range(start, stop):
        a, b = call.combos[combo].high, call.combos[combo].low
        suited = (a & 3 == flush_suit) << (a >> 2) | (b & 3 == flush_suit) << (b >> 2)
        # Write the combo's kind after the last, where it ends the search. Combos of the same ranks are together and
        # have at most four kinds, so only the last four need to be searched.
        kinds[end], kind = a >> 2 | b >> 2 << 4 | suited << 8, max(first, end - 4)
        while kinds[kind] != kinds[end]:
            kind += 1
        call.kind_of_combo[combo], end = kind, end + (kind == end)
    return end


@inline
def _rank_kinds(call: CompareKinds, kinds: int, flush_suit: int, v: int) -> None:
    """Find the strength of each kind on a vector of boards."""
    s, h, d, c = joined_at(call.dealt_board, call.known_board, v)
    board = repeats(s, h, d, c)
    for kind in range(kinds):
        high, low, suited = 1 << (call.kinds[kind] & 15), 1 << (call.kinds[kind] >> 4 & 15), call.kinds[kind] >> 8
        held = _with_rank(_with_rank(board, high), low)
        if flush_suit < 0:
            strength = best_of(held, splat(0, np.int16), 2, 2, rules_of(call))
        else:
            flush = call.dealt_board[flush_suit][v] | call.known_board[flush_suit] | suited
            strength = best_of(held, flush, 2, 2, rules_of(call))
        store(call.kind_strengths, LANES * kind, _as_one_number(strength))


@inline
def _with_rank(held: tuple[Lanes, ...], rank: int) -> tuple[Lanes, ...]:
    """The `repeats` of a set, after one more card is added. `rank` is that card's bit."""
    one, two, three, four = held
    return one | rank, two | (one & rank), three | (two & rank), four | (three & rank)


@inline
def _count_kinds(call: CompareKinds, kinds: int, v: int) -> None:
    """Count the combos of each kind that each board leaves. No combo has a known card, so only dealt ones can block."""
    board, counts = call.dealt_board, call.kind_counts
    for kind in range(kinds):
        store(counts, LANES * kind, splat(0, np.int32))
    for combo in range(call.combo_count):
        a, b, at = call.combos[combo].high, call.combos[combo].low, LANES * call.kind_of_combo[combo]
        unblocked = cast((board[a & 3][v] >> (a >> 2) | board[b & 3][v] >> (b >> 2)) & 1 ^ 1, np.int32)
        store(call.unblocked, LANES * combo, unblocked)
        store(counts, at, load(counts, at) + unblocked)


@inline
def _meet_kinds(call: CompareKinds, own_kinds: int, kinds: int) -> tuple[Lanes, Lanes, Lanes]:
    """On each board, how many pairs of combos meet, and in how many the first player wins, and ties."""
    counts, strengths, kind_of = call.kind_counts, call.kind_strengths, call.kind_of_combo
    met = won = tied = rivals = none = splat(0, np.int32)
    for other in range(own_kinds, kinds):
        rivals += load(counts, LANES * other)
    for kind in range(own_kinds):
        own, above, equal = load(strengths, LANES * kind), none, none
        for other in range(own_kinds, kinds):
            theirs, count = load(strengths, LANES * other), load(counts, LANES * other)
            above, equal = above + where(own > theirs, count, 0), equal + where(own == theirs, count, 0)
        count = load(counts, LANES * kind)
        met, won, tied = met + count * rivals, won + count * above, tied + count * equal
    for number in range(call.clash_count):  # subtract the pairs that share a card, which can never meet
        clash = call.clashes[number]
        own, theirs = load(strengths, LANES * kind_of[clash.own]), load(strengths, LANES * kind_of[clash.other])
        count = load(call.unblocked, LANES * clash.own) & load(call.unblocked, LANES * clash.other)
        met, won, tied = met - count, won - where(own > theirs, count, 0), tied - where(own == theirs, count, 0)
    return met, won, tied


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
            _add_weight(call.weight_digits, outcome, amount, call.combos[combo].own_weight)
    _close_outcomes(call.weight_digits, call.alive, block)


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
        store(call.strengths, at, where(shared != 0, _BLOCKED, _as_one_number(strength)))


@inline
def _board_suit(call: SweepCombos, suit: int, lane: int) -> Lanes:
    holding: Lanes = splat(scalars(call.dealt_board[suit])[lane] | call.known_board[suit], np.int16)
    return holding


@inline
def _as_one_number(strength: Strength) -> Lanes:
    number: Lanes = cast(strength[0], np.int32) << 13 | cast(strength[1], np.int32)
    return number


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
    for digit in range(len(digits)):
        digits[digit][0] = splat(0, np.int16)
    first, second = scalars(winners[0]), scalars(winners[1])
    first[1], first[2], second[0], second[1] = 2, 1, 1, 2


@inline
def _add_weight(digits: list[Row], outcome: int, amount: int, factor: int) -> None:
    """Add `amount * factor` to an outcome's weight. It goes digit by digit, since that may not fit 64 bits."""
    carry = 0
    for digit in range(len(digits)):
        row = scalars(digits[digit])
        carry += row[outcome] + (amount & (2**DIGIT_BITS - 1)) * factor
        row[outcome], carry, amount = carry & (2**DIGIT_BITS - 1), carry >> DIGIT_BITS, amount >> DIGIT_BITS


@inline
def _close_outcomes(digits: list[Row], alive: Row, block: Block) -> None:
    """Leave the block with just the three outcomes. One that has no weight is not alive."""
    any_weight = splat(0, np.int16)
    for digit in range(len(digits)):
        any_weight |= digits[digit][0]
    alive[0] = cast(any_weight != 0, np.int16)
    block.vectors, block.alive = 1, total(alive[0])
