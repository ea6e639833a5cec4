"""Find the rows that a plot is asked for, and the variables that tell those rows apart."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from cardsim.errors import InputError, did_you_mean, offer, quote
from cardsim.model.plan import write_number
from cardsim.model.scales import NUMBER, NUMBERS, PLAIN_LABELS, Scale
from cardsim.report.captions import definitions_used, measure_lines
from cardsim.report.chart_choice import charted_scale
from cardsim.report.rows import dimension_title, readable_group, readable_label
from cardsim.results.rows import HIGH, LOW
from cardsim.results.structure import MOST_DESCRIBED, ScenarioStructure, Structure, sweep_label

OVERALL = "all"
"""The `group` argument that asks for the overall rows."""

_MOST_OFFERED = 12


class Variable(NamedTuple):
    """Something that varies between the rows of a plot, such as a sweep, the group or a histogram's bin."""

    values: pd.Series
    """A value for each row. They are numbers, or else categories in the order in which to draw them."""
    scale: Scale

    @classmethod
    def of(cls, column: pd.Series, scale: Scale = PLAIN_LABELS) -> "Variable":
        """Make a variable from a column. Text that has no order yet keeps the order in which it appears."""
        if pd.api.types.is_numeric_dtype(column):
            return cls(column, NUMBERS)
        if not isinstance(column.dtype, pd.CategoricalDtype):
            column = column.astype(pd.CategoricalDtype(column.unique()))
        column = column.cat.remove_unused_categories()
        names = [readable_label(str(label), scale) for label in column.cat.categories]
        if len(set(names)) == len(names):
            column = column.cat.rename_categories(names)
        return cls(column, PLAIN_LABELS if scale.kind == NUMBER else scale)

    @property
    def name(self) -> str:
        """The name by which `x=` chooses it."""
        return str(self.values.name)


