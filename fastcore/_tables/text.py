"""Text as a table: choosing a parser from its first lines, and cutting it into blocks."""

import io
import itertools
import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from fastcore._core.text import fault
from fastcore._tables.cells import MAX_EDGE, Batch, Row, commonest, mostly
from fastcore._tables.delimited import Delimited, separator_of, split
from fastcore._tables.documents import Json
from fastcore._tables.lists import Lists, bracket_of
from fastcore._tables.options import END, Options, choose
from fastcore._tables.streams import Source
from fastcore._tables.table import Table, filled
from fastcore.errors import FormatError, LimitError

_HEAD_LINES, _FEWEST_LINES, _SAMPLE_LINES = 200, 60, 40
_MAX_HEAD, _MAX_DOCUMENT = 2**22, 2**26
_DOCUMENT = re.compile(r'\s*+(\{\s*+"[^"]*"\s*:|\[\s*+(null\s*,\s*)*+[\[{"]|\[\n *\d+,\n)')
_GAP_FIELD = re.compile(r"\b(\w++)\s*:=\s*(\[\s*\[.*?\]\s*\])", re.DOTALL)
_REFUSED = {
    r"^( *)- - \S+\n\1  - \S+$": "this is YAML; save it as JSON or CSV",
    r"^ *<(\?xml|!DOCTYPE|.*</(t[rdh]|li)>|(html|table)\b[^<>]*>$)": "this is HTML; save it as CSV",
    r"^ *\[1] .*\n *\[(?:[3-9]|\d\d+)] ": "R wrapped these rows; save them with write.csv",
    r"^ *\[,(?:[2-9]|\d\d+)]": "R cut this table into bands; save it with write.csv",
    r"^\[\[1]]\n *\[1] ": "R printed this list; give write.csv its do.call(rbind, ...)",
    r"^\{\w+: \{|^Array\n\($": "a program printed this with its keys; save it as JSON or CSV",
    r"^ *Columns 1 (through|and) \d": "this table was cut into bands; save it with writematrix",
}
"""Forms that would pass for a faulty table."""


class TextBlock(NamedTuple):
    """Whole lines, from number `first` on. The last block, which may end in a footer, is slow."""

    parser: Delimited | Json | Lists
    first: int
    text: str
    is_last: bool

    def rows(self) -> Iterator[Row]:
        return self.parser.rows(self.first, self.text, self.is_last)

    def numbers(self, width: int, kept: list[int], converters: dict[Any, Any]) -> Batch | None:
        if self.is_last or not (plain := self.parser.plain(self.text)):
            return None
        text, separator = plain
        lines = io.BytesIO(text.encode()).readlines()  # Faster than `split`.
        # NumPy is faster with single spaces than with any white space.
        delimiter = None if separator == " " and lines[0].count(b" ") != width - 1 else separator
        try:
            with warnings.catch_warnings(action="error"):  # Before 2.3, NumPy cuts floats down.
                rows = np.loadtxt(
                    lines, np.int64, None, delimiter, converters or None, ndmin=2, encoding="utf-8"
                )
        except (ValueError, Warning):
            return None
        numbers = np.arange(self.first, self.first + len(lines))
        if len(rows) < len(lines):
            numbers = numbers[[bool(line.strip()) for line in lines]]
        if rows.shape != (len(numbers), width):
            return None
        return Batch(rows if kept == list(range(width)) else rows[:, kept], numbers)


