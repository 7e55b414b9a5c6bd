"""Writing rows so that the reader, and a spreadsheet, take every cell as it was."""

import csv
import io
import json
import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from fastcore._core import files
from fastcore._tables import workbook
from fastcore._tables.cells import FORMULA
from fastcore.errors import LimitError

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_LIKE_STRUCTURE = re.compile(r"""[,;|\[\](){}]|[^\S ]|^ *[#`]""")
"""What our reader could take for a separator, a list, a comment or a fence, if it were bare."""
_MAX_SHEET_ROWS, _MAX_CELL = 2**20, 2**15 - 1  # Excel's own limits.
_LEAST_MARKUP = len('<c r="A1" s="1" t="inlineStr"><is><t></t></is></c>')


def write_table(
    path: Path, rows: Iterable[Sequence[str]], *, suffix: str | None = None, reread: bool = True
) -> None:
    """Write .xlsx, .json, .csv, .tsv or else text with spaces, whole or not at all.

    `suffix` stands in for the path's own. `reread` refuses a workbook too large for our reader.
    """
    with files.replacing(path) as stream:
        write_rows(stream, rows, suffix or path.suffix, reread=reread)


def write_rows(
    stream: BinaryIO, rows: Iterable[Sequence[str]], suffix: str, *, reread: bool = True
) -> None:
    """Write to a stream what `write_table` would write to a file with this suffix."""
    suffix = suffix.lower()
    if suffix == ".xlsx":
        stream.write(_workbook(rows, max_unpacked=workbook.MAX_UNPACKED if reread else math.inf))
    elif suffix == ".json":
        _write_json(stream, rows)
    else:
        _write_delimited(stream, rows, _SEPARATORS.get(suffix, " "))


def _write_json(stream: BinaryIO, rows: Iterable[Sequence[str]]) -> None:
    """Write a row a line, which the reader takes at any size."""
    spell, gap = json.JSONEncoder(ensure_ascii=False).encode, ""
    stream.write(b"[\n")
    for row in rows:
        stream.write(f"{gap}  {spell(list(row))}".encode())
        gap = ",\n"
    stream.write(b"\n]\n")


def _write_delimited(stream: BinaryIO, rows: Iterable[Sequence[str]], separator: str) -> None:
    """Mark what could be run as a formula, and quote a row that could be read as structure."""
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    plain = csv.writer(text, delimiter=separator, lineterminator="\n")
    quoting = csv.writer(text, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        if "".join(row).isalnum():
            plain.writerow(row)
        else:
            cells = ["'" + cell if FORMULA.match(cell) else cell for cell in row]
            writer = quoting if any(map(_LIKE_STRUCTURE.search, cells)) else plain
            writer.writerow(cells)
    text.detach()


def _workbook(rows: Iterable[Sequence[str]], *, max_unpacked: float) -> bytes:
    import openpyxl
    from openpyxl.utils.exceptions import IllegalCharacterError

    book = openpyxl.Workbook()
    for line, row in enumerate(_fitting_a_sheet(rows, max_unpacked), 1):
        for column, text in enumerate(row, 1):
            try:
                cell = book.active.cell(line, column, text)
            except IllegalCharacterError:
                raise ValueError(f"a workbook cannot hold the characters of {text!r}") from None
            cell.data_type, cell.number_format = "s", "@"
    packed = _packed(book)
    _check_unpacked(workbook.unpacked_size(packed), max_unpacked)
    return packed.getvalue()


def _packed(book: Any) -> io.BytesIO:
    """Save in memory. ``book.save`` uses a temporary file, and prints a traceback if that fails."""
    from openpyxl.worksheet._writer import WorksheetWriter
    from openpyxl.writer.excel import ExcelWriter

    class InMemory(ExcelWriter):  # type: ignore[misc]
        def write_worksheet(self, sheet: Any) -> None:
            writer = WorksheetWriter(sheet, io.BytesIO())
            writer.write()
            self._archive.writestr(sheet.path[1:], writer.read())
            self.manifest.append(sheet)

    packed = io.BytesIO()
    InMemory(book, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED)).save()
    return packed


def _fitting_a_sheet(rows: Iterable[Sequence[str]], max_unpacked: float) -> list[Sequence[str]]:
    """List the rows, refusing what cannot fit before the slow work of making cells."""
    listed: list[Sequence[str]] = []
    least_size = 0
    for row in rows:
        listed.append(row)
        if len(listed) > _MAX_SHEET_ROWS:
            raise LimitError(f"a workbook holds at most {_MAX_SHEET_ROWS:,} rows; write .csv")
        if max(map(len, row), default=0) > _MAX_CELL:
            raise LimitError(f"a cell holds at most {_MAX_CELL:,} characters; write .csv")
        least_size += sum(_LEAST_MARKUP + len(text) for text in row if text)
        _check_unpacked(least_size, max_unpacked)
    return listed


def _check_unpacked(size: int, limit: float) -> None:
    if size > limit:
        raise LimitError(
            f"the workbook would unpack to over {limit / 2**20:g} MiB, "
            "which is more than fastcore reads; write .csv"
        )
