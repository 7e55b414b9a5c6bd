"""Opening a table: telling its kind from its content, and streaming its rows."""

import io
import itertools
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables import choosing, json_rows, workbook
from fastcore._tables.blocks import Block
from fastcore._tables.cells import Row, filled_rows
from fastcore._tables.decoding import Text
from fastcore._tables.delimited import Delimited, form_of, split_pasted
from fastcore._tables.json_rows import JsonLines, JsonList
from fastcore._tables.labels import is_mostly
from fastcore._tables.lines import FENCE, Lines, Parser
from fastcore._tables.lists import Lists
from fastcore._tables.options import Options
from fastcore._tables.refusals import refuse_foreign
from fastcore._tables.streams import Limit, Source, source_of
from fastcore.errors import LimitError

_FEWEST_LINES, _MOST_LINES = 40, 200
_SAMPLE_CHARACTERS = 20_000
_FEWEST_WIDE, _MOST_CHARACTERS = 3, 2**22  # For lines that are very long.
_MAX_DOCUMENT = 2**26
_DOCUMENT = re.compile(
    r'\s*(\{\s*"[^"]*"\s*:|\[\s*[\[{"]|\[\n *\d+,\n|(\w+\s*:=\s*)?rec\('
    r"|\[\s*(null\s*,\s*)++[\[{])"
)
_OLD_OFFICE, _ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"


