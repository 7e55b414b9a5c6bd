"""How many items two fair hands share, and the samples that a chi-square test therefore needs."""

import math

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore.shuffles._chi_square import MIN_SHUFFLES

_MAX_SKEWNESS = 0.04  # So much makes a tail of 1e-5 less than twice as heavy.


def overlap_chances(n: int, hand: int) -> FloatArray:
    """Return the hypergeometric chances of 0 to `hand` items in common."""
    ways = (math.comb(hand, j) * math.comb(n - hand, hand - j) for j in range(hand + 1))
    every = math.comb(n, hand)
    return np.array([count / every for count in ways])


def samples_for(chances: FloatArray, terms: FloatArray) -> int:
    """Return the samples for which chi-square describes a sum, over pairs of hands, of such terms.

    Each of our statistics is such a sum. Over m hands it is more skewed than chi-square by √2/m
    times the skewness of one term, which is large where hands seldom coincide.
    """
    centred = terms - chances @ terms
    skewness = abs(chances @ centred**3) / (chances @ centred**2) ** 1.5
    return max(MIN_SHUFFLES, math.ceil(math.sqrt(2) * skewness / _MAX_SKEWNESS))
