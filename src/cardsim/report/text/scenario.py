"""One scenario as text: what was dealt and asked, and then its equities, averages, comparisons and histograms."""

import itertools
import math
from collections.abc import Iterator, Sequence

from cardsim.errors import plural, printable
from cardsim.report.captions import as_written, describe_ending, named_groups, titled
from cardsim.report.ranking import rank_comparisons
from cardsim.report.rows import (
    describe_bins,
    describe_filter,
    dimension_title,
    equity_shares,
    group_by,
    has_order,
    histogram_total,
    readable_group,
)
from cardsim.report.scenario_rows import ScenarioRows
from cardsim.report.text.comparisons import comparison_sections, leader_cells
from cardsim.report.text.histograms import histogram_lines
from cardsim.report.text.layout import (
    Detail,
    LongValues,
    Section,
    align,
    best_and_worst,
    estimate,
    note_lines,
    number,
    percentage,
    underlined,
    wrap,
)
from cardsim.results.rows import Row
from cardsim.results.structure import GROUP_SEPARATOR, ScenarioStructure

_LONGEST_BESIDE_A_MEAN = 48
"""A longer expression is written below the table of averages."""


def question_lines(structure: ScenarioStructure, detail: Detail) -> Section:
    """The condition, the named expressions of `by`, and the definitions that they and the measures use."""
    definitions = [*structure.condition[1:], *structure.definitions]
    lines = [line for condition in structure.condition[:1] for line in wrap(f"condition: {condition}", detail)]
    lines += [line for by in named_groups(structure) for line in wrap(f"by: {by}", detail)]
    shown = definitions[: detail.text_lines]
    lines += [line for definition in shown for line in wrap(f"define: {definition}", detail)]
    more = len(definitions) - len(shown)
    return lines + [f"... and {plural(more, 'more definition')}"] * bool(more)


