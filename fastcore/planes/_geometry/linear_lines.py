"""The table of a plane whose lines are y = m∘x + b, for a field's sums and any products."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, Int64Array, IntArray
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel
from fastcore._run import run_chunks
from fastcore.planes._field import Field
from fastcore.planes._shape import Shape

MAX_ORDER = 46_337
"""The last prime power whose points fit in int32. Memory runs out long before."""

Products: TypeAlias = Callable[[Int64Array, Int64Array], Int64Array]
"""Gives m∘x for a column of slopes and the row of every x."""

_CELLS_PER_CHUNK = 2**23
_LANES = 16  # The int32 values in a SIMD vector.


def new_table(shape: Shape) -> Int32Array:
    """Allocate the lines of a plane, if they fit."""
    q = checks.integer("the order of a table of lines", shape.order, limit=MAX_ORDER)
    checks.memory(f"a plane of order q={q}", 4 * (q + 1) ** 3, "choose a smaller order")
    return np.empty((shape.lines, shape.line_size), np.int32)


def fill_lines_without_slope(lines: Int32Array, shape: Shape) -> None:
    """Write the lines that have no slope: the verticals, and any line at infinity."""
    q = shape.order
    lines[q * q : q * q + q, :q] = np.arange(q * q).reshape(q, q)
    if not shape.affine:
        lines[q * q : -1, q] = q * q + q
        lines[-1] = q * q + np.arange(q + 1)


def linear_lines(gf: Field, shape: Shape, products: Products, workers: int | None) -> Int32Array:
    """Build the table, in the numbering of `over_field.py`."""
    lines, q = new_table(shape), gf.q
    needs_table = q < _LANES or (gf.p > 2 and gf.degree > 1)
    elements = np.arange(q if needs_table else 0)
    # The field's table of addition, or an empty one where SIMD arithmetic is faster.
    sums = gf.add(elements[:, None], elements).astype(np.int32)
    xq = q * np.arange(q, dtype=np.int32)

    def fill_slopes(_: None, start: int, stop: int) -> None:
        mx = products(np.arange(start, stop)[:, None], np.arange(q)).astype(np.int32)
        _fill(gf.p, first=start, xq=xq, products=mx, sums=sums, lines=lines)

    run_chunks(fill_slopes, None, q, chunk=max(1, _CELLS_PER_CHUNK // q**2), workers=workers)
    fill_lines_without_slope(lines, shape)
    return lines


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
