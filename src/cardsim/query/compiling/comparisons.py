"""Lay out the tallies of a comparison. All its options are measured on the same deals.

Each row of `comparisons.parquet` is the mean of something that is worked out in each deal, so its error is the paired
one. A scoring is an odd function of the difference between two options. So one tally serves a pair in both orders.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.model.plan import Average, Comparison, Score
from cardsim.query.compiling import fractional
from cardsim.query.compiling.assembly import WantedTally
from cardsim.query.compiling.fractional import ONE, Scaled
from cardsim.query.compiling.graph import INT32, Graph, Value
from cardsim.query.compiling.measures import BoundMeasure, plan_average
from cardsim.query.compiling.terms import Term, too_large_or_fine
from cardsim.query.game import Scoring
from cardsim.query.questions import text_of


class _PairScore(NamedTuple):
    """What one option earns against another in a deal: `offset + value * unit`."""

    value: Value
    unit: Fraction
    offset: Fraction = Fraction(0)


def plan_comparison(
    graph: Graph, bound: BoundMeasure, scorings: Mapping[str, Scoring], required: Sequence[Term]
) -> tuple[Comparison, list[WantedTally]]:
    """A comparison and its tallies. `scorings` are the game's own, and `required` the parts of the condition."""
    scores, tallies = [], []
    for option, term in zip(bound.measure.options, bound.terms, strict=True):
        average, tally = plan_average(bound._replace(terms=[term]), required)
        scores.append(Score(option, None, bound.measure.mean_name, average))
        tallies.append(tally)
    try:
        chosen = bound.measure.scorings
        for scoring in ("difference", "matchpoints", *scorings) if chosen is None else chosen:
            for score, tally in _Scorer(graph, bound, scoring, scorings.get(scoring)).scores():
                scores.append(score)
                tallies.append(tally)
    except OverflowError:
        raise too_large_or_fine(text_of(bound.measure.axes[0].expression), "beside the other options, ") from None
    return Comparison(bound.measure.label, tuple(scores)), tallies


class _Scorer:
    """Scores the options of one comparison against each other, in one way."""

    def __init__(self, graph: Graph, bound: BoundMeasure, name: str, of_game: Scoring | None) -> None:
        self._graph, self._bound, self._name, self._of_game = graph.exact, bound, name, of_game
        self._unit = fractional.common_unit(term.scaled for term in bound.terms)
        self._values = [fractional.in_unit(graph, term.scaled, self._unit) for term in bound.terms]
        self._names = [term.stored_name for term in bound.terms]

    def scores(self) -> Iterator[tuple[Score, WantedTally]]:
        """For each option, its score against all the others, and then against each."""
        places = range(len(self._values))
        pairs = {(a, b): self._pair(a, b) for a, b in itertools.permutations(places, 2) if self._sign(a, b) > 0}
        for own in places:
            others = [other for other in places if other != own]
            if len(others) > 1:
                yield self._against_all(own, others, pairs)
            else:
                yield self._against_one(own, others[0], pairs, named=False)
            yield from (self._against_one(own, other, pairs, named=True) for other in others)

    def _sign(self, own: int, other: int) -> int:
        """1 if a pair is tallied in this order, and else -1. That does not depend on the order of the options."""
        return 1 if (self._names[own], own) < (self._names[other], other) else -1

    def _pair(self, own: int, other: int) -> _PairScore:
        graph = self._graph
        difference = graph.subtract(self._values[own], self._values[other])
        if self._of_game:
            return _PairScore(self._of_game(graph, Scaled(difference, self._unit)), ONE)
        if self._name == "difference":
            return _PairScore(difference, self._unit)
        sign = graph.minimum(graph.maximum(difference, graph.constant(-1)), graph.constant(1))
        return _PairScore(sign, ONE / 2, ONE / 2)

    def _against_one(
        self, own: int, other: int, pairs: Mapping[tuple[int, int], _PairScore], *, named: bool
    ) -> tuple[Score, WantedTally]:
        sign = self._sign(own, other)
        first, second = (own, other)[::sign]
        value, unit, offset = pairs[first, second]
        identity = [self._names[first], self._names[second]]
        return self._score(own, other if named else None, identity, _PairScore(value, sign * unit, offset), [other])

    def _against_all(
        self, own: int, others: Sequence[int], pairs: Mapping[tuple[int, int], _PairScore]
    ) -> tuple[Score, WantedTally]:
        total = self._graph.constant(0)
        for other in others:
            sign = self._sign(own, other)
            value, unit, offset = pairs[own, other] if sign > 0 else pairs[other, own]
            total = (self._graph.add if sign > 0 else self._graph.subtract)(total, value)
        identity = [self._names[own], sorted(self._names[other] for other in others)]
        return self._score(own, None, identity, _PairScore(total, unit / len(others), offset), others)

    def _score(
        self, own: int, against: int | None, identity: Sequence[object], earned: _PairScore, others: Sequence[int]
    ) -> tuple[Score, WantedTally]:
        bound, (value, unit, offset) = self._bound, earned
        terms, options = [bound.terms[place] for place in (own, *others)], bound.measure.options
        name, span = bound.tally_name(self._name, identity, str(abs(unit))), (value.low, value.high)
        unbounded = any(term.unbounded or (term.value.low, term.value.high) == INT32 for term in terms)
        reach = None if unbounded and self._name == "difference" else span
        average = Average(bound.measure.label, name, span, reach, unit, offset, bound._replace(terms=terms).rounded)
        score = Score(options[own], None if against is None else options[against], self._name, average)
        return score, bound.tally(name, averaged=value)
