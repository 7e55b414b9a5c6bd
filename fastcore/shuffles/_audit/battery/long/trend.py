"""Do the items keep some of their order? This is Spearman's rank correlation."""

import math

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import int64, kernel
from fastcore.shuffles._audit.battery.long.base import LongTest
from fastcore.shuffles._audit.battery.trend import trend_test
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._chi_square import TestResult

_LOW_BITS = 27  # The sum needs more than 64 bits, so the halves of each square are added apart.


class LongTrend(LongTest):
    """Adds up the squared distances that items moved."""

    name = "trend"

    def shape(self, n: int) -> tuple[int, ...]:
        return (2,)

    def count_row(self, row: UInt32Array) -> None:
        for part in slices(len(row)):
            _add_squares(row[part], part.start, self.counts)
        carry, self.counts[1] = divmod(self.counts[1], 2**_LOW_BITS)
        self.counts[0] += carry

    def result(self, samples: int) -> TestResult:
        high, low = self.counts.tolist()
        return trend_test((high << _LOW_BITS) + low, self.items.n, samples)

    def mixing(self, samples: int) -> dict[str, float]:
        deviations = self.result(samples).statistic
        return {"rank_correlation": deviations / math.sqrt((self.items.n - 1) * samples)}


@kernel
def _add_squares(items: UInt32Array, start: int, halves: Int64Array) -> None:
    high = low = 0
    for i in range(len(items)):
        distance = int64(items[i]) - (start + i)
        high += distance * distance >> _LOW_BITS
        low += distance * distance & (2**_LOW_BITS - 1)
    halves[0] += high
    halves[1] += low


TEST = LongTrend
