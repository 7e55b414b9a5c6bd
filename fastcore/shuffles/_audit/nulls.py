"""The p-values of counts whose null distributions several tests share. All are two-sided."""

import math

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore.shuffles._chi_square import TestResult, from_statistic

_TINY = 1e-100  # In place of 0, for which older SciPy has no answer.


def normal(deviations: float) -> float:
    """Return the chance of lying so many standard deviations from the mean."""
    return math.erfc(abs(deviations) / math.sqrt(2))


def binomial(
    counts: ArrayLike, trials: float | Int64Array | FloatArray, chance: float | FloatArray
) -> FloatArray:
    """Double the smaller tail. The counts and trials need not be whole."""
    from scipy.special import betainc, betaincc

    count = np.asarray(counts, float).clip(0, trials)
    misses = np.subtract(trials, count)
    upper = betainc(count + _TINY, misses + 1, chance)
    lower = betaincc(count + 1, misses + _TINY, chance)
    return np.asarray(np.minimum(1, 2 * np.minimum(upper, lower)))


def poisson(count: int, mean: float) -> float:
    """Double the smaller tail."""
    from scipy.special import pdtr, pdtrc

    return float(min(1, 2 * pdtr(count, mean), 2 * pdtrc(count - 1, mean) if count else 1))


def least_of(pvalues: ArrayLike) -> tuple[tuple[int, ...], float]:
    """Return the index of the least of some p-values, and it times their number (Bonferroni)."""
    every = np.asarray(pvalues)
    at = tuple(map(int, np.unravel_index(every.argmin(), every.shape)))
    return at, min(1.0, every.size * float(every[at]))


def band_edges(n: int, bands: int) -> Int64Array:
    """Return where each band starts, and then `n`. Place p is in band ``p * bands // n``."""
    return np.asarray(-(-np.arange(bands + 1) * n // bands))


def banded_expectation(table: Int64Array) -> FloatArray:
    """Return what a fair shuffle puts in a table of bands of places by bands of items."""
    totals = table.sum(axis=1).astype(float)
    return np.asarray(np.outer(totals, totals) / totals.sum())


def banded_test(table: Int64Array, n: int) -> TestResult:
    """Test such a table, over shuffles of `n` items. As for single places, scale by (n-1)/n."""
    expected = banded_expectation(table)
    pearson = ((table - expected) ** 2 / expected).sum()
    return from_statistic(pearson * (n - 1) / n, (len(table) - 1) ** 2)
