"""MacKay's alist format for sparse matrices.

It gives the numbers of columns and rows; their greatest weights; the weight of each column, and of
each row; then each column's rows and each row's columns, from 1, perhaps padded with zeros.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from fastcore._core.arrays import Int32Array
from fastcore._core.text import fault
from fastcore._tables.cells import Row, whole_number
from fastcore._tables.table import Table
from fastcore.planes._plane import Plane
from fastcore.planes._shape import misfit, shape_of

SUFFIX = ".alist"
_HEAD = 4


def fits(head: Sequence[Row]) -> bool:
    """Say whether a table starts as such a file does."""
    if len(head) < _HEAD or [len(_words(row)) for row in head[:2]] != [2, 2]:
        return False
    sizes, _, columns, rows = map(_words, head[:_HEAD])
    return sizes == [str(len(columns)), str(len(rows))]


def read(table: Table) -> Int32Array:
    """Return the lines, from 0. They are the rows, unless only the columns have a plane's shape."""
    _, _, column_weights, row_weights, *lists = table.rows()
    weights, n_columns = _words(column_weights) + _words(row_weights), len(_words(column_weights))
    if len(lists) != len(weights):
        raise fault(table.source, None, f"it has {len(lists):,} lists, not {len(weights):,}")
    entries = [_entries(*both, table.source) for both in zip(lists, weights, strict=True)]
    columns, rows = entries[:n_columns], entries[n_columns:]
    by_column = {(row, column) for column, some in enumerate(columns) for row in some}
    if odd := by_column ^ {(row, column) for row, some in enumerate(rows) for column in some}:
        row, column = min(odd)
        cause = f"its two halves disagree on row {row + 1}, column {column + 1}"
        raise fault(table.source, None, cause)
    for lines in rows, columns:
        if len(set(map(len, lines))) == 1 and shape_of(len(lines), len(lines[0])):
            return np.array(lines, np.int32)
    for listing, some in zip(lists[n_columns:], rows, strict=True):
        if len(some) != len(rows[0]):
            raise fault(
                table.source, listing.line, f"it has {len(some)} points, not {len(rows[0])}"
            )
    raise fault(table.source, None, misfit(len(rows), len(rows[0])))


def _words(row: Row) -> list[str]:
    """Such files mix tabs and spaces."""
    return " ".join(row.cells).split()


def _entries(row: Row, weight: str, source: str) -> list[int]:
    numbers = [number for number in map(whole_number, _words(row)) if number != 0]
    if None in numbers or str(len(numbers)) != weight:
        raise fault(source, row.line, f"it should list {weight} numbers from 1")
    return [number - 1 for number in numbers if number]


def rows_of(plane: Plane) -> Iterator[list[str]]:
    """Spell the incidence matrix of lines by points."""
    by_point = plane.incidence().tocsc()
    weights = np.diff(by_point.indptr)
    if not weights.all() or (np.diff(np.sort(plane.lines)) == 0).any():
        raise ValueError(
            "alist cannot show a point that is on no line, or twice on one; write .npy"
        )
    n_lines, line_size = plane.lines.shape
    head = [[plane.n_points, n_lines], [weights.max(), line_size], weights, [line_size] * n_lines]
    columns = np.zeros((plane.n_points, weights.max()), np.int64)
    columns[np.arange(weights.max()) < weights[:, np.newaxis]] = by_point.indices + 1
    for part in head, columns, plane.lines + 1:
        for row in part:
            yield list(map(str, np.asarray(row).tolist()))
