"""How to draw a second seat so that either its shape or its points fit, once the first seat has its hand.

Both come down to how many cards a seat gets from each of a few *groups*: the four suits for a shape, or the cards of
equal worth for points. Those numbers, without the predealt cards, are the seat's *take*. The second seat's chance to
fit depends only on the first seat's take, so it can be tabulated.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.seat_hands import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.features import Array, card_worths
from cardsim.games.bridge.notation import hand_of

MOST_GROUPS = 5
_MOST_PAIRS = 1_000_000
"""The largest table of the first seat's takes by the second's."""
_BINOMIALS = np.array([[math.comb(n, k) for k in range(14)] for n in range(53)], np.int64)


class SecondSeat(NamedTuple):
    """The tables for drawing a second seat."""

    seat: int
    by: str
    """What is made to fit: "shape" or "points"."""
    groups: Array
    """Each group's cards, as four holdings."""
    first_takes: Array
    """The takes that the first seat may have."""
    takes: Array
    """The takes with which the second seat fits."""
    ways: Array
    """By the first seat's take and the second's, the number of hands for the second seat."""
    chances: Array
    """For each take of the first seat, the share of the second seat's hands that fit."""
    ceilings: Array
    """For each class of the first seat, the most that this chance can be."""


def second_seats(first: SeatHands, second: SeatHands, predeal: Predeal) -> Iterator[SecondSeat]:
    """The ways in which one seat could be drawn after another."""
    yield _by_shape(first, second, predeal)
    if by_points := _by_points(first, second, predeal):
        yield by_points


def _by_shape(first: SeatHands, second: SeatHands, predeal: Predeal) -> SecondSeat:
    groups, first_shapes = np.diag(predeal.pack), first.allowed.any(axis=1)
    first_takes = SHAPE_LENGTHS.T[first_shapes] - np.bitwise_count(_predealt(first, predeal))
    takes = SHAPE_LENGTHS.T[second.allowed.any(axis=1)] - np.bitwise_count(_predealt(second, predeal))
    ways = _count_hands(groups, first_takes, takes)
    chances = ways.sum(axis=1) / _all_second_hands(first, second, predeal)
    ceilings = np.zeros(first.allowed.shape)
    ceilings[first_shapes] = chances[:, None]
    return SecondSeat(second.seat, "shape", groups, first_takes, takes, ways, chances, ceilings)


def _by_points(first: SeatHands, second: SeatHands, predeal: Predeal) -> SecondSeat | None:
    """None if the second seat's points are not a sum over its cards, or the tables would be too large."""
    worths = card_worths(second.points)
    if worths is None or not 2 <= len(group_worths := np.unique(worths)) <= MOST_GROUPS:
        return None

    def total_points(hands: SeatHands, takes: Array) -> Array:
        totals: Array = takes @ group_worths + hands.points[range(4), _predealt(hands, predeal)].sum()
        return totals

    groups = np.array([((worths == worth) << np.arange(13)).sum(axis=1) & predeal.pack for worth in group_worths])
    sizes = np.bitwise_count(groups).sum(axis=1).tolist()
    any_size = np.array(list(itertools.product(*(range(min(size, 13) + 1) for size in sizes))))
    first_takes, takes = (any_size[any_size.sum(axis=1) == predeal.rooms[one.seat]] for one in (first, second))
    takes = takes[np.asarray(second.allowed.any(axis=0))[total_points(second, takes)]]
    if len(first_takes) * len(takes) > _MOST_PAIRS:
        return None
    ways = _count_hands(groups, first_takes, takes)
    chances = ways.sum(axis=1) / _all_second_hands(first, second, predeal)
    ceilings = np.full(first.allowed.shape[1], chances.max())
    if np.array_equal(first.points, second.points):  # then the first seat's class says which takes it can have
        ceilings[:] = 0
        np.maximum.at(ceilings, total_points(first, first_takes), chances)
    return SecondSeat(second.seat, "points", groups, first_takes, takes, ways, chances, ceilings[None])


def _predealt(hands: SeatHands, predeal: Predeal) -> Array:
    return np.array(hand_of(predeal.holdings, hands.seat))


def _count_hands(groups: Array, first_takes: Array, takes: Array) -> Array:
    """By the first seat's take and the second's, in how many ways the second can choose among the cards left."""
    left = np.bitwise_count(groups).sum(axis=1).astype(np.int64) - first_takes
    return np.asarray(math.prod(_BINOMIALS[left[:, None, k], takes[None, :, k]] for k in range(len(groups))))


def _all_second_hands(first: SeatHands, second: SeatHands, predeal: Predeal) -> int:
    """How many hands the second seat can have once the first has its own, whether they fit or not."""
    return math.comb(sum(predeal.rooms) - predeal.rooms[first.seat], predeal.rooms[second.seat])