@dataclass
class Table:
    """An open table, without its blank rows.

    `head` holds the first rows, or all of a workbook or JSON document. The others are read once,
    by `rows` or `blocks`.
    """

    source: str
    form: str
    head: list[Row]
    has_lists: bool = False
    """Whether rows were bracketed lists, so that all their cells belong together."""
    notes: list[str] = field(default_factory=list)
    """How it was saved, besides its `form`."""
    parser: Parser | None = None
    lines: Lines = field(default_factory=lambda: Lines(()))
    is_json: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether `head` holds every row."""
        return not self.lines.refill()

    @property
    def width(self) -> int:
        """The cells in a row that is clear of titles and footers."""
        return len(self.head[len(self.head) // 2].cells)

    def read_ahead(self) -> Iterator[Row]:
        """Yield rows from the first on, and keep in `head` each block that this reaches."""
        yield from list(self.head)
        for block in self.blocks():
            rows = list(block.rows())
            self.head += rows
            yield from rows

    def rows(self) -> Iterator[Row]:
        """Yield every row."""
        yield from self.head
        for block in self.blocks():
            yield from block.rows()

    def blocks(self) -> Iterator[Block]:
        """Yield what follows `head`. Each block must be used up before the next."""
        if self.parser:
            while self.lines.refill():
                yield Block(self.parser, self.lines)
            self.parser.finish()


@contextmanager
def opened(path: Path, limit: Limit | None = None) -> Iterator[Source]:
    """Open a file. One that is past the limit as it lies is refused unread."""
    if limit:
        checks.file_size(path, limit.size, limit.what)
    with path.open("rb") as stream:
        yield source_of(stream, str(path), limit)


def read_table(source: Source, options: Options, *, spaces: bool = True) -> Table:
    """Start to read a table, whatever its name ends in. `spaces` lets spaces separate cells."""
    start = source.stream.peek(len(_ZIP))
    if start.startswith(_OLD_OFFICE):
        raise fault(source.name, None, "this is an old Office file; save it as .xlsx or CSV")
    if start.startswith(_ZIP):
        whole = io.BytesIO(source.stream.read(_MAX_DOCUMENT))
        table = _sheet_table(whole, source.name, options, spaces=spaces)
    else:
        encoding = "utf-8" if source.is_decoded else options.encoding
        text = Text(source.stream, source.name, encoding=encoding, has_option=True)
        table = _text_table(iter(text), source.name, options, spaces=spaces)
        if text.encoding not in ("utf-8", "utf-8-sig"):
            table.notes.append(f"took the encoding to be {text.encoding}")
    if source.was_packed:
        table.notes.append("unpacked it with gzip")
    if not table.head:
        raise fault(source.name, None, "the file holds no rows")
    return table


def _sheet_table(stream: io.BytesIO, source: str, options: Options, *, spaces: bool) -> Table:
    name, rows = workbook.sheet_rows(stream, source, options.sheet)
    rows = list(filled_rows(rows))
    if (spaces or options.separator is not None) and rows and all(len(r.filled) == 1 for r in rows):
        rows = split_pasted(rows, source, options.separator)
    return Table(source, f"the workbook's sheet {name!r}", rows)


def _text_table(blocks: Iterator[str], source: str, options: Options, *, spaces: bool) -> Table:
    start = _joined("", blocks, lines=_MOST_LINES)
    numbered = _sample(start)
    sample = list(numbered.values())
    if not sample:
        return Table(source, "text", [])
    if options.separator is None:
        refuse_foreign(sample, source)
        if spaces and len(sample) == 1 and _holds_rows(sample[0]):
            return _text_table(iter([start.replace(";", "\n")]), source, options, spaces=True)
    parser: Parser
    notes, skipped, has_lists, is_free = list[str](), 0, False, options.separator is None
    if is_free and JsonLines.fit(sample):
        parser, has_lists = JsonLines(source, notes), JsonLines.has_lists(sample)
    elif is_free and _DOCUMENT.match("\n".join(sample[:9])):
        start = _joined(start, blocks)
        if len(start) <= _MAX_DOCUMENT:
            return _document(start, source, options.sheet)
        if not JsonList.fit(sample):
            cause = f"is one document of over {_MAX_DOCUMENT >> 20} MiB; write a row a line"
            raise LimitError(f"{source} {cause}")
        parser, has_lists = JsonList(source, notes), JsonLines.has_lists(sample[1:])
    elif is_free and Lists.fit(sample):
        parser, has_lists = Lists(source), True
    else:
        if spaces and (chosen := choosing.paragraph(numbered, form_of, options.sheet, source)):
            notes.append(f"read only table {options.sheet}, from line {chosen.start}")
            numbered = {number: line for number, line in numbered.items() if number in chosen}
            skipped, sample = chosen.start - 1, list(numbered.values())
            if chosen.stop < checks.INT64_MAX:
                start, blocks = "\n".join(start.split("\n")[: chosen.stop - 1]) + "\n", iter(())
        parser = Delimited(source, sample, options.separator, spaces=spaces)
        notes += [tail.note for tail in parser.tails]
    # The sample's lines make the first block, whose rows are the head.
    *first, others = start.split("\n", max(numbered))
    lines = Lines(itertools.chain(["\n".join(first[skipped:]), others], blocks))
    lines.taken = skipped
    head = list(filled_rows(parser.rows(lines)))
    while not head and lines.refill():  # One list may be wrapped over all of the sample.
        head = list(filled_rows(parser.rows(lines)))
    if not head:
        parser.finish()
    is_json = isinstance(parser, JsonLines)
    return Table(source, parser.form, head, has_lists, notes, parser, lines, is_json)


def _holds_rows(line: str) -> bool:
    """Say whether a line is a whole table, as ``1,2,3; 1,4,5; 1,6,7`` is."""
    if ";" not in line or "[" in line:
        return False
    rows = [part.replace(",", " ").split() for part in line.strip("; ").split(";")]
    words = list(itertools.chain.from_iterable(rows))
    return is_mostly([len(row) > 2 for row in rows]) and len(set(words)) < len(words) - 1


def _joined(text: str, blocks: Iterator[str], lines: float = math.inf) -> str:
    """Add blocks to a text, until it has enough lines or is too long for a document."""
    count = 0
    while len(text) <= _MAX_DOCUMENT and (block := next(blocks, "")):
        text += block
        if lines < math.inf and not text.isspace():
            count += block.count("\n")
            if count > lines or (count > _FEWEST_WIDE and len(text) > _MOST_CHARACTERS):
                break
    return text


def _sample(text: str) -> dict[int, str]:
    """Return the first lines that are not blank, by number."""
    sample, size = dict[int, str](), 0
    for number, line in itertools.islice(Lines([text]).rest_of_block(), _MOST_LINES):
        sample[number], size = line, size + len(line)
        is_enough = len(sample) >= _FEWEST_LINES and size > _SAMPLE_CHARACTERS
        if is_enough or (len(sample) > _FEWEST_WIDE and size > _MOST_CHARACTERS):
            break
    return sample


def _document(text: str, source: str, sheet: str | None) -> Table:
    """Read nested lists, which are JSON or else were printed by a program."""
    text, notes = re.sub(rf"(?m)^{FENCE}.*", "", text), []
    if "rec(" in text.lstrip().partition("\n")[0] and text.lstrip()[0] not in "[{":
        name, text = choosing.gap_field(text, sheet, source)
        notes.append(f"read only {name!r} of a GAP record")
    try:
        found = json_rows.document_rows(text, source, sheet)
        notes += [f"read only the table {name!r}" for name in found.chosen]
        rows = list(json_rows.without_blanks(found.rows, notes))
        return Table(source, "JSON", rows, found.has_lists, notes, is_json=True)
    except json.JSONDecodeError as error:
        if "{" in text:
            raise json_rows.not_json(error, source, error.lineno) from None
    parser = Lists(source)
    rows = list(filled_rows(parser.rows(Lines([text]))))
    parser.finish()
    return Table(source, parser.form, rows, has_lists=True, notes=notes)
