"""Lay out the tallies of a scenario's averages and histograms, and the columns of its kept deals."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.model.plan import Average, Axis, Frequency, KeptColumn
from cardsim.query.compiling import fractional
from cardsim.query.compiling.assembly import WantedTally
from cardsim.query.compiling.graph import INT32, Graph, Value, tested_range
from cardsim.query.compiling.terms import Term, too_large_or_fine
from cardsim.query.questions import MAX_BINS, Binned, Bins, Measure, spelling, text_of


class BoundMeasure(NamedTuple):
    """A measure, with a term for each of its expressions."""

    measure: Measure
    terms: Sequence[Term]
    where: Term | None

    def tally_name(self, *identity: object) -> str:
        """The name of one of its tallies, given what else tells that apart from others."""
        return digest(*identity, *([self.where.digest] if self.where else []))

    def tally(self, name: str, key: Sequence[Value] = (), averaged: Value | None = None) -> WantedTally:
        """One of its tallies, under its own filter. The planner puts the groups in front of the key."""
        return WantedTally(name, key, averaged, self.where and self.where.value)

    @property
    def rounded(self) -> bool:
        """Whether any of its expressions has a rounded quotient in it."""
        return any(term.rounded for term in (*self.terms, self.where) if term)


def plan_average(bound: BoundMeasure, required: Sequence[Term]) -> tuple[Average, WantedTally]:
    """An average and its tally. `required` are the parts of the condition."""
    (term,), where = bound.terms, bound.where
    name, span = bound.tally_name("average", term.stored_name), (term.value.low, term.value.high)
    reach = _range_among_matches(term, [*required, *(where.parts() if where else ())])
    average = Average(bound.measure.label, name, span, reach, term.unit or 1, rounded=bound.rounded)
    return average, bound.tally(name, averaged=term.value)


def _range_among_matches(term: Term, required: Sequence[Term]) -> tuple[int, int] | None:
    """The least and the greatest value of a term among the matches, as far as some required tests say."""
    low, high = term.value.low, term.value.high
    if term.unbounded or (low, high) == INT32:
        return None
    for least, greatest in filter(None, (tested_range(part.value, term.value) for part in required)):
        low, high = max(low, least), min(high, greatest)
    return low, high


def plan_frequency(graph: Graph, bound: BoundMeasure) -> tuple[Frequency, WantedTally]:
    """A histogram and its tally."""
    measure, planned = bound.measure, []
    for term, binned in zip(bound.terms, measure.axes, strict=True):
        try:
            planned.append(_plan_axis(graph, term, binned))
        except OverflowError:
            raise too_large_or_fine(text_of(binned.expression), "with its bins, ") from None
    axes, key = zip(*planned, strict=True)
    if (bins := math.prod(len(axis.bounds or [0]) for axis in axes)) > MAX_BINS:
        raise _too_many_bins(measure.axes[0], bins)
    identity = [(term.stored_name, _identity(axis)) for term, axis in zip(bound.terms, axes, strict=True)]
    name, written = bound.tally_name("frequency", identity), tuple(spelling(one.expression) for one in measure.axes)
    return Frequency(measure.label, name, axes, written, bound.rounded), bound.tally(name, key)


def _identity(axis: Axis) -> list[object] | None:
    """What tells an axis's bins apart from other bins for the same expression."""
    bounds = axis.bounds
    ends: list[object] = [bounds[0], bounds[-1], *([bounds.step] if bounds.step > 1 else [])] if bounds else []
    return [*ends, *([str(axis.origin), str(axis.unit)] if (axis.origin, axis.unit) != (0, 1) else [])] or None


def plain_axis(term: Term) -> Axis:
    """The axis on which each of a term's values stands by itself."""
    return Axis(term.labels, unit=term.unit or 1)


def _plan_axis(graph: Graph, term: Term, binned: Binned) -> tuple[Axis, Value]:
    """An axis of a histogram, and each deal's key on it."""
    _, bounds, bins = binned
    if bounds and term.labels and term.labels.numerals:
        within = [place for place, label in enumerate(term.labels.labels) if bounds[0] <= int(label) <= bounds[-1]]
        if not within or bounds.step > 1:
            text, (first, *_, last) = text_of(binned.expression), term.labels.labels
            raise text.error(f"{text.quoted} has labels from {first} to {last}: give two as its bounds, and no width")
        bounds = range(within[0], within[-1] + 1)
    if bounds and term.unit is None:
        return Axis(term.labels, bounds, binned=bounds.step > 1), _whole_bin(graph, term.value, bounds)
    if bounds:
        bins = Bins(bounds.start, bounds[-1], bounds.step if bounds.step > 1 else None)
    if not bins:
        return plain_axis(term), term.value
    if term.labels:
        text = text_of(binned.expression)
        raise text.error(f"{text.quoted} has labels, so its histogram takes no 'width', and only whole bounds")
    return _numbered_bins(graph, term, binned, bins)


def _whole_bin(graph: Graph, value: Value, bounds: range) -> Value:
    """An integer's key among `Axis.bins`, where each key is the lowest value in its bin."""
    value = graph.clamp(value, bounds.start - 1, bounds[-1] + bounds.step)
    if bounds.step == 1:
        return value
    excess = graph.remainder(graph.scale(value, 1, -bounds.start), graph.constant(bounds.step))
    return graph.subtract(value, graph.clamp(excess, 0, bounds.step))


def _numbered_bins(graph: Graph, term: Term, binned: Binned, bins: Bins) -> tuple[Axis, Value]:
    """Bins that are numbered from the first, or from the one at 0. With no width, each possible value has one."""
    first, number = bins.first or 0, term.scaled
    unit = fractional.common_divisor([number.unit, first, bins.width or bins.last or 0])
    width = bins.width or unit
    units = graph.exact.scale(fractional.in_unit(graph, number, unit), 1, -int(first / unit))
    key, bounds = fractional.floor_divide(graph, units, int(width / unit)), None
    if bins.last is not None:
        if (count := (bins.last - first) // width + 1) > MAX_BINS:
            raise _too_many_bins(binned, count)
        key, bounds = graph.exact.clamp(key, -1, count), range(count)
    is_whole = term.unit is None and first.denominator == width.denominator == 1
    step = int(width) if is_whole else Fraction(width)
    return Axis(None, bounds, step, first, binned=width > unit), key


def _too_many_bins(binned: Binned, count: int) -> Exception:
    message = f"this histogram has {count:,} bins, and {MAX_BINS:,} is the most: give it a greater 'width'"
    return text_of(binned.expression).error(message)


def kept_columns(bound: BoundMeasure) -> list[KeptColumn]:
    """A measure's columns in kept deals: one for each axis or option."""
    label, where = bound.measure.label, bound.where and bound.where.stored_name
    ending = "" if bound.measure.mean_name == "value" else f"_{bound.measure.mean_name}"
    names = [f"{label}_{option}{ending}" for option in bound.measure.options] or [label] * len(bound.terms)
    return [
        KeptColumn(name, term.stored_name, plain_axis(term), where)
        for name, term in zip(names, bound.terms, strict=True)
    ]
