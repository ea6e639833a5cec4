"""Give each value of a program a row, as a compiler allocates registers: a row is used again once its value is dead."""

from collections.abc import Sequence
from typing import Any

from cardsim.model.kernel import LANE_BY_LANE, Kind, OutputsInUse
from cardsim.model.program import BLOCK_DEALS, Instruction
from cardsim.query.compiling.graph import Step, Value
from cardsim.query.kernels.declarations import Filter


def allocate_rows(steps: Sequence[Step], lasting: Sequence[Value]) -> tuple[tuple[Instruction, ...], tuple[bool, ...]]:
    """An instruction for each step, and whether each row is wide. The `lasting` values keep their rows to the end."""
    allocator, costs_ahead = _Allocator(steps, lasting), _costs_ahead(steps)
    instructions = tuple(allocator.instruction(number, costs_ahead[number]) for number in range(len(steps)))
    return instructions, tuple(allocator.wide_rows)


class _Allocator:
    def __init__(self, steps: Sequence[Step], lasting: Sequence[Value]) -> None:
        self.wide_rows: list[bool] = []
        self._steps = steps
        self._last_use = {value: number for number, step in enumerate(steps) for value in step.inputs}
        self._last_use |= dict.fromkeys(lasting, len(steps))
        self._rows: dict[Value, int] = {}
        self._free: dict[bool, list[int]] = {False: [], True: []}

    def instruction(self, number: int, cost_ahead: int) -> Instruction:
        """Take the steps in order."""
        step, rows, scratch = self._steps[number], self._rows, list[int]()
        given = vars(step.fields)
        if step.kernel is Filter:
            given = given | self._rows_to_move(number, cost_ahead)
        for output in step.outputs:
            rows[output] = self._take_row(wide=output.wide)

        fields = []
        field: Any
        for field, value in zip(step.kernel.fields.values(), given.values(), strict=True):
            if field.kind is Kind.INPUT or field.kind is Kind.OUTPUT:
                value = tuple([rows[one] for one in value]) if field.is_list else rows[value]
            elif field.kind is Kind.SCRATCH:
                taken = [self._take_row(wide=field.wide) for _ in range(value if field.is_list else 1)]
                scratch, value = scratch + taken, tuple(taken) if field.is_list else taken[0]
            elif isinstance(field, OutputsInUse):
                value = tuple(output in self._last_use for output in step.outputs)
            fields.append(value)

        dead = [
            rows.pop(one)
            for one in step.inputs + step.outputs
            if self._last_use.get(one, number) == number and one in rows
        ]
        for row in dead + scratch:
            self._free[self.wide_rows[row]].append(row)
        return Instruction(step.kernel, tuple(fields), tuple([(value.low, value.high) for value in step.outputs]))

    def _take_row(self, *, wide: bool) -> int:
        if self._free[wide]:
            return self._free[wide].pop()
        self.wide_rows.append(wide)
        return len(self.wide_rows) - 1

    def _rows_to_move(self, number: int, cost_ahead: int) -> dict[str, Any]:
        """Moving the survivors to the front costs a pass over each live row, and shortens all later steps."""
        live = [value for value in self._rows if self._last_use[value] > number]
        return {
            "most_to_move": BLOCK_DEALS * cost_ahead // (cost_ahead + LANE_BY_LANE * (len(live) + 1)),
            "narrow_rows": [value for value in live if not value.wide],
            "wide_rows": [value for value in live if value.wide],
        }


def _costs_ahead(steps: Sequence[Step]) -> list[int]:
    """For each step, the cost of the later ones. Those past a further filter count for less, since it can move too."""
    costs = [0]
    for step in reversed(steps[1:]):
        costs.append(step.kernel.cost + len(step.inputs) + (costs[-1] // 4 if step.kernel is Filter else costs[-1]))
    return costs[::-1]
