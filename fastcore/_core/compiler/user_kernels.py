"""Compiling users' functions, safely and with short errors, and calling them by their addresses.

So a kernel can call a user's function and still be cached like any other, and a new function costs
only its own compilation. An address means nothing in another process.

Numba's own `FunctionType` would not serve: in a struct it drops the function's exceptions, and
converting one for each call of a kernel takes a few hundred microseconds.
"""

import builtins
import dis
import linecache
import re
import textwrap
import traceback
import types as python_types
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numba
from numba import extending, types
from numba.core import cgutils
from numba.core.typeinfer import CallConstraint

from fastcore._core import libraries, source
from fastcore._core.compiler.jit import jit_enabled
from fastcore._core.compiler.simd import Typed, intrinsic
from fastcore._core.fingerprint import closure_of

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_FUNCTIONS = re.compile(r"Function\(<(?:built-in function|function|bound method) (\S+).*?>\)")
_HEADINGS = ("Failed in ", "- Resolution failure ")
_MOST_CHARACTERS = 200
_UNCHECKED = {"flat", "as_strided", "ctypes", "nditer"}
"""Ways into an array for which Numba checks neither the bounds nor whether it is read-only."""
_OWN_GENERATORS = re.compile(r"@numba_get_(np|py)_random_state\b")
"""What compiled code calls for `numpy.random` and `random`, under whatever name it has them."""


def bounds_checked_copy(function: Callable[..., Any], done: dict[object, Any] | None = None) -> Any:
    """Make a jitted copy of a plain or jitted function, in which every index is checked.

    Numba checks only the function that asks for it, so the functions that it calls are copied too.
    The copies keep the values that their variables have now.
    """
    done = {} if done is None else done
    if function in done:
        return done[function]
    plain: Any = getattr(function, "py_func", function)
    _refuse_unchecked(plain.__code__)
    _refuse_undefined(plain)
    names: dict[str, Any] = {"__name__": plain.__module__}
    cells = tuple(python_types.CellType() for _ in plain.__closure__ or ())
    copy = python_types.FunctionType(plain.__code__, names, None, plain.__defaults__, cells)
    options = {"locals": getattr(function, "locals", {}), "boundscheck": True, "forceinline": True}
    theirs = getattr(function, "targetoptions", {})
    options |= {name: theirs[name] for name in ("fastmath", "error_model") if name in theirs}
    with jit_enabled():
        done[function] = numba.njit(copy, **options)
    used = {name for code in source.nested(plain.__code__) for name in code.co_names}
    modules: dict[object, python_types.ModuleType] = {}

    def stand_in(value: object) -> object:
        """Replace a function that is called by its copy, and a module by one that holds copies."""
        is_neighbour = getattr(value, "__globals__", None) is plain.__globals__
        if callable(value) and (is_neighbour or _is_users_kernel(value)):
            return bounds_checked_copy(value, done)
        if not isinstance(value, python_types.ModuleType) or libraries.is_known_by_name(value):
            return value
        if value not in modules:
            module = modules[value] = python_types.ModuleType(f"checked {value.__name__}")
            members = {name: member for name, member in vars(value).items() if name in used}
            vars(module).update({name: stand_in(member) for name, member in members.items()})
        return modules[value]

    names |= {name: stand_in(plain.__globals__[name]) for name in used & plain.__globals__.keys()}
    for cell, given in zip(cells, plain.__closure__ or (), strict=True):
        cell.cell_contents = stand_in(given.cell_contents)
    return done[function]


def _refuse_unchecked(function: python_types.CodeType) -> None:
    for code in source.nested(function):
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _UNCHECKED:
                place = _quoted(code, step.positions and step.positions.lineno)
                raise ValueError(f"{step.argval} cannot be used, as it is not checked ({place})")


def _refuse_undefined(function: python_types.FunctionType) -> None:
    for name, _, is_global in source.reads(function.__code__):
        scopes = (function.__globals__, vars(builtins)) if is_global else (closure_of(function),)
        if not any(name in scope for scope in scopes):
            raise ValueError(
                f"{name} is not defined yet, and {function.__name__} needs its value now "
                f"({_quoted(function.__code__, None)}); define it before making the strategy"
            )


def _is_users_kernel(value: Any) -> bool:
    return extending.is_jitted(value) and not value.__module__.startswith("fastcore.")


def compiled_for(
    function: Any, arguments: tuple[Any, ...], what: str, *, names: Mapping[Any, str], hint: str
) -> Any:
    """Compile a jitted function for Numba's types, or say in a few lines why that fails.

    The error calls the types in `names` as the user does, and ends with `hint`.
    """
    try:
        function.compile(arguments)
    except Exception as error:  # Numba's own errors have no one base class.
        report = _FUNCTIONS.sub(r"\1", _COLOURS.sub("", _report(error)))
        for kind, name in names.items():
            report = report.replace(str(kind), name)
        place = _place(report, function.__code__)
        raise ValueError(f"{what} cannot be compiled: {_cause(report)} ({place}). {hint}") from None
    if _OWN_GENERATORS.search(function.overloads[arguments].library.get_llvm_str()):
        raise ValueError(
            f"{what} draws from numpy.random or random, so its results would not follow from the "
            "seed; draw from rng instead"
        )
    return function.overloads[arguments]


def _report(error: Exception) -> str:
    """Return Numba's report. For `+=` on a read-only array it crashes instead of making one."""
    if isinstance(error, AttributeError):
        for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
            if isinstance(call := frame.f_locals.get("self"), CallConstraint):
                return f"this operation is not possible\n{call.loc}"
    return str(error)


def _cause(report: str) -> str:
    """Return the first sentence of Numba's report, which may run to hundreds of lines."""
    lines = [line.strip() for line in report.splitlines() if not line.startswith(_HEADINGS)]
    first, second, *_ = *filter(None, lines), "", ""
    cause, _, _ = (f"{first} {second}" if first.endswith(":") else first).partition(" Raised from")
    return textwrap.shorten(cause, _MOST_CHARACTERS, placeholder=" ...")


def _place(report: str, code: python_types.CodeType) -> str:
    """Quote the first line of the user's file that the report names, or else the function's own."""
    named = re.search(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()(\d+)', report)
    return _quoted(code, int(named[1]) if named else None)


def _quoted(code: python_types.CodeType, number: int | None) -> str:
    number = number or code.co_firstlineno
    line = linecache.getline(code.co_filename, number).strip()
    return f"{code.co_filename}, line {number}" + (f": {line}" if line else "")


def address_of(compiled: Any) -> int:
    """Return the address of a compiled form of a jitted function, for `call_at`."""
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@intrinsic
def call_at(_: Any, address: Any, record: Any) -> Typed:
    """Call a function from a record to an int64. What it raises goes on up."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        shape = convention.get_function_type(types.int64, [record])
        function = builder.inttoptr(args[0], shape.as_pointer())
        status, result = convention.call_function(
            builder, function, types.int64, [record], args[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(address, record), emit


@intrinsic
def array_at(_: Any, address: Any, length: Any, like: Any) -> Typed:
    """Make a 1-D array, of the type of `like`, over memory that something else keeps alive.

    It has no count of references, which would cost more than most users' functions do.
    """
    kind = like.instance_type

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        size = context.get_constant(types.intp, context.get_abi_sizeof(array.data.type.pointee))
        data = builder.inttoptr(args[0], array.data.type)
        context.populate_array(
            array, data=data, shape=[args[1]], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    return kind(types.int64, types.int64, like), emit
