"""Stage one: telling a file's format from its content, whatever its name ends in."""

import io

from fastcore._core.text import fault
from fastcore._tables.arrays import read_parquet
from fastcore._tables.options import Options
from fastcore._tables.streams import Source, decoded
from fastcore._tables.table import Table
from fastcore._tables.text import read_text
from fastcore._tables.workbook import sheet_rows


def read_table(source: Source, options: Options, *, spaces: bool = True) -> Table:
    """Start to read a table. `spaces` lets spaces separate cells."""
    start = source.stream.peek()
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise fault(source.name, None, "this is an old Office file; save it as .xlsx or CSV")
    if start.startswith(b"PAR1\x15"):
        return read_parquet(source, options)
    if not start.startswith(b"PK\x03\x04"):
        return read_text(source, decoded(source, options.encoding), options, spaces)
    sheet, rows = sheet_rows(io.BytesIO(source.stream.read()), source.name, options.sheet)
    if all(len(row.filled) < 2 for row in rows) and (spaces or options.separator is not None):
        pasted = "".join("".join(row.cells).replace("\n", " ") + "\n" for row in rows)
        return read_text(source, iter([pasted]), options._replace(sheet=None), spaces)
    return Table(source.name, f"the workbook's sheet {sheet!r}", rows, source.notes).select(options)
