"""A file that lists names. No two are alike, so only its form can tell a title from a name."""

from itertools import pairwise
from pathlib import Path

from fastcore._core.text import fault
from fastcore._tables.cells import MAX_EDGE, Row, counts_up
from fastcore._tables.columns import ROW_NAME, named_columns
from fastcore._tables.formats import read_table
from fastcore._tables.frame import Frame
from fastcore._tables.options import Options, ask, option
from fastcore._tables.streams import Limit, opened

_HEADINGS = {"name", "names", "person", "people", "player", "players", "symbol", "symbols"}


def read_names(path: Path, options: Options) -> tuple[list[str], list[str]]:
    """Return one row of names or a column of them, and notes on what was left out."""
    with opened(path, Limit(2**26, "a list of names")) as source:
        table = read_table(source, options, spaces=False)
        rows, name = list(table.rows()), source.name
    top = [Row(0, table.headings), *table.above]
    named = {column.lower() for column in options.columns or () if not column.isdigit()}
    wanted = named or _HEADINGS
    header = next((r for r in top + rows[:MAX_EDGE] if _is_header(r, rows, wanted)), None)
    start = sum(row.line <= header.line for row in rows) if header else 0
    if not start and len(rows) > 2 and "".join(rows[0].cells).endswith(":"):
        start = 1
    skipped = [row for i, row in enumerate(rows) if i < start or row.is_remark]
    rows = [row for row in rows[start:] if not row.is_remark]
    notes = [f"skipped {row.named}" for row in skipped]
    if not rows:
        raise fault(name, None, "there are no names below the header")
    if not (skipped or options.rows) and _stands_apart(rows):
        choices = {"not": {"rows": f"{rows[1].line}-"}, "so": {"rows": f"{rows[0].line}-"}}
        raise ask(name, rows[0].line, "this line stands apart: is it a name?", choices)
    headings = header.cells if header else []
    width = max(len(headings), *(len(row.cells) for row in rows))
    frame = Frame([(row.cells + [""] * width)[:width] for row in rows[:200]], headings)
    if columns := options.columns or [cell for cell in headings if cell.lower() in wanted][:1]:
        frame.keep(named_columns(columns, headings, width, name), only=True)
    if len(rows) == 1:
        return frame.content(rows[0].cells), table.notes + notes + frame.notes
    if len(rows) > 2:
        frame.strip_labels()
    if len(frame.columns) > 1 and counts_up(frame.columns[0]):
        frame.drop([0])
    names = [frame.content(row.cells) for row in rows]
    for row, cells in zip(rows, names, strict=True):
        if len(cells) != 1:
            advice = f"choose one with {option('columns')}, or keep all by --separator '\\t'"
            cause = (
                f"there is more than one name here; {advice}" if cells else "the name is missing"
            )
            raise fault(name, row.line, cause)
    return [cells[0] for cells in names], table.notes + notes + frame.notes


def _is_header(row: Row, rows: list[Row], wanted: set[str]) -> bool:
    """A header has an empty corner, or a heading.

    In a lone column, ``name`` heads the others only below comments, or a title set apart.
    """
    if row is rows[0] and len(rows) > 2 and row.cells[:1] == [""] and rows[1].cells[0]:
        return True
    if sum(cell.lower() in wanted for cell in row.cells) != 1:
        return False
    if len(rows) == 1 and row.line:  # It is all the names, unless the others are headings too.
        return any(map(ROW_NAME.fullmatch, row.cells))
    above = [other for other in rows[:MAX_EDGE] if other.line < row.line]
    is_titled = (
        len(above) == 1 and _stands_apart(rows) and row.filled[0].lower() in ("name", "names")
    )
    are_comments = all(other.filled[0].startswith(("#", "//")) for other in above)
    return wanted is not _HEADINGS or len(row.filled) > 1 or is_titled or are_comments


def _stands_apart(rows: list[Row]) -> bool:
    gaps = [below.line - above.line > 1 for above, below in pairwise(rows[:MAX_EDGE])]
    return len(gaps) > 1 and gaps[0] and not any(gaps[1:])
