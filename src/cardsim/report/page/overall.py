"""The overall figures of a sweep, as the page shows them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import NotCombinableError
from cardsim.report.page.charts import MOST_COLUMNS, Chart, histogram_chart
from cardsim.report.page.comparisons import option_bars
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.layout import Bar, Bars
from cardsim.report.page.outline import PageScenario, ScenarioSet
from cardsim.report.rows import describe_bins, group_by
from cardsim.report.scenario_rows import combine_sweep
from cardsim.results.rows import Row


class Overall(NamedTuple):
    """A sweep's scenarios taken together."""

    scenario: PageScenario | None
    """The figures as those of one scenario, or None if the sweep cannot be combined."""
    note: str
    """How the scenarios were weighted, or why they were not."""

    @classmethod
    def of(cls, sweep: ScenarioSet) -> "Overall":
        """Combine the overall rows of a sweep's scenarios. Their groups are left out."""
        if sweep.may_be_cut:
            return cls(None, "There are no overall figures, since this page has only the first scenarios.")
        scenarios = sweep.scenarios
        try:
            overall, note = combine_sweep(
                scenarios, frequencies=_whole_histograms(scenarios), comparisons=_shared_comparisons(scenarios)
            )
        except NotCombinableError as reason:
            return cls(None, f"There are no overall figures: {reason}.")
        added = {"matches": None, "exact": "exact" if sweep.badges == ["exact"] else None}
        for row in (overall.row, *overall.equity, *overall.averages, *overall.frequencies, *overall.comparisons):
            row.update(added)
        return cls(PageScenario(**vars(overall), number=0), note)

    def charts(self, names: Sequence[str]) -> Iterator[Chart]:
        """The estimates that have these names, and then each comparison and each histogram."""
        if not (scenario := self.scenario):
            yield Bars("Overall", [], self.note)
            return
        bars = [Bar(name, scenario.estimates[name]) for name in names if name in scenario.estimates]
        yield Bars("Overall", bars, self.note, drawn=False)
        for measure, rankings in scenario.rankings.items():
            yield from option_bars(f"{measure}, overall", rankings[None])
        for measure, rows in group_by(scenario.frequencies, lambda row: row["measure"]).items():
            if len(axes := scenario.structure.histograms.get(measure, ())) and len(rows) <= MOST_COLUMNS ** len(axes):
                yield histogram_chart(f"{measure}{describe_bins(axes)}, overall", axes, rows)

    def estimate(self, name: str) -> RoundedEstimate | None:
        """One of the figures, if every value of the sweep has a likelihood. Any other mean is no headline."""
        weighting = self.scenario and self.scenario.structure.weighting
        if self.scenario and weighting and len(weighting.listed) == len(self.scenario.structure.sweeps):
            return self.scenario.estimates.get(name)
        return None


def _whole_histograms(scenarios: Sequence[PageScenario]) -> list[Row]:
    """The rows of the histograms that the page has for every scenario. Of a large study it reads only some."""
    matched = [one for one in scenarios if one.row["matches"] != 0]
    measures = [{row["measure"] for row in one.frequencies} for one in matched]
    shared = set.intersection(*measures) if measures else set()
    return [row for one in matched for row in one.frequencies if row["measure"] in shared]


def _shared_comparisons(scenarios: Sequence[PageScenario]) -> list[Row]:
    """The rows of the comparisons that have the same options in every scenario."""
    options = [{(name, frozenset(ranks[None].options)) for name, ranks in one.rankings.items()} for one in scenarios]
    shared = {name for name, _ in set.intersection(*options)}
    return [row for one in scenarios for row in one.comparisons if row["measure"] in shared]
