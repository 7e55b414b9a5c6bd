"""A mean and its uncertainty, from exact sums."""

import math
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple, Self

from fastcore._core import checks


class Moments(NamedTuple):
    """A mean and a sample standard deviation, exact until their last rounding."""

    mean: float
    std: float

    @classmethod
    def of_sums(cls, n: int, total: int | Fraction, squares: int | Fraction) -> Self:
        """Return those of `n` values, from their sum and the sum of their squares."""
        mean = float(Fraction(total, n))
        if n == 1:
            return cls(mean, math.nan)
        variance = Fraction(n * squares - total**2, n * (n - 1))
        # The variance may be out of a float's range where its root is not.
        scale = (variance.numerator.bit_length() - variance.denominator.bit_length()) // 2
        root = math.sqrt(variance / Fraction(4) ** scale)
        return cls(mean, root * 2.0 ** (scale // 2) * 2.0 ** (scale - scale // 2))


def normal_quantile(level: float) -> float:
    """Return how many standard errors a confidence interval reaches, at a user's `level`."""
    return -NormalDist().inv_cdf((1 - checks.probability("level", level)) / 2)


def normal_interval(mean: float, standard_error: float, level: float) -> tuple[float, float]:
    """Return the confidence interval for a mean."""
    reach = normal_quantile(level) * standard_error
    return mean - reach, mean + reach
