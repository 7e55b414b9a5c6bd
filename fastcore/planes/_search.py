"""Geometry by searching the lines, for any table that is known to be a plane."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._core.jit import Array, kernel
from fastcore.planes._shape import Shape

_CELLS_AT_ONCE = 2**23
_PAIRS_AT_ONCE = 2**15


def each(answer: Callable[[Array, Array], Array], a: Array, b: Array) -> Any:
    """Answer arrays of pairs in short parts. One pair gets a Python integer."""
    result = np.empty(a.shape, np.int32)
    for start in range(0, a.size, _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        result.reshape(-1)[part] = answer(a.flat[part], b.flat[part])
    return result if result.ndim else int(result)


def shared(rows: Array, values: int, a: Array, b: Array) -> Array:
    """Return the value that rows `a` and `b` share, or -1."""
    result = np.full(len(a), -1, np.int32)
    _shared(rows, a, b, np.zeros(values, np.int32), result)
    return result


@kernel
def _shared(rows: Array, a: Array, b: Array, last_seen: Array, result: Array) -> None:
    for i in range(len(a)):
        for value in rows[a[i]]:
            last_seen[np.uint32(value)] = i + 1
        for value in rows[b[i]]:
            if last_seen[np.uint32(value)] == i + 1:
                result[i] = value


def pencils(lines: Array, shape: Shape) -> Array:
    """Return the lines through each point, in rising order."""
    checks.memory(f"the lines through each point of {shape}", lines.nbytes)
    result, filled = (
        np.empty((shape.points, shape.order + 1), np.int32),
        np.zeros(shape.points, int),
    )
    for start, part in _parts(lines):
        _transpose(start, part, filled, result)
    return result


@kernel
def _transpose(first: int, lines: Array, filled: Array, result: Array) -> None:
    for i, line in enumerate(lines):
        for point in line:
            result[point, filled[point]] = first + i
            filled[point] += 1


def parallel_classes(lines: Array) -> Array:
    """Group an affine plane's lines by the one line through point 0 that each is parallel to."""
    q = lines.shape[1]
    spokes = np.flatnonzero(np.concatenate([(part == 0).any(axis=1) for _, part in _parts(lines)]))
    spoke_of = np.empty(q * q, np.int32)
    spoke_of[lines[spokes]] = np.arange(q + 1)[:, None]
    # Any other line meets all spokes but one, so the sum of those it meets names that one.
    met = np.concatenate([spoke_of[part].sum(axis=1) for _, part in _parts(lines)])
    classes = q * (q + 1) // 2 - met
    classes[spokes] = np.arange(q + 1)
    return np.argsort(classes, kind="stable").reshape(q + 1, q)


def _parts(lines: Array) -> Iterator[tuple[int, Array]]:
    step = _CELLS_AT_ONCE // lines.shape[1]
    return ((start, lines[start : start + step]) for start in range(0, len(lines), step))
