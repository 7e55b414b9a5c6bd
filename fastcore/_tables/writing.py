"""Writing rows so that the reader, and a spreadsheet, take every cell as it was."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from fastcore._core import files
from fastcore._tables.cells import FORMULA

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_LIKE_STRUCTURE = re.compile(r"""[,;|\[\](){}]|[^\S ]|^ *[#`]""")
"""What our reader could take for a separator, a list, a comment or a fence, if it were bare."""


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
            _write_delimited(stream, rows, _SEPARATORS.get(suffix, " "))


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
