"""Tables that mark which columns belong to which rows."""

import itertools
import re
from typing import NamedTuple

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.cells import Row, mostly
from fastcore._tables.columns import named_columns
from fastcore._tables.options import Options
from fastcore._tables.table import Table

_YES = f"1 1. 1.0 {1:.18e} x × ✓ ✔ • ● * true t yes y ja wahr oui vrai"
_NO = f"0 0. 0.0 {0:.18e} . - _ · ○ false f no n nein falsch non faux na nan"
_MARKS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(["", *_NO.split()], False)
_RUN = re.compile(r"[01]{3,}|[xX*._-]{3,}")
_TOTAL = re.compile(r"(totals?|sum|count)\b|all$", re.IGNORECASE)
_MAX_LABELS = 2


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


def _chosen(table: Table, options: Options) -> list[int] | None:
    widest = max((row.cells for row in table.above + table.head[:20]), key=len)
    names = options.columns
    return (
        named_columns(names, table.headings or widest, len(widest), table.source) if names else None
    )


def holds_marks(table: Table, options: Options) -> bool:
    """Say whether most rows are mostly marks."""
    sample = table.head[:40]
    may = len(sample) > 1 and any(_is_marked(_cells(row, None)) for row in sample[:20])
    return may and mostly(_is_marked(_cells(row, _chosen(table, options))) for row in sample)


def read_matrix(table: Table, options: Options) -> Matrix:
    """Tell a matrix's marks from the names and totals round them."""
    source, kept = table.source, _chosen(table, options)
    top = [Row(0, table.headings)] * bool(table.headings) + table.above
    margin = min((r.cells.index(r.filled[0]) for r in table.head if len(r.cells) > 1), default=0)
    rows = (
        Row(r.line, _cells(r, kept)[0 if kept else margin :] or r.cells)
        for r in itertools.chain(top, table.rows())
    )
    first = list(itertools.islice(rows, len(top) + 40))
    is_body = [i >= len(top) and (_is_marked(r.cells) or _is_plain(r)) for i, r in enumerate(first)]
    if not any(is_body):
        raise fault(source, None, "no row holds the marks of a matrix, such as 0 and 1 or X")
    titles, body = first[: is_body.index(True)], first[is_body.index(True) :]
    sample = [row.cells for row in body if _is_marked(row.cells)] or [body[0].cells]
    labels = sum(
        mostly(cells[i].lower() not in _MARKS for cells in sample) for i in range(_MAX_LABELS)
    )
    width = max(map(len, sample))
    header = next((row for row in reversed(titles) if len(row.filled) >= max(3, width // 2)), None)
    heads = header.cells if header else []
    heads = [""] * labels + heads if all(heads) and len(heads) == width - labels else heads
    stop = len(heads) - 1 if heads and _TOTAL.match(heads[-1]) else None
    found = Matrix([], [], [], heads[labels:stop], "".join(heads[:labels][-1:]), [])
    has_zeros, footers = "0" in sample[0][labels:], list[Row]()
    for row in itertools.chain(body, rows):
        if not (_is_marked(row.cells) or _is_plain(row)):
            footers.append(row)
            continue
        for line, cells, _ in [*footers, row]:  # What lies between rows of marks is one too.
            marks = [_MARKS.get(cell.lower()) for cell in cells[labels:stop]]
            if None in marks:
                cell = checks.show(cells[labels + marks.index(None)])
                raise fault(source, line, f"{cell} is not a mark of a matrix, such as 0, 1 or X")
            if has_zeros and len(cells) < len(sample[len(sample) // 2]):
                raise fault(source, line, f"the row has {len(marks)} marks, not {width - labels}")
        found.marked.append(list(itertools.compress(itertools.count(), marks)))
        found.lines.append(row.line)
        found.down.append(" ".join(row.cells[:labels]))
    if all(marked == list(range(len(marked))) for marked in found.marked):
        raise fault(source, None, "spaces do not show which cells are blank; fill them with 0 or .")
    size = max(
        len(list(filter(None, sample[0][labels:stop]))),
        max(map(max, filter(None, found.marked))) + 1,
    )
    found.across[:] = [*found.across, *[""] * size][:size]
    skipped = [row for row in titles + footers if row is not header]
    found.notes.extend(f"skipped {row.named} as a title or totals" for row in skipped)
    return found


def _is_plain(row: Row) -> bool:
    """Say whether a row has a mark, and nothing else but a label."""
    return len(row.filled) > 1 and all(cell.lower() in _MARKS for cell in row.cells[1:])
