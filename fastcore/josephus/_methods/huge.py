"""Integers past 64 bits: single queries on them, and the remainders of such a k.

Write the walk's state as D = k * size - place. A lap then takes D to ceil(kD / (k - 1)), and the
walk ends at the first D above (k - 1) * n (Graham, Knuth and Patashnik, "Concrete Mathematics",
section 3.3). Adding (k - 1)**t to D adds k**t to D after t laps, so the laps need only the low
digits of D: that gives divide and conquer.

Under a pattern of steps, k * size becomes the sum of the steps taken at all sizes up to this one.
A lap adds to D the size at which it wraps: the least at which that sum, less the size, reaches D.
The pattern's total takes the role of k, and its total less its length that of k - 1.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._run import stop_if_cancelled
from fastcore.josephus._methods import walk

_Mpz: TypeAlias = Any  # An integer of gmpy2, which has no type stubs.

_LAPS_PER_LEAF = 32
_FEW, _BLOCK = 50, 2**15
_LIMB = 32
_MOST_LIMBS = 18


def grow(n: int, k: int, size: int, place: int) -> int:
    """Undo eliminations until the circle has `n` people, and return the place."""
    from gmpy2 import mpz

    if k == 1:
        return place + n - size
    while size + _FEW < min(n, k, checks.INT64_MAX):
        stop_if_cancelled()
        sizes = np.arange(size, min(n, k, size + _BLOCK, checks.INT64_MAX)) + 1
        size, place = int(sizes[-1]), walk.grow_by(remainders(k, sizes), size, place)
    while size < min(n, k):
        size += 1
        place = (place + k) % size
    if size == n:
        return place
    d, end, less = mpz(k) * size - place, mpz(k - 1) * n, mpz(1 - k)

    def take_laps(d: _Mpz, laps: int) -> _Mpz:
        for _ in range(laps):
            d -= d // less
        return d

    if k == 2:
        d <<= max(0, end.bit_length() - d.bit_length())
    elif k < 2**52:
        d = _approach(take_laps, d, mpz(k), mpz(k - 1), end)
    while d <= end:
        d -= d // less
    return int(k * n - d)


def grow_by_pattern(pattern: Sequence[int], n: int, size: int, place: int) -> int:
    """Do as `grow` does, under forward steps whose total is not much more than `size`."""
    from gmpy2 import mpz

    period = len(pattern)
    gains = [0, *accumulate(pattern[(n - i) % period] - 1 for i in range(1, period + 1))]
    if not (gain := mpz(gains[-1])):
        return place + n - size

    def take_laps(d: _Mpz, laps: int) -> _Mpz:
        for _ in range(laps):
            periods, rest = divmod(d - 1, gain)
            d += periods * period + bisect_right(gains, rest)
        return d

    passed, end = (people // period * gain + gains[people % period] for people in (size, n))
    d = _approach(take_laps, passed + size - place, gain + period, gain, end)
    while d <= end:
        d = take_laps(d, 1)
    return int(end + n - d)


def _approach(
    take_laps: Callable[[_Mpz, int], _Mpz], d: _Mpz, total: _Mpz, gain: _Mpz, end: _Mpz
) -> _Mpz:
    """Run nearly all of the laps that leave D at most `end`, by halving their number."""

    @cache
    def powers(laps: int) -> tuple[_Mpz, _Mpz]:
        return gain**laps, total**laps

    def run(d: _Mpz, laps: int) -> _Mpz:
        if laps <= _LAPS_PER_LEAF:
            return take_laps(d, laps)
        if d.bit_length() <= laps * math.log2(gain):  # There are no high digits to set aside.
            return run(run(d, laps // 2), laps - laps // 2)
        modulus, factor = powers(laps)
        high, low = divmod(d, modulus)
        return high * factor + run(run(low, laps // 2), laps - laps // 2)

    # A lap multiplies D + total by at most total / gain. The margin covers the rounding of logs.
    room = math.log(int(end)) * (1 - 1e-14) - math.log(int(d + total)) * (1 + 1e-14)
    return run(d, max(0, int(room / math.log1p(int(total - gain) / int(gain))) - 1))


def has_quick_remainders(k: int, largest: int) -> bool:
    """Say whether `remainders` needs no Python integers, for moduli up to the `largest`."""
    return k <= checks.INT64_MAX or (k.bit_length() <= _LIMB * _MOST_LIMBS and largest < 2**_LIMB)


def remainders(k: int, moduli: Int64Array) -> Int64Array:
    """Reduce a number of any size by each of some moduli."""
    if k <= checks.INT64_MAX:
        return np.asarray(k % moduli)
    if not has_quick_remainders(k, int(moduli.max(initial=0))):
        return np.asarray(k % moduli.astype(object), np.int64)
    divisors, limbs = moduli.view(np.uint64), -(-k.bit_length() // _LIMB) - 2
    found = np.uint64(k >> limbs * _LIMB) % divisors
    for limb in reversed(range(limbs)):
        found = (found << _LIMB | (k >> limb * _LIMB) % 2**_LIMB) % divisors
    return found.view(np.int64)
