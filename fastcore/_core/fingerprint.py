"""Fingerprints: hashes of what a user's code computes.

A value is hashed with all that it leads to: a function's source, defaults and the variables that it
reads; a class's members; an object's class and state. Comments, layout, file names, addresses and
the order of a set are left out. Checkpoints store these hashes, so changing what any value hashes
to would have their runs refused.
"""

import copyreg
import dataclasses
import enum
import functools
import hashlib
import inspect
import io
import itertools
import logging
import pickle
import random
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastcore._core import libraries, source
from fastcore._core.compiler.jit import jit_settings, jitclass_fields, overloads_of

Fingerprint: TypeAlias = dict[str, str]
"""A hash for each variable that a value reads, innermost first, and that of the whole."""

WHOLE = "*"
OPAQUE = "?"
"""The key under which a fingerprint names a part that could not be seen into, if there is one."""

_DIGITS = 16
_MAX_BYTES = 2**30
_ATOMS = frozenset([type(None), bool, int, float, complex, str, bytes])
_PICKLE_PROTOCOL = 4
_ABC_MEMBERS = ("_abc_impl", "_is_protocol", "_is_runtime_protocol")
_READ_ANYTHING = frozenset(["globals", "eval", "exec", "__import__"])
_WITHOUT_SETTINGS = (logging.Logger, type(threading.Lock()), type(threading.RLock()))
_SHARED_GENERATORS = (np.random.mtrand._rand, random._inst)
"""They start anywhere in each process, and every distribution of SciPy holds the first."""


def fingerprint(value: object) -> Fingerprint:
    """Hash a value. It never fails: a part that cannot be hashed is named under `OPAQUE`.

    If the value is a function or class of an installed package, or a list that holds one, that
    package counts as the user's own code.
    """
    roots = value if type(value) is list else [value]
    homes = {libraries.package_of(each) for each in roots if callable(each)}
    return _Hasher(homes).fingerprint(value)


def fingerprints(values: Mapping[str, object]) -> dict[str, Fingerprint]:
    """Hash named values."""
    return {name: fingerprint(value) for name, value in values.items()}


def first_change(old: Fingerprint, new: Fingerprint, name: str) -> str | None:
    """Say what has changed in a value with this name, as closely as can be, or None if nothing."""
    if old[WHOLE] == new[WHOLE]:
        return None
    variables = (each for each in new if each not in (WHOLE, OPAQUE))
    changed = (each for each in variables if old.get(each, new[each]) != new[each])
    return next((f"{variable}, which {name} uses," for variable in changed), name)


class _Variable(NamedTuple):
    """A value that a function reads by name, or that a user's object holds by name."""

    name: str
    value: object


