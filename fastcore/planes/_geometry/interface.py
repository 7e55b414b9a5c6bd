"""What a `Plane` asks of its geometry."""

from typing import Protocol

import numpy as np

from fastcore._core.arrays import BoolArray, Int32Array, Int64Array, IntArray
from fastcore.planes._field import Field
from fastcore.planes._shape import Shape


class Geometry(Protocol):
    """The points and lines of one plane. The caller checks every argument."""

    @property
    def lines(self) -> Int32Array:
        """A line a row, as the numbers of its points."""

    @property
    def pencils(self) -> Int32Array:
        """A point a row, as the numbers of its lines."""

    @property
    def shape(self) -> Shape:
        """The order and kind of the plane."""

    @property
    def dtype(self) -> type[np.int32 | np.int64]:
        """The type in which users get the numbers of points and lines."""

    @property
    def field(self) -> Field | None:
        """The field that it is known to lie over, if any."""

    def coordinates(self) -> IntArray | None:
        """Return a row for each point, if there is a field."""

    def join(self, p1: Int64Array, p2: Int64Array, out: IntArray) -> None:
        """Find the lines through pairs of different points."""

    def meet(self, l1: Int64Array, l2: Int64Array, out: IntArray) -> None:
        """Find the points on pairs of different lines, or -1 for parallels."""

    def join_one(self, p1: int, p2: int) -> int:
        """Join one pair of points, with the least overhead."""

    def meet_one(self, l1: int, l2: int) -> int:
        """Meet one pair of lines, with the least overhead."""

    def is_incident(self, points: Int64Array, lines: Int64Array, out: BoolArray) -> None:
        """Find out which points lie on which lines, pair by pair."""

    def points_on(self, lines: Int64Array) -> IntArray:
        """Return rows of `lines`."""

    def lines_through(self, points: Int64Array) -> IntArray:
        """Return a row for each point, in rising order."""

    def parallel_classes(self) -> IntArray:
        """Return the lines of an affine plane, as q + 1 rows of q parallels."""

    def dual(self) -> "Geometry":
        """Exchange the points and lines of a projective plane."""

    def has_lines_of(self, other: "Geometry") -> bool:
        """Say whether another geometry of this shape has the same table."""
