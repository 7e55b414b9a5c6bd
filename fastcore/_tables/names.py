"""A file that lists names."""

from pathlib import Path

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables.cells import Row, is_running
from fastcore._tables.table import open_table

_MAX_BYTES = 2**26
_MAX_TITLES = 10
_HEADERS = {"name", "names", "person", "people", "player", "players", "symbol", "symbols"}


def read_names(path: Path) -> list[str]:
    """Read one row of names, or a column: alone, numbered, or under a header like ``name``."""
    checks.file_size(path, _MAX_BYTES, "a list of names")
    with open_table(path, spaces=False) as table:
        rows = list(table.rows())
    for i, row in enumerate(rows[:_MAX_TITLES]):
        named = [column for column, cell in enumerate(row.cells) if cell.lower() in _HEADERS]
        if len(named) == 1 and (i == 0 or len(row.filled) > 1):
            return [_cell(below, named[0], table.source) for below in rows[i + 1 :]]
    if len(rows) == 1:
        return rows[0].filled
    numbered = all(len(row.filled) > 1 for row in rows) and is_running([r.filled[0] for r in rows])
    width = 2 if numbered else 1
    for row in rows:
        if len(row.filled) > width:
            cause = (
                "there is more than one name here; keep one column, and quote a name with a comma"
            )
            raise fault(table.source, row.line, cause)
    return [row.filled[-1] for row in rows]


def _cell(row: Row, column: int, source: str) -> str:
    if not any(row.cells[column : column + 1]):
        raise fault(source, row.line, "the name is missing")
    return row.cells[column]
