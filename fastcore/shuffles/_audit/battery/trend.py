"""Do the items keep some of their order? This is Spearman's rank correlation, over all shuffles.

Spearman (1904), "The proof and measurement of association between two things".
"""

import math

import numpy as np

from fastcore.shuffles._audit.base import DerivedTest
from fastcore.shuffles._audit.battery.positions import Positions
from fastcore.shuffles._audit.significance import normal_pvalue
from fastcore.shuffles._chi_square import TestResult


class Trend(DerivedTest):
    name = "trend"
    builds_on = Positions
    base: Positions

    def result(self, samples: int) -> TestResult:
        places = np.arange(self.items.n)
        squares = np.subtract.outer(places, places) ** 2
        by_place = (self.base.counts * squares.astype(float)).sum(axis=1)
        return trend_test(math.fsum(by_place), self.items.n, samples)


def trend_test(squares: float, n: int, samples: int) -> TestResult:
    """Test the sum, over some shuffles, of the squared distance that each item moved.

    A shuffle's correlation has mean 0 and variance 1/(n-1). The sum is even, so the continuity
    correction is 1.
    """
    mean = samples * (n**3 - n) / 6
    correlation, error = 1 - squares / mean, 1 / math.sqrt((n - 1) * samples)
    return TestResult(
        statistic=correlation / error,
        df=None,
        pvalue=normal_pvalue(max(0, abs(correlation) - 1 / mean) / error),
        finding="the rank correlation of the items' places before and after "
        f"is {correlation:.3g}; 0 ± {error:.2g} expected",
    )


TEST = Trend
