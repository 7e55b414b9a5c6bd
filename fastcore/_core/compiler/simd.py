"""Short vectors for kernels, held in registers.

A vector is a fixed number of *lanes* of one type. The operators ``+ - * /``, the comparisons, and
for integers ``& | ^ << >>``, work lane by lane. A scalar operand is converted to the lanes'
type, so nothing widens, and integers wrap round. A comparison gives a *mask*, a vector of booleans.

All but `deposit` is target-independent LLVM, which maps a vector onto as many AVX-512, AVX2,
SSE or NEON registers as it needs. Lane counts must be compile-time constants.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray

LINE = 64
"""The bytes in a cache line."""

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
REGISTER = 64 if "+avx512bw" in _FEATURES else 32 if "+avx2" in _FEATURES else 16
"""The bytes in a vector register. LLVM takes a wider mask apart if it outlives a branch or loop."""

Vector: TypeAlias = Any
Typed: TypeAlias = tuple[Any, Callable[..., Any]] | None
_Scalar = TypeVar("_Scalar", bound=np.generic)


def aligned(shape: tuple[int, ...], dtype: type[_Scalar] | np.dtype[_Scalar]) -> NDArray[_Scalar]:
    """Allocate zeros that start on a cache line, so that no vector straddles two. For Python."""
    room = np.zeros(math.prod(shape) * np.dtype(dtype).itemsize + LINE, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(room.data))  # `room.ctypes` is far slower.
    return np.ndarray(shape, dtype, room, -address % LINE)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@extending.register_model(_VectorType)
class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def intrinsic(typer: Callable[..., Typed]) -> Callable[..., Any]:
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


def _as_vectors(context: Any, builder: Any, signature: Any, args: Any, wanted: _VectorType) -> Any:
    """Emit every argument of a call as a vector."""
    typed = zip(args, signature.args, strict=True)
    return [_as_vector(context, builder, value, given, wanted) for value, given in typed]


def _shared_type(left: Any, right: Any) -> _VectorType | None:
    """Return the one vector type among two operands, if there is just one."""
    vectors = {side for side in (left, right) if isinstance(side, _VectorType)}
    return vectors.pop() if len(vectors) == 1 else None


def _is_contiguous(array: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C"


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: _VectorType) -> Any:
    """Emit a pointer to the vector of a `load` or `store`, checking bounds if Numba does."""
    row_type, start_type, _ = signature.args
    given_row, given_start, _ = args
    row = context.make_array(row_type)(context, builder, given_row)
    start = context.cast(builder, given_start, start_type, types.intp)
    if context.enable_boundscheck:
        for index in start, builder.add(start, start.type(vector.lanes - 1)):
            cgutils.do_boundscheck(context, builder, index, row.nitems)
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(row.data, [start]), pointer)


@intrinsic
def keep_out_of_line(_: Any) -> Typed:
    """Have the kernel that calls this never inlined, so that its set-up stays out of hot paths."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.function.attributes.discard("alwaysinline")
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()

    return types.none(), emit


@intrinsic
def assume_no_overlap(_: Any) -> Typed:
    """Promise that what this kernel writes through one array or record is reached through no other.

    It is C's ``restrict`` on every argument, and lets values stay in registers across stores.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for argument in context.call_conv.get_arguments(builder.function):
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")
        return context.get_dummy_value()

    return types.none(), emit


def rarely(condition: bool) -> bool:
    """Return a condition that is seldom true. In a kernel, the other branch gets the registers."""
    return condition


@extending.overload(rarely, inline="always", strict=False)  # type: ignore[untyped-decorator]
def _rarely_in_kernels(condition: Any) -> Any:
    return lambda condition: _expect_false(condition)


@intrinsic
def _expect_false(_: Any, condition: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(1), [ir.IntType(1)] * 2)
        expect = cgutils.get_or_insert_function(builder.module, shape, "llvm.expect.i1")
        return builder.call(expect, [args[0], cgutils.false_bit])

    return types.boolean(types.boolean), emit


@intrinsic
def load(_: Any, row: Any, start: Any, lanes: Any) -> Typed:
    """Read ``row.flat[start : start + lanes]`` from a contiguous array; None is a cache line."""
    if not _is_contiguous(row):
        return None
    if isinstance(lanes, types.IntegerLiteral):
        vector = _VectorType(row.dtype, lanes.literal_value)
    elif isinstance(lanes, types.NoneType):
        vector = _VectorType(row.dtype, 8 * LINE // row.dtype.bitwidth)
    else:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector), align=1)

    return vector(row, start, lanes), emit


@intrinsic
def store(_: Any, row: Any, start: Any, vector: Any) -> Typed:
    """Write a vector to a contiguous array of its type, from ``row.flat[start]`` on."""
    if not _is_contiguous(row) or row.dtype != vector.dtype:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        *_, lanes = args
        builder.store(lanes, _address(context, builder, signature, args, vector), align=1)
        return context.get_dummy_value()

    return types.none(row, start, vector), emit


@intrinsic
def full(_: Any, lanes: Any, value: Any, dtype: Any) -> Typed:
    """Make a vector with `value` in every lane."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = _VectorType(dtype.instance_type, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _, scalar, _ = args
        return _as_vector(context, builder, scalar, value, vector)

    return vector(lanes, value, dtype), emit


