"""Reading a table that marks which columns belong to which rows."""

import re
from typing import NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.cells import MAX_TITLES, Row, is_running
from fastcore._tables.margins import skipped_note

_YES = f"1 1. 1.0 {1:.18e} x × ✓ ✔ • ● * true t yes y ja wahr oui vrai"
_NO = f"0 0. 0.0 {0:.18e} . - _ · ○ false f no n nein falsch non faux na nan"
_MARKS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(["", *_NO.split()], False)
_RUN_OF_MARKS = re.compile(r"[01]{3,}|[xX*._-]{3,}")
_TOTAL = re.compile(r"(totals?|sum|count)\b|all$", re.IGNORECASE)
_MAX_LABELS = 2


class Axis(NamedTuple):
    """The rows or the columns: their names, and what the file says that they are."""

    names: list[str]
    title: str

    @property
    def has_words(self) -> bool:
        return not is_running(self.names, gaps=True)

    def says(self, word: str) -> bool:
        return all(name.lower().startswith(word) for name in self.names) or (
            re.fullmatch(rf"{word}s?([\s_]*(id|name|no\.?|number))?", self.title.lower())
            is not None
        )


class _Parts(NamedTuple):
    """A table's rows by their part."""

    header: Row | None
    body: list[Row]
    titles: list[Row]
    """With the totals."""


class Matrix(NamedTuple):
    """The marks, and the names of their rows and columns."""

    marks: list[list[bool]]
    down: Axis
    across: Axis
    body: list[Row]
    notes: list[str]


def _spread(rows: list[Row]) -> list[Row]:
    """Give each mark a cell, where rows end in a run such as ``0110100``."""
    ends = [row.filled[-1] for row in rows if len(row.filled) <= 1 + _MAX_LABELS]
    runs = [end for end in ends if _RUN_OF_MARKS.fullmatch(end)]
    if 2 * len(runs) <= len(rows):
        return rows
    return [
        Row(row.line, [*row.filled[:-1], *row.filled[-1]]) if row.filled[-1] in runs else row
        for row in rows
    ]


def marks_in(rows: list[Row]) -> bool:
    """Say whether most rows are mostly marks."""
    sample = _spread(rows[:100])
    return len(sample) > 1 and 2 * sum(map(_is_marked, sample)) > len(sample)


def has_totals(rows: list[Row]) -> bool:
    """Say whether the last column or the last row is headed as a total."""
    corners = [*(row.cells[-1] for row in rows[:MAX_TITLES]), rows[-1].cells[0]]
    return any(map(_TOTAL.match, corners))


def _is_marked(row: Row) -> bool:
    cells = row.filled
    strays = sum(cell.lower() not in _MARKS for cell in cells[1:])
    marks = [_MARKS[cell.lower()] for cell in cells if cell.lower() in _MARKS]
    needed = max(1, strays) if len(cells) == 2 else max(1, strays) + 1
    return len(row.cells) > 2 and any(marks) and len(marks) >= needed


def read_matrix(rows: list[Row], source: str) -> Matrix:
    """Tell a matrix's marks from the names and totals round them."""
    starts = (row.cells.index(row.filled[0]) for row in rows if len(row.cells) > 1)
    margin = min(starts, default=0)
    parts = _parts([Row(r.line, r.cells[margin:] or r.cells) for r in _spread(rows)], source)
    notes = [skipped_note(row, "a title or totals") for row in parts.titles]
    return Matrix(*_matrix(parts.header, parts.body, source), parts.body, notes)


def _parts(rows: list[Row], source: str) -> _Parts:
    """Split rows into the header, the marks, and the titles and totals round them."""
    marked = [i for i, row in enumerate(rows) if _is_marked(row)]
    if not marked:
        raise fault(source, None, "no row holds the marks of a matrix, such as 0 and 1 or X")
    top, bottom = marked[0], marked[-1] + 1
    width = len(rows[top].cells)
    while top and _is_plain(rows[top - 1]):
        top -= 1
    while bottom < len(rows) and _is_plain(rows[bottom]):
        bottom += 1
    wide = [row for row in rows[:top] if len(row.filled) >= max(3, width // 2)]
    header = wide[-1] if wide else None
    titles = [row for row in rows[:top] + rows[bottom:] if row is not header]
    return _Parts(header, rows[top:bottom], titles)


def _is_plain(row: Row) -> bool:
    """Say whether a row has a mark, and nothing else but a label."""
    return len(row.filled) > 1 and all(cell.lower() in _MARKS for cell in row.cells[1:])


def _matrix(
    header: Row | None, body: list[Row], source: str
) -> tuple[list[list[bool]], Axis, Axis]:
    """Tell the marks from the names round them."""
    width = max(i + 1 for row in body for i, cell in enumerate(row.cells) if cell)
    grid = [(row.cells + [""] * width)[:width] for row in body]
    labels = _label_columns(grid)
    heads = header.cells if header else []
    if header and all(heads) and len(heads) == width - labels:  # The corner was left out.
        heads = [""] * labels + heads
    heads = (heads + [""] * width)[:width]
    if _TOTAL.match(heads[-1]):
        width -= 1
    for row, cells in zip(body, grid, strict=True):
        for cell in cells[labels:width]:
            if cell.lower() not in _MARKS:
                cause = f"{checks.show(cell)} is not a mark of a matrix, such as 0, 1 or X"
                raise fault(source, row.line, cause)
    marks = [[_MARKS[cell.lower()] for cell in cells[labels:width]] for cells in grid]
    if all(sorted(row, reverse=True) == row for row in marks):
        cause = "spaces do not show which cells of the matrix are blank; fill them with 0 or ."
        raise fault(source, None, cause)
    if "0" in grid[0][labels:] or "0" in grid[-1][labels:]:
        _require_filled(body, [cells[labels:width] for cells in grid], source)
    corner = heads[labels - 1] if labels else ""
    down = Axis(_numbered(_row_names(grid, labels)), title=corner)
    across = Axis(_numbered(heads[labels:width]), title="")
    return marks, down, across


def _label_columns(grid: list[list[str]]) -> int:
    """Count the columns at the left that are mostly not marks."""
    for column in range(_MAX_LABELS):
        if 2 * sum(cells[column].lower() not in _MARKS for cells in grid) <= len(grid):
            return column
    return _MAX_LABELS


def _row_names(grid: list[list[str]], labels: int) -> list[str]:
    """Name each row by its last label, or by all if the first never changes, as in ``Card 1``."""
    if not labels:
        return [""] * len(grid)
    if len({cells[0] for cells in grid}) == 1:
        return [" ".join(cells[:labels]) for cells in grid]
    return [cells[labels - 1] for cells in grid]


def _require_filled(body: list[Row], grid: list[list[str]], source: str) -> None:
    """Refuse a short row among rows that spell out their zeros: its marks may have shifted."""
    for row, cells in zip(body, grid, strict=True):
        if len(row.cells) < len(body[len(body) // 2].cells):
            raise fault(
                source, row.line, f"the row has {sum(map(bool, cells))} marks, not {len(cells)}"
            )


def _numbered(names: list[str]) -> list[str]:
    return [name or str(i) for i, name in enumerate(names, 1)]
