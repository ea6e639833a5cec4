"""The hands that one seat can have in a matching deal.

Hands are ruled out in two ways: by a single suit's holding, and by their *class*. A class is one shape with one total
of *points*. The points are high-card points, controls, losers, or whichever feature of the condition rules out most.
"""

import functools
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

_MOST_POINT_COUNTS = 3
"""How many of a seat's features are tried as its points."""
_NO_POINTS = np.zeros((4, len(HOLDINGS)), np.int64)


class SeatHands(NamedTuple):
    """A set of hands for one seat: those whose four holdings are allowed, and whose class is allowed too."""

    seat: int
    holdings: Array
    """By suit and holding, whether it is allowed."""
    points: Array
    """By suit and holding, its points. The least is 0."""
    allowed: Array
    """By shape and total of points, whether that class is allowed."""
    counts: Array
    """By suit, length and points, the number of allowed holdings."""
    ways: Array
    """By shape and total of points, the number of hands in the set."""
    share: float
    """The set's share of all the hands that the predeal leaves the seat."""

    def major_and_minor_ways(self) -> tuple[Array, Array]:
        """By shape and points, the number of ways to hold the two majors, and to hold the two minors."""
        return _major_and_minor_ways(self.counts)


def possible_hands(
    analysis: FeatureAnalysis, clauses: Clauses, seat: int, predeal: Predeal, points: Array | None = None
) -> SeatHands:
    """A set that contains the seat's hand whenever the clauses hold.

    Unless `points` are given, a few of the seat's features are tried as points, and the smallest set wins.
    """
    features = [feature for feature in analysis.used_features.values() if feature.seat == seat]
    holdings = np.array([_allowed_holdings(analysis, clauses, seat, suit, predeal, features) for suit in range(4)])
    candidates = [points] if points is not None else _point_counts(features) or [_NO_POINTS]
    sets = (_allowed_classes(analysis, clauses, seat, predeal, holdings, one) for one in candidates)
    return min(sets, key=lambda hands: hands.share)


def has_several_point_counts(analysis: FeatureAnalysis, seat: int) -> bool:
    """Whether more than one of a seat's features could serve as its points."""
    return len(_point_counts([one for one in analysis.used_features.values() if one.seat == seat])) > 1


def _point_counts(features: Sequence[Feature]) -> list[Array]:
    """The point tables of a few features that depend on the ranks in every suit. Those with more steps come first."""
    tables = [one.points.tables for one in features if one.depends_on_ranks.all() and one.points]
    chosen: list[Array] = []
    for points in sorted(tables, key=lambda points: -points.max()):
        if len(chosen) < _MOST_POINT_COUNTS and not any(np.array_equal(points, other) for other in chosen):
            chosen.append(points)
    return chosen


def _allowed_holdings(
    analysis: FeatureAnalysis, clauses: Clauses, seat: int, suit: int, predeal: Predeal, features: Sequence[Feature]
) -> Array:
    """For each holding in a suit, whether the predeal and the clauses allow the seat to have it."""
    allowed: Array = HOLDINGS & ~predeal.pack[suit] == predeal.holdings[4 * seat + suit]

    def feature_bounds(feature: Feature) -> Bounds:
        """This suit's term is known, and the other three may be anything."""
        least, greatest = (np.delete(ends, suit, axis=0) for ends in feature.by_length)
        terms = feature.tables[suit].astype(np.int64)
        term = terms if suit in feature.suits else terms[0]
        return term + least.min(axis=1).sum(), term + greatest.max(axis=1).sum()

    # This is worth the time only if a feature looks at the ranks of this suit alone, as `hascard` does.
    if any(one.suits == [suit] and one.depends_on_ranks[suit] for one in features):
        allowed &= may_hold(analysis, clauses, {seat}, feature_bounds)
    return allowed


def _major_and_minor_ways(counts: Array) -> tuple[Array, Array]:
    s, h, d, c = (counts[suit][SHAPE_LENGTHS[suit]] for suit in range(4))
    return _convolve(s, h), _convolve(d, c)


