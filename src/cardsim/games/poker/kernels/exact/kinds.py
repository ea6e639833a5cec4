"""Rank the combos of some ranges on a vector of boards, kind by kind. `ByKinds` has the fields."""

from typing import Any

import numpy as np

from cardsim.games.poker.kernels.ranking import Strength, best_of, repeats, rules_of
from cardsim.games.poker.kernels.sets import joined_at
from cardsim.jit.intrinsics import cast, load, popcount, scalars, splat, store, where
from cardsim.jit.kernel import inline
from cardsim.jit.vector import Lanes
from cardsim.model.program import LANES


@inline
def find_kinds(call: Any) -> int:
    """Sort the combos into kinds for a block of boards. Returns the suit that can make a flush, or -1."""
    flush_suit = -1  # all the boards of a block have the same number of cards in each suit, so the first decides
    for suit in range(4):
        flush_suit = suit if popcount(scalars(call.dealt_board[suit])[0] | call.known_board[suit]) >= 3 else flush_suit
    kinds, end = call.kinds, 0
    for number in range(len(call.first_combos) - 1):
        first = call.first_kinds[number] = end
        for combo in range(call.first_combos[number], call.first_combos[number + 1]):
            a, b = call.combos[combo].high, call.combos[combo].low
            suited = (a & 3 == flush_suit) << (a >> 2) | (b & 3 == flush_suit) << (b >> 2)
            # Write the combo's kind after the last, where it ends the search. Combos of the same ranks are together
            # and have at most four kinds, so only the last four need to be searched.
            kinds[end], kind = a >> 2 | b >> 2 << 4 | suited << 8, max(first, end - 4)
            while kinds[kind] != kinds[end]:
                kind += 1
            call.kind_of_combo[combo], end = kind, end + (kind == end)
    call.first_kinds[len(call.first_combos) - 1] = end
    return flush_suit


@inline
def rank_kinds(call: Any, flush_suit: int, v: int) -> None:
    """Find the strength and the weight of each kind, and the weight of each combo, on a vector of boards."""
    s, h, d, c = joined_at(call.dealt_board, call.known_board, v)
    board, ranges, weights = repeats(s, h, d, c), len(call.first_combos) - 1, call.kind_weights
    for kind in range(call.first_kinds[ranges]):
        high, low, suited = 1 << (call.kinds[kind] & 15), 1 << (call.kinds[kind] >> 4 & 15), call.kinds[kind] >> 8
        held = _with_rank(_with_rank(board, high), low)
        if flush_suit < 0:
            strength = best_of(held, splat(0, np.int16), 2, 2, rules_of(call))
        else:
            flush = call.dealt_board[flush_suit][v] | call.known_board[flush_suit] | suited
            strength = best_of(held, flush, 2, 2, rules_of(call))
        store(call.kind_strengths, LANES * kind, as_one_number(strength))
        store(weights, LANES * kind, splat(0, np.int32))
    dealt = call.dealt_board  # no combo has a card of the known board
    for combo in range(call.first_combos[ranges]):
        a, b, at = call.combos[combo].high, call.combos[combo].low, LANES * call.kind_of_combo[combo]
        is_free = (dealt[a & 3][v] & 1 << (a >> 2) | dealt[b & 3][v] & 1 << (b >> 2)) == 0
        weight = where(is_free, splat(call.combos[combo].weight, np.int32), 0)
        store(call.combo_weights, LANES * combo, weight)
        store(weights, at, load(weights, at) + weight)


@inline
def _with_rank(held: tuple[Lanes, ...], rank: int) -> tuple[Lanes, ...]:
    """The `repeats` of a set, after one more card is added. `rank` is that card's bit."""
    one, two, three, four = held
    return one | rank, two | (one & rank), three | (two & rank), four | (three & rank)


@inline
def as_one_number(strength: Strength) -> Lanes:
    """A strength in 32 bits."""
    number: Lanes = cast(strength[0], np.int32) << 13 | cast(strength[1], np.int32)
    return number


@inline
def strength_of(call: Any, combo: int) -> Lanes:
    """A combo's strength on each of the current boards."""
    strength: Lanes = load(call.kind_strengths, LANES * call.kind_of_combo[combo])
    return strength


@inline
def weight_of_range(call: Any, number: int) -> Lanes:
    """The weight of the combos of one range that each board leaves."""
    weight: Lanes = splat(0, np.int32)
    for kind in range(call.first_kinds[number], call.first_kinds[number + 1]):
        weight += load(call.kind_weights, LANES * kind)
    return weight


@inline
def meet_range(call: Any, own: Lanes, number: int) -> tuple[Lanes, Lanes]:
    """The weight of the combos of one range that a strength beats, and of those that it ties. They may clash."""
    beaten = tied = splat(0, np.int32)
    for kind in range(call.first_kinds[number], call.first_kinds[number + 1]):
        theirs, weight = load(call.kind_strengths, LANES * kind), load(call.kind_weights, LANES * kind)
        beaten, tied = beaten + where(own > theirs, weight, 0), tied + where(own == theirs, weight, 0)
    return beaten, tied


@inline
def meet_ranges(call: Any, first: int, second: int, first_clash: int, clash_end: int) -> tuple[Lanes, Lanes, Lanes]:
    """For two ranges with no weights, in how many pairs of combos the first loses, ties and wins on each board."""
    met, rivals = splat(0, np.int32), weight_of_range(call, second)
    won = tied = met
    for kind in range(call.first_kinds[first], call.first_kinds[first + 1]):
        below, equal = meet_range(call, load(call.kind_strengths, LANES * kind), second)
        count = load(call.kind_weights, LANES * kind)
        met, won, tied = met + count * rivals, won + count * below, tied + count * equal
    for number in range(first_clash, clash_end):  # subtract the pairs that share a card, which can never meet
        clash = call.clashes[number]
        own, theirs = strength_of(call, clash.own), strength_of(call, clash.other)
        count = load(call.combo_weights, LANES * clash.own) & load(call.combo_weights, LANES * clash.other)
        met, won, tied = met - count, won - where(own > theirs, count, 0), tied - where(own == theirs, count, 0)
    return met - won - tied, tied, won
