"""From a test's counts to its two-sided p-value, and to its *finding*: the deviation in words."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._core.text import percentages
from fastcore.shuffles._chi_square import TestResult, from_statistic

Tails: TypeAlias = tuple[FloatArray, FloatArray]

_LARGE_SHAPE = 10**5
_TINY = 1e-100  # In place of 0, for which older SciPy has no answer.


def normal_pvalue(deviations: float) -> float:
    """Return the two-sided p-value of a z-score."""
    return math.erfc(abs(deviations) / math.sqrt(2))


def binomial_tails(counts: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Tails:
    """Return the chances of at most, and at least, so many. Counts and trials need not be whole."""
    from scipy.special import betainc, betaincc

    count, p = np.asarray(counts, float).clip(0, np.asarray(trials)), np.asarray(chance, float)
    misses = np.asarray(trials) - count
    lower, upper = betaincc(count + 1, misses + _TINY, p), betainc(count + _TINY, misses + 1, p)
    return np.where(misses > 0, lower, 1.0), np.where(count > 0, upper, 1.0)


def binomial_pvalue(counts: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> FloatArray:
    """Return twice the smaller binomial tail."""
    return _two_sided(binomial_tails(counts, trials, chance))


def hypergeometric_pvalue(
    counts: ArrayLike, samples: ArrayLike, n: int, marked: ArrayLike, drawn: ArrayLike
) -> FloatArray:
    """Test how many `marked` items were among those `drawn` from `n`, added over some samples.

    The sum is taken for the shifted binomial with its first three moments.
    """
    marked, drawn = np.asarray(marked, float), np.asarray(drawn, float)
    mean = np.asarray(samples) * marked * drawn / n
    variance = mean * (n - marked) * (n - drawn) / (n * (n - 1))
    chance = (1 - (n - 2 * marked) * (n - 2 * drawn) / (n * max(1, n - 2))) / 2
    trials = variance / (chance * (1 - chance))
    return binomial_pvalue(np.asarray(counts) - mean + trials * chance, trials, chance)


def gamma_tails(shape: float, at: ArrayLike) -> Tails:
    """Return the chances that a gamma variable lies below a point, and above it.

    SciPy's lower tail is too small for a large shape. The cube root is then all but normal.
    Wilson and Hilferty (1931), "The distribution of chi-square".
    """
    from scipy.special import gammainc, gammaincc, ndtr

    point = np.maximum(0.0, at)
    if shape < _LARGE_SHAPE:
        return gammainc(shape, point), gammaincc(shape, point)
    deviations = (np.cbrt(point / shape) - 1 + 1 / (9 * shape)) * math.sqrt(9 * shape)
    return ndtr(deviations), ndtr(-deviations)


def gamma_pvalue(shape: float, at: float) -> float:
    """Return twice the smaller gamma tail."""
    return float(_two_sided(gamma_tails(shape, at)))


def poisson_tail(count: int, mean: float) -> float:
    """Return the chance of at least so many."""
    return float(gamma_tails(count, mean)[0]) if count else 1.0


def poisson_pvalue(count: int, mean: float) -> float:
    """Return twice the smaller Poisson tail."""
    return float(_two_sided((gamma_tails(count + 1, mean)[1], poisson_tail(count, mean))))


def _two_sided(tails: tuple[ArrayLike, ArrayLike]) -> FloatArray:
    return np.asarray(np.minimum(1, 2 * np.minimum(*tails)))


def strongest(results: Sequence[TestResult]) -> TestResult:
    """Return the result with the least p-value, and that times their number."""
    (at,), pvalue = bonferroni([result.pvalue for result in results])
    return replace(results[at], pvalue=pvalue)


def bonferroni(pvalues: ArrayLike) -> tuple[tuple[int, ...], float]:
    """Return the index of the least of some p-values, and it times their number.

    Bonferroni (1936), "Teoria statistica delle classi e calcolo delle probabilità".
    """
    every = np.asarray(pvalues)
    at = tuple(map(int, np.unravel_index(every.argmin(), every.shape)))
    return at, min(1.0, every.size * float(every[at]))


def bin_edges(n: int, bins: int) -> Int64Array:
    """Return where each bin starts, and then `n`. Place p is in bin ``p * bins // n``."""
    return np.asarray(-(-np.arange(bins + 1) * n // bins))


def binned_expectation(table: Int64Array) -> FloatArray:
    """Return what a fair shuffle puts in a table of bins of places by bins of items."""
    totals = table.sum(axis=1).astype(float)
    return np.asarray(np.outer(totals, totals) / totals.sum())


def binned_test(table: Int64Array, n: int) -> TestResult:
    """Test a binned table from shuffles of `n` items: Pearson's statistic times (n-1)/n."""
    expected = binned_expectation(table)
    pearson = ((table - expected) ** 2 / expected).sum()
    return from_statistic(pearson * (n - 1) / n, (len(table) - 1) ** 2)


def largest_residual(
    counts: Int64Array | FloatArray, expected: FloatArray | float
) -> tuple[int, ...]:
    """Return the index of the count whose Pearson residual is largest in size."""
    deviations = np.abs(counts - expected) / np.sqrt(expected)
    return tuple(map(int, np.unravel_index(np.argmax(deviations), counts.shape)))


def describe_bin(noun: str, index: int, bins: int, n: int) -> str:
    """Spell "place 3" or "places 11 to 20", for one of the bins into which 1..n is cut."""
    before, last = bin_edges(n, bins)[index : index + 2].tolist()
    return f"{noun} {last:,}" if last == before + 1 else f"{noun}s {before + 1:,} to {last:,}"


def in_percent(seen: float, expected: float, of: str = "shuffles") -> str:
    """Spell "in 12.9% of shuffles; 10% expected"."""
    share, fair = percentages(seen, expected)
    return f"in {share} of {of}; {fair} expected"
