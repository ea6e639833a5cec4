"""`report.txt`: each scenario's equities, averages, comparisons and histograms as plain text."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from cardsim.errors import display_width, plural, printable
from cardsim.model.estimates import write_estimate
from cardsim.report.coverage import Coverage
from cardsim.report.leads import LEGEND, MARK, LeadFigure, compares_leads, lead_table
from cardsim.report.ranking import Ranking, columns_left_out, is_percentage, rank_comparisons
from cardsim.report.rows import (
    bin_name,
    bin_names,
    by_scenario,
    describe_bins,
    describe_filter,
    dimension_title,
    equity_shares,
    group_by,
    histogram_total,
    short_number,
)
from cardsim.results.rows import Row
from cardsim.results.structure import GROUP_SEPARATOR, ScenarioStructure, Structure
from cardsim.results.tables import Tables

_BAR_WIDTH = 40
_MOST_LINES = 200
"""A longer table is cut short, with a pointer to the Parquet file."""
_MOST_COLUMNS = 40
_MOST_OPPONENTS = 5
"""How many options have a column in a cross-table. Every option has a row."""
_LONGEST_FRACTION = 25


def text_report(
    tables: Tables,
    structure: Structure,
    seed: int | None,
    warnings: Sequence[str] = (),
    coverage: Coverage | None = None,
) -> str:
    """The text of the whole report. `coverage` is needed if the tables have only some of the study's rows."""
    coverage = coverage or Coverage.of(tables)
    shown = tables["scenarios"][: coverage.most_in_full]
    equity, averages, frequencies, comparisons = by_scenario(tables)
    sections = [[("" if seed is None else f"Seed {seed}. ") + "A figure after ± is one standard error."]]
    sections += [list(map(printable, warnings))] if warnings else []
    for scenario in shown:
        name = scenario["scenario"]
        group_heading = _group_names(structure[name]) or "group"
        sections.append(_heading(scenario))
        if name in equity:
            sections.append(_equity(equity[name], group_heading))
        if name in averages:
            sections.append(_averages(averages[name], scenario, group_heading))
        for measure, rankings in rank_comparisons(comparisons.get(name, ())).items():
            sections += _comparison(measure, rankings[None], scenario)
            if groups := {group: ranking for group, ranking in rankings.items() if group is not None}:
                sections.append([f"  {printable(measure)}, the best in each group", *_leaders(groups, group_heading)])
        sections += _histograms(frequencies.get(name, ()), scenario, structure[name])
        if more_rows := coverage.more_rows(name):
            sections.append([f"  {more_rows}"])
    if more_scenarios := coverage.more_scenarios(len(shown)):
        sections.append([more_scenarios, *_unfinished(coverage)])
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _unfinished(coverage: Coverage) -> Iterator[str]:
    """How many of the whole study's scenarios did not end well, since they may be among those that are not shown."""
    for stopped_by, verb in (("error", "failed"), ("interrupted", "did not finish")):
        if count := sum(count for (_, ending), count in coverage.endings.items() if ending == stopped_by):
            yield f"In the whole study, {plural(count, 'scenario')} {verb}."


def _heading(row: Row) -> list[str]:
    title = printable(row["scenario"])
    deals = "too many deals to count" if row["deals"] is None else plural(row["deals"], "deal")
    ending = "exact" if row["exact"] else f"stopped by {row['stopped_by']}"
    lines = [title, "=" * display_width(title), f"{row['game']}, {deals}, {ending}"]
    if row["ci_high"] == 0:
        lines.append("no deal can match")
    elif row["matches"] == 0 and row["deals"] and row["ci_high"] is not None:
        lines.append(f"no deal matches: the probability is at most {100 * row['ci_high']:.2g}%, with 95% confidence")
    elif row["probability"] not in (None, 1):
        matches = _number(row["matches"]) if row["matches"] else "some"
        lines.append(f"{matches} match: {_estimate(row, 'probability', percent=True)}")
    return [*lines, printable(row["message"])] if row["message"] else lines


