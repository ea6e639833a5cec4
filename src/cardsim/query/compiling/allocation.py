"""Give each value of a program a row, as a compiler allocates registers: a row is used again once its value is dead."""

from collections.abc import Sequence
from typing import Any

from cardsim.model.kernel import LANE_BY_LANE, Kernel
from cardsim.model.program import BLOCK_DEALS, Instruction
from cardsim.query.compiling.graph import Step, Value
from cardsim.query.kernels.declarations import Filter


def allocate_rows(steps: Sequence[Step], lasting: Sequence[Value]) -> tuple[tuple[Instruction, ...], tuple[int, ...]]:
    """An instruction for each step, and the bits of each row. The `lasting` values keep their rows to the end."""
    allocator, costs_ahead = _Allocator(steps, lasting), _costs_ahead(steps)
    instructions = tuple(allocator.instruction(number, costs_ahead[number]) for number in range(len(steps)))
    return instructions, tuple(allocator.row_bits)


class _Allocator:
    def __init__(self, steps: Sequence[Step], lasting: Sequence[Value]) -> None:
        self.row_bits: list[int] = []
        self._steps = steps
        self._last_use = {value: number for number, step in enumerate(steps) for value in step.inputs}
        self._last_use |= dict.fromkeys(lasting, len(steps))
        self._rows: dict[Value, int] = {}
        self._free: dict[int, list[int]] = {16: [], 32: [], 64: []}

    def instruction(self, number: int, cost_ahead: int) -> Instruction:
        """A step with rows in place of its values. The steps must be taken in order."""
        step, rows, last_use = self._steps[number], self._rows, self._last_use
        kernel, fields = step.kernel, vars(step.fields).copy()
        if kernel is Filter:
            fields |= self._rows_to_move(number, cost_ahead)
        for output in step.outputs:
            rows[output] = self._take_row(output.bits)
        for field in kernel.inputs + kernel.outputs:
            given = fields[field.name]
            fields[field.name] = tuple([rows[value] for value in given]) if field.is_list else rows[given]
        scratch = self._add_scratch_rows(kernel, fields) if kernel.scratch_rows else []

        # A value's row is free again after its last use. An output that is never used has no last use.
        for value in step.inputs + step.outputs:
            if last_use.get(value, number) == number and value in rows:
                self._free[value.bits].append(rows.pop(value))
        for row in scratch:
            self._free[self.row_bits[row]].append(row)
        return Instruction(kernel, tuple(fields.values()), tuple([(value.low, value.high) for value in step.outputs]))

    def _add_scratch_rows(self, kernel: type[Kernel], fields: dict[str, Any]) -> list[int]:
        """Put a row into each of a kernel's scratch fields, and return all those rows."""
        scratch: list[int] = []
        for field in kernel.scratch_rows:
            taken = [self._take_row(field.bits or 16) for _ in range(fields[field.name] if field.is_list else 1)]
            fields[field.name] = tuple(taken) if field.is_list else taken[0]
            scratch += taken
        return scratch

    def _take_row(self, bits: int) -> int:
        if self._free[bits]:
            return self._free[bits].pop()
        self.row_bits.append(bits)
        return len(self.row_bits) - 1

    def _rows_to_move(self, number: int, cost_ahead: int) -> dict[str, Any]:
        """Moving the survivors to the front costs a pass over each live row, and shortens all later steps."""
        live = [value for value in self._rows if self._last_use[value] > number]
        return {
            "most_to_move": BLOCK_DEALS * cost_ahead // (cost_ahead + LANE_BY_LANE * (len(live) + 1)),
            "narrow_rows": [value for value in live if value.bits == 16],
            "wide_rows": [value for value in live if value.bits == 32],
            "long_rows": [value for value in live if value.bits == 64],
        }


def _costs_ahead(steps: Sequence[Step]) -> list[int]:
    """For each step, the cost of the later ones. Those past a further filter count for less, since it can move too."""
    costs = [0]
    for step in reversed(steps[1:]):
        costs.append(step.kernel.cost + len(step.inputs) + (costs[-1] // 4 if step.kernel is Filter else costs[-1]))
    return costs[::-1]
