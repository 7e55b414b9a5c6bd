"""The fast way through a block of text that holds nothing but rows of plain integers."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._tables.lines import Lines

_TOO_LONG = 10**18  # As for `whole_number`.


class Integers(NamedTuple):
    """Rows of integers, and the line of each."""

    rows: Int64Array
    lines: Int64Array


def parse_integers(lines: Lines, width: int, gaps: str) -> Integers | None:
    """Parse the block in hand, without taking it, if each row is `width` runs of digits.

    Any of the characters in `gaps` may stand between them.
    """
    text = lines.block.encode().translate(_simplifier(gaps)).decode()
    if "?" in text or text.isspace():
        return None
    texts = text.split("\n")[:-1]
    try:
        rows = np.loadtxt(texts, np.int64, comments=None, ndmin=2)
    except ValueError:
        return None
    if rows.shape[1] != width or not 0 <= rows.min() <= rows.max() < _TOO_LONG:
        return None
    numbers = np.arange(len(texts), dtype=np.int64) + lines.taken + 1
    if len(rows) < len(texts):
        numbers = numbers[[bool(line.strip()) for line in texts]]
    return Integers(rows, numbers)


def _simplifier(gaps: str) -> bytearray:
    """Return a table that keeps digits and line ends, and makes gaps spaces and all else "?"."""
    table = bytearray(b"?" * 256)
    for kept in b"0123456789\n":
        table[kept] = kept
    for gap in gaps.encode():
        table[gap] = ord(" ")
    return table
