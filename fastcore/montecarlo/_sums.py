"""Exact sums of floats and of their squares, as counts that `accumulate` can add.

A float is m·2ᵉ for whole numbers m and e. The counts have a *row* for each e, with the sums of the
three digits of m and the five of m², in base 2²². Nothing is ever carried between the sums, so they
do not depend on the order of the floats. The rows go outwards from that of 1.0, which keeps the
usual counts short, and the number of floats stands before them.
"""

from fractions import Fraction

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.moments import Moments

MAX_FLOATS = 10**12
"""So many digits add up to less than 2⁶³."""
_DIGIT_BITS, _FRACTION_BITS, _BIAS = 22, 52, 1023
_DIGIT = 2**_DIGIT_BITS - 1
_DIGITS_OF_M, _ROW = 3, 8
_ROWS = 2 * (_BIAS + 1) + 1


def sums_of(values: FloatArray) -> Int64Array | None:
    """Return the counts for some contiguous floats, or None unless all are finite."""
    counts = np.zeros(1 + _ROWS * _ROW, np.int64)
    counts[0] = len(values)
    rows = _add(values.view(np.int64), counts[1:].reshape(_ROWS, _ROW))
    return counts[: 1 + rows * _ROW] if rows < _ROWS else None


@kernel
def _add(floats: Int64Array, sums: Int64Array) -> int:
    """Add floats, given as their bits, and return the rows in use. The last is inf's and NaN's."""
    last_row = 0
    for i in range(len(floats)):
        bits = floats[i]
        biased = bits >> _FRACTION_BITS & 2 * _BIAS + 1
        m = bits & (1 << _FRACTION_BITS) - 1 | min(biased, 1) << _FRACTION_BITS
        power = max(biased, 1) - _BIAS if m else 0
        row = 2 * power ^ power >> 63
        last_row, out, sign = max(last_row, row), sums[uint64(row)], bits >> 63 | 1
        a, b, c = m & _DIGIT, m >> _DIGIT_BITS & _DIGIT, m >> 2 * _DIGIT_BITS
        out[0] += sign * a
        out[1] += sign * b
        out[2] += sign * c
        carried = 0
        for place, column in enumerate((a * a, 2 * a * b, b * b + 2 * a * c, 2 * b * c, c * c)):
            carried = column + (carried >> _DIGIT_BITS)
            out[_DIGITS_OF_M + place] += carried & _DIGIT
    return last_row + 1


def moments_of(counts: Int64Array) -> Moments:
    """Return the moments of the floats that were counted."""
    sums, total, squares = counts[1:].reshape(-1, _ROW), 0, 0
    for row in np.flatnonzero(sums.any(axis=1)).tolist():
        digits, shift = sums[row].tolist(), _BIAS + (~(row >> 1) if row & 1 else row >> 1)
        total += _number(digits[:_DIGITS_OF_M]) << shift
        squares += _number(digits[_DIGITS_OF_M:]) << 2 * shift
    unit = Fraction(1, 2 ** (_BIAS + _FRACTION_BITS))
    return Moments.of_sums(int(counts[0]), total * unit, squares * unit**2)


def _number(digits: list[int]) -> int:
    return sum(digit << place * _DIGIT_BITS for place, digit in enumerate(digits))
