"""A sweep as one table, with a row for each scenario or for the best and the worst, and its overall figures."""

import collections
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import NotCombinableError, plural
from cardsim.model.columns import ROW
from cardsim.report.captions import describe_ending, describe_point, titled
from cardsim.report.ranking import rank_comparisons
from cardsim.report.rows import describe_bins, group_by
from cardsim.report.scenario_rows import ScenarioRows, combine_sweep, ungrouped
from cardsim.report.text.histograms import histogram_lines
from cardsim.report.text.layout import (
    Detail,
    LongValues,
    Section,
    align,
    best_and_worst,
    narrow_estimate,
    note_lines,
    underlined,
    wrap,
)
from cardsim.report.text.scenario import ScenarioText, question_lines
from cardsim.results.rows import Row

FEWEST_COMBINED = 13
"""A sweep of typed values gets overall figures only if it has so many scenarios. Fewer are read one by one."""
_MOST_FIGURES = 4


class Figure(NamedTuple):
    """One of a scenario's overall figures."""

    row: Row
    column: str
    is_percentage: bool

    def __str__(self) -> str:
        return narrow_estimate(self.row, self.column, percent=self.is_percentage)


def main_figures(rows: ScenarioRows) -> dict[str, Figure]:
    """A scenario's overall figures by their headings, the most telling first. Of two players it has only the first."""
    structure = rows.structure
    figures = {f"equity p{row['player']}": Figure(row, "equity", True) for row in rows.main_players}
    for row in ungrouped(rows.averages):
        figures[row["measure"]] = Figure(row, "mean", structure.is_test("average", row["measure"]))
    for row in (row for row in rows.comparisons if row["group"] is None and row["scoring"] == "value"):
        figures[f"{row['measure']}: {row['option']}"] = Figure(
            row, "mean", structure.is_test("compare", row["measure"])
        )
    if structure.condition or not figures:
        figures["matching"] = Figure(rows.row, "probability", True)
    return figures


