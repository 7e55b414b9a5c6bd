"""Does each half, tenth, hundredth and thousandth of the items have its share of the draws?"""

import numpy as np

from fastcore._core.text import percentages
from fastcore.shuffles._audit.base import DerivedTest
from fastcore.shuffles._audit.battery.long_hands.totals import LongTotals
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.significance import (
    bin_edges,
    bonferroni,
    describe_bin,
    hypergeometric_pvalue,
    strongest,
)
from fastcore.shuffles._chi_square import TestResult

BINS = 2, 10, 100, 1000


class Ranges(DerivedTest):
    name = "ranges"
    builds_on = LongTotals
    base: LongTotals

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def result(self, samples: int) -> TestResult:
        return strongest([self._in_bins(min(bins, self.items.n), samples) for bins in BINS])

    def _in_bins(self, bins: int, samples: int) -> TestResult:
        n, hand, edges = self.items.n, self.items.width, bin_edges(self.items.n, bins)
        counts, sizes = np.add.reduceat(self.base.counts, edges[:-1]), np.diff(edges)
        (at,), pvalue = bonferroni(hypergeometric_pvalue(counts, samples, n, sizes, hand))
        places = describe_bin("place", at, bins, n)
        share, fair = percentages(counts[at] / (samples * hand), sizes[at] / n)
        finding = f"{share} of the draws were in {places} before; {fair} expected"
        return TestResult(float(counts[at]), None, pvalue, finding)


TEST = Ranges
