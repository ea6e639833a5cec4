"""Infer the structure of tables that were written without one, by cardsim 0.1 and earlier.

This is the only place that takes scenario names and groups apart, or guesses a scale from its labels. It has to know
only what those versions could write, so a new kind of label needs no change here.
"""

import functools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from cardsim.games.poker.scales import CARDS, STARTING_HANDS, combo_scale, ranking_scale
from cardsim.games.poker.variants import HOLDEM, find_variant
from cardsim.model.columns import COLUMNS
from cardsim.model.scales import LABEL, NUMBERS, Scale
from cardsim.results.categories import Category, ordered_categories
from cardsim.results.rows import HIGH, LOW, TEXT_SEPARATOR, Row
from cardsim.results.structure import GROUP_SEPARATOR, Dimension, ScenarioStructure, Structure, sweep_label
from cardsim.study.sweeps import name_scale, sweep_scale

_INTEGER = re.compile(r"-?[0-9]+")


def infer_structure(tables: Mapping[str, Any], manifest: Mapping[str, Any]) -> Structure:
    """The structure of four Arrow tables. The manifest, which may be empty, gives each poker scenario's variant."""
    variants = {keys["name"]: keys.get("variant", "") for keys in manifest.get("study", {}).get("scenarios", ())}
    rows = tables["scenarios"].to_pylist()
    points = {row["scenario"]: _sweep_point(row) for row in rows}
    sweeps = _sweeps(points)
    groups, histograms = _groups(tables), _histograms(tables["frequencies"])
    structure = {}
    for row in rows:
        name = row["scenario"]
        rankings = ranking_scale(find_variant(variants.get(name, "")) or HOLDEM)
        by = _by(_expressions(row.get("by_text")), groups.get(name, ()), rankings)
        base_name = _base_name(name, points[name])
        structure[name] = ScenarioStructure(
            base_name=base_name,
            name_scale=name_scale(base_name),
            sweeps=sweeps[name],
            point=tuple(points[name].values()),
            condition=tuple(_expressions(row.get("condition_text"))),
            by=by,
            groups={},
            histograms={measure: _axes(bins, rankings) for measure, bins in histograms.get(name, {}).items()},
        )
    return structure


def _expressions(text: str | None) -> list[str]:
    """The expressions in one of the `_text` columns, which the earliest folders do not have."""
    return text.split(TEXT_SEPARATOR) if text else []


def _distinct_rows(table: Any, *columns: str) -> Iterator[tuple[Any, ...]]:
    """The distinct combinations of some columns' values. A column that the table lacks counts as null."""
    values = [table[name].to_pylist() if name in table.column_names else [None] * len(table) for name in columns]
    return iter(dict.fromkeys(zip(*values, strict=True)))


def _sweep_point(row: Row) -> dict[str, str]:
    """The label of each sweep that a scenario's name shows. That leaves out `weight`, which is only a column."""
    name = row["scenario"]
    return {
        column: sweep_label(value)
        for column, value in row.items()
        if column not in COLUMNS["scenarios"] and value is not None and (f"[{column}=" in name or f",{column}=" in name)
    }


def _base_name(scenario: str, sweeps: Iterable[str]) -> str:
    """The name that a scenario was written under, before its sweeps added their values.

    >>> _base_name("fit[n=1][length=4,n=2]", ["n", "length"]), _base_name("fit[n=1][n=2]", ["n"])
    ('fit[n=1]', 'fit[n=1]')
    """
    starts = [start for sweep in sweeps if (start := scenario.rfind(f"[{sweep}=")) >= 0]
    return scenario[: max(starts, default=None)]


def _sweeps(points: Mapping[str, Mapping[str, str]]) -> dict[str, tuple[Dimension, ...]]:
    """Each scenario's sweeps. A sweep's labels are those of all the scenarios with the same base name."""
    labels: dict[tuple[str, str], dict[str, None]] = {}
    for name, point in points.items():
        for sweep, label in point.items():
            labels.setdefault((_base_name(name, point), sweep), {})[label] = None
    scales = {key: sweep_scale(tuple(seen)) for key, seen in labels.items()}
    return {
        name: tuple(Dimension(sweep, scales[_base_name(name, point), sweep]) for sweep in point)
        for name, point in points.items()
    }


def _groups(tables: Mapping[str, Any]) -> dict[str, set[str]]:
    """The texts of each scenario's groups."""
    groups: dict[str, set[str]] = {}
    for table in ("equity", "averages", "frequencies"):
        for name, group in _distinct_rows(tables[table], "scenario", "group"):
            if group is not None:
                groups.setdefault(name, set()).add(group)
    return groups


def _by(expressions: Sequence[str], groups: Collection[str], rankings: Scale) -> tuple[Dimension, ...]:
    """A scenario's dimensions of `by`."""
    if not groups:
        return tuple(Dimension(expression, NUMBERS) for expression in expressions)
    parts = {group: tuple(group.split(GROUP_SEPARATOR)) for group in groups}
    scales = [_guess_scale(set(labels), rankings) for labels in zip(*parts.values(), strict=True)]
    if len(scales) > 1 and len(scales) == len(expressions):
        return tuple(map(Dimension, expressions, scales))
    if len(scales) > 1:  # the parts have no titles, so each group counts as one label
        labels = ordered_categories([Category(group, parts[group], scales) for group in groups])
        scales = [Scale(LABEL, tuple(labels))]
    return (Dimension(TEXT_SEPARATOR.join(expressions) or "group", scales[0]),)


def _histograms(frequencies: Any) -> dict[str, dict[str, list[Row]]]:
    """For each scenario and measure, one row for each distinct pair of labels."""
    two_axes = {
        (name, measure)
        for name, measure, value, label in _distinct_rows(frequencies, "scenario", "measure", "value2", "label2")
        if value is not None or label is not None
    }
    histograms: dict[str, dict[str, list[Row]]] = {}
    columns = ("scenario", "measure", "axes_text", "label", "label2")
    for name, measure, text, *labels in _distinct_rows(frequencies, *columns):
        row = {"axes_text": text, "labels": labels if (name, measure) in two_axes else labels[:1]}
        histograms.setdefault(name, {}).setdefault(measure, []).append(row)
    return histograms


def _axes(bins: Sequence[Row], rankings: Scale) -> tuple[Dimension, ...]:
    """The axes of one histogram. Its numbers are in other columns, so here `22` can only be a pair."""
    labels = [set(axis) - {None, LOW, HIGH} for axis in zip(*(row["labels"] for row in bins), strict=True)]
    titles = bins[0]["axes_text"].split(TEXT_SEPARATOR, len(labels) - 1) if bins[0]["axes_text"] else ["", ""]
    scales = [_scale_of_labels(frozenset(axis), rankings) if axis else NUMBERS for axis in labels]
    return tuple(map(Dimension, titles, scales))


def _guess_scale(labels: Collection[str], rankings: Scale) -> Scale:
    """The scale of one part of some groups. `22` to `99` count as pairs only beside other starting hands."""
    return NUMBERS if all(map(_INTEGER.fullmatch, labels)) else _scale_of_labels(frozenset(labels), rankings)


@functools.lru_cache(maxsize=64)
def _scale_of_labels(labels: frozenset[str], rankings: Scale) -> Scale:
    for scale in (rankings, CARDS, STARTING_HANDS, combo_scale()):
        if labels <= scale.positions.keys():
            return scale
    return Scale(LABEL, tuple(sorted(labels)))