@intrinsic
def arange(_: Any, lanes: Any, dtype: Any) -> Typed:
    """Make the vector 0, 1, ..., lanes - 1."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = _VectorType(dtype.instance_type, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_value_type(vector)(list(range(vector.lanes)))

    return vector(lanes, dtype), emit


@intrinsic
def astype(_: Any, vector: Any, dtype: Any) -> Typed:
    """Convert unsigned lanes, or a mask, to another integer type; narrowing keeps the low bits."""
    result = _VectorType(dtype.instance_type, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes, _ = args
        wanted = context.get_value_type(result)
        if wanted.element.width > lanes.type.element.width:
            return builder.zext(lanes, wanted)
        return builder.trunc(lanes, wanted)

    return result(vector, dtype), emit


@intrinsic
def reinterpret(_: Any, vector: Any, dtype: Any) -> Typed:
    """Read the bits of each lane as another type of the same width."""
    result = _VectorType(dtype.instance_type, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(vector, dtype), emit


@intrinsic
def where(_: Any, mask: Any, yes: Any, no: Any) -> Typed:
    """Choose `yes` in the lanes where the mask holds, else `no`. One of them may be a scalar."""
    vector = _shared_type(yes, no)
    if vector is None:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        holds, if_so, if_not = args
        return builder.select(
            holds,
            _as_vector(context, builder, if_so, yes, vector),
            _as_vector(context, builder, if_not, no, vector),
        )

    return vector(mask, yes, no), emit


def _lane_numbers(numbers: list[int]) -> Any:
    return ir.VectorType(ir.IntType(32), len(numbers))(numbers)


@intrinsic
def interleave(_: Any, left: Any, right: Any) -> Typed:
    """Make a vector twice as long: ``left[0], right[0], left[1], right[1], ...``."""
    order = [side + lane for lane in range(left.lanes) for side in (0, left.lanes)]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.shuffle_vector(*args, _lane_numbers(order))

    return _VectorType(left.dtype, len(order))(left, left), emit


@intrinsic
def interleave_fours(_: Any, left: Any, right: Any) -> Typed:
    """Interleave every four lanes on their own, which is far cheaper than `interleave`.

    Return a vector with the first half of each result, and one with the second.
    """
    lanes = left.lanes
    lows = [start + lane for start in range(0, lanes, 4) for lane in (0, lanes, 1, lanes + 1)]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        orders = lows, [lane + 2 for lane in lows]
        halves = [builder.shuffle_vector(*args, _lane_numbers(order)) for order in orders]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(left, 2)(left, left), emit


@intrinsic
def every_other(_: Any, vector: Any, start: Any) -> Typed:
    """Return ``vector[start::2]``, for a constant `start` of 0 or 1."""
    if not isinstance(start, types.IntegerLiteral):
        return None
    order = list(range(start.literal_value, vector.lanes, 2))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.shuffle_vector(args[0], args[0], _lane_numbers(order))

    return _VectorType(vector.dtype, len(order))(vector, start), emit


@intrinsic
def swap_middles(_: Any, vector: Any) -> Typed:
    """Exchange the second and third of every four lanes."""
    order = [start + lane for start in range(0, vector.lanes, 4) for lane in (0, 2, 1, 3)]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.shuffle_vector(args[0], args[0], _lane_numbers(order))

    return vector(vector), emit


@intrinsic
def swapped_product(_: Any, vector: Any, factor: Any) -> Typed:
    """Multiply uint32 lanes. Return the high and the low halves, each as after `swap_middles`.

    Processors multiply the even lanes apart from the odd, and that is the cheapest way to merge.
    """
    lanes, wide = vector.lanes, _VectorType(types.uint64, vector.lanes // 2)
    lows = [start + lane for start in range(0, lanes, 4) for lane in (0, 2, lanes, lanes + 2)]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = builder.bitcast(args[0], context.get_value_type(wide))
        even = builder.and_(pairs, pairs.type([2**32 - 1] * wide.lanes))
        odd = builder.lshr(pairs, pairs.type([32] * wide.lanes))
        by = _as_vector(context, builder, args[1], factor, wide)
        products = [builder.bitcast(builder.mul(part, by), args[0].type) for part in (even, odd)]
        orders = [lane + 1 for lane in lows], lows
        halves = [builder.shuffle_vector(*products, _lane_numbers(order)) for order in orders]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(vector, 2)(vector, factor), emit


@intrinsic
def count(_: Any, mask: Any) -> Typed:
    """Count the lanes where a mask of at most 64 lanes holds."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (holds,) = args
        bits = builder.bitcast(holds, ir.IntType(mask.lanes))
        return builder.ctpop(builder.zext(bits, ir.IntType(64)))

    return types.int64(mask), emit


