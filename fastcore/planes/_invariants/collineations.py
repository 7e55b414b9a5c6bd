"""The collineation group of a plane, and isomorphisms between planes."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.text import counted
from fastcore._run import Progress, reporting, stop_if_cancelled
from fastcore.errors import LimitError
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants import backtracking, desarguesian
from fastcore.planes._invariants.backtracking import orbits_of
from fastcore.planes._invariants.colouring import coloured_tables
from fastcore.planes._invariants.tables import POINTS, Tables, verified_geometry
from fastcore.planes._verify.bad_pairs import rows_per_chunk

MAX_ORDER = 81


@dataclass(frozen=True, eq=False, repr=False)
class Group:
    """All the collineations of a plane: the permutations of its points that take lines to lines.

    Attributes
    ----------
    order : int
    generators : list of ndarray
        Permutations of the points that generate the group. Each was checked on every line.
    point_orbits, line_orbits : list of ndarray
        From the smallest up.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.automorphisms(planes.hall_plane(9))
    Group(order 311,040; 2 orbits of points, 2 of lines)
    """

    order: int
    generators: list[Int64Array]
    point_orbits: list[Int64Array]
    line_orbits: list[Int64Array]

    def __repr__(self) -> str:
        orbits = f"{counted(len(self.point_orbits), 'orbit')} of points, {len(self.line_orbits):,}"
        return f"Group(order {self.order:,}; {orbits} of lines)"


def automorphisms(plane: object, *, progress: Progress = False) -> Group:
    """Find a plane's collineation group: up to order 81, or if Desarguesian while its table fits.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        As for `verify`. The group of an affine plane is that which fixes its line at infinity.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`. The total is not known.

    References
    ----------
    Sims, "Computational methods in the study of permutation groups", 1970.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.automorphisms(planes.projective_plane(2)).order
    168
    """
    geometry = verified_geometry("this", plane)
    shape = geometry.shape
    with _polling(progress) as poll:
        if (numbers := desarguesian.standard_numbers(geometry)) is not None:
            point_with, order = np.argsort(numbers), desarguesian.group_order(shape)
            generators = [point_with[each[numbers]] for each in desarguesian.generators(shape)]
        else:
            order, maps = backtracking.group_of(_tables(geometry, poll), poll)
            generators = [each[POINTS, : shape.points] for each in maps]
        of_lines = [_line_images(geometry, geometry, each, poll) for each in generators]
    orbits = orbits_of(generators, shape.points), orbits_of(of_lines, shape.lines)
    return Group(order, generators, *orbits)


def isomorphism(a: object, b: object, *, progress: Progress = False) -> Int64Array | None:
    """Return `f` such that ``f[line]`` is a line of `b` for each line of `a`, or None if none is.

    The map was checked on every line, and None is a proof. The limits are those of `automorphisms`.

    Parameters
    ----------
    a, b : Plane, array_like or sparse matrix
        As for `verify`. An affine plane is isomorphic only to an affine one.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`. The total is not known.

    References
    ----------
    Miller, "On the n^log n isomorphism technique", 1978.

    Examples
    --------
    >>> from fastcore import planes
    >>> hall, hughes = planes.hall_plane(9), planes.hughes_plane(9)
    >>> planes.isomorphism(hall, hall.dual()), len(planes.isomorphism(hughes, hughes.dual()))
    (None, 91)
    """
    source, target = verified_geometry("a", a), verified_geometry("b", b)
    if source.shape != target.shape:
        return None
    with _polling(progress) as poll:
        ours, theirs = map(desarguesian.standard_numbers, (source, target))
        if ours is not None and theirs is not None:
            found: Int64Array | None = np.argsort(theirs)[ours]
        elif ours is None and theirs is None:
            found = backtracking.map_between(_tables(source, poll), _tables(target, poll), poll)
        else:
            found = None
        if found is not None:
            found = found[: source.shape.points]
            _line_images(source, target, found, poll)
    return found


@contextmanager
def _polling(progress: Progress) -> Iterator[Callable[[], None]]:
    """Yield `poll`, which reports one more step of a search, and raises if it was cancelled."""
    steps = itertools.count(1)
    with reporting(progress, None) as report:

        def poll() -> None:
            stop_if_cancelled()
            report(next(steps))

        yield poll


def _tables(geometry: Geometry, poll: Callable[[], None]) -> Tables:
    if (q := geometry.shape.order) > MAX_ORDER:
        raise LimitError(f"the order is {q}, past the limit of {MAX_ORDER} if not Desarguesian")
    return coloured_tables(geometry, poll)


def _line_images(
    source: Geometry, target: Geometry, images: Int64Array, poll: Callable[[], None]
) -> Int64Array:
    """Return each line's image under a map of points, checked without the search's code."""
    lines, found = source.lines, np.empty(source.shape.lines, np.int64)
    marks, step = np.full(source.shape.points, -1, np.int32), rows_per_chunk(source.lines)
    is_valid = np.array_equal(np.sort(images), np.arange(len(images)))
    for start in range(0, len(lines), step):
        some, theirs = lines[start : start + step], found[start : start + step]
        target.join(images[some[:, 0]], images[some[:, 1]], theirs)
        is_valid = is_valid and _maps_lines_onto(some, images, target.lines, theirs, marks)
        poll()
    if not is_valid:
        raise AssertionError("the map that was found is no isomorphism; please report this")
    return found


@kernel
def _maps_lines_onto(
    lines: Int32Array, images: Int64Array, targets: Int32Array, which: Int64Array, marks: Int32Array
) -> bool:
    for i in range(len(lines)):
        for point in targets[which[i]]:
            marks[uint64(point)] = which[i]
        for point in lines[i]:
            if marks[uint64(images[uint64(point)])] != which[i]:
                return False
    return True
