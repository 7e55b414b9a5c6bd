"""Rows, and what their cells may spell."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from fastcore._core.arrays import IntArray, LabelArray
from fastcore._core.checks import show
from fastcore.errors import FormatError

_Value = TypeVar("_Value", bound=Hashable)
Rows: TypeAlias = Sequence[Sequence[str]]

MAX_EDGE = 10
"""The most rows at either end of a table that may be titles or footers."""
PACKED = "\x1f"
"""What parts the items of a list that is one cell of a record."""
NUMBERED = re.compile(r"(\D*)([0-9]{1,18})(\D*)")
TIME = re.compile(r"\d\d?:\d\d|\d{4}([-/.])\d\d?\1\d|\d\d?([-/.])\d\d?\2\d{4}")
FORMULA = re.compile(r"'*(?:[=+@]|-(?![0-9.]+$))")
"""What a spreadsheet would run. In delimited text, one more apostrophe before it keeps it text."""
SHEET_ERROR = re.compile(r"#(N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
HOLE = re.compile(r"undefined|null|none|nil|nan|na|<na>", re.IGNORECASE)
"""What a program writes for a value that is missing, as after an off-by-one."""
_MAX_DIGITS = 18
_WHOLE = re.compile(r"\+?(-?[0-9]{1,18})(?:\.0*|,0{1,2})?")
_SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]+)?e\+0?[0-9]", re.IGNORECASE)


class Row(NamedTuple):
    """Where a row starts in its file, its cells, and any text in front of a printed list."""

    line: int
    cells: list[str]
    prefix: str = ""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def is_remark(self) -> bool:
        """Whether it is a comment, whatever the other rows hold."""
        return self.cells[0].startswith(("# ", "// "))

    @property
    def named(self) -> str:
        """What a note calls it."""
        return f"line {self.line} ({show(' '.join(self.filled))})"


class Batch(NamedTuple):
    """Consecutive rows of numbers or labels, and for a file the line of each."""

    rows: LabelArray | list[Any]
    lines: IntArray | list[int] | None = None

    @classmethod
    def of(cls, entries: Iterable[tuple[int, Any]]) -> Iterator["Batch"]:
        """Yield a batch of the lines and rows, if any row is not None, and only then any fault."""
        rows, lines, fault = [], [], None
        try:
            for line, row in (entry for entry in entries if entry[1] is not None):
                rows.append(row)
                lines.append(line)
        except FormatError as error:  # It may lie past the samples, and then is never raised.
            fault = error
        if rows:
            yield cls(rows, lines)
        if fault:
            raise fault

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def listed(self, start: int, stop: int) -> list[list[Any]]:
        """Return some rows as lists of Python values."""
        return [row.tolist() if hasattr(row, "tolist") else row for row in self.rows[start:stop]]


def whole_number(cell: str) -> int | None:
    """Read a cell such as ``7``, ``07``, ``7.0`` or ``7.0e+00``, or return None."""
    if cell.isdecimal() and len(cell) <= _MAX_DIGITS:
        return int(cell)
    if match := _WHOLE.fullmatch(cell):
        return int(match[1])
    if _SCIENTIFIC.fullmatch(cell) and (value := float(cell.replace(",", "."))).is_integer():
        return int(value)
    return None


def whole_numbers(cells: list[str]) -> list[int | None]:
    """Read some cells, and faster if all are plain digits."""
    is_plain = all(cells) and "".join(cells).isdecimal() and max(map(len, cells)) <= _MAX_DIGITS
    return list(map(int if is_plain else whole_number, cells))


def text_of(value: Any) -> str:
    """Spell a value as a cell of a CSV file would."""
    if isinstance(value, list | tuple | np.ndarray):
        return PACKED.join(map(text_of, value)) or "[]"
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    text = "" if value is None else str(value).strip()
    return "" if text in ("<NA>", "NaT") else text.removesuffix(" 00:00:00")


def fold(cell: str) -> str:
    """Return what the spellings of a label share, in any case or width, or with a final stop."""
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(".,;") or cell


def is_number(cell: str) -> bool:
    return cell.isdigit() or whole_number(cell) is not None


def character_kinds(cell: str) -> str:
    """Say which of digits, capitals and other letters a cell has: ``2D`` gives ``0A``."""
    if is_number(cell):
        return "0"
    kinds = {"0" if c.isdigit() else "A" if c.isupper() else "a" * c.isalpha() for c in cell[:40]}
    return "".join(sorted(kinds))


def likeness_to(labels: Collection[str], spare: int = 1) -> Callable[[str], bool]:
    """Return the test for one more label: a number within `spare` of theirs, or such a word."""
    numbers = sorted(n for n in map(whole_number, labels) if n is not None)
    forms = {(len(label) + more, character_kinds(label)) for label in labels for more in (-1, 0, 1)}

    def is_like(cell: str) -> bool:
        if len(numbers) < len(labels):
            return (len(cell), character_kinds(cell)) in forms
        if (number := whole_number(cell)) is None:
            return False
        return bisect_left(numbers, number - spare) < bisect_right(numbers, number + spare)

    return is_like


def mostly(votes: Iterable[object]) -> bool:
    """Say whether over half of the votes are true."""
    cast = list(map(bool, votes))
    return 2 * sum(cast) > len(cast)


def commonest(values: Iterable[_Value]) -> _Value:
    return Counter(values).most_common(1)[0][0]


def counts_from_0_or_1(cells: Sequence[str]) -> bool:
    """Say whether cells are 0, 1, 2 or 1, 2, 3 and so on."""
    first = whole_number(cells[0])
    return first in (0, 1) and all(whole_number(c) == i for i, c in enumerate(cells, first or 0))


def counts_up(cells: Sequence[str]) -> bool:
    """Say whether cells count, as ``Card 1, Card 2`` do, perhaps with gaps."""
    if not len(set(cells)) == len(cells) > 1:
        return False
    numbers = [number for number in whole_numbers(list(cells)) if number is not None]
    if len(numbers) < len(cells):
        parts = [part for part in map(NUMBERED.fullmatch, cells) if part]
        if len(parts) < len(cells) or len({(part[1], part[3]) for part in parts}) > 1:
            return False
        numbers = [int(part[2]) for part in parts]
    steps = [b - a for a, b in pairwise(numbers)]
    return min(steps) > 0 and (4 * steps.count(1) >= 3 * len(steps) or len(cells) > MAX_EDGE)
