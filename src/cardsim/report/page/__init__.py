"""`report.html`: one file that needs no network and no script, and that stays small however large the study is.

`outline` puts the scenarios of each sweep together, and `sections` lists the charts for each. `charts` builds those
from the shapes in `layout`, with numbers rounded by `estimates`, `comparisons` builds the tables of options, and
`overall` the combined figures of a sweep. The Jinja `templates` turn it all into HTML, with cards drawn by `cards`
and the lines of long lists by `lists`. This module decides how much fits on the page.
"""

import collections
import functools
import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar, cast

import jinja2
from markupsafe import Markup

from cardsim.errors import plural, printable
from cardsim.model.version import VERSION
from cardsim.report.captions import shortened
from cardsim.report.chart_choice import MOST_ROWS_ON_PAGE
from cardsim.report.coverage import Coverage
from cardsim.report.page.cards import CardNotation, draw_cards_in, draw_holding
from cardsim.report.page.charts import Chart
from cardsim.report.page.comparisons import OptionTable
from cardsim.report.page.layout import Bars, HeatMap, XYPlot, error_band, error_bars, polyline
from cardsim.report.page.lists import LONGEST_TEXT, badges_html, estimate_html, summary_line, sweep_line
from cardsim.report.page.outline import PageScenario, ScenarioSet, badge, scenario_sets
from cardsim.report.page.overall import Overall
from cardsim.report.page.sections import scenario_charts, sweep_charts
from cardsim.report.rows import short_number
from cardsim.results.rows import Row
from cardsim.results.structure import Structure
from cardsim.results.tables import Tables
from cardsim.results.weights import find_sweeps

FirstDeals: TypeAlias = Callable[[str, int], Sequence[Row]]
"""Takes a scenario's name and a number, and returns up to that many of its kept deals."""

_SWEEP_BYTES, _SCENARIO_BYTES, _LIST_BYTES = 2_500_000, 2_500_000, 4_000_000
"""The budgets for the charts of sweeps, for the scenarios shown in full, and for lists with a line per scenario."""
_MOST_IN_FULL = 400
_LONGEST_SWEEP_IN_FULL = 50
_FIRST_OF_LONG_SWEEP = 3
"""Of a sweep that is too long to show in full, this many scenarios are still shown."""
_MOST_DEALS = 12
_MOST_ESTIMATES_IN_LIST = 4
_MACROS = {Bars: "bars", XYPlot: "xy_plot", HeatMap: "heat_map", OptionTable: "option_table"}
"""The macro in `parts.html` that draws each class of chart."""
_Scenario = TypeVar("_Scenario")


def html_report(
    tables: Tables,
    structure: Structure,
    notation: CardNotation,
    *,
    title: str,
    note: str = "",
    seed: int | None,
    first_deals: FirstDeals,
    warnings: Sequence[str] = (),
    coverage: Coverage | None = None,
) -> str:
    """The whole page. `coverage` is needed if the tables have only some of the study's rows."""
    sets, listed = scenario_sets(tables, structure), len(tables["scenarios"])
    coverage = coverage or Coverage.of(tables)
    if listed < coverage.scenarios:
        sets[-1] = sets[-1]._replace(may_be_cut=True)
    page = _Page(sets, notation, first_deals, coverage)
    badges = collections.Counter[str]()
    for ending, count in coverage.endings.items():
        badges[badge(*ending)] += count
    template = _templates(notation).get_template("page.html")
    return template.render(
        title=title,
        note=note,
        seed=seed,
        is_exact=coverage.is_exact,
        warnings=warnings,
        version=VERSION,
        scenario_sets=[one for one in sets[: len(page.summary)] if page.has_section(one)],
        page=page,
        scenarios=coverage.scenarios,
        more_scenarios=coverage.more_scenarios(listed),
        sampled=coverage.sampled,
        badges=badges,
    )


def scenarios_in_detail(structure: Structure, coverage: Coverage) -> set[str]:
    """The scenarios whose histograms or groups the page may draw. Of the others it needs only the overall figures."""
    sets = find_sweeps(structure)
    short_sweeps = [names for names in sets if 1 < len(names) <= MOST_ROWS_ON_PAGE]
    return {*_to_show_in_full(sets, coverage), *itertools.chain.from_iterable(short_sweeps)}


class _ByteBudget:
    """A limit on the total size of some pieces of the page."""

    def __init__(self, size: int) -> None:
        self.left = size
        self.overflowed = False

    def take(self, pieces: Iterable[Markup]) -> Iterator[Markup]:
        """Yield pieces for as long as they fit. Once one has not, no later piece is even rendered."""
        for piece in () if self.overflowed else pieces:
            self.left -= len(piece.encode())
            if self.left < 0:
                self.overflowed = True
                return
            yield piece


