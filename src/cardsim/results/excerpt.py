"""Read as much of a folder's tables as a report can show, in bounded memory however large they are.

An excerpt *lists* the first scenarios: it has their rows in `scenarios`, and their overall equities, averages and
comparisons. For some of those it also has the *details*, which are their histograms and their groups. It never has only
part of a histogram or of a group, so that whatever a report works out from one is true.
"""

import collections
import itertools
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from cardsim.model.columns import COLUMNS
from cardsim.results.arrays import Integers, encoded, take
from cardsim.results.folder import Folder
from cardsim.results.tables import has_table, open_table, read_table

MOST_LISTED = 10_000
MOST_OVERALL_ROWS, MOST_HISTOGRAM_ROWS, MOST_GROUP_ROWS = 100_000, 100_000, 60_000
"""The budgets for the overall rows of the listed scenarios, for overall histograms, and for the rows of all groups."""

_BATCH_ROWS = 2**15
_MEASURE_TABLES = [name for name in COLUMNS if name != "scenarios"]


class _Part(NamedTuple):
    """Some rows of a scenario in one table: its overall rows, or those of all its groups."""

    table: str
    scenario: str
    histogram: str | None
    """In `frequencies`, each measure has parts of its own."""
    is_overall: bool


_Parts: TypeAlias = dict[_Part, list[range]]
"""The numbers of each part's rows in its table."""


def fits_whole(folder: Folder, most_scenarios: int) -> bool:
    """Whether the tables are so small that an excerpt would have all their rows."""
    sizes = {}
    for name in COLUMNS:
        if has_table(folder, name):
            with open_table(folder, name) as file:
                sizes[name] = file.metadata.num_rows
    least_budget = min(MOST_OVERALL_ROWS, MOST_HISTOGRAM_ROWS, MOST_GROUP_ROWS)
    return bool(sizes.pop("scenarios") <= min(most_scenarios, MOST_LISTED) and sum(sizes.values()) <= least_budget)


