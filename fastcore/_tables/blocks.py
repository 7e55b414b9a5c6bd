"""A block of text, as rows, or far faster as an array where it is plain enough."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int64Array, IntArray
from fastcore._tables.cells import Row, filled_rows
from fastcore._tables.delimited import Delimited
from fastcore._tables.json_rows import JsonLines
from fastcore._tables.lines import Lines, Parser
from fastcore._tables.lists import Lists

_MOST, _MOST_AS_FLOAT = 10**18 - 1, 10**10  # The limits of `whole_number`.
_SIGNS_OF_FLOATS = ".eEnN"  # NumPy before 2.3 would cut a float down to an integer.
_LIST_TO_SPACES = str.maketrans(",[]", "   ")
_LINE_END = "\0"  # No text holds it.
_AT_END = -2
EMPTY = -3
"""The code of a cell with nothing in it."""


class Integers(NamedTuple):
    """Rows of integers, and the line of each."""

    rows: IntArray
    lines: Int64Array
    span: int
    """The lines that they were on, with the blank ones."""

    def columns(self, kept: list[int]) -> IntArray:
        return self.rows if kept == list(range(self.rows.shape[1])) else self.rows[:, kept]


class Codes(dict[str, int]):
    """A number for each cell as it is spelled, from a function that gives -1 for any it lacks."""

    def __init__(self, code_of: Callable[[str], int]) -> None:
        super().__init__({_LINE_END: _AT_END, "": EMPTY})
        self._code_of = code_of

    def __missing__(self, cell: str) -> int:
        if (code := self._code_of(cell.strip())) >= 0 and len(self) < 2**16:
            self[cell] = code
        return code


class Block(NamedTuple):
    """The lines in hand. Use up its `rows`, or `skip` it once an array has served."""

    parser: Parser
    lines: Lines

    def rows(self) -> Iterator[Row]:
        return filled_rows(self.parser.rows(self.lines))

    def skip(self, found: Integers) -> None:
        self.lines.skip_block(found.span)

    def integers(self, width: int, most: int = _MOST) -> Integers | None:
        """Parse it, if each row is `width` integers from 0 to `most`."""
        parser, text = self.parser, self.lines.block
        if isinstance(parser, Delimited):
            if parser.separator == " ":  # Single spaces are read faster than any white space.
                return self._parsed(text, width, most, " ") or self._parsed(text, width, most)
            is_simple = parser.separator in ("\t", ";", "|", ",")
            return self._parsed(text, width, most, parser.separator) if is_simple else None
        if not (isinstance(parser, JsonLines) or (isinstance(parser, Lists) and not parser.depth)):
            return None
        found = self._parsed(text.translate(_LIST_TO_SPACES), width, most)
        return found if found and text.count("[") == text.count("]") == len(found.rows) else None

    def _parsed(self, text: str, width: int, most: int, mark: str | None = None) -> Integers | None:
        if not text.isascii() or text.isspace():
            return None
        texts = io.BytesIO(text.encode()).readlines()  # Thrice as fast as `split`.
        rows = _whole_numbers(texts, mark, as_floats=any(s in text for s in _SIGNS_OF_FLOATS))
        if rows is None or rows.shape[1] != width:
            return None
        if rows.view(np.uint64).max() > most:  # So is a negative one.
            return None
        numbers = self._numbers(len(texts))
        if len(rows) < len(texts):
            numbers = numbers[[bool(line.strip()) for line in texts]]
        return Integers(rows, numbers, len(texts))

    def coded(self, width: int, codes: Codes) -> Integers | None:
        """Give each cell its code, if each line is `width` cells with no quote or comment."""
        text = self.lines.block
        if not isinstance(self.parser, Delimited) or any(mark in text for mark in '"#\0'):
            return None
        if not (separator := self.parser.separator) or separator == "  ":
            return None
        marked = text.replace("\n", f"{separator}{_LINE_END}{separator}")
        cells = marked.split() if separator == " " else marked.split(separator)[:-1]
        if len(cells) != (width + 1) * (count := text.count("\n")):
            return None
        rows = np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells)).reshape(count, -1)
        is_aligned = (rows[:, -1] == _AT_END).all()
        return Integers(rows[:, :-1], self._numbers(count), count) if is_aligned else None

    def _numbers(self, count: int) -> Int64Array:
        first = self.lines.taken + 1
        return np.arange(first, first + count, dtype=np.int64)


def _whole_numbers(lines: list[bytes], mark: str | None, *, as_floats: bool) -> Int64Array | None:
    try:
        rows = np.loadtxt(lines, float if as_floats else np.int64, None, mark, ndmin=2)
    except ValueError:
        return None
    if as_floats and not ((np.abs(rows) < _MOST_AS_FLOAT) & (np.rint(rows) == rows)).all():
        return None
    return rows.astype(np.int64, copy=False)
