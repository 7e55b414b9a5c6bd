"""Stage three for a plane: a line on each row, or a row of the incidence matrix.

What the form of a table leaves open, the shape of a plane settles.
"""

import itertools
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int32Array, Int64Array
from fastcore._core.text import fault, listed
from fastcore._tables import marks
from fastcore._tables.body import Body
from fastcore._tables.cells import (
    Batch,
    Row,
    commonest,
    is_number,
    mostly,
    whole_number,
    whole_numbers,
)
from fastcore._tables.kinds import Kind
from fastcore._tables.options import Options, option
from fastcore._tables.table import Table
from fastcore.planes._shape import MAX_POINT, misfit, shape_of


class Found(NamedTuple):
    """The lines in a file, how they were read, and what the file calls the points."""

    lines: Int32Array
    notes: list[str]
    first: int = 0
    """The file's number for point 0 of `lines`."""
    names: tuple[str, ...] = ()


class _Lines(Kind):
    noun = "line"


class _Numbers(NamedTuple):
    """Rows of points, end to end, with the size of each and its line in the file."""

    values: Int32Array
    sizes: Int64Array
    lines: Int64Array


def read_rows(table: Table, options: Options) -> Found:
    """Return the lines in a table, which have the shape of a plane."""
    if marks.holds_marks(table, options):
        return _read_matrix(table, options)
    body, source, named = Body(table, options, _Lines()), table.source, dict[str, int]()
    frame = body.only_frame()
    if sum(map(any, frame.columns)) < 2:
        advice = f"if there are, say what parts them with {option('separator')}"
        raise fault(source, None, f"the file holds no rows of point numbers; {advice}")
    cells = frame.columns[-1] if body.gatherer else frame.sample[0] + frame.sample[-1]
    are_numbers = mostly(map(is_number, filter(None, cells)))

    def points(row: Row) -> list[int]:
        if are_numbers:
            found: list[Any] = whole_numbers(row.filled)
            if None in found:
                raise _no_point(row.filled[found.index(None)], source, row.line)
            return found
        return [named.setdefault(unicodedata.normalize("NFC", c), len(named)) for c in row.filled]

    parts = []
    for batch in body.batches(points, whole_number if are_numbers else None):
        parts.append(_flat(batch, source))
        checks.memory(f"reading {source}", 2 * len(parts) * parts[-1].values.nbytes)
    numbers, notes = _Numbers(*map(np.concatenate, zip(*parts, strict=True))), body.notes()
    may_skip = are_numbers and not (table.has_lists or body.gatherer or options.rows)
    lines = _fitted(numbers, source, notes, may_skip=may_skip)
    if not named:
        return Found(lines, notes)
    names = sorted(
        np.array(list(named))[np.unique(lines)].tolist(), key=lambda name: (len(name), name)
    )
    number = np.zeros(len(named), np.int32)
    number[[named[name] for name in names]] = range(len(names))
    notes.append(f"numbered the points from 0, in the order {listed(names)}")
    return Found(number[lines], notes, names=tuple(names))


def _read_matrix(table: Table, options: Options) -> Found:
    matrix = marks.read_matrix(table, options)
    numbers = _flat(Batch(matrix.marked, matrix.lines), table.source)
    sizes, points = set(numbers.sizes.tolist()), len(matrix.across)
    shape = shape_of(len(matrix.marked), min(sizes)) if len(sizes) == 1 else None
    if not shape:
        raise _misfit(numbers, table.source)
    if points != shape.points:
        raise fault(
            table.source,
            None,
            f"the matrix has {points:,} columns, but {shape} has {shape.points:,} points",
        )
    names = matrix.across if all(matrix.across) and len(set(matrix.across)) == points else []
    notes = [*table.notes, *matrix.notes, "took it to be an incidence matrix"]
    return Found(numbers.values.reshape(shape.lines, -1), notes, names=tuple(names))


def _no_point(cell: str, source: str, line: int) -> ValueError:
    advice = f"delete it, or name the columns of points with {option('columns')}"
    return fault(source, line, f"{checks.show(cell)} is not a point number; {advice}")


def _flat(batch: Batch, source: str) -> _Numbers:
    rows, lines = batch.rows, np.asarray(batch.lines, np.int64)
    if isinstance(rows, np.ndarray):
        values, sizes = rows.ravel(), np.full(len(rows), rows.shape[1])
    else:
        values = np.fromiter(itertools.chain.from_iterable(rows), np.int64)
        sizes = np.array(list(map(len, rows)))
    if len(odd := np.flatnonzero(values.view(np.uint64) > MAX_POINT)):
        raise _no_point(str(values[odd[0]]), source, int(lines.repeat(sizes)[odd[0]]))
    return _Numbers(values.astype(np.int32), sizes, lines)


def _fitted(whole: _Numbers, source: str, notes: list[str], *, may_skip: bool) -> Int32Array:
    """Return the reading of the rows that has the shape of a plane, and add to the notes."""
    rows, counts = whole, set[int]()
    for skipped in range(3):
        for table, how in _readings(rows):
            shape = shape_of(*table.shape)
            if shape and counts <= {shape.order, shape.order + 1, shape.lines, shape.points}:
                notes += [
                    f"skipped line {line} as a header" for line in whole.lines[:skipped]
                ] + how
                return np.ascontiguousarray(table)
        if not (may_skip and len(rows.sizes) > 2 and rows.sizes[0]):
            break
        first, rest = np.split(rows.values, rows.sizes[:1])
        below = np.split(rest, np.cumsum(rows.sizes[1:]))
        comes_again = any(np.array_equal(np.sort(row), first) for row in below[1:])
        is_header = first[0] < 2 and (np.diff(first) == 1).all() and not comes_again
        if not (is_header or len(first) < rows.sizes.max()):
            break
        counts |= set() if is_header and len(first) >= rows.sizes.max() else set(first.tolist())
        rows = _Numbers(rest, rows.sizes[1:], rows.lines[1:])
    raise _misfit(whole, source)


def _misfit(rows: _Numbers, source: str) -> ValueError:
    usual = commonest(rows.sizes.tolist())
    for size, line in zip(rows.sizes.tolist(), rows.lines.tolist(), strict=True):
        if size != usual:
            return fault(source, line, f"it has {size} points, and most have {usual}")
    advice = f"; if some columns are no points, name the others with {option('columns')}"
    return fault(source, None, misfit(len(rows.sizes), usual) + (advice if usual > 2 else ""))


def _readings(rows: _Numbers) -> Iterator[tuple[Int32Array, list[str]]]:
    """Yield the rows as they are, less a column of counts or sizes, turned, and unwrapped."""
    values, sizes, _ = rows
    if (sizes == sizes[0]).all():
        table = values.reshape(len(sizes), -1)
        if shape := shape_of(len(table), table.shape[1] - 1):
            steps = np.diff(table, axis=0)
            is_label = (steps == 1).all(axis=0) | (table == table.shape[1] - 1).all(axis=0)
            for column in np.flatnonzero(is_label).tolist():
                if (rest := np.delete(table, column, axis=1)).max() <= shape.points:
                    yield rest, [f"dropped number {column + 1} of each row"]
        yield table, []
        yield table.T, ["took each column to be a line"]
    ends = np.cumsum(sizes)
    for size in ends[1 : int(len(values) ** (1 / 3)) + 2].tolist():
        divides = size and not len(values) % size
        if divides and np.isin(np.arange(size, len(values), size), ends).all():
            yield values.reshape(-1, size), ["joined rows that wrap"]
