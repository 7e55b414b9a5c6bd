"""Rows, and what their cells may spell."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

MAX_TITLES = 10
MAX_DIGITS = 18
EMPTY_LIST = "this list holds nothing, and so is no row; delete it if that is no fault"

_WHOLE = re.compile(r"\+?(-?[0-9]{1,18})(?:\.0*|,0{1,2})?")
_SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]+)?e\+0?[0-9]", re.IGNORECASE)
FORMULA = re.compile(r"'*(?:[=+@]|-(?![0-9.]+$))")
"""What a spreadsheet would run. In delimited text, one more apostrophe before it keeps it text."""

_HOLES = {"undefined", "null", "none", "nil", "nan", "na", "<na>"}
_LOG_LEVEL = re.compile("TRACE|DEBUG|INFO|NOTICE|WARN(ING)?|ERROR")
_ERROR_VALUES = {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
BEFORE = re.compile(
    r"(?<![a-z])(before|input|original|initial|unshuffled|old|^deck(?=\W*$))(?![a-z])",
    re.IGNORECASE,
)
AFTER = re.compile(r"(?<![a-z])(after|output|shuffled|result|final|new)(?![a-z])", re.IGNORECASE)
"""Labels that say more than which row it is."""
NUMBERED = re.compile(r"(\D*)([0-9]{1,18})(?:\.0+)?(\D*)")


class Row(NamedTuple):
    """Where a row starts in its file, and its cells, stripped of spaces."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return list(filter(None, self.cells))

    @property
    def is_numbers(self) -> bool:
        """Whether every cell that is filled is a whole number."""
        return all(whole_number(cell) is not None for cell in self.filled)

    @property
    def is_comment(self) -> bool:
        """Whether the row starts with ``//`` or ``#``, other than in ``#1`` or ``#N/A``."""
        first = next(filter(None, self.cells))
        is_hash = first[0] == "#" and not first[1:2].isdigit() and not is_error_value(first)
        return is_hash or first.startswith("//")


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Pass over blank rows."""
    return (row for row in rows if any(row.cells))


def is_error_value(cell: str) -> bool:
    """Say whether a spreadsheet wrote this, such as ``#N/A``, in place of a value."""
    return cell in _ERROR_VALUES


def is_hole(cell: str) -> bool:
    """Say whether a program wrote this for a value that was missing, as after an off-by-one."""
    return cell.casefold() in _HOLES


def is_like(cell: str, others: Collection[str], spare: int = 1) -> bool:
    """Say whether a cell could be one more of these: a number beside theirs, or such a word."""
    number, numbers = whole_number(cell), list(map(whole_number, others))
    if None not in numbers:
        known = [n for n in numbers if n is not None]
        return (
            number is not None
            and bool(known)
            and min(known) - spare <= number <= max(known) + spare
        )
    lengths = list(map(len, others))
    is_as_long = min(lengths) - 1 <= len(cell) <= max(lengths) + 1
    return is_as_long and _look(cell) in map(_look, others) and not _LOG_LEVEL.fullmatch(cell)


def _look(cell: str) -> tuple[bool, bool]:
    return cell.isalpha() and cell.islower(), cell[0].isalnum()


def whole_number(cell: str) -> int | None:
    """Read a cell such as ``7``, ``07``, ``7.0`` or ``7.0e+00``, or return None."""
    if len(cell) <= MAX_DIGITS and cell.isascii() and cell.isdecimal():
        return int(cell)
    if match := _WHOLE.fullmatch(cell):
        return int(match[1])
    if _SCIENTIFIC.fullmatch(cell) and (value := float(cell.replace(",", "."))).is_integer():
        return int(value)
    return None


def is_running(labels: Sequence[str], *, gaps: bool = False) -> bool:
    """Say whether labels count up, like ``1, 2, 3`` or ``Card 1:, Card 2:``, perhaps with gaps."""
    matches = [match for label in labels if (match := NUMBERED.fullmatch(label))]
    if len(matches) < max(2, len(labels)) or len({(m[1].lower(), m[3]) for m in matches}) > 1:
        return False
    steps = {int(b[2]) - int(a[2]) for a, b in pairwise(matches)}
    return min(steps) > 0 if gaps else steps == {1}
