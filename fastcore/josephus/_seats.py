"""A user's arguments, converted and checked once, and how they number seats."""

import itertools
import math
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import IntArray, WholeArray
from fastcore._core.compiler.jit import interpreted, jitable, kernel
from fastcore.josephus._methods import cost, small

_Places = TypeVar("_Places", int, WholeArray)

# The memory that one query takes: a survivor at one k is looked up, and others are sorted.
_BYTES_A_LOOK_UP = 24
_BYTES_PER_QUERY = 120
_USUAL = {value: np.array(value, np.int64) for value in range(-1, 64)}
"""Most calls have a small k, and the default start and place. Nothing writes to these."""
_N, _K, _START, _ASKED, _SOUND = range(5)
"""Which argument is out of range, if any."""


def check_base(base: object) -> int:
    """Return a user's ``base=``."""
    return checks.integer("base", base, 0, 1)


def offset_of(name: str, seat: object, n: int, base: int) -> int:
    """Return one seat of one circle, counted from 0. None is the first."""
    return 0 if seat is None else checks.integer(name, seat, base, n - 1 + base) - base


def turn(place: _Places, by: _Places, n: _Places) -> _Places:
    """Return ``(place + by) % n`` for numbers from 0 to n, without overflow."""
    wrapped = place - (n - by)
    turned: _Places = wrapped + n * (wrapped < 0)
    return turned


@kernel
def mirror(seats: IntArray | WholeArray, n: WholeArray, start: WholeArray, base: int) -> None:
    """Reflect seats about `start`, in place. This also runs interpreted."""
    for i in range(len(seats)):
        people, first = n[i if len(n) > 1 else 0], start[i if len(start) > 1 else 0] - base
        behind = seats[i] - base - first
        image = first - (behind + people if behind < 0 else behind)
        seats[i] = (image + people if image < 0 else image) + base


class Queries(NamedTuple):
    """A user's arguments, converted, checked and flat. One that all queries share has length 1."""

    shape: tuple[int, ...]
    base: int
    n: WholeArray
    k: WholeArray
    start: WholeArray
    asked: WholeArray
    """Seats, or places in the order, of which negative ones count from the end."""
    has_start: bool
    steps: float
    """Those of walking each circle whole, one by one. Infinite if they pass `small.MAX_STEPS`."""

    @classmethod
    def check(
        cls, n: ArrayLike, k: ArrayLike, start: ArrayLike | None, base: int, name: str, asked: Any
    ) -> "Queries":
        """Check a call that asks about a ``"seat"``, or about a place ``"j"``."""
        base, has_start = check_base(base), start is not None
        given = n, k, start if has_start else base, asked
        names = "n", "k", "start", name
        arrays = list(map(_converted, names, given))
        shape = _common_shape(names, given, arrays)
        if 0 in shape:  # Flattening would leave nothing of n and k to check.
            checks.integers("n", n)
            checks.integers("k", k)
        n, k, start, asked = flat = [_flatten(array, shape) for array in arrays]
        is_huge = "O" in (n.dtype.kind, k.dtype.kind, start.dtype.kind, asked.dtype.kind)
        survey = interpreted(_survey) if is_huge else _survey
        estimated = 0 if is_huge else math.prod(shape)
        fault, at, steps = survey(n, k, start, asked, base, name == "j", estimated)
        if fault != _SOUND:
            _refuse(names[fault], flat[fault], at, n, base)
        return cls(shape, base, n, k, start, asked, has_start, math.inf if is_huge else steps)

    def result(self, values: WholeArray) -> WholeArray | int:
        """Give flat answers the arguments' shape, and the type of `n`."""
        if self.shape == ():
            return int(values[0])
        return values.astype(self.n.dtype, copy=False).reshape(self.shape)

    def mirrored(self, seats: WholeArray) -> WholeArray:
        """Reflect each query's seat about its start. This may overwrite `seats`."""
        kind = self.n.dtype
        seats = seats.astype(kind, copy=False)
        reflect = interpreted(mirror) if kind.kind == "O" else mirror
        reflect(seats, self.n, self.start.astype(kind, copy=False), self.base)
        return seats

    def circles(self) -> "Circles":
        """Repeat what the queries share, without copying it."""
        count = math.prod(self.shape)
        n, k = (_repeated(array, count) for array in (self.n, self.k))
        start = _repeated(self.start - self.base, count) if self.has_start else None
        return Circles(n, k, None if start is None else start.astype(n.dtype, copy=False))

    def offsets(self) -> WholeArray:
        """Return what is asked about in each query, counted from 0."""
        offsets = _repeated(self.asked, math.prod(self.shape)).astype(self.n.dtype)
        from_last = offsets < 0
        offsets -= self.base
        if from_last.any():
            offsets += (self.n + self.base) * from_last  # Any overflow cancels.
        return offsets

    def shared_size(self) -> int | None:
        """Return how many remain, if all queries ask about one place from the end."""
        return int(-self.asked[0]) if len(self.asked) == 1 and self.asked[0] < 0 else None

    def remaining(self) -> WholeArray:
        """Return how many remain at the place that each query asks about."""
        if size := self.shared_size():
            return _repeated(np.array([size], self.n.dtype), math.prod(self.shape))
        return self.n - self.offsets()


