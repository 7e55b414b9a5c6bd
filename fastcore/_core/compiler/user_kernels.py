"""Compiling users' functions: safely, with short errors, and once for each fingerprint.

A kernel takes them as a *token*, whose type is named by their fingerprint. So it is compiled around
them, and cached, as it would be for any other type.
"""

import re
import textwrap
import traceback
import types as python_types
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numba import extending
from numba.core.typeinfer import CallConstraint

from fastcore._core.compiler.cache import KernelCache, cache_folder, name_for_user_code
from fastcore._core.compiler.checked_copies import CheckedCopies, quoted
from fastcore._core.compiler.jit import AS_CALLEE, has_users_extensions
from fastcore._core.compiler.simd import Typed, intrinsic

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
_OWN_GENERATORS = {"numba_get_np_random_state", "numba_get_py_random_state"}
"""What compiled code calls for `numpy.random` and `random`, under whatever name it has them."""


class UserCode:
    """Some functions of a user's, ready to compile. Get one from `of`."""

    _by_name: ClassVar[dict[str, "UserCode"]] = {}

    def __init__(self, name: str, functions: Sequence[Any]) -> None:
        self._name, self.functions = name, CheckedCopies(name).of(functions)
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
    return quoted(code, int(named[1]) if named else None)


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
