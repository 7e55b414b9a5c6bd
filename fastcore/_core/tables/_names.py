"""A file that lists names."""

from pathlib import Path

from fastcore._core.tables._cells import is_running
from fastcore._core.tables._open import open_table
from fastcore._core.text import fault
from fastcore.errors import LimitError

_MAX_BYTES = 2**26
_HEADERS = {"name", "names", "person", "people", "player", "players", "symbol", "symbols"}


def read_names(path: Path) -> list[str]:
    """Read a name a row, or one row of names. A header and a running number are passed over."""
    if path.stat().st_size > _MAX_BYTES:
        raise LimitError(f"{path} is past the limit of {_MAX_BYTES >> 20} MiB for a list of names")
    with open_table(path, spaces=False) as table:
        rows = list(table.rows())
    if len(rows) == 1:
        return rows[0].filled
    if rows[0].filled[-1].lower() in _HEADERS:
        rows = rows[1:]
    numbered = all(len(row.filled) > 1 for row in rows) and is_running([r.filled[0] for r in rows])
    for row in rows:
        if len(row.filled) > 1 + numbered:
            cause = (
                "there is more than one name here; keep one column, and quote a name with a comma"
            )
            raise fault(table.source, row.line, cause)
    return [row.filled[-1] for row in rows]
