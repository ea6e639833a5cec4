"""The text report: `report.txt`, which has each scenario in full, and a summary of it that fits in a terminal.

- `scenario` writes one scenario, with its `comparisons` and `histograms`. `sweep` writes a whole sweep as one table.
- `layout` says how much is shown, and writes numbers, tables and long texts.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

from cardsim.errors import plural, printable
from cardsim.model.scenario import Preface
from cardsim.report.captions import describe_errors
from cardsim.report.coverage import Coverage
from cardsim.report.scenario_rows import ScenarioRows, scenario_rows
from cardsim.report.text.layout import FULL, SUMMARIES, Detail, LongValues, Section, align, note_lines, underlined
from cardsim.report.text.scenario import ScenarioText
from cardsim.report.text.sweep import SweepText, main_figures
from cardsim.results.structure import Structure
from cardsim.results.tables import Tables
from cardsim.results.weights import find_sweeps

TERMINAL_LINES = 120
"""The most in a summary: about two screens."""
_LONGEST_PRINTED_WHOLE = 100
_MOST_LISTED = 60


class TextReport:
    """A study's results as text."""

    def __init__(
        self,
        tables: Tables,
        structure: Structure,
        seed: int | None,
        preface: Preface | None = None,
        warnings: Sequence[str] = (),
        coverage: Coverage | None = None,
        *,
        with_setup: bool = True,
    ) -> None:
        """`coverage` is needed if the tables have only some of the study's rows. `with_setup` says what was dealt."""
        self._seed, self._preface, self._warnings, self._with_setup = seed, preface or Preface(), warnings, with_setup
        self._coverage = coverage = coverage or Coverage.of(tables)
        structure = dict(structure)
        by_name = {one.name: one for one in scenario_rows(tables, structure)}
        self._listed = len(tables["scenarios"])
        self._items: list[tuple[list[ScenarioRows], SweepText | None]] = []
        """The scenarios of each item of the study, with their overview if they are several."""
        for names in find_sweeps(structure):
            scenarios = [by_name[name] for name in names]
            is_cut = scenarios[-1].row is tables["scenarios"][-1] and self._listed < coverage.scenarios
            has_all = coverage.most_in_full == coverage.scenarios and coverage.left_out.keys().isdisjoint(names)
            sweep = SweepText(scenarios, may_be_cut=is_cut, has_histograms=has_all) if len(names) > 1 else None
            self._items.append((scenarios, sweep))

    @functools.cached_property
    def full(self) -> str:
        """The text of `report.txt`. A large sweep has its overview before its scenarios."""
        return _joined(self._full_sections())

    def for_terminal(self, path: str) -> str:
        """The full text if it is short. Otherwise the most detailed summary that fits, which points to its `path`."""
        if self.full.count("\n") <= _LONGEST_PRINTED_WHOLE:
            return self.full
        ending = [*self._beyond(self._listed, "summary"), [f"This is a summary. The full report is {printable(path)}."]]
        for detail in SUMMARIES:
            sections = list(itertools.islice(self._summary_sections(detail), TERMINAL_LINES))
            if (text := _joined([*sections, *ending])).count("\n") <= TERMINAL_LINES:
                return text
        return _joined([*self._opening(SUMMARIES[-1]), self._list_of_items(), *ending])

    def _opening(self, detail: Detail) -> Iterator[Section]:
        title, note = self._preface
        yield [*(underlined(title, "#") if title else ()), *note_lines(note, detail)]
        if not self._coverage.is_exact:
            yield [describe_errors(self._seed)]
        shown = self._warnings if detail.is_full else self._warnings[: detail.text_lines]
        more = len(self._warnings) - len(shown)
        yield [*map(printable, shown), *[f"... and {plural(more, 'more warning')}"] * bool(more)]

    def _full_sections(self) -> Iterator[Section]:
        yield from self._opening(FULL)
        long_values, shown, most = LongValues(FULL), 0, self._coverage.most_in_full
        for scenarios, sweep in self._items:
            if sweep and sweep.is_large:
                yield from sweep.sections(
                    SUMMARIES[0]._replace(bins=FULL.bins, text_lines=FULL.text_lines), long_values
                )
            for one in scenarios[: most - shown]:
                yield from self._scenario(one, FULL, long_values)
                shown += 1
        yield from self._beyond(shown, "report")

    def _summary_sections(self, detail: Detail) -> Iterator[Section]:
        yield from self._opening(detail)
        long_values = LongValues(detail)
        for scenarios, sweep in self._items:
            yield from (
                sweep.sections(detail, long_values) if sweep else self._scenario(scenarios[0], detail, long_values)
            )

    def _scenario(self, rows: ScenarioRows, detail: Detail, long_values: LongValues) -> Iterator[Section]:
        yield from ScenarioText(rows, detail, long_values).sections(with_setup=self._with_setup)
        if more_rows := self._coverage.more_rows(rows.row["scenario"]):
            yield [f"  {more_rows}"]

    def _list_of_items(self) -> Section:
        """The shortest summary: the first figures of each scenario, or as many as fit if it is alone."""
        cells, most_figures = [], max(1, _MOST_LISTED // len(self._items))
        for (first, *_), sweep in self._items[:_MOST_LISTED]:
            if sweep:
                cells.append([sweep.name, "", sweep.description])
            elif first.row["stopped_by"] == "error":
                cells.append([first.row["scenario"], "", "failed"])
            else:
                figures = itertools.islice(main_figures(first).items(), most_figures)
                cells += [
                    [first.row["scenario"] * (not place), name, str(one)] for place, (name, one) in enumerate(figures)
                ]
        more = sum(len(scenarios) for scenarios, _ in self._items[_MOST_LISTED:])
        return align(
            cells + [[f"... and {plural(more, 'more scenario')}"]] * bool(more), left=2, indent=0, ends_with_text=True
        )

    def _beyond(self, shown: int, what: str) -> Iterator[Section]:
        """Say where the scenarios after the first few are, and how many of all did not end well."""
        if lines := list(filter(None, [self._coverage.more_scenarios(shown, what)])):
            for stopped_by, verb in (("error", "failed"), ("interrupted", "did not finish")):
                if count := sum(count for (_, ending), count in self._coverage.endings.items() if ending == stopped_by):
                    lines.append(f"In the whole study, {plural(count, 'scenario')} {verb}.")
            yield lines


def _joined(sections: Iterable[Section]) -> str:
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"
