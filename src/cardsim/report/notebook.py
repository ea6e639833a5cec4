"""What a notebook shows for a `Results`: the first rows of each table, as HTML."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from cardsim.errors import plural, printable
from cardsim.model.columns import HI_LO_COLUMNS
from cardsim.model.estimates import write_estimate, write_exact_share, write_share
from cardsim.report.captions import describe_errors, shortened
from cardsim.report.chart_choice import is_share
from cardsim.report.ranking import Ranking, scoring_title
from cardsim.report.rows import short_number
from cardsim.results.rows import Row
from cardsim.results.stored_structure import preface_of
from cardsim.results.structure import Structure

_MOST_ROWS = 10
_MOST_COMPARISONS = 3
_LONGEST_TEXT = 60
_LONGEST_VERDICT = 2000
_SHOWN = {
    "scenarios": ("scenario", "game", "deals", "matches", "stopped_by", "message", "probability"),
    "equity": ("scenario", "player", "hand", "group", "win", "tie", *HI_LO_COLUMNS[1:], "equity"),
    "averages": ("scenario", "measure", "group", "matches", "mean"),
    "frequencies": ("scenario", "measure", "group", "value", "label", "value2", "label2", "count", "share"),
}
"""The columns to show, with the estimate last. Sweeps are left out, since the scenario's name has their values."""
_UNFINISHED = ("interrupted", "error")
_MATH_SIGN = re.compile(r"[$\\]")


def notebook_html(tables: Mapping[str, pd.DataFrame], structure: Structure, seed: int, folder: str) -> str:
    """An HTML fragment with the first rows of each table. Its size does not grow with the study."""
    scenarios = tables["scenarios"]
    summary = f"{plural(len(scenarios), 'scenario')} in <code>{_text(folder, 200)}</code>."
    if unfinished := int(scenarios["stopped_by"].isin(_UNFINISHED).sum()):
        summary += f" <strong>Interrupted or failed: {unfinished:,}.</strong>"
    if (scenarios["method"] != "exact").any():
        summary += f" {describe_errors(seed)}"
    title, note = preface_of(structure)
    heading = _text(title or "cardsim.Results", 200)
    parts = [f"<p><strong>{heading}</strong>: {summary}</p>"]
    parts += [f"<p>{_text(' '.join(note.split()), _LONGEST_VERDICT)}</p>"] if note else []
    filled = ((name, table) for name, table in tables.items() if len(table))
    parts += [
        _comparisons(table, structure) if name == "comparisons" else _table(name, table, structure)
        for name, table in filled
    ]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(name: str, table: pd.DataFrame, structure: Structure) -> str:
    def in_percent(row: Mapping[Any, Any]) -> bool:
        return name != "averages" or structure[row["scenario"]].is_test("average", row["measure"])

    top = table.head(_MOST_ROWS)
    *columns, estimate = (column for column in _SHOWN[name] if column in top)
    columns = [column for column in columns if top[column].notna().any()]
    lines = [
        [*(_cell(column, row[column]) for column in columns), _estimate(row, estimate, percent=in_percent(row))]
        for row in top.to_dict("records")
    ]
    return _details(name, _first_of(len(top), len(table), "row"), _html_table([*columns, estimate], lines))


def _comparisons(table: pd.DataFrame, structure: Structure) -> str:
    """The first comparisons, each with its verdict and its best options."""
    overall = table[table["group"].isna()]
    numbers = overall.groupby(["scenario", "measure"], sort=False, observed=True).ngroup()
    count = int(numbers.max()) + 1
    shown = [_comparison(overall[numbers == number], structure) for number in range(min(count, _MOST_COMPARISONS))]
    return _details("comparisons", _first_of(len(shown), count, "comparison"), "".join(shown))


def _comparison(table: pd.DataFrame, structure: Structure) -> str:
    def write(row: Row) -> str:
        of_tests = structure[row["scenario"]].is_test("compare", row["measure"])
        return _estimate(row, "mean", percent=is_share(row["scoring"], of_tests=of_tests))

    rows: list[Any] = table.astype(object).where(table.notna(), None).to_dict("records")
    ranking = Ranking(rows)
    best = ranking.options[:_MOST_ROWS]
    lines = [
        [_text(option), *(write(ranking.score(scoring, option)) for scoring in ("value", *ranking.scorings))]
        for option in best
    ]
    headings = [_first_of(len(best), len(ranking.options), "option"), "mean"]
    headings += [f"{_text(scoring_title(scoring, ranking.scorings))} against all" for scoring in ranking.scorings]
    title = f"<strong>{_text(rows[0]['scenario'])}, {_text(rows[0]['measure'])}</strong>"
    verdict = f"<p>{title}: {_text(ranking.verdict(write), _LONGEST_VERDICT)}</p>"
    return verdict + _html_table(headings, lines) if ranking.counted else verdict


def _first_of(shown: int, total: int, noun: str) -> str:
    return (f"the first {shown} of " if shown < total else "") + plural(total, noun)


def _details(name: str, summary: str, content: str) -> str:
    return f"<details open><summary><code>.{name}</code>: {summary}</summary>{content}</details>"


def _html_table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    """A table of cells that are already escaped."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in line)}</tr>" for line in lines)
    return f'<table class="dataframe"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _cell(column: str, value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return _text(value)
    return _text(write_share(value, 2)) if column in ("win", "tie", *HI_LO_COLUMNS) else short_number(value, ",")


def _estimate(row: Mapping[Any, Any], column: str, *, percent: bool) -> str:
    if pd.isna(row[column]):
        return ""
    if pd.notna(row.get("exact")):
        return _text(write_exact_share(row[column]) if percent else f"{row[column]:.6g}") + " (exact)"
    return _text(write_estimate(row[column], None if pd.isna(row["stderr"]) else row["stderr"], percent=percent))


def _text(text: str, longest: int = _LONGEST_TEXT) -> str:
    """Shorten and escape a user's text, and keep MathJax from reading it as a formula.

    Some viewers strip the classes that tell MathJax to ignore the fragment. So each `$` and backslash also gets an
    element of its own, since MathJax does not pair delimiters across elements.
    """
    return _MATH_SIGN.sub(r"<span>\g<0></span>", html.escape(shortened(printable(text), longest)))
