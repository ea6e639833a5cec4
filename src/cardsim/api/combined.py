"""`Combined`: a sweep's overall figures as DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardsim.errors import InputError, NotCombinableError, did_you_mean, quote
from cardsim.model.columns import COLUMNS, HI_LO_COLUMNS, added_columns, free_name

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.results.rows import Row
    from cardsim.results.structure import Structure


@dataclass(frozen=True, eq=False, repr=False)
class Combined:
    """The overall figures of a sweep. `Results.combined` makes these.

    The tables are like those of `Results`. In place of counts of deals they have `scenarios`, which is how many
    scenarios have matches for the row.

    Attributes:
        scenarios: The probability of the condition.
        equity: A row for each poker player, overall and in each group. `hand` is null if the sweep changes it.
        averages: A row for each average, overall and in each group.
        frequencies: A row for each bin of each histogram.
        comparisons: The rows of each comparison.
        weights: How much each scenario counts among the matches, indexed by its name.
        note: Says how the scenarios were weighted.
    """

    scenarios: "pd.DataFrame"
    equity: "pd.DataFrame"
    averages: "pd.DataFrame"
    frequencies: "pd.DataFrame"
    comparisons: "pd.DataFrame"
    weights: "pd.Series[float]"
    note: str

    def __repr__(self) -> str:
        tables = (f"{name}:\n{frame}" for name in COLUMNS if len(frame := getattr(self, name)))
        return "\n\n".join([self.note, *tables])


def combined(
    tables: Mapping[str, Any], frames: "Mapping[str, pd.DataFrame]", structure: "Structure", sweep: str
) -> Combined:
    """Combine a sweep, given a study's tables both as Arrow and as DataFrames. See `Results.combined`."""
    import pandas as pd

    from cardsim.results.combining import combine
    from cardsim.results.tables import as_rows
    from cardsim.results.weights import scenario_weights

    structure = dict(structure)
    parts, over = _find_parts(structure, sweep)
    part_of = {name: part for part, names in enumerate(parts) for name in names}
    own: list[dict[str, list[Row]]] = [{table: [] for table in COLUMNS} for _ in parts]
    for table in COLUMNS:
        for row in as_rows(tables[table].filter(frames[table]["scenario"].isin(part_of).to_numpy()), table):
            own[part_of[row["scenario"]]][table].append(row)
    try:
        results = [combine(rows, structure, over) for rows in own]
    except NotCombinableError as reason:
        raise InputError(f"the sweep {quote(sweep)} cannot be combined: {reason}") from None
    weights = {name: one for rows in own for name, one in scenario_weights(rows["scenarios"], structure, over).items()}
    headings = [_heading(rows["scenarios"][0], structure, over) for rows in own]
    made = {name: _frame(name, headings, [one.tables[name] for one in results], frames[name]) for name in COLUMNS}
    note = " ".join(dict.fromkeys(one.note for one in results))
    return Combined(**made, weights=pd.Series(weights, name="weight").rename_axis("scenario"), note=note)


def _find_parts(structure: "Structure", sweep: str) -> tuple[list[list[str]], list[str] | None]:
    """The names of the scenarios that make each set of overall figures, and the sweeps to combine if not all."""
    swept = {name: one for name, one in structure.items() if one.sweeps}
    written = {name: one.item_name for name, one in swept.items()}
    over = None if sweep in written.values() else [sweep]
    parts: dict[object, list[str]] = {}
    for name, one in swept.items():
        titles = [dimension.title for dimension in one.sweeps]
        if sweep in titles if over else written[name] == sweep:
            kept = [label for title, label in zip(titles, one.point, strict=True) if over and title != sweep]
            parts.setdefault((one.weighting and one.weighting.item, *kept), []).append(name)
    if not parts:
        known = {*written.values(), *(dimension.title for one in swept.values() for dimension in one.sweeps)}
        hint = ": that is a single scenario" if sweep in structure else did_you_mean(sweep, sorted(known))
        raise InputError(f"there is no sweep {quote(sweep)}{hint}")
    return list(parts.values()), over


def _heading(first: "Row", structure: "Structure", over: Sequence[str] | None) -> "Row":
    """The columns that tell one set of overall figures from the others: the name, and the sweeps that are kept."""
    one = structure[first["scenario"]]
    kept = [sweep.title for sweep in one.sweeps if over and sweep.title not in over]
    return {"scenario": one.weighting and one.weighting.name, **{title: first[title] for title in kept}}


def _frame(
    table: str, headings: "Sequence[Row]", parts: "Sequence[Sequence[Row]]", whole: "pd.DataFrame"
) -> "pd.DataFrame":
    """One combined table. Its labels have the same order as in the `whole` table that it was made from."""
    import pandas as pd

    from cardsim.results.combining import COMBINED_COLUMNS

    columns = ["scenario", *COMBINED_COLUMNS[table]]
    columns += [name for name in HI_LO_COLUMNS if any(name in row for rows in parts for row in rows)]
    frame = pd.DataFrame([row for rows in parts for row in rows], columns=columns)
    owners = [heading for heading, rows in zip(headings, parts, strict=True) for _ in rows]
    frame["scenario"] = [heading["scenario"] for heading in owners]
    kept = list(dict.fromkeys(title for heading in headings for title in heading if title != "scenario"))
    for title, column in added_columns(table, kept, ())[0].items():
        frame[free_name(column, frame.columns)] = [heading.get(title) for heading in owners]
    for column in frame.columns.intersection(whole.columns):
        if isinstance(kind := whole[column].dtype, pd.CategoricalDtype) or kind.kind == "f":
            frame[column] = frame[column].astype(kind)
    if "group" not in frame:
        return frame
    # A group may first turn up in any scenario, so the groups are put in order within each player or measure.
    keys = [name for name in ("player", "measure", "option", "against", "scoring") if name in COMBINED_COLUMNS[table]]
    part = pd.Series([number for number, rows in enumerate(parts) for _ in rows], dtype="int64")
    blocks = frame.groupby([part, *keys], sort=False, dropna=False, observed=True).ngroup()
    order = pd.DataFrame({"block": blocks, "group": frame["group"].cat.codes}).sort_values(["block", "group"])
    return frame.loc[order.index].reset_index(drop=True)
