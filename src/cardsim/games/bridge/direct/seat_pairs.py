"""What a condition requires of two seats together, such as a total of points or a fit in some suit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.direct.intervals import Bounds, Clauses, may_hold
from cardsim.games.bridge.direct.seat_hands import SeatHands, bounds_by_class
from cardsim.games.bridge.features import Array, Feature, FeatureAnalysis

_MOST_EVALUATED = 100_000_000
"""The most pairs of shapes times values of the condition. Past it, any two shapes are taken to fit, which is safe."""


class SeatPair(NamedTuple):
    """The sets of hands of two seats."""

    first: SeatHands
    second: SeatHands
    analysis: FeatureAnalysis
    clauses: Clauses
    """Those that depend on both seats. The others have already made the two sets."""

    def shapes_fit(self, first_shapes: Array, second_shapes: Array) -> Array:
        """By some shapes of the first seat and some of the second, whether a matching deal may have the two."""

        def feature_bounds(feature: Feature) -> Bounds:
            """The shape says little of a feature that looks at ranks, and one pair of bounds is far quicker."""
            hands, shapes = self._side(feature, first_shapes, second_shapes)
            least, greatest = bounds_by_class(feature, hands.points, hands.allowed.shape[1])
            if feature.depends_on_ranks.any():
                return _among(least, hands.allowed).min(), _among(greatest, hands.allowed).max()
            return least[shapes, 0], greatest[shapes, 0]

        if len(first_shapes) * len(second_shapes) * len(self.analysis.seats) > _MOST_EVALUATED:
            return np.array(True)
        return self._may_hold(feature_bounds)

    def totals_fit(self) -> Array:
        """By the first seat's total of points and the second's, whether a matching deal may have the two."""
        all_totals = [np.arange(hands.allowed.shape[1]) for hands in (self.first, self.second)]

        def feature_bounds(feature: Feature) -> Bounds:
            hands, totals = self._side(feature, *all_totals)
            least, greatest = bounds_by_class(feature, hands.points, hands.allowed.shape[1])
            if least.shape[1] == 1:  # it does not serve as the points
                return _among(least, hands.allowed).min(), _among(greatest, hands.allowed).max()
            return least[0, totals], greatest[0, totals]

        return np.broadcast_to(self._may_hold(feature_bounds), [len(totals) for totals in all_totals])

    def _side(self, feature: Feature, rows: Array, columns: Array) -> tuple[SeatHands, Array]:
        """The set of a feature's seat, and that seat's axis of the table."""
        return (self.first, rows[:, None]) if feature.seat == self.first.seat else (self.second, columns[None])

    def _may_hold(self, feature_bounds: Callable[[Feature], Bounds]) -> Array:
        return may_hold(self.analysis, self.clauses, {self.first.seat, self.second.seat}, feature_bounds)


def _among(bounds: Array, allowed: Array) -> Array:
    """Bounds by shape, or by total, for those that some allowed class has."""
    return np.asarray(bounds[allowed.any(axis=1)] if bounds.shape[1] == 1 else bounds[:, allowed.any(axis=0)])
