"""Read a program's tallies out of the machine's memory. A small table becomes a dict, and a large one stays arrays."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.machine import Machine
from cardsim.model.integer_arrays import Integers, join_digits
from cardsim.model.program import DIGIT_BITS, HALF_BITS, Program, TallyLayout
from cardsim.model.tally import MAX_CELLS, Key, Moments, Tally
from cardsim.model.tally_arrays import ArrayTable, CountArrays, MomentArrays

_MOST_PLAIN_COUNTS, _MOST_PLAIN_MOMENTS = 160, 32
"""A table of up to this many cells is quicker to read and to add as a dict than as arrays."""


def read_tally(machine: Machine, program: Program, deals: int, matches: int) -> Tally:
    """Read all the program's tallies, or as many as it takes to pass `MAX_CELLS`, which ends the scenario."""
    counts: dict[str, Any] = {}
    moments: dict[str, Any] = {}
    cells = 0
    for layout in program.tallies:
        table = (moments if layout.moments else counts)[layout.name] = _read_table(machine, layout)
        if (cells := cells + len(table)) > MAX_CELLS:
            break
    return Tally(deals, matches, counts, moments)


def _read_table(machine: Machine, layout: TallyLayout) -> Mapping[Key, Any]:
    totals = machine.workspace(layout.instruction, "totals")
    if layout.digits:
        totals = totals.reshape(-1, layout.digits)
    if layout.numberings:
        totals = totals[: machine.workspace(layout.numberings[-1].instruction, "count")[0]]
    elif len(totals) <= _MOST_PLAIN_COUNTS:
        return _as_dict(layout, itertools.product(*layout.ranges), totals.tolist())
    used = np.flatnonzero(totals.any(axis=1) if layout.digits else totals["count"] if layout.moments else totals)
    key_parts = _sparse_keys(machine, layout, used) if layout.numberings else _dense_keys(layout.ranges, used)
    if len(used) <= (_MOST_PLAIN_MOMENTS if layout.moments else _MOST_PLAIN_COUNTS):
        return _as_dict(layout, zip(*(part.tolist() for part in key_parts), strict=True), totals[used].tolist())
    return _as_arrays(layout, key_parts, totals, used)


def _as_dict(layout: TallyLayout, keys: Iterable[Key], cells: list[Any]) -> dict[Key, Any]:
    """A small table, from its cells as the kernel left them. The empty ones are left out."""
    items = zip(keys, cells, strict=True)
    if layout.digits:
        weights = {key: _join_integers(cell, DIGIT_BITS) for key, cell in items if any(cell)}
        return _weights_as_moments(weights) if layout.moments else weights
    if layout.moments:
        return {key: _as_moments(cell) for key, cell in items if cell[0]}
    return {key: count for key, count in items if count}


def _as_arrays(
    layout: TallyLayout, key_parts: list[Integers], totals: npt.NDArray[Any], used: Integers
) -> ArrayTable[Any]:
    """A large table, from the cells that are in use. A dense tally's keys are in order already."""
    kind: type[ArrayTable[Any]] = CountArrays
    if layout.digits:
        columns = [join_digits(list(totals[used].T), DIGIT_BITS)]
    elif layout.moments:
        fields = [totals[name][used] for name in totals.dtype.names or ()]
        kind, columns = MomentArrays, _joined_moments(fields, join_digits)
    else:
        columns = [totals[used]]
    table = kind.collect(key_parts, columns) if layout.numberings else kind(key_parts, columns)
    return table.as_moments() if layout.moments and isinstance(table, CountArrays) else table


def _as_moments(record: Sequence[int]) -> Moments:
    """A record of `MOMENTS`, which is by far the commonest and so is spelt out, or else one of `LONG_MOMENTS`."""
    if len(record) > 6:
        return Moments(*_joined_moments(record, _join_integers))
    count, total, low, high, least, greatest = record
    return Moments(count, total, low + (high << 32), least, greatest)


def _joined_moments(record: Sequence[Any], join: Callable[[Sequence[Any], int], Any]) -> list[Any]:
    """The fields of `Moments`, from those of `MOMENTS` or `LONG_MOMENTS`. Each is an integer, or each is an array."""
    count, *sums, least, greatest = record
    if len(sums) == 3:
        return [count, sums[0], join(sums[1:], 32), least, greatest]
    total, low_low, low_high, high_high = (join(sums[start : start + 2], HALF_BITS) for start in range(0, 8, 2))
    # The square of `low + (high << h)` is `low * low + (low * high << h + 1) + (high * high << 2 * h)`.
    squares = join([low_low, join([low_high, high_high], HALF_BITS - 1)], HALF_BITS + 1)
    return [count, total, squares, least, greatest]


def _join_integers(digits: Sequence[int], bits: int) -> int:
    """The sum of `digits[k] << k * bits`."""
    total = 0
    for digit in reversed(digits):
        total = (total << bits) + digit
    return total


def _weights_as_moments(weights: dict[Key, int]) -> dict[Key, Moments]:
    """Compute each group's moments from the weight of each value in that group."""
    groups: dict[Key, Moments] = {}
    for key, weight in weights.items():
        group, value = key[:-1], key[-1]
        moments = Moments(weight, weight * value, weight * value * value, value, value)
        groups[group] = groups[group] + moments if group in groups else moments
    return groups


def _dense_keys(ranges: Sequence[range], cells: Integers) -> list[Integers]:
    """The parts of the keys of some cells. They are the digits of a cell's number, in mixed radix."""
    parts = []
    for values in reversed(ranges[1:]):
        rest = cells // len(values)  # NumPy divides by a constant far more quickly than it takes a remainder
        parts.append(cells - rest * len(values) + values.start)
        cells = rest
    return [cells + ranges[0].start, *reversed(parts)]


def _sparse_keys(machine: Machine, layout: TallyLayout, cells: Integers) -> list[Integers]:
    """The parts of the keys of some cells, looked up in the hash tables that numbered them."""
    parts: list[Integers] = []
    for instruction, ranges in reversed(layout.numberings):
        pairs = machine.workspace(instruction, "pairs")[cells]
        cells, values = pairs >> 32, pairs << 32 >> 32
        parts[:0] = _dense_keys(ranges, values) if len(ranges) > 1 else [values]
    for place in layout.split_parts:
        parts[place : place + 2] = [(parts[place] << HALF_BITS) + parts[place + 1]]
    return parts
