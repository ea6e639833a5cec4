"""Rank the hands of one deal on all its run-outs, and add up who wins."""

import numpy as np

from cardsim.games.poker.kernels.omaha import omaha_high, omaha_low
from cardsim.games.poker.kernels.ranking import best_five, rules_of
from cardsim.games.poker.kernels.run_outs.cache import find_entry
from cardsim.games.poker.kernels.run_outs.declarations import (
    MOST_RUN_OUTS,
    RANGE_EQUITY_DIGITS,
    EquityAgainstRange,
    EquityOfHands,
)
from cardsim.games.poker.kernels.run_outs.listing import boards_at, lanes_within, list_run_outs, unpacked
from cardsim.jit.intrinsics import cast, load, mask_bits, popcount, scalars, splat, store, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.program import LANES

_LEAST = -(2**15)


def equity_of_hands(call: EquityOfHands, block: Block) -> None:
    """Look each live deal up in the cache, and work it out if it is not there."""
    for lane in range(block.vectors * LANES):
        entry = -1
        if scalars(call.alive)[lane]:
            entry, is_known = find_entry(call, lane)
            if not is_known:
                _add_up_shares(call, entry)
        for player in range(len(call.totals)):
            scalars(call.totals[player])[lane] = call.cache[entry + player] if entry >= 0 else 0


@inline
def _add_up_shares(call: EquityOfHands, entry: int) -> None:
    """`strengths` has three vectors for each player: the major value, the minor value and the low."""
    players, strengths, rules, count = len(call.totals), call.strengths, rules_of(call), list_run_outs(call)
    for first in range(0, count, LANES):
        board, lanes = boards_at(call, first), lanes_within(count, first)
        best_major, best_minor, best_low = splat(_LEAST, np.int16), splat(_LEAST, np.int16), splat(0, np.int16)
        for player in range(players):
            own, at = unpacked(call.key[1 + player]), 3 * LANES * player
            if call.is_omaha:
                major, minor = omaha_high(own, board)
            else:
                s, h, d, c = own[0] | board[0], own[1] | board[1], own[2] | board[2], own[3] | board[3]
                major, minor = best_five(s, h, d, c, 2, 2, rules)
            store(strengths, at, major)
            best_major = where(major > best_major, major, best_major)
            store(strengths, at + LANES, minor)
            if call.has_low:
                low = omaha_low(own, board)
                store(strengths, at + 2 * LANES, low)
                best_low = where(low > best_low, low, best_low)
        for player in range(players):
            at = 3 * LANES * player
            minor = where(load(strengths, at) == best_major, load(strengths, at + LANES), _LEAST)
            store(strengths, at + LANES, minor)
            best_minor = where(minor > best_minor, minor, best_minor)

        _award(call, entry, LANES, best_minor, lanes)
        if call.has_low:  # where nobody has a low, the high hands take that half too
            with_low = mask_bits(best_low != 0)
            _award(call, entry, LANES, best_minor, lanes & ~with_low)
            _award(call, entry, 2 * LANES, best_low, lanes & with_low)


@inline
def _award(call: EquityOfHands, entry: int, offset: int, best: Lanes, lanes: int) -> None:
    """In some lanes, divide a half of the pot among the players whose value at an offset of `strengths` is the best."""
    players, winners = len(call.totals), splat(0, np.int16)
    for player in range(players):
        winners += cast(load(call.strengths, 3 * LANES * player + offset) == best, np.int16)
    sharing = 0
    while lanes:
        sharing += 1
        shared = lanes & mask_bits(winners == sharing)
        for player in range(players):
            wins = shared & mask_bits(load(call.strengths, 3 * LANES * player + offset) == best)
            call.cache[entry + player] += popcount(wins) * call.parts[sharing]
        lanes ^= shared


def equity_against_range(call: EquityAgainstRange, block: Block) -> None:
    """Look each live deal up in the cache, and work it out if it is not there."""
    for lane in range(block.vectors * LANES):
        equity = 0
        if scalars(call.alive)[lane]:
            entry, is_known = find_entry(call, lane)
            if not is_known:
                call.cache[entry] = _against_range(call)
            equity = call.cache[entry]
        scalars(call.equity)[lane] = equity


@inline
def _against_range(call: EquityAgainstRange) -> int:
    """Rank the player's hand on each run-out once, and then each hand of the range on those that it does not block."""
    strengths, rules, count, seen = call.strengths, rules_of(call), list_run_outs(call), call.key[0] | call.key[1]
    for suit in range(4):
        seen |= call.out_of_play[suit] << 16 * suit
    own = unpacked(call.key[1])
    for first in range(0, count, LANES):
        s, h, d, c = boards_at(call, first)
        major, minor = best_five(s | own[0], h | own[1], d | own[2], c | own[3], 2, 2, rules)
        store(strengths, first, major)
        store(strengths, MOST_RUN_OUTS + first, minor)

    halves_won = halves = 0
    for number in range(call.hand_count):
        hand = call.hands[number]
        rival = unpacked(hand.cards)
        for first in range(0, 0 if hand.cards & seen else count, LANES):
            s, h, d, c = boards_at(call, first)
            is_possible = (s & rival[0]) | (h & rival[1]) | (d & rival[2]) | (c & rival[3]) == 0
            lanes = lanes_within(count, first) & mask_bits(is_possible)
            major, minor = best_five(s | rival[0], h | rival[1], d | rival[2], c | rival[3], 2, 2, rules)
            level = load(strengths, first) == major
            ours = where(level, load(strengths, MOST_RUN_OUTS + first), load(strengths, first))
            theirs = where(level, minor, major)
            won = popcount(lanes & mask_bits(ours > theirs)) + popcount(lanes & mask_bits(ours >= theirs))
            halves_won, halves = halves_won + hand.weight * won, halves + hand.weight * 2 * popcount(lanes)

    equity, halves = 0, max(halves, 1)
    for _ in range(RANGE_EQUITY_DIGITS):  # long division, since the product with 10**9 might not fit
        equity, halves_won = 10 * equity + 10 * halves_won // halves, 10 * halves_won % halves
    return equity