def _group_names(structure: ScenarioStructure) -> str:
    """What to call the values of `by`. It is empty unless some expression of `by` has a name."""
    named = any(dimension.name for dimension in structure.by)
    return GROUP_SEPARATOR.join(map(dimension_title, structure.by)) if named else ""


def _equity(rows: Sequence[Row], group_heading: str) -> list[str]:
    grouped = any(row["group"] is not None for row in rows)
    shown = equity_shares(rows[0])
    cells = [["", "hand", *[group_heading, "matches"] * grouped, *shown.values(), "equity"]]
    for row in rows:
        group = [row["group"] or "all", _number(row["matches"])] * grouped
        shares = [*(_percent(row[column]) for column in shown), _estimate(row, "equity", percent=True)]
        cells.append([f"p{row['player']}", row["hand"], *group, *shares])
    return _align(cells, left=2 + grouped)


def _averages(rows: Sequence[Row], scenario: Row, group_heading: str) -> list[str]:
    """The averages. They have a column of matches if groups or a `where` make those differ from the scenario's."""
    grouped = any(row["group"] is not None for row in rows)
    with_matches = grouped or any(row["matches"] != scenario["matches"] for row in rows)
    cells = [["average", *[group_heading] * grouped, *["matches"] * with_matches, "mean", "stddev", "min", "max"]]
    for row in rows:
        group = [row["group"] or "all"] * grouped + [_number(row["matches"])] * with_matches
        spread = ["-" if row["stddev"] is None else f"{row['stddev']:.4g}", _number(row["min"]), _number(row["max"])]
        cells.append([row["measure"], *group, _estimate(row, "mean"), *spread])
    return _align(cells, left=1 + grouped)


def _comparison(measure: str, ranking: Ranking, scenario: Row) -> Iterator[list[str]]:
    """The verdict, and a cross-table for each scoring. The first of those also has each option's own mean."""
    if compares_leads(ranking):
        yield from _leads(measure, ranking)
        return
    title = ", ".join(filter(None, [measure, describe_filter(ranking.matches, scenario), "best option first"]))
    yield [f"  {printable(title)}", f"    {ranking.verdict(_score)}"]
    if not ranking.counted:
        return
    opponents = ranking.options[:_MOST_OPPONENTS]
    for number, scoring in enumerate(ranking.scorings):
        first = number == 0
        cells = [[scoring, *["mean"] * first, "against all", *(f"v {option}" for option in opponents)]]
        for option in ranking.options:
            scores = (
                "-" if one == option else _score(ranking.score(scoring, option, one)) for one in (None, *opponents)
            )
            cells.append([option, *[_score(ranking.mean(option))] * first, *scores])
        yield _align(cells, left=1, indent=4)
    if note := columns_left_out(ranking, len(opponents)):
        yield [f"    {note}"]


def _leads(measure: str, ranking: Ranking) -> Iterator[list[str]]:
    def write(figure: LeadFigure) -> str:
        text = _score(figure.row, percent=figure.is_percentage) if figure.row else "best"
        return f"{text} {MARK if figure.is_marked else ' '}"

    headings, leads = lead_table(ranking)
    cells = [[lead.suit, lead.card, *map(write, lead.figures)] for lead in leads]
    yield [*_align([[measure, "", *(f"{one}  " for one in headings)], *cells], left=2), f"  {LEGEND}"]


def _leaders(rankings: Mapping[str, Ranking], group_heading: str) -> list[str]:
    """The best option in each group, and its margin over the next."""
    cells = [[group_heading, "best", "verdict", "matches", "mean", "margin"]]
    for group, ranking in rankings.items():
        figures = [_number(ranking.matches), _score(ranking.mean(ranking.leader)), _score(ranking.margin)]
        cells.append([group, ranking.leader, ranking.short_verdict, *figures])
    return _align(cells, left=3, indent=4)


def _score(row: Row, *, percent: bool = False) -> str:
    """The mean in a row of `comparisons`. An exact one goes without its fraction, to keep the cross-tables narrow."""
    percent = percent or is_percentage(row)
    if row["mean"] is None or row["ci_low"] < row["ci_high"]:
        return write_estimate(row["mean"], row["stderr"], percent=percent)
    return f"{100 * row['mean']:.6g}%" if percent else short_number(row["mean"])


