"""Writing rows so that the reader, and a spreadsheet, take every cell as it was."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from fastcore._core import files
from fastcore._tables.cells import FORMULA

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NEEDS_QUOTES = re.compile(r"""[\s,;|"\[\](){}]|^[#`]""")


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write .xlsx, .json, .csv, .tsv or else text with spaces, whole or not at all."""
    suffix = path.suffix.lower()
    with files.replacing(path) as stream:
        if suffix == ".xlsx":
            _write_workbook(stream, rows)
        elif suffix == ".json":
            lines = ",\n".join(f"  {json.dumps(list(row), ensure_ascii=False)}" for row in rows)
            stream.write(f"[\n{lines}\n]\n".encode())
        else:
            separator = _SEPARATORS.get(suffix, " ")
            for row in rows:
                cells = row if "".join(row).isalnum() else [_quoted(c, separator) for c in row]
                stream.write(f"{separator.join(cells)}\n".encode())


def _quoted(cell: str, separator: str) -> str:
    """Quote what could be read as structure, and mark what could be run as a formula."""
    cell = "'" + cell if FORMULA.match(cell) else cell
    is_plain = not _NEEDS_QUOTES.search(cell if separator == " " else cell.replace(" ", ""))
    return cell if is_plain else '"' + cell.replace('"', '""') + '"'


def _write_workbook(stream: BinaryIO, rows: Iterable[Sequence[str]]) -> None:
    import openpyxl
    from openpyxl.utils.exceptions import IllegalCharacterError

    book = openpyxl.Workbook()
    for line, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            try:
                cell = book.active.cell(line, column, text)
            except IllegalCharacterError:
                raise ValueError(f"a workbook cannot hold the characters of {text!r}") from None
            cell.data_type, cell.number_format = "s", "@"
    book.save(stream)
