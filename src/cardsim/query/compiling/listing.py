"""Write a program out for a person, as a disassembler does."""

from collections.abc import Iterator
from typing import Any

from cardsim.model.kernel import Field, Kind
from cardsim.model.program import Instruction, LazyTable, Program
from cardsim.query.kernels.declarations import Arithmetic, Operation

_MOST_ITEMS = 16
_ROW_LETTERS = {16: "r", 32: "w", 64: "q"}
_FORMULAS = {
    Operation.FILL: "{x}",
    Operation.BETWEEN: "{x} <= {0} <= {y}",
    Operation.SCALE: "{0} * {x} + {y}",
    Operation.ADD: "{0} + {1}",
    Operation.SUBTRACT: "{0} - {1}",
    Operation.MULTIPLY: "{0} * {1}",
    Operation.DIVIDE: "{0} / {1}",
    Operation.LESS: "{0} < {1}",
    Operation.EQUAL: "{0} == {1}",
    Operation.BOTH: "{0} and {1}",
    Operation.EITHER: "{0} or {1}",
    Operation.MINIMUM: "min({0}, {1})",
    Operation.MAXIMUM: "max({0}, {1})",
    Operation.CHOOSE: "{0} ? {1} : {2}",
}


def list_program(program: Program) -> Iterator[str]:
    """A line for each instruction. Rows `r3`, `w3` and `q3` have 16, 32 and 64 bits; each output has its range."""
    rows = [f"{_ROW_LETTERS[bits]}{number}" for number, bits in enumerate(program.row_bits)]
    for number, instruction in enumerate(program.instructions):
        call, outputs = f"{instruction.kernel.__name__}({_operands(instruction, rows)})", _outputs(instruction, rows)
        yield f"{number:>4}  {call} -> {outputs}" if outputs else f"{number:>4}  {call}"


def _operands(instruction: Instruction, rows: list[str]) -> str:
    fields = dict(zip(instruction.kernel.fields, instruction.fields, strict=True))
    if issubclass(instruction.kernel, Arithmetic):
        return _FORMULAS[fields["operation"]].format(*(rows[row] for row in fields["operands"]), **fields)
    written = []
    for name, field in instruction.kernel.fields.items():
        if field.kind is not Kind.OUTPUT:
            items = [_item(field, item, rows) for item in (fields[name] if field.is_list else [fields[name]])]
            written.append(f"{name}={_list(items) if field.is_list else items[0]}")
    return ", ".join(written)


def _outputs(instruction: Instruction, rows: list[str]) -> str:
    """An instruction's outputs. The rows of one field that have the same range are listed together."""
    groups: dict[tuple[str, tuple[int, int]], list[str]] = {}
    for (field, row), ends in zip(instruction.items(Kind.OUTPUT), instruction.ranges, strict=True):
        groups.setdefault((field.name, ends), []).append(rows[row])
    return ", ".join(
        f"{name}={names[0] if len(names) == 1 else _list(names)} in {low}..{high}"
        for (name, (low, high)), names in groups.items()
    )


def _item(field: Field[Any], value: Any, rows: list[str]) -> str:
    if field.kind is Kind.TABLE:
        return (
            f"<built by {value.function.partition(':')[2]}>"
            if isinstance(value, LazyTable)
            else f"<{len(value):,} bytes>"
        )
    if field.kind is Kind.WORKSPACE:
        return f"<{value:,} entries>"
    return str(int(value)) if field.kind is Kind.ARGUMENT else rows[value]


def _list(items: list[str]) -> str:
    shown = items if len(items) <= _MOST_ITEMS else [*items[:3], f"... {len(items):,} in all"]
    return f"[{' '.join(shown)}]"
