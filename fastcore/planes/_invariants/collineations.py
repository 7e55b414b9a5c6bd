"""The collineation group of a plane, and isomorphisms between planes."""

from dataclasses import dataclass

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.text import counted
from fastcore._run import Progress
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants.analysis import analysis_of, polling
from fastcore.planes._invariants.desarguesian import lies_over_a_field
from fastcore.planes._invariants.groups import orbits_of
from fastcore.planes._invariants.tables import Poll, verified_geometry
from fastcore.planes._verify.bad_pairs import rows_per_chunk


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
    McKay and Piperno, "Practical graph isomorphism, II", 2014.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.automorphisms(planes.projective_plane(2)).order
    168
    """
    geometry = verified_geometry("this", plane)
    with polling(progress) as poll:
        analysis = analysis_of(geometry, poll)
        of_lines = line_permutations(geometry, analysis.generators, poll)
    orbits = orbits_of(analysis.generators), orbits_of(of_lines)
    return Group(analysis.order, list(analysis.generators.copy()), *orbits)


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
    if source.shape != target.shape or lies_over_a_field(source) != lies_over_a_field(target):
        return None
    with polling(progress) as poll:
        ours, theirs = analysis_of(source, poll), analysis_of(target, poll)
        found: Int64Array = np.argsort(theirs.numbers)[ours.numbers]
        return None if _line_images(source, target, found, poll) is None else found


def line_permutations(geometry: Geometry, generators: Int64Array, poll: Poll) -> Int64Array:
    """Return what each collineation does to the lines."""
    found = [_line_images(geometry, geometry, each, poll) for each in generators]
    if any(each is None for each in found):
        raise AssertionError("a map that was found is no collineation; please report this")
    return np.array(found, np.int64).reshape(len(found), geometry.shape.lines)


def _line_images(
    source: Geometry, target: Geometry, images: Int64Array, poll: Poll
) -> Int64Array | None:
    """Return each line's image under a map of points, or None unless it is an isomorphism."""
    if not np.array_equal(np.sort(images), np.arange(len(images))):
        return None
    lines, found = source.lines, np.empty(source.shape.lines, np.int64)
    marks, step = np.full(source.shape.points, -1, np.int32), rows_per_chunk(source.lines)
    for start in range(0, len(lines), step):
        some, theirs = lines[start : start + step], found[start : start + step]
        target.join(images[some[:, 0]], images[some[:, 1]], theirs)
        if not _maps_lines_onto(some, images, target.lines, theirs, marks):
            return None
        poll()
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
