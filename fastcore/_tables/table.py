"""Opening a table: telling its kind from its content, and streaming its rows."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from fastcore._core.jit import Array
from fastcore._core.text import fault
from fastcore._tables import decoding, json_rows, workbook
from fastcore._tables.cells import Row
from fastcore._tables.delimited import Delimited, guess_separator, split
from fastcore._tables.integers import parse_integers
from fastcore._tables.lists import Lists
from fastcore.errors import FormatError, LimitError

_SAMPLE_LINES = 200
_MAX_DOCUMENT = 2**26
_DOCUMENT = re.compile(r'\s*(\{\s*"[^"]*"\s*:|\[\s*[\[{"])')


@dataclass
class Table:
    """An open table, without its blank rows.

    `head` holds the first rows, or all of a workbook or JSON document. The `rest` is text, in
    blocks of whole lines, each with the number of its first; `parse` makes rows of a block.
    """

    source: str
    form: str
    head: list[Row]
    rest: Iterator[tuple[int, str]] = field(default_factory=lambda: iter(()))
    parser: Delimited | Lists | json_rows.JsonLines | None = None
    has_lists: bool = False
    """Whether rows were bracketed lists, so that all their cells belong together."""

    def parse(self, line: int, block: str) -> Iterator[Row]:
        """Yield the rows of the next block of `rest`."""
        if self.parser:
            yield from _filled(self.parser.rows(_numbered(block, line)))

    def integers(self, line: int, block: str, width: int) -> tuple[Array, Array] | None:
        """Parse the next block fast, as rows and their lines, if it is all plain integers."""
        if self.parser is None or (isinstance(self.parser, Lists) and self.parser.depth):
            return None
        is_listed = not isinstance(self.parser, Delimited)
        parsed = parse_integers(block, width, f" \t{self.parser.separator}{'[]' * is_listed}")
        if parsed is None or (
            is_listed and not block.count("[") == block.count("]") == len(parsed[0])
        ):
            return None
        return parsed[0], parsed[1] + line

    def rows(self) -> Iterator[Row]:
        """Yield every row, once."""
        yield from self.head
        for line, block in self.rest:
            yield from self.parse(line, block)


@contextmanager
def open_table(
    path: Path, *, encoding: str | None = None, sheet: str | None = None, spaces: bool = True
) -> Iterator[Table]:
    """Open a file as a table, whatever its name ends in. `spaces` lets spaces separate cells."""
    with path.open("rb") as stream:
        yield read_table(stream, str(path), encoding=encoding, sheet=sheet, spaces=spaces)


def read_table(
    stream: BinaryIO,
    source: str,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    spaces: bool = True,
    start: bytes = b"",
) -> Table:
    """Start to read a table from a stream, which need not be seekable, after `start`."""
    start += stream.read(4)
    magic = start[:4]
    if magic == b"\xd0\xcf\x11\xe0":
        raise fault(source, None, "this is an old Office file; save it as .xlsx or CSV")
    if magic.startswith(b"\x1f\x8b"):
        raise fault(source, None, "this file is compressed; unpack it first")
    if magic == b"PK\x03\x04":
        whole = io.BytesIO(start + stream.read(_MAX_DOCUMENT))
        name, rows = workbook.sheet_rows(whole, source, sheet)
        table = Table(
            source, f"the workbook's sheet {name!r}", _unpacked(list(_filled(rows)), spaces)
        )
    else:
        table = _text_table(decoding.blocks(stream, source, encoding, start), source, spaces)
    if not table.head:
        raise fault(source, None, "the file holds no rows")
    return table


def _text_table(blocks: Iterator[str], source: str, spaces: bool) -> Table:
    start = ""
    for block in blocks:
        start += block
        if start.count("\n") > _SAMPLE_LINES and not start.isspace():
            break
    lines = list(itertools.islice(_numbered(start, 1), _SAMPLE_LINES))
    sample = [line for _, line in lines]
    if not sample:
        return Table(source, "text", [])
    parser: Delimited | Lists | json_rows.JsonLines
    if json_rows.JsonLines.fit(sample):
        parser = json_rows.JsonLines(source)
    elif _DOCUMENT.match("\n".join(sample[:9])):
        return _document(start, blocks, source)
    else:
        parser = Lists(source) if Lists.fit(sample) else Delimited(source, sample, spaces)
    last = lines[-1][0]

    def rest() -> Iterator[tuple[int, str]]:
        line = last + 1
        for block in itertools.chain([start.split("\n", last)[-1]], blocks):
            yield line, block
            line += block.count("\n")
        parser.finish()

    has_lists = not isinstance(parser, Delimited) and (
        isinstance(parser, Lists) or "[" in sample[0]
    )
    return Table(source, parser.form, list(_filled(parser.rows(lines))), rest(), parser, has_lists)


def _document(text: str, blocks: Iterator[str], source: str) -> Table:
    """Read nested lists, which are JSON or else were printed by a program."""
    for block in blocks:
        text += block
        if len(text) > _MAX_DOCUMENT:
            raise LimitError(
                f"{source} is one document of over {_MAX_DOCUMENT >> 20} MiB; write a row a line"
            )
    text = re.sub(r"(?m)^```.*", "", text)
    try:
        rows = list(_filled(json_rows.document_rows(text, source)))
        return Table(source, "JSON", rows, has_lists=text.count("[") >= len(rows))
    except FormatError as error:
        if "{" in text or "not JSON" not in str(error):
            raise
    parser = Lists(source)
    rows = list(_filled(parser.rows(_numbered(text, 1))))
    parser.finish()
    return Table(source, parser.form, rows, has_lists=True)


def _unpacked(rows: list[Row], spaces: bool) -> list[Row]:
    """Split the cells of a sheet into which delimited text was pasted as one column."""
    if not rows or not spaces or any(len(row.filled) > 1 for row in rows):
        return rows
    separator = guess_separator([row.filled[0] for row in rows], spaces)
    return [Row(row.line, split(row.filled[0], separator)) for row in rows]


def _numbered(block: str, first: int) -> Iterator[tuple[int, str]]:
    """Number the lines, less those that are blank or a Markdown fence."""
    lines = enumerate(block.split("\n"), first)
    return ((number, line) for number, line in lines if line.strip() and line[:3] != "```")


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(row.cells))
