"""Do the differences between neighbours repeat too often? An affine map has few of them."""

import math

import numpy as np

from fastcore._core.arrays import UInt8Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.text import counted
from fastcore.shuffles._audit.battery.long.base import LongTest, differences_in
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._audit.significance import gamma_pvalue
from fastcore.shuffles._chi_square import TestResult

_SLACK = 20  # The far tails of 100 items are heavier than the gamma's, by as much as this covers.
_MAX_COUNT = 255  # The counts saturate here, which no fair shuffle reaches.


class Differences(LongTest):
    """Counts the pairs of equal differences, modulo n, and the different ones."""

    name = "differences"

    def shape(self, n: int) -> tuple[int, ...]:
        return (2,)

    def count_row(self, row: UInt32Array) -> None:
        times = np.zeros(len(row), np.uint8)
        pairs = sum(_count(differences_in(row, part), times) for part in slices(len(row)))
        self.counts += np.array([pairs, np.count_nonzero(times)])

    def result(self, samples: int) -> TestResult:
        """A row's count has variance n/2 and third cumulant 3n/2, as a shifted gamma has here."""
        n, (pairs, different) = self.items.n, self.counts.tolist()
        excess, variance = pairs - samples * mean_pairs(n), samples * (n + _SLACK) / 2
        scale, values = 1.5, counted(round(different / samples), "value")
        shape = variance / scale**2
        return TestResult(
            statistic=excess / math.sqrt(variance),
            df=None,
            pvalue=gamma_pvalue(shape, shape + (excess - math.copysign(0.5, excess)) / scale),
            finding=f"the differences between neighbours take {values} a shuffle; "
            f"about {n * (1 - 1 / math.e):,.0f} expected",
        )


def mean_pairs(n: int) -> float:
    """Return the exact mean number of equal pairs among the n differences round a circle."""
    is_its_own_negative = (n % 2 == 0) / (n - 1)  # The chance that a difference is n/2.
    adjacent = (1 - is_its_own_negative) / (n - 2)
    apart = (n - 3 + is_its_own_negative) / ((n - 2) * (n - 3))
    return n * adjacent + n * (n - 3) / 2 * apart


@kernel
def _count(differences: UInt32Array, times: UInt8Array) -> int:
    pairs = 0
    for difference in differences:
        pairs += times[difference]
        times[difference] += times[difference] < _MAX_COUNT
    return pairs


TEST = Differences
