"""The fast way through a block of text that holds nothing but rows of plain integers."""

import string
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
    spaced = "\n".join(lines.block).translate(str.maketrans(dict.fromkeys(gaps, " ")))
    others = spaced.encode().translate(None, f"{string.digits} \n".encode())
    if others or not spaced.strip():
        return None
    texts = spaced.split("\n")
    try:
        rows = np.loadtxt(texts, np.int64, comments=None, ndmin=2)
    except ValueError:
        return None
    if rows.shape[1] != width or not 0 <= rows.min() <= rows.max() < _TOO_LONG:
        return None
    numbers = [number for number, text in enumerate(texts, lines.taken + 1) if text.strip()]
    return Integers(rows, np.array(numbers, np.int64))
