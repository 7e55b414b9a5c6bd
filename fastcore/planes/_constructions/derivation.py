"""Derivation (Ostrom, "Semi-translation planes", 1964), and finding where it can be done.

In a plane of order q = r², take r + 1 points D of a line, the *axis*. They are a derivation set if
any two points off the axis, whose line meets it in D, lie in a subplane of order r with all of D.
Those Baer subplanes can then take the place of the lines through D.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import BoolArray, Int64Array, IntArray, UInt16Array
from fastcore._run import Progress, stop_if_cancelled
from fastcore.errors import LimitError
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.closure import closed_points
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._input import point_list
from fastcore.planes._invariants.analysis import MAX_ORDER, Poll, analysis_of, polling
from fastcore.planes._invariants.collineations import line_permutations
from fastcore.planes._invariants.groups import orbit_labels, stabilizer
from fastcore.planes._invariants.tables import projective_geometry
from fastcore.planes._orders import prime_power
from fastcore.planes._plane import Plane


class _NoSubplaneError(ValueError):
    """Some points are no derivation set."""


def derive(plane: object, points: ArrayLike) -> Plane:
    """Replace the lines through √q + 1 points of one line by the Baer subplanes through them.

    Every other point and line keeps its number. Those points now stand for the new classes of
    parallels, so deriving at them again gives back the plane, with some numbers exchanged.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        A projective plane of square order q, as for `verify`.
    points : array_like or set of int
        A derivation set, such as `derivation_sets` finds. Any others raise `ValueError`, which
        names two points that lie in no Baer subplane with them.

    References
    ----------
    Ostrom, "Semi-translation planes", 1964.

    Examples
    --------
    >>> from fastcore import planes
    >>> derived = planes.derive(planes.projective_plane(9), [81, 82, 83, 90])
    >>> planes.isomorphism(derived, planes.hall_plane(9)) is not None
    True
    """
    geometry = projective_geometry(plane)
    q, r = geometry.shape.order, math.isqrt(geometry.shape.order)
    if r * r != q:
        raise ValueError(f"only a plane whose order is a square can be derived, and {q} is none")
    chosen = np.unique(point_list(points, geometry.shape.points))
    if len(chosen) != r + 1:
        raise ValueError(
            f"a plane of order {q} is derived at {r + 1} different points, not {len(chosen):,}"
        )
    axis = geometry.join_one(int(chosen[0]), int(chosen[1]))
    if len(stray := np.setdiff1d(chosen, geometry.lines[axis])):
        raise ValueError(f"points {chosen[0]}, {chosen[1]} and {stray[0]} must lie on one line")
    checks.memory(f"deriving {geometry.shape}", 6 * q**3)
    net = _Net(geometry, axis, chosen)
    try:
        subplanes = np.sort(list(net.baer_subplanes()))
    except _NoSubplaneError as error:
        raise ValueError(*error.args) from None
    lines = geometry.lines.copy()
    for point, replaced, one in zip(chosen, net.lines, _through_one(subplanes), strict=True):
        shared = np.isin(subplanes, subplanes[one], kind="table").sum(axis=1)
        is_parallel = shared != 1
        lines[replaced] = np.sort(np.column_stack([subplanes[is_parallel], np.full(q, point)]))
    return Plane._of(TableGeometry(lines, geometry.shape))


def _through_one(subplanes: IntArray) -> Int64Array:
    """Return the sorted rows that hold the least point. There is one in each class of parallels."""
    return np.flatnonzero(subplanes[:, 0] == subplanes.min())


class _Net:
    """The lines through some points of an axis. The first two classes give coordinates, y and x."""

    def __init__(self, geometry: Geometry, axis: int, points: Int64Array) -> None:
        q, pencils = geometry.shape.order, geometry.pencils[points]
        self.lines = pencils[pencils != axis].reshape(len(points), q)
        """[class, place]"""
        places = np.empty((len(points), geometry.shape.points), np.int64)
        for own, lines in zip(places, self.lines, strict=True):
            own[geometry.lines[lines]] = np.arange(q)[:, np.newaxis]
        finite = np.delete(np.arange(geometry.shape.points), geometry.lines[axis])
        self.points = np.empty((q, q), np.int64)
        """[y, x]"""
        self.points[places[0, finite], places[1, finite]] = finite
        self.places = places[2:, self.points]
        """[class after the first two, y, x]: the place of its line through that point."""

    def baer_subplanes(self) -> Iterator[Int64Array]:
        """Yield the points off the axis of each, or raise if two of a row lie in none."""
        q = len(self.points)
        is_open = np.tile(~np.eye(q, dtype=bool), (q, 1, 1))  # [y, x, another x]
        for y, pairs in enumerate(is_open):
            stop_if_cancelled()
            while pairs.flat[first := int(pairs.argmax())]:
                ys, xs = self._subplane(y, *divmod(first, q))
                is_open[np.ix_(ys, xs, xs)] = False
                yield self.points[np.ix_(ys, xs)].ravel()

    def _subplane(self, y: int, x: int, other_x: int) -> tuple[Int64Array, Int64Array]:
        """Return the rows and the columns of the subplane through two points of a row."""
        places = self.places
        ys = np.append(y, (places[:, :, x] == places[:, y, other_x, np.newaxis]).argmax(axis=1))
        xs = np.append(x, (places[:, y] == places[:, ys[1], x, np.newaxis]).argmax(axis=1))
        lines = np.sort(places[:, ys[:, np.newaxis], xs].reshape(len(places), -1))
        if np.count_nonzero(np.diff(lines)) != len(places) * (len(xs) - 1):
            raise _NoSubplaneError(
                f"these points are no derivation set: no Baer subplane holds them together with "
                f"points {self.points[y, x]} and {self.points[y, other_x]}"
            )
        return ys, xs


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
    if q > MAX_ORDER:
        raise LimitError(f"the order is {q}, past the limit of {MAX_ORDER} for this search")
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
    """Say for each two centres whether projecting from one, and back from the other, has order p.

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
        return bool(list(_Net(geometry, axis, points).baer_subplanes()))
    except _NoSubplaneError:
        return False