class _Hasher:
    """Hashes each value from its parts, depth first. `homes` are the user's installed packages."""

    def __init__(self, homes: set[str]) -> None:
        self._homes, self._found = homes, Fingerprint()
        self._serials, self._sentinels = itertools.count(), itertools.count()

    def fingerprint(self, root: object) -> Fingerprint:
        """Keep a stack rather than recurse, as a user's graph may be deep and may have cycles."""
        entered: dict[int, tuple[object, list[object], int]] = {}  # The value, parts and serial.
        hashes: dict[int, str] = {}

        def spelled(part: object) -> str:
            if type(part) in _ATOMS:
                return hex(part) if type(part) is int else repr(part)
            _, _, serial = entered[id(part)]
            return hashes.get(id(part)) or f"ancestor {serial}"

        stack: list[object] = [whole := [root]]
        while stack:
            value = stack[-1]
            if id(value) not in entered:
                parts = self._parts_if_seen(value)
                # Whether equal constants are one object is Python's affair, so they take no serial.
                serial = 0 if type(value) in (tuple, frozenset) else next(self._serials)
                entered[id(value)] = value, parts, serial
                stack += (p for p in parts[::-1] if type(p) not in _ATOMS and id(p) not in entered)
            elif id(stack.pop()) not in hashes:
                _, parts, _ = entered[id(value)]
                words = list(map(spelled, parts))
                hashes[id(value)] = _hash(sorted(words) if type(value) is frozenset else words)
                if type(value) is _Variable:
                    earlier = self._found.get(value.name, "")
                    self._found[value.name] = _hash([earlier, hashes[id(value)]])
        return self._found | {WHOLE: hashes[id(whole)]}

    def _parts_if_seen(self, value: object) -> list[object]:
        try:
            return self._parts(value)
        except Exception:  # Objects refuse to be pickled or read in too many ways to list.
            self._found.setdefault(OPAQUE, type(value).__name__)
            return ["opaque", type(value).__name__]

    def _parts(self, value: Any) -> list[object]:
        """Return the values that make up one."""
        kind = type(value)
        if kind in (tuple, list, _Variable):
            return ["list" if kind is list else "tuple", *_packed(value)]
        if kind is dict:
            return ["dict", list(value), list(value.values())]
        if kind is frozenset:
            return list(value)
        if isinstance(value, set | frozenset):
            return [kind, frozenset(value), getattr(value, "__dict__", None)]
        if kind in (np.ndarray, np.memmap) or isinstance(value, np.generic):
            return _array_parts(np.asarray(value))
        if isinstance(value, ModuleType):
            return self._module_parts(value)
        if isinstance(value, type):
            return self._class_parts(value)
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if hasattr(kind, "__fingerprint__"):
            return [kind, value.__fingerprint__()]
        if isinstance(value, enum.Enum):
            return [kind, value.name, value.value]
        if libraries.of_class(kind, self._homes):
            return self._library_object_parts(value)
        return _pickled_parts(value, by_name=True)

    def _module_parts(self, module: ModuleType) -> list[object]:
        if library := libraries.of_module(module, self._homes):
            return ["library", library, module.__name__]
        members = sorted(vars(module).items())
        return ["module", *(_Variable(*each) for each in members if not each[0].startswith("__"))]

    def _class_parts(self, kind: type) -> list[object]:
        if library := libraries.of_class(kind, self._homes):
            return ["library", library, kind.__qualname__]
        members = [each for each in sorted(vars(kind).items()) if not _is_generated(kind, *each)]
        for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
            defaults = field.default, field.default_factory
            members += [(field.name, x) for x in defaults if x is not dataclasses.MISSING]
        variables = itertools.starmap(_Variable, members)
        return ["class", kind.__name__, type(kind), kind.__bases__, *variables]

    def _function_parts(self, function: FunctionType) -> list[object]:
        if library := libraries.of_function(function, self._homes):
            # A library's wrapper holds the user's function, or settings, in its closure.
            return ["library", library, function.__code__.co_qualname, closure_of(function)]
        return [
            "function",
            source.normal_form(function.__code__),
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
            *overloads_of(function),
            *self._variables(function),
        ]

    def _variables(self, function: FunctionType) -> Iterator[_Variable]:
        """Yield what a function reads or imports. Of a user's module, that is just what it uses."""
        closure = closure_of(function)
        for name, attributes, is_global in source.reads(function.__code__):
            scope = function.__globals__ if is_global else closure
            if name in scope:
                yield self._narrowed(name, scope[name], attributes)
            is_built_in = name in _READ_ANYTHING and name not in scope
            if is_built_in or "import_module" in (name, *attributes):
                self._found.setdefault(OPAQUE, f"call of {'.'.join([name, *attributes])}")
        for name, members, level in source.imports(function.__code__):
            if not level and (library := libraries.of_name(name, self._homes)):
                yield _Variable(name, library)
                continue
            with suppress(Exception):  # Then the function cannot come to this statement either.
                module = __import__(name, function.__globals__, None, members, level)
                if not members:
                    yield _Variable(name, module)
                for member in members:
                    yield self._narrowed(name, module, (member,))

    def _narrowed(self, name: str, value: object, attributes: tuple[str, ...]) -> _Variable:
        for attribute in attributes:
            is_users = isinstance(value, ModuleType) and not libraries.of_module(value, self._homes)
            if not is_users or not hasattr(value, attribute):
                break
            name, value = f"{name}.{attribute}", getattr(value, attribute)
        return _Variable(name, value)

    def _library_object_parts(self, value: Any) -> list[object]:
        """Go by what `pickle` would store, unless that is too little or too much."""
        kind = type(value)
        if kind is object:
            return ["sentinel", next(self._sentinels)]
        if isinstance(value, property):
            return [kind, value.fget, value.fset]
        if isinstance(value, functools.cached_property):
            return [kind, value.func]
        if inspect.ismethod(value):
            return [kind, value.__func__, value.__self__]
        if hasattr(value, "__wrapped__") and not isinstance(value, functools.partial):
            return [value.__wrapped__, jit_settings(value)]  # As by `njit` or `staticmethod`.
        if fields := jitclass_fields(value):
            return [kind, fields]
        is_output = isinstance(value, io.IOBase) and (value.closed or not value.readable())
        is_shared = any(value is each for each in _SHARED_GENERATORS)
        if is_output or is_shared or isinstance(value, _WITHOUT_SETTINGS):
            return ["without settings"]
        is_array = hasattr(kind, "__dlpack__") and hasattr(kind, "dtype")
        if is_array and not isinstance(value, np.ndarray):  # A tensor.
            return [kind, str(value.dtype), value.tolist()]
        if isinstance(value, range):
            return [repr(value)]
        if isinstance(value, Collection) and libraries.package_of(kind) in ("builtins", "numba"):
            return [kind, dict(value) if isinstance(value, Mapping) else list(value)]
        return _pickled_parts(value, by_name=False)