class _Page:
    """Renders the pieces that `page.html` puts together, within the budgets."""

    def __init__(
        self, sets: Sequence[ScenarioSet], notation: CardNotation, first_deals: FirstDeals, coverage: Coverage
    ) -> None:
        self._sweeps, self._scenarios, self._lists = map(_ByteBudget, (_SWEEP_BYTES, _SCENARIO_BYTES, _LIST_BYTES))
        self._notation, self._first_deals, self._coverage = notation, first_deals, coverage
        self._macros = cast(Any, _templates(notation).get_template("parts.html").module)
        self.in_full = {
            scenario.number: section
            for scenario in _to_show_in_full([one.scenarios for one in sets], coverage)
            for section in self._scenarios.take(self._scenario_section(scenario))
        }
        """The section of each scenario that is shown in full, by its number."""
        self._overall = {one.scenarios[0].number: Overall.of(one) for one in sets if one.sweeps}
        self.summary = list(self._lists.take(map(self._summary_line, sets)))

    @property
    def cut_short(self) -> bool:
        """Whether anything so far has not fitted in its budget."""
        budgets = (self._sweeps, self._scenarios, self._lists)
        return bool(self._coverage.left_out) or any(budget.overflowed for budget in budgets)

    def sweep_section(self, sweep: ScenarioSet) -> Markup:
        """A sweep's charts, and a line for each of its scenarios."""
        names = sweep.estimate_names[:_MOST_ESTIMATES_IN_LIST]
        rows = (sweep_line(one, names, linked=one.number in self.in_full) for one in sweep.scenarios)
        overall = self._overall[sweep.scenarios[0].number].charts(sweep.estimate_names)
        charts = list(self._sweeps.take(map(self._chart, itertools.chain(overall, sweep_charts(sweep)))))
        return Markup(self._macros.sweep_section(sweep, charts, names, list(self._lists.take(rows))))

    def has_section(self, one: ScenarioSet) -> bool:
        """Whether the page has more of a set than its line in the summary."""
        return bool(one.sweeps) or one.scenarios[0].number in self.in_full

    def _summary_line(self, one: ScenarioSet) -> Markup:
        if one.sweeps:
            return Markup(self._macros.sweep_summary(one, self._overall[one.scenarios[0].number]))
        return summary_line(one.scenarios[0], self._notation, linked=self.has_section(one))

    def _scenario_section(self, scenario: PageScenario) -> Iterator[Markup]:
        """Yield the one section. As a generator, it does no work once the budget has overflowed."""
        budget = _ByteBudget(_SCENARIO_BYTES // 4)
        charts = list(budget.take(map(self._chart, scenario_charts(scenario))))
        deals = self._kept_deals(scenario)
        diagrams = [hands for deal in deals if (hands := self._notation.hand_diagram(scenario.row["game"], deal))]
        more_rows = self._coverage.more_rows(scenario.name)
        yield self._macros.scenario_section(scenario, charts, budget.overflowed, more_rows, deals, diagrams)

    def _kept_deals(self, scenario: PageScenario) -> list[Row]:
        """Its first kept deals, with labels in place of codes, and without the columns that only repeat its sweeps."""
        deals = self._first_deals(scenario.name, _MOST_DEALS)
        names = (sweep.title for sweep in scenario.structure.sweeps)
        # The values are compared because a hand or a measure may have the same name as a sweep.
        repeated = {name for name in names if all(deal.get(name) == scenario.row[name] for deal in deals)}
        deals = [{name: value for name, value in deal.items() if name not in repeated} for deal in deals]
        labels = _label_columns(deals, {one.name for one in scenario.structure.by})
        return [
            {name: _kept_value(deal[labels.get(name, name)]) for name in deal if name not in labels.values()}
            for deal in deals
        ]

    def _chart(self, chart: Chart) -> Markup:
        return Markup(getattr(self._macros, _MACROS[type(chart)])(chart))


def _label_columns(deals: Sequence[Row], group_names: Container[str | None]) -> dict[str, str]:
    """For each labelled measure of some kept deals, the column that has its labels."""
    return {
        name: column
        for name in (deals[0] if deals else ())
        if (column := f"{name}_label") not in group_names and any(isinstance(deal.get(column), str) for deal in deals)
    }


def _kept_value(value: str | float | None) -> str:
    """A value of a kept deal as text. It is null if the deal fails the measure's `where`."""
    return "\N{EM DASH}" if value is None else value if isinstance(value, str) else short_number(value)


def _to_show_in_full(sets: Iterable[Sequence[_Scenario]], coverage: Coverage) -> list[_Scenario]:
    """Take whole sets from the smallest up, so that one long sweep does not crowd out the rest."""
    most = min(_MOST_IN_FULL, coverage.most_in_full)
    chosen: list[_Scenario] = []
    for scenarios in sorted(sets, key=len):
        fits = len(chosen) + len(scenarios) <= most and len(scenarios) <= _LONGEST_SWEEP_IN_FULL
        chosen += scenarios if fits else scenarios[:_FIRST_OF_LONG_SWEEP]
    return chosen[:most]


def _as_text(value: object) -> object:
    """Spell out the control codes in any text that a template prints, and shorten it. Jinja then escapes it."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(shortened(value, LONGEST_TEXT))
    return value


@functools.cache
def _templates(notation: CardNotation) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "with_suits": lambda text, most=LONGEST_TEXT: draw_cards_in(shortened(text, most), notation),
        "shortened": shortened,
        "draw_holding": draw_holding,
        "plural": plural,
        "badges_html": badges_html,
        "estimate_html": estimate_html,
        "polyline": polyline,
        "error_bars": error_bars,
        "error_band": error_band,
    }
    return templates
