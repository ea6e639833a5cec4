"""A second seat, drawn to fit given the first: either its shape or its points, whichever is the rarer.

Both come down to how many cards it takes from each of a few *groups*, the suits or the cards of equal points. Its
chance to fit then depends only on how many the first seat took from each.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.seat_hands import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.features import Array, card_worths

MOST_GROUPS = 5
_MOST_PAIRS = 1_000_000
_BINOMIALS = np.array([[math.comb(n, k) for k in range(14)] for n in range(53)], np.int64)


class SecondSeat(NamedTuple):
    """A *take* is a number of cards from each group, not counting predealt ones."""

    seat: int
    by: str
    groups: Array
    """Each group's cards, by suit."""
    firsts: Array
    """The takes that the first seat may make."""
    takes: Array
    """Those that fit the second."""
    ways: Array
    """For each of the one and each of the other, the second seat's hands."""
    chances: Array
    """For each of the first's takes, the share of the second's hands that fit."""
    ceilings: Array
    """For each class of the first seat, the most that this chance can be."""


def second_seats(first: SeatHands, second: SeatHands, predeal: Predeal) -> Iterator[SecondSeat]:
    """The ways in which a seat could be drawn after another."""
    own, other = (np.array(predeal.holdings[4 * hands.seat :][:4]) for hands in (first, second))
    pack, rooms = np.array(predeal.pack), predeal.rooms
    hands = math.comb(sum(rooms) - rooms[first.seat], rooms[second.seat])

    def counted(groups: Array, firsts: Array, takes: Array) -> tuple[Array, Array]:
        left = np.bitwise_count(groups).sum(axis=1).astype(np.int64) - firsts
        ways = math.prod(_BINOMIALS[left[:, None, group], takes[None, :, group]] for group in range(len(groups)))
        return np.asarray(ways), np.sum(ways, axis=1) / hands

    shapes = first.allowed.any(axis=1)
    firsts = SHAPE_LENGTHS.T[shapes] - np.bitwise_count(own)
    takes = SHAPE_LENGTHS.T[second.allowed.any(axis=1)] - np.bitwise_count(other)
    ways, chances = counted(np.diag(pack), firsts, takes)
    ceilings: Array = np.zeros(first.allowed.shape)
    ceilings[shapes] = chances[:, None]
    yield SecondSeat(second.seat, "shape", np.diag(pack), firsts, takes, ways, chances, ceilings)

    worths = card_worths(second.points)
    if worths is None or not 2 <= len(steps := np.unique(worths)) <= MOST_GROUPS:
        return
    groups = np.array([((worths == step) << np.arange(13)).sum(axis=1) & pack for step in steps])
    sizes = np.bitwise_count(groups).sum(axis=1).tolist()
    every = np.array(list(itertools.product(*(range(min(size, 13) + 1) for size in sizes))))
    firsts, takes = (every[every.sum(axis=1) == rooms[one.seat]] for one in (first, second))
    takes = takes[np.asarray(second.allowed.any(axis=0))[takes @ steps + second.points[range(4), other].sum()]]
    if len(firsts) * len(takes) <= _MOST_PAIRS:
        ways, chances = counted(groups, firsts, takes)
        ceilings = np.full(first.allowed.shape[1], chances.max())
        if np.array_equal(first.points, second.points):
            ceilings[:] = 0
            np.maximum.at(ceilings, firsts @ steps + first.points[range(4), own].sum(), chances)
        yield SecondSeat(second.seat, "points", groups, firsts, takes, ways, chances, ceilings[None])
