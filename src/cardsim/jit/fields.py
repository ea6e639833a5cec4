"""Teach Numba to read a kernel's fields by name, as in `call.holdings[2]`.

`call` is the address of a *frame*: 64-bit words that `linking` fills in. A field has one word, with its value or its
address. A list has two: the address of its items, and their number. Names cost nothing when a kernel runs, since each
becomes a load at a fixed offset.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic, models, register_model

from cardsim.jit.vector import Vector
from cardsim.model.kernel import Field, Kernel, MemoryField, RowField
from cardsim.model.program import LANES

_WORD = ir.IntType(64)


class CallType(types.Type):  # type: ignore[misc]
    """The type of `call` in one kernel."""

    def __init__(self, kernel: type[Kernel]) -> None:
        self.kernel = kernel
        super().__init__(name=f"{kernel.__module__}.{kernel.__qualname__}")


class _ListType(types.Type):  # type: ignore[misc]
    """A field that is a list. Its value is the address of its two words."""

    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(name=f"list of {item}")


class _RecordsType(types.Type):  # type: ignore[misc]
    """A table of records. Its value is the address of the first."""

    def __init__(self, record: Any) -> None:
        self.item = record
        super().__init__(name=f"table of {record}")


@register_model(CallType)
@register_model(_ListType)
@register_model(_RecordsType)
class _AddressModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


def _type_of(field: Field[Any]) -> Any:
    item = types.int64
    if isinstance(field, RowField):
        item = types.CPointer(Vector(types.Integer.from_bitwidth(field.bits or 16), LANES))
    elif isinstance(field, MemoryField):
        entry = numba.from_dtype(np.dtype(field.dtype, align=True))
        item = _RecordsType(entry) if isinstance(entry, types.Record) else types.CPointer(entry)
    return _ListType(item) if field.is_list else item


def _read(context: Any, builder: Any, words: Any, index: Any, kind: Any) -> Any:
    """Load a word of a frame. LLVM is told that it never changes, so the load can leave any loop."""
    word = builder.load(builder.gep(words, [index]))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word if kind == types.int64 else builder.inttoptr(word, context.get_value_type(kind))


@infer_getattr
class _FieldTyping(AttributeTemplate):  # type: ignore[misc]
    key = CallType

    def generic_resolve(self, call: CallType, name: str) -> Any:
        return _type_of(call.kernel.fields[name]) if name in call.kernel.fields else None


@infer_global(operator.getitem)
class _ItemTyping(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, _: Any) -> Any:
        items, index = operands
        fits = isinstance(items, _ListType | _RecordsType) and isinstance(index, types.Integer)
        return items.item(items, types.int64) if fits else None


@infer_global(len)
class _LengthTyping(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, _: Any) -> Any:
        return types.int64(*operands) if isinstance(operands[0], _ListType) else None


def _get_field(context: Any, builder: Any, call: CallType, frame: Any, name: str) -> Any:
    field, offset = call.kernel.fields[name], _WORD(call.kernel.offsets[name])
    return builder.gep(frame, [offset]) if field.is_list else _read(context, builder, frame, offset, _type_of(field))


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items = _read(context, builder, values[0], _WORD(0), signature.args[0])
    return _read(context, builder, items, values[1], signature.return_type)


def _get_length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _read(context, builder, values[0], _WORD(1), types.int64)


def _get_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    records = builder.bitcast(values[0], context.get_value_type(signature.return_type))
    return cgutils.gep_inbounds(builder, records, values[1])


lower_getattr_generic(CallType)(_get_field)
lower_builtin(operator.getitem, _ListType, types.Integer)(_get_item)
lower_builtin(len, _ListType)(_get_length)
lower_builtin(operator.getitem, _RecordsType, types.Integer)(_get_record)
