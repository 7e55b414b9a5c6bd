"""How users number seats: `base` and `start`, for one circle or arrays of them."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import WholeArray
from fastcore.josephus._labels import require_aligned

_Places = TypeVar("_Places", int, WholeArray)

# The memory that one query takes: a survivor at one k is looked up, and others are sorted.
_BYTES_A_LOOK_UP = 24
_BYTES_A_QUERY = 120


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


class Circles(NamedTuple):
    """A user's arguments, checked, broadcast and flattened."""

    shape: tuple[int, ...]
    base: int
    n: WholeArray
    k: WholeArray
    start: WholeArray | None
    """Counted from 0."""
    given: dict[str, WholeArray]
    """Each argument by name, in the user's numbering."""

    @classmethod
    def check(
        cls, n: ArrayLike, k: ArrayLike, start: ArrayLike | None, base: int, **other: ArrayLike
    ) -> "Circles":
        """Check the arguments that all queries share, and the type of the question's own."""
        base = check_base(base)
        require_aligned({"n": n, "k": k, "start": start, **other})
        given = {"n": checks.integers("n", n), "k": checks.integers("k", k)}
        if start is not None:
            other = {"start": start, **other}
        given |= {name: checks.integers(name, values, None) for name, values in other.items()}
        by_table = (
            given["k"].size == 1
            and start is None
            and "j" in given
            and given["j"].size == 1
            and given["j"].max() < 0
        )
        sized = {name: array for name, array in given.items() if name != "j" or array.ndim}
        shape = checks.common_shape(sized, _BYTES_A_LOOK_UP if by_table else _BYTES_A_QUERY)
        flat = {name: _flatten(array, shape) for name, array in given.items()}
        circles = cls(shape, base, n=flat["n"], k=flat["k"], start=None, given=flat)
        if start is None:
            return circles
        return circles._replace(start=circles.offsets("start"))

    def offsets(self, name: str, *, from_end: bool = False) -> WholeArray:
        """Check an argument's seats, or places in the order, against n. Count them from 0."""
        values, last = self.given[name], self.n - (1 - self.base)
        fine = (values >= self.base) & (values <= last)
        if from_end:
            fine |= (values < 0) & (values >= -self.n)
        if not fine.all():
            i = np.argmin(fine)
            back = f", or from {checks.show(-self.n[i])} to -1," if from_end else ""
            raise ValueError(
                f"{name} must be from {self.base} to {checks.show(last[i])}{back} "
                f"when n is {checks.show(self.n[i])}, not {checks.show(values[i])}"
            )
        offsets = values.astype(self.n.dtype)
        offsets -= self.base
        if (from_last := values < 0).any():
            offsets += (self.n + self.base) * from_last  # Any overflow cancels.
        return offsets

    def shared_size(self) -> int | None:
        """Return how many remain, if `j` is one valid place from the end."""
        j = self.given["j"]
        if not len(j) or j[0] >= 0 or (len(j) > 1 and j.strides != (0,)):
            return None
        return int(-j[0]) if j[0] == -1 or j[0] >= -self.n.min() else None

    def seats(self, places: WholeArray) -> WholeArray | int:
        """Turn places, counted from `start`, into the user's seats."""
        if self.start is not None:
            places = turn(places, self.start, self.n)
        return self.result(places + self.base)

    def result(self, values: WholeArray) -> WholeArray | int:
        """Give flat answers the arguments' shape, and the type of `n`."""
        if self.shape == ():
            return int(values[0])
        return values.astype(self.n.dtype, copy=False).reshape(self.shape)


def _flatten(array: WholeArray, shape: tuple[int, ...]) -> WholeArray:
    """Broadcast to one dimension. A single value is repeated without copying."""
    if array.shape == shape:
        return array.ravel()
    return np.broadcast_to(array, shape).reshape(-1)
