"""A Numba type for one integer from each of 32 deals, with NumPy's operators.

It maps straight onto LLVM's vector types, so a kernel is vector code by construction. LLVM splits a vector
into whatever registers the processor has, and the results are the same on each. Unlike Numba's scalars,
a vector never widens by itself: arithmetic wraps, and a plain integer operand takes the vector's type.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy.typing as npt
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

Lanes: TypeAlias = npt.NDArray[Any]
"""How a vector is annotated in a kernel, where it reads like a short array."""


class Vector(types.Type):  # type: ignore[misc]
    """Numba's name for `count` integers or truth values, side by side."""

    def __init__(self, element: Any, count: int) -> None:
        self.element = element
        self.count = count
        super().__init__(name=f"{element}x{count}")

    @property
    def bits(self) -> int:
        """The width of one element."""
        return 1 if self.element == types.boolean else int(self.element.bitwidth)

    @property
    def signed(self) -> bool:
        """Whether comparing, widening and shifting right heed the sign."""
        return bool(getattr(self.element, "signed", False))

    @property
    def llvm(self) -> Any:
        """The type as LLVM knows it."""
        return ir.VectorType(ir.IntType(self.bits), self.count)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def common_vector(*operands: Any) -> Vector | None:
    """The one vector type among the operands, if all the others are plain integers."""
    kinds = {kind for kind in operands if not isinstance(kind, types.Integer)}
    kind = kinds.pop() if len(kinds) == 1 else None
    return kind if isinstance(kind, Vector) else None


def broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    """Emit code that puts a plain integer into every lane. A vector passes through."""
    if isinstance(kind, Vector):
        return value
    element = context.cast(builder, value, kind, vector.element)
    first = builder.insert_element(vector.llvm(ir.Undefined), element, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


Emit: TypeAlias = Callable[[Any, Vector, Any, Any], Any]


def _define(function: Any, emit: Emit, *, compares: bool = False) -> None:
    """Teach Numba a binary operator."""

    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, operands: Any, _: Any) -> Any:
            vector = common_vector(*operands)
            if vector is None:
                return None
            return (Vector(types.boolean, vector.count) if compares else vector)(*operands)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = common_vector(*signature.args)
        assert vector is not None
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, vector, *(broadcast(context, builder, *pair, vector) for pair in pairs))

    for operands in ((Vector, Vector), (Vector, types.Integer), (types.Integer, Vector)):
        lower_builtin(function, *operands)(lower)


def _instruction(signed: str, unsigned: str) -> Emit:
    return lambda builder, vector, a, b: getattr(builder, signed if vector.signed else unsigned)(a, b)


def _comparison(sign: str) -> Emit:
    return lambda builder, vector, a, b: (
        builder.icmp_signed(sign, a, b) if vector.signed else builder.icmp_unsigned(sign, a, b)
    )


for _name, _signed, _unsigned in (
    ("add", "add", "add"),
    ("sub", "sub", "sub"),
    ("mul", "mul", "mul"),
    ("and", "and_", "and_"),
    ("or", "or_", "or_"),
    ("xor", "xor", "xor"),
    ("lshift", "shl", "shl"),
    ("rshift", "ashr", "lshr"),
):
    _define(getattr(operator, f"__{_name}__"), _instruction(_signed, _unsigned))
    _define(getattr(operator, f"__i{_name}__"), _instruction(_signed, _unsigned))

for _name, _sign in (("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">="), ("eq", "=="), ("ne", "!=")):
    _define(getattr(operator, _name), _comparison(_sign), compares=True)
