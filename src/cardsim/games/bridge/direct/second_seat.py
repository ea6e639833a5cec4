"""How to draw a second seat so that either its shape or its points fit, once the first seat has its hand.

Both come down to how many cards a seat gets from each of a few *groups*: the four suits for a shape, or the cards of
equal worth for points. Those numbers, without the predealt cards, are the seat's *take*. The second seat's chance to
fit depends only on the first seat's take, so it can be tabulated. The takes that fit may depend on the first's too, as
they do for a partnership's points or its trumps.
"""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.seat_hands import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.direct.seat_pairs import SeatPair
from cardsim.games.bridge.features import Array, card_worths
from cardsim.games.bridge.notation import hand_of

MOST_GROUPS = 5
_MOST_PAIRS = 1_000_000
"""The largest table of the first seat's takes by the second's."""
_BINOMIALS = np.array([[math.comb(n, k) for k in range(14)] for n in range(53)], np.float64)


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
    """The takes with which the second seat may fit."""
    chances: Array
    """By the first seat's take and the second's, the chance of the second's; or 0 if the two do not fit."""
    fit_chances: Array
    """For each take of the first seat, the sum of those."""
    ceilings: Array
    """For each class of the first seat, the most that this sum can be."""
    take_ceilings: Array
    """For each take of the first seat, the ceiling of the classes that have it, which is the same for them all."""

    @property
    def most_left(self) -> Array:
        """For each group, the most cards that the first seat can leave in it."""
        return np.asarray(np.bitwise_count(self.groups).sum(axis=1, dtype=np.int64) - self.first_takes.min(axis=0))


def second_seats(pair: SeatPair, predeal: Predeal) -> Iterator[SecondSeat]:
    """The ways in which one seat could be drawn after another."""
    yield _by_shape(pair, predeal)
    if by_points := _by_points(pair, predeal):
        yield by_points


def _by_shape(pair: SeatPair, predeal: Predeal) -> SecondSeat:
    groups, seats = np.diag(predeal.pack), (pair.first, pair.second)
    first_shapes, shapes = (np.flatnonzero(hands.allowed.any(axis=1)) for hands in seats)
    first_takes = SHAPE_LENGTHS.T[first_shapes] - np.bitwise_count(_predealt(pair.first, predeal))
    takes = SHAPE_LENGTHS.T[shapes] - np.bitwise_count(_predealt(pair.second, predeal))
    chances, fit_chances = _chances(groups, first_takes, takes, pair.shapes_fit(first_shapes, shapes))
    ceilings = np.zeros((SHAPE_LENGTHS.shape[1], 1))
    ceilings[first_shapes, 0] = fit_chances
    return SecondSeat(
        pair.second.seat, "shape", groups, first_takes, takes, chances, fit_chances, ceilings, fit_chances
    )


def _by_points(pair: SeatPair, predeal: Predeal) -> SecondSeat | None:
    """None if the second seat's points are not a sum over its cards, or the tables would be too large."""
    first, second = pair.first, pair.second
    worths = card_worths(second.points)
    if worths is None or not 2 <= len(group_worths := np.array(sorted(set(worths.flat)))) <= MOST_GROUPS:
        return None
    groups = np.array([((worths == worth) << np.arange(13)).sum(axis=1) & predeal.pack for worth in group_worths])
    any_size = np.indices(np.minimum(np.bitwise_count(groups).sum(axis=1), 13) + 1, np.int8).reshape(len(groups), -1).T

    def takes_of(hands: SeatHands) -> Array:
        return np.asarray(any_size[any_size.sum(axis=1) == predeal.rooms[hands.seat]], np.int64)

    def allowed_takes(hands: SeatHands) -> tuple[Array, Array]:
        """Those that give the seat an allowed total of points, and that total for each."""
        takes = takes_of(hands)
        totals = takes @ group_worths + hands.points[range(4), _predealt(hands, predeal)].sum()
        is_allowed = np.asarray(hands.allowed.any(axis=0))[totals]
        return takes[is_allowed], totals[is_allowed]

    # If the seats count the same points, the first seat's class says which takes it can have.
    counts_alike = np.array_equal(first.points, second.points)
    first_takes, first_totals = allowed_takes(first) if counts_alike else (takes_of(first), None)
    takes, totals = allowed_takes(second)
    if len(first_takes) * len(takes) > _MOST_PAIRS:
        return None
    fits = True if first_totals is None else pair.totals_fit()[first_totals][:, totals]
    chances, fit_chances = _chances(groups, first_takes, takes, fits)
    if first_totals is None:
        ceilings = np.full(first.allowed.shape[1], fit_chances.max())
        take_ceilings = np.full(len(first_takes), fit_chances.max())
    else:
        ceilings = np.zeros(first.allowed.shape[1])
        np.maximum.at(ceilings, first_totals, fit_chances)
        take_ceilings = ceilings[first_totals]
    return SecondSeat(
        second.seat, "points", groups, first_takes, takes, chances, fit_chances, ceilings[None], take_ceilings
    )


def _predealt(hands: SeatHands, predeal: Predeal) -> Array:
    return np.array(hand_of(predeal.holdings, hands.seat))


def _chances(groups: Array, first_takes: Array, takes: Array, fits: Array | bool) -> tuple[Array, Array]:
    """`SecondSeat.chances` and `fit_chances`. The counts of hands are whole numbers below 2**53, so they are exact."""
    left = np.bitwise_count(groups).sum(axis=1, dtype=np.int64) - first_takes
    choices = (_BINOMIALS[:, takes[:, k]][left[:, k]] for k in range(len(groups)))
    ways = functools.reduce(np.multiply, choices) * fits
    all_hands = math.comb(int(left[0].sum()), int(takes[0].sum()))
    return ways / all_hands, ways.sum(axis=1) / all_hands
