"""The large tables of a tally, held as NumPy arrays.

`count_arrays` gives the arrays of any table of counts, large or small:

>>> table = count_arrays({(7, 1): 5, (3, 0): 2, (7, 0): 1}, parts=2)
>>> [part.tolist() for part in table.key_parts], table.counts.tolist()
([[3, 7, 7], [0, 0, 1]], [2, 1, 5])
>>> table.group_starts(1).tolist(), dict(table.group_totals(1)), dict(table.overall(1))
([0, 1], {(3,): 2, (7,): 6}, {(0,): 3, (1,): 5})
"""

import abc
import itertools
from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import Any, ClassVar, Self

import numpy as np

from cardsim.model.integer_arrays import Integers, add, integers, multiply, sum_runs
from cardsim.model.tally import Cell, Key, LargeTable, Moments

_MOST_CODES = 2**63 - 1


class ArrayTable(LargeTable[Cell]):
    """A table with an array for each part of its keys, and for each number in its cells.

    The keys are distinct and in rising order. Tables share their arrays, so nothing may write to them.
    """

    _extremes: ClassVar[Mapping[int, np.ufunc]] = {}
    """How the columns that are not sums combine, by their index."""

    def __init__(self, key_parts: Sequence[Integers], columns: Sequence[Integers]) -> None:
        self.key_parts: tuple[Integers, ...] = tuple(key_parts)
        """An array of `int64` for each part of the keys."""
        self.columns: tuple[Integers, ...] = tuple(columns)
        """An array for each number in a cell: of `int64`, or of Python's integers if one of them needs more bits."""

    @classmethod
    def collect(cls, key_parts: Sequence[Integers], columns: Sequence[Integers]) -> Self:
        """A table of cells that come in any order. Those with equal keys are added together."""
        codes = _sort_codes(key_parts, len(columns[0]))
        if (codes[1:] < codes[:-1]).any():
            order = codes.argsort()
            codes, key_parts, columns = codes[order], _taken(key_parts, order), _taken(columns, order)
        starts = _run_starts([codes], len(codes))
        if len(starts) == len(codes):
            return cls(key_parts, columns)
        combined = [
            cls._extremes[index].reduceat(column, starts) if index in cls._extremes else sum_runs(column, starts)
            for index, column in enumerate(columns)
        ]
        return cls(_taken(key_parts, starts), combined)

    @classmethod
    def of(cls, table: Mapping[Key, Cell], parts: int) -> Self:
        """Any table as arrays. `parts` is the length of its keys."""
        if isinstance(table, cls):
            return table
        keys = np.array(list(table), np.int64).reshape(len(table), parts)
        return cls.collect(list(keys.T), cls._as_columns(list(table.values())))

    @property
    def key_length(self) -> int:
        """How many parts a key has."""
        return len(self.key_parts)

    def group_starts(self, group_parts: int) -> Integers:
        """The index of each group's first cell. A group is the cells whose keys share their first `group_parts`."""
        return _run_starts(self.key_parts[:group_parts], len(self))

    def group_totals(self, group_parts: int) -> Self:
        """A table with one cell for each group, which is the sum of that group's cells."""
        return self.collect(self.key_parts[:group_parts], self.columns)

    def overall(self, group_parts: int) -> Self:
        """The groups added together: a table whose keys lack their first `group_parts`."""
        return self.collect(self.key_parts[group_parts:], self.columns) if group_parts else self

    def by_group(self, group_parts: int) -> dict[Key, dict[Key, Cell]]:
        """A dict for each group, whose keys lack their first `group_parts`."""
        starts = self.group_starts(group_parts)
        groups = _as_keys(_taken(self.key_parts[:group_parts], starts), len(starts))
        items = zip(_as_keys(self.key_parts[group_parts:], len(self)), self.values(), strict=True)
        sizes = np.diff(starts, append=len(self)).tolist()
        return {group: dict(itertools.islice(items, size)) for group, size in zip(groups, sizes, strict=True)}

    def plus(self, other: Mapping[Key, Cell]) -> "ArrayTable[Cell]":
        """The sum of two tables."""
        large: ArrayTable[Cell] = self
        small: ArrayTable[Cell] = self.of(other, self.key_length)
        if len(small) > len(large):
            small, large = large, small
        if not small:
            return large
        if len(small) == len(large) and all(map(np.array_equal, small.key_parts, large.key_parts)):
            return type(self)(large.key_parts, self._combined(large.columns, small.columns))
        both = [np.concatenate(pair) for pair in zip(large.key_parts, small.key_parts, strict=True)]
        large_codes, small_codes = np.split(_sort_codes(both, len(large) + len(small)), [len(large)])
        places = large_codes.searchsorted(small_codes)
        is_shared = large_codes.take(places, mode="clip") == small_codes
        shared, new = places[is_shared], np.flatnonzero(~is_shared)
        sums = self._combined(_taken(large.columns, shared), _taken(small.columns, np.flatnonzero(is_shared)))
        columns: list[Integers] = []
        for ours, theirs, summed in zip(large.columns, small.columns, sums, strict=True):
            columns.append(ours.astype(np.result_type(ours, theirs, summed)))
            columns[-1][shared] = summed
        if not len(new):
            return type(self)(large.key_parts, columns)
        pairs = zip((*large.key_parts, *columns), (*small.key_parts, *small.columns), strict=True)
        merged = [np.insert(ours, places[new], theirs[new]) for ours, theirs in pairs]
        return type(self)(merged[: self.key_length], merged[self.key_length :])

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Key]:
        return _as_keys(self.key_parts, len(self))

    def __getitem__(self, key: Key) -> Cell:
        if not isinstance(key, tuple) or len(key) != len(self.key_parts):
            raise KeyError(key)
        start, stop = 0, len(self)
        for part, value in zip(self.key_parts, key, strict=True):
            run = part[start:stop]
            start, stop = start + int(run.searchsorted(value)), start + int(run.searchsorted(value, "right"))
        if start == stop:
            raise KeyError(key)
        return next(self._as_cells([column[start:stop] for column in self.columns]))

    def items(self) -> ItemsView[Key, Cell]:
        """The keys and their cells, in the order of the keys."""
        return _Items(self)

    def values(self) -> ValuesView[Cell]:
        """The cells, in the order of their keys."""
        return _Values(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)) or other.key_length != self.key_length:
            return super().__eq__(other)
        return all(map(np.array_equal, self.key_parts + self.columns, other.key_parts + other.columns))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} cells>"

    def _combined(self, ours: Sequence[Integers], theirs: Sequence[Integers]) -> list[Integers]:
        """Add two lists of columns, cell by cell."""
        return [self._extremes.get(index, add)(*pair) for index, pair in enumerate(zip(ours, theirs, strict=True))]

    @staticmethod
    @abc.abstractmethod
    def _as_columns(cells: Sequence[Cell]) -> list[Integers]: ...

    @staticmethod
    @abc.abstractmethod
    def _as_cells(columns: Sequence[Integers]) -> Iterator[Cell]: ...


