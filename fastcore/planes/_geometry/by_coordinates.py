"""Join and meet by arithmetic, for planes over a field.

Number uq + v is the point (u, v), or the line y = ux + v. Number q² + u is the point at infinity of
slope u, or the line x = u. Number q² + q is the last point or line at infinity. A point (x, y) lies
on the line (m, b) if y - b = mx, so points and lines obey the same formulas, but for a sign.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, Int32Array, Int64Array, IntArray
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import stop_if_cancelled
from fastcore.planes._field import Arithmetic, Field, arithmetic_in
from fastcore.planes._geometry.by_table import pencils_of
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._geometry.linear_lines import linear_lines
from fastcore.planes._shape import Shape

_CELLS_AT_ONCE = 2**22


@dataclass(frozen=True, eq=False)
class CoordinateGeometry:
    """The `Geometry` of the plane over a field in its fixed numbering, or of that plane's dual."""

    field: Field
    shape: Shape
    dtype: type[np.int32 | np.int64]
    is_dual: bool = False

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It never changes.

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the table, which is quicker to build than to copy."""
        return CoordinateGeometry, (self.field, self.shape, self.dtype, self.is_dual)

    @cached_property
    def lines(self) -> Int32Array:
        """The table, built when first asked for."""
        return self._built(workers=None)

    @cached_property
    def pencils(self) -> Int32Array:
        return pencils_of(self.lines, self.shape)

    def store(self, workers: int | None) -> Self:
        """Build the table now."""
        vars(self)["lines"] = self._built(workers)
        return self

    def _built(self, workers: int | None) -> Int32Array:
        gf = self.field

        def products(slopes: Int64Array, x: Int64Array) -> Int64Array:
            return gf.multiply(gf.subtract(0, slopes) if self.is_dual else slopes, x)

        return linear_lines(gf, self.shape, products, workers)

    def coordinates(self) -> IntArray:
        """Return (x, y) for each affine point, or a triple whose last nonzero entry is 1."""
        gf, q = self.field, self.field.q
        checks.memory(f"the table of coordinates of {self.shape}", 100 * self.shape.points)
        x, y, z = point_triples(q, self.shape.points)
        if self.shape.affine:
            return np.stack([x, y], axis=-1)
        if self.is_dual:  # The line y = ux + v is [u, -1, v], and x = v is [-1, 0, v].
            x, y, z = np.where(z, x, gf.subtract(0, x)), gf.subtract(0, z), y
        last = np.where(z, z, np.where(y, y, x))
        return np.stack([gf.divide(entry, last) for entry in (x, y, z)], axis=-1)

    @cached_property
    def _gf(self) -> Arithmetic:
        return arithmetic_in(self.field)

    def join(self, p1: Int64Array, p2: Int64Array, out: IntArray) -> None:
        _join_or_meet_each(self._gf, self.is_dual, p1, p2, out)

    def meet(self, l1: Int64Array, l2: Int64Array, out: IntArray) -> None:
        _join_or_meet_each(self._gf, not self.is_dual, l1, l2, out)
        if self.shape.affine:
            out[out >= self.shape.points] = -1

    def join_one(self, p1: int, p2: int) -> int:
        p, q, tables = self._gf
        return _join_or_meet(p, q, tables, self.is_dual, p1, p2)

    def meet_one(self, l1: int, l2: int) -> int:
        p, q, tables = self._gf
        point = _join_or_meet(p, q, tables, not self.is_dual, l1, l2)
        return -1 if point >= q * q and self.shape.affine else point

    def is_incident(self, points: Int64Array, lines: Int64Array, out: BoolArray) -> None:
        _are_incident(self._gf, self.is_dual, points, lines, out)

    def points_on(self, lines: Int64Array) -> IntArray:
        return self._all_incident(lines, self.shape.line_size, of_lines=not self.is_dual)

    def lines_through(self, points: Int64Array) -> IntArray:
        return self._all_incident(points, self.shape.order + 1, of_lines=self.is_dual)

    def _all_incident(self, numbers: Int64Array, count: int, *, of_lines: bool) -> IntArray:
        out = np.empty((len(numbers), count), self.dtype)
        rows = max(1, _CELLS_AT_ONCE // count)
        for start in range(0, len(numbers), rows):
            for first in range(0, count, _CELLS_AT_ONCE):
                stop_if_cancelled()
                some = slice(start, start + rows)
                part = out[some, first : first + _CELLS_AT_ONCE]
                _fill_incident(self._gf, of_lines, numbers[some], first, part)
        return out

    def parallel_classes(self) -> IntArray:
        """Return the lines of each slope, which are numbered together."""
        return np.arange(self.shape.lines).reshape(-1, self.shape.order)

    def dual(self) -> "CoordinateGeometry":
        return self._dual

    @cached_property
    def _dual(self) -> "CoordinateGeometry":
        return replace(self, is_dual=not self.is_dual)

    def has_lines_of(self, other: Geometry) -> bool:
        if isinstance(other, CoordinateGeometry):  # Where -1 is 1, the dual has the same table.
            return self.is_dual == other.is_dual or self.field.p == 2
        return np.array_equal(self.lines, other.lines)


@kernel
def _split(number: int, q: int) -> tuple[int, int]:
    u = int64(uint64(number) // uint64(q))
    return u, number - u * q


@kernel
def _nth_incident(gf: Arithmetic, of_lines: bool, u: int, v: int, i: int) -> int:
    """Return the i-th point of the line uq + v, or the i-th line through that point."""
    q = gf.q
    if u > q:
        return q * q + i
    if i == q:
        return q * q + (u if u < q else q)
    if u == q:
        return v * q + i
    product = gf.times(u, i)
    return i * q + (gf.plus(v, product) if of_lines else gf.minus(v, product))


@kernel
def _join_or_meet(
    p: int, q: int, tables: Int32Array, of_lines: bool, first: int, second: int
) -> int:
    """Return the point on two lines, or the line through two points.

    The field comes as p, q and tables: an `Arithmetic` would triple the cost of a call from Python.
    """
    gf = Arithmetic(p, q, tables)
    (u, v), (other_u, other_v) = _split(min(first, second), q), _split(max(first, second), q)
    if u == q:
        return q * q + q
    if other_u > q or other_u == u:
        return q * q + u
    if other_u == q:
        return _nth_incident(gf, of_lines, u, v, other_v)
    slope = gf.times(gf.minus(other_v, v), gf.inverse(gf.minus(other_u, u)))
    return _nth_incident(gf, of_lines, u, v, gf.negative(slope) if of_lines else slope)


@kernel
def _join_or_meet_each(
    gf: Arithmetic, of_lines: bool, a: Int64Array, b: Int64Array, out: IntArray
) -> None:
    for i in range(len(out)):
        out[i] = _join_or_meet(gf.p, gf.q, gf.tables, of_lines, a[i], b[i])


@kernel
def _are_incident(
    gf: Arithmetic, is_dual: bool, points: Int64Array, lines: Int64Array, out: BoolArray
) -> None:
    q = gf.q
    for k in range(len(out)):
        (u, v), (x, y) = _split(lines[k], q), _split(points[k], q)
        place = points[k] - q * q if u > q else y if u == q and x < q else min(x, q)
        out[k] = place >= 0 and _nth_incident(gf, not is_dual, u, v, place) == points[k]


@kernel
def _fill_incident(
    gf: Arithmetic, of_lines: bool, numbers: Int64Array, first: int, out: IntArray
) -> None:
    for k in range(len(out)):
        u, v = _split(numbers[k], gf.q)
        for i in range(out.shape[1]):
            out[k, i] = _nth_incident(gf, of_lines, u, v, first + i)


def point_triples(q: int, count: int) -> tuple[Int64Array, Int64Array, Int64Array]:
    """Return homogeneous coordinates of the first points: (x, y, 1), (1, y, 0), then (0, 1, 0)."""
    u, v = np.divmod(np.arange(count), q)
    return np.select([u < q, u == q], [u, 1]), np.where(u > q, 1, v), (u < q).astype(np.int64)


def scale_of(x: Int64Array, y: Int64Array, z: Int64Array) -> Int64Array:
    """Return the entry of each triple that `point_triples` scales to 1."""
    return np.where(z, z, np.where(x, x, y))


def point_numbers(gf: Field, x: Int64Array, y: Int64Array, z: Int64Array) -> Int64Array:
    """Return the numbers of the points with these homogeneous coordinates, at any scale."""
    q, scale = gf.q, scale_of(x, y, z)
    u, v = gf.divide(x, scale), gf.divide(y, scale)
    return np.where(z, u * q + v, np.where(x, q * q + v, q * q + q))
