"""The argument checker. Every error names the argument, its value and what is allowed."""

import itertools
import math
import numbers
import os
import reprlib
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastcore._core.arrays import FloatArray, WholeArray
from fastcore._core.machine import free_memory
from fastcore._core.text import argument
from fastcore.errors import LimitError

INT64_MAX = 2**63 - 1
MAX_SAMPLES = 10**15
_EXACT_FLOATS = 2**53
_FLOATS = float, np.floating
_SCALARS = int, str, np.generic, numbers.Number
_ALWAYS_FITS = 2**26  # For fewer bytes, asking the system would cost more than the work.


def show(value: object) -> str:
    """Spell any value briefly, even an integer that is too long for `str`."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and not isinstance(value, bool):
        if abs(value) >= 10**24:
            return roughly(value)
        return f"{value:,}" if abs(value) >= 10_000 else str(value)
    try:
        return reprlib.repr(value)
    except ValueError:  # It holds such an integer.
        return f"a {type(value).__name__}"


def roughly(value: float) -> str:
    """Spell a number of any size to two digits."""
    if abs(value) < 10**300:
        return f"{value:.1e}".replace("e+", "e").replace("e0", "e")
    exponent, fraction = divmod(math.log10(abs(value)), 1)
    sign = "-" if value < 0 else ""
    return f"{sign}{10**fraction:.1f}e{exponent:.0f}"


def _past_limit(problem: str, instead: str) -> LimitError:
    """Make the error for a limit, with the way round it if there is one."""
    return LimitError(f"{problem}; {instead}" if instead else problem)


def integer(
    name: str,
    value: object,
    low: int | None = 1,
    high: int | None = None,
    *,
    limit: int | None = None,
    instead: str = "",
    also: str = "",
) -> int:
    """Return `value` as an int from `low` to `high`. Whole floats up to 2**53 count.

    `high` is where the value stops making sense; `limit` is where we stop, and `instead` is the
    way round it. `also` names other types that the caller allows.
    """
    if type(value) is int and (low is None or value >= low):  # noqa: SIM102 (The usual case.)
        if (high is None or value <= high) and (limit is None or value <= limit):
            return value
    name = argument(name)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = plain_array(name, value).item()
    if isinstance(value, _FLOATS):
        if not float(value).is_integer():
            raise ValueError(f"{name} must be a whole number, not {show(value)}")
        if abs(float(value)) > _exact_up_to(type(value)):
            raise ValueError(
                f"{name} is the float {show(value)}, which is too large to be exact; "
                "pass an integer, such as 10**18 for 1e18"
            )
    elif isinstance(value, bool) or not isinstance(value, numbers.Integral):
        wanted = f"an integer, {also}" if also else "an integer"
        raise TypeError(f"{name} must be {wanted}, not {show(value)}")
    whole = int(value)
    if (low is not None and whole < low) or (high is not None and whole > high):
        allowed = f"at least {show(low)}" if high is None else f"from {show(low)} to {show(high)}"
        raise ValueError(f"{name} must be {allowed}, not {show(whole)}")
    if limit is not None and whole > limit:
        raise _past_limit(f"{name} is {show(whole)}, past the limit of {show(limit)}", instead)
    return whole


def _exact_up_to(kind: type) -> int:
    """Return the size up to which a type of float holds every integer."""
    if kind in (np.half, np.single):
        return 2 << int(np.finfo(kind).nmant)
    return _EXACT_FLOATS


def plain_array(name: str, values: object, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Return a user's array as an ndarray of no subclass. What lies under a mask is no value."""
    if _has_masked(values):
        raise ValueError(f"{name} has masked elements; fill or drop them")
    return np.asarray(values, dtype)


def _has_masked(values: Any) -> bool:
    """Look in an array, or in each of a sequence of rows."""
    if isinstance(values, (list, tuple, deque)):
        holds_rows = bool(values) and not isinstance(values[0], _SCALARS)
        return holds_rows and any(map(_has_masked, values))
    return bool(np.ma.is_masked(values))


def integers(name: str, values: object, low: int | None = 1, high: int | None = None) -> WholeArray:
    """Check each element like `integer`. Return int64 if all fit, else Python ints as objects."""
    if type(values) in (int, float):
        whole = integer(name, values, low, high)
        return np.array(whole, np.int64 if abs(whole) <= INT64_MAX else object)
    if type(values) is list and low is high is None and {int}.issuperset(map(type, values)):
        with suppress(OverflowError):
            return np.array(values, np.int64)
    if isinstance(values, range) and values:
        array = _range_as_array(name, values)
    else:
        # Left to guess a list's type, NumPy turns True into 1 and mixed huge integers into floats.
        array = plain_array(name, values, None if hasattr(values, "__array__") else object)
    if array.size == 0:
        return np.empty(array.shape, np.int64)
    if array.dtype.kind == "f":
        whole = (np.floor(array) == array) & (np.abs(array) <= _exact_up_to(array.dtype.type))
        integer(name, array.flat[np.argmin(whole)], None)  # The first that is not whole, if any.
    elif array.dtype.kind == "O":
        array = _python_integers(name, array)
        with suppress(OverflowError):
            array = array.astype(np.int64)
    elif array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {array.dtype.name} values")
    if array.dtype == np.int64 and low is high is None:
        return array
    least = integer(name, array.min(), low, high)
    if array.dtype == np.int64 and high is None:
        return array
    if least >= -INT64_MAX and integer(name, array.max(), low, high) <= INT64_MAX:
        return array.astype(np.int64, copy=False)
    return array.astype(object)


