"""Subplanes: that which some points generate, and the numbers of the two smallest kinds."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._core.compiler.jit import int64, kernel
from fastcore._run import Progress, run_chunks
from fastcore.errors import LimitError
from fastcore.planes._geometry.closure import closed_points
from fastcore.planes._input import point_list
from fastcore.planes._invariants.analysis import analysis_of, polling
from fastcore.planes._invariants.desarguesian import lies_over_a_field
from fastcore.planes._invariants.groups import orbit_labels, stabilizer
from fastcore.planes._invariants.squares import Square, new_square
from fastcore.planes._invariants.tables import (
    POINTS,
    projective_geometry,
    tables_of,
    verified_geometry,
)

_MAX_STEPS, _STEPS_PER_CHUNK = 10**12, 2**25
_TIMES_FOUND = {2: 7 * 6 * 2, 3: 13 * 24 * 9}
"""A subplane's lines, times their ordered triples, times its ways to take two rows and a column."""


def closure(plane: object, points: ArrayLike) -> Int64Array:
    """Return the points that joins and meets generate from some, in rising order.

    If four of them have no three on a line, they are those of a subplane, or of the whole plane.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        As for `verify`. Its table of lines is needed. In an affine plane, parallels give no point.
    points : array_like or set of int

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.closure(planes.projective_plane(4), [0, 1, 4, 5])
    array([ 0,  1,  4,  5, 16, 17, 20])
    """
    geometry = verified_geometry("this", plane)
    return closed_points(geometry, point_list(points, geometry.shape.points))


def count_subplanes(
    plane: object, order: int, *, workers: int | None = None, progress: Progress = False
) -> int:
    """Count the subplanes of order 2, which are Fano planes, or of order 3.

    It takes about q⁴/2 steps for each orbit of the group on pairs of points, and raises
    `LimitError` for more than 10¹² in all. A Desarguesian plane needs none.

    Parameters
    ----------
    plane : Plane, array_like or sparse matrix
        A projective plane, as for `automorphisms`.
    order : int
        2 or 3.
    workers : int, optional
        The number of threads; by default, every core.
    progress : bool or callable
        See `fastcore.montecarlo.run_chunks`.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.count_subplanes(planes.hall_plane(9), 2)
    51840
    """
    order, geometry = checks.integer("order", order, 2, 3), projective_geometry(plane)
    q = geometry.shape.order
    if lies_over_a_field(geometry):  # Each quadrangle generates a plane over the prime field.
        return 0 if q % order else _quadrangles(q) // _quadrangles(order)
    with polling(progress) as poll:
        pairs = np.array(list(_pairs_by_orbit(analysis_of(geometry, poll).generators)))
    if (steps := len(pairs) * q**4 // 2) > _MAX_STEPS:
        raise LimitError(
            f"counting would take about {checks.roughly(steps)} steps, past the limit of "
            f"{checks.roughly(_MAX_STEPS)}: the plane's group is too small for its order"
        )
    tables, counts = tables_of(geometry.lines, is_affine=False), list[int]()

    def count(_: None, start: int, stop: int) -> int:
        square = new_square(tables, POINTS)
        return sum(
            weight * _count_through(square, a, b, order)
            for a, b, weight in pairs[start:stop].tolist()
        )

    chunk = max(1, _STEPS_PER_CHUNK // q**4)
    run_chunks(
        count, None, len(pairs), chunk=chunk, fold=counts.append, workers=workers, progress=progress
    )
    return sum(counts) // _TIMES_FOUND[order]


def _quadrangles(q: int) -> int:
    """Count those of a plane, in order."""
    return (q * q + q + 1) * (q * q + q) * q * q * (q - 1) ** 2


def _pairs_by_orbit(generators: Int64Array) -> Iterator[tuple[int, int, int]]:
    """Yield pairs of points, each with the number of ordered pairs that it stands for."""
    points = np.arange(generators.shape[1])
    orbits = orbit_labels(generators, points)
    for a, size in zip(*np.unique(orbits, return_counts=True), strict=True):
        suborbits = orbit_labels(stabilizer(generators.astype(np.uint16), int(a)), points)
        later = suborbits[(orbits >= a) & (points != a)]  # The others come with b first.
        for b, subsize in zip(*np.unique(later, return_counts=True), strict=True):
            yield a, b, size * subsize * (1 if orbits[b] == a else 2)


@kernel
def _count_through(square: Square, a: int, b: int, order: int) -> int:
    """Count the subplanes through two points, once for each C, two of their rows and a column."""
    axis, count = int64(square.tables.join_meet[square.side, a, b]), 0
    square.lay_out(a, b, axis)
    for c in square.tables.neighbours[1 - square.side, axis]:
        if (c != a) & (c != b):
            square.fill_in(int64(c))
            for bottom in range(len(square.points)):
                for top in range(bottom):
                    if order == 2:
                        count += square.count_fanos(top, bottom)
                    else:
                        count += square.count_order_3(top, bottom, axis)
    return count
