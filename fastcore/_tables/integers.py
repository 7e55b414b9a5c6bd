"""The fast way through a block of text that holds nothing but rows of plain integers."""

import numpy as np

from fastcore._core.jit import Array, int64, kernel, uint64

_NEWLINE, _ZERO = b"\n0"
_MAX_DIGITS = 18


def parse_integers(block: str, width: int, gaps: str) -> tuple[Array, Array] | None:
    """Return the rows and the line of each from 0, or None unless all have `width` integers."""
    if not block.isascii():
        return None
    text, is_gap = np.frombuffer(block.encode(), np.uint8), np.zeros(256, bool)
    is_gap[list(gaps.encode())] = True
    values = np.empty(len(text) // 2 + 1, np.int64)
    lines = np.empty(len(values) // width + 1, np.int64)
    rows = _parse(text, is_gap, width, values, lines)
    return (values[: rows * width].reshape(rows, width), lines[:rows]) if rows > 0 else None


@kernel
def _parse(text: Array, is_gap: Array, width: int, values: Array, lines: Array) -> int:
    """Return the number of rows, or -1. Only line ends branch: numbers end unpredictably."""
    rows = line = filled = value = digits = faults = 0
    for byte in text:
        digit = byte - _ZERO
        is_digit = int64(uint64(digit) < 10)
        values[uint64(filled)] = value
        filled += (digits > 0) & (is_digit ^ 1)
        value, digits = (10 * value + digit) * is_digit, (digits + 1) * is_digit
        faults |= digits > _MAX_DIGITS
        if byte == _NEWLINE:
            if filled > rows * width:
                if filled != (rows + 1) * width:
                    return -1
                lines[rows] = line
                rows += 1
            line += 1
        else:
            faults |= (is_digit | is_gap[byte]) ^ 1
    return -1 if faults else rows
