"""Named state for kernels: structs, whose methods kernels can call, and records of integers.

A kernel that calls a method is compiled, and cached, once for each class that it meets. That is
how one loop serves every player or shuffle without a switch, and without passing kernels about.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numba import extending, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import make_overload_method_template

from fastcore._core.compiler.jit import AS_CALLEE

_Struct = TypeVar("_Struct", bound=type)
_Method = TypeVar("_Method")

_inlined: set[object] = set()
_modules: dict[str, str] = {}
_methods: defaultdict[str, dict[type, Callable[..., Any]]] = defaultdict(dict)


def struct(cls: _Struct) -> _Struct:
    """Let kernels call the methods of a `NamedTuple`, with positional arguments.

    Numba sets three rules, which are checked here. A struct needs a field. It is told from others
    by its name, so that must be unique. Methods of one name take as many arguments everywhere.
    """
    if not cls.__annotations__:
        raise TypeError(f"the struct {cls.__name__} needs a field")
    if (module := _modules.setdefault(cls.__name__, cls.__module__)) != cls.__module__:
        raise TypeError(f"{module} has a struct named {cls.__name__}; choose another name")
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            namesake = next(iter(_methods[name].values()), method)
            if namesake.__code__.co_argcount != method.__code__.co_argcount:
                raise TypeError(
                    f"{method.__qualname__} must take the arguments of {namesake.__qualname__}"
                )
            if not _methods[name]:
                _declare(name, method)
            _methods[name][cls] = method
    return cls


def inlined(method: _Method) -> _Method:
    """Mark a method that returns a struct with records in it, which a real call cannot."""
    _inlined.add(method)
    return method


def _declare(name: str, example: Callable[..., Any]) -> None:
    """Do as `numba.extending.overload_method` would, but leave other named tuples alone.

    Numba keeps one implementation for each kind of type and name, and asks the first that was
    declared. So ours goes under a name that nobody else can use, ahead of any user's.
    """

    def look_up(self: Any, *arguments: Any) -> Any:
        return _methods[name][self.instance_class]

    look_up.__signature__ = inspect.signature(example)  # type: ignore[attr-defined]
    inline = "always" if example in _inlined else "never"
    own_name = f"{name} of a fastcore struct"
    for_any_tuple = make_overload_method_template(types.BaseNamedTuple, own_name, look_up, inline)

    class ForStructs(for_any_tuple):  # type: ignore[misc, valid-type]
        def _resolve(self, owner: Any, attribute: str) -> Any:
            is_ours = attribute == name and owner.instance_class in _methods[name]
            return super()._resolve(owner, own_name) if is_ours else None

    template = ForStructs(typing := cpu_target.typing_context)
    for kind in types.NamedTuple, types.NamedUniTuple:
        typing._attributes[kind].insert(0, template)
    extending.overload(look_up, AS_CALLEE, strict=False, inline=inline)(look_up)


def records(fields: type, count: int) -> Any:
    """Allocate an array of records, all zero, with the fields that a class declares."""
    return np.zeros(count, _record_type(tuple(fields.__annotations__)))


@cache
def _record_type(names: tuple[str, ...]) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype([(name, np.int64) for name in names], align=True)))
