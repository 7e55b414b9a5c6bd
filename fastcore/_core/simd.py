"""Short vectors for kernels, held in registers.

A vector is a fixed number of *lanes* of one type. The operators ``+ - * & | ^ << >>`` and the
comparisons work lane by lane; a scalar operand is converted to the lanes' type, so nothing
widens, and integers wrap round. A comparison gives a *mask*, a vector of booleans.

Everything here is target-independent LLVM, which maps a vector onto as many AVX-512, AVX2,
SSE or NEON registers as it needs. Lane counts must be compile-time constants.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

LINE = 64
"""The bytes in a cache line."""

Vector: TypeAlias = Any
_Typed: TypeAlias = tuple[Any, Callable[..., Any]] | None


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Allocate zeros that start on a cache line, so that no vector straddles two. For Python."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + LINE, np.uint8)
    start = -room.ctypes.data % LINE
    return room[start : start + size].view(dtype).reshape(shape)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@extending.register_model(_VectorType)
class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _intrinsic(typer: Callable[..., _Typed]) -> Callable[..., Any]:
    """Make a function for kernels from one that maps argument types to (signature, emitter)."""
    return cast(Callable[..., Any], extending.intrinsic(prefer_literal=True)(typer))


def _as_vector(context: Any, builder: Any, value: Any, given: Any, wanted: _VectorType) -> Any:
    """Emit `value` as a vector: a scalar is converted and repeated in every lane."""
    if isinstance(given, _VectorType):
        return value
    empty = context.get_value_type(wanted)(ir.Undefined)
    lane = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(empty, lane, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), wanted.lanes)(None))


def _shared_type(left: Any, right: Any) -> _VectorType | None:
    """Return the one vector type among two operands, if there is just one."""
    vectors = {side for side in (left, right) if isinstance(side, _VectorType)}
    return vectors.pop() if len(vectors) == 1 else None


def _is_row(array: Any) -> bool:
    return isinstance(array, types.Array) and array.ndim == 1 and array.layout == "C"


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: _VectorType) -> Any:
    """Emit a pointer to a vector at ``args[0][args[1]]``, checking bounds if Numba does."""
    row = context.make_array(signature.args[0])(context, builder, args[0])
    start = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for index in start, builder.add(start, start.type(vector.lanes - 1)):
            cgutils.do_boundscheck(context, builder, index, row.nitems)
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(row.data, [start]), pointer)


@_intrinsic
def load(_: Any, row: Any, start: Any, lanes: Any) -> _Typed:
    """Read ``row[start : start + lanes]`` from a contiguous 1-D array; None is a cache line."""
    if not _is_row(row) or not isinstance(lanes, types.IntegerLiteral | types.NoneType):
        return None
    vector = _VectorType(row.dtype, getattr(lanes, "literal_value", 8 * LINE // row.dtype.bitwidth))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector), align=1)

    return vector(row, start, lanes), emit


@_intrinsic
def store(_: Any, row: Any, start: Any, vector: Any) -> _Typed:
    """Write a vector to a contiguous 1-D array of its type, from ``row[start]`` on."""
    if not _is_row(row) or row.dtype != vector.dtype:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=1)
        return context.get_dummy_value()

    return types.none(row, start, vector), emit


@_intrinsic
def full(_: Any, lanes: Any, value: Any, dtype: Any) -> _Typed:
    """Make a vector with `value` in every lane."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = _VectorType(dtype.instance_type, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[1], value, vector)

    return vector(lanes, value, dtype), emit


@_intrinsic
def arange(_: Any, lanes: Any, dtype: Any) -> _Typed:
    """Make the vector 0, 1, ..., lanes - 1."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = _VectorType(dtype.instance_type, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_value_type(vector)(list(range(vector.lanes)))

    return vector(lanes, dtype), emit


@_intrinsic
def astype(_: Any, vector: Any, dtype: Any) -> _Typed:
    """Convert unsigned lanes, or a mask, to another integer type; narrowing keeps the low bits."""
    result = _VectorType(dtype.instance_type, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wanted = context.get_value_type(result)
        widens = wanted.element.width > args[0].type.element.width
        return (builder.zext if widens else builder.trunc)(args[0], wanted)

    return result(vector, dtype), emit


@_intrinsic
def where(_: Any, mask: Any, yes: Any, no: Any) -> _Typed:
    """Choose `yes` in the lanes where the mask holds, else `no`. One of them may be a scalar."""
    vector = _shared_type(yes, no)
    if vector is None:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(
            args[0],
            _as_vector(context, builder, args[1], yes, vector),
            _as_vector(context, builder, args[2], no, vector),
        )

    return vector(mask, yes, no), emit


@_intrinsic
def count(_: Any, mask: Any) -> _Typed:
    """Count the lanes where a mask of at most 64 lanes holds."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(args[0], ir.IntType(mask.lanes))
        return builder.ctpop(builder.zext(bits, ir.IntType(64)))

    return types.int64(mask), emit


