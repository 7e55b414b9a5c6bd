"""The remainders of a k of any size."""

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array

_LIMB = 32
_MOST_LIMBS = 18


def is_quick(k: int, largest: int) -> bool:
    """Say whether `remainders` needs no Python integers, for moduli up to the `largest`."""
    return k <= checks.INT64_MAX or (k.bit_length() <= _LIMB * _MOST_LIMBS and largest < 2**_LIMB)


def remainders(k: int, moduli: Int64Array) -> Int64Array:
    """Reduce a number of any size by each of some moduli."""
    if k <= checks.INT64_MAX:
        return np.asarray(k % moduli)
    if not is_quick(k, int(moduli.max(initial=0))):
        return np.asarray(k % moduli.astype(object), np.int64)
    divisors, limbs = moduli.view(np.uint64), -(-k.bit_length() // _LIMB) - 2
    found = np.uint64(k >> limbs * _LIMB) % divisors
    for limb in reversed(range(limbs)):
        found = (found << _LIMB | (k >> limb * _LIMB) % 2**_LIMB) % divisors
    return found.view(np.int64)
