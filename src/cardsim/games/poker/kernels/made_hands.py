"""What a player's hole cards make with the board."""

import numpy as np

from cardsim.games.poker.kernels import declarations as labels
from cardsim.games.poker.kernels.declarations import CountHoleCardsUsed, MadeHand, Pairings
from cardsim.games.poker.kernels.ranking import QUADS, STRAIGHT_FLUSH, TWO_PAIR, Strength, repeats, rules_of, top
from cardsim.games.poker.kernels.sets import Suits, set_at
from cardsim.jit.intrinsics import cast, popcount, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes

_RANKS, _CLASS = 0x1FFF, -1 << 13


def pairings(call: Pairings, block: Block) -> None:
    """Whether a hand has top pair, an overpair and a set, and how many of its cards are above the board or match it."""
    for v in range(block.vectors):
        s, h, d, c = set_at(call.hole, v)
        own, pocket, _, _ = repeats(s, h, d, c)
        board, paired, _, _ = repeats(call.board[0][v], call.board[1][v], call.board[2][v], call.board[3][v])
        # XOR takes the paired ranks out of a mask, and leaves those that are held exactly once.
        highest, single = top(board), board ^ paired
        call.top_pair[v] = cast((own ^ pocket) & single & highest != 0, np.int16)
        # If any pocket pair is above the top card, it is still at least as high when moved down one rank.
        call.overpair[v] = cast(pocket >> 1 >= highest, np.int16)
        call.set[v] = cast(pocket & single != 0, np.int16)
        above = 0 - (highest << 1)
        call.overcards[v] = popcount(s & above) + popcount(h & above) + popcount(d & above) + popcount(c & above)
        call.hits[v] = popcount(own & board)


def made_hand(call: MadeHand, block: Block) -> None:
    """Label each hand."""
    rules = rules_of(call)
    for v in range(block.vectors):
        hand, alone = (call.major[v], call.minor[v]), (call.board_major[v], call.board_minor[v])
        call.label[v] = made_label(hand, alone, set_at(call.hole, v), set_at(call.board, v), rules)


@inline
def made_label(hand: Strength, alone: Strength, hole: Suits, shared: Suits, rules: tuple[int, ...]) -> Lanes:
    """The position in `scales.MADE_HANDS` of a hand with this strength. `alone` is as in `MadeHand`."""
    _, trips_class, straight_class, flush_class, boat_class = rules
    board, paired, tripled, four = repeats(shared[0], shared[1], shared[2], shared[3])
    hand_class, group = hand[0] & _CLASS, hand[0] & _RANKS
    label = where(hole[0] | hole[1] | hole[2] | hole[3] > 0xFFF, labels.ACE_HIGH, labels.NOTHING)

    # The pairs that the board does not have by itself. If there is one, it is placed among the board's ranks.
    pairs, first = group ^ (group & paired), top(board)
    second = top(board ^ first)
    pocket = where(pairs > first, labels.OVERPAIR, where(pairs > second, labels.POCKET_PAIR, labels.WEAK_PAIR))
    pair = where(pairs == first, labels.TOP_PAIR, where(pairs == second, labels.MIDDLE_PAIR, pocket))
    pair = where(pairs & (pairs - 1) != 0, labels.TWO_PAIR, pair)
    label = where((hand_class <= TWO_PAIR) & (pairs != 0), pair, label)

    trips = where(group & paired != 0, labels.TRIPS, labels.SET)
    label = where((hand_class == trips_class) & (group & tripled == 0), trips, label)
    label = where((hand_class == QUADS) & (group & four == 0), labels.QUADS, label)

    five = where(hand_class == straight_class, labels.STRAIGHT, where(hand_class == flush_class, labels.FLUSH, 0))
    five = where(hand_class == boat_class, labels.FULL_HOUSE, five)
    five = where(hand_class == STRAIGHT_FLUSH, labels.STRAIGHT_FLUSH, five)
    board_plays = (hand[0] == alone[0]) & (hand[1] == alone[1])
    made: Lanes = where(five != 0, where(board_plays, labels.NOTHING, five), label)
    return made


def count_hole_cards_used(call: CountHoleCardsUsed, block: Block) -> None:
    """A hole card can play if the best five have its rank, and in a flush also its suit."""
    low_ace, _, straight_class, flush_class, boat_class = rules_of(call)
    for v in range(block.vectors):
        hand_class, group, minor = call.major[v] & _CLASS, call.major[v] & _RANKS, call.minor[v]
        is_straight = (hand_class == straight_class) | (hand_class == STRAIGHT_FLUSH)
        # A straight is marked by its lowest rank, moved up by one to make room for a low ace.
        ranks = where(is_straight, minor * 31 >> 1 | where(minor == low_ace, 1 << 12, 0), group | minor)
        in_flush = splat(0, np.int16)
        for suit in range(4):
            own = call.hole[suit][v]
            in_flush = where(popcount(own | call.board[suit][v]) >= 5, own, in_flush)
        s, h, d, c = set_at(call.hole, v)
        own, pocket, _, _ = repeats(s, h, d, c)
        is_flush = (hand_class == flush_class) | (hand_class == STRAIGHT_FLUSH)
        twice = pocket & where(hand_class == boat_class, ranks, group)
        used = popcount(where(is_flush, in_flush, own) & ranks) + popcount(twice)
        call.used[v] = where(used > 2, 2, used)  # only in a lane that holds no real deal
