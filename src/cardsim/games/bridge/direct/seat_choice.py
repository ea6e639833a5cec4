"""Choose which seats to draw directly. It goes by exact counts of hands, so the choice never varies."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.intervals import Clauses
from cardsim.games.bridge.direct.seat_hands import SeatHands, can_be_dealt, derive
from cardsim.games.bridge.direct.second_seat import SecondSeat, second_seats
from cardsim.games.bridge.features import FeatureAnalysis
from cardsim.games.bridge.notation import SEATS
from cardsim.query.compiling.graph import Value
from cardsim.query.game import Needs
from cardsim.query.kernels.declarations import Operation

MOST_SHARE = 0.05
"""A deal that is drawn directly costs about ten plain ones, so it pays only if at most this share need be."""
_WORTH_A_SEAT = 0.7
"""A second seat, or cases, must cut the share at least to this part of it."""
_MOST_WEIGHED = 12
"""Of so many cases on several seats, each is put to the seat that it narrows most."""
_MOST_SPLITS, _VALUES_IN_SPLITS = 12, 20_000
"""So many `or`s are tried as cases, or fewer in a long condition, since each try goes through all its values."""
_MOST_CASES = 100_000
"""Definitions let many `or`s share their cases. Past so many in all, an `or` is left whole."""


class SeatChoice(NamedTuple):
    """Sets of hands, such that in a matching deal some seat's hand is in its set. One alone may have a second seat."""

    cases: Sequence[SeatHands]
    second: SecondSeat | None
    share: float
    """Of all deals, how many must be drawn."""

    def __str__(self) -> str:
        seats = " or ".join(list(SEATS)[case.seat] for case in self.cases)
        return seats + (f", then {list(SEATS)[self.second.seat]} by {self.second.by}" if self.second else "")


class SeatConstraints:
    """What a condition asks of each seat."""

    def __init__(self, holdings: Sequence[Value], needs: Needs, predeal: Predeal) -> None:
        self._analysis, self._predeal = FeatureAnalysis(holdings, needs), predeal
        self._clauses, cases = list[list[Value]](), 0
        for value in (one for part in needs.values for one in self._analysis.operands_of_run(part, Operation.BOTH)):
            self._clauses.append(
                self._analysis.operands_of_run(value, Operation.EITHER) if cases < _MOST_CASES else [value]
            )
            cases += len(self._clauses[-1])
        seats = sorted({feature.seat for feature in self._analysis.used_features.values()})
        self.seats = [derive(self._analysis, self._clauses, seat, predeal) for seat in seats]
        self.possible = not seats or can_be_dealt(self.seats)

    def best_choice(self) -> SeatChoice | None:
        """The way that draws the fewest deals, if any pays."""
        best = min((SeatChoice([hands], None, hands.share) for hands in self.seats), key=_share, default=None)
        tries = min(_MOST_SPLITS, 1 + _VALUES_IN_SPLITS // len(self._analysis.seats))
        others = [*self._pairs(), *itertools.islice(filter(None, map(self._cases, self._clauses)), tries)]
        other = min(others, key=_share, default=None)
        best = other if best and other and other.share < _WORTH_A_SEAT * best.share else best
        return best if best and best.share <= MOST_SHARE else None

    def _pairs(self) -> list[SeatChoice]:
        pairs, narrowest = [], sorted(self.seats, key=lambda hands: hands.share)[:2]
        for first, second in itertools.permutations(narrowest, 2):
            if not first.points.any() and second.points.any():
                first = derive(self._analysis, self._clauses, first.seat, self._predeal, second.points)
            for way in second_seats(first, second, self._predeal):
                fitting = math.fsum((first.ways * way.ceilings).ravel().tolist())
                pairs.append(SeatChoice([first], way, first.share * fitting / int(first.ways.sum())))
        return pairs

    def _cases(self, clause: Sequence[Value]) -> SeatChoice | None:
        """Split an `or` by seat."""
        seats = [self._analysis.seats[value] for value in clause]
        if len(set(seats)) == 1 == len(seats[0]) or len(clause) == 1 or not all(seats):
            return None
        if min(hands.share for hands in self.seats) < MOST_SHARE / 4:
            return None
        rest, weighed, by_seat = [other for other in self._clauses if other is not clause], 0, dict[int, list[Value]]()
        for value, own in zip(clause, seats, strict=True):
            weighed += len(own) > 1
            if len(own) > 1 and weighed <= _MOST_WEIGHED:
                seat = min(sorted(own), key=lambda seat: self._derive([[value]], seat).share)
            else:
                seat = min(own)
            by_seat.setdefault(seat, []).append(value)
        cases = [self._derive([*rest, values], seat) for seat, values in sorted(by_seat.items())]
        return SeatChoice([case for case in cases if case.share], None, math.fsum(case.share for case in cases))

    def _derive(self, clauses: Clauses, seat: int) -> SeatHands:
        return derive(self._analysis, clauses, seat, self._predeal)


def _share(choice: SeatChoice) -> float:
    return choice.share
