"""What the parts of the text report share: how much to show, and how to write numbers, tables and long texts."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from cardsim.errors import display_width, plural, printable
from cardsim.model.estimates import write_estimate, write_exact_share, write_share
from cardsim.report.rows import short_number
from cardsim.results.rows import Row

Section: TypeAlias = list[str]
"""Lines that stand together, with an empty line before and after them."""
_Item = TypeVar("_Item")

WIDTH = 110
_BEST_IN_A_SUMMARY = 5
_LONGEST_FRACTION = 25
_LONGEST_IN_A_CELL = 32
_WORD = re.compile(r"[^\s,]*,+\s*|[^\s,]+\s*")
"""A line may break after a blank or a comma, and so never within a hand."""


class Detail(NamedTuple):
    """The most that a report shows of each thing."""

    groups: int
    """Of one measure's groups, or of a sweep's scenarios in its table."""
    bins: int
    """Of one histogram. With 0, a histogram is one line that names its largest bins."""
    text_lines: int
    """Of a note, a range or an expression."""
    is_full: bool = False
    """Whether it has each scenario of a sweep, each group's histograms and every cross-table."""


FULL = Detail(groups=200, bins=200, text_lines=400, is_full=True)
SUMMARIES = (Detail(groups=24, bins=24, text_lines=6), Detail(12, 12, 3), Detail(6, 0, 2))
"""The terminal gets the first of these that fits."""


class LongValues:
    """Prints each long range, or other long value, only once in a report. The tables refer to it by a number."""

    def __init__(self, detail: Detail) -> None:
        self._detail = detail
        self._names: dict[str, str] = {}
        self._new: list[str] = []

    def cell(self, value: str) -> str:
        """The value itself if it is short, and otherwise its number in brackets."""
        if len(value := " ".join(value.split())) <= _LONGEST_IN_A_CELL:
            return value
        if value not in self._names:
            self._names[value] = f"[{len(self._names) + 1}]"
            self._new.append(value)
        return self._names[value]

    def legend(self) -> Section:
        """Spell out the values that have been given a number since the last call."""
        new, self._new = self._new, []
        return [line for value in new for line in wrap(f"{self._names[value]} {value}", self._detail, indent=2)]


def wrap(text: str, detail: Detail, *, indent: int = 0, hanging: int = 4) -> Section:
    """Break one line of text into several, between words or hands. If they are too many, the last ends with `...`.

    >>> wrap("AsKs," * 30, Detail(0, 0, text_lines=1))[0][-14:]
    'AsKs,AsKs, ...'
    """
    lines = [" " * indent]
    for word in _WORD.findall(printable(text)):
        if lines[-1].strip() and display_width(lines[-1] + word.rstrip()) > WIDTH:
            if len(lines) == detail.text_lines:
                lines[-1] = lines[-1].rstrip() + " ..."
                break
            lines.append(" " * (indent + hanging))
        lines[-1] += word
    return [line.rstrip() for line in lines]


def note_lines(note: str, detail: Detail) -> Section:
    """A note, with its own line breaks."""
    lines = [line for paragraph in note.splitlines() for line in wrap(paragraph, FULL, hanging=0)]
    return lines if len(lines) <= detail.text_lines else [*lines[: detail.text_lines], "..."]


def best_and_worst(
    items: Sequence[_Item], figure: Callable[[_Item], float | None], detail: Detail, noun: str
) -> list[_Item | str]:
    """Some items from the highest figure down. Of many, only those at each end, with a remark between them."""
    figures = list(map(figure, items))
    known = [(value, item) for value, item in zip(figures, items, strict=True) if value is not None]
    ranked = [item for _, item in sorted(known, key=lambda pair: -pair[0])]
    if len(items) <= detail.groups:
        return [*ranked, *(item for value, item in zip(figures, items, strict=True) if value is None)]
    each = detail.groups // 2 if detail.is_full else min(detail.groups // 2, _BEST_IN_A_SUMMARY)
    best, worst = ranked[:each], ranked[each:][-each:]
    return [*best, f"... {plural(len(items) - len(best) - len(worst), f'more {noun}')}", *worst]


def underlined(title: str, rule: str = "=") -> Section:
    """A heading."""
    return [shown := printable(title), rule * min(display_width(shown), WIDTH)]


def estimate(row: Row, column: str, *, percent: bool = False) -> str:
    """An estimate with its error, or an exact value with its fraction if that is short."""
    if not row["exact"] or "/" not in row["exact"]:
        return narrow_estimate(row, column, percent=percent)
    rounded = write_exact_share(row[column], zeros=True) if percent else f"{row[column]:#.6g}"
    return f"{rounded} = {row['exact']}" if len(row["exact"]) <= _LONGEST_FRACTION else rounded


def narrow_estimate(row: Row, column: str, *, percent: bool = False) -> str:
    """The same with no fraction, for a table that has many estimates in a row."""
    if row[column] is None or row["ci_low"] < row["ci_high"]:
        return write_estimate(row[column], row["stderr"], percent=percent)
    return write_exact_share(row[column]) if percent else short_number(row[column])


def percentage(share: float | None, digits: int = 2) -> str:
    """A share in percent."""
    return "-" if share is None else write_share(share, digits)


def number(value: float | None) -> str:
    """A count or a value, with commas between its thousands."""
    return "-" if value is None else short_number(value, ",")


def align(cells: Sequence[Sequence[str]], *, left: int, indent: int = 2, ends_with_text: bool = False) -> Section:
    """Pad cells into columns. The first `left` are aligned to the left, and the rest to the right.

    A row with only one cell is a remark, which is not in any column. `ends_with_text` puts the last column on the left.
    """
    shown = [[printable(cell) for cell in line] for line in cells]
    size = max(map(len, shown))
    widths = [
        max(map(display_width, column)) for column in zip(*(one for one in shown if len(one) == size), strict=True)
    ]

    def padded(line: Sequence[str]) -> Iterator[str]:
        for place, (cell, width) in enumerate(zip(line, widths, strict=True)):
            gap = " " * (width - display_width(cell))
            yield cell + gap if place < left or (ends_with_text and place == size - 1) else gap + cell

    return [(" " * indent + "  ".join(padded(line) if len(line) == size else line)).rstrip() for line in shown]
