"""Checked mode: with `CARDSIM_CHECKED=1`, verify each instruction against its declaration as soon as it has run.

Each output must lie within its declared range, and the guard bytes on both sides of each row, table and workspace that
the instruction uses must be untouched. Without this, a wrong range leads to an unnoticed write outside a tally.
"""

import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from cardsim.errors import RunError
from cardsim.jit.declarations import CHECK, GUARD_BYTES, VIOLATION
from cardsim.jit.linking import MemoryUse
from cardsim.jit.memory import Memory, address_of, aligned_bytes, entry_type, existing_array, row_bytes
from cardsim.model.kernel import Cache, Kind, function_name
from cardsim.model.program import Program

_GUARD_BYTE = 0x5A
_GUARD_VALUE = 0x5A5A
"""Rows start full of this too, so an output that is never written is likely to fail its range."""


class ContractError(RunError):
    """A kernel did what its declaration does not allow."""


def is_checked() -> bool:
    """Whether checked mode is on."""
    return os.environ.get("CARDSIM_CHECKED", "0") not in ("", "0")


class _Check(NamedTuple):
    instruction: int
    address: int
    bits: int
    low: int
    high: int
    field: str
    side: str = ""
    """For a guard, `before` or `after`."""


class GuardedMemory(Memory):
    """Memory with guard bytes around each part, and the checks for a program that runs in it."""

    def __init__(self, program: Program, uses: Sequence[MemoryUse], supplied: Mapping[str, Any]) -> None:
        self._program, self._checks = program, list[_Check]()
        guarded = [use._replace(source=_guarded_array(use, supplied)) for use in uses]
        super().__init__((), guarded, {})
        self._guarded_rows = [_between_guards(row_bytes(bits)) for bits in program.row_bits]
        self.row_addresses = list(map(address_of, self._guarded_rows))
        self.nbytes += sum(row.nbytes for row in self._guarded_rows)
        for number, instruction in enumerate(program.instructions):
            for field, row in instruction.items(Kind.INPUT, Kind.OUTPUT, Kind.SCRATCH):
                self._guard(number, field.name, self.row_addresses[row], self._guarded_rows[row].nbytes)
            for (field, row), (low, high) in zip(instruction.items(Kind.OUTPUT), instruction.ranges, strict=True):
                bits = program.row_bits[row]
                bounds = max(low, -(2 ** (bits - 1))), min(high, 2 ** (bits - 1) - 1)  # compared in the row's width
                self._checks.append(_Check(number, self.row_addresses[row], bits, *bounds, field.name))
        for use, (_, _, array), address in zip(uses, guarded, self.addresses, strict=True):
            if array.nbytes and not isinstance(use.source, str):  # NumPy gives an empty array no address of its own
                self._guard(use.instruction, use.field.name, address, array.nbytes)
        self._checks.sort(key=operator.attrgetter("instruction"))
        columns = dict(zip(_Check._fields, zip(*self._checks, _Check(-1, 0, 0, 0, 0, ""), strict=True), strict=True))
        table = CHECK.pack(**{part: np.array(columns[part], np.int64) for part in CHECK.parts})
        self.checks = np.frombuffer(table, np.uint8)
        """With `violation`, what `RunBlocksChecked` is given."""
        self.violation = np.zeros(1, list(VIOLATION.parts.items()))

    def raise_violation(self) -> None:
        """Raise what the checked interpreter found, if it found anything."""
        violation = self.violation[0]
        if not violation["failed"]:
            return
        violation["failed"] = False  # the machine may run again
        check = self._checks[violation["check"]]
        kernel = self._program.instructions[check.instruction].kernel
        if check.side:
            fault = f"wrote {check.side} the memory of '{check.field}'"
        else:
            fault = (
                f"left {violation['value']:,} in lane {violation['place']} of '{check.field}', "
                f"whose declared range is {check.low:,} to {check.high:,}"
            )
        where = f"{function_name(kernel)}, instruction {check.instruction}"
        raise ContractError(f"CARDSIM_CHECKED: the kernel {kernel.__name__} ({where}) {fault}")

    def _guard(self, instruction: int, field: str, start: int, size: int) -> None:
        for side, address in (("before", start - GUARD_BYTES), ("after", start + size)):
            self._checks.append(_Check(instruction, address, 0, _GUARD_VALUE, _GUARD_VALUE, field, side))


def _guarded_array(use: MemoryUse, supplied: Mapping[str, Any]) -> npt.NDArray[Any]:
    if isinstance(use.source, int):
        entry = entry_type(use.field)
        memory = _between_guards(use.source * entry.itemsize)
        if isinstance(use.field, Cache):
            memory.fill(0)
        return memory.view(entry)
    array = existing_array(use, supplied)
    if isinstance(use.source, str):  # the caller reads and writes that very array
        return array
    guarded = _between_guards(array.nbytes).view(array.dtype).reshape(array.shape)
    guarded[...] = array
    return guarded


def _between_guards(size: int) -> npt.NDArray[np.uint8]:
    memory = aligned_bytes(size + 2 * GUARD_BYTES)
    memory.fill(_GUARD_BYTE)
    return memory[GUARD_BYTES : GUARD_BYTES + size]