def _histograms(rows: Sequence[Row], scenario: Row, structure: ScenarioStructure) -> Iterator[list[str]]:
    """Each of a scenario's histograms under its title, overall and then in each group."""
    histograms, names = group_by(rows, lambda row: (row["measure"], row["group"])), _group_names(structure)
    for (measure, group), bins in itertools.islice(histograms.items(), _MOST_LINES):
        axes = structure.histograms[measure]
        if group is None:
            part = describe_filter(histogram_total(bins), scenario)
        else:
            part = f"with {names} = {group}" if names else f"in group {group}"
        title = ", ".join(filter(None, [measure + describe_bins(axes), part]))
        yield [f"  {printable(title)}", *(_grid(bins) if len(axes) == 2 else _histogram(bins))]
    if len(histograms) > _MOST_LINES:
        yield [f"  ... and {len(histograms) - _MOST_LINES:,} more histograms in the Parquet table"]


def _histogram(rows: Sequence[Row]) -> list[str]:
    tallest = max(row["share"] or 0 for row in rows) or 1
    sampled = any(row["ci_low"] != row["ci_high"] for row in rows)
    cells = [
        [bin_name(row), _number(row["count"]), _percent(row["share"], 3)]
        + ([f"± {_percent(row['stderr'], 3)}"] if sampled else [])
        for row in rows[:_MOST_LINES]
    ]
    lines = _align(cells + [[]] * (len(rows) - len(cells)), left=0, indent=4)
    bars = ["#" * round(_BAR_WIDTH * (row["share"] or 0) / tallest) for row in rows[:_MOST_LINES]]
    return [f"{line}  {bar}".rstrip() for line, bar in itertools.zip_longest(lines, bars, fillvalue="")]


def _grid(rows: Sequence[Row]) -> list[str]:
    """The counts of a 2-D histogram, with the first value down and the second across."""
    across = bin_names(rows, "2")
    if len(across) > _MOST_COLUMNS:
        return [f"    {len(rows):,} bins, too wide to show: they are in the Parquet table"]
    cells = [["", *across]]
    for down, line in group_by(rows, bin_name).items():
        counts = {bin_name(row, "2"): row["count"] for row in line}
        cells.append([down, *(_number(counts.get(name, 0)) for name in across)])
    return _align(cells, left=0, indent=4)


def _estimate(row: Row, column: str, *, percent: bool = False) -> str:
    """An estimate with its error, or an exact value with its fraction if that is short."""
    if not row["exact"] or "/" not in row["exact"]:
        return write_estimate(row[column], row["stderr"], percent=percent)
    rounded = f"{100 * row[column]:#.6g}%" if percent else f"{row[column]:#.6g}"
    return f"{rounded} = {row['exact']}" if len(row["exact"]) <= _LONGEST_FRACTION else rounded


def _percent(share: float | None, digits: int = 2) -> str:
    return "-" if share is None else f"{100 * share:.{digits}f}%"


def _number(value: float | None) -> str:
    return "-" if value is None else short_number(value, ",")


def _align(cells: Sequence[Sequence[str]], *, left: int, indent: int = 2) -> list[str]:
    """Pad cells into columns. The first `left` columns are aligned to the left, and the rest to the right."""
    shown = [[printable(cell) for cell in line] for line in cells[:_MOST_LINES]]
    widths = [max(map(display_width, column)) for column in zip(*shown, strict=True)]

    def padded(line: Sequence[str]) -> Iterator[str]:
        for place, (cell, width) in enumerate(zip(line, widths, strict=True)):
            gap = " " * (width - display_width(cell))
            yield cell + gap if place < left else gap + cell

    lines = ["  ".join(padded(line)) for line in shown]
    if len(cells) > len(shown):
        lines.append(f"... and {len(cells) - len(shown):,} more rows in the Parquet table")
    return [" " * indent + line for line in lines]
