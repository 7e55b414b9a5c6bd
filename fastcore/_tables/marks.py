"""Tables that mark which columns belong to which rows."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.cells import Row, commonest, mostly
from fastcore._tables.columns import named_columns, stem
from fastcore._tables.options import Options
from fastcore._tables.table import Table

_YES = f"1 1. 1.0 {1:.18e} x × ✓ ✔ • ● * true t yes y ja wahr oui vrai"
_NO = f"0 0. 0.0 {0:.18e} . - _ · ○ false f no n nein falsch non faux na nan"
_MARKS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(["", *_NO.split()], False)
_RUN = re.compile(r"[01]{3,}|[xX*._-]{3,}")
_TOTAL = re.compile(r"(totals?|sum|count)\b|all$", re.IGNORECASE)
_MAX_LABELS, _ROWS_JUDGED = 2, 40


class Matrix(NamedTuple):
    """The columns that each row marks, and any names of the rows and columns."""

    marked: list[list[int]]
    lines: list[int]
    down: list[str]
    across: list[str]
    corner: str
    notes: list[str]


def _cells(row: Row, kept: list[int] | None) -> list[str]:
    """Give each mark a cell, where a row ends in a run such as ``0110100``."""
    cells = row.cells if kept is None else [row.cells[i] for i in kept if i < len(row.cells)]
    filled = list(filter(None, cells)) if len(cells) <= _MAX_LABELS + 2 else []
    return [*filled[:-1], *filled[-1]] if filled and _RUN.fullmatch(filled[-1]) else cells


def _is_marked(cells: list[str]) -> bool:
    """Say whether a row has a mark for yes, and is marks but for a label and a few faults."""
    marks = [_MARKS.get(cell.lower()) for cell in cells if cell]
    strays = marks[1:].count(None)
    needed = max(1, 2 * strays) + (len(marks) != 2)
    return len(cells) > 2 and any(marks) and len(marks) - marks.count(None) >= needed


def _is_body(cells: list[str]) -> bool:
    """Say whether a row is marks, though perhaps of none but no."""
    is_plain = len(cells) > 2 and all(cell.lower() in _MARKS for cell in cells[1:])
    return is_plain or _is_marked(cells)


def _rows(table: Table, options: Options, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield rows with a mark in each cell, less any empty margin and unwanted columns."""
    widest = max((row.cells for row in table.above + table.head[:_ROWS_JUDGED]), key=len)
    names, headings = options.columns, table.headings or widest
    kept = named_columns(names, headings, len(widest), table.source) if names else None
    starts = (row.cells.index(row.filled[0]) for row in table.head if len(row.cells) > 1)
    margin = 0 if kept else min(starts, default=0)
    return (Row(row.line, _cells(row, kept)[margin:] or row.cells) for row in rows)


def holds_marks(table: Table, options: Options) -> bool:
    """Say whether most rows are mostly marks."""
    sample = table.head[:_ROWS_JUDGED]
    if len(sample) < 2 or not any(_is_marked(_cells(row, None)) for row in sample[::3]):
        return False
    return mostly(_is_marked(row.cells) for row in _rows(table, options, sample))


def read_matrix(table: Table, options: Options) -> Matrix:
    """Tell a matrix's marks from the names and totals round them."""
    source, rows = table.source, _rows(table, options, table.rows())
    first = list(itertools.islice(rows, _ROWS_JUDGED))
    if not (sample := [row.cells for row in first if _is_marked(row.cells)]):
        raise fault(source, None, "no row holds the marks of a matrix, such as 0 and 1 or X")
    labels = sum(mostly(row[i].lower() not in _MARKS for row in sample) for i in range(_MAX_LABELS))
    width, has_zeros = max(map(len, sample)), "0" in sample[0][labels:]

    def is_title(row: Row) -> bool:
        is_padded = len(row.filled) == 1 and stem(row.filled[0]) != stem(sample[0][0])
        return is_padded or not _is_body(row.cells)

    skipped = list(itertools.takewhile(is_title, first))
    tops = [*_rows(table, options, [Row(0, table.headings), *table.above]), *skipped]
    header = next((row for row in reversed(tops) if len(row.filled) >= max(3, width // 2)), None)
    heads = header.cells if header else []
    if all(heads) and len(heads) == width - labels:  # It has no corner.
        heads = [""] * labels + heads
    stop = len(heads) - 1 if heads and _TOTAL.match(heads[-1]) else None
    found = Matrix([], [], [], heads[labels:stop], "".join(heads[:labels][-1:]), [])
    least = commonest(map(len, sample)) if has_zeros else 0  # Blank marks may be left off the end.
    held: list[Row] = []  # Footers, unless a row of marks follows.
    for row in itertools.chain(first[len(skipped) :], rows):
        (
            skipped if row.is_remark or row.cells[0] == "#" or row.cells[0][:2] == "//" else held
        ).append(row)
        while held and not is_title(row):
            line, cells, _ = held.pop(0)
            if len(cells) < least:
                cause = f"the row has {len(cells) - labels} marks, not {width - labels}"
                raise fault(source, line, cause)
            found.marked.append(_marked(cells[labels:stop], source, line))
            found.lines.append(line)
            found.down.append(" ".join(cells[:labels]))
    if all(marked == list(range(len(marked))) for marked in found.marked):
        raise fault(source, None, "spaces do not show which cells are blank; fill them with 0 or .")
    size = max(sum(map(bool, sample[0][labels:stop])), 1 + max(itertools.chain(*found.marked)))
    found.across[:] = [*found.across, *[""] * size][:size]
    found.notes.extend(f"skipped {row.named}" for row in skipped + held if row is not header)
    return found


def _marked(cells: list[str], source: str, line: int) -> list[int]:
    marks = [_MARKS.get(cell.lower()) for cell in cells]
    if None in marks:
        cell = checks.show(cells[marks.index(None)])
        raise fault(source, line, f"{cell} is not a mark of a matrix, such as 0, 1 or X")
    return list(itertools.compress(itertools.count(), marks))
