"""The columns of the tables, with their Arrow types. Each sweep adds a column, and so does each named `by`."""

import itertools
from collections.abc import Collection, Container, Sequence

ARROW_TYPES = {int: "int64", float: "double", str: "string"}
"""The type of a column that a sweep adds, by that of its values. The narrowest comes first."""

_ERROR_BARS = {"stderr": "double", "ci_low": "double", "ci_high": "double", "exact": "string"}

COLUMNS = {
    "scenarios": {
        "scenario": "string",
        "game": "string",
        "method": "string",
        "deals": "int64",
        "matches": "int64",
        "probability": "double",
        **_ERROR_BARS,
        "stopped_by": "string",
        "message": "string",
        "setup_text": "string",
        "condition_text": "string",
        "by_text": "string",
    },
    "equity": {
        "scenario": "string",
        "player": "int64",
        "hand": "string",
        "group": "string",
        "matches": "int64",
        "win": "double",
        "tie": "double",
        "equity": "double",
        **_ERROR_BARS,
    },
    "averages": {
        "scenario": "string",
        "measure": "string",
        "group": "string",
        "matches": "int64",
        "mean": "double",
        **_ERROR_BARS,
        "stddev": "double",
        "min": "int64",
        "max": "int64",
    },
    "frequencies": {
        "scenario": "string",
        "measure": "string",
        "group": "string",
        "value": "int64",
        "value2": "int64",
        "label": "string",
        "label2": "string",
        "count": "int64",
        "share": "double",
        **_ERROR_BARS,
        "axes_text": "string",
    },
    "comparisons": {
        "scenario": "string",
        "measure": "string",
        "option": "string",
        "against": "string",
        "scoring": "string",
        "group": "string",
        "matches": "int64",
        "mean": "double",
        **_ERROR_BARS,
    },
}

ROW = "row"
"""The column with the number of a scenario's row in a study's `rows`, which counts from 1."""

HI_LO_COLUMNS = ("scoop", "win_high", "tie_high", "win_low", "tie_low")
"""Where a study has hi-lo, `equity` ends with these shares of the matches. A name that is taken gets `_2`."""


def hi_lo_columns(columns: Sequence[str]) -> dict[str, str]:
    """Map the hi-lo columns of a written `equity` table to their names in `HI_LO_COLUMNS`. It may have none."""
    last = dict(zip(columns[-len(HI_LO_COLUMNS) :], HI_LO_COLUMNS, strict=True))
    return last if all(column.startswith(name) for column, name in last.items()) else {}


def free_name(name: str, taken: Container[str]) -> str:
    """The name itself, or else the first of `name_2`, `name_3` and so on that is not taken."""
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(one for one in names if one not in taken)


def added_columns(table: str, sweeps: Collection[str], by: Collection[str]) -> tuple[dict[str, str], dict[str, str]]:
    """What a table calls the column of each of a study's sweeps, and of each of its names in `by`.

    >>> added_columns("averages", ["k"], ["k", "band", "mean"])
    ({'k': 'k'}, {'k': 'k_2', 'band': 'band', 'mean': 'mean_2'})
    """
    taken, added = set(COLUMNS[table]), []
    for names in (sweeps, by if "group" in taken else ()):
        clashing = taken & set(names)
        taken |= set(names)
        added.append(columns := {name: name for name in names})
        for name in filter(clashing.__contains__, names):
            columns[name] = free_name(name, taken)
            taken.add(columns[name])
    return added[0], added[1]
