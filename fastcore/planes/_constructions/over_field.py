"""The planes over GF(q).

The point (x, y) is number xq + y. The line y = mx + b is number mq + b, and x = c is q² + c. In
the projective plane, lines of slope m also meet at point q² + m, vertical lines at point q² + q,
and those points make the last line. This numbering never changes.
"""

import numpy as np

from fastcore._core import checks
from fastcore.planes._field import Field
from fastcore.planes._geometry.by_coordinates import CoordinateGeometry
from fastcore.planes._geometry.linear_lines import MAX_ORDER
from fastcore.planes._plane import Plane
from fastcore.planes._shape import Shape


def projective_plane(q: int, *, lazy: bool = False, workers: int | None = None) -> Plane:
    """Build PG(2, q), the projective plane over GF(q), in 4q³ bytes.

    Parameters
    ----------
    q : int
        The order, a prime power.
    lazy : bool
        Store no table until `.lines` is asked for, and give numbers as int64. The order may then
        be a prime below 2**31, or a prime power up to 2**24.
    workers : int, optional
        The number of threads; by default, every core.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.projective_plane(2).lines.tolist()
    [[0, 2, 4], [1, 3, 4], [0, 3, 5], [1, 2, 5], [0, 1, 6], [2, 3, 6], [4, 5, 6]]
    """
    return _over_field(q, affine=False, lazy=lazy, workers=workers)


def affine_plane(q: int, *, lazy: bool = False, workers: int | None = None) -> Plane:
    """Build AG(2, q): `projective_plane` without its last line and the points on it.

    Parameters
    ----------
    q : int
        The order, a prime power.
    lazy : bool
        Store no table until `.lines` is asked for, and give numbers as int64. The order may then
        be a prime below 2**31, or a prime power up to 2**24.
    workers : int, optional
        The number of threads; by default, every core.

    Examples
    --------
    >>> from fastcore import planes
    >>> plane = planes.affine_plane(2)
    >>> plane.lines[plane.parallel_classes].tolist()
    [[[0, 2], [1, 3]], [[0, 3], [1, 2]], [[0, 1], [2, 3]]]
    """
    return _over_field(q, affine=True, lazy=lazy, workers=workers)


def _over_field(q: int, *, affine: bool, lazy: bool, workers: int | None) -> Plane:
    if checks.flag("lazy", lazy):
        gf = Field(q)
        return Plane._of(CoordinateGeometry(gf, Shape(gf.q, affine), np.int64))
    instead = "only a plane with no table (lazy=True, in Python) may be larger"
    gf = Field(checks.integer("q", q, 2, limit=MAX_ORDER, instead=instead))
    return Plane._of(CoordinateGeometry(gf, Shape(gf.q, affine), np.int32).store(workers))
