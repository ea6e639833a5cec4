"""`report.html`: one file that needs no network and no script, and that stays small however large the study is.

`outline` regroups the rows by scenario and by sweep, and `sections` lists the charts for each. `charts` builds those
from the shapes in `layout`, with numbers rounded by `estimates`, and `comparisons` builds the tables of options. The
Jinja `templates` turn it all into HTML, with cards drawn by `cards`. This module decides how much fits on the page.
"""

import collections
import functools
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, cast

import jinja2
from markupsafe import Markup

from cardsim.errors import plural, printable
from cardsim.model.version import VERSION
from cardsim.report.page.cards import CardNotation, draw_cards_in, draw_holding
from cardsim.report.page.charts import Chart
from cardsim.report.page.comparisons import OptionTable, verdict
from cardsim.report.page.layout import Bars, HeatMap, XYPlot
from cardsim.report.page.outline import ScenarioRows, ScenarioSet, scenario_sets
from cardsim.report.page.sections import scenario_charts, sweep_charts
from cardsim.report.rows import short_number
from cardsim.results.rows import Row
from cardsim.results.structure import Structure
from cardsim.results.tables import Tables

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
_LONGEST_TEXT = 4000
_MACROS = {Bars: "bars", XYPlot: "xy_plot", HeatMap: "heat_map", OptionTable: "option_table"}
"""The macro in `parts.html` that draws each class of chart."""


def html_report(
    tables: Tables,
    structure: Structure,
    notation: CardNotation,
    *,
    title: str,
    seed: int | None,
    first_deals: FirstDeals,
    warnings: Sequence[str] = (),
) -> str:
    """The whole page."""
    sets = scenario_sets(tables, structure)
    page = _Page(sets, notation, first_deals)
    scenarios = [scenario for one in sets for scenario in one.scenarios]
    template = _templates(notation).get_template("page.html")
    return template.render(
        title=title,
        seed=seed,
        warnings=warnings,
        version=VERSION,
        scenario_sets=sets[: len(page.summary)],
        page=page,
        scenarios=len(scenarios),
        sampled=sum(scenario.row["deals"] or 0 for scenario in scenarios if scenario.row["method"] != "exact"),
        badges=collections.Counter(scenario.badge for scenario in scenarios),
    )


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

    def __init__(self, sets: Sequence[ScenarioSet], notation: CardNotation, first_deals: FirstDeals) -> None:
        self._sweeps, self._scenarios, self._lists = map(_ByteBudget, (_SWEEP_BYTES, _SCENARIO_BYTES, _LIST_BYTES))
        self._notation, self._first_deals = notation, first_deals
        self._macros = cast(Any, _templates(notation).get_template("parts.html").module)
        self.in_full = {
            scenario.number: section
            for scenario in _to_show_in_full(sets)
            for section in self._scenarios.take(self._scenario_section(scenario))
        }
        """The section of each scenario that is shown in full, by its number."""
        self.summary = list(self._lists.take(self._macros.summary_row(one, self._has_section(one)) for one in sets))

    @property
    def cut_short(self) -> bool:
        """Whether anything so far has not fitted in its budget."""
        return any(budget.overflowed for budget in (self._sweeps, self._scenarios, self._lists))

    def sweep_section(self, sweep: ScenarioSet) -> Markup:
        """A sweep's charts, and a line for each of its scenarios."""
        names = sweep.estimate_names[:_MOST_ESTIMATES_IN_LIST]
        rows = (self._macros.sweep_row(one, names, one.number in self.in_full) for one in sweep.scenarios)
        charts = list(self._sweeps.take(map(self._chart, sweep_charts(sweep))))
        return Markup(self._macros.sweep_section(sweep, charts, names, list(self._lists.take(rows))))

    def _has_section(self, one: ScenarioSet) -> bool:
        return bool(one.sweeps) or one.scenarios[0].number in self.in_full

    def _scenario_section(self, scenario: ScenarioRows) -> Iterator[Markup]:
        """Yield the one section. As a generator, it does no work once the budget has overflowed."""
        budget = _ByteBudget(_SCENARIO_BYTES // 4)
        charts = list(budget.take(map(self._chart, scenario_charts(scenario))))
        deals = self._kept_deals(scenario)
        diagrams = [hands for deal in deals if (hands := self._notation.hand_diagram(scenario.row["game"], deal))]
        yield self._macros.scenario_section(scenario, charts, budget.overflowed, deals, diagrams)

    def _kept_deals(self, scenario: ScenarioRows) -> list[Row]:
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


def _to_show_in_full(sets: Sequence[ScenarioSet]) -> list[ScenarioRows]:
    """Take whole sets from the smallest up, so that one long sweep does not crowd out the rest."""
    chosen: list[ScenarioRows] = []
    for _, scenarios in sorted(sets, key=lambda one: len(one.scenarios)):
        fits = len(chosen) + len(scenarios) <= _MOST_IN_FULL and len(scenarios) <= _LONGEST_SWEEP_IN_FULL
        chosen += scenarios if fits else scenarios[:_FIRST_OF_LONG_SWEEP]
    return chosen[:_MOST_IN_FULL]


def _as_text(value: object) -> object:
    """Spell out the control codes in any text that a template prints, and shorten it. Jinja then escapes it."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(_shortened(value))
    return value


def _shortened(text: str, most: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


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
        "with_suits": lambda text, most=_LONGEST_TEXT: draw_cards_in(_shortened(text, most), notation),
        "shortened": _shortened,
        "draw_holding": draw_holding,
        "plural": plural,
        "verdict": verdict,
    }
    return templates
