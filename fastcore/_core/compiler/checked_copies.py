"""Copies of users' functions, which check every index and keep the values that they read."""

import builtins
import copy
import dis
import linecache
import pkgutil
import types as python_types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numba import extending, types
from numba.core.ccallback import CFunc
from numba.core.imputils import lower_constant
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import make_concrete_template
from numba.experimental.function_type import FunctionModel
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc.ufunc_base import UfuncBase

from fastcore._core import libraries, source
from fastcore._core.compiler.cache import TRUSTED
from fastcore._core.compiler.jit import NUMBERS, is_jitable
from fastcore._core.fingerprint import closure_of

_UNCHECKED = {"flat", "as_strided", "ctypes", "nditer"}
"""Ways into an array for which Numba checks neither the bounds nor whether it is read-only."""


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


class _Pointer(types.FunctionType):  # type: ignore[misc]
    """The type of the functions in a tuple that have one declared signature.

    Numba's own would call them by way of C, which drops any error that they raise.
    """


extending.register_model(_Pointer)(FunctionModel)


@lower_constant(_Pointer)  # type: ignore[untyped-decorator]
def _link_pointer(context: Any, builder: Any, pointer: Any, function: Any) -> Any:
    return context.cast(builder, context.get_dummy_value(), types.Dispatcher(function), pointer)


class _AsDeclared(CPUDispatcher):  # type: ignore[misc]
    """Converts numbers as the function's signature says, and takes read-only arrays too."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        parameters, given = self._compiler.fold_argument_types(args, kws)
        writable = list(map(_writable, given))
        cases = self.py_func.declared.signatures
        if not (declared := self.typingctx.resolve_overload(self.py_func, cases, writable, {})):
            return super().get_call_template(args, kws)
        taken = [x if _is_numeric(x) else y for x, y in zip(declared.args, given, strict=True)]
        returned = declared.return_type
        self.compile(returned(*taken) if _is_numeric(returned) else tuple(taken))
        case = self.overloads[tuple(taken)].signature
        return make_concrete_template(self.__name__, self.__name__, [case]), parameters, given, {}

    def get_function_type(self) -> Any:
        cases = self.py_func.declared.signatures
        return _Pointer(*cases) if len(cases) == 1 else None


def _writable(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        return types.BaseTuple.from_types(list(map(_writable, kind)), named)
    return kind.copy(readonly=False) if isinstance(kind, types.Array) else kind


def _is_numeric(kind: Any) -> bool:
    return all(map(_is_numeric, kind)) if isinstance(kind, types.BaseTuple) else kind in NUMBERS


class _Excerpt(python_types.ModuleType):
    """What copies read in place of a user's module: the members that they use.

    Its name is ``checked`` and the module's. With no file, it could else pass for one of Python's.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        """Send the members last, as they may lead back here, and machine code by its name."""
        *_, module = self.__name__.split()
        members = {
            name: _Imported(f"{module}:{name}") if isinstance(x, CFunc | JitClassType) else x
            for name, x in vars(self).items()
        }
        return type(self), (self.__name__,), members


@dataclass(frozen=True)
class _Imported:
    """Unpickles as the object with this name."""

    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self.name,)


