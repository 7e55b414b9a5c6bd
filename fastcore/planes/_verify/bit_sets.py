"""The proof for any plane: look for a bad pair, two lines that share two points, in bit sets."""

import numpy as np

from fastcore._core.arrays import Int32Array, UInt64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._run import Progress, first_found
from fastcore.planes._shape import Shape
from fastcore.planes._verify import scan

_WORDS = simd.LINE // 8  # The 64-bit words in a SIMD vector.
_BLOCK = 64 * _WORDS


def find_bad_pair(
    lines: Int32Array, shape: Shape, *, workers: int | None, progress: Progress
) -> scan.BadPair | None:
    """Compare every pair of lines, a block of 512 at a time against all lines before its end."""
    rows = max(_BLOCK, scan.CELLS_A_CHUNK // shape.line_size)
    # Each task compares the lines from a start to a stop with the block that begins at some line.
    tasks = [
        (block, start, min(start + rows, block + _BLOCK, len(lines)))
        for block in range(0, len(lines), _BLOCK)
        for start in range(0, min(block + _BLOCK, len(lines)), rows)
    ]

    def search(first_task: int, end: int) -> scan.BadPair | None:
        pencils = simd.aligned((shape.points, _WORDS), np.uint64)
        for block, start, stop in tasks[first_task:end]:
            if (line := _first_bad_line(lines, block, start, stop, pencils)) >= 0:
                shared = np.isin(lines[block : block + _BLOCK], lines[line]).sum(axis=1)
                return line, next(int(i) for i in block + np.flatnonzero(shared > 1) if i != line)
        return None

    chunk = max(1, scan.CELLS_A_CHUNK // lines.size)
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
