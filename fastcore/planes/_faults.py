"""The search for a fault in an int32 table of lines of the right shape.

Once every line holds distinct points in range, one condition is left: *no two lines share two
points*. The lines then cover as many pairs of points as there are, none twice, so any two points
lie on exactly one line; with these counts, that is the definition of a plane.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from fastcore._core import philox, simd
from fastcore._core.jit import Array, int64, kernel, uint64
from fastcore._run import Progress, run_chunks
from fastcore.planes._shape import Shape

Clash: TypeAlias = tuple[int, int] | None
"""Two lines that share several points."""

_Fault = TypeVar("_Fault")

_CELLS_A_CHUNK = 2**24
_WORDS = simd.LINE // 8
_BAND = 64 * _WORDS


def malformed_line(lines: Array, shape: Shape, workers: int | None) -> int | None:
    """Return the first line that repeats a point or has one out of range."""
    chunk = max(1, _CELLS_A_CHUNK // shape.line_size)
    return _first(_scan_lines, (lines, shape), len(lines), chunk, workers, False)


def _first(
    scan: Callable[[Any, int, int], _Fault | None],
    params: Any,
    total: int,
    chunk: int,
    workers: int | None,
    progress: Progress,
) -> _Fault | None:
    """Scan chunk by chunk, until one finds something."""
    found: list[_Fault] = []

    def fold(fault: _Fault | None) -> bool:
        found.extend([] if fault is None else [fault])
        return bool(found)

    run_chunks(scan, params, total, chunk=chunk, fold=fold, workers=workers, progress=progress)
    return found[0] if found else None


def _scan_lines(params: tuple[Array, Shape], start: int, stop: int) -> int | None:
    lines, shape = params
    line = _first_malformed(lines, start, stop, np.zeros(shape.points, np.int32))
    return line if line >= 0 else None


@kernel
def _first_malformed(lines: Array, start: int, stop: int, last_seen: Array) -> int:
    for i in range(start, stop):
        line = lines[i]
        falls = np.int32(0)
        for j in range(len(line) - 1):
            falls = np.int32(falls | (line[j] >= line[j + 1]))
        if falls or line[0] < 0 or line[-1] >= len(last_seen):  # A rising line needs no more.
            for point in line:
                if not 0 <= point < len(last_seen) or last_seen[point] == i + 1:
                    return i
                last_seen[point] = i + 1
    return -1


def clash_exactly(lines: Array, shape: Shape, workers: int | None, progress: Progress) -> Clash:
    """Compare every pair of lines, a *band* of 512 at a time against all lines before its end."""
    rows = max(_BAND, _CELLS_A_CHUNK // shape.line_size)
    tasks = [
        (band, start, min(start + rows, band + _BAND, len(lines)))
        for band in range(0, len(lines), _BAND)
        for start in range(0, min(band + _BAND, len(lines)), rows)
    ]
    chunk = max(1, _CELLS_A_CHUNK // lines.size)
    return _first(_scan_bands, (lines, shape, tasks), len(tasks), chunk, workers, progress)


def _scan_bands(
    params: tuple[Array, Shape, list[tuple[int, int, int]]], start: int, stop: int
) -> Clash:
    lines, shape, tasks = params
    pencils = simd.aligned((shape.points, _WORDS), np.uint64)
    for band, first, end in tasks[start:stop]:
        line = _first_clash(lines, band, first, end, pencils)
        if line >= 0:
            shared = np.isin(lines[band : band + _BAND], lines[line]).sum(axis=1)
            return line, next(int(i) for i in band + np.flatnonzero(shared > 1) if i != line)
    return None


@kernel
def _first_clash(lines: Array, band: int, start: int, stop: int, pencils: Array) -> int:
    """Return the first line that meets one of the band twice, or -1.

    A point's pencil has a bit for each line of the band through it. A line's points must have no
    bit in common but its own. `pencils` is zero, and is left so if all is well.
    """
    members = lines[band : band + _BAND]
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
        own = simd.where(words == (i - band) >> 6, simd.full(_WORDS, 1, np.uint64) << (i & 63), 0)
        if simd.count(twice != own):
            return i
    for line in members:
        for point in line:
            simd.store(pencils[uint64(point)], 0, simd.full(_WORDS, 0, np.uint64))
    return -1


def clash_at_random(
    lines: Array, shape: Shape, seed: int, workers: int | None, progress: Progress
) -> Clash:
    """Test AᵀA x = qx + (Σx)1, modulo 2**64, on one random vector (Freivalds).

    If the lines are no plane, some two points lie on no line together. That entry of
    AᵀA - qI - J is -1, which is odd, so exactly one value in 2**64 of its factor hides it.
    """
    x = philox.long_words(seed, 0, philox.VERIFYING, shape.points)
    y = np.zeros_like(x)
    chunk = max(1, 4 * _CELLS_A_CHUNK // shape.line_size)
    run_chunks(
        _multiply,
        (lines, x),
        len(lines),
        chunk=chunk,
        fold=y.__iadd__,
        workers=workers,
        progress=progress,
    )
    wrong = np.flatnonzero(y != x * np.uint64(shape.order) + x.sum())
    return _clash_near(lines, shape, int(wrong[0])) if len(wrong) else None


def _multiply(params: tuple[Array, Array], start: int, stop: int) -> Array:
    lines, x = params
    both = np.zeros((len(x), 2), np.uint64)  # Side by side, a point's x and y cost one miss.
    both[:, 0] = x
    _add_products(lines[start:stop], both.ravel())
    return both[:, 1]


@kernel
def _add_products(lines: Array, both: Array) -> None:
    """Add each line's sum of x to the y of its points."""
    for line in lines:
        total = uint64(0)
        for point in line:
            total += both[uint64(2 * int64(np.uint32(point)))]
        for point in line:
            both[uint64(2 * int64(np.uint32(point)) + 1)] += total


def _clash_near(lines: Array, shape: Shape, wrong: int) -> Clash:
    """Find a clash, given a point whose row of AᵀA is wrong.

    Two of the lines through a point clash if there are more than q + 1. If no point has more, all
    have q + 1, and those through `wrong` cover some point twice.
    """
    parts = np.array_split(lines, math.ceil(lines.size / _CELLS_A_CHUNK))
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
