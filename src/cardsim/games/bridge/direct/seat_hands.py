"""The hands that one seat can have in a matching deal.

They are given by the holdings that each suit allows, and by classes of one shape and one total of *points*: high-card
points, controls, losers, or whichever sum of the condition's narrows the seat most.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.intervals import Bounds, Clauses, may_hold
from cardsim.games.bridge.features import HOLDINGS, LENGTHS, Array, Feature, FeatureAnalysis, card_worths
from cardsim.games.bridge.functions.shapes import SHAPES

SHAPE_LENGTHS = np.array(SHAPES).T
"""For each suit, its length in each shape."""

_MOST_SUMS = 3
_NO_POINTS = np.zeros((4, len(HOLDINGS)), np.int64)


class SeatHands(NamedTuple):
    """A set of hands."""

    seat: int
    holdings: Array
    """By suit, whether each is allowed."""
    points: Array
    """By suit, each holding's; from 0."""
    allowed: Array
    """By shape and total."""
    counts: Array
    """By suit, length and points, the allowed holdings."""
    ways: Array
    """By shape and total, the hands; 0 in a class that is not allowed."""
    share: float
    """Of all the hands that the predeal leaves the seat."""

    def halves(self) -> tuple[Array, Array]:
        """By shape and points, the ways to hold the majors, and the minors."""
        return _halves(self.counts)


def derive(
    analysis: FeatureAnalysis, clauses: Clauses, seat: int, predeal: Predeal, points: Array | None = None
) -> SeatHands:
    """The narrowest set that was found to hold the seat's hand whenever the clauses do. It may go by given points."""
    features = [feature for feature in analysis.used_features.values() if feature.seat == seat]
    holdings = np.array([_holdings(analysis, clauses, seat, suit, predeal, features) for suit in range(4)])
    choices = [points] if points is not None else _sums(features) or [_NO_POINTS]
    return min(
        (_classes(analysis, clauses, seat, predeal, holdings, one) for one in choices), key=lambda hands: hands.share
    )


def _sums(features: Sequence[Feature]) -> list[Array]:
    """A few features of the whole hand that its shape does not settle, as points; the finest first."""
    whole = [one.points.tables for one in features if one.depends_on_ranks.all() and one.points]
    sums: list[Array] = []
    for points in sorted(whole, key=lambda points: -points.max()):
        if len(sums) < _MOST_SUMS and not any(np.array_equal(points, other) for other in sums):
            sums.append(points)
    return sums


def _holdings(
    analysis: FeatureAnalysis, clauses: Clauses, seat: int, suit: int, predeal: Predeal, features: Sequence[Feature]
) -> Array:
    own = predeal.holdings[4 * seat + suit]
    allowed: Array = HOLDINGS & ~predeal.pack[suit] == own
    if any(one.suits == [suit] and one.depends_on_ranks[suit] for one in features):

        def known(feature: Feature) -> Bounds:
            least, greatest = (np.delete(ends, suit, axis=0) for ends in feature.by_length)
            terms = feature.tables[suit].astype(np.int64)
            term = terms if suit in feature.suits else terms[0]
            return term + least.min(axis=1).sum(), term + greatest.max(axis=1).sum()

        allowed &= may_hold(analysis, clauses, seat, known)
    return allowed


def _halves(counts: Array) -> tuple[Array, Array]:
    s, h, d, c = (counts[suit][SHAPE_LENGTHS[suit]] for suit in range(4))
    return _convolve(s, h), _convolve(d, c)


def _convolve(a: Array, b: Array) -> Array:
    sums = np.zeros((len(a), a.shape[1] + b.shape[1] - 1), np.int64)
    for points in range(a.shape[1]):
        sums[:, points : points + b.shape[1]] += a[:, points, None] * b
    return sums


def _classes(
    analysis: FeatureAnalysis, clauses: Clauses, seat: int, predeal: Predeal, holdings: Array, points: Array
) -> SeatHands:
    width = int(points.max()) + 1
    cells = [np.bincount((LENGTHS * width + points[suit])[holdings[suit]], minlength=14 * width) for suit in range(4)]
    counts = np.reshape(cells, (4, 14, width))
    ways = _convolve(*_halves(counts))

    def known(feature: Feature) -> Bounds:
        least, greatest = (
            np.take_along_axis(ends, SHAPE_LENGTHS, 1).sum(axis=0)[:, None] for ends in feature.by_length
        )
        own = feature.points if len(feature.suits) == 4 and not np.array_equal(least, greatest) else None
        if own and np.array_equal(own.tables, points):
            return (own.base + own.unit * np.arange(ways.shape[1])[None],) * 2
        return least, greatest

    allowed = may_hold(analysis, clauses, seat, known) & (ways > 0)
    share = int(ways[allowed].sum()) / math.comb(sum(predeal.rooms), predeal.rooms[seat])
    return SeatHands(seat, holdings, points, allowed, counts, ways * allowed, share)


def can_be_dealt(seats: Sequence[SeatHands]) -> bool:
    """False if the seats' sets clash in a plain way: over a card, the length of a suit, or the points in the pack."""
    if not all(hands.share for hands in seats):
        return False
    musts = np.array([[np.bitwise_and.reduce(HOLDINGS[suit]) for suit in hands.holdings] for hands in seats])
    lengths = [SHAPE_LENGTHS[:, hands.allowed.any(axis=1)] for hands in seats]
    if (musts.sum(axis=0) != np.bitwise_or.reduce(musts)).any() or (
        np.sum([own.min(axis=1) for own in lengths], 0) > 13
    ).any():
        return False
    if len(seats) == 4 and (np.sum([own.max(axis=1) for own in lengths], 0) < 13).any():
        return False
    for points in (
        hands.points for hands in seats if card_worths(hands.points) is not None and not hands.points[:, 0].any()
    ):
        totals = [np.flatnonzero(hands.allowed.any(axis=0)) for hands in seats if np.array_equal(hands.points, points)]
        pack = points[:, -1].sum()
        if sum(own[0] for own in totals) > pack or (len(totals) == 4 and sum(own[-1] for own in totals) < pack):
            return False
    return True
