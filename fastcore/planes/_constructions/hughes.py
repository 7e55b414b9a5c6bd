"""The Hughes planes.

They lie over the nearfield in which k∘a is ka if k is a square, and otherwise k·a**r. A point is
a triple (k∘x, k∘y, k∘z), for any k but 0. The lines are x + y∘t + z = 0, for t = 1 and each t
outside GF(r), and their images under a Singer cycle of PG(2, r), which acts on the triples too.
"""

import math

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.planes._constructions.over_field import field_of_square_order
from fastcore.planes._constructions.singer import singer_cubic
from fastcore.planes._field import Field
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.linear_lines import new_table
from fastcore.planes._plane import Plane
from fastcore.planes._shape import Shape
from fastcore.planes._triples import point_numbers, triples, unit_of


def hughes_plane(q: int) -> Plane:
    """Build the Hughes plane of order q = r², which is self-dual and no translation plane.

    Parameters
    ----------
    q : int
        The order: the square of an odd prime power.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.automorphisms(planes.hughes_plane(9)).order
    33696
    """
    gf = field_of_square_order(q, "Hughes", is_odd=True)
    q, r, shape = gf.q, math.isqrt(gf.q), Shape(gf.q, affine=False)
    lines, elements = new_table(shape), np.arange(q)
    is_in_subfield = gf.power(elements, r) == elements
    cycle = _singer_cycle(gf, elements[is_in_subfield])
    first_lines = _first_lines(gf, elements[~is_in_subfield | (elements == 1)])
    for block in np.split(lines, r * r + r + 1):
        block[:] = np.sort(first_lines)
        first_lines = cycle[first_lines]
    return Plane._of(TableGeometry(lines, shape))


def _twisted(gf: Field, k: Int64Array, a: Int64Array) -> Int64Array:
    """Return `a` where `k` is a square, and otherwise its conjugate."""
    return np.where(gf.power(k, (gf.q - 1) // 2) == 1, a, gf.power(a, math.isqrt(gf.q)))


def _number(gf: Field, x: Int64Array, y: Int64Array, z: Int64Array) -> Int64Array:
    """Number the points (x, y, 1), (1, y, 0) and (0, 1, 0) as `projective_plane` does."""
    unit = unit_of(x, y, z)
    return point_numbers(gf, *(_twisted(gf, unit, entry) for entry in (x, y, z)))


def _first_lines(gf: Field, parameters: Int64Array) -> Int64Array:
    y, z = np.append(np.arange(gf.q), 1), np.append(np.ones(gf.q, np.int64), 0)
    product = gf.multiply(y, _twisted(gf, y, parameters[:, np.newaxis]))
    return _number(gf, gf.subtract(0, gf.add(product, z)), y, z)


def _singer_cycle(gf: Field, subfield: Int64Array) -> Int64Array:
    """Return the image of each point."""
    x, y, z = triples(gf.q, gf.q**2 + gf.q + 1)
    a, b, c = singer_cubic(gf, subfield)
    following = gf.add(gf.add(gf.multiply(a, x), gf.multiply(b, y)), gf.multiply(c, z))
    return _number(gf, y, z, following)
