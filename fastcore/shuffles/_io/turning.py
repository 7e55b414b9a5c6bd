"""Logs with a shuffle in each column, as in the JSON that pandas writes by default."""

from dataclasses import replace

from fastcore import _tables as tables
from fastcore._core.text import fault
from fastcore._tables import Frame, Margins, Options, Row, Table
from fastcore.shuffles._io.columns import agree

_MIN_COLUMNS, _COLUMNS_JUDGED = 5, 200


def gather(table: Table, options: Options) -> tuple[Table, Options]:
    """Gather a log in long form. One that goes place by place must be short enough to turn."""
    gathered, options = tables.unstacked(table, options)
    rows = [row.cells for row in gathered.head]
    if gathered is table or gathered.is_whole or agree(rows):
        return gathered, options
    if 2 * len(set().union(*rows)) <= len(rows[0]):
        cause = "its lines seem to go place by place; sort them so that each shuffle's are together"
        raise fault(table.source, None, cause)
    return gathered, options


def upright(table: Table, margins: Margins, frame: Frame) -> Table | None:
    """Turn a table whose rows repeat labels at random, while its columns hold each just once."""
    if agree(frame.sample) or not tables.is_mostly(list(map(_has_repeats, frame.sample))):
        return None
    rows = [frame.content(row).cells for row in margins.rows]
    if len(set(map(len, rows))) > 1 or len(rows[0]) < _MIN_COLUMNS or len(rows) < 2:
        return None
    columns = list(map(list, zip(*rows, strict=True)))
    if tables.is_mostly(list(map(_has_repeats, columns[:_COLUMNS_JUDGED]))):
        return None
    if not table.is_whole:
        cause = "its columns look like the shuffles, and are too long to turn; give each a row"
        raise fault(table.source, None, cause)
    if not agree(columns[:_COLUMNS_JUDGED]):
        return None
    notes = [*table.notes, *margins.notes(), *frame.notes]
    if table.parser and not frame.notes and tables.is_running(columns[0]):
        notes.append("dropped column 1, which counts the rows")
        del columns[0]
    notes.append("took each column to be a shuffle, and counted columns as lines")
    turned = [Row(number, cells) for number, cells in enumerate(columns, 1)]
    return replace(table, head=turned, notes=notes, has_lists=True)


def _has_repeats(cells: list[str]) -> bool:
    return len(set(cells)) < len(cells)
