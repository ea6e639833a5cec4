"""`Results`: a folder's tables as DataFrames, and their plots."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cardsim.api.arguments import read_shares
from cardsim.api.combined import Combined, combined
from cardsim.errors import InputError, did_you_mean, offer, plural, quote, reporting_out_of_memory
from cardsim.model.columns import COLUMNS
from cardsim.results.folder import Folder

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from cardsim.report.plots import Plotter
    from cardsim.results.histograms import Histograms
    from cardsim.results.structure import Structure

_CARD_FORMS = ("text", "numbers")


class Results:
    """The tables of a study. `cardsim.run` and `cardsim.load` make these.

    Groups, labels, options and sweeps of text are ordered categories. Each `plot` method draws on `ax`, or
    else on a new figure, and returns the axes. Its `scenario` is the name of one scenario, or of a whole sweep.

    Attributes:
        seed: The seed that gives these deals again.
        folder: Where the tables are.
        title: The study's `title`, or an empty string.
        note: The study's `note`, or an empty string.
    """

    def __init__(self, folder: Path) -> None:
        from cardsim.results.frames import DataFrames
        from cardsim.results.stored_structure import preface_of
        from cardsim.runs.loading import load_tables

        manifest = Folder(folder).require_tables()
        absolute = Folder(folder.absolute())  # kept deals are read later, perhaps from another working directory
        self.folder: Path = absolute.path
        self.seed: int = manifest["seed"]
        self._tables, self._structure = load_tables(absolute, manifest)
        preface = preface_of(self._structure)
        self.title: str = preface.title
        self.note: str = preface.note
        self._frames = DataFrames(self._tables, self._structure)
        self._deals = absolute.deals_tables(manifest["deals"])

    @functools.cached_property
    @reporting_out_of_memory()
    def scenarios(self) -> "pd.DataFrame":
        """A row for each scenario."""
        return self._frames.table("scenarios")

    @functools.cached_property
    @reporting_out_of_memory()
    def equity(self) -> "pd.DataFrame":
        """A row for each poker player, overall and in each group."""
        return self._frames.table("equity")

    @functools.cached_property
    @reporting_out_of_memory()
    def averages(self) -> "pd.DataFrame":
        """A row for each average, overall and in each group."""
        return self._frames.table("averages")

    @functools.cached_property
    @reporting_out_of_memory()
    def frequencies(self) -> "pd.DataFrame":
        """A row for each bin of each histogram."""
        return self._frames.table("frequencies")

    @functools.cached_property
    @reporting_out_of_memory()
    def comparisons(self) -> "pd.DataFrame":
        """A row for each option of a comparison, against each other option and against them all, for each scoring."""
        return self._frames.table("comparisons")

    @reporting_out_of_memory()
    def deals(self, name: str, *, cards: Literal["text", "numbers"] = "text") -> "pd.DataFrame":
        """The deals that a scenario kept. They are read from the folder at each call.

        Args:
            name: A scenario, or a whole sweep. A sweep's deals come with a `scenario` column.
            cards: With `numbers`, a poker or bridge hand such as `p1` becomes a column for each card: `p1_1`, `p1_2`
                and so on, numbered as `Card.number`.
        """
        from cardsim.results.frames import read_deals

        if cards not in _CARD_FORMS:
            raise InputError(f"cards: {quote(str(cards))} is not a form of cards{offer(str(cards), _CARD_FORMS)}")
        tables = {one: read_deals(self._deals[one]) for one in self._chosen(name) if one in self._deals}
        if not tables:
            raise InputError(f"the scenario {quote(name)} kept no deals: give it a 'keep'")
        if cards == "numbers":
            from cardsim.runs.card_numbers import with_card_numbers

            games = dict(zip(self.scenarios["scenario"], self.scenarios["game"], strict=True))
            tables = {one: with_card_numbers(table, games[one], one) for one, table in tables.items()}
        return self._frames.deals(tables, name_scenarios=name not in tables)

    @reporting_out_of_memory()
    def quantiles(
        self, measure: str, q: float | Iterable[float] = (0.25, 0.5, 0.75), *, scenario: str | None = None
    ) -> "pd.DataFrame":
        """The quantiles of a histogram, with 95% intervals: a row for each scenario, group and quantile.

        `value` and `label` are those of the first bin at which the cumulative share reaches `q`. So `value` is null in
        a Low or High bin. If bins have a `width`, it is the bin's lowest value, and the interval takes in whole bins.

        Args:
            measure: The label of a histogram of one expression.
            q: One share or several, from 0 to 1.
            scenario: A scenario, or a whole sweep. By default all that have the histogram.
        """
        return self._histograms(measure, scenario).quantiles(read_shares(q, "q"))

    @reporting_out_of_memory()
    def correlation(self, measure: str, *, scenario: str | None = None) -> "pd.DataFrame":
        """Pearson's correlation in a 2-D histogram, with its error: a row for each scenario and group.

        It is null, and `message` says why, if a value never varies or any match is in a Low or High bin. Bins with a
        `width` raise `InputError`. Labels count as their numbers. See `quantiles` for the arguments.
        """
        return self._histograms(measure, scenario).correlations()

    @reporting_out_of_memory()
    def combined(self, sweep: str) -> Combined:
        """A sweep's overall probability, equities, averages, histograms and comparisons, with their errors.

        Over `all_flops` or `starting_hands`, each scenario counts for how likely it is, given the players' cards and
        ranges and the condition. The figures are then those of one scenario without the sweep. Values that were typed
        out, and rows, count equally. A sweep whose weights are not known raises `InputError`, which says why.

        Args:
            sweep: The name of a scenario that has a sweep or rows. Or else one name in a `sweep`, such as `flop`: only
                that is then combined, and each value of the other names gets its own rows.
        """
        return combined(self._tables, {name: getattr(self, name) for name in COLUMNS}, self._structure, str(sweep))

    def _histograms(self, measure: str, scenario: str | None) -> "Histograms":
        from cardsim.results.histograms import Histograms

        structure = self._structure if scenario is None else self._chosen(scenario)
        return Histograms(self._tables["frequencies"], self.frequencies, structure, str(measure))

    def _chosen(self, name: str) -> "Structure":
        """The scenario with this name, or else all those of the sweep with it."""
        if isinstance(name, str) and name in self._structure:
            return {name: self._structure[name]}
        if swept := {full_name: one for full_name, one in self._structure.items() if one.base_name == name}:
            return swept
        known = [*self._structure, *(one.base_name for one in self._structure.values())]
        raise InputError(f"there is no scenario {quote(str(name))}{did_you_mean(str(name), known)}")

    def plot(self, scenario: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw a scenario's first histogram, else its first average or comparison, else its equity or probability.

        By default the scenario is the study's first.
        """
        return self._plotter().first(scenario, ax)

    def plot_equity(
        self,
        scenario: str | None = None,
        *,
        player: int | None = None,
        group: str | int | None = None,
        x: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw equities with their 95% intervals: of each player, or as curves over a sweep or over groups.

        Only numbers are joined by lines. Results by starting hand or by card make a grid. Those by combo, by flop or
        by many other labels make a distribution: they are sorted, and each is as wide as its share of the deals. More
        curves than can be told apart make a heat map.

        Args:
            scenario: By default the first sweep, with others over the same names; or else every scenario.
            player: Counted from 1. By default all of them, or the first where there is no room for all.
            group: One value of `by`, or `all` for the overall figure. By default one scenario shows each of its
                groups, and several show their overall figures.
            x: What runs along the bottom: a sweep's name, `group` or `scenario`.
            ax: Where to draw.
        """
        return self._plotter().equity(scenario, player, group, x, ax)

    def plot_average(
        self,
        measure: str | None = None,
        scenario: str | None = None,
        *,
        group: str | int | None = None,
        x: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw an average, by default the first, as `plot_equity` draws an equity."""
        return self._plotter().average(measure, scenario, group, x, ax)

    def plot_probability(
        self, scenario: str | None = None, *, x: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the probability of the condition, as `plot_equity` draws an equity."""
        return self._plotter().probability(scenario, x, ax)

    def plot_frequency(
        self,
        measure: str | None = None,
        scenario: str | None = None,
        *,
        group: str | int | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw a histogram, by default the first, with its 95% intervals. Groups or scenarios get a colour each.

        A 2-D one is a heat map, with a panel for each group or scenario. See `plot_equity` for the arguments.
        """
        return self._plotter().frequency(measure, scenario, group, ax)

    def plot_comparison(
        self,
        measure: str | None = None,
        scenario: str | None = None,
        *,
        scoring: str | None = None,
        against: str | None = None,
        group: str | int | None = None,
        x: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the options of a comparison with their 95% intervals: best first, or over a sweep or over groups.

        Args:
            measure: The comparison, by default the first.
            scenario: As for `plot_equity`.
            scoring: A value of the column `scoring`, such as `imps`. By default it is `value`, each option's own
                mean. For opening leads it is `defeats`, and with `against` it is `difference`.
            against: The option to score the others against, with paired errors. By default each meets all the others.
            group: As for `plot_equity`.
            x: As for `plot_equity`.
            ax: Where to draw.
        """
        return self._plotter().comparison(measure, scenario, scoring, against, group, x, ax)

    def _plotter(self) -> "Plotter":
        from cardsim.report.plots import Plotter

        return Plotter({name: getattr(self, name) for name in COLUMNS}, self._structure, self.title)

    def __repr__(self) -> str:
        return f"<cardsim.Results: {plural(len(self.scenarios), 'scenario')} in '{self.folder}'>"

    def _repr_html_(self) -> str:
        from cardsim.report.notebook import notebook_html

        return notebook_html(
            {name: getattr(self, name) for name in COLUMNS}, self._structure, self.seed, str(self.folder)
        )
