"""What kernels can do with vectors and addresses, beyond the operators.

Each function here runs while Numba compiles: it is given its arguments' types, and returns the result's
type and the code to emit.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as numba_intrinsic

from cardsim.jit.vector import Vector, broadcast, common_vector
from cardsim.model.program import LANES

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba_intrinsic


def _call_llvm(builder: Any, name: str, vector: Vector, result: Any, values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{vector.count}i{vector.bits}")
    return builder.call(function, values)


@intrinsic
def splat(_: Any, value: Any, element: Any) -> Any:
    """`splat(7, np.int16)`: one value in every lane."""
    vector = Vector(element.instance_type, LANES)
    return vector(value, element), lambda context, builder, _, values: broadcast(
        context, builder, values[0], value, vector
    )


@intrinsic
def lane_numbers(_: Any, element: Any) -> Any:
    """`lane_numbers(np.int16)`: 0, 1, 2 and so on."""
    vector = Vector(element.instance_type, LANES)
    return vector(element), lambda *_: vector.llvm(list(range(LANES)))


@intrinsic
def cast(_: Any, vector: Any, element: Any) -> Any:
    """`cast(x, np.int32)`: each lane widened or truncated. A boolean becomes 0 or 1."""
    result = Vector(element.instance_type, vector.count)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if result.bits <= vector.bits:
            return builder.trunc(values[0], result.llvm)
        return (builder.sext if vector.signed else builder.zext)(values[0], result.llvm)

    return result(vector, element), emit


@intrinsic
def reinterpret(_: Any, vector: Any, element: Any) -> Any:
    """`reinterpret(x, np.uint16)`: the same bits, divided into lanes of another width."""
    kind = element.instance_type
    result = Vector(kind, vector.count * vector.bits // kind.bitwidth)
    return result(vector, element), lambda _, builder, __, values: builder.bitcast(values[0], result.llvm)


@intrinsic
def where(_: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    """Choose lane by lane. Between two plain integers the result is 16 bits wide."""
    vector = common_vector(if_true, if_false) or Vector(types.int16, mask.count)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = broadcast(context, builder, values[1], if_true, vector)
        return builder.select(values[0], chosen, broadcast(context, builder, values[2], if_false, vector))

    return vector(mask, if_true, if_false), emit


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    """The number of set bits in each lane, or in a plain integer."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(value, Vector):
            return _call_llvm(builder, "ctpop", value, value.llvm, values)
        return builder.ctpop(values[0])

    return value(value), emit


@intrinsic
def divide(_: Any, dividend: Any, divisor: Any) -> Any:
    """The quotient, rounded toward zero as in C. No lane of the divisor may be zero.

    Processors divide vectors of floats only. With a mantissa wider than the integers, rounding never
    carries a quotient up to the next whole number. No float is that wide for 64 bits, which go lane by lane.
    """
    if dividend.bits == 64:
        return dividend(dividend, divisor), lambda _, builder, __, values: builder.sdiv(*values)
    real = ir.VectorType(ir.FloatType() if dividend.bits <= 16 else ir.DoubleType(), dividend.count)
    roomy = ir.VectorType(ir.IntType(2 * dividend.bits), dividend.count)  # the least integer over -1 wraps

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        quotient = builder.fdiv(*(builder.sitofp(value, real) for value in values))
        return builder.trunc(builder.fptosi(quotient, roomy), dividend.llvm)

    return dividend(dividend, divisor), emit


def _reduction(name: str) -> Callable[..., Any]:
    def reduce(_: Any, vector: Any) -> Any:
        return vector.element(vector), lambda _, builder, __, values: _call_llvm(
            builder, f"vector.reduce.{name}", vector, ir.IntType(vector.bits), values
        )

    return intrinsic(reduce)


total = _reduction("add")
"""The sum of the lanes, in their own width."""
least = _reduction("smin")
"""The smallest value in a signed vector."""
greatest = _reduction("smax")
"""The largest value in a signed vector."""


@intrinsic
def lane_of(_: Any, vector: Any, lane: Any) -> Any:
    """One lane of a 64-bit vector, as a signed integer. If the lane is a constant, LLVM computes no other."""
    return types.int64(vector, types.int64), lambda _, builder, __, values: builder.extract_element(*values)


@intrinsic
def mask_bits(_: Any, mask: Any) -> Any:
    """A vector of booleans as a plain integer, lane 0 in its lowest bit."""
    return types.int64(mask), lambda _, builder, __, values: builder.zext(
        builder.bitcast(values[0], ir.IntType(mask.count)), ir.IntType(64)
    )


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of a plain integer's lowest set bit."""
    return bits(bits), lambda _, builder, __, values: builder.cttz(values[0], cgutils.false_bit)


@intrinsic
def highest_bit(_: Any, bits: Any) -> Any:
    """The place of a plain integer's highest set bit."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.sub(
        values[0].type(63), builder.ctlz(values[0], cgutils.false_bit)
    )


@intrinsic
def either(_: Any, test: Any, if_true: Any, if_false: Any) -> Any:
    """Choose between two plain integers with no branch. It is for a test that the processor could not predict."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit


@intrinsic
def take_digit(_: Any, word: Any, bound: Any) -> Any:
    """Treat 64 bits as a fraction below 1, and multiply it by a bound. Return the whole part, and the fraction left."""
    result = types.UniTuple(types.int64, 2)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.mul(*(builder.zext(value, ir.IntType(128)) for value in values))
        halves = (builder.lshr(product, product.type(64)), product)
        return context.make_tuple(builder, result, [builder.trunc(half, ir.IntType(64)) for half in halves])

    return result(types.int64, types.int64), emit


@intrinsic
def copy_32_bytes(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """`target[to : to + 32] = source[start : start + 32]`, for bytes at any alignment."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = (builder.gep(pointer, [offset]) for pointer, offset in (values[:2], values[2:]))
        cgutils.raw_memcpy(builder, *places, ir.IntType(64)(32), 1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64), emit


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """The vector `array[at : at + 32]`, at any alignment."""
    vector = Vector(array.dtype, LANES)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(builder.bitcast(builder.gep(values[0], values[1:]), vector.llvm.as_pointer()), align=1)

    return vector(array, types.int64), emit


@intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """`array[at : at + 32] = vector`, at any alignment. A row has room for one that starts at its end."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(
            values[2], builder.bitcast(builder.gep(values[0], values[1:2]), vector.llvm.as_pointer()), align=1
        )
        return context.get_dummy_value()

    return types.void(array, types.int64, vector), emit


def _repoint(pointer: Any, element: Any, target: Any) -> Any:
    result = types.CPointer(target)
    return result(pointer, element), lambda context, builder, _, values: builder.bitcast(
        values[0], context.get_value_type(result)
    )


@intrinsic
def as_scalars(_: Any, pointer: Any, element: Any) -> Any:
    """`as_scalars(row, np.uint16)[i]` is lane i of a row, seen as another type."""
    return _repoint(pointer, element, element.instance_type)


@intrinsic
def scalars(_: Any, row: Any) -> Any:
    """`scalars(row)[i]` is the value of lane i of the block."""
    result = types.CPointer(row.dtype.element)
    return result(row), lambda context, builder, _, values: builder.bitcast(values[0], context.get_value_type(result))


@intrinsic
def as_vectors(_: Any, pointer: Any, element: Any) -> Any:
    """`as_vectors(row, np.int8)[v]` is vector v of a row, seen as another type."""
    return _repoint(pointer, element, Vector(element.instance_type, LANES))
