"""Lay a graph out as a program: order its steps, and add the filters and the tallies."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cardsim.model.kernel import Kernel
from cardsim.model.program import BLOCK_DEALS, DRAIN_ENTRIES, HALF_BITS, NARROW_CELLS, Numbering, Program, TallyLayout
from cardsim.model.tally import MATCHES, OUTCOMES
from cardsim.query.compiling.allocation import allocate_rows
from cardsim.query.compiling.demand import Demand, Use, find_demands, limited_to_demand
from cardsim.query.compiling.graph import Graph, Step, Value, bits_for
from cardsim.query.kernels.declarations import (
    LONG_MOMENTS,
    MOMENTS,
    CountCells,
    CountMatches,
    Filter,
    GatherLongMoments,
    GatherMoments,
    KeepDeals,
    NumberKeys,
    SplitLong,
    StopAtFault,
    WeighCells,
)

_MOST_ROOM = 1 << 20
"""The most cells that one tally has in the machine. That is more than a scenario may fill."""
_SHARED_ROOM = 1 << 21
"""A program's large tallies share this many cells equally. That bounds its memory, however many tallies it has."""
_MOST_DENSE_WORDS = 1 << 21
"""A dense tally is searched from end to end after each chunk, so one with large cells has fewer of them."""
_MOST_PACKED_VALUES = 1 << 31


class WantedTally(NamedTuple):
    """A tally that a program is to make. Its fields are the arguments of `Assembler.tally`."""

    name: str
    key: Sequence[Value]
    averaged: Value | None = None
    where: Value | None = None


