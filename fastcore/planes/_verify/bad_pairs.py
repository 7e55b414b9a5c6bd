"""Looking for a *bad pair*, two lines that share two points, in any table of lines.

`by_bit_sets` is a proof. `at_random` is the check of Freivalds, "Probabilistic machines can use
less running time", 1977.
"""

import math
from typing import TypeAlias

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int32Array, UInt64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import Progress, first_found, run_chunks
from fastcore.planes._shape import Shape

CELLS_PER_CHUNK = 2**24
"""The entries of a table of lines that make one chunk."""

BadPair: TypeAlias = tuple[int, int]
_WORDS = simd.LINE // 8  # The 64-bit words in a SIMD vector, which fills a cache line.
_BLOCK = 64 * _WORDS
ERROR_BOUND = 2.0**-64


def rows_per_chunk(lines: Int32Array) -> int:
    """Return how many lines make a chunk, the work of one call of a kernel."""
    return max(1, CELLS_PER_CHUNK // int(lines.shape[1]))


def by_bit_sets(
    lines: Int32Array, shape: Shape, *, workers: int | None, progress: Progress
) -> BadPair | None:
    """Compare every pair of lines, a block of 512 at a time against all lines before its end."""
    rows = max(_BLOCK, CELLS_PER_CHUNK // shape.line_size)
    # Each task compares the lines from a start to a stop with the block that begins at some line.
    tasks = [
        (block, start, min(start + rows, block + _BLOCK, len(lines)))
        for block in range(0, len(lines), _BLOCK)
        for start in range(0, min(block + _BLOCK, len(lines)), rows)
    ]

    def search(first_task: int, end: int) -> BadPair | None:
        pencils = simd.aligned((shape.points, _WORDS), np.uint64)
        for block, start, stop in tasks[first_task:end]:
            if (line := _first_bad_line(lines, block, start, stop, pencils)) >= 0:
                shared = np.isin(lines[block : block + _BLOCK], lines[line]).sum(axis=1)
                return line, next(int(i) for i in block + np.flatnonzero(shared > 1) if i != line)
        return None

    chunk = max(1, CELLS_PER_CHUNK // lines.size)
    return first_found(search, len(tasks), chunk=chunk, workers=workers, progress=progress)


@kernel
def _first_bad_line(
    lines: Int32Array, block: int, start: int, stop: int, pencils: UInt64Array
) -> int:
    """Return the first line that meets one of the block twice, or -1.

    A point's pencil has a bit for each line of the block through it. A line's points must have no
    bit in common but its own. `pencils` is zero, and is left so if all is well.
    """
    members = lines[block : block + _BLOCK]
    for i, line in enumerate(members):
        for point in line:
            pencils[uint64(point), i >> 6] |= uint64(1) << uint64(i & 63)
    words = simd.arange(_WORDS, np.uint64)
    for i in range(start, stop):
        once = twice = simd.full(_WORDS, 0, np.uint64)
        for point in lines[i]:
            pencil = simd.load(pencils[uint64(np.uint32(point))], 0, _WORDS)
            twice |= once & pencil
            once |= pencil
        own = simd.where(words == (i - block) >> 6, simd.full(_WORDS, 1, np.uint64) << (i & 63), 0)
        if simd.count(twice != own):
            return i
    for line in members:
        for point in line:
            simd.store(pencils[uint64(point)], 0, simd.full(_WORDS, 0, np.uint64))
    return -1


def at_random(
    lines: Int32Array, shape: Shape, seed: int, *, workers: int | None, progress: Progress
) -> BadPair | None:
    """Test AᵀA x = qx + (Σx)1, modulo 2**64, on one random vector. A is the incidence matrix.

    If the lines are no plane, some two points lie on no line together. That entry of
    AᵀA - qI - J is -1, which is odd, so one value in 2**64 of the matching entry of x hides it.
    """
    x = philox.long_words(seed, 0, philox.VERIFYING, shape.points)
    y = np.zeros_like(x)

    def multiply(_: None, start: int, stop: int) -> UInt64Array:
        both = np.zeros((len(x), 2), np.uint64)  # A point's x and y share a cache line.
        both[:, 0] = x
        _add_products(lines[start:stop], both.ravel())
        return both[:, 1]

    chunk, add = max(1, 4 * CELLS_PER_CHUNK // shape.line_size), y.__iadd__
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


def _bad_pair_near(lines: Int32Array, shape: Shape, wrong: int) -> BadPair:
    """Find a bad pair, given a point whose row of AᵀA is wrong.

    More than q + 1 lines through a point include a bad pair. If no point has more, all have q + 1,
    and those through `wrong` cover some point twice.
    """
    parts = np.array_split(lines, math.ceil(lines.size / CELLS_PER_CHUNK))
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
