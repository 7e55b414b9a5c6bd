"""What a fair shuffle gives. Each array is indexed by the value of its statistic."""

import math
from functools import lru_cache

import numpy as np

from fastcore._core.jit import Array

_MAX_EXACT_ORDERINGS = 10**6


@lru_cache(maxsize=8)
def fixed_points(n: int) -> Array:
    """Choose j items to stay, and derange the rest."""
    inverse_factorials = np.cumprod(1 / np.arange(n + 1).clip(1))
    deranged = np.cumsum(inverse_factorials * (-1) ** np.arange(n + 1))
    return np.asarray(inverse_factorials * deranged[::-1])


@lru_cache(maxsize=8)
def cycles(n: int) -> Array:
    """The i-th item starts a cycle of its own with probability 1/i."""
    chances = np.ones(1)
    for i in range(1, n + 1):
        chances = np.convolve(chances, [1 - 1 / i, 1 / i])
    return chances


@lru_cache(maxsize=8)
def rising_sequences(n: int) -> Array:
    """The Eulerian numbers: among r sequences, the next item extends one in r of its places."""
    chances, r = np.zeros(n + 1), np.arange(1, n + 1)
    chances[1] = 1
    for size in range(2, n + 1):
        chances[1:] = (r * chances[1:] + (size - r + 1) * chances[:-1]) / size
    return chances


def mean_repeats(rows: int, orderings: int) -> float:
    """Return how many pairs of rows are expected to have one 64-bit hash."""
    return math.comb(rows, 2) * (1 / orderings + 2**-64)


def repeats_tail(repeats: int, rows: int, orderings: int) -> float:
    """Return the chance that at least `repeats` rows equal an earlier one."""
    if repeats == 0:
        return 1.0
    if orderings >= _MAX_EXACT_ORDERINGS:
        from scipy.special import pdtrc

        return float(pdtrc(repeats - 1, mean_repeats(rows, orderings)))
    chances, seen = np.zeros(rows + 1), np.arange(rows + 1) / orderings  # By distinct rows.
    chances[0] = 1
    for _ in range(rows):
        chances = chances * seen + np.roll(chances * (1 - seen), 1)
    return float(chances[: rows - repeats + 1].sum())
