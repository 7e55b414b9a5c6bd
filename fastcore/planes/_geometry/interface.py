"""What a `Plane` asks of its geometry."""

from typing import Protocol

from fastcore._core.arrays import Int32Array, Int64Array, IntArray
from fastcore.planes._shape import Shape


class Geometry(Protocol):
    """The points and lines of one plane. The caller checks every argument."""

    @property
    def lines(self) -> Int32Array:
        """A line a row, as the numbers of its points."""

    @property
    def shape(self) -> Shape:
        """The order and kind of the plane."""

    def coordinates(self) -> IntArray | None:
        """Return a row for each point, if the plane is known to lie over a field."""

    def join(self, p1: Int64Array, p2: Int64Array) -> IntArray:
        """Return the lines through pairs of different points."""

    def meet(self, l1: Int64Array, l2: Int64Array) -> IntArray:
        """Return the points on pairs of different lines, or -1 for parallels."""

    def parallel_classes(self) -> IntArray:
        """Return the lines of an affine plane, as q + 1 rows of q parallels."""

    def dual(self) -> "Geometry":
        """Exchange the points and lines of a projective plane."""
