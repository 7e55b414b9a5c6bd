"""The kernel decorator."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import builtin_registry as lowering_registry
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import builtin_registry

from fastcore._core import libraries
from fastcore._core.compiler.cache import TRUSTED, KernelCache, cache_folder
from fastcore._core.compiler.callees import CalleeCompiler

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Casts for kernels, where every machine integer is annotated as `int`. An unsigned index
# spares Numba's test for a negative one; unsigned mixed with signed gives signed.
uint64: Callable[[Any], int] = cast(Any, np.uint64)
int64: Callable[[Any], int] = cast(Any, np.int64)

NUMBERS = numba.types.number_domain | {numba.types.boolean}
"""Numba's types of single numbers."""

_INLINED = {"forceinline": True, "fastmath": False}  # Unless told, a callee has its caller's.
_OPTIONS = {**_INLINED, "error_model": "numpy", "_nrt": False}
AS_CALLEE = {**_OPTIONS, "pipeline_class": CalleeCompiler}
"""How a kernel is compiled for other kernels to call, and every method of a struct."""


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What Python calls. Compiled code that names it gets a callee, which is quicker to compile."""

    def compile(self, signature: object) -> Any:
        with jit_enabled():
            return super().compile(signature)

    @cached_property
    def _callee(self) -> Any:
        with jit_enabled():
            return numba.njit(**AS_CALLEE)(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        return self._callee._numba_type_


def kernel(function: _Function) -> _Function:
    """Compile a function on first use, to run without the GIL.

    A kernel cannot allocate: its caller passes outputs and scratch space. In return arrays
    carry no reference counts, so that slicing is free and threads share no counter. A kernel
    is inlined into any kernel that calls it.
    """
    options = {**_OPTIONS, "nopython": True, "nogil": True, "no_cfunc_wrapper": True}
    compiled = _Kernel(function, {}, options)
    compiled._cache = KernelCache(cache_folder(), function)
    return cast(_Function, compiled)


def jitable(function: _Function) -> _Function:
    """Let kernels call a function, which stays plain Python for everyone else."""
    register = numba.extending.register_jitable(**_INLINED, pipeline_class=CalleeCompiler)
    return cast(_Function, register(function))


@contextmanager
def jit_enabled() -> Iterator[None]:
    """Compile despite NUMBA_DISABLE_JIT. Users set it for their code; ours cannot run without."""
    with global_compiler_lock:
        theirs, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = theirs


def interpreted(compiled: _Function) -> _Function:
    """Return a kernel as plain Python, to run it on integers of any size."""
    return cast(_Function, cast(Any, compiled).py_func)


def jitclass_fields(value: object) -> str | None:
    """If a value is Numba's type for a `jitclass`, return its fields, without any address."""
    if isinstance(value, numba.types.ClassType):
        return re.sub("#[0-9a-f]+", "", str([(name, str(x)) for name, x in value.struct.items()]))
    return None


def jit_settings(jitted: object) -> dict[str, str]:
    """Return the options and declared types by which Numba's decorators change what is computed."""
    options = getattr(jitted, "targetoptions", {})
    settings = {name: options[name] for name in ("fastmath", "error_model") if name in options}
    settings |= getattr(jitted, "locals", {})
    if not getattr(jitted, "_can_compile", True):
        settings["signatures"] = cast(Any, jitted).nopython_signatures
    if getattr(jitted, "_frozen", False):
        settings["signatures"] = cast(Any, jitted).types
    return {name: str(sorted(x) if isinstance(x, set) else x) for name, x in settings.items()}


@lru_cache(maxsize=1)
def _declared_types(declarations: int) -> dict[int, list[Any]]:
    """Index what Numba knows of functions by their ids. The list is long, and only ever grows."""
    by_id: dict[int, list[Any]] = {}
    for declared, kind in builtin_registry.globals[:declarations]:
        by_id.setdefault(id(declared), []).append(kind)
    return by_id


def _overloads(function: object) -> list[Any]:
    kinds = _declared_types(len(builtin_registry.globals)).get(id(function), ())
    found = (getattr(each, "_overload_func", None) for kind in kinds for each in kind.templates)
    return list(filter(None, found))


def overloads_of(function: object) -> list[object]:
    """Return what a user has declared, by `numba.extending.overload`, to stand for a function."""
    return [each for each in _overloads(function) if not each.__module__.startswith("numba.")]


def is_jitable(function: object) -> bool:
    """Say whether `numba.extending.register_jitable` has been applied to a function."""
    return any(each.__qualname__.startswith("register_jitable.") for each in _overloads(function))


def has_users_extensions() -> bool:
    """Say whether a user has taught Numba anything, by `overload`, `lower_builtin` or the like.

    That can change what any function compiles to, and may leave no trace in the result.
    """
    return _has_users_extensions(len(builtin_registry.functions), len(lowering_registry.functions))


@lru_cache(maxsize=1)
def _has_users_extensions(*counts: int) -> bool:
    """The lists are long, and only ever grow."""
    overloads = [getattr(each, "_overload_func", None) for each in builtin_registry.functions]
    declared = overloads + [lowering for lowering, _, _ in lowering_registry.functions]
    return any(
        libraries.package_of(each) not in TRUSTED and not libraries.of_function(each, ())
        for each in filter(inspect.isfunction, declared)
    )


@contextmanager
def on_compile(notify: Callable[[], object]) -> Iterator[None]:
    """Call `notify` whenever a kernel is compiled rather than loaded from the cache."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            notify()

        def on_end(self, _: object) -> None:
            """Only the start is of interest."""

    with event.install_listener("numba:compile", Listener()):
        yield