def column_values(folder: Folder, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Some columns of every row of `scenarios`, read a batch at a time."""
    with open_table(folder, "scenarios") as file:
        for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
            yield from zip(*(batch[name].to_pylist() for name in columns), strict=True)


class Excerpt:
    """Finds the scenarios to list, and then reads their rows."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        scenarios = self._read("scenarios", np.arange(MOST_LISTED))
        names: list[str] = scenarios["scenario"].to_pylist()
        self._parts: _Parts = {}
        for table in _MEASURE_TABLES:
            if table != "frequencies":
                self._parts |= self._find_parts(table, set(names))
                names = self._first_that_fit(names)
        self._listed = set(names)
        self.scenarios = scenarios.slice(0, len(names))
        """The listed scenarios, as an Arrow table."""

    def tables(self, detailed: Collection[str]) -> tuple[dict[str, Any], dict[str, dict[str, int]]]:
        """Read the Arrow tables, with the details of some listed scenarios as far as the budgets go.

        The second result has, for each of those whose details are cut short, how many rows are left out of each table.
        """
        detailed = self._listed.intersection(detailed)
        parts = self._parts | self._find_parts("frequencies", detailed)
        overall = [part for part in parts if part.is_overall and part.scenario in self._listed]
        histograms = {part: _size(parts[part]) for part in overall if part.histogram is not None}
        chosen = [part for part in overall if part.histogram is None]
        chosen += (whole := _smallest_that_fit(histograms, MOST_HISTOGRAM_ROWS))
        ranges: dict[str, list[range]] = {table: [] for table in _MEASURE_TABLES}
        for part in chosen:
            ranges[part.table] += parts[part]

        left_out = collections.defaultdict[str, collections.Counter[str]](collections.Counter)
        groups = collections.defaultdict[tuple[str, str], list[range]](list)
        for part, rows in parts.items():
            if part.histogram is not None and part._replace(is_overall=True) not in whole:
                left_out[part.scenario][part.table] += _size(rows)
            elif not part.is_overall and part.scenario in detailed:
                groups[part.table, part.scenario] += rows
        numbers = {table: [_numbers(rows)] for table, rows in ranges.items()}
        for (table, scenario), kept in self._choose_groups(groups):
            numbers[table].append(kept)
            if missing := _size(groups[table, scenario]) - len(kept):
                left_out[scenario][table] += missing
        tables = {table: self._read(table, np.sort(np.concatenate(rows))) for table, rows in numbers.items()}
        return {"scenarios": self.scenarios} | tables, {name: dict(counts) for name, counts in left_out.items()}

    def _first_that_fit(self, names: list[str]) -> list[str]:
        """The first scenarios whose overall rows fit their budget. There is at least one."""
        sizes = dict.fromkeys(names, 0)
        for part, rows in self._parts.items():
            if part.is_overall and part.scenario in sizes:
                sizes[part.scenario] += _size(rows)
        return names[: max(1, sum(total <= MOST_OVERALL_ROWS for total in itertools.accumulate(sizes.values())))]

    def _find_parts(self, table: str, scenarios: Container[str]) -> _Parts:
        """Find where some scenarios' rows are, from the columns that tell the parts apart."""
        parts: _Parts = {}
        start = 0
        by_measure = table == "frequencies"
        for batch in self._batches(table, ["scenario", "group", *["measure"] * by_measure]):
            (owners, names), (grouped, flags) = encoded(batch["scenario"]), encoded(batch["group"].is_null())
            measures, labels = encoded(batch["measure"]) if by_measure else (np.zeros_like(owners), [None])
            codes = np.stack([owners, measures, grouped])
            edges = np.flatnonzero(np.diff(codes, prepend=-1, append=-1).any(axis=0))
            runs = zip(itertools.pairwise((start + edges).tolist()), *codes[:, edges[:-1]].tolist(), strict=True)
            for (first, stop), owner, measure, flag in runs:
                if names[owner] in scenarios:
                    part = _Part(table, names[owner], labels[measure], flags[flag])
                    parts.setdefault(part, []).append(range(first, stop))
            start += len(batch)
            if names[owners[-1]] not in (self._listed if by_measure else scenarios):
                break  # the rows are in the order of the scenarios, so the rest are not listed either
        return parts

    def _choose_groups(self, groups: Mapping[tuple[str, str], list[range]]) -> Iterator[tuple[Any, Integers]]:
        """The rows of groups to read, for each table and scenario. Those with the fewest rows are served first."""
        left = MOST_GROUP_ROWS
        for (table, scenario), ranges in sorted(groups.items(), key=lambda item: _size(item[1])):
            if _size(ranges) <= left:
                rows = _numbers(ranges)
            else:
                rows = self._first_groups(table, np.sort(_numbers(ranges)), left) if left else _numbers([])
            left = max(0, left - _size(ranges))
            yield (table, scenario), rows

    def _first_groups(self, table: str, rows: Integers, most: int) -> Integers:
        """Of one scenario's rows, those of as many of its first groups as make up to `most` rows."""
        places: dict[str, int] = {}
        found = []
        for batch in self._batches_of(table, rows, ["group"]):
            codes, texts = encoded(batch["group"])
            for text in texts if len(places) < most else ():
                places.setdefault(text, len(places))
            found.append(np.array([places.get(text, most) for text in texts])[codes])
        place_of_row = np.minimum(np.concatenate(found), most)
        fitting = np.searchsorted(np.bincount(place_of_row).cumsum(), most, side="right")
        return np.compress(place_of_row < fitting, rows)

    def _read(self, table: str, rows: Integers) -> Any:
        """Some rows of a table, given their numbers in rising order. Numbers beyond its end are ignored."""
        if not has_table(self._folder, table):
            return read_table(self._folder, table)
        with open_table(self._folder, table) as file:
            return pa.Table.from_batches(list(self._batches_of(table, rows)), file.schema_arrow)

    def _batches(self, table: str, columns: Sequence[str]) -> Iterator[Any]:
        if has_table(self._folder, table):
            with open_table(self._folder, table) as file:
                yield from file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False)

    def _batches_of(self, table: str, rows: Integers, columns: Sequence[str] | None = None) -> Iterator[Any]:
        """Yield the rows with some numbers. Only the row groups that have any of them are read."""
        with open_table(self._folder, table) as file:
            stop = 0
            for index in range(file.num_row_groups):
                start, stop = stop, stop + file.metadata.row_group(index).num_rows
                batches = file.iter_batches(_BATCH_ROWS, [index], columns, use_threads=False)
                while len(wanted := rows[slice(*rows.searchsorted([start, stop]))] - start):
                    batch = next(batches)
                    if len(here := wanted[wanted < len(batch)]):
                        yield take(batch, here)
                    start += len(batch)


def _size(ranges: Iterable[range]) -> int:
    return sum(map(len, ranges))


def _numbers(ranges: Sequence[range]) -> Integers:
    return np.fromiter(itertools.chain.from_iterable(ranges), np.int64, _size(ranges))


def _smallest_that_fit(sizes: Mapping[_Part, int], budget: int) -> set[_Part]:
    """As many parts as fit, from the smallest up, so that a huge one does not crowd out the rest."""
    parts = sorted(sizes, key=sizes.__getitem__)
    totals = itertools.accumulate(map(sizes.__getitem__, parts))
    return {part for part, total in zip(parts, totals, strict=True) if total <= budget}