class ScenarioText:
    """Writes the sections of one scenario."""

    def __init__(self, rows: ScenarioRows, detail: Detail, long_values: LongValues) -> None:
        self._rows, self._structure, self._detail, self._long_values = rows, rows.structure, detail, long_values
        self._by = GROUP_SEPARATOR.join(map(dimension_title, rows.structure.by)) or "group"

    def sections(self, *, with_setup: bool = True) -> Iterator[Section]:
        """All its sections."""
        yield self._heading(with_setup=with_setup)
        if self._rows.equity:
            yield self._equity()
        if self._rows.averages:
            yield self._averages()
        yield from self._comparisons()
        yield from self._histograms()

    def setup(self) -> Section:
        """What is dealt. A long range is replaced by its number."""
        setup = self._rows.row.get("setup_text") or ""
        names = {row["hand"]: self._long_values.cell(row["hand"]) for row in self._rows.equity}
        for hand in sorted(names, key=len, reverse=True):  # one range may be a part of another
            setup = setup.replace(hand, names[hand])
        return [*wrap(f"setup: {setup}", self._detail), *self._long_values.legend()] if setup else []

    def _heading(self, *, with_setup: bool) -> Section:
        row = self._rows.row
        deals = "too many deals to count" if row["deals"] is None else plural(row["deals"], "deal")
        ending = "exact" if row["exact"] else describe_ending(row["stopped_by"])
        lines = [*underlined(row["scenario"]), *note_lines(self._structure.note, self._detail)]
        lines.append(f"{row['game']}, {deals}, {ending}")
        lines += self.setup() if with_setup else []
        lines += question_lines(self._structure, self._detail)
        if row["ci_high"] == 0:
            lines.append("no deal can match")
        elif row["matches"] == 0 and row["deals"] and row["ci_high"] is not None:
            lines.append(
                f"no deal matches: the probability is at most {100 * row['ci_high']:.2g}%, with 95% confidence"
            )
        elif row["probability"] not in (None, 1):
            matches = number(row["matches"]) if row["matches"] else "some"
            lines.append(f"{matches} match: {estimate(row, 'probability', percent=True)}")
        return [*lines, printable(row["message"])] if row["message"] else lines

    def _equity(self) -> Section:
        """In a summary only the first player has many groups, since the other players would repeat them."""
        rows = self._rows.equity
        grouped, shown = any(row["group"] is not None for row in rows), equity_shares(rows[0])
        cells = [["", "hand", *[self._by, "matches"] * grouped, *shown.values(), "equity"]]
        for place, own in enumerate(group_by(rows, lambda row: row["player"]).values()):
            repeats = place and not self._detail.is_full and len(rows) > self._detail.groups
            for row in own[:1] if repeats else self._in_order(own, "equity"):
                if isinstance(row, str):
                    cells.append([row])
                    continue
                shares = [*(percentage(row[column]) for column in shown), estimate(row, "equity", percent=True)]
                group = [self._group(row), number(row["matches"])] * grouped
                cells.append([f"p{row['player']}", self._long_values.cell(row["hand"]), *group, *shares])
        return [*align(cells, left=2 + grouped), *self._long_values.legend()]

    def _averages(self) -> Section:
        """They have a column of matches if groups or a `where` make those differ from the scenario's."""
        rows, structure = self._rows.averages, self._structure
        measures = group_by(rows, lambda row: row["measure"])
        grouped = any(row["group"] is not None for row in rows)
        with_matches = grouped or any(row["matches"] != self._rows.row["matches"] for row in rows)
        with_spread = not all(structure.is_test("average", label) for label in measures)
        written = {label: as_written(structure.measure("average", label)) for label in measures}
        beside = {label: text for label, text in written.items() if 0 < len(text) <= _LONGEST_BESIDE_A_MEAN}
        counted = [*[self._by] * grouped, *["matches"] * with_matches]
        cells = [["average", *counted, "mean", *["stddev", "min", "max"] * with_spread, "expression" * bool(beside)]]
        for label, own in measures.items():
            is_test = structure.is_test("average", label)
            for row in self._in_order(own, "mean"):
                if isinstance(row, str):
                    cells.append([row])
                    continue
                counted = [self._group(row)] * grouped + [number(row["matches"])] * with_matches
                spread = [
                    "-" if row["stddev"] is None else f"{row['stddev']:.4g}",
                    number(row["min"]),
                    number(row["max"]),
                ]
                figures = [estimate(row, "mean", percent=is_test), *([""] * 3 if is_test else spread) * with_spread]
                cells.append([label, *counted, *figures, beside.get(label, "") if row["group"] is None else ""])
        below = (
            titled(label, structure.measure("average", label))
            for label, text in written.items()
            if text and label not in beside
        )
        lines = align(cells, left=1 + grouped, ends_with_text=True)
        return lines + [line for text in below for line in wrap(text, self._detail, indent=2)]

    def _comparisons(self) -> Iterator[Section]:
        for measure, rankings in rank_comparisons(self._rows.comparisons).items():
            text, overall = self._structure.measure("compare", measure), rankings.pop(None)
            title = ", ".join(filter(None, [titled(measure, text), describe_filter(overall.matches, self._rows.row)]))
            yield from comparison_sections(title, overall, text, self._detail)
            if rankings:
                means = [ranking.mean(ranking.leader) for ranking in rankings.values()]
                chosen = self._in_order(means, "mean")
                shown = {self._group(row): rankings[row["group"]] for row in chosen if not isinstance(row, str)}
                cells = [*leader_cells(shown, self._by, text), *([row] for row in chosen if isinstance(row, str))]
                yield [f"  {printable(measure)}, the best in each group", *align(cells, left=3, indent=4)]

    def _histograms(self) -> Iterator[Section]:
        """Each histogram under its title, overall and then in each group. A summary has only a few groups' own."""
        detail = self._detail
        for measure, rows in group_by(self._rows.frequencies, lambda row: row["measure"]).items():
            axes, groups = self._structure.histograms[measure], group_by(rows, lambda row: row["group"])
            most = detail.groups if detail.is_full else len(groups) * (len(rows) <= 2 * detail.bins) or 1
            for group, bins in itertools.islice(groups.items(), most):
                if group is None:
                    title = titled(measure, self._structure.measure("frequency", measure))
                    part = describe_filter(histogram_total(bins), self._rows.row)
                else:
                    title, part = measure, f"with {self._by} = {self._group(bins[0])}"
                heading = wrap(", ".join(filter(None, [title + describe_bins(axes), part])), detail, indent=2)
                yield [*heading, *histogram_lines(bins, axes, detail)]
            if len(groups) > most:
                place = "frequencies.parquet" if detail.is_full else "report.txt"
                yield [f"  ... and the same for {plural(len(groups) - most, 'group')}, in {place}"]

    def _group(self, row: Row) -> str:
        return "all" if row["group"] is None else readable_group(row["group"], self._structure)

    def _in_order(self, rows: Sequence[Row], column: str) -> list[Row | str]:
        """One figure's overall row, and then those of its groups, with a remark in the place of any that are left out.

        Groups with an order of their own keep it, and the rarest are left out. Others are sorted from the highest
        figure, and those in the middle are left out.
        """
        overall = [row for row in rows if row["group"] is None]
        groups, most = [row for row in rows if row["group"] is not None], self._detail.groups
        more = len(groups) - most
        if all(has_order(dimension.scale) for dimension in self._structure.by):
            if more <= 0:
                return [*overall, *groups]
            common = {row["group"] for row in sorted(groups, key=lambda row: -(row["matches"] or math.inf))[:most]}
            return [
                *overall,
                *(row for row in groups if row["group"] in common),
                f"... and {plural(more, 'rarer group')}",
            ]
        return [*overall, *best_and_worst(groups, lambda row: row[column], self._detail, "group")]
