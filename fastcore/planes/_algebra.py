"""Geometry by arithmetic, for planes over a field.

A point (x, y, z) lies on the line [a, b, c] when ax + by + cz = 0. So the line through two points
is their cross product, and so is the point on two lines.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from fastcore._core.jit import Array
from fastcore.planes._field import Field

_Triple: TypeAlias = tuple[Array, Array, Array]


class Algebra(NamedTuple):
    """The plane over a field in its fixed numbering, or the dual of that plane."""

    gf: Field
    is_dual: bool = False

    def dual(self) -> "Algebra":
        """Exchange points and lines."""
        return Algebra(self.gf, not self.is_dual)

    def coordinates(self, points: Array) -> Array:
        """Return a row for each point, scaled so that its last nonzero entry is 1."""
        x, y, z = triple = self._triple(points)
        last = np.where(z, z, np.where(y, y, x))
        return np.stack([self.gf.divide(entry, last) for entry in triple], axis=-1)

    def join(self, p1: Array, p2: Array) -> Array:
        """Return the lines through pairs of points."""
        gf, u, v = self.gf, self._triple(p1), self._triple(p2)
        a, b, c = (
            gf.add(gf.multiply(u[i], v[j]), gf.negative(gf.multiply(u[j], v[i])))
            for i, j in [(1, 2), (2, 0), (0, 1)]
        )
        return self.dual()._number((a, b, c))

    def meet(self, n_points: int, l1: Array, l2: Array) -> Array:
        """Return the points on pairs of lines, or -1 for one past the plane's `n_points`."""
        points = self.dual().join(l1, l2)
        return np.where(points < n_points, points, -1)

    # Number uq + v is the point (u, v, 1), or the line y = ux + v: [u, -1, v].
    # Number q² + v is the point (1, v, 0), or the line x = v: [-1, 0, v].
    # Number q² + q is the point (0, 1, 0), or the line at infinity: [0, 0, 1].

    def _triple(self, numbers: Array) -> _Triple:
        q, minus_one = self.gf.q, self.gf.p - 1
        u, v = np.divmod(numbers, q)
        kinds = [u < q, u == q]
        if self.is_dual:
            return np.select(kinds, [u, minus_one]), (u < q) * minus_one, np.where(u > q, 1, v)
        return np.select(kinds, [u, 1]), np.where(u > q, 1, v), (u < q) * 1

    def _number(self, triple: _Triple) -> Array:
        gf, q, (a, b, c) = self.gf, self.gf.q, triple
        if self.is_dual:
            b, c = c, gf.negative(b)
            leading = gf.negative(a)
        else:
            leading = a
        finite = gf.divide(a, c) * q + gf.divide(b, c)
        return np.where(c, finite, q * q + np.where(a, gf.divide(b, leading), q))
