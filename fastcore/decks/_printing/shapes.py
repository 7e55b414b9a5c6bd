"""The outline of a card. Each just holds the unit circle, so a card's diameter is its width."""

import math
from typing import Any, NamedTuple

import numpy as np

from fastcore._core.arrays import FloatArray


class Shape(NamedTuple):
    """A regular polygon with an upright side on the right, or with no sides a circle."""

    sides: int

    def normals(self) -> FloatArray:
        """Return the outward direction of each side."""
        angles = np.linspace(0, 2 * math.pi, self.sides, endpoint=False)
        return np.column_stack([np.cos(angles), np.sin(angles)])

    def corners(self) -> FloatArray:
        normals = self.normals()
        between = normals + np.roll(normals, 1, axis=0)
        return np.asarray(between / (between * normals).sum(axis=1, keepdims=True))

    def height(self) -> float:
        """Return its height over its width."""
        return float(self.corners()[:, 1].max()) if self.sides else 1.0

    def distances(self, points: FloatArray) -> FloatArray:
        """Return the size of the shape that has each point on its edge."""
        if self.sides:
            return np.asarray((points @ self.normals().T).max(axis=1))
        return np.asarray(np.hypot(*points.T))

    def path(self, canvas: Any, radius: float) -> Any:
        """Return a path of it, around the origin."""
        path = canvas.beginPath()
        if not self.sides:
            path.circle(0, 0, radius)
            return path
        first, *others = (radius * self.corners()).tolist()
        path.moveTo(*first)
        for corner in others:
            path.lineTo(*corner)
        path.close()
        return path


SHAPES = {"circle": Shape(0), "square": Shape(4), "hexagon": Shape(6)}
