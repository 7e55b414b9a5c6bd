"""The plane that an invariant is asked of."""

import numpy as np

from fastcore._core.arrays import Int32Array
from fastcore.planes._geometry.by_table import TableGeometry
from fastcore.planes._geometry.interface import Geometry
from fastcore.planes._input import MalformedError, as_int32, lines_of
from fastcore.planes._plane import Plane


def geometry_of(name: str, plane: object) -> Geometry:
    """Return the geometry of a `Plane`, a table or an incidence matrix. Refuse what is no plane."""
    try:
        geometry = (
            plane if isinstance(plane, Plane) else Plane(as_int32(lines_of(plane)))
        )._geometry
    except MalformedError as error:
        raise ValueError(f"{name} is not a plane: {error}") from None
    if isinstance(geometry, TableGeometry):
        geometry.require_plane(name)
    return geometry


def completed(geometry: Geometry) -> Int32Array:
    """Return the lines of a projective plane. An affine one gains points and a line, at the end."""
    if not geometry.shape.affine:
        return geometry.lines
    q, at_infinity = (
        geometry.shape.order,
        geometry.shape.points + np.arange(geometry.shape.order + 1),
    )
    lines = np.empty((len(geometry.lines) + 1, q + 1), np.int32)
    lines[:-1, :q], lines[-1] = geometry.lines, at_infinity
    lines[geometry.parallel_classes(), q] = at_infinity[:, np.newaxis]
    return lines