class Selection:
    """Selects rows by the names of scenarios, sweeps and measures."""

    def __init__(self, scenarios: pd.DataFrame, structure: Structure) -> None:
        self._scenarios, self._structure = scenarios, structure
        # The columns of a study's `rows` are left out, since the row's number already tells its scenarios apart.
        sweeps = {"weight", *(sweep.title for name in scenarios["scenario"] for sweep in structure[name].sweeps)}
        self._sweep_columns = [name for name in scenarios.columns if name in sweeps]
        has_value = scenarios[self._sweep_columns].notna().to_numpy()
        self._sweeps_used = dict(zip(scenarios["scenario"], map(tuple, has_value), strict=True))
        self._base_names = {name: structure[name].base_name for name in scenarios["scenario"]}

    def named(self, scenario: str) -> list[str]:
        """The scenario with this name, or else all the scenarios of the sweep with this base name."""
        scenario = str(scenario)
        if scenario in self._base_names:
            return [scenario]
        if names := [name for name, base_name in self._base_names.items() if base_name == scenario]:
            return names
        known = self._base_names if "[" in scenario else dict.fromkeys(self._base_names.values())
        raise InputError(f"there is no scenario {quote(scenario)}{_hint(scenario, list(known))}")

    def rows(self, table: pd.DataFrame, scenario: str | None, what: str) -> pd.DataFrame:
        """A scenario's rows of a table. By default, those of all the scenarios with the same sweeps as its first."""
        rows = table
        if scenario is not None:
            rows = table[table["scenario"].isin(self.named(scenario))]
        elif len(table):
            first = self._sweeps_used[table["scenario"].iloc[0]]
            rows = table[table["scenario"].isin([name for name, used in self._sweeps_used.items() if used == first])]
        if rows.empty:
            raise InputError(f"{_subject(scenario)} has no {what} to plot")
        return rows

    def measure(self, table: pd.DataFrame, measure: str | None, scenario: str | None, what: str) -> pd.DataFrame:
        """Like `rows`, but only those of one measure, which by default is the first."""
        rows = self.rows(table, scenario, what)
        known = list((table if scenario is None else rows)["measure"].unique())
        measure = known[0] if measure is None else str(measure)
        if measure not in known:
            is_scenario = measure in self._base_names or measure in self._base_names.values()
            hint = ": that is a scenario, so give it as scenario=" if is_scenario else _hint(measure, known)
            raise InputError(f"{_subject(scenario)} has no {what} {quote(measure)}{hint}")
        return self.rows(table[table["measure"] == measure], scenario, what)

    def with_sweeps(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add a column for each sweep to some rows, under the name that it has in `scenarios`."""
        return rows.join(self._scenarios.set_index("scenario")[self._sweep_columns], on="scenario")

    def variable_name(self, x: str | None) -> str | None:
        """The variable that a user's `x` stands for. A name in `by` means `group`, unless a variable has that name."""
        named = x is not None and any(one.name == x for scenario in self._structure.values() for one in scenario.by)
        return "group" if named and x not in (*self._sweep_columns, "scenario", "player") else x

    def variables(self, rows: pd.DataFrame) -> list[Variable]:
        """The sweeps and base names that are needed to tell the rows' scenarios apart, and the group if it varies."""
        scenarios = self._scenarios_in(rows)
        variables = [
            _sweep_variable(rows[name], scenarios)
            for name in self._sweep_columns
            if rows[name].nunique() > 1 and rows[name].notna().all()
        ]
        name_scale = _common_scale(one.name_scale for one in scenarios)
        variables.append(Variable.of(rows["scenario"].map(self._base_names), name_scale))
        # These two are often redundant: the sweeps may tell the scenarios apart, and a weight follows from its sweep.
        for name in ("scenario", "weight"):
            others = [one for one in variables if one.name != name]
            told_apart = len(pd.concat([one.values for one in others], axis=1).drop_duplicates()) if others else 1
            if told_apart == len(scenarios):
                variables = others
        if "group" in rows and rows["group"].nunique() > 1:
            variables.append(_group_variable(rows, scenarios))
        return variables

    def group_title(self, rows: pd.DataFrame) -> str:
        """The names or expressions of `by`, if the rows' scenarios all have the same ones."""
        titles = {", ".join(map(dimension_title, one.by)) for one in self._scenarios_in(rows) if one.by}
        return titles.pop() if len(titles) == 1 else "group"

    def title(self, rows: pd.DataFrame) -> str:
        """The name that all the rows share, if there is one, and likewise their group."""
        names = set(rows["scenario"].unique())
        if len(names) > 1:
            names = {self._base_names[name] for name in names}
        groups = rows["group"].dropna().unique() if "group" in rows else []
        shared = list(names) if len(names) == 1 else []
        if len(groups) == 1:
            shared.append(f"in group {readable_group(groups[0], self._scenarios_in(rows[rows['group'].notna()])[0])}")
        return ", ".join(shared)

    def note(self, rows: pd.DataFrame) -> str:
        """The note that all the rows' scenarios share, if there is one."""
        notes = {one.note for one in self._described(rows)}
        return notes.pop() if len(notes) == 1 else ""

    def is_test(self, rows: pd.DataFrame, kind: str) -> bool:
        """Whether the rows' measure is true or false in each deal, in all their scenarios."""
        label = str(rows["measure"].iloc[0])
        return all(one.is_test(kind, label) for one in self._described(rows))

    def measured(self, rows: pd.DataFrame, kind: str) -> str:
        """How the rows' measure was written, with the definitions that it names. It is empty if a sweep changes it."""
        label, ways = str(rows["measure"].iloc[0]), set()
        for one in self._described(rows):
            text = one.measure(kind, label)
            definitions = definitions_used(text, [*one.condition[1:], *one.definitions]) if text else []
            ways.add("; ".join([*measure_lines(text), *definitions]))
        return ways.pop() if len(ways) == 1 else ""

    def _described(self, rows: pd.DataFrame) -> list[ScenarioStructure]:
        return self._scenarios_in(rows)[:MOST_DESCRIBED]

    def _scenarios_in(self, rows: pd.DataFrame) -> list[ScenarioStructure]:
        return [self._structure[name] for name in rows["scenario"].unique()]


def rows_of_group(rows: pd.DataFrame, group: object, *, each: bool = False) -> pd.DataFrame:
    """The rows of one group.

    With no `group`, a single scenario gives the rows of all its groups. Several give their overall rows, unless `each`.
    """
    grouped = rows["group"].notna()
    if group is None:
        return rows[grouped if grouped.any() and (each or rows["scenario"].nunique() == 1) else ~grouped]
    group = write_number(group) if isinstance(group, float) and np.isfinite(group) else group
    known = [OVERALL, *rows["group"].dropna().unique()]
    if str(group) not in known:
        raise InputError(f"there is no group {quote(str(group))}{_hint(str(group), known)}")
    return rows[~grouped if group == OVERALL else rows["group"] == str(group)]


def bin_variable(rows: pd.DataFrame, axis: int, title: str, scale: Scale) -> Variable:
    """The bins along a histogram's axis 0 or 1. They are numbers unless some bin has a label, as `Low` has."""
    suffix = "2" if axis else ""
    values, labels = rows[f"value{suffix}"], rows[f"label{suffix}"].astype(object)
    if labels.isna().all():
        return Variable.of(values.rename(title))
    texts = labels.where(labels.notna(), values.map(write_number, na_action="ignore"))
    positions = values.fillna(labels.map({LOW: -np.inf, HIGH: np.inf}))
    in_order = texts.iloc[positions.argsort(kind="stable")].unique()
    return Variable.of(texts.astype(pd.CategoricalDtype(in_order)).rename(title), scale)


def _group_variable(rows: pd.DataFrame, scenarios: list[ScenarioStructure]) -> Variable:
    scale = _common_scale(one.by[0].scale if len(one.by) == 1 else PLAIN_LABELS for one in scenarios)
    if scale.kind == NUMBER:
        return Variable.of(pd.to_numeric(rows["group"].astype(str)))
    # A single scenario's rows are in the order of its own scale. The column's categories may follow another's.
    if len(scenarios) == 1:
        return Variable.of(rows["group"].astype(str).map(lambda group: readable_group(group, scenarios[0])), scale)
    return Variable.of(rows["group"], scale)


def _sweep_variable(column: pd.Series, scenarios: Iterable[ScenarioStructure]) -> Variable:
    sweeps = {sweep for one in scenarios for sweep in one.sweeps if sweep.title == column.name}
    if any(charted_scale(sweep) is not sweep.scale for sweep in sweeps):
        column = column.map(sweep_label)
    return Variable.of(column, _common_scale(sweep.scale for sweep in sweeps))


def _common_scale(scales: Iterable[Scale]) -> Scale:
    """One of some scales if they are all of one kind, and otherwise that of plain labels."""
    by_kind = {scale.kind: scale for scale in scales}
    return by_kind.popitem()[1] if len(by_kind) == 1 else PLAIN_LABELS


def _subject(scenario: str | None) -> str:
    return "the study" if scenario is None else f"the scenario {quote(str(scenario))}"


def _hint(word: str, known: list[str]) -> str:
    return offer(word, known) if len(known) <= _MOST_OFFERED else did_you_mean(word, known)
