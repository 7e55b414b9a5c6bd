"""Recognizing the plane over a field, in any numbering, and its collineations."""

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.planes._field import Field
from fastcore.planes._geometry.by_coordinates import point_numbers, point_triples
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._invariants.tables import verified_geometry
from fastcore.planes._shape import Shape
from fastcore.planes._verify import coordinates
from fastcore.planes._verify.coordinates import Ring


def is_desarguesian(plane: object) -> bool:
    """Say whether a plane is PG(2, q) or AG(2, q), in whatever numbering. It takes O(q³).

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        As for `verify`. What is no plane raises `ValueError`.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.is_desarguesian(planes.Plane.from_difference_set([0, 1, 3, 9]))
    True
    """
    return lies_over_a_field(verified_geometry("this", plane))


def lies_over_a_field(geometry: Geometry) -> bool:
    """Say whether a verified plane is Desarguesian: whether its coordinate ring is a field."""
    return geometry.field is not None or _over_a_field(geometry) is not None


def _over_a_field(geometry: Geometry) -> coordinates.Coordinates | None:
    found = coordinates.prove(geometry.lines, geometry.shape, workers=None)
    return found if found and found.ring.is_field() else None


def standard_numbers(geometry: Geometry) -> Int64Array | None:
    """Return the number that each point has in the plane built over the field, if there is one."""
    if not (found := _over_a_field(geometry)):
        return None
    q = geometry.shape.order
    number_of = np.append(np.argsort(_field_isomorphism(found.ring, Field(q))), q)
    return np.asarray(number_of[found.x] * q + number_of[found.y])


def _field_isomorphism(ring: Ring, gf: Field) -> Int64Array:
    """Return the ring's element for each of the field's, by finding a root of its polynomial."""
    sums, products = ring
    prime_field = [0]
    while len(prime_field) < gf.p:
        prime_field.append(sums[1, prime_field[-1]])

    def evaluated(polynomials: Int64Array, at: Int64Array) -> Int64Array:
        values = np.zeros(gf.q, np.int64)
        for place in range(gf.degree, -1, -1):
            coefficients = np.take(prime_field, polynomials // gf.p**place % gf.p)
            values = sums[products[values, at], coefficients]
        return values

    root = evaluated(np.array(gf.polynomial), np.arange(gf.q)).argmin()
    return evaluated(np.arange(gf.q), np.array(root))


def group_order(shape: Shape) -> int:
    """Return the order of PΓL(3, q), or of AΓL(2, q), which fixes one of its lines."""
    q = shape.order
    order = Field(q).degree * q**3 * (q**3 - 1) * (q**2 - 1)
    return order // (q * q + q + 1) if shape.affine else order


def generators(shape: Shape) -> list[Int64Array]:
    """Return collineations that generate the group, in the numbering of `projective_plane`."""
    gf, q = Field(shape.order), shape.order
    x, y, z = point_triples(q, shape.points)
    primitive = gf.p if gf.degree > 1 else gf.subtract(0, gf.polynomial - q)
    images = [(gf.add(x, z), y, z), (gf.add(x, y), y, z), (y, x, z)]
    images += [(gf.multiply(primitive, x), y, z)] if q > 2 else []
    images += [(gf.power(x, gf.p), gf.power(y, gf.p), z)] if gf.degree > 1 else []
    images += [] if shape.affine else [(z, y, x)]
    return [point_numbers(gf, *image) for image in images]
