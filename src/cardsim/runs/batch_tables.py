"""Expand the result of a batch into the rows that each of its scenarios would have had in the tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.model.batch import Batch, Integers, Pots, RowTexts
from cardsim.model.columns import COLUMNS, HI_LO_COLUMNS, added_columns
from cardsim.model.partial_result import Result
from cardsim.results.structure import MOST_DESCRIBED, Dimension, ScenarioStructure
from cardsim.results.tables import TableWriter
from cardsim.study.jobs import BatchJob
from cardsim.study.sweeps import name_scale
from cardsim.study.weighing import weigh_batch

_ROWS_AT_ONCE = 2**15


def add_batch(writer: TableWriter, job: BatchJob, result: Result) -> None:
    """Give a writer the rows of a batch's scenarios. Unless the batch is complete, they have no figures."""
    batch, item = job.batch, job.item
    pots = batch.read(result.total.tally) if result.stopped_by == "exhausted" else None
    sweeps = tuple(Dimension(name, scale) for name, scale in item.sweep.scales.items())
    weightings = weigh_batch(job, result.scenario.game)
    for start in range(0, len(batch.rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        numbers, texts = batch.rows[part], batch.describe(part)
        base_names, names = item.names(numbers)
        positions, swept = item.start + numbers, item.sweep.table_columns(numbers.tolist(), item.context.column_types)
        shared = {"position": pa.array(positions, pa.int64()), "scenario": pa.array(names, pa.string())}
        own = {
            "scenarios": (np.arange(len(numbers)), _scenario_columns(result, batch.deals[part], texts)),
            "equity": _equity_columns(batch, part, texts, pots),
        }
        tables = {}
        for table, (rows, columns) in own.items():
            renamed, _ = added_columns(table, item.context.column_types, ())
            added = [*shared.items(), *((renamed[name], column) for name, column in swept.items())]
            pairs = [*((name, column.take(rows)) for name, column in added), *_typed(table, columns, len(rows))]
            tables[table] = pa.Table.from_arrays([column for _, column in pairs], [name for name, _ in pairs])
        kinds = list(zip(base_names, weightings[part], strict=True))
        by_kind = {
            (name, weighting): ScenarioStructure(
                name, name_scale(name), sweeps, (), (), (), {}, {}, weighting=weighting
            )
            for name, weighting in {*kinds}
        }
        structures = [by_kind[kind] for kind in kinds]
        for place, number in enumerate(numbers[positions < MOST_DESCRIBED].tolist()):
            if note := item.note(number):
                structures[place] = structures[place]._replace(note=note)
        writer.add_tables(positions.tolist(), tables, structures)


def _scenario_columns(result: Result, deals: Integers, texts: RowTexts) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "game": result.scenario.game,
        "method": "exact",
        "stopped_by": result.stopped_by,
        "message": result.message,
        "setup_text": texts.summaries,
    }
    if result.stopped_by != "exhausted":
        return columns | {"deals": 0, "matches": 0}
    return columns | {"deals": deals, "matches": deals, "probability": 1.0, **_error_bars(1.0, "1")}


def _equity_columns(batch: Batch, part: slice, texts: RowTexts, pots: Pots | None) -> tuple[Integers, dict[str, Any]]:
    """For each row of `equity`, which scenario it belongs to; and the columns. Absent players have no number."""
    order = np.argsort(batch.seats[part], axis=1)
    scenarios, players = order.shape

    def flat(array: Integers) -> Integers:
        return np.take_along_axis(array[part], order, axis=1).ravel()

    rows = np.repeat(np.arange(scenarios), players)
    hands = pa.concat_arrays(texts.hands).take(flat(batch.seats).astype(np.int64) * scenarios + rows)
    columns = {"player": np.tile(np.arange(1, players + 1), scenarios), "hand": hands}
    if not pots:
        return rows, columns | {"matches": 0}
    deals = batch.deals[part][rows]
    parts, whole = flat(pots.parts), deals * pots.unit
    figures: dict[str, Any] = {"win": flat(pots.wins) / deals, "tie": flat(pots.ties) / deals, "equity": parts / whole}
    figures |= _error_bars(parts / whole, _fractions(parts, whole))
    if pots.halves is not None:
        halves = (flat(pots.halves[..., place]) / deals for place in range(4))
        figures |= dict(zip(HI_LO_COLUMNS, [figures["win"], *halves], strict=True))
    return rows, columns | {"matches": deals} | figures


def _error_bars(mean: Any, exact: Any) -> dict[str, Any]:
    return {"stderr": 0.0, "ci_low": mean, "ci_high": mean, "exact": exact}


def _fractions(numerators: Integers, denominator: Integers) -> Any:
    """Fractions in their lowest terms as text, as `Fraction` writes them."""
    divisors = np.gcd(numerators, denominator)
    above = pa.array(numerators // divisors).cast(pa.string())
    below = pa.array(denominator // divisors, mask=divisors == denominator).cast(pa.string())
    return pc.binary_join_element_wise(above, below, "/", null_handling="skip")


def _typed(table: str, columns: Mapping[str, Any], rows: int) -> list[tuple[str, Any]]:
    """Columns as Arrow arrays of the table's types. A single value stands for a column of it."""

    def typed(values: Any, kind: Any) -> Any:
        is_single = isinstance(values, str | int | float | None)
        return pa.repeat(pa.scalar(values, kind), rows) if is_single else pa.array(values, kind)

    return [
        (name, typed(values, pa.type_for_alias(COLUMNS[table].get(name, "double")))) for name, values in columns.items()
    ]
