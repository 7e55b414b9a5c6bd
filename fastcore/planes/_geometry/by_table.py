"""Join and meet by searching the table of lines, in O(q) a pair."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, Int32Array, Int64Array, IntArray, UInt8Array, sealed
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._shape import Shape, misfit, shape_of
from fastcore.planes._verify.verdict import Verdict, verify

_CELLS_AT_ONCE = 2**23


@dataclass(frozen=True, eq=False)
class TableGeometry:
    """The `Geometry` of any table. The first search verifies it, and refuses what is no plane."""

    lines: Int32Array
    shape: Shape
    dtype = np.int32
    field = None

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It never changes.

    def __getstate__(self) -> dict[str, Any]:
        """Give out the lines read-only, since kernels index by them with no check of bounds."""
        return {"lines": sealed(self.lines), "shape": self.shape}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copy the lines, which may lie in buffers that were handed to `pickle.loads`."""
        vars(self).update(copy.deepcopy(state))

    @classmethod
    def of(cls, lines: Int32Array) -> "TableGeometry":
        """Wrap a table, without copying it, if it has the shape of a plane."""
        if lines.ndim != 2:
            raise ValueError(f"lines must hold a line a row, not shape {lines.shape}")
        if not (shape := shape_of(*lines.shape)):
            raise ValueError(f"lines has the shape of no plane: {misfit(*lines.shape)}")
        return cls(lines, shape)

    def coordinates(self) -> None:
        """Return None: no field is known."""

    def join(self, p1: Int64Array, p2: Int64Array, out: IntArray) -> None:
        _common_entries(self.pencils, p1, p2, self._new_marks(), out)

    def meet(self, l1: Int64Array, l2: Int64Array, out: IntArray) -> None:
        _common_entries(self._verified_lines, l1, l2, self._new_marks(), out)

    def join_one(self, p1: int, p2: int) -> int:
        return _common_entry(self.pencils, p1, p2, self._new_marks())

    def meet_one(self, l1: int, l2: int) -> int:
        return _common_entry(self._verified_lines, l1, l2, self._new_marks())

    def _new_marks(self) -> UInt8Array:
        """Allocate a bit for each point or line."""
        return np.zeros(len(self.lines) // 8 + 1, np.uint8)

    def is_incident(self, points: Int64Array, lines: Int64Array, out: BoolArray) -> None:
        _are_on(self.lines, points, lines, out)

    def points_on(self, lines: Int64Array) -> IntArray:
        return self.lines[lines]

    def lines_through(self, points: Int64Array) -> IntArray:
        return self.pencils[points]

    def has_lines_of(self, other: Geometry) -> bool:
        return np.array_equal(self.lines, other.lines)

    def parallel_classes(self) -> IntArray:
        """Return the lines of an affine plane, as q + 1 rows of q parallels."""
        return _parallel_classes(self._verified_lines)

    def dual(self) -> "TableGeometry":
        """Take the pencil of each point, the lines through it, as a line."""
        return TableGeometry(self.pencils, self.shape)

    def require_plane(self, name: str) -> None:
        """Refuse a table that is no plane."""
        if not self._verdict:
            raise ValueError(f"{name} is not a plane: {self._verdict.reason}")

    @cached_property
    def _verdict(self) -> Verdict:
        return verify(sealed(self.lines))

    @cached_property
    def _verified_lines(self) -> Int32Array:
        self.require_plane("this")
        return self.lines

    @cached_property
    def pencils(self) -> Int32Array:
        return pencils_of(self._verified_lines, self.shape)


@kernel
def _common_entry(rows: Int32Array, a: int, b: int, marks: UInt8Array) -> int:
    """Return the value that two rows share, or -1. `marks` are zero, and are left so."""
    found = -1
    for value in rows[a]:
        marks[uint64(value >> 3)] |= 1 << (value & 7)
    for value in rows[b]:
        found = value if marks[uint64(value >> 3)] >> (value & 7) & 1 else found
    for value in rows[a]:
        marks[uint64(value >> 3)] = 0
    return found


@kernel
def _common_entries(
    rows: Int32Array, a: Int64Array, b: Int64Array, marks: UInt8Array, out: IntArray
) -> None:
    for i in range(len(out)):
        out[i] = _common_entry(rows, a[i], b[i], marks)


@kernel
def _are_on(table: Int32Array, points: Int64Array, lines: Int64Array, out: BoolArray) -> None:
    for i in range(len(out)):
        line, point, times = table[lines[i]], np.int32(points[i]), 0
        for j in range(len(line)):
            times += line[j] == point
        out[i] = times > 0


def pencils_of(lines: Int32Array, shape: Shape) -> Int32Array:
    """Return the lines through each point, in rising order."""
    checks.memory(f"the lines through each point of {shape}", lines.nbytes)
    result = np.empty((shape.points, shape.order + 1), np.int32)
    filled = np.zeros(shape.points, np.int64)
    for start, part in _parts(lines):
        _transpose(start, part, filled, result)
    return result


@kernel
def _transpose(first: int, lines: Int32Array, filled: Int64Array, result: Int32Array) -> None:
    for i, line in enumerate(lines):
        for point in line:
            result[point, filled[point]] = first + i
            filled[point] += 1


def _parallel_classes(lines: Int32Array) -> IntArray:
    """Group an affine plane's lines by the one line through point 0 that each is parallel to."""
    q = lines.shape[1]
    pencil = np.flatnonzero(np.concatenate([(part == 0).any(axis=1) for _, part in _parts(lines)]))
    place_in_pencil = np.empty(q * q, np.int32)
    place_in_pencil[lines[pencil]] = np.arange(q + 1)[:, None]
    # Any other line meets all of the pencil but one, so the sum of their places names that one.
    met = np.concatenate([place_in_pencil[part].sum(axis=1) for _, part in _parts(lines)])
    classes = q * (q + 1) // 2 - met
    classes[pencil] = np.arange(q + 1)
    return np.argsort(classes, kind="stable").reshape(q + 1, q)


def _parts(lines: Int32Array) -> Iterator[tuple[int, Int32Array]]:
    step = _CELLS_AT_ONCE // lines.shape[1]
    return ((start, lines[start : start + step]) for start in range(0, len(lines), step))