def _range_as_array(name: str, values: range) -> WholeArray:
    first, last = values[0], values[-1]
    length = (last - first) // values.step + 1  # `len` overflows on a huge range.
    if max(abs(first), abs(last)) < 2**52:  # `arange` works out its length in floats.
        memory(name, 8 * length)
        return np.arange(values.start, values.stop, values.step)
    memory(name, 64 * length)
    return np.asarray(values, dtype=object)


def _python_integers(name: str, objects: NDArray[np.object_]) -> NDArray[np.object_]:
    """Check each object like `integer`, and return them all as Python's own."""
    if set(map(type, objects.flat)) == {int}:
        return objects
    if objects.ndim and any(map(_is_row, objects.flat)):
        raise ValueError(f"{name} must be rectangular, but its rows differ in length")
    also = "" if objects.ndim else "or a list or array of them"
    checked = [integer(name, value, None, also=also) for value in objects.flat]
    return np.array(checked, dtype=object).reshape(objects.shape)


def _is_row(value: object) -> bool:
    return isinstance(value, list | tuple | np.ndarray) and np.ndim(value) > 0


def common_shape(arrays: Mapping[str, WholeArray], bytes_each: int) -> tuple[int, ...]:
    """Return the shape that arguments broadcast to, if that much work fits in memory."""
    try:
        shapes = {array.shape for array in arrays.values()}
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        each = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(f"the shapes do not broadcast together: {each}") from None
    work = f"broadcasting {' and '.join(arrays)} to shape {shape}"
    memory(work, bytes_each * math.prod(shape), "ask for it in parts")
    return shape


def number(name: str, value: object, low: float, high: float, unit: str = "") -> float:
    """Return `value` as a float from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {show(value)}")
    if not low <= cast(float, value) <= high:
        allowed = f"from {low:g} to {high:g} {unit}".rstrip()
        raise ValueError(f"{name} must be {allowed}, not {show(value)}")
    return float(value)


def flat_reals(name: str, values: object) -> FloatArray:
    """Return a number, or a list of them, as a contiguous array. It may be the one given."""
    try:
        array = np.atleast_1d(plain_array(name, values))
    except ValueError:  # It is ragged, or masked.
        array = np.array([None])
    if array.dtype.kind not in "biuf" or array.ndim != 1:
        given = show(values) if array.ndim == 1 else f"an array of shape {array.shape}"
        raise TypeError(f"{name} must be a number or a list of them, not {given}")
    return np.ascontiguousarray(array, np.float64)


def reals(name: str, values: object, *, limit: int) -> FloatArray:
    """Return a number, or a list of up to `limit`, as a new flat array of finite floats."""
    array = flat_reals(name, values)
    integer(f"the length of {name}", len(array), 0, limit=limit)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, not {show(values)}")
    return array.copy()


def probability(name: str, value: object) -> float:
    """Return `value` as a float strictly between 0 and 1."""
    if (checked := number(name, value, 0, 1)) in (0, 1):
        raise ValueError(f"{name} must be between 0 and 1, exclusive, not {show(value)}")
    return checked


def listed(name: str, items: object, limit: int) -> tuple[Any, ...]:
    """Return the items of a collection, other than text, that has from one to `limit`."""
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list, not {show(items)}")
    each = plain_array(name, items) if isinstance(items, np.ndarray) else items
    given = tuple(itertools.islice(each, limit + 1))
    if not given:
        raise ValueError(f"{name} must not be empty")
    if len(given) > limit:
        raise LimitError(f"{name} is longer than the limit of {limit:,}")
    return given


def flag(name: str, value: object) -> bool:
    """Return `value` if it is True or False."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {show(value)}")
    return bool(value)


def choice(name: str, value: object, allowed: Collection[str]) -> str:
    """Return `value` if it is one of the allowed names."""
    if isinstance(value, str) and value in allowed:
        return value
    raise not_among(name, value, allowed)


def not_among(name: str, value: object, allowed: Iterable[str]) -> Exception:
    """Make the error for a value that is none of the allowed names."""
    error = ValueError if isinstance(value, str) else TypeError
    return error(f"{name} must be one of {', '.join(map(repr, allowed))}, not {show(value)}")


def function(name: str, value: object) -> None:
    """Refuse what cannot be called."""
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {show(value)}")


def path(name: str, value: object) -> Path:
    """Return `value` as a path."""
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a file name or a Path, not {show(value)}")
    return value if isinstance(value, Path) else Path(value)


def number_dtype(dtype: DTypeLike, kinds: str = "biufc") -> np.dtype[Any]:
    """Return `dtype` if it is a native type of one of NumPy's `kinds`."""
    with suppress(TypeError, ValueError):
        if (checked := np.dtype(dtype)).kind in kinds and checked.isnative:
            return checked
    wanted = "integer" if kinds == "iu" else "number"
    raise TypeError(f"dtype must be a NumPy {wanted} type, not {show(dtype)}")


def integer_dtype(dtype: DTypeLike, largest: int) -> np.dtype[Any]:
    """Return `dtype` if it is an integer type that holds every value up to `largest`."""
    checked = number_dtype(dtype, "iu")
    if largest > np.iinfo(checked).max:
        raise ValueError(f"dtype {checked} cannot hold values up to {show(largest)}")
    return checked


def file_size(path: Path, limit: int, what: str) -> None:
    """Refuse, unread, a file of more than `limit` bytes."""
    if path.stat().st_size > limit:
        raise LimitError(f"{path} is past the limit of {limit >> 20} MiB for {what}")


def memory(what: str, size: int, instead: str = "") -> None:
    """Refuse to start `what` if its `size` bytes would not fit in memory."""
    if size > _ALWAYS_FITS and size > (room := free_memory()):
        needed = f"{size / 1e9:,.1f}" if size < 10**15 else roughly(size // 10**9)
        problem = f"{what} needs {needed} GB of memory, and {room / 1e9:,.1f} GB is free"
        raise _past_limit(problem, instead)
