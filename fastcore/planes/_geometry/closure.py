"""The points that joins and meets generate."""

import math
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array, UInt8Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.planes._geometry.interface import Geometry


class _Side(NamedTuple):
    """The points, or the lines."""

    neighbours: Int32Array
    known_neighbours: UInt8Array
    """For each, up to 2. With two it is known itself."""
    known: Int64Array


def closed_points(geometry: Geometry, points: Int64Array) -> Int64Array:
    """Return the closure of some points of a verified plane, in rising order."""
    shape, q = geometry.shape, geometry.shape.order
    # A proper subplane has at most so many points (Bruck), and so has any lesser closed set.
    most = shape.points if shape.affine else min(q + math.isqrt(q) + 1, shape.points)
    of_points, of_lines = (
        _Side(neighbours, np.zeros(len(neighbours), np.uint8), np.empty(len(neighbours), np.int64))
        for neighbours in (geometry.pencils, geometry.lines)
    )
    count = _close(points, most, of_points, of_lines)
    return np.arange(shape.points) if count > most else np.sort(of_points.known[:count])


@kernel
def _close(given: Int64Array, most: int, points: _Side, lines: _Side) -> int:
    """List the known points and return their number, or stop once that is past `most`."""
    n_points = n_lines = points_done = lines_done = 0
    for point in given:
        if not points.known_neighbours[point]:
            points.known_neighbours[point], points.known[n_points] = 2, point
            n_points += 1
    while n_points <= most and (points_done < n_points or lines_done < n_lines):
        if lines_done < n_lines:
            n_points = _reach(lines.neighbours[lines.known[lines_done]], points, n_points)
            lines_done += 1
        else:
            n_lines = _reach(points.neighbours[points.known[points_done]], lines, n_lines)
            points_done += 1
    return n_points


@kernel
def _reach(elements: Int32Array, side: _Side, count: int) -> int:
    """Give each element one more known neighbour, and return how many of its side are known."""
    for element in elements:
        before = side.known_neighbours[uint64(element)]
        side.known_neighbours[uint64(element)] = min(before + 1, 2)
        if before == 1:
            side.known[uint64(count)], count = element, count + 1
    return count
