"""What a notebook shows for a `Results`: the first rows of each table, as HTML."""

import html
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from cardsim.errors import plural, printable
from cardsim.model.estimates import write_estimate

_MOST_ROWS = 10
_LONGEST_TEXT = 60
_SHOWN = {
    "scenarios": ("scenario", "game", "deals", "matches", "stopped_by", "message", "probability"),
    "equity": ("scenario", "player", "hand", "group", "win", "tie", "equity"),
    "averages": ("scenario", "measure", "group", "matches", "mean"),
    "frequencies": ("scenario", "measure", "group", "value", "label", "value2", "label2", "count", "share"),
}
"""The columns to show, with the estimate last. Sweeps are left out, since the scenario's name has their values."""
_UNFINISHED = ("interrupted", "error")
_MATH_SIGN = re.compile(r"[$\\]")


def notebook_html(tables: Mapping[str, pd.DataFrame], seed: int, folder: str) -> str:
    """An HTML fragment with the first rows of each table. Its size does not grow with the study."""
    scenarios = tables["scenarios"]
    summary = f"{plural(len(scenarios), 'scenario')} in <code>{_text(folder, 200)}</code>, seed {seed}."
    if unfinished := int(scenarios["stopped_by"].isin(_UNFINISHED).sum()):
        summary += f" <strong>Interrupted or failed: {unfinished:,}.</strong>"
    parts = [f"<p><strong>cardsim.Results</strong>: {summary} A figure after ± is one standard error.</p>"]
    parts += [_table(name, table) for name, table in tables.items() if len(table)]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(name: str, table: pd.DataFrame) -> str:
    top = table.head(_MOST_ROWS)
    *columns, estimate = (column for column in _SHOWN[name] if column in top)
    columns = [column for column in columns if top[column].notna().any()]
    lines = ["".join(f"<th>{column}</th>" for column in (*columns, estimate))]
    for row in top.to_dict("records"):
        cells = [*(_cell(column, row[column]) for column in columns), _estimate(row, estimate)]
        lines.append("".join(f"<td>{cell}</td>" for cell in cells))
    head, *body = (f"<tr>{line}</tr>" for line in lines)
    rows = (f"the first {len(top)} of " if len(top) < len(table) else "") + plural(len(table), "row")
    return (
        f"<details open><summary><code>.{name}</code>: {rows}</summary>"
        f'<table class="dataframe"><thead>{head}</thead><tbody>{"".join(body)}</tbody></table></details>'
    )


def _cell(column: str, value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return _text(value)
    return f"{value:.2%}" if column in ("win", "tie") else f"{int(value):,}"


def _estimate(row: Mapping[Any, Any], column: str) -> str:
    percent = column != "mean"
    if pd.isna(row[column]):
        return ""
    if pd.notna(row.get("exact")):
        return f"{100 * row[column]:.6g}% (exact)" if percent else f"{row[column]:.6g} (exact)"
    return write_estimate(row[column], None if pd.isna(row["stderr"]) else row["stderr"], percent=percent)


def _text(text: str, longest: int = _LONGEST_TEXT) -> str:
    """Shorten and escape a user's text, and keep MathJax from reading it as a formula.

    Some viewers strip the classes that tell MathJax to ignore the fragment. So each `$` and backslash also gets an
    element of its own, since MathJax does not pair delimiters across elements.
    """
    shown = printable(text)
    shown = shown if len(shown) <= longest else f"{shown[: longest - 1]}…"
    return _MATH_SIGN.sub(r"<span>\g<0></span>", html.escape(shown))
