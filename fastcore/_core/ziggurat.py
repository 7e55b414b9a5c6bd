"""Normal and exponential draws, by the ziggurat method (Marsaglia and Tsang, 2000).

Boxes of equal area are stacked over a falling density. A draw takes a uniform point in a random
box, and most such points lie under the next box, and so under the curve. The lowest box stands for
the tail too. All the arithmetic is correctly rounded, so every machine gives the same bits.
"""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, jitable, uint64

_BOXES = 256
_LN_2 = 0.6931471805599453
_WIDTH, _FLOOR = 0, 1


class Bits(Protocol):
    def word(self) -> int: ...


@jitable
def long_word(words: Bits) -> int:
    """Draw 64 bits, the low half first."""
    low = words.word()
    return words.word() << uint64(32) | low


@jitable
def fraction_of(bits: int) -> float:
    """Return a float from 0 up to 1, from the top 53 of 64 bits."""
    return float(int64(bits >> uint64(11))) / 2.0**53


@jitable
def _log(x: float) -> float:
    """Sum the series of 2·artanh, since the last bit of `math.log` differs between systems."""
    mantissa, exponent = math.frexp(x)
    z, series = (mantissa - 1) / (mantissa + 1), 0.0
    for odd in range(35, 0, -2):
        series = series * z * z + 1 / odd
    return 2 * z * series + exponent * _LN_2


def _boxes(width_at: Callable[[float], float], first_height: float, area: float) -> FloatArray:
    """Stack boxes up to a density of 1. Return the width and the floor of each, and of the peak."""
    boxes, floor = [(area / first_height, 0.0)], first_height
    while len(boxes) < _BOXES:
        boxes.append((width := width_at(floor), floor))
        floor += area / width
    return np.array([*boxes, (0.0, 1.0)])


# Each height, with the area that follows from it, is the one with which the last box ends at 1.
EXPONENTIAL = _boxes(lambda y: -_log(y), 0.00045413435384149677, 0.003949659822581557)
NORMAL = _boxes(lambda y: math.sqrt(-2 * _log(y)), 0.0012602859304985975, 0.004928673233974655)


@jitable
def _log_of_height(words: Bits, boxes: FloatArray, box: int) -> float:
    """Draw a height within a box."""
    floor, ceiling = boxes[box, _FLOOR], boxes[box + 1, _FLOOR]
    return _log(floor + fraction_of(long_word(words)) * (ceiling - floor))


@jitable
def exponential(words: Bits) -> float:
    """Draw with the density exp(-x). Its tail is the same again, moved along."""
    start = 0.0
    while True:
        bits = long_word(words)
        box = int64(bits) & _BOXES - 1
        x = fraction_of(bits) * EXPONENTIAL[box, _WIDTH]
        if simd.rarely(x >= EXPONENTIAL[box + 1, _WIDTH]):
            if box == 0:
                start += EXPONENTIAL[1, _WIDTH]
                continue
            if _log_of_height(words, EXPONENTIAL, box) >= -x:
                continue
        return float(start + x)


@jitable
def normal(words: Bits) -> float:
    """Draw with a density in proportion to exp(-x²/2). The bit above the box's gives the sign."""
    while True:
        bits = long_word(words)
        box = int64(bits) & _BOXES - 1
        x = fraction_of(bits) * NORMAL[box, _WIDTH]
        if simd.rarely(x >= NORMAL[box + 1, _WIDTH]):
            if box == 0:
                x = _normal_tail(words, NORMAL[1, _WIDTH])
            elif _log_of_height(words, NORMAL, box) >= -x * x / 2:
                continue
        return float(x * (1 - (int64(bits) >> 7 & 2)))


@jitable
def _normal_tail(words: Bits, edge: float) -> float:
    """Draw beyond `edge`, by rejection from an exponential (Marsaglia, 1964)."""
    while True:
        x = exponential(words) / edge
        if 2 * exponential(words) > x * x:
            return edge + x
