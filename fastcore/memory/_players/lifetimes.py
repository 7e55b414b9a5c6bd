"""Turning a random word into a card's *lifetime*: the number of later moves in which it is held.

It is inverse transform sampling with a guide table (Chen and Asau, 1974). A lifetime never rises
with the word, and most words settle theirs by their top bits alone.
"""

from typing import Any, NamedTuple

import numpy as np

from fastcore._core.arrays import FloatArray, Int32Array, Int64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, jitable, uint64
from fastcore._core.compiler.structs import struct

FOREVER = 2**30
"""A lifetime that no game outlasts. The move at which it ends still fits an int32."""
_LOW_BITS = 18
_WORDS = 2**32


@struct
class Lifetimes(NamedTuple):
    """The lifetimes of a curve that is given as a table, or else of a power law."""

    guide: Int32Array
    """By a word's top bits: its lifetime or, if that is in doubt, the complement of the least."""
    thresholds: Int64Array
    """A word below entry t gives a lifetime of more than t. The last entry holds for ever."""
    half_life: float
    """That of the power law, if there are no thresholds."""

    def guess(self, word: int) -> int:
        """Return a word's lifetime, or a negative number if its top bits leave that in doubt."""
        return int64(self.guide[uint64(word) >> uint64(_LOW_BITS)])

    def lifetime(self, word: int) -> int:
        life = self.guess(word)
        return self.settled(word) if simd.rarely(life < 0) else life

    def settled(self, word: int) -> int:
        """Return the lifetime of a word for which `guess` is in doubt."""
        if not len(self.thresholds):
            return int64(_by_power_law(self.half_life, word))
        low, high = ~self.guess(word), len(self.thresholds)
        if word >> _LOW_BITS:
            longest = self.guess(int64(word) - (1 << _LOW_BITS))
            high = min(high, max(longest, ~longest))
        while low < high:
            middle = (low + high) >> 1
            if int64(word) < self.thresholds[uint64(middle)]:
                low = middle + 1
            else:
                high = middle
        return FOREVER if low == len(self.thresholds) else low


def lifetimes_of_table(survival: FloatArray) -> Lifetimes:
    """Prepare to draw lifetimes that pass t with chance ``survival[t]``."""
    thresholds = (survival * _WORDS).astype(np.int64)
    lives = np.searchsorted(-thresholds, -_extreme_words())
    return Lifetimes(_guide(np.where(lives == len(thresholds), FOREVER, lives)), thresholds, 0.0)


def lifetimes_of_power_law(half_life: float) -> Lifetimes:
    """Prepare to draw lifetimes that reach t with chance 1 / (1 + t / half_life)."""
    lives = _by_power_law(half_life, _extreme_words())
    return Lifetimes(_guide(lives.astype(np.int64)), np.empty(0, np.int64), half_life)


@jitable
def _by_power_law(half_life: float, words: Any) -> Any:
    return np.minimum(half_life * (_WORDS / (words + 1.0) - 1), FOREVER)


def _extreme_words() -> Int64Array:
    """Return a row of the least word for each value of the top bits, and one of the greatest."""
    least = np.arange(0, _WORDS, 1 << _LOW_BITS, dtype=np.int64)
    return np.stack([least, least + (1 << _LOW_BITS) - 1])


def _guide(lives: Int64Array) -> Int32Array:
    longest, shortest = lives
    return np.asarray(np.where(longest == shortest, shortest, ~shortest), np.int32)
