"""A plane, as its lines."""

import zlib
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, Int32Array, Int64Array, IntArray, Number, sealed
from fastcore._core.text import counted
from fastcore.planes._constructions import from_algebra, latin, singer
from fastcore.planes._field import elementwise
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.infinity import affine_lines, projective_lines
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._shape import MAX_POINT, Shape

if TYPE_CHECKING:
    from scipy.sparse import csr_array


_INTS = frozenset([int, np.int32, np.int64])
_MAX_HASHED_ORDER = 128
_ARRAYS = ("lines", "coordinates", "parallel_classes")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Plane:
    """A table of lines with the shape of a plane. Only `verify` tells whether it is one.

    Join, meet and all that need them verify a table first, and refuse what is no plane.

    Parameters
    ----------
    lines : array_like of int
        A line a row, as the numbers of its points, from 0. It is copied.

    Attributes
    ----------
    notes : tuple of str
        For a plane from `read_plane`: how the file was read.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.Plane([[i, (i + 1) % 7, (i + 3) % 7] for i in range(7)])
    Plane(a projective plane of order 2: 7 points, 7 lines)
    """

    _shape: Shape
    _counts: tuple[int, int]
    """The numbers of points and of lines."""
    _geometry: Geometry
    _labels: Sequence[int | str] = ()
    notes: tuple[str, ...] = ()

    def __init__(self, lines: ArrayLike) -> None:
        table = checks.integers("lines", lines, 0, MAX_POINT).astype(np.int32, order="C")
        self._set_geometry(TableGeometry.of(table))

    @classmethod
    def _of(
        cls, geometry: Geometry, notes: Sequence[str] = (), labels: Sequence[int | str] = ()
    ) -> "Plane":
        """Wrap a geometry whose lines nobody else can write to, without copying them."""
        plane = cls.__new__(cls)
        plane._set_geometry(geometry)
        vars(plane).update(notes=tuple(notes), _labels=labels)
        return plane

    def _set_geometry(self, geometry: Geometry) -> None:
        shape = geometry.shape
        vars(self).update(_shape=shape, _counts=(shape.points, shape.lines), _geometry=geometry)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the read-only arrays, whose copies would be writable."""
        return {name: value for name, value in vars(self).items() if name not in _ARRAYS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._set_geometry(self._geometry)

    @classmethod
    def from_difference_set(cls, residues: ArrayLike | Set[int]) -> "Plane":
        """Build the cyclic plane whose line i is q + 1 residues plus i, modulo q² + q + 1.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.Plane.from_difference_set([0, 1, 3]).lines[5]
        array([1, 5, 6], dtype=int32)
        """
        return cls._of(TableGeometry.of(singer.cyclic_lines(residues)))

    @classmethod
    def from_latin_squares(cls, squares: ArrayLike) -> "Plane":
        """Build the projective plane of q - 1 orthogonal Latin squares of order q.

        The cell in row x and column y is point xq + y. Any integers serve as symbols.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.Plane.from_latin_squares([[[1, 2], [2, 1]]]) == planes.projective_plane(2)
        True
        """
        return cls._of(TableGeometry.of(latin.lines_from(squares)))

    @classmethod
    def from_multiplication(cls, add: ArrayLike, multiply: ArrayLike) -> "Plane":
        """Build the projective plane of the lines y = m·x + b, numbered as `projective_plane` is.

        Parameters
        ----------
        add, multiply : array_like of int
            Tables of q by q on the elements 0 to q - 1: ``y = add[multiply[m, x], b]``. Those of
            any quasifield serve. If they make no plane, the error names two lines that meet twice.

        Examples
        --------
        >>> import numpy as np
        >>> from fastcore import planes
        >>> x = np.arange(5)
        >>> plane = planes.Plane.from_multiplication((x[:, None] + x) % 5, x[:, None] * x % 5)
        >>> plane == planes.projective_plane(5)
        True
        """
        return cls._of(TableGeometry.of(from_algebra.lines_of_tables(add, multiply)))

    @classmethod
    def from_spread(cls, matrices: ArrayLike, p: int) -> "Plane":
        """Build the translation plane of the lines y = xM + b, for row vectors x and y over GF(p).

        It is numbered as `projective_plane` is. The slope is the index of M, and the vector x is
        the element x[0] + x[1]·p + x[2]·p² + ....

        Parameters
        ----------
        matrices : array_like of int
            A spread set: p**d matrices of d by d, with the zero matrix among them. If two differ by
            a singular one, the error names them. Entries are taken modulo p.
        p : int
            A prime.

        Examples
        --------
        >>> from fastcore import planes
        >>> field = [[[a, b], [-b, a]] for a in range(3) for b in range(3)]
        >>> planes.is_desarguesian(planes.Plane.from_spread(field, 3))
        True
        """
        return cls._of(TableGeometry.of(from_algebra.lines_of_spread(matrices, p)))

    def latin_squares(self) -> Int32Array:
        """Return q - 1 orthogonal Latin squares, whose cells are the points off the last line.

        For an affine plane they are all its points.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).latin_squares().tolist()
        [[[0, 1, 2], [2, 0, 1], [1, 2, 0]], [[0, 1, 2], [1, 2, 0], [2, 0, 1]]]
        """
        return latin.squares_of(self._geometry)

    @cached_property
    def lines(self) -> Int32Array:
        """A line a row, in int32. A lazy plane builds them now, or raises `LimitError`.

        They are read-only, in copies and pickles too. To edit them, take ``lines.copy()``.
        """
        return sealed(self._geometry.lines)

    @property
    def labels(self) -> Sequence[int | str]:
        """What its file calls each point: a name, or a number from 1 or 0. Otherwise 0, 1, 2, …."""
        return self._labels or range(self.n_points)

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

        lines, dtype = self._geometry.lines, checks.number_dtype(dtype)
        index = np.dtype(np.int32 if lines.size <= MAX_POINT else np.int64)
        size = lines.size * (dtype.itemsize + index.itemsize)
        checks.memory(f"the incidence matrix of order {self.order}", size, "use .lines")
        checks.integer("each point of the plane", lines.max(), 0, self.n_points - 1)
        starts = np.arange(0, lines.size + 1, lines.shape[1], dtype=index)
        parts = np.ones(lines.size, dtype), lines.astype(index).ravel(), starts
        return csr_array(parts, shape=(len(lines), self.n_points))

    @cached_property
    def coordinates(self) -> Int32Array | None:
        """Each point's coordinates in GF(q), if the plane was built over a field; else None.

        Affine points are (x, y). Projective points are triples whose last nonzero entry is 1.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).coordinates[[5, 11, 12]].tolist()
        [[1, 2, 1], [2, 1, 0], [0, 1, 0]]
        """
        coordinates = self._geometry.coordinates()
        return None if coordinates is None else _read_only(coordinates)

    @cached_property
    def parallel_classes(self) -> Int32Array:
        """The lines of an affine plane, as q + 1 rows of q parallels.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.affine_plane(2).parallel_classes.tolist()
        [[0, 1], [2, 3], [4, 5]]
        """
        if not self.affine:
            raise ValueError("a projective plane has no parallel classes: any two lines meet")
        checks.memory(f"the table of parallel classes of {self._shape}", 12 * self._shape.lines)
        return _read_only(self._geometry.parallel_classes())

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
        return Plane._of(self._geometry.dual())

    def without_line(self, line: int) -> "Plane":
        """Return the affine plane that is left without a line and its points.

        The other points, and the other lines, keep their order.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).without_line(12) == planes.affine_plane(3)
        True
        """
        if self.affine:
            raise ValueError("only a projective plane can lose a line")
        line = checks.integer("line", line, 0, self.n_points - 1)
        return Plane._of(TableGeometry.of(affine_lines(self._geometry, line)))

    def completion(self) -> "Plane":
        """Return the projective plane of an affine one. What is added at infinity comes last.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.affine_plane(3).completion() == planes.projective_plane(3)
        True
        """
        return (
            Plane._of(TableGeometry.of(projective_lines(self._geometry))) if self.affine else self
        )

    @overload
    def join(self, p1: Number, p2: Number) -> int: ...
    @overload
    def join(self, p1: ArrayLike, p2: ArrayLike) -> IntArray: ...
    def join(self, p1: ArrayLike, p2: ArrayLike) -> Any:
        """Return the line through two different points. They broadcast.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).join(0, [1, 3, 4])
        array([9, 0, 3], dtype=int32)
        """
        count = self._counts[0]
        if type(p1) in _INTS and type(p2) in _INTS and _are_distinct(count, p1, p2):
            return self._geometry.join_one(int(p1), int(p2))  # type: ignore[arg-type]
        pairs = _checked_distinct(count, p1=p1, p2=p2)
        return elementwise(self._geometry.join, pairs, self._geometry.dtype)

    @overload
    def meet(self, l1: Number, l2: Number) -> int: ...
    @overload
    def meet(self, l1: ArrayLike, l2: ArrayLike) -> IntArray: ...
    def meet(self, l1: ArrayLike, l2: ArrayLike) -> Any:
        """Return the point on two different lines, or -1 for parallels. They broadcast.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).meet(0, 1), planes.affine_plane(3).meet(0, 1)
        (9, -1)
        """
        count = self._counts[1]
        if type(l1) in _INTS and type(l2) in _INTS and _are_distinct(count, l1, l2):
            return self._geometry.meet_one(int(l1), int(l2))  # type: ignore[arg-type]
        pairs = _checked_distinct(count, l1=l1, l2=l2)
        return elementwise(self._geometry.meet, pairs, self._geometry.dtype)

    def points_on(self, line: ArrayLike) -> IntArray:
        """Return the points of a line, as in `lines`. For an array of lines they are the last axis.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3, lazy=True).points_on(4)
        array([ 1,  5,  6, 10])
        """
        lines = checks.integers("line", line, 0, self._shape.lines - 1)
        return _rows(self._geometry.points_on, lines, self._shape.line_size)

    def lines_through(self, point: ArrayLike) -> IntArray:
        """Return the lines through a point, in rising order. For an array they are the last axis.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).lines_through([0, 12]).tolist()
        [[0, 3, 6, 9], [9, 10, 11, 12]]
        """
        points = checks.integers("point", point, 0, self.n_points - 1)
        return _rows(self._geometry.lines_through, points, self.order + 1)

    @overload
    def is_incident(self, point: Number, line: Number) -> bool: ...
    @overload
    def is_incident(self, point: ArrayLike, line: ArrayLike) -> BoolArray: ...
    def is_incident(self, point: ArrayLike, line: ArrayLike) -> Any:
        """Say whether a point lies on a line. They broadcast.

        Examples
        --------
        >>> from fastcore import planes
        >>> planes.projective_plane(3).is_incident([0, 1, 3], 0)
        array([ True, False,  True])
        """
        points = checks.integers("point", point, 0, self.n_points - 1)
        lines = checks.integers("line", line, 0, self._shape.lines - 1)
        return elementwise(self._geometry.is_incident, {"point": points, "line": lines}, bool)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Plane)
            and self._shape == other._shape
            and self._geometry.has_lines_of(other._geometry)
        )

    def __hash__(self) -> int:
        """A large plane hashes by its shape alone, since a lazy one may have no table."""
        is_small = self.order <= _MAX_HASHED_ORDER
        return hash((self._shape, is_small and zlib.crc32(self._geometry.lines.tobytes())))

    def __repr__(self) -> str:
        return f"Plane({self._shape}: {self.n_points:,} points, {self._shape.lines:,} lines)"


def _read_only(array: IntArray) -> Int32Array:
    return sealed(array.astype(np.int32, copy=False))


def _are_distinct(count: int, a: Any, b: Any) -> bool:
    return bool(0 <= a < count and 0 <= b < count and a != b)


def _checked_distinct(count: int, **numbers: ArrayLike) -> dict[str, Int64Array]:
    """Check that two arguments number points, or lines, and differ wherever they broadcast."""
    checked = {name: checks.integers(name, value, 0, count - 1) for name, value in numbers.items()}
    shape = checks.common_shape(checked, 9)
    a, b = (np.broadcast_to(array, shape) for array in checked.values())
    if (same := a == b).any():
        raise ValueError(f"{' and '.join(numbers)} must differ, but both are {a[same][0]}")
    return checked


def _rows(find: Callable[[Int64Array], IntArray], numbers: Int64Array, size: int) -> IntArray:
    checks.memory(f"{counted(numbers.size, 'row')} of {size:,} numbers", 8 * numbers.size * size)
    return find(numbers.ravel()).reshape(*numbers.shape, size)
