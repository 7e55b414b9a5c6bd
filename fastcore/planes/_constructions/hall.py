"""The Hall planes."""

import math

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.planes._constructions.over_field import field_of_square_order
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.linear_lines import linear_lines
from fastcore.planes._plane import Plane
from fastcore.planes._shape import Shape


def hall_plane(q: int, *, workers: int | None = None) -> Plane:
    """Build the Hall plane of order q = r², a translation plane that is not Desarguesian.

    It is numbered as `projective_plane` is. Only the lines of the slopes with m**(r+1) = 1 differ:
    they are y = m·x**r + b (André's replacement). The last line is the translation line.

    Parameters
    ----------
    q : int
        The order: the square of a prime power, and at least 9.
    workers : int, optional
        The number of threads; by default, every core.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.is_desarguesian(planes.hall_plane(9))
    False
    """
    gf = field_of_square_order(q, "Hall", is_odd=False)
    r = math.isqrt(gf.q)

    def products(slopes: Int64Array, x: Int64Array) -> Int64Array:
        return gf.multiply(slopes, np.where(gf.power(slopes, r + 1) == 1, gf.power(x, r), x))

    shape = Shape(gf.q, affine=False)
    return Plane._of(TableGeometry(linear_lines(gf, shape, products, workers), shape))
