"""Finding the sets of points at which a plane can be derived."""

import math
from collections.abc import Iterator

import numpy as np

from fastcore._core.arrays import BoolArray, Int64Array, IntArray, UInt16Array
from fastcore._run import Progress
from fastcore.errors import LimitError
from fastcore.planes._constructions.derivation import Net
from fastcore.planes._geometry.closure import closed_points
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants.analysis import MAX_SEARCHED_ORDER, analysis_of, polling
from fastcore.planes._invariants.collineations import line_permutations
from fastcore.planes._invariants.groups import orbit_labels, stabilizer
from fastcore.planes._invariants.tables import Poll, projective_geometry
from fastcore.planes._orders import prime_power


def derivation_sets(plane: object, *, progress: Progress = False) -> list[Int64Array]:
    """Find the sets of points at which a plane can be derived, up to its collineations.

    Every derivation set is the image of one in the list. Two in it are seldom images of each other.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        A projective plane of order up to 81, as for `verify`. Unless that is a square, it has none.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`. The total is not known.

    Examples
    --------
    >>> from fastcore import planes
    >>> hall = planes.hall_plane(9)
    >>> [planes.automorphisms(planes.derive(hall, at)).order for at in planes.derivation_sets(hall)]
    [84913920]
    """
    geometry = projective_geometry(plane)
    q, n = geometry.shape.order, geometry.shape.points
    if math.isqrt(q) ** 2 != q:
        return []
    if q > MAX_SEARCHED_ORDER:
        raise LimitError(
            f"the order is {q}, past the limit of {MAX_SEARCHED_ORDER} for this search"
        )
    found: list[Int64Array] = []
    with polling(progress) as poll:
        of_points = analysis_of(geometry, poll).generators
        of_lines = line_permutations(geometry, of_points, poll)
        generators = np.hstack([of_points, n + of_lines]).astype(np.uint16)
        for axis in np.unique(orbit_labels(of_lines, np.arange(n))).tolist():
            found += _sets_on(geometry, axis, stabilizer(generators, n + axis), poll)
    return found


def _sets_on(geometry: Geometry, axis: int, group: UInt16Array, poll: Poll) -> Iterator[Int64Array]:
    """Yield a derivation set on an axis from each orbit of a group that fixes it."""
    on_axis = np.sort(geometry.lines[axis]).astype(np.int64)
    orbits, seen = orbit_labels(group, on_axis)[on_axis], set[tuple[int, ...]]()
    for first in np.unique(orbits).tolist():
        # A set that meets an earlier orbit has been found from there.
        others = on_axis[(orbits >= first) & (on_axis != first)]
        for candidate in _candidates(geometry, axis, first, others):
            poll()
            if candidate not in seen:
                seen |= _orbit_of(candidate, group)
                if _is_derivation_set(geometry, axis, np.array(candidate)):
                    yield np.array(candidate)


def _candidates(
    geometry: Geometry, axis: int, first: int, others: Int64Array
) -> Iterator[tuple[int, ...]]:
    """Yield the points at infinity of each Baer subplane through `first` and two fixed points."""
    size, on_axis = math.isqrt(geometry.shape.order) + 1, set(geometry.lines[axis].tolist())
    if len(others) < size - 1:
        return
    row, other_row = np.setdiff1d(geometry.pencils[first], axis)[:2].tolist()
    origins = np.setdiff1d(geometry.lines[row], first)
    fits = _may_share_a_set(geometry, others, origins, other_row)
    stack = [(first, *others[pair].tolist()) for pair in np.argwhere(np.triu(fits, 1))]
    tried = set[tuple[int, ...]]()
    while stack:
        closed = closed_points(geometry, np.array([*stack.pop(), *origins[:2]]))
        if len(closed) == geometry.shape.points:
            continue
        points = tuple(point for point in closed.tolist() if point in on_axis)
        if points not in tried:
            tried.add(points)
            if len(points) == size:
                yield points
            else:
                is_in = np.isin(others, points)
                stack += [(*points, more) for more in others[fits[is_in].all(0) & ~is_in].tolist()]


def _may_share_a_set(
    geometry: Geometry, centres: Int64Array, origins: IntArray, onto: int
) -> BoolArray:
    """Say for each two centres whether the projectivity that they give has an order dividing p.

    It is so for any two of a derivation set, since the lines through that have the translations of
    a vector space over GF(p) (Johnson, "Derivable nets and 3-dimensional projective spaces", 1988).
    """
    power, q = prime_power(geometry.shape.order), len(origins)
    assert power is not None  # No plane of another order is known.
    rays, images = np.empty((2, len(centres) * q), np.int64)
    geometry.join(np.repeat(centres, q), np.tile(origins.astype(np.int64), len(centres)), rays)
    geometry.meet(rays, np.full_like(rays, onto), images)
    back = np.argsort(images.reshape(-1, q))
    there_and_back = back[:, np.argsort(back)]
    places = np.broadcast_to(np.arange(q), there_and_back.shape)
    for _ in range(power.p):
        places = np.take_along_axis(there_and_back, places, axis=2)
    return np.asarray((places == np.arange(q)).all(axis=2))


def _orbit_of(points: tuple[int, ...], group: UInt16Array) -> set[tuple[int, ...]]:
    orbit, new = {points}, {points}
    while new:
        images = np.sort(group[:, np.array(list(new))]).reshape(-1, len(points))
        new = set(map(tuple, images.tolist())) - orbit
        orbit |= new
    return orbit


def _is_derivation_set(geometry: Geometry, axis: int, points: Int64Array) -> bool:
    try:
        return bool(list(Net(geometry, axis, points).baer_subplanes()))
    except ValueError:
        return False