class CheckedCopies:
    """Makes jitted copies of plain or jitted functions, in which every index is checked.

    Numba checks only the function that asks for it, so the functions that it calls are copied too.
    The copies keep the values that their variables have now. With a `name` they are for a
    `UserCode`: they go by that name in compiled code, and have their own copies of arrays.
    """

    def __init__(self, name: str = "") -> None:
        self._name, self._done, self._used = name, dict[object, Any](), set[str]()
        self._excerpts: dict[python_types.ModuleType, _Excerpt] = {}
        self._handed_on: dict[python_types.ModuleType, object] = {}
        """The modules that are used as values, each with the globals among which it was found."""
        self.can_share_code = True
        """Whether all that they use shows in their fingerprint."""

    def of(self, functions: Sequence[Callable[..., Any]]) -> tuple[Any, ...]:
        """Return the copies of functions."""
        copies = tuple(map(self._copy, functions))
        while missing := [  # Any copy may be handed such a module, and read any name that it has.
            (home, module, [name])
            for module, home in self._handed_on.items()
            for name in vars(module)
            if name in self._used and name not in vars(self._excerpts[module])
        ]:
            for each in missing:
                self._stand_in(*each)
        return copies

    def _copy(self, function: Callable[..., Any]) -> Any:
        if function in self._done:
            return self._done[function]
        plain: Any = getattr(function, "py_func", function)
        _refuse_unchecked(plain.__code__)
        _refuse_undefined(plain)
        self._used.update(each for code in source.nested(plain.__code__) for each in code.co_names)
        stand_in = partial(self._stand_in, plain.__globals__)
        defaults = stand_in(plain.__defaults__)
        if function in self._done:  # A function among its defaults calls it.
            return self._done[function]
        names: dict[str, Any] = {"__name__": __name__ if self._name else plain.__module__}
        cells = {each: python_types.CellType() for each in plain.__code__.co_freevars}
        twin = python_types.FunctionType(plain.__code__, names, None, defaults, (*cells.values(),))
        self._done[function] = self._jitted_like(function, twin)
        closure = closure_of(plain)
        for name, attributes, is_global in source.reads(plain.__code__):
            if not is_global:
                cells[name].cell_contents = stand_in(closure[name], attributes)
            elif name in plain.__globals__:
                names[name] = stand_in(plain.__globals__[name], attributes)
        return self._done[function]

    def _jitted_like(self, function: Any, twin: Any) -> Any:
        options = {"nopython": True, "boundscheck": True, "forceinline": True}
        theirs = getattr(function, "targetoptions", {})
        options |= {each: theirs[each] for each in ("fastmath", "error_model") if each in theirs}
        if self._name:
            twin.__qualname__ = f"{self._name}_{len(self._done)}"
            options |= {"no_cpython_wrapper": True, "_nrt": True}
        plain = getattr(function, "py_func", function)
        if declared := getattr(plain, "declared", None) or _Declared.by(function):
            twin.declared = declared
        dispatcher = _AsDeclared if declared else CPUDispatcher
        return dispatcher(twin, dict(getattr(function, "locals", {})), options)

    def _stand_in(self, home: object, value: object, attributes: Sequence[str] = ()) -> Any:
        """Return what a copy reads in place of a value, whose reader has the globals `home`.

        `attributes` are those that it then takes, one of the other.
        """
        is_neighbour = getattr(value, "__globals__", None) is home
        if callable(value) and (is_neighbour or _is_users_kernel(value)):
            return self._copy(value)
        if isinstance(value, tuple):
            members = (self._stand_in(home, each) for each in value)
            return getattr(type(value), "_make", tuple)(members)
        if isinstance(value, np.ndarray | np.void):
            return _frozen(value) if self._name else value
        if isinstance(value, python_types.ModuleType) and not libraries.is_known_by_name(value):
            return self._excerpt(home, value, attributes)
        self.can_share_code &= not _escapes_fingerprints(value)
        return value

    def _excerpt(
        self, home: object, module: python_types.ModuleType, attributes: Sequence[str]
    ) -> _Excerpt:
        excerpt = self._excerpts.setdefault(module, _Excerpt(f"checked {module.__name__}"))
        if not attributes:
            self._handed_on[module] = home
        elif (name := attributes[0]) in vars(module):
            setattr(excerpt, name, self._stand_in(home, vars(module)[name], attributes[1:]))
        return excerpt


def _frozen(value: np.ndarray[Any, Any] | np.void) -> Any:
    """Numba compiles a write to a default array, or to one in a named tuple, and then drops it."""
    twin = copy.deepcopy(value)
    twin.setflags(write=False)
    return twin


def _escapes_fingerprints(value: object) -> bool:
    """Machine code has the values that it was compiled with, and raises the class that it met."""
    if isinstance(value, type) and issubclass(value, BaseException):
        return libraries.package_of(value) != "builtins"
    return isinstance(value, UfuncBase | CFunc | JitClassType)


def _refuse_unchecked(function: python_types.CodeType) -> None:
    for code in source.nested(function):
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _UNCHECKED:
                place = quoted(code, step.positions and step.positions.lineno)
                raise ValueError(f"{step.argval} cannot be used, as it is not checked ({place})")


def _refuse_undefined(function: python_types.FunctionType) -> None:
    for name, _, is_global in source.reads(function.__code__):
        scopes = (function.__globals__, vars(builtins)) if is_global else (closure_of(function),)
        if not any(name in scope for scope in scopes):
            raise ValueError(
                f"{name} is not defined yet, and {function.__name__} needs its value now "
                f"({quoted(function.__code__, None)}); define it before making the strategy"
            )


def _is_users_kernel(value: Any) -> bool:
    is_compiled = extending.is_jitted(value) or is_jitable(value)
    return is_compiled and libraries.package_of(value) not in TRUSTED


def quoted(code: python_types.CodeType, number: int | None) -> str:
    """Return a line of a function's file, by default its first, with its place."""
    number = number or code.co_firstlineno
    line = linecache.getline(code.co_filename, number).strip()
    return f"{code.co_filename}, line {number}" + (f": {line}" if line else "")
