"""The page's tables for a comparison: a cross-table for each scoring, and the best option in each group or scenario."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cardsim.report.chart_choice import MOST_LABELS, MOST_ROWS_ON_PAGE, choose_scoring, is_share
from cardsim.report.leads import LEGEND, MARK, LeadFigure, compares_leads, lead_table
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.layout import Bar, Bars
from cardsim.report.ranking import Ranking, columns_left_out, even_score, scoring_remark, scoring_title
from cardsim.results.rows import Row

_MOST_OPPONENTS = 16
"""How many options have a column in a cross-table. Every option has a row."""
_MARGINS = {"imps": "IMPs against", "difference": "distance from"}


class Cell(NamedTuple):
    """One figure in a table of options."""

    estimate: RoundedEstimate | None
    outcome: str = ""
    """`ahead` or `behind`, if the whole interval lies on that side of an even result."""
    mark: str = ""


class OptionTable(NamedTuple):
    """A table with a heading for each row, and with cells that are figures or text."""

    title: str
    headings: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell | str]]]
    verdict: str = ""
    note: str = ""
    measured: Sequence[str] = ()
    """The lines that say what was measured."""


def option_estimate(row: Row) -> RoundedEstimate | None:
    """The figure in a row of `comparisons`. It is a percentage if it is a share, or a difference between shares."""
    return RoundedEstimate.of(row, "mean", percent=is_share(row["scoring"], of_tests=row.get("is_test", False)))


def verdict(ranking: Ranking) -> str:
    """Which option is best, with the margin written as the page writes estimates."""

    def write(row: Row) -> str:
        margin = option_estimate(row)
        assert margin, "only a comparison that counted some deals has a margin"
        return f"{margin} {margin.certainty}" if margin.low < margin.high else str(margin)

    return ranking.verdict(write)


def option_bars(measure: str, ranking: Ranking) -> Iterator[Bars]:
    """Two charts, with the best option first: each option's own figure, and how far it is behind the best."""
    if not ranking.counted:
        return
    options, scoring = ranking.options[:MOST_LABELS], choose_scoring(ranking.own_scorings)
    note = f"These are the best {len(options)} of {len(ranking.options)}." * (len(options) < len(ranking.options))
    own = [Bar(option, option_estimate(ranking.score(scoring, option))) for option in options]
    own.sort(key=lambda bar: -bar.estimate.value if bar.estimate else 0)
    yield Bars(f"{measure}: {'mean' if scoring == 'value' else scoring} of each option", own, note)
    margin = "imps" if compares_leads(ranking) and "imps" in ranking.scorings else "difference"
    behind = [Bar(option, option_estimate(ranking.score(margin, option, ranking.leader))) for option in options[1:]]
    behind.sort(key=lambda bar: -bar.estimate.value if bar.estimate else 0)
    has_errors = any(bar.estimate and bar.estimate.low < bar.estimate.high for bar in behind)
    paired = "The options are measured on the same deals, so these errors are paired." * has_errors
    yield Bars(f"{measure}: {_MARGINS[margin]} {ranking.leader}, which has the highest mean", behind, paired)


def cross_tables(title: str, ranking: Ranking) -> Iterator[OptionTable]:
    """A cross-table for each scoring. The first also has the verdict and each option's own mean."""
    if not ranking.counted:
        yield OptionTable(title, [], [], verdict(ranking))
        return
    if compares_leads(ranking):
        yield _leads_table(title, ranking)
        return
    opponents = ranking.options[:_MOST_OPPONENTS]
    for number, scoring in enumerate(ranking.scorings):
        first = number == 0
        rows = []
        for option in ranking.options:
            cells: list[Cell | str] = [_figure(ranking.mean(option))] if first else []
            for against in (None, *opponents):
                cells.append("" if against == option else _score(ranking.score(scoring, option, against)))
            rows.append((option, cells))
        headings = ["option", *["mean"] * first, "against all", *(f"v {option}" for option in opponents)]
        legend = "Best first. Blue is ahead and orange is behind, by more than the error." * first
        remarks = legend, scoring_remark(scoring, ranking.scorings), columns_left_out(ranking, len(opponents))
        caption, note = f"{title}: {scoring_title(scoring, ranking.scorings)}", " ".join(filter(None, remarks))
        yield OptionTable(caption, headings, rows, verdict(ranking) if first else "", note)


def leaders_table(measure: str, varied: str, rankings: Mapping[str, Ranking]) -> OptionTable:
    """The best option in each group, or in each scenario of a sweep. `varied` says what tells those apart."""
    rows: list[tuple[str, Sequence[Cell | str]]] = []
    for label, ranking in itertools.islice(rankings.items(), MOST_ROWS_ON_PAGE):
        best = ranking.leader if ranking.counted else ""
        matches = "" if ranking.matches is None else f"{ranking.matches:,}"
        figures = [_figure(ranking.mean(ranking.leader)), _score(ranking.margin)]
        rows.append((label, [best, ranking.short_verdict, *figures, matches]))
    note = f"These are the first {len(rows)} of {len(rankings):,}: comparisons.parquet has them all."
    headings = [varied, "best", "verdict", "mean", "margin", "matches"]
    return OptionTable(
        f"{measure}: the best option, by {varied}", headings, rows, note=note * (len(rows) < len(rankings))
    )


def _leads_table(title: str, ranking: Ranking) -> OptionTable:
    def cell(figure: LeadFigure) -> Cell | str:
        if not figure.row:
            return f"best {MARK}"
        estimate = RoundedEstimate.of(figure.row, "mean", percent=figure.is_percentage)
        return Cell(estimate, "ahead" * figure.is_marked, MARK * figure.is_marked)

    headings, leads = lead_table(ranking)
    rows = [(lead.suit, [lead.card, *map(cell, lead.figures)]) for lead in leads]
    return OptionTable(title, ["suit", "lead", *headings], rows, note=LEGEND)


def _figure(row: Row) -> Cell:
    return Cell(option_estimate(row))


def _score(row: Row) -> Cell:
    if row["mean"] is None:
        return Cell(None)
    even = even_score(row["scoring"])
    return _figure(row)._replace(outcome="ahead" if row["ci_low"] > even else "behind" if row["ci_high"] < even else "")
