"""Planes as tables: a line on each row, or a row of the incidence matrix."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.arrays import Int32Array
from fastcore._core.text import fault
from fastcore.planes._input import MalformedError, lines_of
from fastcore.planes._shape import MAX_POINT, misfit, shape_of

_MAX_HEADER_ROWS = 2
_SAFE_DIGITS = 9  # Any number so short fits in int32.


class _Numbers(NamedTuple):
    line: int
    values: Int32Array


def read(path: Path, sheet: str | None) -> Int32Array:
    """Return the lines in a table, which have the shape of a plane."""
    with tables.open_table(path, sheet=sheet) as table:
        return _lines(list(_numbers(table)), table.source)


def write(lines: Int32Array, path: Path) -> None:
    """Write a line a row, in the format that the suffix names."""
    tables.write_table(path, ([*map(str, line.tolist())] for line in lines))


def _numbers(table: tables.Table) -> Iterator[_Numbers]:
    """Yield the rows of numbers, less titles, comments and labels in words."""
    rows = (row for row in table.rows() if not row.is_comment)
    for row in itertools.dropwhile(_is_title, rows):
        cells = _without_label(row.filled)
        if not ("".join(cells).isdecimal() and max(map(len, cells)) <= _SAFE_DIGITS):
            cells = [str(_point(cell, table.source, row.line)) for cell in cells]
        yield _Numbers(row.line, np.array(cells, np.int32))


def _without_label(cells: list[str]) -> list[str]:
    """Drop a label such as ``L3``, ``3:`` or ``Line 3:`` from the front of a row."""
    for i, cell in enumerate(cells[:2]):
        if ":" in cell:
            return [part for part in [cell.rpartition(":")[2].strip(), *cells[i + 1 :]] if part]
    return cells[1:] if cells[0][0].isalpha() and cells[0][-1].isdigit() else cells


def _is_title(row: tables.Row) -> bool:
    cells = _without_label(row.filled)
    numbers = sum(tables.whole_number(cell) is not None for cell in cells)
    return numbers < 2 or 2 * numbers <= len(cells)


def _point(cell: str, source: str, line: int) -> int:
    number = tables.whole_number(cell)
    if number is None or not 0 <= number <= MAX_POINT:
        raise fault(source, line, f"{checks.show(cell)} is not a point number")
    return number


def _lines(rows: list[_Numbers], source: str) -> Int32Array:
    """Find the reading of the rows that has the shape of a plane."""
    if not rows:
        raise fault(source, None, "the file holds no rows of point numbers")
    for header in range(min(len(rows), _MAX_HEADER_ROWS + 1)):
        if header and not _is_header(rows[header - 1].values, rows[-1].values):
            break
        for table in _readings([row.values for row in rows[header:]]):
            try:
                lines = lines_of(table)
            except MalformedError as error:
                line = None if error.line is None else rows[header + error.line].line
                raise fault(source, line, f"as an incidence matrix, {error}") from None
            if shape_of(*lines.shape):
                return np.array(lines, np.int32)
    usual = Counter(len(row.values) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.values) != usual:
            raise fault(source, row.line, f"it has {len(row.values)} points, and most have {usual}")
    raise fault(source, None, misfit(len(rows), usual))


def _is_header(values: Int32Array, ordinary: Int32Array) -> bool:
    """Say whether a first row could be column numbers, or counts such as ``91 10``."""
    return len(values) < len(ordinary) or bool((np.diff(values) == 1).all())


def _readings(rows: list[Int32Array]) -> Iterator[Int32Array]:
    """Yield the rows without a running first column, as they are, and joined where they wrap."""
    sizes = np.array([len(row) for row in rows])
    values = np.concatenate(rows)
    if (sizes == sizes[0]).all():
        table = values.reshape(len(rows), -1)
        if table.shape[1] > 1 and (np.diff(table[:, 0]) == 1).all():
            shape = shape_of(len(table), table.shape[1] - 1)
            if table[:, 1:].max() <= (shape.points if shape else 1):
                yield table[:, 1:]
        yield table
    ends = np.cumsum(sizes)
    for size in ends[1 : int(len(values) ** (1 / 3)) + 2].tolist():
        wraps = len(values) % size == 0 and np.isin(np.arange(size, len(values), size), ends).all()
        if wraps and shape_of(len(values) // size, size):
            yield values.reshape(-1, size)
