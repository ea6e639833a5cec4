"""A comparison as text: the verdict, the options with their expressions, and the cross-tables."""

import functools
from collections.abc import Iterable, Iterator, Mapping

from cardsim.model.plan import MeasureText
from cardsim.report.chart_choice import is_share
from cardsim.report.leads import LEGEND, MARK, LeadFigure, compares_leads, lead_table
from cardsim.report.ranking import Ranking, columns_left_out, scoring_remark, scoring_title
from cardsim.report.text.layout import Detail, Section, align, narrow_estimate, number, wrap
from cardsim.results.rows import Row

_MOST_OPPONENTS = 5
"""How many options have a column in a cross-table. Every option has a row."""


def comparison_sections(title: str, ranking: Ranking, text: MeasureText | None, detail: Detail) -> Iterator[Section]:
    """The verdict, and a cross-table for each scoring. A summary has one table, with the scores against all."""
    if compares_leads(ranking):
        yield _leads(title, ranking)
        return
    score = functools.partial(_score, is_test=bool(text and text.is_test))
    written = dict(zip(text.options, text.expressions, strict=True)) if text else {}
    options = ranking.options if detail.is_full else ranking.options[: detail.groups]
    lines = wrap(f"{title}, best option first", detail, indent=2)
    lines += [f"    {line}" for line in ranking.verdict_lines(score)]
    for option in (option for option in options if written.get(option, option) != option):
        lines += wrap(f"{option}: {written[option]}", detail, indent=4)
    yield lines
    if not ranking.counted:
        return
    titles = {scoring: scoring_title(scoring, ranking.scorings) for scoring in ranking.scorings}
    if not detail.is_full:
        cells = [["", "mean", *(f"{titles[scoring]} v all" for scoring in ranking.scorings)]]
        for option in options:
            scores = (ranking.score(scoring, option) for scoring in ("value", *ranking.scorings))
            cells.append([option, *map(score, scores)])
        more = len(ranking.options) - len(options)
        yield align(cells + [[f"... and {more} more"]] * bool(more), left=1, indent=4) + _remarks(
            ranking, ranking.scorings
        )
        return
    opponents = ranking.options[:_MOST_OPPONENTS]
    for scoring in ranking.scorings:
        first = scoring == ranking.scorings[0]
        cells = [[titles[scoring], *["mean"] * first, "against all", *(f"v {option}" for option in opponents)]]
        for option in ranking.options:
            against = (
                "-" if one == option else score(ranking.score(scoring, option, one)) for one in (None, *opponents)
            )
            cells.append([option, *[score(ranking.mean(option))] * first, *against])
        yield align(cells, left=1, indent=4) + _remarks(ranking, [scoring])
    if note := columns_left_out(ranking, len(opponents)):
        yield [f"    {note}"]


def leader_cells(rankings: Mapping[str, Ranking], heading: str, text: MeasureText | None) -> list[list[str]]:
    """A table of the best option in each group, and its margin over the next."""
    score = functools.partial(_score, is_test=bool(text and text.is_test))
    cells = [[heading, "best", "verdict", "matches", "mean", "margin"]]
    for group, ranking in rankings.items():
        figures = [number(ranking.matches), score(ranking.mean(ranking.leader)), score(ranking.margin)]
        cells.append([group, ranking.leader, ranking.short_verdict, *figures])
    return cells


def _remarks(ranking: Ranking, shown: Iterable[str]) -> Section:
    return [f"    {remark}" for scoring in shown if (remark := scoring_remark(scoring, ranking.scorings))]


def _leads(title: str, ranking: Ranking) -> Section:
    def write(figure: LeadFigure) -> str:
        text = narrow_estimate(figure.row, "mean", percent=figure.is_percentage) if figure.row else "best"
        return f"{text} {MARK if figure.is_marked else ' '}"

    headings, leads = lead_table(ranking)
    cells = [[lead.suit, lead.card, *map(write, lead.figures)] for lead in leads]
    return [*align([[title, "", *(f"{one}  " for one in headings)], *cells], left=2), f"  {LEGEND}"]


def _score(row: Row, *, is_test: bool) -> str:
    return narrow_estimate(row, "mean", percent=is_share(row["scoring"], of_tests=is_test))