def _convolve(a: Array, b: Array) -> Array:
    """Row by row, from the ways to hold each number of points in two sets of suits, to the ways in both together."""
    sums = np.zeros((len(a), a.shape[1] + b.shape[1] - 1), np.int64)
    for points in range(a.shape[1]):
        sums[:, points : points + b.shape[1]] += a[:, points, None] * b
    return sums


@functools.lru_cache(maxsize=32)
def _count_hands(points_if_allowed: bytes, width: int) -> tuple[Array, Array]:
    """`SeatHands.counts`, and the hands in every class. The table has each holding's points, or -1 if it is barred."""
    suits = np.frombuffer(points_if_allowed, np.int8).reshape(4, -1)
    cells = [np.bincount((LENGTHS * width + points)[points >= 0], minlength=14 * width) for points in suits]
    counts = np.reshape(cells, (4, 14, width))
    return counts, _convolve(*_major_and_minor_ways(counts))


@functools.lru_cache(maxsize=64)
def _bounds_by_shape(feature: Feature) -> Bounds:
    least, greatest = (np.take_along_axis(ends, SHAPE_LENGTHS, 1).sum(axis=0)[:, None] for ends in feature.by_length)
    return least, greatest


def bounds_by_class(feature: Feature, points: Array, totals: int) -> Bounds:
    """A feature's bounds by shape and total. One that serves as the points is known, but for any rounding."""
    least, greatest = _bounds_by_shape(feature)
    scale = feature.points if len(feature.suits) == 4 and not np.array_equal(least, greatest) else None
    if scale and np.array_equal(scale.tables, points):
        rounded = scale.base + scale.unit * np.arange(totals)[None]
        return rounded, rounded + scale.most_rest
    return least, greatest


def _allowed_classes(
    analysis: FeatureAnalysis, clauses: Clauses, seat: int, predeal: Predeal, holdings: Array, points: Array
) -> SeatHands:
    """Count the hands in each class, and keep the classes in which the clauses may hold."""
    counts, ways = _count_hands(np.where(holdings, points, -1).astype(np.int8).tobytes(), int(points.max()) + 1)

    feature_bounds = functools.partial(bounds_by_class, points=points, totals=ways.shape[1])
    allowed = may_hold(analysis, clauses, {seat}, feature_bounds) & (ways > 0)
    share = int(ways[allowed].sum()) / math.comb(sum(predeal.rooms), predeal.rooms[seat])
    return SeatHands(seat, holdings, points, allowed, counts, ways * allowed, share)


def can_be_dealt(seats: Sequence[SeatHands]) -> bool:
    """False if some seat has no possible hand, or the seats' sets clash in a simple way. True promises nothing."""
    if not all(hands.share for hands in seats):
        return False
    return not (_cards_clash(seats) or _lengths_clash(seats) or _points_clash(seats))


def _cards_clash(seats: Sequence[SeatHands]) -> bool:
    """Whether two seats must both hold some card."""
    required = np.array([[np.bitwise_and.reduce(HOLDINGS[suit]) for suit in hands.holdings] for hands in seats])
    return bool((required.sum(axis=0) != np.bitwise_or.reduce(required)).any())


def _lengths_clash(seats: Sequence[SeatHands]) -> bool:
    """Whether the seats need more than 13 cards of some suit, or all four together cannot take 13."""
    lengths = [SHAPE_LENGTHS[:, hands.allowed.any(axis=1)] for hands in seats]
    least = np.sum([own.min(axis=1) for own in lengths], axis=0)
    most = np.sum([own.max(axis=1) for own in lengths], axis=0)
    return bool((least > 13).any() or (len(seats) == 4 and (most < 13).any()))


def _points_clash(seats: Sequence[SeatHands]) -> bool:
    """Whether the seats need more points than the pack has, or all four together cannot take them all."""
    for points in (hands.points for hands in seats):
        totals = [np.flatnonzero(hands.allowed.any(axis=0)) for hands in seats if np.array_equal(hands.points, points)]
        in_pack = points[:, -1].sum()
        least, most = sum(own[0] for own in totals), sum(own[-1] for own in totals)
        # Only a sum over single cards has the same total in every deal. Losers, for one, do not.
        clash = least > in_pack or (len(totals) == 4 and most < in_pack)
        if clash and not points[:, 0].any() and card_worths(points) is not None:
            return True
    return False
