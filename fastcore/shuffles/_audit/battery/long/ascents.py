"""Is an item followed by a later one half of the time? Runs that were left in order are not."""

import math

import numpy as np

from fastcore._core.arrays import UInt32Array
from fastcore.shuffles._audit.battery.long.base import LongTest
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._audit.significance import in_percent, normal_pvalue
from fastcore.shuffles._chi_square import TestResult


class Ascents(LongTest):
    """Their number is close to normal, with mean (n-1)/2 and variance (n+1)/12."""

    name = "ascents"

    def count_row(self, row: UInt32Array) -> None:
        earlier, later = row[:-1], row[1:]
        self.counts += sum(np.count_nonzero(earlier[s] < later[s]) for s in slices(len(later)))

    def result(self, samples: int) -> TestResult:
        n, ascents = self.items.n, int(self.counts[0])
        pairs, error = samples * (n - 1), math.sqrt(samples * (n + 1) / 12)
        excess = ascents - pairs / 2
        how_often = in_percent(ascents / pairs, 0.5, of="cases")
        return TestResult(
            statistic=excess / error,
            df=None,
            pvalue=normal_pvalue(max(0, abs(excess) - 0.5) / error),
            finding=f"two neighbours are in their old order {how_often}",
        )


TEST = Ascents