def closure_of(function: FunctionType) -> dict[str, object]:
    """Return the variables of a function's closure that have values."""
    closure = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            closure[name] = cell.cell_contents
    return closure


def _pickled_parts(value: object, *, by_name: bool) -> list[object]:
    """Return what `pickle` would store of an object. A change `by_name` names the attribute."""
    reducer = copyreg.dispatch_table.get(type(value))
    reduced = reducer(value) if reducer else value.__reduce_ex__(_PICKLE_PROTOCOL)
    if isinstance(reduced, str):
        pickle.dumps(value)  # This raises unless the name does stand for the object.
        return ["global", type(value), reduced]
    maker, arguments, state, items, entries, *_ = *reduced, None, None, None
    if type(state) is dict:
        kept = [each for each in state.items() if not _is_cached(type(value), each[0])]
        state = [_Variable(str(name), each) if by_name else [name, each] for name, each in kept]
    elif isinstance(value, np.ndarray) and by_name:  # NumPy leaves out a subclass's attributes.
        state = [state, vars(value)]
    return ["object", maker, arguments, state, list(items or ()), list(entries or ())]


def _is_cached(kind: type, name: object) -> bool:
    """Say whether an attribute only keeps what was worked out from the others."""
    return isinstance(getattr(kind, str(name), None), functools.cached_property)


def _is_generated(kind: type, name: str, member: object) -> bool:
    """Say whether Python made a special member of a class. These differ between its versions."""
    if not (name.startswith("_") and name.endswith("_")):
        return name in _ABC_MEMBERS
    code = getattr(inspect.unwrap(member), "__code__", None)  # type: ignore[arg-type]
    if code is None:
        return name != "__match_args__"  # The fields of a dataclass or a named tuple.
    is_in_body = code.co_qualname.rpartition(".")[0].endswith(kind.__name__)
    return not is_in_body and code.co_filename.startswith(
        ("<string>", "<frozen", libraries.STANDARD)
    )


def _array_parts(array: np.ndarray[Any, Any]) -> list[object]:
    if array.nbytes > _MAX_BYTES:
        raise OverflowError("it would take too long to hash")
    if array.dtype.hasobject:
        return ["array", array.shape, array.tolist()]
    if array.dtype.names:  # The padding between fields holds anything.
        return ["array", {name: array[name] for name in array.dtype.names}]
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return ["array", array.dtype.str, array.shape, hashlib.sha256(data.data).hexdigest()]


def _packed(values: list[object]) -> list[object]:
    """Spell a long list of numbers or text in one step."""
    if len(values) > 2 and _ATOMS.issuperset(map(type, values)):
        with suppress(ValueError):  # An integer is too long for `repr`.
            return ["atoms", repr(list(values))]
    return ["parts", *values]


def _hash(words: list[str]) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:_DIGITS]
