"""Compiling users' functions: safely, with short errors, and once for each fingerprint.

A kernel takes them as a *token*, whose type is named by their fingerprint. So it is compiled around
them, and cached, as it would be for any other type.
"""

import builtins
import copy
import dis
import linecache
import re
import textwrap
import traceback
import types as python_types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numba import extending, types
from numba.core.registry import CPUDispatcher
from numba.core.typeinfer import CallConstraint
from numba.core.typing.templates import make_concrete_template

from fastcore._core import libraries, source
from fastcore._core.compiler.cache import TRUSTED, KernelCache, cache_folder, name_for_user_code
from fastcore._core.compiler.jit import AS_CALLEE, NUMBERS, has_users_extensions, is_jitable
from fastcore._core.compiler.simd import Typed, intrinsic
from fastcore._core.fingerprint import closure_of

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_FUNCTIONS = re.compile(r"Function\(<(?:built-in function|function|bound method) (\S+).*?>\)")
_SEALED = re.compile(r"\w+#[0-9a-f]{12}")
_IN_PLAIN_WORDS = {
    "Cannot unify set of positions and set of positions for": (
        "view.held keeps an order of its own, so it cannot share a variable with another set:"
    ),
    "function _if_suited.<locals>.choose": "this method, which only view.held has,",
    ">>> choose(set of positions": ">>> (set of positions",
    "Cannot determine Numba type of <class 'function'>": "a function of another file needs @njit",
    "function _declare.<locals>.look_up": "this method, which takes no keywords,",
}
_HEADINGS = ("Failed in ", "- Resolution failure ")
_MOST_CHARACTERS = 200
_UNCHECKED = {"flat", "as_strided", "ctypes", "nditer"}
"""Ways into an array for which Numba checks neither the bounds nor whether it is read-only."""
_OWN_GENERATORS = {"numba_get_np_random_state", "numba_get_py_random_state"}
"""What compiled code calls for `numpy.random` and `random`, under whatever name it has them."""


class UserCode:
    """Some functions of a user's, ready to compile. Get one from `of`."""

    _by_name: ClassVar[dict[str, "UserCode"]] = {}

    def __init__(self, name: str, functions: Sequence[Any]) -> None:
        self._name, self.functions = name, list(map(CheckedCopies(name).of, functions))
        self.token = np.zeros(1, [(name, np.int8)])[0]
        """What kernels take: a record whose one field has the name."""
        for function in self.functions:
            function._cache = KernelCache(cache_folder(), function.py_func)

    @classmethod
    def of(cls, functions: Sequence[Any], identity: str, *, is_saved: bool) -> "UserCode":
        """Return the one for all functions with this identity, such as their fingerprint now."""
        name = name_for_user_code(identity, is_saved and not has_users_extensions())
        return cls._by_name.get(name) or cls._by_name.setdefault(name, cls(name, functions))

    def forget(self) -> None:
        """Let the next functions with this identity start afresh, so errors quote their lines."""
        self._by_name.pop(self._name, None)

    @classmethod
    def of_type(cls, token: Any) -> "UserCode":
        """Return the one whose token has this type."""
        (name,) = token.fields
        return cls._by_name[name]