class Circles(NamedTuple):
    """The circle of each query, in arrays of equal length."""

    n: WholeArray
    k: WholeArray
    start: WholeArray | None
    """Counted from 0."""

    def seats(self, places: WholeArray) -> WholeArray:
        """Turn places, counted from `start`, into seats from 0."""
        return places if self.start is None else turn(places, self.start, self.n)

    def places(self, seats: WholeArray) -> WholeArray:
        """Undo `seats`."""
        return seats if self.start is None else turn(seats, self.n - self.start, self.n)


def _converted(name: str, values: object) -> WholeArray:
    if type(values) is int and values in _USUAL:
        return _USUAL[values]
    return checks.integers(name, values, None)


def _common_shape(
    names: tuple[str, ...], given: tuple[object, ...], arrays: list[WholeArray]
) -> tuple[int, ...]:
    """Broadcast the arguments' shapes, and refuse more queries than memory has room for."""
    n, k, start, asked = arrays
    if not (n.ndim or k.ndim or start.ndim or asked.ndim):
        return ()
    shaped = {name: array for name, array in zip(names, arrays, strict=True) if array.ndim}
    if len(shaped) > 1:
        _require_aligned(dict(zip(names, given, strict=True)))
    is_by_table = shaped.keys() == {"n"} and asked.item() < 0
    return checks.common_shape(shaped, _BYTES_A_LOOK_UP if is_by_table else _BYTES_PER_QUERY)


def _flatten(array: WholeArray, shape: tuple[int, ...]) -> WholeArray:
    if array.shape == shape or (array.size == 1 and 0 not in shape):
        return array.ravel()
    # Copying `np.broadcast_to` takes up to ten times as long where the last axis is short.
    array = array.reshape((1,) * (len(shape) - array.ndim) + array.shape)
    for axis in reversed(range(len(shape))):
        if array.shape[axis] != shape[axis]:
            array = array.repeat(shape[axis], axis)
    return array.ravel()


def _repeated(array: WholeArray, count: int) -> WholeArray:
    return array if len(array) == count else np.broadcast_to(array, count)


@kernel
def _survey(
    n: WholeArray,
    k: WholeArray,
    start: WholeArray,
    asked: WholeArray,
    base: int,
    from_end: bool,
    estimated: int,
) -> tuple[int, int, float]:
    """Return which argument is out of range and where, or `_SOUND` and the steps.

    The steps are those of the first `estimated` queries. This also runs interpreted.
    """
    smallest = _least(n)
    if smallest < 1 or _least(k) < 1:
        return (_N if smallest < 1 else _K), 0, 0.0
    at = _first_outside(start, n, smallest, base, False)
    if at >= 0:
        return _START, at, 0.0
    at = _first_outside(asked, n, smallest, base, from_end)
    if at >= 0:
        return _ASKED, at, 0.0
    steps = 0.0
    for i in range(estimated):
        steps += cost.STEPS_PER_QUERY + cost.steps_of_one(small.at(n, i), small.at(k, i), 1)
        if steps > small.MAX_STEPS:
            return _SOUND, 0, math.inf
    return _SOUND, 0, steps


@jitable
def _least(values: WholeArray) -> int:
    least: int = values[0] if len(values) else 1
    for i in range(len(values)):
        least = min(least, values[i])
    return least


@jitable
def _first_outside(
    values: WholeArray, n: WholeArray, smallest: int, base: int, from_end: bool
) -> int:
    """Find a value that is no seat of its circle. A shared one must fit the `smallest`."""
    for i in range(len(values)):
        size, value = n[i] if len(n) == len(values) else smallest, values[i]
        if not ((value >= base and value - base < size) or (from_end and -size <= value < 0)):
            return i
    return -1


def _refuse(name: str, values: WholeArray, at: int, n: WholeArray, base: int) -> NoReturn:
    if name in ("n", "k"):
        raise ValueError(f"{name} must be at least 1, not {checks.show(values.min())}")
    size = int(n[at] if len(n) == len(values) else n.min())
    back = f", or from {checks.show(-size)} to -1," if name == "j" else ""
    raise ValueError(
        f"{name} must be from {base} to {checks.show(size - 1 + base)}{back} "
        f"when n is {checks.show(size)}, not {checks.show(values[at])}"
    )


class _Axis(NamedTuple):
    dimension: Hashable | None
    labels: Any


def _require_aligned(arguments: Mapping[str, object]) -> None:
    """Refuse labelled arrays, as of pandas and xarray, that pairing by position would mismatch.

    Axes that broadcast together must have the same names and labels, where both have any.
    """
    labelled = {name: axes for name, value in arguments.items() if (axes := _axes(value))}
    for (name, ours), (other, theirs) in itertools.combinations(labelled.items(), 2):
        for a, b in zip(reversed(ours), reversed(theirs), strict=False):
            if None not in (a.dimension, b.dimension) and a.dimension != b.dimension:
                raise ValueError(
                    f"{name} and {other} lie on different dimensions, {a.dimension!r} and "
                    f"{b.dimension!r}, but would be paired by position; use xarray.broadcast or "
                    "xarray.apply_ufunc, or pass their .values"
                )
            if a.labels is not None and b.labels is not None and not a.labels.equals(b.labels):
                raise ValueError(
                    f"{name} and {other} have different labels, but would be paired by position; "
                    "align them first, or pass their .values"
                )


def _axes(value: Any) -> list[_Axis]:
    if hasattr(value, "dims") and hasattr(value, "indexes"):
        return [_Axis(dimension, value.indexes.get(dimension)) for dimension in value.dims]
    return [_Axis(None, labels) for labels in getattr(value, "axes", ())]