class CountArrays(ArrayTable[int]):
    """A table of counts. It has one column."""

    @property
    def counts(self) -> Integers:
        """The count for each key."""
        return self.columns[0]

    def as_moments(self) -> "MomentArrays":
        """Take the last part of each key as a value that came up so many times, and give each group's moments."""
        *groups, values = self.key_parts
        totals = multiply(self.counts, values)
        return MomentArrays.collect(groups, [self.counts, totals, multiply(totals, values), values, values])

    @staticmethod
    def _as_columns(cells: Sequence[int]) -> list[Integers]:
        return [integers(cells)]

    @staticmethod
    def _as_cells(columns: Sequence[Integers]) -> Iterator[int]:
        counts: list[int] = columns[0].tolist()
        return iter(counts)


class MomentArrays(ArrayTable[Moments]):
    """A table of moments. It has a column for each field of `Moments`, in the same order."""

    _extremes: ClassVar[Mapping[int, np.ufunc]] = {3: np.minimum, 4: np.maximum}

    @staticmethod
    def _as_columns(cells: Sequence[Moments]) -> list[Integers]:
        return [integers([cell[index] for cell in cells]) for index in range(len(Moments._fields))]

    @staticmethod
    def _as_cells(columns: Sequence[Integers]) -> Iterator[Moments]:
        return map(Moments, *(column.tolist() for column in columns))


def count_arrays(table: Mapping[Key, int], parts: int) -> CountArrays:
    """One of `Tally.counts` as arrays, where each key has so many parts. This costs nothing for a large table."""
    return CountArrays.of(table, parts)


class _Values(ValuesView[Any]):
    """Goes through the arrays in order, where the standard view would search for each key."""

    _mapping: ArrayTable[Any]

    def __iter__(self) -> Iterator[Any]:
        return self._mapping._as_cells(self._mapping.columns)


class _Items(ItemsView[Key, Any]):
    _mapping: ArrayTable[Any]

    def __iter__(self) -> Iterator[tuple[Key, Any]]:
        return zip(self._mapping, self._mapping.values(), strict=True)


def _as_keys(key_parts: Sequence[Integers], size: int) -> Iterator[Key]:
    return zip(*(part.tolist() for part in key_parts), strict=True) if key_parts else itertools.repeat((), size)


def _taken(arrays: Sequence[Integers], indexes: Integers) -> list[Integers]:
    return [array[indexes] for array in arrays]


def _run_starts(arrays: Sequence[Integers], size: int) -> Integers:
    """The first index, and each at which any of the arrays changes its value."""
    is_start = np.zeros(size, bool)
    is_start[:1] = True
    for array in arrays:
        is_start[1:] |= array[1:] != array[:-1]
    return np.flatnonzero(is_start)


def _sort_codes(key_parts: Sequence[Integers], size: int) -> Integers:
    """One integer for each key, such that the integers compare as the keys do.

    The parts are the digits of that integer, in mixed radix. If it would overflow, values are replaced by their ranks.
    """
    codes, code_count = np.zeros(size, np.int64), 1
    for part in key_parts if size else ():
        low = int(part.min())
        digits, radix = part, int(part.max()) - low + 1
        if code_count * radix > _MOST_CODES:
            codes, code_count = _ranks(codes)
        if code_count * radix > _MOST_CODES:
            low, (digits, radix) = 0, _ranks(part)
        codes *= radix
        codes += digits - low
        code_count *= radix
    return codes


def _ranks(values: Integers) -> tuple[Integers, int]:
    """Each value's place among the distinct values, and how many of those there are."""
    distinct, ranks = np.unique(values, return_inverse=True)
    return ranks.astype(np.int64, copy=False), len(distinct)