def calls_user_code(choose: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function for kernels from one that takes Numba's types and returns a function.

    Unlike a kernel, that function counts references, as the user's may allocate.
    """
    extending.overload(choose, {**AS_CALLEE, "_nrt": True}, strict=False)(choose)
    return choose


@dataclass(frozen=True)
class _Declared:
    """The signatures in a decorator, such as ``@njit("uint8(int64)")``."""

    signatures: list[Any]

    @classmethod
    def by(cls, function: Any) -> "_Declared | None":
        is_lazy = getattr(function, "_can_compile", True)
        return None if is_lazy else cls(function.nopython_signatures)

    def __fingerprint__(self) -> object:
        return list(map(str, self.signatures))


class _AsDeclared(CPUDispatcher):  # type: ignore[misc]
    """Converts numbers as the function's signature says, and takes read-only arrays too."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        parameters, given = self._compiler.fold_argument_types(args, kws)
        writable = [x.copy(readonly=False) if isinstance(x, types.Array) else x for x in given]
        cases = self.py_func.declared.signatures
        if not (declared := self.typingctx.resolve_overload(self.py_func, cases, writable, {})):
            return super().get_call_template(args, kws)
        taken = [x if _is_numeric(x) else y for x, y in zip(declared.args, given, strict=True)]
        returned = declared.return_type
        self.compile(returned(*taken) if _is_numeric(returned) else tuple(taken))
        case = self.overloads[tuple(taken)].signature
        return make_concrete_template(self.__name__, self.__name__, [case]), parameters, given, {}


def _is_numeric(kind: Any) -> bool:
    return all(map(_is_numeric, kind)) if isinstance(kind, types.BaseTuple) else kind in NUMBERS


class CheckedCopies:
    """Makes jitted copies of plain or jitted functions, in which every index is checked.

    Numba checks only the function that asks for it, so the functions that it calls are copied too.
    The copies keep the values that their variables have now. With a `name` they are for a
    `UserCode`: they go by that name in compiled code, and have their own copies of arrays.
    """

    def __init__(self, name: str = "") -> None:
        self._name, self._done = name, dict[object, Any]()
        self.met_an_exception = False
        """Whether they name an exception class that is not built in.

        Compiled code goes on raising the class that it met first, so it cannot then be shared.
        """

    def of(self, function: Callable[..., Any]) -> Any:
        """Return the copy of a function."""
        if function in self._done:
            return self._done[function]
        plain: Any = getattr(function, "py_func", function)
        _refuse_unchecked(plain.__code__)
        _refuse_undefined(plain)
        used = {each for code in source.nested(plain.__code__) for each in code.co_names}
        stand_in = partial(self._stand_in, plain.__globals__, used, {})
        defaults = stand_in(plain.__defaults__)
        if function in self._done:  # A function among its defaults calls it.
            return self._done[function]
        names: dict[str, Any] = {"__name__": __name__ if self._name else plain.__module__}
        cells = tuple(python_types.CellType() for _ in plain.__closure__ or ())
        twin = python_types.FunctionType(plain.__code__, names, None, defaults, cells)
        self._done[function] = self._jitted_like(function, twin)
        for each in sorted(used & plain.__globals__.keys()):
            names[each] = stand_in(plain.__globals__[each])
        for cell, given in zip(cells, plain.__closure__ or (), strict=True):
            cell.cell_contents = stand_in(given.cell_contents)
        return self._done[function]

    def _jitted_like(self, function: Any, twin: Any) -> Any:
        options = {"nopython": True, "boundscheck": True, "forceinline": True}
        theirs = getattr(function, "targetoptions", {})
        options |= {each: theirs[each] for each in ("fastmath", "error_model") if each in theirs}
        if self._name:
            twin.__qualname__ = f"{self._name}_{len(self._done)}"
            options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": True}
        plain = getattr(function, "py_func", function)
        if declared := getattr(plain, "declared", None) or _Declared.by(function):
            twin.declared = declared
        dispatcher = _AsDeclared if declared else CPUDispatcher
        return dispatcher(twin, dict(getattr(function, "locals", {})), options)

    def _stand_in(
        self, home: object, used: set[str], modules: dict[object, object], value: object
    ) -> Any:
        """Return what a copy reads in place of a value.

        The original has the globals `home` and the names `used`. `modules` holds their stand-ins.
        """
        stand_in = partial(self._stand_in, home, used, modules)
        is_neighbour = getattr(value, "__globals__", None) is home
        if callable(value) and (is_neighbour or _is_users_kernel(value)):
            return self.of(value)
        if isinstance(value, tuple) and not _is_table_of_pointers(value):
            return getattr(type(value), "_make", tuple)(map(stand_in, value))
        if isinstance(value, np.ndarray | np.void):
            return copy.deepcopy(value) if self._name else value
        if isinstance(value, python_types.ModuleType) and not libraries.is_known_by_name(value):
            if value not in modules:
                module = modules[value] = python_types.ModuleType(f"checked {value.__name__}")
                members = {each: member for each, member in vars(value).items() if each in used}
                vars(module).update({each: stand_in(member) for each, member in members.items()})
            return modules[value]
        self.met_an_exception |= isinstance(value, type) and issubclass(value, BaseException)
        return value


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


def _is_table_of_pointers(values: tuple[Any, ...]) -> bool:
    """Say whether Numba takes a tuple for addresses of machine code, which no copy has yet."""
    return len(values) > 1 and all(extending.is_jitted(x) and len(x.overloads) == 1 for x in values)


def _is_users_kernel(value: Any) -> bool:
    is_compiled = extending.is_jitted(value) or is_jitable(value)
    return is_compiled and libraries.package_of(value) not in TRUSTED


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
        report = _SEALED.sub("set of positions", report)
        for words, plainer in _IN_PLAIN_WORDS.items():
            report = report.replace(words, plainer)
        place = _place(report, function.__code__)
        raise ValueError(f"{what} cannot be compiled: {_cause(report)} ({place}). {hint}") from None
    code = function.overloads[arguments].library._get_module_for_linking()
    if any(called.name in _OWN_GENERATORS for called in code.functions):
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


def _borrowing(readonly: bool) -> Callable[..., Any]:
    def view(_: Any, array: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            parts = context.make_array(array)(context, builder, args[0])
            parts.meminfo, parts.parent = parts.meminfo.type(None), parts.parent.type(None)
            return parts._getvalue()

        return array.copy(readonly=readonly)(array), emit

    return intrinsic(view)


borrowed, read_only = _borrowing(readonly=False), _borrowing(readonly=True)
"""Views of an array that count no references, which would cost more than most users' functions."""
