"""Choose which seats to draw directly. The choice rests on exact counts of hands, so it never varies."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.direct.intervals import Clauses
from cardsim.games.bridge.direct.seat_hands import SeatHands, can_be_dealt, has_several_point_counts, possible_hands
from cardsim.games.bridge.direct.seat_pairs import SeatPair
from cardsim.games.bridge.direct.second_seat import SecondSeat, second_seats
from cardsim.games.bridge.features import FeatureAnalysis
from cardsim.games.bridge.notation import SEATS
from cardsim.query.compiling.graph import Value, operation_of
from cardsim.query.game import Needs
from cardsim.query.kernels.declarations import Operation

MOST_SHARE = 0.125
"""A deal that is drawn directly costs about five plain ones, so it pays only if at most this share must be drawn."""
_GOOD_SHARE = 0.0125
"""If one seat's share is below this, no `or` is tried as cases. That would take longer than it is likely to save."""
_REQUIRED_SHARE_RATIO = 0.8
"""A second seat, or a split into cases, is used only if it draws less than this part of what one seat would."""
_TIES = (Operation.ADD, Operation.SUBTRACT, Operation.LESS, Operation.EQUAL, Operation.MINIMUM, Operation.MAXIMUM)
_MOST_TIED_PAIRS = 2
"""The operations that tie two seats together, and how many pairs of seats that are so tied are tried."""
_MOST_CASES = 4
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
        seats = " or ".join(dict.fromkeys(list(SEATS)[case.seat] for case in self.cases))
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
        splits = itertools.islice(filter(None, map(self._split_into_cases, self._clauses)), most_splits)
        other = min([*self._two_seat_choices(), *splits], key=_share, default=None)
        if best and other and other.share < _REQUIRED_SHARE_RATIO * best.share:
            best = other
        return best if best and best.share <= MOST_SHARE else None

    def _two_seat_choices(self) -> Iterator[SeatChoice]:
        """Each way to draw two seats, one after the other: the most constrained two, or two that are tied together."""
        by_seat = {hands.seat: hands for hands in sorted(self.seats, key=lambda hands: hands.share)}
        tied = self._tied_seats()
        for seats in dict.fromkeys([frozenset(list(by_seat)[:2]), *tied]):
            clauses = [one for one in self._clauses if seats <= self._seats_of(one)]
            for own, second in itertools.permutations([by_seat[seat] for seat in sorted(seats)], 2):
                firsts = [own] if own.points.any() or not second.points.any() else []
                if not firsts or (seats in tied and second.points.any() and (own.points != second.points).any()):
                    # Classes by the same points get lower ceilings, and tell which of the second's totals fit.
                    firsts.append(possible_hands(self._analysis, self._clauses, own.seat, self._predeal, second.points))
                for first in firsts:
                    for way in second_seats(SeatPair(first, second, self._analysis, clauses), self._predeal):
                        fitting = math.fsum((first.ways * way.ceilings)[first.allowed].tolist())
                        yield SeatChoice([first], way, first.share * fitting / int(first.ways.sum()))

    def _seats_of(self, clause: Sequence[Value]) -> frozenset[int]:
        return frozenset[int]().union(*(self._analysis.seats[alternative] for alternative in clause))

    def _tied_seats(self) -> list[frozenset[int]]:
        """A few pairs of seats whose numbers the condition adds up or compares."""
        constrained, analysis = {hands.seat for hands in self.seats}, self._analysis
        pairs = (
            seats
            for value, seats in analysis.seats.items()
            if len(seats) == 2 and seats <= constrained and operation_of(value) in _TIES
        )
        return list(dict.fromkeys(pairs))[:_MOST_TIED_PAIRS]

    def _split_into_cases(self, clause: Sequence[Value]) -> SeatChoice | None:
        """Turn an `or` into cases. None if that cannot help.

        Over several seats, each seat gets a case. Over one, each alternative does, so it can have points of its own.
        """
        needs_cards = all(self._analysis.seats[alternative] for alternative in clause)
        if len(clause) == 1 or not needs_cards or min(hands.share for hands in self.seats) < _GOOD_SHARE:
            return None
        seat, *other_seats = self._seats_of(clause)
        if other_seats:
            parts = sorted(self._alternatives_by_seat(clause).items())
        elif len(clause) <= _MOST_CASES and has_several_point_counts(self._analysis, seat):
            parts = [(seat, [alternative]) for alternative in clause]
        else:
            return None
        other_clauses = [other for other in self._clauses if other is not clause]
        cases = [self._possible_hands([*other_clauses, alternatives], seat) for seat, alternatives in parts]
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
