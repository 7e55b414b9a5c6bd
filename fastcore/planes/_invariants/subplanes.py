"""Subplanes: that which some points generate, and the numbers of the two smallest kinds.

Three points A, B and C of a line make a Latin square. Its rows are the other lines through A, its
columns those through B, and its symbols those through C. A subplane of order 2 through the three is
a subsquare of order 2, and one of order 3 a subsquare whose other diagonals meet on the line too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, UInt8Array, UInt16Array
from fastcore._core.compiler.jit import int64, kernel
from fastcore._core.compiler.structs import struct
from fastcore._run import Progress, run_chunks, stop_if_cancelled
from fastcore.errors import LimitError
from fastcore.planes._geometry.closure import closed_points
from fastcore.planes._input import point_list
from fastcore.planes._invariants.analysis import analysis_of
from fastcore.planes._invariants.desarguesian import lies_over_a_field
from fastcore.planes._invariants.groups import orbit_labels, stabilizer
from fastcore.planes._invariants.tables import (
    LINES,
    POINTS,
    Tables,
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
    pairs = np.array(list(_pairs_by_orbit(analysis_of(geometry, stop_if_cancelled).generators)))
    if (steps := len(pairs) * q**4 // 2) > _MAX_STEPS:
        raise LimitError(
            f"counting would take about {checks.roughly(steps)} steps, past the limit of "
            f"{checks.roughly(_MAX_STEPS)}: the plane's group is too small for its order"
        )
    tables, counts = tables_of(geometry.lines, is_affine=False), list[int]()

    def count(_: None, start: int, stop: int) -> int:
        square = _new_square(tables)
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


@struct
class _Square(NamedTuple):
    """The Latin square of three points of a line."""

    tables: Tables
    points: UInt16Array
    """[row, column]"""
    symbol_of: UInt8Array
    """For each line through C."""
    symbols: UInt8Array
    """[row, column]"""
    columns: UInt8Array
    """[row, symbol]"""
    rows: UInt8Array
    """[column, symbol]"""

    def lay_out(self, a: int, b: int, axis: int) -> None:
        pencils, row = self.tables.neighbours[POINTS], 0
        for across in pencils[a]:
            if across != axis:
                column = 0
                for down in pencils[b]:
                    if down != axis:
                        self.points[row, column] = self.tables.join_meet[LINES, across, down]
                        column += 1
                row += 1

    def fill_in(self, c: int) -> None:
        to_c, q = self.tables.join_meet[POINTS, c], len(self.points)
        for column in range(q):
            self.symbol_of[to_c[self.points[0, column]]] = column
        for row in range(q):
            for column in range(q):
                symbol = self.symbol_of[to_c[self.points[row, column]]]
                self.symbols[row, column] = symbol
                self.columns[row, symbol], self.rows[column, symbol] = column, row

    def count_fanos(self, top: int, bottom: int) -> int:
        """Count the columns that lie in a subsquare of order 2 with two rows."""
        above, below, count = self.columns[top], self.columns[bottom], 0
        for column in range(len(above)):
            count += above[self.symbols[bottom, column]] == below[self.symbols[top, column]]
        return count

    def count_order_3(self, top: int, bottom: int, axis: int) -> int:
        """Count the columns that lie in a subplane of order 3 with two rows."""
        above, below, count = self.columns[top], self.columns[bottom], 0
        for left in range(len(above)):
            middle, right = above[self.symbols[bottom, left]], below[self.symbols[top, left]]
            if self.symbols[bottom, middle] == self.symbols[top, right]:
                third = int64(self.rows[left, self.symbols[top, right]])
                columns = left, int64(middle), int64(right)
                count += self.is_subplane((top, bottom, third), columns, axis)
        return count

    def is_subplane(self, rows: tuple[int, ...], columns: tuple[int, ...], axis: int) -> bool:
        """Say whether the last row completes a cyclic subsquare, with parallel diagonals."""
        for j in range(3):
            if self.symbols[rows[2], columns[j]] != self.symbols[rows[0], columns[(j + 2) % 3]]:
                return False
        join, on_axis = self.tables.join_meet[POINTS], self.tables.join_meet[LINES, axis]
        corner = self.points[rows[0], columns[0]]
        direction = on_axis[join[corner, self.points[rows[1], columns[1]]]]
        for j in range(3):
            diagonal = join[direction, self.points[rows[0], columns[j]]]
            for i in 1, 2:
                if join[direction, self.points[rows[i], columns[(i + j) % 3]]] != diagonal:
                    return False
        return True


def _new_square(tables: Tables) -> _Square:
    n, size = tables.neighbours.shape[1:]
    symbols, columns, rows = np.empty((3, size - 1, size - 1), np.uint8)
    points = np.empty(symbols.shape, np.uint16)
    return _Square(tables, points, np.empty(n, np.uint8), symbols, columns, rows)


@kernel
def _count_through(square: _Square, a: int, b: int, order: int) -> int:
    """Count the subplanes through two points, once for each C, two of their rows and a column."""
    axis, count = int64(square.tables.join_meet[POINTS, a, b]), 0
    square.lay_out(a, b, axis)
    for c in square.tables.neighbours[LINES, axis]:
        if (c != a) & (c != b):
            square.fill_in(int64(c))
            for bottom in range(len(square.points)):
                for top in range(bottom):
                    if order == 2:
                        count += square.count_fanos(top, bottom)
                    else:
                        count += square.count_order_3(top, bottom, axis)
    return count
