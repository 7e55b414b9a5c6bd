"""Excel workbooks."""

import re
import warnings
import zipfile
from typing import Any, BinaryIO

from fastcore._core.text import fault
from fastcore._tables.cells import Row, text_of
from fastcore._tables.options import choose
from fastcore.errors import FormatError, LimitError

MAX_UNPACKED = 2**26
_MAX_AREA = 2**23
_ESCAPED = re.compile(r"_x(00[01][0-9A-F])_")  # A control character; openpyxl leaves it so.


def unpacked_size(stream: BinaryIO) -> int:
    """Return the bytes in all the parts of a workbook."""
    return sum(member.file_size for member in zipfile.ZipFile(stream).infolist())


def sheet_rows(stream: BinaryIO, source: str, wanted: str | None) -> tuple[str, list[Row]]:
    """Return the name and rows of the sheet that is wanted, or of the only one with a table."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            sheet = _calculated_sheet(stream, source, wanted)
    except (FormatError, LimitError):
        raise
    except Exception as error:  # A damaged archive fails in too many ways to list.
        raise fault(source, None, f"this is not a readable .xlsx workbook ({error})") from None
    rows = [[_unescaped(text_of(value)) for value in row] for row in _values(sheet, source)]
    for merged in sheet.merged_cells.ranges:  # A cell that spans rows belongs to each of them.
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return sheet.title, [Row(line, cells) for line, cells in enumerate(rows, 1)]


def _calculated_sheet(stream: BinaryIO, source: str, wanted: str | None) -> Any:
    import openpyxl

    if unpacked_size(stream) > MAX_UNPACKED:
        raise LimitError(f"{source} unpacks to over {MAX_UNPACKED >> 20} MiB; save it as CSV")
    settings = zipfile.ZipFile(stream).read("xl/workbook.xml")
    if b"purl.oclc.org/ooxml" in settings:
        raise fault(source, None, "this is Strict Open XML; save it as an ordinary Excel workbook")
    book = openpyxl.load_workbook(stream)
    shown = [
        sheet for sheet in book.worksheets if sheet.sheet_state == "visible"
    ] or book.worksheets
    widths = {s.title: [len(row) - row.count(None) for row in _values(s, source)] for s in shown}
    tables = [name for name, rows in widths.items() if sum(width > 2 for width in rows) > 1]
    likely = tables or [name for name, rows in widths.items() if any(rows)] or list(widths)[:1]
    sheet = book[choose(book.sheetnames, likely, wanted, source)]
    if formulas := [cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]:
        sheet = openpyxl.load_workbook(stream, data_only=True)[sheet.title]
    # A program that cannot calculate stores nothing, or stores 0 and asks Excel to do so.
    missing = (None, 0) if b'fullCalcOnLoad="1"' in settings else (None,)
    for result in (sheet[formula.coordinate] for formula in formulas):
        if result.value in missing and result.data_type == "n":
            cause = f"the formula in {result.coordinate} was never calculated"
            raise fault(source, result.row, f"{cause}; open and save the file in a spreadsheet")
    return sheet


def _values(sheet: Any, source: str) -> list[tuple[Any, ...]]:
    if sheet.max_row * sheet.max_column > _MAX_AREA:
        raise LimitError(f"{source} has a sheet of over {_MAX_AREA:,} cells; save it as CSV")
    return list(sheet.iter_rows(values_only=True))


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text).replace("\r\n", "\n").strip()