def _call_on_reals(builder: Any, name: str, vector: _VectorType, args: Any) -> Any:
    """Emit a call to one of LLVM's functions of floating-point vectors."""
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    name = f"llvm.{name}.v{vector.lanes}f{vector.dtype.bitwidth}"
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


@_intrinsic
def floor(_: Any, vector: Any) -> _Typed:
    """Round floating-point lanes down."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call_on_reals(builder, "floor", vector, args)

    return vector(vector), emit


@_intrinsic
def multiply_add(_: Any, vector: Any, factor: Any, term: Any) -> _Typed:
    """Return ``vector * factor + term``, rounded once on processors where that is faster."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        typed = zip(args, signature.args, strict=True)
        operands = [_as_vector(context, builder, value, given, vector) for value, given in typed]
        return _call_on_reals(builder, "fmuladd", vector, operands)

    return vector(vector, factor, term), emit


@_intrinsic
def high_product(_: Any, left: Any, right: Any) -> _Typed:
    """Multiply unsigned numbers and keep the half that ``*`` drops. `left` may be a scalar too."""
    is_vector = isinstance(left, _VectorType)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if is_vector:
            bits = left.dtype.bitwidth
            wide = ir.VectorType(ir.IntType(2 * bits), left.lanes)
            factor = _as_vector(context, builder, args[1], right, left)
        else:
            bits = left.bitwidth
            wide = ir.IntType(2 * bits)
            factor = context.cast(builder, args[1], right, left)
        product = builder.mul(builder.zext(args[0], wide), builder.zext(factor, wide))
        shift = wide([bits] * left.lanes if is_vector else bits)
        return builder.trunc(builder.lshr(product, shift), args[0].type)

    return left(left, right), emit


def _define(symbols: list[Any], instruction: str, *, signed: str = "", real: str = "") -> None:
    """Give vectors an operator: an LLVM instruction, its variants, or a comparison's sign."""
    compares = not instruction.isidentifier()

    def result_type(_: Any) -> Callable[..., _VectorType | None]:
        def typer(left: Any, right: Any) -> _VectorType | None:
            vector = _shared_type(left, right)
            return _VectorType(types.boolean, vector.lanes) if vector and compares else vector

        return typer

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = cast(_VectorType, _shared_type(*signature.args))
        left, right = (
            _as_vector(context, builder, value, given, vector)
            for value, given in zip(args, signature.args, strict=True)
        )
        if isinstance(vector.dtype, types.Float):
            return getattr(builder, real)(left, right)
        is_signed = getattr(vector.dtype, "signed", False)
        if compares:
            compare = builder.icmp_signed if is_signed else builder.icmp_unsigned
            return compare(instruction, left, right)
        return getattr(builder, signed if is_signed and signed else instruction)(left, right)

    for symbol in symbols:
        extending.type_callable(symbol)(result_type)
        extending.lower_builtin(symbol, _VectorType, _VectorType)(emit)
        extending.lower_builtin(symbol, _VectorType, types.Number)(emit)
        extending.lower_builtin(symbol, types.Number, _VectorType)(emit)


_define([operator.add, operator.iadd], "add", real="fadd")
_define([operator.sub, operator.isub], "sub", real="fsub")
_define([operator.mul, operator.imul], "mul", real="fmul")
_define([operator.and_, operator.iand], "and_")
_define([operator.or_, operator.ior], "or_")
_define([operator.xor, operator.ixor], "xor")
_define([operator.lshift], "shl")
_define([operator.rshift], "lshr", signed="ashr")
_define([operator.eq], "==")
_define([operator.ne], "!=")
_define([operator.lt], "<")
_define([operator.le], "<=")
_define([operator.gt], ">")
_define([operator.ge], ">=")
