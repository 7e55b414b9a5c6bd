"""Freivalds' randomized check that no two lines share two points. Two that do are a *bad pair*.

Freivalds, "Probabilistic machines can use less running time", 1977.
"""

import math

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int32Array, UInt64Array
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import Progress, run_chunks
from fastcore.planes._shape import Shape
from fastcore.planes._verify import scan

ERROR_BOUND = 2.0**-64


def find_bad_pair(
    lines: Int32Array, shape: Shape, seed: int, *, workers: int | None, progress: Progress
) -> scan.BadPair | None:
    """Test AᵀA x = qx + (Σx)1, modulo 2**64, on one random vector. A is the incidence matrix.

    If the lines are no plane, some two points lie on no line together. That entry of
    AᵀA - qI - J is -1, which is odd, so exactly one value in 2**64 of its factor hides it.
    """
    x = philox.long_words(seed, 0, philox.VERIFYING, shape.points)
    y = np.zeros_like(x)

    def multiply(_: None, start: int, stop: int) -> UInt64Array:
        both = np.zeros((len(x), 2), np.uint64)  # A point's x and y share a cache line.
        both[:, 0] = x
        _add_products(lines[start:stop], both.ravel())
        return both[:, 1]

    chunk, add = max(1, 4 * scan.CELLS_A_CHUNK // shape.line_size), y.__iadd__
    run_chunks(
        multiply, None, len(lines), chunk=chunk, fold=add, workers=workers, progress=progress
    )
    wrong = np.flatnonzero(y != x * np.uint64(shape.order) + x.sum())
    return _bad_pair_near(lines, shape, int(wrong[0])) if len(wrong) else None


@kernel
def _add_products(lines: Int32Array, both: UInt64Array) -> None:
    """Add each line's sum of x to the y of its points."""
    for line in lines:
        total = uint64(0)
        for point in line:
            total += both[uint64(2 * int64(np.uint32(point)))]
        for point in line:
            both[uint64(2 * int64(np.uint32(point)) + 1)] += total


def _bad_pair_near(lines: Int32Array, shape: Shape, wrong: int) -> scan.BadPair:
    """Find a bad pair, given a point whose row of AᵀA is wrong.

    More than q + 1 lines through a point include a bad pair. If no point has more, all have q + 1,
    and those through `wrong` cover some point twice.
    """
    parts = np.array_split(lines, math.ceil(lines.size / scan.CELLS_A_CHUNK))
    degrees = np.zeros(shape.points, np.int64)
    for part in parts:
        degrees += np.bincount(part.ravel(), minlength=shape.points)
    point = degrees.argmax() if degrees.max() > shape.order + 1 else wrong
    through = np.concatenate([(part == point).any(axis=1) for part in parts])
    pencil = np.flatnonzero(through)[: shape.order + 2]
    covered = np.bincount(lines[pencil].ravel())
    covered[point] = 0
    first, second = pencil[(lines[pencil] == covered.argmax()).any(axis=1)][:2]
    return int(first), int(second)
