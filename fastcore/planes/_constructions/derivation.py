"""Derivation (Ostrom, "Semi-translation planes", 1964).

In a plane of order q = r², take r + 1 points D of a line, the *axis*. They are a derivation set if
any two points off the axis, whose line meets it in D, lie in a subplane of order r with all of D.
Those Baer subplanes can then take the place of the lines through D.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, IntArray
from fastcore._run import stop_if_cancelled
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._input import point_list
from fastcore.planes._invariants.tables import projective_geometry
from fastcore.planes._plane import Plane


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
    net = Net(geometry, axis, chosen)
    subplanes = np.sort(list(net.baer_subplanes()))
    lines = geometry.lines.copy()
    for point, replaced, one in zip(chosen, net.lines, _through_one(subplanes), strict=True):
        shared = np.isin(subplanes, subplanes[one], kind="table").sum(axis=1)
        is_parallel = shared != 1
        lines[replaced] = np.sort(np.column_stack([subplanes[is_parallel], np.full(q, point)]))
    return Plane._of(TableGeometry(lines, geometry.shape))


def _through_one(subplanes: IntArray) -> Int64Array:
    """Return the sorted rows that hold the least point. There is one in each class of parallels."""
    return np.flatnonzero(subplanes[:, 0] == subplanes.min())


class Net:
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
            raise ValueError(
                f"these points are no derivation set: no Baer subplane holds them together with "
                f"points {self.points[y, x]} and {self.points[y, other_x]}"
            )
        return ys, xs
