"""Choose which seats to draw directly. The choice rests on exact counts of hands, so it never varies."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.intervals import Clauses
from cardsim.games.bridge.direct.seat_hands import SeatHands, can_be_dealt, possible_hands
from cardsim.games.bridge.direct.second_seat import SecondSeat, second_seats
from cardsim.games.bridge.features import FeatureAnalysis
from cardsim.games.bridge.notation import SEATS
from cardsim.query.compiling.graph import Value
from cardsim.query.game import Needs
from cardsim.query.kernels.declarations import Operation

MOST_SHARE = 0.05
"""A deal that is drawn directly costs about ten plain ones, so it pays only if at most this share must be drawn."""
_REQUIRED_SHARE_RATIO = 0.7
"""A second seat, or a split into cases, is used only if it draws less than this part of what one seat would."""
_MOST_COMPARED = 12
"""An alternative of an `or` may depend on several seats. For this many, each seat is tried; the rest take the first."""
_MOST_SPLITS, _VALUES_IN_SPLITS = 12, 20_000
"""This many `or`s are tried as cases; fewer in a long condition, since each try goes through all its values."""
_MOST_ALTERNATIVES = 100_000
"""Through definitions, a short script can have many long `or`s. Past this many alternatives, an `or` is left whole."""


class SeatChoice(NamedTuple):
    """What to draw directly."""

    cases: Sequence[SeatHands]
    """Sets of hands, each for one seat. In every matching deal, at least one of those seats has a hand in its set."""
    second: SecondSeat | None
    """A seat to draw after the first. There is none if there are several cases."""
    share: float
    """The share of all deals that must be drawn."""

    def __str__(self) -> str:
        seats = " or ".join(list(SEATS)[case.seat] for case in self.cases)
        return seats + (f", then {list(SEATS)[self.second.seat]} by {self.second.by}" if self.second else "")


class SeatConstraints:
    """What a condition requires of each seat that it mentions."""

    def __init__(self, holdings: Sequence[Value], needs: Needs, predeal: Predeal) -> None:
        self._analysis, self._predeal = FeatureAnalysis(holdings, needs), predeal
        self._clauses = _clauses_of(self._analysis, needs.values)
        seats = sorted({feature.seat for feature in self._analysis.used_features.values()})
        self.seats = [self._possible_hands(self._clauses, seat) for seat in seats]
        self.possible = not seats or can_be_dealt(self.seats)
        """False only if no deal can meet the condition."""

    def best_choice(self) -> SeatChoice | None:
        """The choice that draws the fewest deals; None if plain dealing is quicker."""
        best = min((SeatChoice([hands], None, hands.share) for hands in self.seats), key=_share, default=None)
        most_splits = min(_MOST_SPLITS, 1 + _VALUES_IN_SPLITS // len(self._analysis.seats))
        splits = itertools.islice(filter(None, map(self._split_by_seat, self._clauses)), most_splits)
        other = min([*self._two_seat_choices(), *splits], key=_share, default=None)
        if best and other and other.share < _REQUIRED_SHARE_RATIO * best.share:
            best = other
        return best if best and best.share <= MOST_SHARE else None

    def _two_seat_choices(self) -> list[SeatChoice]:
        """Each way to draw the two most constrained seats, one after the other."""
        choices, most_constrained = [], sorted(self.seats, key=lambda hands: hands.share)[:2]
        for first, second in itertools.permutations(most_constrained, 2):
            if not first.points.any() and second.points.any():  # classes by the same points get lower ceilings
                first = possible_hands(self._analysis, self._clauses, first.seat, self._predeal, second.points)
            for way in second_seats(first, second, self._predeal):
                fitting = math.fsum((first.ways * way.ceilings).ravel().tolist())
                choices.append(SeatChoice([first], way, first.share * fitting / int(first.ways.sum())))
        return choices

    def _split_by_seat(self, clause: Sequence[Value]) -> SeatChoice | None:
        """Turn an `or` over several seats into a case for each seat. None if that cannot help."""
        seats = [self._analysis.seats[alternative] for alternative in clause]
        has_one_seat = len(set(seats)) == 1 and len(seats[0]) == 1
        if len(clause) == 1 or has_one_seat or not all(seats):
            return None
        if min(hands.share for hands in self.seats) < MOST_SHARE / 4:  # one seat is already good enough
            return None
        other_clauses = [other for other in self._clauses if other is not clause]
        by_seat = sorted(self._alternatives_by_seat(clause).items())
        cases = [self._possible_hands([*other_clauses, alternatives], seat) for seat, alternatives in by_seat]
        return SeatChoice([case for case in cases if case.share], None, math.fsum(case.share for case in cases))

    def _alternatives_by_seat(self, clause: Sequence[Value]) -> dict[int, list[Value]]:
        """Give each alternative of an `or` to the seat that it constrains most."""
        by_seat, compared = dict[int, list[Value]](), 0
        for alternative in clause:
            seats = sorted(self._analysis.seats[alternative])
            seat = seats[0]
            if len(seats) > 1 and compared < _MOST_COMPARED:
                compared += 1
                seat = min(seats, key=lambda one: self._possible_hands([[alternative]], one).share)
            by_seat.setdefault(seat, []).append(alternative)
        return by_seat

    def _possible_hands(self, clauses: Clauses, seat: int) -> SeatHands:
        return possible_hands(self._analysis, clauses, seat, self._predeal)


def _clauses_of(analysis: FeatureAnalysis, required: Sequence[Value]) -> Clauses:
    """Split values that must all be true at each `and`, and each of the parts at each `or`."""
    clauses, alternatives = list[list[Value]](), 0
    for value in required:
        for part in analysis.operands_of_run(value, Operation.BOTH):
            has_room = alternatives < _MOST_ALTERNATIVES
            clauses.append(analysis.operands_of_run(part, Operation.EITHER) if has_room else [part])
            alternatives += len(clauses[-1])
    return clauses


def _share(choice: SeatChoice) -> float:
    return choice.share