class Assembler:
    """Collects a program's steps in the order in which they are asked for."""

    def __init__(
        self, graph: Graph, cards: Sequence[Value] = (), accepted: Value | None = None, weights: Sequence[Value] = ()
    ) -> None:
        """The cards are dealt first, on whole blocks. In an enumeration, `weights` are a deal's weight in digits."""
        self.drops_every_deal = False
        """One of the requirements so far is always false, so no deal reaches the steps that follow."""
        self._graph, self._weights = graph, weights
        self._steps: list[Step] = []
        self._done: set[Step] = set()
        self._tallies: dict[str, TallyLayout] = {}
        self._numbered: dict[tuple[Value, Value, Value], tuple[Value, int]] = {}  # tallies share their groups' cells
        self._room = _MOST_ROOM
        self._kept_values = 0
        self._demands: Mapping[Value, Demand] = {}
        self._on_demand: dict[Step, Step] = {}
        self.compute([graph.lanes.alive, *cards])
        if accepted:
            self.require(accepted)
        if weights:
            self.tally(OUTCOMES, [])

    def expect(self, uses: Iterable[Use], *, may_skip_deals: bool) -> None:
        """Announce all the coming uses of slow values, so that the slow steps work out only what those need."""
        self._demands = find_demands(self._graph, uses, may_skip_deals=may_skip_deals)

    def compute(self, values: Sequence[Value]) -> None:
        """Add the steps behind some values, depth first, so that few rows are in use at once."""
        waiting = [value.step for value in reversed(values)]
        while waiting:
            step = self._as_demanded(waiting[-1]) if waiting[-1].kernel.is_costly else waiting[-1]
            missing = [value.step for value in reversed(step.inputs) if value.step not in self._done]
            if missing:
                waiting += missing
            elif (asked := waiting.pop()) not in self._done:
                self._done.add(asked)
                self._steps.append(step)

    def emit(self, kernel: type[Kernel], **given: Any) -> Any:
        """Add a call that has an effect, after the steps that it needs. The result is as `Graph.call` gives it."""
        step = self._graph.unshared_step(kernel, given)
        self._append(step)
        return step.fields

    def stop_at_fault(self, fault: Value) -> None:
        """Stop the run at the first live deal in which the fault is not 0."""
        if fault.constant != 0:
            self.emit(StopAtFault, fault=fault)

    def require(self, value: Value) -> None:
        """Drop the deals in which the value is 0."""
        truth = self._graph.truth(value)
        self.drops_every_deal |= truth.constant == 0
        if truth.constant != 1:
            # Which rows to move, and when that pays, is known only once the rest of the program is.
            rows = dict.fromkeys(("narrow_rows", "wide_rows", "long_rows"), ())
            self.emit(Filter, test=truth, survivors=BLOCK_DEALS, most_to_move=0, **rows)

    def count_matches(self) -> None:
        """Count the deals that are left as matches."""
        self.emit(CountMatches)
        if self._weights:
            self.tally(MATCHES, [])

    def tally_all(self, tallies: Sequence[WantedTally]) -> None:
        """Add a program's tallies. The more of them may be large, the less room each is given."""
        large = {one.name for one in tallies if _key_count(self._whole_key(one.key, one.averaged)) > BLOCK_DEALS}
        self._room = min(_MOST_ROOM, BLOCK_DEALS + _SHARED_ROOM // max(len(large), 1))
        for one in tallies:
            self.tally(*one)

    def tally(self, name: str, key: Sequence[Value], averaged: Value | None = None, where: Value | None = None) -> None:
        """Count the matches for each key, or gather the moments of a value. Those where `where` is 0 are left out."""
        if name in self._tallies:
            return
        key, alive = self._whole_key(key, averaged), self._graph.lanes.alive
        counted = self._graph.both(alive, where) if where else alive
        is_long = averaged is not None and bits_for(averaged.low, averaged.high) == 64
        cell_words = len(self._weights) or (len((LONG_MOMENTS if is_long else MOMENTS).parts) if averaged else 1)
        ranges: tuple[range, ...] = ()
        numberings: tuple[Numbering, ...] = ()
        split_parts: tuple[int, ...] = ()
        if (cells := _key_count(key)) <= min(self._room, _MOST_DENSE_WORDS // cell_words):
            cell, ranges = self._dense_cell(key), _ranges(key)
        else:
            cells, (cell, numberings) = self._room, self._sparse_cell(key, counted)
            split_parts = tuple(place for place, part in enumerate(key) if bits_for(part.low, part.high) == 64)
        cell = self._graph.with_width(cell, 16 if cells <= NARROW_CELLS else 32)
        fields = {"counted": counted, "cell": cell, "cell_count": cells}
        if self._weights:
            self.emit(WeighCells, **fields, weight_digits=self._weights, totals=cells * cell_words)
        elif averaged is None:
            self.emit(CountCells, **fields, totals=cells)
        else:
            self.emit(GatherLongMoments if is_long else GatherMoments, **fields, value=averaged, totals=cells)
        self._tallies[name] = TallyLayout(
            name, len(self._steps) - 1, averaged is not None, ranges, numberings, len(self._weights), split_parts
        )

    def tally_by_kernel(self, name: str, kernel: type[Kernel], **given: Any) -> None:
        """Add a call of a kernel that does its own counting, in its workspace `totals`. A cell's number is its key."""
        self.emit(kernel, **given)
        self._tallies[name] = TallyLayout(name, len(self._steps) - 1, False, (range(given["totals"]),), ())

    def keep(self, values: Sequence[Value]) -> None:
        """Store these values of the matches, with each deal's number. This must come last."""
        self._kept_values, widths = len(values), [value.bits for value in values]
        self.emit(KeepDeals, values=values, value_bits=widths, count=1, store=(1 + len(values)) * DRAIN_ENTRIES)

    def finish(self, block_deals: int = BLOCK_DEALS, *, serial: bool = False, deal_seconds: float = 0) -> Program:
        """The program. `Program` explains the arguments."""
        instructions, row_bits = allocate_rows(self._steps, self._graph.lanes.alive.step.outputs)
        tallies = tuple(self._tallies.values())
        return Program(instructions, row_bits, tallies, self._kept_values, block_deals, serial, deal_seconds)

    def _append(self, step: Step) -> None:
        self.compute(step.inputs)
        self._steps.append(step)
        self._done.add(step)

    def _as_demanded(self, step: Step) -> Step:
        """The call that takes a costly step's place in this program. It has the same outputs."""
        if step not in self._on_demand:
            self._on_demand[step] = limited_to_demand(self._graph, step, self._demands)
        return self._on_demand[step]

    def _whole_key(self, key: Sequence[Value], averaged: Value | None) -> Sequence[Value]:
        """In an enumeration a weight times a square could overflow, so each averaged value gets a cell of its own."""
        return [*key, averaged] if averaged and self._weights else key

    def _dense_cell(self, key: Sequence[Value]) -> Value:
        """Every possible key has a cell: its parts are the digits of the cell's number."""
        graph, cell = self._graph.exact, self._graph.constant(0)
        for part in key:
            cell = graph.add(graph.scale(cell, part.high - part.low + 1), graph.scale(part, 1, -part.low))
        return cell

    def _sparse_cell(self, key: Sequence[Value], counted: Value) -> tuple[Value, tuple[Numbering, ...]]:
        """Give cells only to the keys that turn up. Return the cell, and the instructions that number the keys."""
        cell, numberings, room = self._graph.constant(0), [], self._room
        fields = {"room": room, "count": 2, "pairs": room, "slots": 2 << (room - 1).bit_length()}
        for parts in _packed_together([half for whole in key for half in self._halves(whole)]):
            value = self._dense_cell(parts) if len(parts) > 1 else parts[0]
            if (counted, cell, value) not in self._numbered:
                step = self.emit(NumberKeys, counted=counted, cell=cell, value=value, new_cell=(0, room - 1), **fields)
                self._numbered[counted, cell, value] = step.new_cell, len(self._steps) - 1
            cell, instruction = self._numbered[counted, cell, value]
            numberings.append(Numbering(instruction, _ranges(parts)))
        return cell, tuple(numberings)

    def _halves(self, value: Value) -> list[Value]:
        """The value itself, or its two halves if it needs 64 bits."""
        if bits_for(value.low, value.high) < 64:
            return [value]
        high = (value.low >> HALF_BITS, value.high >> HALF_BITS)
        halves = self._graph.call(SplitLong, value=value, high=high, low=(0, 2**HALF_BITS - 1))
        return [halves.high, halves.low]


def _key_count(key: Sequence[Value]) -> int:
    """How many different keys are possible."""
    return math.prod([part.high - part.low + 1 for part in key])


def _ranges(key: Sequence[Value]) -> tuple[range, ...]:
    return tuple([range(part.low, part.high + 1) for part in key])


def _packed_together(key: Sequence[Value]) -> list[list[Value]]:
    """Divide a key into runs of parts that fit one 32-bit value, so that each run takes one look-up in a hash table."""
    runs = [[key[0]]]
    for part in key[1:]:
        if _key_count([*runs[-1], part]) < _MOST_PACKED_VALUES:
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs
