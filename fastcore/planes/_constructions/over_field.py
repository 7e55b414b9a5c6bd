"""The planes over GF(q).

The point (x, y) is number xq + y. The line y = mx + b is number mq + b, and x = c is q² + c. In
the projective plane, lines of slope m also meet at point q² + m, vertical lines at point q² + q,
and those points make the last line. This numbering never changes.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import checks, simd
from fastcore._core.arrays import Int32Array, IntArray
from fastcore._core.jit import kernel
from fastcore._run import run_chunks
from fastcore.planes._field import Field, field, nearest_prime_powers, prime_power
from fastcore.planes._geometry.by_coordinates import CoordinateGeometry
from fastcore.planes._plane import Plane
from fastcore.planes._shape import Shape

MAX_ORDER = 46_337
"""The last prime power whose points fit in int32. Memory runs out long before."""

_CELLS_A_CHUNK = 2**23
_LANES = 16


def projective_plane(q: int, *, workers: int | None = None) -> Plane:
    """Build PG(2, q), the projective plane over GF(q), in 4q³ bytes.

    Parameters
    ----------
    q : int
        The order, a prime power.
    workers : int, optional
        The number of threads; by default, every core.

    Examples
    --------
    >>> from fastcore import planes
    >>> planes.projective_plane(2).lines.tolist()
    [[0, 2, 4], [1, 3, 4], [0, 3, 5], [1, 2, 5], [0, 1, 6], [2, 3, 6], [4, 5, 6]]
    """
    gf = _field_of_order(q)
    q, shape = gf.q, Shape(gf.q, affine=False)
    lines = np.empty((shape.lines, shape.line_size), np.int32)
    _fill_finite_part(gf, lines, workers)
    lines[q * q : -1, q] = q * q + q
    lines[-1] = q * q + np.arange(q + 1)
    return Plane._of(CoordinateGeometry(lines, shape, gf))


def affine_plane(q: int, *, workers: int | None = None) -> Plane:
    """Build AG(2, q): `projective_plane` without its last line and the points on it.

    Parameters
    ----------
    q : int
        The order, a prime power.
    workers : int, optional
        The number of threads; by default, every core.

    Examples
    --------
    >>> from fastcore import planes
    >>> plane = planes.affine_plane(2)
    >>> plane.lines[plane.parallel_classes].tolist()
    [[[0, 2], [1, 3]], [[0, 3], [1, 2]], [[0, 1], [2, 3]]]
    """
    gf = _field_of_order(q)
    shape = Shape(gf.q, affine=True)
    lines = np.empty((shape.lines, shape.line_size), np.int32)
    _fill_finite_part(gf, lines, workers)
    return Plane._of(CoordinateGeometry(lines, shape, gf))


def _field_of_order(q: int) -> Field:
    q = checks.integer("q", q, 2, limit=MAX_ORDER)
    if not (power := prime_power(q)):
        below, above = nearest_prime_powers(q)
        raise ValueError(
            f"q must be a prime power, and {q} is not; the nearest are {below} and {above}"
        )
    checks.memory(f"a plane of order q={q}", 4 * (q + 1) ** 3, "choose a smaller order")
    return field(power.p, power.degree)


class _Job(NamedTuple):
    gf: Field
    sums: IntArray
    """The field's table of addition, or an empty one where vectors add faster."""
    lines: Int32Array


def _fill_finite_part(gf: Field, lines: Int32Array, workers: int | None) -> None:
    q, elements = gf.q, np.arange(gf.q, dtype=np.int32)
    needs_table = q < _LANES or (gf.p > 2 and gf.degree > 1)
    sums = gf.add(elements[:, None], elements) if needs_table else np.empty((0, 0), np.int32)
    chunk = max(1, _CELLS_A_CHUNK // q**2)
    run_chunks(_fill_slopes, _Job(gf, sums, lines), q, chunk=chunk, workers=workers)
    lines[q * q : q * q + q, :q] = np.arange(q * q).reshape(q, q)


def _fill_slopes(job: _Job, start: int, stop: int) -> None:
    gf = job.gf
    x = np.arange(gf.q, dtype=np.int32)
    products = gf.multiply(np.arange(start, stop)[:, None], x)
    _fill(gf.p, first=start, xq=x * gf.q, products=products, sums=job.sums, lines=job.lines)


@kernel
def _fill(
    p: int, first: int, xq: Int32Array, products: IntArray, sums: IntArray, lines: Int32Array
) -> None:
    """Write the lines of some slopes, given each slope's products mx, by adding each b."""
    q = len(xq)
    for i in range(len(products)):
        m, mx = first + i, products[i]
        for b in range(q):
            line = lines[m * q + b]
            if len(sums):
                plus_b = sums[b]
                for x in range(q):
                    line[x] = xq[x] + plus_b[np.uint32(mx[x])]
            else:
                for start in range(0, q, _LANES):
                    x = min(start, q - _LANES)  # The last vector overlaps the one before.
                    y = simd.load(mx, x, _LANES)
                    if p == 2:
                        y = y ^ b
                    else:
                        y = y + simd.where(y < q - b, simd.full(_LANES, b, np.int32), b - q)
                    simd.store(line, x, simd.load(xq, x, _LANES) + y)
            if len(line) > q:
                line[q] = q * q + m
