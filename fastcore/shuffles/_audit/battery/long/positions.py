"""Does each bin of items spread evenly over the bins of places?"""

import itertools
import math
from dataclasses import replace

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.text import percentages
from fastcore._run import stop_if_cancelled
from fastcore.shuffles._audit.battery.long.base import LongTest
from fastcore.shuffles._audit.significance import (
    bin_edges,
    binned_expectation,
    binned_test,
    describe_bin,
    largest_residual,
)
from fastcore.shuffles._chi_square import TestResult

_MAX_BINS, _PER_CELL = 100, 25
_FRACTION_BITS = 56  # With bins/n rounded up to this fixed point, each item's bin is exact.


class BinnedPositions(LongTest):
    """Counts by ``[bin of places, bin of items]``."""

    name = "positions"

    def shape(self, n: int) -> tuple[int, ...]:
        bins = min(_MAX_BINS, math.isqrt(n // _PER_CELL))
        return bins, bins

    def count_row(self, row: UInt32Array) -> None:
        n, bins = len(row), len(self.counts)
        scale, edges = -(-(bins << _FRACTION_BITS) // n), bin_edges(n, bins).tolist()
        for counts, (start, stop) in zip(self.counts, itertools.pairwise(edges), strict=True):
            stop_if_cancelled()
            _count(row[start:stop], scale, counts)

    def result(self, samples: int) -> TestResult:
        n, table, expected = self.items.n, self.counts, binned_expectation(self.counts)
        places, items = cell = largest_residual(table, expected)
        total = table[:, items].sum()
        share, fair = percentages(table[cell] / total, expected[cell] / total)
        finding = (
            f"{share} of the items from {describe_bin('place', items, len(table), n)} land in "
            f"{describe_bin('place', places, len(table), n)}; {fair} expected"
        )
        return replace(binned_test(table, n), finding=finding)


@kernel
def _count(items: UInt32Array, scale: int, counts: Int64Array) -> None:
    for item in items:
        counts[uint64(item * scale >> _FRACTION_BITS)] += 1


TEST = BinnedPositions
