"""Adding a line at infinity to a plane, and taking one away."""

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array
from fastcore.planes._geometry.interface import Geometry


def projective_lines(geometry: Geometry) -> Int32Array:
    """Return the lines of the projective completion. What is added at infinity comes last."""
    if not geometry.shape.affine:
        return geometry.lines
    q = geometry.shape.order
    at_infinity = geometry.shape.points + np.arange(q + 1)
    lines = np.empty((len(geometry.lines) + 1, q + 1), np.int32)
    lines[:-1, :q], lines[-1] = geometry.lines, at_infinity
    lines[geometry.parallel_classes(), q] = at_infinity[:, np.newaxis]
    return lines


def affine_lines(geometry: Geometry, line: int) -> Int32Array:
    """Return the lines of a projective plane without one of them, or its points."""
    geometry.meet_one(0, 1)  # It refuses what is no plane.
    checks.memory(f"taking a line from {geometry.shape}", 4 * geometry.lines.nbytes)
    is_finite = np.ones(geometry.shape.points, bool)
    is_finite[geometry.lines[line]] = False
    others, numbers = np.delete(geometry.lines, line, 0), np.cumsum(is_finite, dtype=np.int32) - 1
    return np.asarray(numbers[others[is_finite[others]]].reshape(len(others), -1))