class SweepText:
    """Writes the overview of one sweep, or of one table of rows."""

    def __init__(self, scenarios: Sequence[ScenarioRows], *, may_be_cut: bool, has_histograms: bool) -> None:
        """`may_be_cut` says that the study goes on beyond these, and `has_histograms` that they have all of theirs."""
        self._scenarios, self._may_be_cut, self._has_histograms = scenarios, may_be_cut, has_histograms
        self._first = first = scenarios[0].structure
        self.name = first.item_name
        self.is_large = len(scenarios) >= FEWEST_COMBINED or bool(first.weighting and first.weighting.listed)

    @property
    def description(self) -> str:
        """How many scenarios it has, and what varies."""
        over = " and ".join(sweep.title for sweep in self._first.sweeps)
        return f"{'the first ' * self._may_be_cut}{plural(len(self._scenarios), 'scenario')}, over {over}"

    def sections(self, detail: Detail, long_values: LongValues) -> Iterator[Section]:
        """Its heading, its table, and its overall histograms."""
        yield self._heading(detail, long_values)
        overall, remark = self._overall
        yield [
            *self._table(overall, detail, long_values),
            *long_values.legend(),
            *wrap(remark, detail, indent=2) * bool(remark),
        ]
        for measure, bins in group_by(overall.frequencies if overall else (), lambda row: row["measure"]).items():
            axes = next(
                one.structure.histograms[measure] for one in self._scenarios if measure in one.structure.histograms
            )
            title = f"{self._shared_titles.get(('frequency', measure), measure)}{describe_bins(axes)}, overall"
            yield [*wrap(title, detail, indent=2), *histogram_lines(bins, axes, detail)]

    def _heading(self, detail: Detail, long_values: LongValues) -> Section:
        """It shows what its first scenario deals and asks, as an example."""
        scenarios, first = self._scenarios, self._scenarios[0]
        endings = collections.Counter(describe_ending(one.row["stopped_by"], one.row["method"]) for one in scenarios)
        counts = [f"{'all' if count == len(scenarios) else f'{count:,}'} {ending}" for ending, count in endings.items()]
        lines = underlined(self.name)
        if all(one.structure.note == self._first.note for one in scenarios):
            lines += note_lines(self._first.note, detail)
        lines.append(f"{first.row['game']}, {self.description}, {', '.join(counts)}")
        asked = [*ScenarioText(first, detail, long_values).setup(), *question_lines(self._first, detail)]
        for text in self._first.measures[:_MOST_FIGURES]:
            written = [titled(text.label, text), *map("{}: {}".format, text.options[:_MOST_FIGURES], text.expressions)]
            if written != [text.label]:
                asked += wrap("; ".join(written), detail)
        example = wrap(f"for example, with {describe_point(self._first, long_values.cell)}:", detail)
        return [*lines, *example, *(f"  {line}" for line in asked)]

    def _table(self, overall: ScenarioRows | None, detail: Detail, long_values: LongValues) -> Section:
        figures, scenarios = self._figures, self._scenarios
        counts = collections.Counter(heading for own in figures for heading in own)
        # Where the number of players varies, only the seats that all the scenarios have are compared.
        headings = [
            one for one, count in counts.items() if not one.startswith("equity p") or count == counts["equity p1"]
        ]
        headings = headings[:_MOST_FIGURES]
        places: Sequence[int | str] = range(len(scenarios))
        if len(scenarios) > detail.groups:
            values = [(first := own.get(headings[0])) and first.row[first.column] for own in figures]
            places = best_and_worst(range(len(scenarios)), values.__getitem__, detail, "scenario")
        sweeps, notes_differ = self._first.sweeps, any(one.structure.note != self._first.note for one in scenarios)
        cells = [[*(sweep.title for sweep in sweeps), *headings, ""]]
        if overall:
            own = main_figures(overall)
            cells.append(["overall", *[""] * (len(sweeps) - 1), *(str(own.get(one, "-")) for one in headings), ""])
        for place in places:
            if isinstance(place, str):
                cells.append([place])
                continue
            one, own = scenarios[place], figures[place]
            remark = wrap(_remark(one, long_values, with_note=notes_differ), Detail(0, 0, text_lines=1))[0]
            cells.append(
                [*map(long_values.cell, one.structure.point), *(str(own.get(name, "-")) for name in headings), remark]
            )
        return align(cells, left=len(sweeps), ends_with_text=True)

    @functools.cached_property
    def _figures(self) -> list[dict[str, Figure]]:
        return list(map(main_figures, self._scenarios))

    @functools.cached_property
    def _shared_titles(self) -> dict[tuple[str, str], str]:
        """The titles of the measures that all its scenarios write alike."""
        shared = set(self._first.measures).intersection(*(one.structure.measures for one in self._scenarios))
        return {(text.kind, text.label): titled(text.label, text) for text in shared}

    @functools.cached_property
    def _overall(self) -> tuple[ScenarioRows | None, str]:
        """Its overall rows, and a remark on how they are weighted or why there are none."""
        if not self.is_large:
            return None, ""
        if self._may_be_cut:
            return None, "For the overall figures of so large a study, use Results.combined in Python."
        bins = (row for one in self._scenarios if self._has_histograms for row in one.frequencies)
        means = (row for one in self._scenarios for row in one.comparisons if row["scoring"] == "value")
        try:
            return combine_sweep(self._scenarios, frequencies=bins, comparisons=means)
        except NotCombinableError as reason:
            return None, f"There are no overall figures: {reason}."


def _remark(one: ScenarioRows, long_values: LongValues, *, with_note: bool) -> str:
    """The end of a scenario's row. One that comes from `rows` has its hands, since its number tells nothing."""
    if one.row["stopped_by"] in ("error", "interrupted"):
        return describe_ending(one.row["stopped_by"])
    if with_note:
        return " ".join(one.structure.note.split())
    if rankings := rank_comparisons(ungrouped(one.comparisons)):
        best = next(iter(rankings.values()))[None]
        return f"'{best.leader}' {best.short_verdict.replace('within', 'is within')}" if best.counted else ""
    if one.structure.sweeps[0].title == ROW:
        return " v ".join(long_values.cell(row["hand"]) for row in ungrouped(one.equity))
    return ""
