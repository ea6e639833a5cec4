"""Lay a graph out as a program: order its steps, add filters and tallies, and give each value a row."""

import math
from collections.abc import Sequence

from cardsim.model.program import BLOCK_DEALS, DRAIN_ENTRIES, HOSTED, MOMENT_WORDS, Instruction, Program, Table
from cardsim.model.tally import MATCHES, OUTCOMES
from cardsim.query.game import Dealing
from cardsim.query.graph import Graph, Step, Value

_SELECTION = "cardsim.query.kernels.selection"
_TALLIES = "cardsim.query.kernels.tallies"
_FILTER = f"{_SELECTION}:keep_if"

_ROW_GAP_BYTES = 128
"""Keeps rows off one another's cache sets, and aligned for the widest vector."""

_SCALAR_COST = 24
"""A loop that visits lanes one by one costs about this many vector instructions."""


class Assembler:
    """Collects a program's steps in the order in which they are asked for."""

    def __init__(self, graph: Graph, dealing: Dealing) -> None:
        self.impassable = False
        """A requirement so far is one that no deal meets."""
        self._graph = graph
        self._steps: list[Step] = []
        self._done: set[Step] = set()
        self._tables: dict[str, Table] = {}
        self._kept_values = 0
        self._lanes = graph.lanes()
        self._weights = dealing.weights
        self._deal_seconds = dealing.deal_seconds
        self.compute([*self._lanes, *dealing.cards, *dealing.effects])
        if self._weights:
            self.tally(OUTCOMES, [])

    def check(self, fault: Value) -> None:
        """Stop the run at the first live deal in which the fault is not 0."""
        if fault.constant != 0:
            self._emit(f"{_SELECTION}:stop_at_fault", [self._graph.with_width(fault, wide=True)])

    def require(self, value: Value) -> None:
        """Drop the deals in which the value is 0."""
        truth = self._graph.truth(value)
        self.impassable |= truth.constant == 0
        if truth.constant != 1:
            self._emit(_FILTER, [self._graph.with_width(truth, wide=False)], data=BLOCK_DEALS // 4)

    def count_matches(self) -> None:
        """Take the deals that are left as matches."""
        self._emit(f"{_SELECTION}:count_matches", [])
        if self._weights:
            self.tally(MATCHES, [])

    def tally(self, name: str, key: Sequence[Value], averaged: Value | None = None) -> None:
        """Count the matches for each key, or gather the moments of a value."""
        if name in self._tables:
            return
        graph, cell = self._graph, self._graph.constant(0)
        if averaged and self._weights:  # a weight times a square fits no word, so each value is weighed apart
            key = [*key, averaged]
        ranges, indexes = tuple(range(part.low, part.high + 1) for part in key), []
        cells = math.prod(map(len, ranges))
        if cells <= DRAIN_ENTRIES:
            for part, values in zip(key, ranges, strict=True):
                cell = graph.add(graph.scale(cell, len(values)), graph.scale(part, 1, -part.low))
            cell = graph.with_width(cell, wide=False)
        else:
            cells, ranges = DRAIN_ENTRIES, ()
            for part in key:
                inputs = [cell, graph.with_width(part, wide=True)]
                step = self._emit(f"{_TALLIES}:number_keys", inputs, data=1 + 3 * DRAIN_ENTRIES)
                cell = Value(step, 0, DRAIN_ENTRIES - 1)
                step.outputs = (cell,)
                indexes.append(len(self._steps) - 1)
        digits = len(self._weights)
        if digits:
            self._emit(f"{_TALLIES}:weigh_cells", [cell, *self._weights], (cells, digits), cells * digits)
        elif averaged is None:
            self._emit(f"{_TALLIES}:count_cells", [cell], (cells,), cells)
        else:
            inputs = [cell, graph.with_width(averaged, wide=True)]
            self._emit(f"{_TALLIES}:gather_moments", inputs, (cells,), cells * MOMENT_WORDS)
        self._tables[name] = Table(name, len(self._steps) - 1, averaged is not None, ranges, tuple(indexes), digits)

    def keep(self, values: Sequence[Value]) -> None:
        """Store these values of the matches, with each deal's number. This must come last."""
        self._kept_values = len(values)
        words = 1 + (1 + len(values)) * DRAIN_ENTRIES
        self._emit(f"{_TALLIES}:keep_deals", values, (len(values), *(value.wide for value in values)), words)

    def finish(self, block_deals: int, *, serial: bool) -> Program:
        """The program, in which a row is used again once its value is no longer needed."""
        last_use = {value: at for at, step in enumerate(self._steps) for value in step.inputs}
        last_use |= dict.fromkeys(self._lanes, len(self._steps))
        costs_ahead = _costs_ahead(self._steps)
        rows: dict[Value, int] = {}
        free: dict[bool, list[int]] = {False: [], True: []}
        row_bytes, instructions = 0, []
        for at, step in enumerate(self._steps):
            inputs, args = [rows[value] for value in step.inputs], step.args
            if step.kernel == _FILTER:
                # Packing the survivors moves every row that is still needed, and shortens all later steps.
                moved = [value for value in rows if last_use[value] > at]
                worthwhile = BLOCK_DEALS * costs_ahead[at] // (costs_ahead[at] + _SCALAR_COST * (len(moved) + 1))
                inputs += [rows[value] for value in moved]
                args = (worthwhile, len(moved), *(value.wide for value in moved))
            if step.kernel.startswith(HOSTED):  # a solver is told which of its results are wanted
                args = (*args, *(value in last_use for value in step.outputs))
            for value in step.outputs:
                if not free[value.wide]:
                    free[value.wide].append(row_bytes)
                    row_bytes += BLOCK_DEALS * (4 if value.wide else 2) + _ROW_GAP_BYTES
                rows[value] = free[value.wide].pop()
            outputs = tuple(rows[value] for value in step.outputs)
            instructions.append(Instruction(step.kernel, outputs, tuple(inputs), tuple(map(int, args)), step.data))
            for value in dict.fromkeys(step.inputs + step.outputs):
                if last_use.get(value, at) == at:
                    free[value.wide].append(rows.pop(value))
        tables = tuple(self._tables.values())
        return Program(
            tuple(instructions), row_bytes, tables, self._kept_values, block_deals, serial, self._deal_seconds
        )

    def _emit(self, kernel: str, inputs: Sequence[Value], args: tuple[int, ...] = (), data: int = 0) -> Step:
        """Add a step that has an effect. Its first two inputs are the lanes' own rows."""
        self.compute(inputs)
        step = Step(kernel, (*self._lanes, *inputs), args, data)
        self._steps.append(step)
        self._done.add(step)
        return step

    def compute(self, values: Sequence[Value]) -> None:
        """Add the steps behind some values, depth first, so that few rows are in use at once."""
        waiting = [value.step for value in reversed(values)]
        while waiting:
            step = waiting[-1]
            missing = [value.step for value in reversed(step.inputs) if value.step not in self._done]
            if missing:
                waiting += missing
            elif waiting.pop() not in self._done:
                self._done.add(step)
                self._steps.append(step)


def _costs_ahead(steps: Sequence[Step]) -> list[int]:
    """For each step, the time of the later ones. Those past a further filter count for less, since it can pack too."""
    costs = [0]
    for step in reversed(steps[1:]):
        costs.append(_cost(step) + (costs[-1] // 4 if step.kernel == _FILTER else costs[-1]))
    return costs[::-1]


def _cost(step: Step) -> int:
    """A step's time, in vector instructions. Most of those with a table go lane by lane."""
    return _SCALAR_COST if step.data and step.kernel != _FILTER else len(step.inputs) + 1
