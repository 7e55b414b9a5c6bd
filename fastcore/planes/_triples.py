"""The points of PG(2, q) as triples (x, y, 1), (1, y, 0) and (0, 1, 0), and back."""

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.planes._field import Field


def triples(q: int, count: int) -> tuple[Int64Array, Int64Array, Int64Array]:
    """Return the x, y and z of the first points."""
    u, v = np.divmod(np.arange(count), q)
    return np.select([u < q, u == q], [u, 1]), np.where(u > q, 1, v), (u < q).astype(np.int64)


def unit_of(x: Int64Array, y: Int64Array, z: Int64Array) -> Int64Array:
    """Return the entry of each triple that is 1 at the scale of `triples`."""
    return np.where(z, z, np.where(x, x, y))


def point_numbers(gf: Field, x: Int64Array, y: Int64Array, z: Int64Array) -> Int64Array:
    """Invert `triples`, at any scale."""
    q, unit = gf.q, unit_of(x, y, z)
    u, v = gf.divide(x, unit), gf.divide(y, unit)
    return np.where(z, u * q + v, np.where(x, q * q + v, q * q + q))
