"""Two ranges of two cards, over a block of boards: each combo is ranked once a board, not once a pairing.

Both kernels leave three deals in the block: the first player's losses, ties and wins, each with its weight.
rows: `alive`; the dealt part of the boards as a set; their weights. out: both players' `winners`; the digits.
args: the known part of the board as a set; the rules of `rank_hand`; the digits; the number of combos; how many of
them, from the start, are the first player's.
"""

import numpy as np

from cardsim.games.poker.kernels.ranking import Strength, best_five, best_of, repeats
from cardsim.lanes.intrinsics import as_scalars, cast, load, part_of, popcount, splat, store, total, where
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.vector import Lanes
from cardsim.model.program import DIGIT_BITS, LANES

_BLOCKED = -(2**31)
"""The strength of a combo that has a card of the board."""
_SLOTS = 1024
"""A board gives the combos fewer than 200 different strengths."""
_NEXT, _HEADS, _ORDER, _HOLDING, _SUMS = (n * 1344 for n in range(1, 6))
"""Where `sweep` keeps these among its words, after the strengths. Each has room for all 1,326 combos."""


def compare_kinds(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """For short ranges with no weights; a lane is a board.

    Combos of the same ranks are of one kind, unless they differ in the one suit that can make a flush. Each kind
    meets each of the other player's, and the pairs of combos that share a card are then taken back.
    data: each combo's two cards, by rank; the number of pairs that share a card, and those pairs. Then, to write to:
    each combo's kind; each kind's description; and in vectors of 32 bits whether the board leaves each combo, how
    many it leaves of each kind, and each kind's strength.
    """
    combos, clashes, kind_of, kinds = part_of(data, 0), part_of(data, 1), part_of(data, 2), part_of(data, 3)
    left = as_scalars(part_of(data, 4), np.int32)
    counts, strengths = as_scalars(part_of(data, 5), np.int32), as_scalars(part_of(data, 6), np.int32)
    flush_suit = -1  # the boards of a block have the same lengths
    for suit in range(4):
        flush_suit = suit if popcount(as_scalars(rows[1 + suit], np.int16)[0] | args[suit]) >= 3 else flush_suit
    middle = _sort_into_kinds(combos, 0, args[11], flush_suit, kind_of, kinds, 0)
    end = _sort_into_kinds(combos, args[11], args[10], flush_suit, kind_of, kinds, middle)
    losses = ties = wins = 0
    for v in range(block.vectors):
        met = won = tied = rivals = none = splat(0, np.int32)
        board = repeats(rows[1][v] | args[0], rows[2][v] | args[1], rows[3][v] | args[2], rows[4][v] | args[3])
        for kind in range(end):
            high, low, suited = 1 << (kinds[kind] & 15), 1 << (kinds[kind] >> 4 & 15), kinds[kind] >> 8
            held = _with_rank(_with_rank(board, high), low)
            if flush_suit < 0:
                strength = best_of(held, splat(0, np.int16), 2, _rules(args))
            else:
                flush = rows[1 + flush_suit][v] | args[flush_suit] | suited
                strength = best_of(held, where(popcount(flush) > 4, flush, 0), 2, _rules(args))
            store(strengths, LANES * kind, _joined(strength))
            store(counts, LANES * kind, none)
        for i in range(args[10]):  # no range has a known card, so only dealt ones can block a combo
            a, b, at = combos[2 * i], combos[2 * i + 1], LANES * kind_of[i]
            clear = cast((rows[1 + (a & 3)][v] >> (a >> 2) | rows[1 + (b & 3)][v] >> (b >> 2)) & 1 ^ 1, np.int32)
            store(left, LANES * i, clear)
            store(counts, at, load(counts, at) + clear)
        for other in range(middle, end):
            rivals += load(counts, LANES * other)
        for kind in range(middle):
            own, above, equal = load(strengths, LANES * kind), none, none
            for other in range(middle, end):
                theirs, count = load(strengths, LANES * other), load(counts, LANES * other)
                above, equal = above + where(own > theirs, count, 0), equal + where(own == theirs, count, 0)
            count = load(counts, LANES * kind)
            met, won, tied = met + count * rivals, won + count * above, tied + count * equal
        for at in range(1, 1 + 2 * clashes[0], 2):
            i, j = clashes[at], clashes[at + 1]
            own, theirs = load(strengths, LANES * kind_of[i]), load(strengths, LANES * kind_of[j])
            count = load(left, LANES * i) & load(left, LANES * j)
            met, won, tied = met - count, won - where(own > theirs, count, 0), tied - where(own == theirs, count, 0)
        weight = cast(rows[5][v], np.int32)
        losses += total((met - won - tied) * weight)
        ties, wins = ties + total(tied * weight), wins + total(won * weight)
    _open_outcomes(out, args[9])
    for outcome, amount in enumerate((losses, ties, wins)):
        _add_weight(out, args[9], outcome, amount, 1)
    _close_outcomes(out, rows, args[9], block)


@inline
def _sort_into_kinds(
    combos: Integers, start: int, stop: int, flush_suit: int, kind_of: Integers, kinds: Integers, first: int
) -> int:
    """Number some combos' kinds from the first on, and give their end. A kind is two ranks, and the suited ones."""
    end = first
    for i in range(start, stop):
        a, b = combos[2 * i], combos[2 * i + 1]
        suited = (a & 3 == flush_suit) << (a >> 2) | (b & 3 == flush_suit) << (b >> 2)
        kinds[end], kind = a >> 2 | b >> 2 << 4 | suited << 8, max(first, end - 4)  # equal ranks stand together
        while kinds[kind] != kinds[end]:
            kind += 1
        kind_of[i], end = kind, end + (kind == end)
    return end


@inline
def _with_rank(held: tuple[Lanes, ...], rank: int) -> tuple[Lanes, ...]:
    one, two, three, four = held
    return one | rank, two | (one & rank), three | (two & rank), four | (three & rank)


def sweep(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """For any ranges: a lane is a combo. They are passed from the weakest up, adding the second range's weights.

    A combo beats what has been passed, less the part of that which holds one of its own two cards.
    data: the combos as sets, suit by suit in 16 bits, and a vector to spare; for each combo its two cards and its
    weight in each range; words to write to. A combo that both players have is listed once.
    """
    suits, combos, words = as_scalars(part_of(data, 0), np.int16), part_of(data, 1), part_of(data, 2)
    strengths = as_scalars(words, np.int32)
    for at in range(3 * args[11]):
        words[_SUMS + at] = 0
    for lane in range(block.alive):
        board = (
            _known(rows, args, 0, lane),
            _known(rows, args, 1, lane),
            _known(rows, args, 2, lane),
            _known(rows, args, 3, lane),
        )
        for i in range(0, args[10], LANES):
            s, h = load(suits, i), load(suits, args[10] + i)
            d, c = load(suits, 2 * args[10] + i), load(suits, 3 * args[10] + i)
            store(strengths, i, _strength(board, (s, h, d, c), args))
        weight, passed = as_scalars(rows[5], np.int16)[lane], 0
        for card in range(52):
            words[_HOLDING + card] = 0
        for kind in range(_group_by_strength(strengths, args[10], words)):
            slot = _HEADS + words[_ORDER + kind] % _SLOTS
            i = first = words[slot] - 1
            words[slot] = 0
            while i >= 0:
                words[_SUMS + 3 * i + 2] += weight * (passed - _holding(i, combos, words))
                i = words[_NEXT + i]
            i = first
            while i >= 0:
                words[_HOLDING + combos[4 * i]] += combos[4 * i + 3]
                words[_HOLDING + combos[4 * i + 1]] += combos[4 * i + 3]
                passed, i = passed + combos[4 * i + 3], words[_NEXT + i]
            i = first
            while i >= 0:  # the combo itself holds both cards, and has been taken away twice
                words[_SUMS + 3 * i + 1] += weight * (passed - _holding(i, combos, words) + combos[4 * i + 3])
                i = words[_NEXT + i]
        for i in range(args[11]):
            met = passed - _holding(i, combos, words) + combos[4 * i + 3]
            words[_SUMS + 3 * i] += weight * met * (strengths[i] != _BLOCKED)
    _open_outcomes(out, args[9])
    for i in range(args[11]):
        met, not_lost, won = words[_SUMS + 3 * i], words[_SUMS + 3 * i + 1], words[_SUMS + 3 * i + 2]
        for outcome, amount in enumerate((met - not_lost, not_lost - won, won)):
            _add_weight(out, args[9], outcome, amount, combos[4 * i + 2])
    _close_outcomes(out, rows, args[9], block)


@inline
def _known(rows: Rows, args: Integers, suit: int, lane: int) -> Lanes:
    holding: Lanes = splat(as_scalars(rows[1 + suit], np.int16)[lane] | args[suit], np.int16)
    return holding


@inline
def _strength(board: tuple[Lanes, ...], combo: tuple[Lanes, ...], args: Integers) -> Lanes:
    (s, h, d, c), (own_s, own_h, own_d, own_c) = board, combo
    shared = cast((s & own_s) | (h & own_h) | (d & own_d) | (c & own_c), np.int32)
    strength: Lanes = where(
        shared != 0, _BLOCKED, _joined(best_five(s | own_s, h | own_h, d | own_d, c | own_c, 2, _rules(args)))
    )
    return strength


@inline
def _joined(strength: Strength) -> Lanes:
    """Both values of a strength in one."""
    joined: Lanes = cast(strength[0], np.int32) << 13 | cast(strength[1], np.int32)
    return joined


@inline
def _rules(args: Integers) -> tuple[int, ...]:
    return args[4], args[5], args[6], args[7], args[8]


@inline
def _group_by_strength(strengths: Integers, combos: int, words: Integers) -> int:
    """Chain equal combos from the slots of a hash table, and sort the slots. Gives the number of chains."""
    kinds = 0
    for i in range(combos):
        if strengths[i] == _BLOCKED:
            continue
        slot = (strengths[i] * 0x9E3779B1 >> 24) % _SLOTS
        while words[_HEADS + slot] and strengths[words[_HEADS + slot] - 1] != strengths[i]:
            slot = (slot + 1) % _SLOTS
        if words[_HEADS + slot] == 0:
            place, entry = kinds, strengths[i] * _SLOTS + slot
            while place and words[_ORDER + place - 1] > entry:
                words[_ORDER + place] = words[_ORDER + place - 1]
                place -= 1
            words[_ORDER + place], kinds = entry, kinds + 1
        words[_NEXT + i], words[_HEADS + slot] = words[_HEADS + slot] - 1, i + 1
    return kinds


@inline
def _holding(i: int, combos: Integers, words: Integers) -> int:
    return words[_HOLDING + combos[4 * i]] + words[_HOLDING + combos[4 * i + 1]]


@inline
def _open_outcomes(out: Rows, digits: int) -> None:
    for row in range(2 + digits):
        out[row][0] = splat(0, np.int16)
    first, second = as_scalars(out[0], np.int16), as_scalars(out[1], np.int16)
    first[1], first[2], second[0], second[1] = 2, 1, 1, 2


@inline
def _add_weight(out: Rows, digits: int, outcome: int, amount: int, factor: int) -> None:
    """Add a product that may not fit 64 bits."""
    carry = 0
    for digit in range(digits):
        row = as_scalars(out[2 + digit], np.int16)
        carry += row[outcome] + (amount & (2**DIGIT_BITS - 1)) * factor
        row[outcome], carry, amount = carry & (2**DIGIT_BITS - 1), carry >> DIGIT_BITS, amount >> DIGIT_BITS


@inline
def _close_outcomes(out: Rows, rows: Rows, digits: int, block: Block) -> None:
    """An outcome lives only if it has any weight."""
    weighty = splat(0, np.int16)
    for digit in range(digits):
        weighty |= out[2 + digit][0]
    rows[0][0] = cast(weighty != 0, np.int16)
    block.vectors, block.alive = 1, total(rows[0][0])
