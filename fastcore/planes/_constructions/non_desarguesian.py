"""The Hall and Hughes planes: two families of order q = r² that are not Desarguesian."""

import math

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore.planes._constructions.singer import singer_cubic
from fastcore.planes._field import Field
from fastcore.planes._geometry.by_coordinates import point_numbers, point_triples, scale_of
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.linear_lines import MAX_ORDER, linear_lines, new_table
from fastcore.planes._orders import prime_power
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

    References
    ----------
    Hall, "Projective planes", 1943.

    André, "Über nicht-Desarguessche Ebenen mit transitiver Translationsgruppe", 1954.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.is_desarguesian(planes.hall_plane(9))
    False
    """
    gf = _field_of_square_order(q, "Hall", is_odd=False)
    r = math.isqrt(gf.q)

    def products(slopes: Int64Array, x: Int64Array) -> Int64Array:
        return gf.multiply(slopes, np.where(gf.power(slopes, r + 1) == 1, gf.power(x, r), x))

    shape = Shape(gf.q, affine=False)
    return Plane._of(TableGeometry(linear_lines(gf, shape, products, workers), shape))


def hughes_plane(q: int) -> Plane:
    """Build the Hughes plane of order q = r², which is self-dual and no translation plane.

    It lies over the nearfield in which k∘a is ka if k is a square, and otherwise k·a**r. A point is
    a triple (k∘x, k∘y, k∘z), for any k but 0. The lines are x + y∘t + z = 0, for t = 1 and each t
    outside GF(r), and their images under a Singer cycle of PG(2, r), which acts on the triples too.

    Parameters
    ----------
    q : int
        The order: the square of an odd prime power.

    References
    ----------
    Hughes, "A class of non-Desarguesian projective planes", 1957.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.automorphisms(planes.hughes_plane(9)).order
    33696
    """
    gf = _field_of_square_order(q, "Hughes", is_odd=True)
    q, r, shape = gf.q, math.isqrt(gf.q), Shape(gf.q, affine=False)
    lines, elements = new_table(shape), np.arange(q)
    is_in_subfield = gf.power(elements, r) == elements
    cycle = _singer_cycle(gf, elements[is_in_subfield])
    base_lines = _base_lines(gf, elements[~is_in_subfield | (elements == 1)])
    for block in np.split(lines, r * r + r + 1):
        block[:] = np.sort(base_lines)
        base_lines = cycle[base_lines]
    return Plane._of(TableGeometry(lines, shape))


def _field_of_square_order(q: int, plane: str, *, is_odd: bool) -> Field:
    """Return GF(q), if it has the subfield of order √q that the plane is built from."""
    q = checks.integer("q", q, 2, limit=MAX_ORDER)
    if q == 4 or not (power := prime_power(q)) or power.degree % 2 or (is_odd and power.p == 2):
        kind, first = ("an odd", "9, 25, 49, 81") if is_odd else ("a", "9, 16, 25, 49")
        raise ValueError(
            f"q must be the square of {kind} prime power for a {plane} plane, "
            f"such as {first}, not {q}"
        )
    return Field(q)


def _conjugate_unless_square(gf: Field, k: Int64Array, a: Int64Array) -> Int64Array:
    """Return `a` where `k` is a square, and otherwise its conjugate."""
    return np.where(gf.power(k, (gf.q - 1) // 2) == 1, a, gf.power(a, math.isqrt(gf.q)))


def _nearfield_point_numbers(gf: Field, x: Int64Array, y: Int64Array, z: Int64Array) -> Int64Array:
    """Number the points (x, y, 1), (1, y, 0) and (0, 1, 0) as `projective_plane` does."""
    scale = scale_of(x, y, z)
    return point_numbers(gf, *(_conjugate_unless_square(gf, scale, entry) for entry in (x, y, z)))


def _base_lines(gf: Field, parameters: Int64Array) -> Int64Array:
    """Return the points of x + y∘t + z = 0, a row for each t in `parameters`."""
    y, z = np.append(np.arange(gf.q), 1), np.append(np.ones(gf.q, np.int64), 0)
    product = gf.multiply(y, _conjugate_unless_square(gf, y, parameters[:, np.newaxis]))
    return _nearfield_point_numbers(gf, gf.subtract(0, gf.add(product, z)), y, z)


def _singer_cycle(gf: Field, subfield: Int64Array) -> Int64Array:
    """Return each point's image under a Singer cycle of the subfield's plane."""
    x, y, z = point_triples(gf.q, gf.q**2 + gf.q + 1)
    a, b, c = singer_cubic(gf, subfield)
    following = gf.add(gf.add(gf.multiply(a, x), gf.multiply(b, y)), gf.multiply(c, z))
    return _nearfield_point_numbers(gf, y, z, following)
