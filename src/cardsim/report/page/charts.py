"""Choose how to draw some figures, from the labels that tell them apart."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any, TypeAlias

from cardsim.model.estimates import Sample
from cardsim.report import starting_hands
from cardsim.report.page.drawings import Bar, Bars, Grid, Plot, grid, plot
from cardsim.report.page.figures import Figure
from cardsim.report.rows import bin_name, bin_names, split
from cardsim.results.tables import TEXT_SEPARATOR, Row

Chart: TypeAlias = Bars | Plot | Grid
Figures: TypeAlias = Mapping[tuple[str, ...], Figure]
"""By a label on each of some axes."""

_MOST_BARS = 40
_MOST_LISTED_BINS = 16
"""A histogram of more numbers than this is drawn as columns."""
_MOST_COLUMNS = 120
_MOST_CURVES = 8
MOST_CELLS_DOWN, _MOST_CELLS_ACROSS = 180, 60
_MOST_FACETS = 8
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")


def compare(title: str, axes: Sequence[str], figures: Figures) -> Iterator[Chart]:
    """One measure over the values of some sweeps, or over the groups of `by`."""
    labels = [list(dict.fromkeys(axis)) for axis in zip(*figures, strict=True)]
    varied = [axis for axis, names in enumerate(labels) if len(names) > 1]
    hands = [axis for axis in varied if starting_hands.fills_grid(labels[axis])]
    numeric = [axis for axis in varied if len(labels[axis]) > 2 and all(map(_NUMBER.fullmatch, labels[axis]))]
    if hands or numeric:
        main = hands[0] if hands else max(numeric, key=lambda axis: len(labels[axis]))
        others = [axis for axis in range(len(axes)) if axis != main]
        parts = {
            ", ".join(f"{axes[axis]} = {label}" for axis, label in zip(others, rest, strict=True)): {
                key[main]: figures[key] for key in keys
            }
            for rest, keys in split(figures, lambda key: tuple(key[axis] for axis in others)).items()
        }
        if hands:
            for place, (name, part) in enumerate(parts.items()):
                caption = f"{title}, by {axes[main]}{f', with {name}' * bool(name)}"
                yield _hand_grid(caption, part)._replace(folded=len(parts) > _MOST_FACETS and place > 0)
            return
        if len(parts) <= _MOST_CURVES:
            curves = {name: {float(x): figure for x, figure in part.items()} for name, part in parts.items()}
            yield plot(f"{title}, by {axes[main]}", axes[main], curves)._replace(numbers=_bars(title, figures))
            return
    caption = f"{title}, by {' and '.join(axes)}"
    if len(varied) == 2 and len(figures) > _MOST_CURVES and max(map(len, labels)) <= _MOST_CELLS_ACROSS:
        down, across = sorted(varied, key=lambda axis: -len(labels[axis]))
        cells = {(key[down], key[across]): figure for key, figure in figures.items()}
        yield grid(f"{title}: {axes[down]} down, {axes[across]} across", labels[down], labels[across], cells)
    elif figures:
        yield _bars(caption, figures)


def histogram(title: str, rows: Sequence[Row]) -> Chart:
    """The bins of one histogram, with one axis or two."""
    shares = [(row, figure) for row in rows if (figure := Figure.of(row, "share"))]
    figures = {(bin_name(row), bin_name(row, "2")): figure for row, figure in shares}
    down, across = bin_names(rows), bin_names(rows, "2")
    if not figures:
        return Bars(title, [], "No deal was counted.")
    axes = text.split(TEXT_SEPARATOR) if (text := rows[0].get("axes_text")) else []
    if across != [""]:
        if _fits_grid(down, across):
            first, second = axes[:2] or ("the first value", "the second")
            return grid(f"{title}: {first} down, {second} across", down, across, figures)
        return _bars(title, figures, commonest=True)
    if starting_hands.fills_grid(down):
        return _hand_grid(title, {name: figure for (name, _), figure in figures.items()})
    bars = _bars(title, {key[:1]: figure for key, figure in figures.items()}, commonest=True)
    numbered = {float(row["value"]): figure for row, figure in shares if not row.get("label")}
    if len(numbered) <= _MOST_LISTED_BINS:
        return bars
    beyond = [f"{row['label']}: {figure}" for row, figure in shares if row.get("label") and figure.value]
    if len(numbered) > _MOST_COLUMNS:
        width, numbered = _merged(rows)
        axes.append(f"in columns of {width:,}")
    return plot(title, "; ".join(axes + beyond), {"": numbered}, columns=True)._replace(numbers=bars)


def histograms(title: str, axis: str, parts: Mapping[str, Sequence[Row]]) -> Iterator[Chart]:
    """Histograms with one axis, as the rows of a heat map."""
    rows = [row for part in parts.values() for row in part]
    if len(parts) < 2 or not any(row["count"] != 0 for row in rows):
        return
    across = bin_names(rows)
    if any(bin_name(part[0], "2") for part in parts.values()) or not _fits_grid(parts, across):
        yield Bars(f"{title}, for each {axis}", [], "These do not fit in one picture: see frequencies.parquet.")
        return
    shares = {(name, bin_name(row)): Figure.of(row, "share") for name, part in parts.items() for row in part}
    figures = {place: figure for place, figure in shares.items() if figure}
    yield grid(f"{title} across, for each {axis}", list(parts), across, figures)


def _fits_grid(down: Sized, across: Sized) -> bool:
    return len(down) <= MOST_CELLS_DOWN and len(across) <= _MOST_CELLS_ACROSS


def _hand_grid(title: str, figures: Mapping[str, Figure]) -> Grid:
    values, places = starting_hands.VALUES, starting_hands.PLACES
    cells = {(values[places[hand][0]], values[places[hand][1]]): figure for hand, figure in figures.items()}
    return grid(title, values, values, cells)._replace(hands=True)


def _bars(title: str, figures: Mapping[Any, Figure], *, commonest: bool = False) -> Bars:
    """All the figures; or of too many, the highest, and unless they are the `commonest` the lowest too."""
    keys, note = list(figures), ""
    if len(keys) > _MOST_BARS:
        keys.sort(key=lambda key: -figures[key].value)
        keys = keys[:_MOST_BARS] if commonest else keys[: _MOST_BARS // 4] + keys[-_MOST_BARS // 4 :]
        note = f"These are the {'commonest' if commonest else 'highest and the lowest'} of {len(figures):,} values."
    return Bars(title, [Bar(", ".join(key), figures[key]) for key in keys], note)


def _merged(rows: Sequence[Row]) -> tuple[int, dict[float, Figure]]:
    """A width, and the shares of columns that wide."""
    numbered, matches = [row for row in rows if not row.get("label")], sum(row["count"] or 0 for row in rows)
    first, last = numbered[0]["value"], numbered[-1]["value"]
    width, columns = (last - first) // (_MOST_COLUMNS // 2) + 1, {}
    for column, bins in split(numbered, lambda row: (row["value"] - first) // width).items():
        share = math.fsum(row["share"] for row in bins)
        low: float | None = share
        high: float | None = share
        if not bins[0]["exact"]:
            *_, low, high, _ = Sample.of_hits(sum(row["count"] for row in bins), matches).estimate()
        if figure := Figure.of({**bins[0], "share": share, "ci_low": low, "ci_high": high}, "share"):
            columns[first + (column + 0.5) * width - 0.5] = figure
    return width, columns