@intrinsic
def bits(_: Any, mask: Any) -> Typed:
    """Pack a mask of at most 64 lanes into an int64, with the first lane as the lowest bit."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.lanes)), ir.IntType(64))

    return types.int64(mask), emit


@intrinsic
def ones_in(_: Any, number: Any) -> Typed:
    """Count the bits of a number that are 1."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), emit


@intrinsic
def lowest_bit(_: Any, number: Any) -> Typed:
    """Return the place of the lowest 1 in a number that is not 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), emit


@intrinsic
def deposit(_: Any, number: Any, mask: Any) -> Typed:
    """Spread the lowest bits of a number over the 1s of a mask, in order: x86's ``pdep``."""

    def one_by_one(number: int, mask: int) -> int:
        spread = 0
        while mask:
            spread |= mask & -mask & -(number & 1)
            number, mask = number >> 1, mask & mask - 1
        return spread

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if "+bmi2" not in _FEATURES:
            return context.compile_internal(builder, one_by_one, signature, args)
        shape = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
        pdep = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, args)

    return types.int64(types.int64, types.int64), emit


def _call_on_reals(builder: Any, name: str, vector: _VectorType, args: Any) -> Any:
    """Emit a call to one of LLVM's functions of floating-point vectors."""
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    name = f"llvm.{name}.v{vector.lanes}f{vector.dtype.bitwidth}"
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


@intrinsic
def floor(_: Any, vector: Any) -> Typed:
    """Round floating-point lanes down."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call_on_reals(builder, "floor", vector, args)

    return vector(vector), emit


@intrinsic
def multiply_add(_: Any, vector: Any, factor: Any, term: Any) -> Typed:
    """Return ``vector * factor + term``, rounded once on processors where that is faster."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = _as_vectors(context, builder, signature, args, vector)
        return _call_on_reals(builder, "fmuladd", vector, operands)

    return vector(vector, factor, term), emit


@intrinsic
def high_product(_: Any, left: Any, right: Any) -> Typed:
    """Multiply unsigned numbers and keep the half that ``*`` drops. `left` may be a scalar too."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, second = args
        if isinstance(left, _VectorType):
            bits = left.dtype.bitwidth
            wide = ir.VectorType(ir.IntType(2 * bits), left.lanes)
            shift = wide([bits] * left.lanes)
            second = _as_vector(context, builder, second, right, left)
        else:
            wide = ir.IntType(2 * left.bitwidth)
            shift = wide(left.bitwidth)
            second = context.cast(builder, second, right, left)
        product = builder.mul(builder.zext(first, wide), builder.zext(second, wide))
        return builder.trunc(builder.lshr(product, shift), first.type)

    return left(left, right), emit


def _is_signed(vector: _VectorType) -> bool:
    return isinstance(vector.dtype, types.Integer) and vector.dtype.signed


def _mask_type(left: Any, right: Any) -> _VectorType | None:
    vector = _shared_type(left, right)
    return None if vector is None else _VectorType(types.boolean, vector.lanes)


def _register(symbol: Any, result_type: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Teach Numba an operator between two vectors, or a vector and a scalar."""
    extending.type_callable(symbol)(lambda _: result_type)
    extending.lower_builtin(symbol, _VectorType, _VectorType)(emit)
    extending.lower_builtin(symbol, _VectorType, types.Number)(emit)
    extending.lower_builtin(symbol, types.Number, _VectorType)(emit)


def _define_operator(
    symbols: list[Any], unsigned: str, *, signed: str = "", real: str = ""
) -> None:
    """Give vectors an operator, as the LLVM instruction for each kind of lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = signature.return_type
        if isinstance(vector.dtype, types.Float):
            instruction = real
        elif signed and _is_signed(vector):
            instruction = signed
        else:
            instruction = unsigned
        left, right = _as_vectors(context, builder, signature, args, vector)
        return getattr(builder, instruction)(left, right)

    for symbol in symbols:
        _register(symbol, _shared_type, emit)


def _define_comparison(symbol: Any, sign: str) -> None:
    """Give vectors a comparison."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = cast(_VectorType, _shared_type(*signature.args))
        compare = builder.icmp_signed if _is_signed(vector) else builder.icmp_unsigned
        if isinstance(vector.dtype, types.Float):
            compare = builder.fcmp_ordered
        return compare(sign, *_as_vectors(context, builder, signature, args, vector))

    _register(symbol, _mask_type, emit)


_define_operator([operator.add, operator.iadd], "add", real="fadd")
_define_operator([operator.sub, operator.isub], "sub", real="fsub")
_define_operator([operator.mul, operator.imul], "mul", real="fmul")
_define_operator([operator.truediv], "udiv", signed="sdiv", real="fdiv")
_define_operator([operator.and_, operator.iand], "and_")
_define_operator([operator.or_, operator.ior], "or_")
_define_operator([operator.xor, operator.ixor], "xor")
_define_operator([operator.lshift], "shl")
_define_operator([operator.rshift], "lshr", signed="ashr")
_define_comparison(operator.eq, "==")
_define_comparison(operator.ne, "!=")
_define_comparison(operator.lt, "<")
_define_comparison(operator.le, "<=")
_define_comparison(operator.gt, ">")
_define_comparison(operator.ge, ">=")
