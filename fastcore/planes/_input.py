"""Turning whatever a user calls a plane into a table of lines."""

from collections import Counter
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, Int64Array, IntArray, WholeArray
from fastcore.planes._shape import MAX_POINT, shape_of


class MalformedError(Exception):
    """The input is no table of lines. `line` is the one at fault, if one is."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


def lines_of(plane: Any) -> WholeArray:
    """Return a line a row, in the integer type given."""
    plane = getattr(plane, "lines", plane)
    if hasattr(plane, "tocsr"):
        return _from_incidence(plane)
    if isinstance(plane, list | tuple):
        plane = [list(row) if isinstance(row, set | frozenset) else row for row in plane]
    if isinstance(plane, list) and all(np.ndim(row) == 1 for row in plane):
        _require_one_size(np.array([len(row) for row in plane], int))
    elif not hasattr(plane, "__array__") and not isinstance(plane, list):
        raise TypeError(
            "plane must be a Plane, a table of lines or an incidence matrix, "
            f"not {checks.show(plane)}"
        )
    table = checks.plain_array("plane", plane)
    if table.dtype.kind not in "iub":
        table = checks.integers("plane", plane, None)
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"plane must have two dimensions, a line a row, not shape {table.shape}")
    if table[0].max() <= 1 and table.min() >= 0 and table.max() <= 1:
        from scipy.sparse import csr_array

        return _from_incidence(csr_array(table.astype(bool)))
    return table


def point_list(points: Any, count: int) -> Int64Array:
    """Return a user's list or set of a plane's points."""
    given = list(points) if isinstance(points, set | frozenset) else points
    checked = checks.integers("each of points", given, 0, count - 1)
    if checked.ndim != 1:
        raise ValueError(f"points must be a flat list of their numbers, not shape {checked.shape}")
    return checked


def as_int32(lines: WholeArray) -> Int32Array:
    """Convert without wrapping round: a point out of range stays so."""
    if lines.dtype != np.int32:
        checks.memory("converting plane to int32", 4 * lines.size)
        if lines.min() < 0 or lines.max() > MAX_POINT:
            lines = np.where((lines < 0) | (lines > MAX_POINT), np.int32(-1), lines)
    return np.ascontiguousarray(lines, np.int32)


def _from_incidence(matrix: Any) -> IntArray:
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise ValueError(f"plane must be a matrix of lines by points, not shape {matrix.shape}")
    if matrix.shape[0] > max(matrix.nnz, 2**20):
        raise MalformedError(f"there are {matrix.shape[0]:,} lines and {matrix.nnz:,} incidences")
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if len(odd := np.flatnonzero(matrix.data != 1)):
        line = int(np.searchsorted(matrix.indptr, odd[0], "right")) - 1
        value, point = matrix.data[odd[0]], matrix.indices[odd[0]]
        raise MalformedError(f"line {line} has {value} for point {point}, not 0 or 1", line)
    _require_one_size(np.diff(matrix.indptr))
    lines: IntArray = matrix.indices[: matrix.nnz].reshape(matrix.shape[0], matrix.indptr[1])
    if (shape := shape_of(*lines.shape)) and shape.points != matrix.shape[1]:
        raise MalformedError(
            f"the matrix has {matrix.shape[1]:,} columns, but {shape} has {shape.points:,} points"
        )
    return lines


def _require_one_size(sizes: IntArray) -> None:
    if len(sizes) and (sizes != sizes[0]).any():
        usual = Counter(sizes.tolist()).most_common(1)[0][0]
        line = int(np.argmax(sizes != usual))
        raise MalformedError(f"line {line} has {sizes[line]} points, and most have {usual}", line)
