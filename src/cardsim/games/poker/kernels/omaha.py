"""Rank hands that play exactly two hole cards with three of the board.

Neither kernel tries each pair of hole cards with each three of the board, which would be 60 hands or more. They work
out the best hand directly from masks of ranks. In the names here, `own` is the hole cards.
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
    top,
)
from cardsim.games.poker.kernels.sets import Suits, joined_at
from cardsim.jit.intrinsics import popcount, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes

Repeats = tuple[Lanes, Lanes, Lanes, Lanes]


def rank_omaha(call: RankOmaha, block: Block) -> None:
    """The strength of the best high hand."""
    for v in range(block.vectors):
        own, board = joined_at(call.dealt_hole, call.known_hole, v), joined_at(call.dealt_board, call.known_board, v)
        call.major[v], call.minor[v] = omaha_high(own, board)


def rank_omaha_low(call: RankOmahaLow, block: Block) -> None:
    """The best low of eight or better."""
    for v in range(block.vectors):
        own, board = joined_at(call.dealt_hole, call.known_hole, v), joined_at(call.dealt_board, call.known_board, v)
        call.low[v] = omaha_low(own, board)


@inline
def omaha_high(hole: Suits, shared: Suits) -> Strength:
    """The strength of the best high hand."""
    suited = splat(0, np.int16), splat(0, np.int16)  # only one suit can have three cards on the board
    suited = _or_flush_suit(_or_flush_suit(suited, hole[0], shared[0]), hole[1], shared[1])
    own_suited, board_suited = _or_flush_suit(_or_flush_suit(suited, hole[2], shared[2]), hole[3], shared[3])
    own, board = repeats(hole[0], hole[1], hole[2], hole[3]), repeats(shared[0], shared[1], shared[2], shared[3])
    flush = highest(own_suited, splat(2, np.int16), 4) | highest(board_suited, splat(3, np.int16), 2)
    best = _or_straight_or_flush(_best_groups(own, board), STRAIGHT, _best_straight(own[0], board[0]))
    best = _or_straight_or_flush(best, FLUSH, flush)
    return _or_straight_or_flush(best, STRAIGHT_FLUSH, _best_straight(own_suited, board_suited))


@inline
def omaha_low(hole: Suits, shared: Suits) -> Lanes:
    """The best low of eight or better, as `low_strength` has it."""
    own, board = ace_low(hole[0] | hole[1] | hole[2] | hole[3]), ace_low(shared[0] | shared[1] | shared[2] | shared[3])
    # Five ranks can be played if at most two are in the hole alone, and at most three on the board alone.
    both = own & board
    return low_strength(lowest(lowest(own ^ both, 2) | lowest(board ^ both, 3) | both, 5))


@inline
def _or_flush_suit(suited: tuple[Lanes, Lanes], held: Lanes, shown: Lanes) -> tuple[Lanes, Lanes]:
    """The holdings of the hole and the board in one suit if they make a flush, and otherwise `suited`."""
    # Clearing the lowest bit leaves something only if there are two hole cards of the suit.
    flushes = (held & (held - 1) != 0) & (popcount(shown) >= 3)
    return where(flushes, held, suited[0]), where(flushes, shown, suited[1])


@inline
def _best_groups(own: Repeats, board: Repeats) -> Strength:
    """The best hand made of pairs, trips or quads, or of none, given the `repeats` of the hole and of the board.

    Each way to make such a hand is tried once, with the highest ranks that it can have. The kickers of one way may in
    fact make a further pair, so that it is undervalued. That does no harm, since another way finds the better hand.
    """
    # The highest two ranks in the hole, on the board and in both. Each is one bit, or 0 if there is no such rank.
    own1, own2 = _top_two(own[0])
    board1, board2 = _top_two(board[0])
    match1, match2 = _top_two(own[0] & board[0])
    three_shared = board1 | board2 | top(board[0] ^ board1 ^ board2)
    pocket, paired, tripled = top(own[1]), top(board[1]), board[2]
    best = splat(PAIR, np.int16), own1 | own2 | three_shared

    # A pair on the board, perhaps beside a hole card that pairs.
    kickers = where(match1 != 0, _kicker(match1, own1, own2), own1 | own2 | _kicker(paired, board1, board2))
    best = _or_better(best, paired != 0, _pairs(paired, match1), kickers)
    # One hole card that pairs the board, or two.
    rest = three_shared ^ (three_shared & (match1 | match2))
    kickers = where(match2 != 0, top(rest), _kicker(match1, own1, own2) | _two_kickers(match1, three_shared))
    best = _or_better(best, match1 != 0, _pairs(match1, match2), kickers)
    # A pocket pair, perhaps beside a pair on the board.
    kickers = where(paired != 0, _kicker(paired, board1, board2), three_shared)
    best = _or_better(best, pocket != 0, _pairs(pocket, paired), kickers)

    # Trips, with two, one or none of them in the hole.
    trips = top(own[1] & board[0])
    best = _or_trips(best, trips, paired, _two_kickers(trips, three_shared))
    trips = top(own[0] & board[1])
    best = _or_trips(
        best, trips, _kicker(trips, match1, match2), _kicker(trips, own1, own2) | _kicker(trips, board1, board2)
    )
    best = _or_trips(best, tripled, pocket, own1 | own2)

    # Quads, with two of them in the hole, or one.
    quads = top(own[1] & board[1])
    best = _or_better(best, quads != 0, QUADS | quads, _kicker(quads, board1, board2))
    return _or_better(best, own[0] & tripled != 0, QUADS | tripled, _kicker(tripled, own1, own2))


@inline
def _best_straight(own: Lanes, board: Lanes) -> Lanes:
    """The best straight, as a bit at its lowest rank, or 0 if there is none.

    Five consecutive ranks make one if all are present, with at least two of them in the hole and three on the board.
    """
    own, board = own << 1 | own >> 12, board << 1 | board >> 12  # copy the ace in below the two
    covered, own_one, board_one = own | board, own, board
    own_two = board_two = board_three = splat(0, np.int16)
    # Bit n of `own_two` comes to say that at least two of the five ranks from n up are in the hole, and so on.
    for _ in range(4):
        own, board = own >> 1, board >> 1
        covered &= own | board
        own_one, own_two = own_one | own, own_two | (own_one & own)
        board_three |= board_two & board
        board_one, board_two = board_one | board, board_two | (board_one & board)
    return top(covered & own_two & board_three)


@inline
def _top_two(ranks: Lanes) -> tuple[Lanes, Lanes]:
    first = top(ranks)
    return first, top(ranks ^ first)


@inline
def _kicker(used: Lanes, first: Lanes, second: Lanes) -> Lanes:
    """The `first` of two ranks, unless the hand has already used it, and then the `second`."""
    kicker: Lanes = where(first == used, second, first)
    return kicker


@inline
def _two_kickers(used: Lanes, three: Lanes) -> Lanes:
    """The highest two of three ranks, leaving out the one that the hand has already used."""
    kickers: Lanes = where(three & used != 0, three ^ used, three & (three - 1))
    return kickers


@inline
def _pairs(first: Lanes, second: Lanes) -> Lanes:
    """The major value of one pair, or of two pair if `second` is not 0."""
    grouped: Lanes = where(second != 0, TWO_PAIR, PAIR) | first | second
    return grouped


@inline
def _or_trips(best: Strength, trips: Lanes, pair: Lanes, kickers: Lanes) -> Strength:
    """The better of `best` and trips, if there are any. With a pair beside them, they are a full house."""
    return _or_better(best, trips != 0, where(pair != 0, FULL_HOUSE, TRIPS) | trips, where(pair != 0, pair, kickers))


@inline
def _or_straight_or_flush(best: Strength, hand_class: int, ranks: Lanes) -> Strength:
    """The better of `best` and a straight or flush with these ranks. If `ranks` is 0, there is no such hand."""
    wins = (ranks != 0) & (best[0] < hand_class)
    return where(wins, hand_class, best[0]), where(wins, ranks, best[1])


@inline
def _or_better(best: Strength, made: Lanes, major: Lanes, minor: Lanes) -> Strength:
    """The better of `best` and another strength, which counts only where `made` is true."""
    wins = made & ((major > best[0]) | ((major == best[0]) & (minor > best[1])))
    return where(wins, major, best[0]), where(wins, minor, best[1])
