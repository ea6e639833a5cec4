"""Rank hands that play exactly two hole cards with three of the board.

Neither kernel tries the pairs and the triples one by one: the best hand follows from the sets.
"""

import numpy as np

from cardsim.games.poker.kernels.declarations import RankOmaha, RankOmahaLow
from cardsim.games.poker.kernels.ranking import (
    FLUSH,
    FULL_HOUSE,
    PAIR,
    QUADS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPS,
    TWO_PAIR,
    Strength,
    ace_low,
    highest,
    low_strength,
    lowest,
    repeats,
)
from cardsim.games.poker.kernels.sets import joined_at
from cardsim.jit.intrinsics import popcount, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row

Repeats = tuple[Lanes, Lanes, Lanes, Lanes]


def rank_omaha(call: RankOmaha, block: Block) -> None:
    """The strength of the best high hand."""
    for v in range(block.vectors):
        own_suited = board_suited = splat(0, np.int16)
        for suit in range(4):  # only one can have three cards on the board
            held = call.dealt_hole[suit][v] | call.known_hole[suit]
            shared = call.dealt_board[suit][v] | call.known_board[suit]
            flushes = (held & (held - 1) != 0) & (popcount(shared) >= 3)
            own_suited, board_suited = where(flushes, held, own_suited), where(flushes, shared, board_suited)
        own, board = _repeats(call.dealt_hole, call.known_hole, v), _repeats(call.dealt_board, call.known_board, v)
        flush = highest(own_suited, splat(2, np.int16), 4) | highest(board_suited, splat(3, np.int16), 2)
        best = _or_line(_best_groups(own, board), STRAIGHT, _best_straight(own[0], board[0]))
        best = _or_line(best, FLUSH, flush)
        call.major[v], call.minor[v] = _or_line(best, STRAIGHT_FLUSH, _best_straight(own_suited, board_suited))


def rank_omaha_low(call: RankOmahaLow, block: Block) -> None:
    """The best low of eight or better, as `low_strength` has it."""
    for v in range(block.vectors):
        own, board = (
            ace_low(_repeats(call.dealt_hole, call.known_hole, v)[0]),
            ace_low(_repeats(call.dealt_board, call.known_board, v)[0]),
        )
        # Five ranks can be played if at most two are in the hole alone, and at most three on the board alone.
        both = own & board
        call.low[v] = low_strength(lowest(lowest(own ^ both, 2) | lowest(board ^ both, 3) | both, 5))


@inline
def _repeats(dealt: list[Row], known: list[int], v: int) -> Repeats:
    s, h, d, c = joined_at(dealt, known, v)
    return repeats(s, h, d, c)


@inline
def _best_groups(own: Repeats, board: Repeats) -> Strength:
    """The best hand that is no straight and no flush, from the `repeats` of the hole and of the board.

    Each way to make a group is tried once, with its highest ranks. Where its kickers would in truth make a further
    group, another way finds that better hand.
    """
    own1, own2 = _top_two(own[0])
    board1, board2 = _top_two(board[0])
    match1, match2 = _top_two(own[0] & board[0])
    three_shared = board1 | board2 | _top(board[0] ^ board1 ^ board2)
    pocket, paired, tripled = _top(own[1]), _top(board[1]), board[2]
    best = splat(PAIR, np.int16), own1 | own2 | three_shared

    # A pair on the board, perhaps beside a hole card that pairs.
    kickers = where(match1 != 0, _but(match1, own1, own2), own1 | own2 | _but(paired, board1, board2))
    best = _or_better(best, paired != 0, _pairs(paired, match1), kickers)
    # One hole card that pairs the board, or two.
    rest = three_shared ^ (three_shared & (match1 | match2))
    kickers = where(match2 != 0, _top(rest), _but(match1, own1, own2) | _two_but(match1, three_shared))
    best = _or_better(best, match1 != 0, _pairs(match1, match2), kickers)
    # A pocket pair, perhaps beside a pair on the board.
    kickers = where(paired != 0, _but(paired, board1, board2), three_shared)
    best = _or_better(best, pocket != 0, _pairs(pocket, paired), kickers)

    # Trips, with two, one or none of them in the hole.
    trips = _top(own[1] & board[0])
    best = _or_trips(best, trips, paired, _two_but(trips, three_shared))
    trips = _top(own[0] & board[1])
    best = _or_trips(best, trips, _but(trips, match1, match2), _but(trips, own1, own2) | _but(trips, board1, board2))
    best = _or_trips(best, tripled, pocket, own1 | own2)

    # Quads, with two of them in the hole, or one.
    quads = _top(own[1] & board[1])
    best = _or_better(best, quads != 0, QUADS | quads, _but(quads, board1, board2))
    return _or_better(best, own[0] & tripled != 0, QUADS | tripled, _but(tripled, own1, own2))


@inline
def _best_straight(own: Lanes, board: Lanes) -> Lanes:
    """A bit for the highest five ranks that the two cover, with two or more in the hand and three on the board."""
    own, board = own << 1 | own >> 12, board << 1 | board >> 12
    covered, own_one, board_one = own | board, own, board
    own_two = board_two = board_three = splat(0, np.int16)
    for _ in range(4):  # each bit counts the ranks in the run that starts there
        own, board = own >> 1, board >> 1
        covered &= own | board
        own_one, own_two = own_one | own, own_two | (own_one & own)
        board_three |= board_two & board
        board_one, board_two = board_one | board, board_two | (board_one & board)
    return _top(covered & own_two & board_three)


@inline
def _top(ranks: Lanes) -> Lanes:
    """The highest rank, found by setting every bit below it."""
    ranks |= ranks >> 1
    ranks |= ranks >> 2
    ranks |= ranks >> 4
    ranks |= ranks >> 8
    top: Lanes = ranks ^ ranks >> 1
    return top


@inline
def _top_two(ranks: Lanes) -> tuple[Lanes, Lanes]:
    first = _top(ranks)
    return first, _top(ranks ^ first)


@inline
def _but(used: Lanes, first: Lanes, second: Lanes) -> Lanes:
    """The higher of two ranks that is not used."""
    kicker: Lanes = where(first == used, second, first)
    return kicker


@inline
def _two_but(used: Lanes, three: Lanes) -> Lanes:
    """The highest two of three ranks that are not used."""
    kickers: Lanes = where(three & used != 0, three ^ used, three & (three - 1))
    return kickers


@inline
def _pairs(first: Lanes, second: Lanes) -> Lanes:
    grouped: Lanes = where(second != 0, TWO_PAIR, PAIR) | first | second
    return grouped


@inline
def _or_trips(best: Strength, trips: Lanes, pair: Lanes, kickers: Lanes) -> Strength:
    return _or_better(best, trips != 0, where(pair != 0, FULL_HOUSE, TRIPS) | trips, where(pair != 0, pair, kickers))


@inline
def _or_line(best: Strength, kind: int, ranks: Lanes) -> Strength:
    wins = (ranks != 0) & (best[0] < kind)
    return where(wins, kind, best[0]), where(wins, ranks, best[1])


@inline
def _or_better(best: Strength, made: Lanes, first: Lanes, second: Lanes) -> Strength:
    wins = made & ((first > best[0]) | ((first == best[0]) & (second > best[1])))
    return where(wins, first, best[0]), where(wins, second, best[1])
