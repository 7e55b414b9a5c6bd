"""The exact length of a game under perfect play.

With k known singles, u unseen pairs and so c = k + 2u unseen cards, the moves still to come are

    E(k,u) = 1 + k/c E(k-1,u) + 2u/(c(c-1)) [(k+1) E(k,u-1) + k + 2(u-1) E(k+2,u-2)]

The states of one c form a *diagonal*, indexed by u, which depends only on the two before it.
Diagonals are stored with zeros in front, so that u - 2 needs no test.

The game is that of Velleman and Warrington, "What to expect in a game of memory", arXiv:1208.4854.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.memory._exact.chain import Limit, Limits
from fastcore.memory._game.boards import MAX_PAIRS

MAX_TABLE_PAIRS = 10_000
NEGLIGIBLE = 1e-300
"""Smaller chances become 0, because subnormal numbers are slow."""

_LANES = 8
_BAND, _STRIP = 32, 768
_CELLS_AT_ONCE = 2**26


class PerfectChain(NamedTuple):
    """Perfect play on a board with no decoys."""

    pairs: int

    @property
    def limits(self) -> Limits:
        return Limits(
            mean=Limit("pairs", self.pairs, most=MAX_PAIRS, quick=MAX_PAIRS),
            fraction=Limit("pairs", self.pairs, most=1_000),
            distribution=Limit("pairs", self.pairs, most=2_000, quick=1_000),
        )

    def mean(self) -> float:
        *_, (_, last) = _diagonals(self.pairs, _CELLS_AT_ONCE // self.pairs)
        return float(last[self.pairs])

    def fraction(self) -> Fraction:
        """Run the recurrence on the integers c! E(k,u)."""
        from gmpy2 import mpz

        pairs = self.pairs
        older, last, new = np.zeros((3, pairs + 3), object)
        factorial = previous = mpz(1)
        for c in range(1, 2 * pairs + 1):
            two_back, previous, factorial = previous, factorial, factorial * c
            for u in range(max(0, c - pairs), c // 2 + 1):
                k = c - 2 * u
                rest = (k + 1) * older[u + 1] + k * two_back + 2 * (u - 1) * older[u]
                new[u + 2] = factorial + k * last[u + 2] + 2 * u * rest
            older, last, new = last, new, older
        return Fraction(int(last[pairs + 2]), int(factorial))

    def distribution(self) -> FloatArray:
        pairs = self.pairs
        older, last, new = np.zeros((3, pairs + 3, pairs + 2))
        last[2, 1] = 1
        for c in range(1, 2 * pairs + 1):
            _misses_diagonal(c, pairs, older, last, new)
            older, last, new = last, new, older
        return np.concatenate([np.zeros(pairs), last[pairs + 2, 1:-1]])


def expected_moves_table(pairs: int) -> FloatArray:
    """Return the expected moves still to come from every state of a game of perfect play.

    Parameters
    ----------
    pairs : int
        From 1 to 10,000.

    Returns
    -------
    ndarray of shape (pairs + 1, pairs + 1)
        Indexed by [known singles, unseen pairs]; NaN where their sum passes `pairs`.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.expected_moves_table(2).round(3)
    array([[0.   , 1.   , 2.667],
           [1.   , 2.333,   nan],
           [2.   ,   nan,   nan]])
    """
    instead = "expected_moves gives the value for a whole game"
    pairs = checks.integer("pairs", pairs, limit=MAX_TABLE_PAIRS, instead=instead)
    checks.memory(f"the table for pairs={pairs}", 8 * (pairs + 1) ** 2, instead)
    table = np.empty((pairs + 1, pairs + 1))
    for row in table:  # One call for the largest table would keep Ctrl-C waiting.
        row[:] = np.nan
    table[0, 0] = 0
    for c, diagonal in _diagonals(pairs, 1):
        u = np.arange(max(0, c - pairs), c // 2 + 1)
        table[c - 2 * u, u] = diagonal[u]
    return table


def _diagonals(pairs: int, stride: int) -> Iterator[tuple[int, FloatArray]]:
    """Yield every `stride`-th diagonal and the last, each valid until the next."""
    recent = simd.aligned((3, (pairs // _LANES + 3) * _LANES), np.float64)
    for start in range(1, 2 * pairs + 1, stride):
        stop = min(start + stride, 2 * pairs + 1)
        _advance(pairs, start, stop, recent)
        yield stop - 1, recent[(stop - 1) % 3, _LANES:]


@kernel
def _advance(pairs: int, start: int, stop: int, recent: FloatArray) -> None:
    """Compute diagonals `start` to `stop`, each in row c mod 3, after a vector of zeros.

    A band of diagonals is done a strip of u at a time, so that it stays in the first-level cache.
    Each diagonal's strip lags the last by a vector, so it overwrites nothing that is still needed.
    """
    for first in range(start, stop, _BAND):
        end = min(first + _BAND, stop)
        bottom = max(0, first - pairs) // _LANES * _LANES
        for strip in range(bottom, end // 2 + _BAND * _LANES, _STRIP):
            for c in range(first, end):
                left = strip - (c - first) * _LANES
                low = max(left, max(0, c - pairs) // _LANES * _LANES)
                _fill(c, low, min(left + _STRIP, c // 2 + 1), recent)


@kernel
def _fill(c: int, low: int, high: int, recent: FloatArray) -> None:
    """Compute a diagonal for u from `low` to `high`.

    Whole vectors overrun its ends. No state of the game reads what they write below; above, where
    k = 0 reads with a factor of zero, it is cleared.
    """
    new, last, older = recent[c % 3], recent[(c + 2) % 3], recent[(c + 1) % 3]
    per_card, per_two_cards = 1 / c, 1 / max(1, c * (c - 1))
    twice_u = (simd.arange(_LANES, np.float64) + low) * 2
    for at in range(low + _LANES, high + _LANES, _LANES):
        k = c - twice_u
        rest = simd.multiply_add(k + 1, simd.load(older, at - 1, _LANES), k)
        rest = simd.multiply_add(twice_u - 2, simd.load(older, at - 2, _LANES), rest)
        single = simd.multiply_add(k * per_card, simd.load(last, at, _LANES), 1)
        simd.store(new, at, simd.multiply_add(twice_u * per_two_cards, rest, single))
        twice_u += 2 * _LANES
    if low < high == c // 2 + 1:
        simd.store(new, high + _LANES, simd.full(_LANES, 0, np.float64))


@kernel
def _misses_diagonal(
    c: int, pairs: int, older: FloatArray, last: FloatArray, new: FloatArray
) -> None:
    """Fill ``new[u + 2, m + 1]``: the chance of `m` more moves that take no pair.

    Each such move spends an unseen pair, so `m` is at most `u`.
    """
    for u in range(max(0, c - pairs), c // 2 + 1):
        k = c - 2 * u
        single, lucky = k / c, 2 * u / max(1, c * (c - 1))
        out, same, one_less, two_less = new[u + 2], last[u + 2], older[u + 1], older[u]
        for m in range(u + 1):
            at, before = uint64(m + 1), uint64(m)
            missed = k * one_less[before] + 2 * (u - 1) * two_less[before]
            chance = single * same[at] + lucky * (one_less[at] + missed)
            out[at] = chance if chance > NEGLIGIBLE else 0.0
