"""A plane, as its lines."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from fastcore._core import checks
from fastcore._core.jit import Array
from fastcore.planes._shape import Shape, misfit, shape_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_POINT = 2**31 - 1


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Plane:
    """A table of lines with the shape of a plane. Only `verify` tells whether it is one.

    Parameters
    ----------
    lines : array_like of int
        A line a row, as the numbers of its points, from 0. It is copied.

    Attributes
    ----------
    lines : ndarray of int32
        Read-only.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.Plane([[i, (i + 1) % 7, (i + 3) % 7] for i in range(7)])
    Plane(a projective plane of order 2: 7 points, 7 lines)
    """

    lines: Array
    _shape: Shape

    def __init__(self, lines: ArrayLike) -> None:
        self._hold(checks.integers("lines", lines, 0, MAX_POINT).astype(np.int32, order="C"))

    @classmethod
    def _adopt(cls, lines: Array) -> "Plane":
        """Wrap an int32 array that nobody else holds, without copying it."""
        plane = cls.__new__(cls)
        plane._hold(lines)
        return plane

    def _hold(self, lines: Array) -> None:
        if lines.ndim != 2:
            raise ValueError(f"lines must hold a line a row, not shape {lines.shape}")
        if not (shape := shape_of(*lines.shape)):
            raise ValueError(f"lines has the shape of no plane: {misfit(*lines.shape)}")
        lines.flags.writeable = False
        vars(self).update(lines=lines, _shape=shape)

    @property
    def order(self) -> int:
        """The order q: each point lies on q + 1 lines."""
        return self._shape.order

    @property
    def affine(self) -> bool:
        """Whether the plane is affine rather than projective."""
        return self._shape.affine

    @property
    def n_points(self) -> int:
        """The number of points."""
        return self._shape.points

    def incidence(self, dtype: DTypeLike = np.int32) -> "csr_array[Any]":
        """Return the sparse incidence matrix, lines by points.

        Examples
        --------
        >>> from fastcore import planes
        >>> matrix = planes.projective_plane(2).incidence()
        >>> (matrix @ matrix.T).toarray()[0]
        array([3, 1, 1, 1, 1, 1, 1], dtype=int32)
        """
        from scipy.sparse import csr_array

        dtype = checks.number_dtype(dtype)
        index = np.dtype(np.int32 if self.lines.size <= MAX_POINT else np.int64)
        size = self.lines.size * (dtype.itemsize + index.itemsize)
        checks.memory(f"the incidence matrix of order {self.order}", size, "use .lines")
        checks.integer("each point of the plane", self.lines.max(), 0, self.n_points - 1)
        starts = np.arange(0, self.lines.size + 1, self.lines.shape[1], dtype=index)
        parts = np.ones(self.lines.size, dtype), self.lines.astype(index).ravel(), starts
        return csr_array(parts, shape=(len(self.lines), self.n_points))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plane) and np.array_equal(self.lines, other.lines)

    def __repr__(self) -> str:
        return f"Plane({self._shape}: {self.n_points:,} points, {len(self.lines):,} lines)"
