"""The columns and the types that depend on the whole study: those of sweeps, of names in `by`, and of fractions."""

from collections.abc import Mapping

from cardsim.model.columns import ARROW_TYPES, COLUMNS, added_columns
from cardsim.model.plan import Axis, Plan

_NARROWEST_FIRST = list(ARROW_TYPES.values())


class ColumnTypes:
    """Learns the tables' columns from one plan after another. A column's type only ever widens."""

    def __init__(self, sweep_types: Mapping[str, type]) -> None:
        self.sweeps = {name: ARROW_TYPES[kind] for name, kind in sweep_types.items()}
        self.by: dict[str, str] = {}
        """For each name in `by`, in the order met, the narrowest type that holds its values in all the scenarios."""
        self._first_uses: dict[str, tuple[int, int]] = {}
        self._fixed = {table: dict(columns) for table, columns in COLUMNS.items()}

    def add(self, position: int, plan: Plan) -> None:
        """Allow for the plan of the scenario at a position in the study."""
        for index, name in enumerate(plan.by_names):
            if name is not None:
                kind = "string" if plan.groups[index].labels else number_type(plan.groups[index])
                self.by[name] = max(kind, self.by.get(name, kind), key=_NARROWEST_FIRST.index)
                self._first_uses[name] = min((position, index), self._first_uses.get(name, (position, index)))
        for average in plan.averages:
            if not isinstance(average.unit, int):
                self._fixed["averages"].update(min="double", max="double")
        for frequency in plan.frequencies:
            for column, axis in zip(("value", "value2"), frequency.axes, strict=False):
                if number_type(axis) == "double":
                    self._fixed["frequencies"][column] = "double"

    def without_by(self, table: str) -> dict[str, str]:
        """A table's own columns and those of the sweeps, with their types so far."""
        sweeps, _ = added_columns(table, self.sweeps, ())
        return self._fixed[table] | {column: self.sweeps[name] for name, column in sweeps.items()}

    def by_columns(self, table: str) -> dict[str, str]:
        """What a table calls the column of each name in `by`, in the order in which the study first uses them."""
        return added_columns(table, self.sweeps, sorted(self.by, key=self._first_uses.__getitem__))[1]


def number_type(axis: Axis) -> str:
    """The Arrow type of the numbers on an axis."""
    return "int64" if isinstance(axis.unit, int) else "double"
