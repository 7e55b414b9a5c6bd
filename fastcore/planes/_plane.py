"""A plane, as its lines."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from fastcore._core import checks
from fastcore._core.jit import Array
from fastcore.planes import _search
from fastcore.planes._algebra import Algebra
from fastcore.planes._shape import MAX_POINT, Shape, misfit, shape_of
from fastcore.planes._verify import verify

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Plane:
    """A table of lines with the shape of a plane. Only `verify` tells whether it is one.

    Geometry on a table that was not built here verifies it first, and refuses what is no plane.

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
    _algebra: Algebra | None = None

    def __init__(self, lines: ArrayLike) -> None:
        self._hold(checks.integers("lines", lines, 0, MAX_POINT).astype(np.int32, order="C"))

    @classmethod
    def _adopt(cls, lines: Array, algebra: Algebra | None = None) -> "Plane":
        """Wrap an int32 array that nobody else holds, without copying it."""
        plane = cls.__new__(cls)
        plane._hold(lines)
        vars(plane).update(_algebra=algebra)
        return plane

    def _hold(self, lines: Array) -> None:
        if lines.ndim != 2:
            raise ValueError(f"lines must hold a line a row, not shape {lines.shape}")
        if not (shape := shape_of(*lines.shape)):
            raise ValueError(f"lines has the shape of no plane: {misfit(*lines.shape)}")
        vars(self).update(lines=_read_only(lines), _shape=shape)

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

    @cached_property
    def coordinates(self) -> Array | None:
        """Each point's coordinates in GF(q), if the plane was built over a field; else None.

        Affine points are (x, y). Projective points are triples whose last nonzero entry is 1.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).coordinates[[5, 11, 12]].tolist()
        [[1, 2, 1], [2, 1, 0], [0, 1, 0]]
        """
        if self._algebra is None:
            return None
        triples = self._algebra.coordinates(np.arange(self.n_points))
        return _read_only(triples[:, :2] if self.affine else triples)

    @cached_property
    def parallel_classes(self) -> Array:
        """The lines of an affine plane, as q + 1 rows of q parallels.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.affine_plane(2).parallel_classes.tolist()
        [[0, 1], [2, 3], [4, 5]]
        """
        if not self.affine:
            raise ValueError("a projective plane has no parallel classes: any two lines meet")
        return _read_only(_search.parallel_classes(self._proved_lines))

    def dual(self) -> "Plane":
        """Return the projective plane whose point `i` is this one's line `i`, and the reverse.

        Examples
        --------
        >>> from fastcore import planes
        >>> plane = planes.projective_plane(3)
        >>> plane.dual().lines[0].tolist(), plane.dual().dual() == plane
        ([0, 3, 6, 9], True)
        """
        if self.affine:
            raise ValueError("an affine plane has no dual: parallel lines share no point")
        return Plane._adopt(self._pencils, self._algebra and self._algebra.dual())

    def join(self, p1: ArrayLike, p2: ArrayLike) -> Any:
        """Return the line through two different points. They broadcast.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).join(0, [1, 3, 4])
        array([9, 0, 3], dtype=int32)
        """
        a, b = _different(self.n_points, p1=p1, p2=p2)
        if self._algebra:
            return _search.each(self._algebra.join, a, b)
        return _search.each(partial(_search.shared, self._pencils, len(self.lines)), a, b)

    def meet(self, l1: ArrayLike, l2: ArrayLike) -> Any:
        """Return the point on two different lines, or -1 for parallels. They broadcast.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).meet(0, 1), planes.affine_plane(3).meet(0, 1)
        (9, -1)
        """
        a, b = _different(len(self.lines), l1=l1, l2=l2)
        if self._algebra:
            return _search.each(partial(self._algebra.meet, self.n_points), a, b)
        return _search.each(partial(_search.shared, self._proved_lines, self.n_points), a, b)

    @cached_property
    def _proved_lines(self) -> Array:
        if self._algebra is None and not (verdict := verify(self)):
            raise ValueError(f"this is not a plane: {verdict.reason}")
        return self.lines

    @cached_property
    def _pencils(self) -> Array:
        return _search.pencils(self._proved_lines, self._shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plane) and np.array_equal(self.lines, other.lines)

    def __repr__(self) -> str:
        return f"Plane({self._shape}: {self.n_points:,} points, {len(self.lines):,} lines)"


def _read_only(array: Array) -> Array:
    array = array.astype(np.int32, copy=False)
    array.flags.writeable = False
    return array


def _different(count: int, **numbers: ArrayLike) -> tuple[Array, Array]:
    """Check and broadcast two arguments that number points, or lines."""
    checked = {name: checks.integers(name, value, 0, count - 1) for name, value in numbers.items()}
    shape = checks.common_shape(checked, 8)
    a, b = (np.broadcast_to(array, shape) for array in checked.values())
    if (same := a == b).any():
        raise ValueError(f"{' and '.join(numbers)} must differ, but both are {a[same][0]}")
    return a, b