def read_text(source: Source, texts: Iterator[str], options: Options, spaces: bool) -> Table:
    """Start to read blocks of whole lines."""
    name, notes = source.name, source.notes
    start = _extended("", texts, lambda text: text.strip().count("\n") < _FEWEST_LINES, _MAX_HEAD)
    numbered = (entry for entry in enumerate(start.split("\n"), 1) if entry[1].strip())
    top = {i: line for i, line in itertools.islice(numbered, _HEAD_LINES) if line[:3] != "```"}
    if spaces and not options.rows and (table := _paragraph(top, options.sheet, name)):
        notes.append(f"read only table {options.sheet}, from line {table.start}")
        options = options._replace(rows=(table,))
    sample = ([x for i, x in top.items() if options.wants(i)] or [*top.values()])[:_SAMPLE_LINES]
    parser: Delimited | Json | Lists | None = None
    if sample and options.separator is None:
        for pattern, cause in _REFUSED.items():
            if re.search(pattern, "\n".join(line[:60] for line in sample), re.MULTILINE):
                raise fault(name, None, cause)
        start = _extended(start, texts, lambda _: "rec(" in sample[0], _MAX_DOCUMENT)
        if "rec(" in sample[0] and (fields := dict(_GAP_FIELD.findall(start))):
            key = choose(fields, list(fields), options.sheet, name)
            notes.append(f"read only {key!r} of a GAP record")
            start, sample, texts = fields[key] + "\n", [fields[key]], iter(())
        if len(sample) == 1 and spaces and _holds_rows(sample[0]):
            start, sample = start.replace(";", "\n"), sample[0].split(";")
        if len(sample) > 1 and all(map(_is_entry, [x for x in sample if x != "null"][:2])):
            parser = Json(name, notes, "JSON Lines")
        elif _DOCUMENT.match("\n".join(sample)):
            start = _extended(start, texts, bool, _MAX_DOCUMENT)
            if len(start) <= _MAX_DOCUMENT:
                if document := Json(name, notes).document(start, options.sheet):
                    return document.select(options)
            elif sample[0].strip() == "[" and _is_entry(sample[1].rstrip(" ,")):
                parser = Json(name, notes)
            else:
                raise LimitError(f"{name} is one document of over 64 MiB; write a row a line")
        if not parser and (bracket := bracket_of(sample, name)):
            parser = Lists(name, bracket)
    parser = parser or Delimited(name, sample or [""], options.separator, spaces, notes)
    found = Table(name, parser.form, [], notes)
    _read_head(found, _blocks(parser, itertools.chain([start], texts), options))
    if isinstance(parser, Delimited):
        left_out = itertools.takewhile(lambda i: not options.wants(i), range(1, MAX_EDGE))
        with suppress(FormatError):
            found.above += filled(parser.rows(1, "\n".join(top.get(i, "") for i in left_out), True))
    else:
        found.headings, found.has_lists = parser.headings, not parser.headings
    return found.select(options)


def _read_head(table: Table, blocks: Iterator[TextBlock]) -> None:
    """Parse the first rows. A fault further down waits its turn, as it may lie past the samples."""
    for block in blocks:
        try:
            table.head += filled(block.rows())
        except FormatError as error:
            if len(table.head) <= MAX_EDGE:
                raise
            table.blocks = _raising(error)
            return
        if len(table.head) > MAX_EDGE and not block.is_last:
            table.blocks = blocks
            return


def _raising(error: FormatError) -> Iterator[TextBlock]:
    yield from ()
    raise error


def _extended(text: str, texts: Iterator[str], goes_on: Callable[[str], bool], most: int) -> str:
    """Add blocks to a text while it `goes_on`, until it has over `most` characters."""
    while len(text) <= most and goes_on(text) and (more := next(texts, "")):
        text += more
    return text


def _blocks(parser: Any, texts: Iterator[str], options: Options) -> Iterator[TextBlock]:
    """Number the blocks, blank the lines that are not wanted, and end none inside quotes."""
    first, last = 1, max((span.stop for span in options.rows or ()), default=END)
    text = next(texts)
    while text:
        if '"' in text and isinstance(parser, Delimited):
            text = _extended(text, texts, lambda text: text.count('"') % 2 == 1, _MAX_HEAD)
        stop = first + int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))
        if options.rows and not any(first in span and stop in span for span in options.rows):
            lines = enumerate(text.split("\n"), first)
            text = "\n".join(line if options.wants(i) else "" for i, line in lines)
        following = next(texts, "") if stop < last else ""
        yield TextBlock(parser, first, text, is_last=not following)
        first, text = stop, following


def _is_entry(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(line), list | dict)
    return False


def _holds_rows(line: str) -> bool:
    """Say whether a line is a whole table, as ``1,2,3; 1,4,5; 1,6,7`` is."""
    rows = [part.replace(",", " ").split() for part in line.strip("; ").split(";")]
    repeats = sum(map(len, rows)) - len(set(itertools.chain(*rows)))
    return "[" not in line and repeats > 1 and mostly(len(row) > 2 for row in rows)


def _paragraph(lines: dict[int, str], wanted: str | None, source: str) -> range | None:
    """Return the lines of one table, if blank lines part tables of different forms."""

    def form(numbers: list[int]) -> tuple[str, int]:
        separator = separator_of([lines[i] for i in numbers])
        return separator, commonest(len(split(lines[i], separator)) for i in numbers)

    runs = itertools.groupby(enumerate(lines), lambda entry: entry[1] - entry[0])
    parts = [part for _, run in runs if len(part := [number for _, number in run]) > 2]
    if not 1 < len(parts) < 5 or any(line.lstrip()[0] in "[{" for line in lines.values()):
        return None
    tables = [list(itertools.chain(*alike)) for _, alike in itertools.groupby(parts, form)]
    # A few lines above or below a far longer table are its titles or footnotes.
    tables = [t for t in tables if len(t) > MAX_EDGE or 2 * len(t) > max(map(len, tables))]
    if len(tables) < 2:
        return None
    names = [str(i) for i in range(1, len(tables) + 1)]
    table = tables[names.index(choose(names, names, wanted, source))]
    return range(table[0], END if table is tables[-1] else table[-1] + 1)
