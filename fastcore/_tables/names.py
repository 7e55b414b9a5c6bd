"""A file that lists names."""

from itertools import pairwise
from pathlib import Path

from fastcore._core.text import fault
from fastcore._tables import labels
from fastcore._tables.cells import MAX_TITLES, Row, is_running
from fastcore._tables.headings import header_with, named_columns
from fastcore._tables.options import Options, option
from fastcore._tables.streams import Limit
from fastcore._tables.table import opened, read_table

_LIMIT = Limit(2**26, "a list of names")
_HEADINGS = {"name", "names", "person", "people", "player", "players", "symbol", "symbols"}


def read_names(path: Path, options: Options) -> list[str]:
    """Read one row of names, or a column: alone, numbered, or under a heading like ``name``.

    No two names are alike, so only a heading or a final colon can tell a title from a name.
    """
    with opened(path, _LIMIT) as source:
        rows = list(read_table(source, options, spaces=False).rows())
    if columns := options.columns or _heading(rows):
        at = header_with(columns, rows[:MAX_TITLES])
        header, rows = (None, rows) if at is None else (rows[at], rows[at + 1 :])
        width = max((len(row.cells) for row in [*rows, header] if row), default=0)
        pick = named_columns(columns, header, width, source.name)
        if not rows:
            raise fault(source.name, None, "there are no names below the header")
        if at is None and _heading([Row(0, pick.apply(rows[0].cells))]):
            rows = rows[1:]
        rows = [Row(row.line, pick.apply(row.cells)) for row in rows]
    rows = rows[1:] if len(rows) > 2 and "".join(rows[0].cells).endswith(":") else rows
    if len(rows) == 1 and rows[0].filled:
        return rows[0].filled
    if step := len(rows) > 2 and labels.label_in_front([row.filled for row in rows]):
        rows = [Row(row.line, step.apply(row.filled)) for row in rows]
    cells = [row.filled for row in rows]
    is_numbered = all(len(row) > 1 for row in cells) and is_running([row[0] for row in cells])
    for row in rows:
        if not row.filled:
            raise fault(source.name, row.line, "the name is missing")
        if len(row.filled) > 1 + is_numbered:
            advice = f"choose one with {option('columns')}, and quote a name with a comma"
            raise fault(source.name, row.line, f"there is more than one name here; {advice}")
    return [row[-1] for row in cells]


def _heading(rows: list[Row]) -> list[str]:
    for i, row in enumerate(rows[:MAX_TITLES]):
        named = [cell for cell in row.cells if cell.lower() in _HEADINGS]
        if len(named) == 1 and (i == 0 or len(row.filled) > 1 or _is_below_titles(rows, i)):
            return named
    return []


def _is_below_titles(rows: list[Row], i: int) -> bool:
    """Say whether a row follows comments alone, or is ``name`` below one line that stands apart."""
    lines = [row.line for row in rows[i - 1 :]]
    gaps = [below - above > 1 for above, below in pairwise(lines)]
    is_set_apart = i == 1 and len(gaps) > 1 and gaps[0] and not any(gaps[1:])
    is_name = rows[i].filled[0].lower() in ("name", "names")
    return (is_set_apart and is_name) or all(row.is_comment for row in rows[:i])
